"""A FastMCP server with three middlewares. It runs on FastMCP 2 and 3.

Over stdio:  python server.py
Over HTTP:   uvicorn server:app
"""

import asyncio

from fastmcp import FastMCP
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools.tool import ToolResult
from mcp.types import CallToolRequestParams

Call = MiddlewareContext[CallToolRequestParams]
Next = CallNext[CallToolRequestParams, ToolResult]


class ShoutMiddleware(Middleware):
    """Upper-cases the message of an echo call."""

    async def on_call_tool(self, context: Call, call_next: Next) -> ToolResult:
        arguments = context.message.arguments or {}
        if context.message.name == "echo" and isinstance(arguments.get("message"), str):
            arguments["message"] = arguments["message"].upper()
        return await call_next(context)


class SlowMiddleware(Middleware):
    """Takes its time over an echo call."""

    async def on_call_tool(self, context: Call, call_next: Next) -> ToolResult:
        if context.message.name == "echo":
            await asyncio.sleep(0.05)
        return await call_next(context)


class GuardMiddleware(Middleware):
    """Refuses to echo one word."""

    async def on_call_tool(self, context: Call, call_next: Next) -> ToolResult:
        arguments = context.message.arguments or {}
        if context.message.name == "echo" and arguments.get("message") == "BOOM":
            raise PermissionError("forbidden word")
        return await call_next(context)


mcp = FastMCP("ledger", mask_error_details=True)
mcp.add_middleware(ShoutMiddleware())
mcp.add_middleware(SlowMiddleware())
mcp.add_middleware(GuardMiddleware())


@mcp.tool(output_schema=None)
def echo(message: str) -> str:
    """Returns the message."""
    return message


@mcp.tool
def crash() -> str:
    """Always fails."""
    raise RuntimeError("the ledger is locked")


app = mcp.http_app()

if __name__ == "__main__":
    # Showing the banner also makes FastMCP look for a newer version on the network.
    mcp.run(show_banner=False)
