// The connection to the tracer.
"use strict";

const net = require("node:net");

const VERSION = 1;
const CONNECT_TIMEOUT_MS = 2000;

/** @typedef {{action: string, flow?: number, ticket?: unknown, message?: any, result?: any, error?: any}} Reply */

/** @type {Reply} */
const CONTINUE = { action: "continue" };

class Link {
  /** Whether lines still reach the tracer. Once false, the server runs untraced. */
  open = true;
  /** @type {Promise<void> | undefined} Set until the connection is made or has failed. */
  connecting;

  #socket;
  #secret;
  #unsent = "";
  #received = "";
  /** @type {Map<number, (reply: Reply) => void>} */
  #waiting = new Map();

  /** @param {string} address the value of MCPLOUPE_TRACE */
  constructor(address) {
    const url = new URL(address);
    const socket = net.connect({ host: url.hostname, port: Number(url.port), noDelay: true });
    this.#socket = socket;
    this.#secret = decodeURIComponent(url.password);

    const timeout = setTimeout(() => socket.destroy(), CONNECT_TIMEOUT_MS);
    this.connecting = new Promise((resolve) => {
      const settle = () => {
        clearTimeout(timeout);
        this.connecting = undefined;
        resolve();
      };
      socket.once("connect", settle);
      socket.once("close", settle);
    });

    socket.unref();
    socket.setEncoding("utf8");
    socket.on("data", (text) => this.#receive(String(text)));
    socket.on("error", () => this.#close());
    socket.on("close", () => this.#close());
    // Node writes to a connected socket at once, so this works even in process.exit.
    process.on("exit", () => this.flush());
  }

  /** @param {object} members what the adapter knows about the server */
  hello(members) {
    const identity = { type: "hello", version: VERSION, secret: this.#secret, language: "node", pid: process.pid };
    this.send(JSON.stringify({ ...identity, responds: true, ...members }));
    this.flush();
  }

  /**
   * Buffers a line until the next flush.
   * @param {string} line
   */
  send(line) {
    if (this.open) {
      this.#unsent += line + "\n";
    }
  }

  flush() {
    if (this.open && this.#unsent) {
      this.#socket.write(this.#unsent);
    }
    this.#unsent = "";
  }

  /**
   * Flushes, and waits until the system has every line, so that an exit cannot lose a long one.
   * @returns {Promise<void>}
   */
  async drain() {
    this.flush();
    if (this.open && this.#socket.writableLength > 0) {
      await new Promise((resolve) => this.#socket.write("", resolve));
    }
  }

  /**
   * Sends a line and waits for its reply. Only meanwhile does the socket keep the process alive.
   * @param {number} flow
   * @param {string} line
   * @returns {Promise<Reply>}
   */
  ask(flow, line) {
    if (!this.open) {
      return Promise.resolve(CONTINUE);
    }
    this.send(line);
    this.flush();
    this.#socket.ref();
    return new Promise((resolve) => this.#waiting.set(flow, resolve));
  }

  /**
   * Ends a flow's wait for a reply, if it has one.
   * @param {number} flow
   * @param {Reply} [reply]
   */
  release(flow, reply = CONTINUE) {
    const resolve = this.#waiting.get(flow);
    if (!resolve) {
      return;
    }
    this.#waiting.delete(flow);
    if (this.#waiting.size === 0) {
      this.#socket.unref();
    }
    resolve(reply);
  }

  /** @param {string} text */
  #receive(text) {
    const lines = text.split("\n");
    lines[0] = this.#received + lines[0];
    this.#received = lines.pop() ?? "";
    try {
      for (const line of lines) {
        const reply = JSON.parse(line);
        this.release(reply.flow, reply);
      }
    } catch {
      this.#close();
    }
  }

  #close() {
    this.open = false;
    this.#socket.destroy();
    for (const flow of this.#waiting.keys()) {
      this.release(flow);
    }
  }
}

module.exports = { Link };
