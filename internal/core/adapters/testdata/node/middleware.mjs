// A server whose middleware does what the tool's name says. The list is outer, middle, inner.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const text = (words) => ({ content: [{ type: "text", text: words }] });

serveStdio(() => {
  const extension = { id: "com.example/audit", setup: (ctx) => ctx.use("prompts/get", function audit(request, context, next) {
    return next(request, context);
  }) };
  const mcp = new McpServer({ name: "middleware", version: "1" }, { extensions: [extension] });
  for (const name of ["plain", "answer", "stamp", "retry", "detach", "circular"]) {
    mcp.registerTool(name, {}, () => text("handled"));
  }
  mcp.registerTool("exit", {}, () => process.exit(3));
  mcp.registerPrompt("greet", {}, () => ({ messages: [] }));

  mcp.server.use("tools/call", async function outer(request, ctx, next) {
    const result = await next(request, ctx);
    return request.params.name === "stamp" ? { ...result, ...text("stamped") } : result;
  });
  mcp.server.use("tools/call", async function middle(request, ctx, next) {
    switch (request.params.name) {
      case "answer":
        return text("from the cache");
      case "retry":
        await next(request, ctx);
        break;
      case "detach":
        next(request, ctx).catch(() => {});
        return text("did not wait");
      case "circular":
        request.self = request;
    }
    return next(request, ctx);
  });
  mcp.server.use("tools/call", function inner(request, ctx, next) {
    if (request.params.name === "throw") {
      throw new Error("thrown within");
    }
    return next(request, ctx);
  });
  return mcp;
});
