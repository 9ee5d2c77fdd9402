import fastmcp
from mcp.server.fastmcp import FastMCP

mcp = FastMCP("future")


@mcp.tool()
def version() -> str:
    return fastmcp.__version__


mcp.run()
