// A server with skills and events, on the official SDK. With a port as its argument it serves HTTP, and otherwise stdio.
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { McpServer, createMcpHandler, fromJsonSchema } from "@modelcontextprotocol/server";
import { EventsError, EventsExtension } from "@modelcontextprotocol/server/ext/events";
import { SkillsExtension, memorySkillFiles } from "@modelcontextprotocol/server/ext/skills";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const files = {
  "refunds/SKILL.md":
    "---\nname: refunds\ndescription: Refund an order\nmetadata:\n  version: '1.0'\n---\n# Refunding\n\nCheck the **order** first.\n\n- Read the policy\n- Run `refund.py`\n",
  "refunds/references/the policy.md": "# Policy\n\nThirty days.\n",
  "refunds/refund.py": "# not a heading\nprint(1)\n",
  "refunds/logo.png": new Uint8Array([0x89, 0x50, 0, 0xff]),
  "windows/SKILL.md": "\uFEFF---\r\nname: windows\r\ndescription: >\r\n  Saved with\r\n  Notepad\r\nreleased: 2026-01-02\r\n---\r\nText\r\n",
};
const skills = await SkillsExtension.load(memorySkillFiles(files), { pageSize: 1, strict: true });

const events = new EventsExtension({
  checkIntervalMs: 50,
  defaultNextPollMs: 1,
  // Webhooks are offered, but nothing is ever sent.
  webhookTtlMs: 60_000,
  webhookSender: async () => ({ error: "connection_refused" }),
  getPrincipal: () => "tester",
});
const payloadSchema = fromJsonSchema({ type: "object" });
const count = (cursor, step = 1) => {
  const n = Number(cursor ?? 0) + step;
  return cursor === null ? { events: [], cursor: "0" } : { events: [{ eventId: `e${n}`, data: { n } }], cursor: `${n}` };
};
events.registerEvent("tick", {
  description: "Counts up",
  inputSchema: fromJsonSchema({ type: "object", properties: { step: { type: "integer", description: "How much to add" } } }),
  payloadSchema,
  check: (_, { step }, cursor) => ({ ...count(cursor, step), hasMore: Number(cursor) < 3 }),
  onUnsubscribe: () => console.error("unsubscribed from tick"),
});
events.registerEvent("troubled", {
  description: "Has a gap, then an error, and then ends",
  payloadSchema,
  check: (ctx, _, cursor) => {
    if (cursor === "1" && ctx.mode === "push" && !failed.has(ctx.subscriptionId)) {
      failed.add(ctx.subscriptionId);
      throw new Error("upstream is down");
    }
    if (cursor === "1") throw new EventsError("forbidden", "access was revoked");
    return { ...count(cursor), truncated: cursor === "0" };
  },
});
const failed = new Set();
events.registerEvent("webhook.only", { payloadSchema, emitOnly: true, delivery: { poll: false, push: false } });

const factory = () => new McpServer({ name: "extensions", version: "1" }, { extensions: [skills, events] });
if (process.argv[2]) {
  createServer(toNodeHandler(createMcpHandler(factory))).listen(Number(process.argv[2]), "127.0.0.1");
} else {
  serveStdio(factory);
}
