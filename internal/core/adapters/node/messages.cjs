// Converts between JSON-RPC messages and what a handler returns or throws.
"use strict";

const INTERNAL_ERROR = -32603;

/** @typedef {{threw: boolean, value: any}} Outcome What a function returned or threw. */

/**
 * @param {() => unknown} run
 * @returns {Promise<Outcome>}
 */
async function outcomeOf(run) {
  try {
    return { threw: false, value: await run() };
  } catch (error) {
    return { threw: true, value: error };
  }
}

/**
 * Returns or throws an outcome's value.
 * @param {Outcome} outcome
 * @returns {unknown}
 */
function unwrap(outcome) {
  if (outcome.threw) {
    throw outcome.value;
  }
  return outcome.value;
}

/**
 * Builds the response that the SDK makes of an outcome.
 * @param {unknown} id
 * @param {Outcome} outcome
 * @returns {object}
 */
function toResponse(id, { threw, value }) {
  if (!threw) {
    return { jsonrpc: "2.0", id, result: value ?? null };
  }
  const code = Number.isSafeInteger(value?.code) ? value.code : INTERNAL_ERROR;
  return { jsonrpc: "2.0", id, error: { code, message: value?.message ?? "Internal error", data: value?.data } };
}

/**
 * @param {{result?: unknown, error?: {code: number, message: string, data?: unknown}}} response
 * @returns {Outcome}
 */
function fromResponse({ result, error }) {
  if (!error) {
    return { threw: false, value: result };
  }
  return { threw: true, value: Object.assign(new Error(error.message), { code: error.code, data: error.data }) };
}

/**
 * Says why an edited request cannot take the original's place.
 * @param {any} edited
 * @param {{method: string}} original
 * @returns {string | undefined}
 */
function requestRefusal(edited, original) {
  if (edited?.method !== original.method) {
    return `The method must stay ${original.method}, because the SDK has already chosen its handler.`;
  }
  if (edited.params !== undefined && !isObject(edited.params)) {
    return "The params of a request must be an object.";
  }
  return undefined;
}

/**
 * Says why an edited response cannot be used.
 * @param {any} edited
 * @returns {string | undefined}
 */
function responseRefusal(edited) {
  const error = edited?.error;
  if (!error) {
    return isObject(edited?.result) ? undefined : "The result of a response must be an object.";
  }
  const valid = Number.isSafeInteger(error.code) && typeof error.message === "string";
  return valid ? undefined : "An error needs an integer code and a string message.";
}

/**
 * @param {unknown} value
 * @returns {boolean}
 */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

module.exports = { outcomeOf, unwrap, toResponse, fromResponse, requestRefusal, responseRefusal };
