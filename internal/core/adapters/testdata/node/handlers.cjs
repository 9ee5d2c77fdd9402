// A CommonJS server on the first generation of the SDK, which has no middleware.
const { McpServer, ResourceTemplate } = require("@modelcontextprotocol/sdk/server/mcp.js");
const { StdioServerTransport } = require("@modelcontextprotocol/sdk/server/stdio.js");
const { SubscribeRequestSchema } = require("@modelcontextprotocol/sdk/types.js");

const mcp = new McpServer({ name: "handlers", version: "1" });
const text = (words) => ({ content: [{ type: "text", text: words }] });
mcp.registerTool("preloaded", {}, () => text(`preloaded: ${globalThis.preloaded}`));
mcp.registerTool("crash", {}, function openLedger() {
  throw new Error("the ledger is locked");
});
mcp.registerPrompt("greet", {}, () => ({ messages: [] }));
mcp.registerResource("readme", "test://readme", {}, () => ({ contents: [] }));
const list = () => process.exit(4); // no test lists resources, so nor may the adapter
mcp.registerResource("user", new ResourceTemplate("test://users/{id}", { list }), {}, () => ({ contents: [] }));
mcp.server.registerCapabilities({ resources: { subscribe: true } });
mcp.server.setRequestHandler(SubscribeRequestSchema, () => ({}));
mcp.connect(new StdioServerTransport());
