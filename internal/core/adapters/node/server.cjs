// Hooks into one of the SDK's Server objects.
"use strict";

const { runChain } = require("./chain.cjs");
const { Flow } = require("./flow.cjs");
const { Handlers, signalOf } = require("./handlers.cjs");
const { Link } = require("./link.cjs");
const { Listeners } = require("./listeners.cjs");
const { toResponse, unwrap } = require("./messages.cjs");
const { callSite } = require("./report.cjs");
const { identifySDK, hasMiddleware, problemWith } = require("./sdk.cjs");

/** @import {Handler, Middleware, Step} from "./chain.cjs" */
/** @import {Listener} from "./listeners.cjs" */
/** @typedef {{method: string, middleware: Middleware}} Entry One middleware, as the SDK stores it. */

const link = new Link(process.env.MCPLOUPE_TRACE ?? "");
const listeners = new Listeners();
/** @type {WeakMap<Entry, Listener>} */
const listenerOf = new WeakMap();
/** @type {object | undefined} What hello says about the SDK. */
let about;
let helloDue = false;

/**
 * Starts to trace a server that is being constructed.
 * @param {any} server
 */
function attach(server) {
  const problem = problemWith(server);
  if (!about) {
    about = { ...identifySDK(server), problem };
    sayHello();
  }
  if (problem || !link.open) {
    return;
  }

  const handlers = new Handlers();
  watchHandlers(server, handlers, "setRequestHandler", server._requestHandlers);
  watchHandlers(server, handlers, "setNotificationHandler", server._notificationHandlers);
  interceptLookup(server, "_onnotification", server._notificationHandlers, (handler) =>
    traceNotification(server, handlers, handler ?? server.fallbackNotificationHandler),
  );
  if (hasMiddleware(server)) {
    hookMiddleware(server, handlers);
    return;
  }
  interceptLookup(server, "_onrequest", server._requestHandlers, (handler) =>
    traceRequest(server, handlers, [], handler ?? server.fallbackRequestHandler),
  );
}

/** Says hello once for all the middleware that is added in one go. The first flow waits longer, for the connection. */
function sayHello() {
  if (helloDue) {
    return;
  }
  helloDue = true;
  queueMicrotask(() => {
    helloDue = false;
    link.hello({ ...about, listeners: listeners.list() });
  });
}

/**
 * Shadows a method on one object. The original is looked up for each call, so that others can still patch the class.
 * @param {any} object
 * @param {string} name
 * @param {(original: (...args: any[]) => any, ...args: any[]) => unknown} replacement
 */
function override(object, name, replacement) {
  /** @param {any[]} args */
  const original = (...args) => Object.getPrototypeOf(object)[name].apply(object, args);
  /** @param {any[]} args */
  const value = (...args) => (link.open ? replacement(original, ...args) : original(...args));
  Object.defineProperty(object, name, { value, writable: true, configurable: true });
}

/**
 * Tells handlers of each function that a method stores in a table. The SDKs name a handler's method in different ways.
 * @param {any} server
 * @param {Handlers} handlers
 * @param {string} name
 * @param {Map<string, Function>} table
 */
function watchHandlers(server, handlers, name, table) {
  override(server, name, (original, ...args) => {
    const before = new Set(table.values());
    const result = original(...args);
    const stored = [...table.values()].find((handler) => !before.has(handler));
    if (stored) {
      handlers.added(stored, args.at(-1));
    }
    return result;
  });
}

/**
 * Wraps the handler that a dispatching method gets from a table. Other readers of the table get the real handler.
 * @param {any} server
 * @param {string} name
 * @param {Map<string, Handler>} table
 * @param {(handler: Handler | undefined) => Handler | undefined} wrap
 */
function interceptLookup(server, name, table, wrap) {
  override(server, name, (original, ...args) => {
    override(table, "get", (get, method) => wrap(get(method)));
    try {
      return original(...args);
    } finally {
      Reflect.deleteProperty(table, "get");
    }
  });
}

/**
 * @param {any} server
 * @param {Handlers} handlers
 */
function hookMiddleware(server, handlers) {
  /** @type {(method: string) => Step[]} */
  const stepsFor = (method) =>
    [...server._extensionMiddleware, ...server._requestMiddleware]
      .filter((entry) => entry.method === method)
      .map((entry) => ({ listener: listenerOf.get(entry) ?? { name: "middleware" }, middleware: entry.middleware }));

  // Both Server.use and an extension's use end in a push.
  for (const entries of [server._extensionMiddleware, server._requestMiddleware]) {
    override(entries, "push", (push, /** @type {Entry} */ entry) => {
      const known = listeners.size;
      const chain = stepsFor(entry.method).map((step) => step.listener);
      listenerOf.set(entry, listeners.identify(entry.middleware.name, callSite(["use"]), chain));
      if (listeners.size > known) {
        sayHello();
      }
      return push(entry);
    });
  }

  override(server, "_withMiddleware", (_, method, handler) => traceRequest(server, handlers, stepsFor(method), handler));
  override(server, "_resolveRequestHandler", (resolve, method) => {
    const handler = resolve(method);
    const traced = stepsFor(method).length > 0;
    return traced ? handler : traceRequest(server, handlers, [], handler);
  });
}

/**
 * @param {any} server
 * @param {Handlers} handlers
 * @param {Step[]} steps
 * @param {Handler | undefined} handler
 * @returns {Handler | undefined}
 */
function traceRequest(server, handlers, steps, handler) {
  if (!handler) {
    return undefined;
  }
  return async (request, context) => {
    if (link.connecting) {
      await link.connecting;
    }
    const signal = signalOf(context);
    const flow = new Flow(link, request, server.transport?.sessionId, signal);
    const { id } = request;
    /** @type {import("./chain.cjs").Chain} */
    const chain = { flow, id, steps, handle: (...args) => handlers.run(flow, handler, ...args) };
    const outcome = await runChain(chain, 0, request, context);
    await flow.end(signal?.aborted ? undefined : toResponse(id, outcome));
    return unwrap(outcome);
  };
}

/**
 * @param {any} server
 * @param {Handlers} handlers
 * @param {Handler | undefined} handler
 * @returns {Handler | undefined}
 */
function traceNotification(server, handlers, handler) {
  if (!handler) {
    return undefined;
  }
  return async (notification, codec) => {
    if (link.connecting) {
      await link.connecting;
    }
    const flow = new Flow(link, notification, server.transport?.sessionId);
    flow.event("notification", notification);
    const outcome = await handlers.run(flow, handler, notification, codec);
    await flow.end();
    return unwrap(outcome);
  };
}

module.exports = { attach };
