"""A server on the FastMCP class that is part of mcp 1."""

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("official")


@mcp.tool()  # the handler of echo
def echo(message: str) -> str:
    return message


@mcp.tool()
def crash() -> str:
    raise RuntimeError("the ledger is locked")


mcp.run()
