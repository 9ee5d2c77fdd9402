// The lines that report one message's way through the server.
"use strict";

const { stopwatch } = require("./report.cjs");

/** @import {Link} from "./link.cjs" */
/** @import {Listener} from "./listeners.cjs" */

const CANCELLED = { code: -32800, message: "The request was cancelled while it was paused." };

let lastFlow = 0;

class Flow {
  #link;
  #id = ++lastFlow;
  #tracing = true;
  #event = "";
  /** @type {string | undefined} The JSON of the last message sent. */
  #message;
  /** @type {(() => number) | undefined} Times the turn that has been entered and not left. */
  #turn;
  #signal;

  /**
   * @param {Link} link
   * @param {object} message
   * @param {string | undefined} session
   * @param {AbortSignal} [signal] the request's cancellation
   */
  constructor(link, message, session, signal) {
    this.#link = link;
    this.#signal = signal;
    this.#send("begin", { session }, message);
  }

  /**
   * Starts an event, unless it is the current one.
   * @param {string} event
   * @param {object} message
   */
  event(event, message) {
    if (event !== this.#event) {
      this.#event = event;
      this.#send("event", { event }, message);
    }
  }

  /**
   * Announces a listener's turn, and waits out any pause.
   * @param {Listener} listener
   * @param {object} message
   * @param {(replacement: any) => string | undefined} refusal says why a replacement cannot be used
   * @returns {Promise<{message?: any, result?: any, error?: any}>} the user's replacement, result or error, if any
   */
  async enter(listener, message, refusal) {
    if (!this.#tracing) {
      return {};
    }
    this.#turn = () => 0;
    const { action, ticket } = await this.#link.ask(this.#id, this.#line("enter", { listener }, message));
    const order = action === "pause" ? await this.#pause(ticket, refusal) : {};
    this.#turn = stopwatch();
    return order;
  }

  /**
   * @param {unknown} ticket
   * @param {(replacement: any) => string | undefined} refusal
   * @returns {Promise<{message?: any, result?: any, error?: any}>}
   */
  async #pause(ticket, refusal) {
    let refused;
    while (this.#tracing) {
      const release = () => this.#link.release(this.#id);
      this.#signal?.addEventListener("abort", release);
      const line = this.#line("wait", { ticket, refused });
      const reply = this.#signal?.aborted ? undefined : await this.#link.ask(this.#id, line);
      this.#signal?.removeEventListener("abort", release);

      if (!reply || this.#signal?.aborted) {
        this.stopTracing(CANCELLED.message);
        return { error: CANCELLED };
      }
      if (reply.action === "fail") {
        return { error: reply.error };
      }
      if (reply.action === "respond") {
        return { result: reply.result };
      }
      if (reply.action !== "replace") {
        break;
      }
      refused = refusal(reply.message);
      if (!refused) {
        this.#message = toJSON(reply.message);
        return { message: reply.message };
      }
    }
    return {};
  }

  /**
   * Ends the current turn, if there is one.
   * @param {{outcome?: string, error?: string, stack?: string}} members
   * @param {object} [message]
   */
  leave(members, message) {
    if (this.#turn) {
      this.#send("leave", { durationNs: this.#turn(), ...members }, message);
    }
    this.#turn = undefined;
  }

  /** @param {Listener} listener */
  skip(listener) {
    this.#send("skip", { listener });
  }

  /** @param {{durationNs: number, source?: string, error?: string, stack?: string}} members */
  handler(members) {
    this.#send("handler", members);
  }

  flush() {
    this.#link.flush();
  }

  /**
   * Reports nothing more until the end.
   * @param {string} text why
   */
  stopTracing(text) {
    this.leave({});
    this.#send("note", { text });
    this.#tracing = false;
  }

  /**
   * @param {object} [response]
   * @returns {Promise<void>}
   */
  end(response) {
    this.#tracing = false;
    this.#message = undefined;
    this.#link.send(this.#line("end", {}, response));
    this.#link.release(this.#id);
    return this.#link.drain();
  }

  /**
   * @param {string} type
   * @param {object} members
   * @param {object} [message]
   */
  #send(type, members, message) {
    if (this.#tracing) {
      this.#link.send(this.#line(type, members, message));
    }
  }

  /**
   * Builds a line, without the message if that is unchanged.
   * @param {string} type
   * @param {object} members
   * @param {object} [message]
   * @returns {string}
   */
  #line(type, members, message) {
    const line = JSON.stringify({ type, flow: this.#id, ...members });
    const json = toJSON(message);
    if (json === undefined || json === this.#message) {
      return line;
    }
    this.#message = json;
    return `${line.slice(0, -1)},"message":${json}}`;
  }
}

/**
 * Between two middleware functions a message may hold a cycle or a BigInt, which is no reason to fail the request.
 * @param {object | undefined} message
 * @returns {string | undefined}
 */
function toJSON(message) {
  try {
    return JSON.stringify(message);
  } catch {
    return undefined;
  }
}

module.exports = { Flow };
