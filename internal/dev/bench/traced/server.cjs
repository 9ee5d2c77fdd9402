// The Node server of the benchmark's row "trace". Its argument is the number of middleware functions.
const { createRequire } = require("node:module");
const { join } = require("node:path");

const fromExample = createRequire(join(__dirname, "../../../../examples/tracing/typescript/package.json"));
const { McpServer } = fromExample("@modelcontextprotocol/server");
const { serveStdio } = fromExample("@modelcontextprotocol/server/stdio");
const { z } = fromExample("zod");

serveStdio(() => {
  const mcp = new McpServer({ name: "bench", version: "1" });
  mcp.registerTool("echo", { inputSchema: z.object({ message: z.string() }) }, ({ message }) => ({
    content: [{ type: "text", text: `Echo: ${message}` }],
  }));
  for (let number = 0; number < Number(process.argv[2]); number++) {
    mcp.server.use("tools/call", (request, ctx, next) => next(request, ctx));
  }
  return mcp;
});
