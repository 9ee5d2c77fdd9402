// Runs one request through its middleware, as the SDK does, and reports each turn.
"use strict";

const { outcomeOf, unwrap, toResponse, fromResponse, requestRefusal, responseRefusal } = require("./messages.cjs");
const { describeError } = require("./report.cjs");

/** @import {Flow} from "./flow.cjs" */
/** @import {Listener} from "./listeners.cjs" */
/** @import {Outcome} from "./messages.cjs" */
/** @typedef {(request: any, context: any) => unknown} Handler */
/** @typedef {(request: any, context: any, next: Handler) => unknown} Middleware */
/** @typedef {{listener: Listener, middleware: Middleware}} Step */

/**
 * @typedef {object} Chain
 * @property {Flow} flow
 * @property {unknown} id the request's id
 * @property {Step[]} steps outermost first
 * @property {(request: any, context: any) => Promise<Outcome>} handle runs and reports the handler
 */

/**
 * Runs the chain from one of its steps on.
 * @param {Chain} chain
 * @param {number} index
 * @param {any} request
 * @param {any} context
 * @returns {Promise<Outcome>}
 */
function runChain(chain, index, request, context) {
  chain.flow.event("request", request);
  if (index === chain.steps.length) {
    return chain.handle(request, context);
  }
  return new MiddlewareCall(chain, index).run(request, context);
}

/** One call of one middleware: a turn on the way in, and a turn on the way out after each call of next. */
class MiddlewareCall {
  #chain;
  #index;
  #listener;
  /** Whether the middleware's own code has the turn: it is neither waiting for next nor finished. */
  #hasTurn = true;
  /** @type {Outcome | undefined} What next last gave the middleware. */
  #received;
  /** @type {Outcome | undefined} The error with which the user failed the way out. */
  #failure;

  /**
   * @param {Chain} chain
   * @param {number} index
   */
  constructor(chain, index) {
    this.#chain = chain;
    this.#index = index;
    this.#listener = chain.steps[index].listener;
  }

  /**
   * @param {any} request
   * @param {any} context
   * @returns {Promise<Outcome>}
   */
  async run(request, context) {
    const { flow, steps } = this.#chain;
    const { middleware } = steps[this.#index];
    const order = await flow.enter(this.#listener, request, (edited) => requestRefusal(edited, request));
    const input = order.message ? { ...order.message, id: request.id } : request;

    const endedByUser = order.error || order.result;
    const own = endedByUser
      ? fromResponse(order)
      : await outcomeOf(() => middleware(input, context, (...args) => this.#next(...args)));
    const outcome = this.#failure ?? own;
    this.#leave(outcome);
    return outcome;
  }

  /**
   * @param {any} request
   * @param {any} context
   * @returns {Promise<unknown>}
   */
  async #next(request, context) {
    const { flow, id } = this.#chain;
    if (this.#failure) {
      return unwrap(this.#failure);
    }
    this.#giveUpTurn();
    // A retry ends a turn on the way out, whose message is a response and not this request.
    flow.leave({}, this.#received ? undefined : request);

    let outcome = await runChain(this.#chain, this.#index + 1, request, context);
    const response = toResponse(id, outcome);
    flow.event(outcome.threw ? "error" : "response", response);
    const order = await flow.enter(this.#listener, response, responseRefusal);
    this.#hasTurn = true;

    if (order.error) {
      // The middleware is waiting for next. It gets the error, so that its finally blocks run.
      outcome = fromResponse(order);
      this.#failure = outcome;
    } else if (order.message) {
      outcome = fromResponse(order.message);
    }
    this.#received = outcome;
    return unwrap(outcome);
  }

  /** A flow has one turn at a time, so it cannot show a middleware that runs alongside the next. */
  #giveUpTurn() {
    if (!this.#hasTurn) {
      this.#chain.flow.stopTracing(`${this.#listener.name} did not wait for next, so the rest of this request is not traced.`);
    }
    this.#hasTurn = false;
  }

  /** @param {Outcome} outcome */
  #leave(outcome) {
    const { flow, id, steps } = this.#chain;
    const received = this.#received;
    this.#giveUpTurn();

    const passedOn = !this.#failure && received?.threw && received.value === outcome.value;
    if (outcome.threw && !passedOn) {
      flow.leave(describeError(outcome.value));
    } else {
      flow.leave({ outcome: received ? undefined : "answered" }, toResponse(id, outcome));
    }
    if (!received) {
      for (const { listener } of steps.slice(this.#index + 1)) {
        flow.skip(listener);
      }
    }
  }
}

module.exports = { runChain };
