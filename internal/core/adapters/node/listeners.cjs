// Names the middleware of this process.
"use strict";

const path = require("node:path");

/** @typedef {{name: string, source?: string}} Listener */

/** An HTTP server makes a new Server for each request, so a listener is known by its name and place, not its function. */
class Listeners {
  /** @type {Map<string, Listener>} */
  #known = new Map();

  /**
   * Returns the listener for a middleware function.
   * @param {string} functionName
   * @param {string | undefined} source where it was added
   * @param {Listener[]} chain the listeners that this server already has for the same method
   * @returns {Listener}
   */
  identify(functionName, source, chain) {
    const name = functionName || (source ? `middleware at ${path.basename(source)}` : "middleware");
    for (let repeat = 0; ; repeat++) {
      const key = JSON.stringify([name, source, repeat]);
      const listener = this.#known.get(key) ?? { name: this.#unusedName(name), source };
      if (!chain.includes(listener)) {
        this.#known.set(key, listener);
        return listener;
      }
    }
  }

  get size() {
    return this.#known.size;
  }

  /** @returns {object[]} the listeners as hello lists them */
  list() {
    return [...this.#known.values()].map((listener) => ({ ...listener, events: ["request", "response", "error"] }));
  }

  /**
   * @param {string} name
   * @returns {string}
   */
  #unusedName(name) {
    const used = new Set([...this.#known.values()].map((listener) => listener.name));
    let candidate = name;
    for (let number = 2; used.has(candidate); number++) {
      candidate = `${name} (${number})`;
    }
    return candidate;
  }
}

module.exports = { Listeners };
