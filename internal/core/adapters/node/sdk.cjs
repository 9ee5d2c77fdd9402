// Tells which SDK a server is built on, and whether it has the private members that the adapter needs.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { callers } = require("./report.cjs");

const PACKAGE_FOLDER = /^.*[\\/]@modelcontextprotocol[\\/](?:sdk|server)(?=[\\/])/;

/**
 * Call this from the server's constructor. A bundle has no package.json, and so no version.
 * @param {any} server
 * @returns {{sdk: string, sdkVersion?: string}}
 */
function identifySDK(server) {
  const sdk = typeof server.buildContext === "function" ? "@modelcontextprotocol/server" : "@modelcontextprotocol/sdk";
  const folder = callers()[0]?.file.match(PACKAGE_FOLDER)?.[0];
  if (!folder) {
    return { sdk };
  }
  try {
    const manifest = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
    return { sdk: manifest.name, sdkVersion: manifest.version };
  } catch {
    return { sdk };
  }
}

/**
 * @param {any} server
 * @returns {boolean}
 */
function hasMiddleware(server) {
  return "_requestMiddleware" in server || typeof server._withMiddleware === "function";
}

/**
 * Says why the server cannot be traced.
 * @param {any} server
 * @returns {string | undefined}
 */
function problemWith(server) {
  const needed = ["_requestHandlers", "_notificationHandlers", "_onrequest", "_onnotification"];
  if (hasMiddleware(server)) {
    needed.push("_requestMiddleware", "_extensionMiddleware", "_resolveRequestHandler", "_withMiddleware");
  }
  const missing = needed.find((member) => !server[member]);
  return missing && `This version of the TypeScript SDK cannot be traced, because its Server has no ${missing}.`;
}

module.exports = { identifySDK, hasMiddleware, problemWith };
