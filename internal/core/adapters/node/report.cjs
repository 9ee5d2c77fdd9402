// Times, exceptions and source locations, in the form that the tracer takes.
"use strict";

const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { inspect } = require("node:util");

const STACK_DEPTH = 16;
const FRAME = /^\s*at (?:async )?(?:(.*?) \()?(.+):(\d+):\d+\)?$/;

/** @typedef {{name: string, file: string, line: string}} Frame */

/** @returns {() => number} the nanoseconds since this call */
function stopwatch() {
  const start = process.hrtime.bigint();
  return () => Number(process.hrtime.bigint() - start);
}

/**
 * @param {any} thrown
 * @returns {{error: string, stack?: string}}
 */
function describeError(thrown) {
  const message = typeof thrown === "string" ? thrown : thrown?.message;
  const error = typeof message === "string" && message ? message : inspect(thrown).split("\n", 1)[0];
  if (typeof thrown?.stack !== "string") {
    return { error };
  }
  // Unlike the stack property, inspect includes the error's causes.
  const text = thrown.cause === undefined ? String(thrown.stack) : inspect(thrown);
  const lines = text.split("\n").filter((line) => !line.includes(__dirname + path.sep));
  return { error, stack: lines.join("\n") };
}

/**
 * Returns the current stack without the adapter's frames. It is read as text, which honors source maps.
 * @returns {Frame[]}
 */
function callers() {
  const limit = Error.stackTraceLimit;
  Reflect.set(Error, "stackTraceLimit", STACK_DEPTH);
  const text = String(new Error().stack);
  Reflect.set(Error, "stackTraceLimit", limit);

  const frames = [];
  for (const row of text.split("\n")) {
    const [, name = "", place, line] = FRAME.exec(row) ?? [];
    const file = place?.startsWith("file:///") ? fileURLToPath(place) : place;
    if (file && path.isAbsolute(file) && path.dirname(file) !== __dirname) {
      frames.push({ name, file, line });
    }
  }
  return frames;
}

/**
 * Returns the file:line that called the adapter, or that called the innermost of some methods. Those are found by
 * name because a bundle keeps the names of methods, but not the SDK's paths.
 * @param {string[]} [methods]
 * @returns {string | undefined}
 */
function callSite(methods) {
  const frames = callers();
  let index = 0;
  if (methods) {
    index = frames.findIndex(({ name }) => methods.includes(name.slice(name.lastIndexOf(".") + 1))) + 1;
    if (index === 0) {
      return undefined;
    }
  }
  const frame = frames.at(index);
  return frame && `${frame.file}:${frame.line}`;
}

module.exports = { stopwatch, describeError, callers, callSite };
