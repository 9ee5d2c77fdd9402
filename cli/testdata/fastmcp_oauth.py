"""A FastMCP server behind its own OAuth issuer, which approves every sign-in. Its argument is host:port."""

import sys

from fastmcp import FastMCP
from fastmcp.server.auth.providers.in_memory import InMemoryOAuthProvider
from mcp.server.auth.settings import ClientRegistrationOptions, RevocationOptions

address = sys.argv[1]
issuer = InMemoryOAuthProvider(
    base_url=f"http://{address}",
    client_registration_options=ClientRegistrationOptions(enabled=True),
    revocation_options=RevocationOptions(enabled=True),
)
server = FastMCP("protected", auth=issuer)


@server.tool
def echo(message: str) -> str:
    """Returns the message."""
    return message


host, port = address.split(":")
server.run(transport="http", host=host, port=int(port), show_banner=False)
