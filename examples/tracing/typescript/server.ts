// A server with three middleware functions. It needs Node 22.18 or later, and `npm ci`.
//
//   node server.ts        serves stdio
//   node server.ts 8000   serves http://127.0.0.1:8000/mcp
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer, type JSONRPCRequest } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

/** Returns the message of a call of echo. Middleware runs before the arguments are validated. */
function echoMessage({ params }: JSONRPCRequest): string | undefined {
  const message = (params?.arguments as { message?: unknown } | undefined)?.message;
  return params?.name === "echo" && typeof message === "string" ? message : undefined;
}

function newServer(): McpServer {
  const mcp = new McpServer({ name: "typescript-example", version: "1.0.0" });

  mcp.registerTool("echo", { inputSchema: z.object({ message: z.string() }) }, ({ message }) => ({
    content: [{ type: "text", text: message }],
  }));

  mcp.registerTool("crash", {}, () => {
    throw new Error("the ledger is locked");
  });

  mcp.server.use("tools/call", function shout(request, ctx, next) {
    const message = echoMessage(request);
    if (message === undefined) {
      return next(request, ctx);
    }
    return next({ ...request, params: { ...request.params, arguments: { message: message.toUpperCase() } } }, ctx);
  });

  mcp.server.use("tools/call", async function slow(request, ctx, next) {
    if (request.params?.name === "echo") {
      await sleep(50);
    }
    return next(request, ctx);
  });

  mcp.server.use("tools/call", function guard(request, ctx, next) {
    if (echoMessage(request) === "BOOM") {
      throw new Error("forbidden word");
    }
    return next(request, ctx);
  });

  return mcp;
}

function serveHTTP(port: number): void {
  const handle = toNodeHandler(createMcpHandler(newServer));
  const validHost = localhostHostValidation();
  const validOrigin = localhostOriginValidation();
  const server = createServer((request, response) => {
    if (validHost(request, response) && validOrigin(request, response)) {
      void handle(request, response);
    }
  });
  server.listen(port, "127.0.0.1");
}

if (process.argv[2]) {
  serveHTTP(Number(process.argv[2]));
} else {
  serveStdio(newServer);
}
