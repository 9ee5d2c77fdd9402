"""A FastMCP server whose middleware misbehaves as the argument "mode" of the tool "run" says."""

import asyncio
from contextvars import ContextVar

from fastmcp import Client, Context, FastMCP
from fastmcp.server.middleware import Middleware
from fastmcp.tools.tool import ToolResult

user = ContextVar("user", default="nobody")


def mode_of(context):
    return (context.message.arguments or {}).get("mode")


class Base(Middleware):
    async def on_request(self, context, call_next):  # the hook of Outer
        user.set("alice")
        return await call_next(context)


class Outer(Base):
    pass


class Middle(Middleware):
    async def on_call_tool(self, context, call_next):
        match mode_of(context):
            case "answer":
                return ToolResult("from the cache")
            case "stamp":
                result = await call_next(context)
                result.content[0].text += " (stamped)"
                return result
            case "recover":
                try:
                    return await call_next(context)
                except Exception:
                    return ToolResult("recovered")
            case "translate":
                try:
                    return await call_next(context)
                except Exception as error:
                    raise LookupError("translated") from error
            case "retry":
                await call_next(context)
                return await call_next(context)
            case "timeout":
                return await asyncio.wait_for(call_next(context), 0.01)
            case "race":
                return (await asyncio.gather(call_next(context), call_next(context)))[0]
            case "refresh":
                self.background = asyncio.ensure_future(call_next(context))
                await asyncio.sleep(0)
                return ToolResult("stale")
            case "forget":
                await call_next(context)
                return None
        return await call_next(context)


async def inner(context, call_next):
    return await call_next(context)


class Lists(Middleware):
    async def on_list_tools(self, context, call_next):
        return await call_next(context)


mcp = FastMCP("middleware", middleware=[Outer(), Middle(), inner, Lists(), Lists()])


@mcp.tool(output_schema=None)
async def run(mode: str, ctx: Context) -> str:
    if mode in ("raise", "recover", "translate"):
        raise ValueError("the tool broke")
    if mode == "timeout":
        await asyncio.Event().wait()
    if mode == "read":
        await ctx.read_resource("note://one")
    if mode == "client":
        async with Client(child) as client:
            await client.call_tool("hello")
    return f"ran {mode} for {user.get()}"


@mcp.resource("note://one")
def note() -> str:
    return "a note"


@mcp.resource("note://by-name/{name}")
def named_note(name: str) -> bytes:
    return name.encode()


@mcp.prompt
def greet(name: str) -> str:
    return f"Greet {name}"


child = FastMCP("child", middleware=[Outer()])


@child.tool(output_schema=None)
def hello() -> str:
    return "hello from the child"


mcp.mount(child, "child")
mcp.run(show_banner=False)
