"""A server on the low-level API of mcp 1."""

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

server = Server("lowlevel")


@server.list_tools()
async def list_tools():
    return [types.Tool(name=name, inputSchema={"type": "object"}) for name in ("echo", "crash")]


@server.call_tool()  # the handler of echo
async def call_tool(name, arguments):
    if name == "crash":
        raise RuntimeError("the ledger is locked")
    return [types.TextContent(type="text", text=arguments["message"])]


@server.progress_notification()
async def progress(*_):
    raise RuntimeError("no progress is expected")


async def main():
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())


anyio.run(main)
