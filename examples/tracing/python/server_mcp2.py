"""The same server on version 2 of the official SDK, whose middleware sees every message as JSON."""

import asyncio
from dataclasses import replace
from typing import Any

from mcp.server.context import CallNext, HandlerResult, ServerRequestContext
from mcp.server.mcpserver import MCPServer

Context = ServerRequestContext[Any, Any]


def echo_message(ctx: Context) -> Any:
    """Returns the message of an echo call, or None for anything else."""
    params = ctx.params or {}
    if ctx.method != "tools/call" or params.get("name") != "echo":
        return None
    return params.get("arguments", {}).get("message")


async def shout(ctx: Context, call_next: CallNext) -> HandlerResult:
    message = echo_message(ctx)
    if isinstance(message, str):
        ctx = replace(ctx, params={**(ctx.params or {}), "arguments": {"message": message.upper()}})
    return await call_next(ctx)


async def slow(ctx: Context, call_next: CallNext) -> HandlerResult:
    if echo_message(ctx) is not None:
        await asyncio.sleep(0.05)
    return await call_next(ctx)


async def guard(ctx: Context, call_next: CallNext) -> HandlerResult:
    if echo_message(ctx) == "BOOM":
        raise PermissionError("forbidden word")
    return await call_next(ctx)


mcp = MCPServer("ledger", middleware=[shout, slow, guard])


@mcp.tool(structured_output=False)
def echo(message: str) -> str:
    """Returns the message."""
    return message


@mcp.tool()
def crash() -> str:
    """Always fails."""
    raise RuntimeError("the ledger is locked")


if __name__ == "__main__":
    mcp.run()
