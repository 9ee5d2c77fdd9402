"""A FastMCP server under Starlette mounts, which redirect /mcp to /mcp/ and /sse to /sse/."""

import sys

import uvicorn
from fastmcp import FastMCP
from starlette.applications import Starlette
from starlette.routing import Mount

mcp = FastMCP("mounted")


@mcp.tool
def add(a: int, b: int) -> int:
    """Adds two numbers."""
    return a + b


streamable = mcp.http_app(path="/")
app = Starlette(
    routes=[Mount("/mcp", streamable), Mount("/sse", mcp.http_app(path="/", transport="sse"))],
    lifespan=streamable.lifespan,
)
host, port = sys.argv[1].split(":")
uvicorn.run(app, host=host, port=int(port), log_level="warning")
