// MCP Loupe's adapter for the TypeScript SDK. Load it with `node --require`.
//
// Every Node process that a launcher starts loads this file, so it only waits for a server to be constructed. Each SDK's
// Server assigns this._serverInfo in its constructor, which reaches a setter on Object.prototype. Unlike a module hook,
// that also works in a bundle.
"use strict";

/**
 * @this {any}
 * @param {unknown} value
 */
function setServerInfo(value) {
  Reflect.defineProperty(this, "_serverInfo", { value, writable: true, enumerable: true, configurable: true });
  if (typeof this.setRequestHandler !== "function") {
    return;
  }
  try {
    require("./server.cjs").attach(this);
  } catch (error) {
    process.stderr.write(`MCP Loupe could not trace this server, which runs on untraced: ${error}\n`);
  }
}

if (process.env.MCPLOUPE_TRACE) {
  Object.defineProperty(Object.prototype, "_serverInfo", { set: setServerInfo, configurable: true });
}
