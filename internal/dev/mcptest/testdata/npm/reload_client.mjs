// The official client, on the command in its arguments. It prints each new list of tools, and calls each tool named on stdin.
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [version, command, ...args] = process.argv.slice(2);
const printTools = (tools) => console.log("tools: " + tools.map((tool) => tool.name).join(" "));
const client = new Client(
  { name: "typescript", version: "1" },
  {
    versionNegotiation: { mode: version === "2026-07-28" ? { pin: version } : "legacy" },
    listChanged: { tools: { debounceMs: 0, onChanged: (error, tools) => (error ? console.log(`${error}`) : printTools(tools)) } },
  },
);
await client.connect(new StdioClientTransport({ command, args, env: process.env }));
printTools((await client.listTools()).tools);
for await (const name of createInterface({ input: process.stdin })) {
  console.log(await client.callTool({ name }).then((result) => result.content[0].text, String));
}
await client.close();
