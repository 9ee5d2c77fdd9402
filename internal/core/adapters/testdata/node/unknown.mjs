// A server on an SDK that has renamed one of the private methods which the adapter needs.
import { McpServer, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

delete Object.getPrototypeOf(Server.prototype)._withMiddleware;

serveStdio(() => {
  const mcp = new McpServer({ name: "unknown", version: "1" });
  mcp.registerTool("plain", {}, () => ({ content: [{ type: "text", text: "handled" }] }));
  return mcp;
});
