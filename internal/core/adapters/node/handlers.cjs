// Finds where a request's handler was registered, and sees the exceptions that McpServer turns into isError results.
"use strict";

const { outcomeOf } = require("./messages.cjs");
const { callSite, describeError, stopwatch } = require("./report.cjs");

/** @import {Flow} from "./flow.cjs" */
/** @import {Handler} from "./chain.cjs" */
/** @import {Outcome} from "./messages.cjs" */

const REGISTER_METHODS = [
  "registerTool", "registerToolTask", "registerPrompt", "registerResource", "tool", "prompt", "resource",
];
/** How each of McpServer's list handlers reads its registry, even when minified. */
const READS_REGISTRY = /Object\.entries\(this\._registered(Tools|Prompts|Resources|ResourceTemplates)\)/;
/** Where a registered tool keeps the function that McpServer calls, from the newest SDK to the oldest. */
const CALLBACK_KEYS = ["executor", "handler", "callback"];

/** @type {WeakMap<object, string | undefined>} The source of each handler, tool, prompt and resource. */
const sources = new WeakMap();
/** @type {WeakSet<Function>} */
const watchedCallbacks = new WeakSet();
/** @type {WeakMap<AbortSignal, unknown>} What a tool threw, by its request's signal. */
const toolErrors = new WeakMap();

/** The handlers of one server. */
class Handlers {
  /** @type {Record<string, Record<string, any>>} McpServer's registries, by kind. */
  #registries = {};

  /**
   * Call this while a handler is being set.
   * @param {Function} stored the function that the SDK has stored
   * @param {unknown} given the function that it was given
   */
  added(stored, given) {
    sources.set(stored, callSite());
    const kind = READS_REGISTRY.exec(String(given))?.[1];
    const registry = kind && registryOf(/** @type {Function} */ (given));
    if (registry) {
      this.#registries[kind] = registry;
      watchRegistry(registry);
    }
  }

  /**
   * Runs a handler and reports it.
   * @param {Flow} flow
   * @param {Handler} handler
   * @param {any} message
   * @param {any} context
   * @returns {Promise<Outcome>}
   */
  async run(flow, handler, message, context) {
    const entry = this.#entryFor(message);
    if (entry && message.method === "tools/call") {
      watchTool(entry);
    }
    flow.flush();

    const elapsed = stopwatch();
    const outcome = await outcomeOf(() => handler(message, context));
    const report = { durationNs: elapsed(), source: sources.get(entry) ?? sources.get(handler) };

    const signal = signalOf(context);
    if (signal && toolErrors.has(signal)) {
      flow.handler({ ...report, ...describeError(toolErrors.get(signal)) });
      toolErrors.delete(signal);
    } else {
      flow.handler(outcome.threw ? { ...report, ...describeError(outcome.value) } : report);
    }
    return outcome;
  }

  /**
   * Returns the tool, prompt or resource that a request names.
   * @param {any} request
   * @returns {any}
   */
  #entryFor(request) {
    const { Tools, Prompts, Resources, ResourceTemplates } = this.#registries;
    const { name, uri } = request?.params ?? {};
    switch (request?.method) {
      case "tools/call":
        return lookUp(Tools, name);
      case "prompts/get":
        return lookUp(Prompts, name);
      case "resources/read":
        return lookUp(Resources, uri) ?? Object.values(ResourceTemplates ?? {}).find((entry) => matches(entry, uri));
      default:
        return undefined;
    }
  }
}

/**
 * @param {Record<string, any> | undefined} registry
 * @param {unknown} key
 * @returns {any}
 */
function lookUp(registry, key) {
  return registry && typeof key === "string" && Object.hasOwn(registry, key) ? registry[key] : undefined;
}

/**
 * @param {any} template
 * @param {unknown} uri
 * @returns {boolean}
 */
function matches(template, uri) {
  try {
    return Boolean(template.resourceTemplate.uriTemplate.match(uri));
  } catch {
    return false; // The SDK reports an invalid URI itself.
  }
}

/**
 * Returns the registry that one of McpServer's list handlers reads. Nothing leads from a Server to its McpServer, so
 * this starts the handler and stops it at its first step, Object.entries, before any of the user's code can run.
 * @param {Function} listHandler
 * @returns {Record<string, any> | undefined}
 */
function registryOf(listHandler) {
  const entries = Object.entries;
  let registry;
  const replaced = Reflect.set(Object, "entries", (/** @type {object} */ object) => {
    registry = object;
    throw new Error("stopped by MCP Loupe");
  });
  if (replaced) {
    outcomeOf(() => listHandler());
    Object.entries = entries;
  }
  return registry;
}

/**
 * Records the source of a registry's entries. McpServer sets its list handler during the first registration, and each
 * later one assigns a new key, which reaches the prototype.
 * @param {Record<string, any>} registry
 */
function watchRegistry(registry) {
  /** @param {object} entry */
  const remember = (entry) => sources.set(entry, sources.get(entry) ?? callSite(REGISTER_METHODS));
  Object.values(registry).forEach(remember);
  const watcher = new Proxy(Object.prototype, {
    set(target, key, entry, receiver) {
      remember(Object(entry));
      return Reflect.set(target, key, entry, receiver);
    },
  });
  Object.setPrototypeOf(registry, watcher);
}

/**
 * Wraps a tool's function, to see its exception. This is done for each call, because update() may replace the function.
 * @param {any} tool
 */
function watchTool(tool) {
  const key = CALLBACK_KEYS.find((candidate) => typeof tool[candidate] === "function");
  if (!key || watchedCallbacks.has(tool[key])) {
    return;
  }
  const callback = tool[key];
  /** @param {any[]} args */
  tool[key] = async function (...args) {
    try {
      return await Reflect.apply(callback, this, args);
    } catch (error) {
      const signal = signalOf(args.at(-1));
      if (signal) {
        toolErrors.set(signal, error);
      }
      throw error;
    }
  };
  watchedCallbacks.add(tool[key]);
}

/**
 * Returns a request's abort signal. It also identifies the request, where the SDK has copied the context.
 * @param {any} context
 * @returns {AbortSignal | undefined}
 */
function signalOf(context) {
  const signal = context?.mcpReq?.signal ?? context?.signal;
  return signal instanceof AbortSignal ? signal : undefined;
}

module.exports = { Handlers, signalOf };
