"""The Python server of the benchmark's row "trace". Its argument is the number of middlewares."""

import sys
from typing import Any

from fastmcp import FastMCP
from fastmcp.server.middleware import Middleware


class Idle(Middleware):
    async def on_call_tool(self, context: Any, call_next: Any) -> Any:
        return await call_next(context)


mcp = FastMCP("bench", middleware=[Idle() for _ in range(int(sys.argv[1]))])


@mcp.tool(output_schema=None)
async def echo(message: str) -> str:
    return f"Echo: {message}"


# Showing the banner also makes FastMCP look for a newer version on the network.
mcp.run(show_banner=False)
