"""The connection to the tracer. docs/adapter-protocol.md describes its lines.

Once the tracer is unreachable, lines are dropped and every question is answered with "continue".
"""

from __future__ import annotations

import json
import os
import socket
import threading
from typing import Any, BinaryIO, NamedTuple
from urllib.parse import unquote, urlsplit

Json = dict[str, Any]

VERSION = 1
CONTINUE: Json = {"action": "continue"}
# The tracer replies to "enter" at once. One that is silent for this many seconds counts as gone.
REPLY_TIMEOUT = 30

_encode = json.JSONEncoder(separators=(",", ":")).encode


def encode_line(members: Json, message: bytes | None = None) -> bytes:
    """Returns one line of the protocol. The message is already JSON."""
    line = _encode(members).encode()
    if message is None:
        return line + b"\n"
    return b'%b,"message":%b}\n' % (line[:-1], message)


class Sdk(NamedTuple):
    name: str
    version: str

    def __str__(self) -> str:
        return f"{self.name} {self.version}".strip()


class Link:
    """This process's main connection, which opens at the first hello."""

    def __init__(self, address: str) -> None:
        self._address = address
        self._problem: Json = {}
        self.reset()

    def reset(self) -> None:
        """Starts afresh, as a forked worker must, since it cannot share its parent's connection."""
        self._lock = threading.Lock()
        self._socket: socket.socket | None = None
        self._replies: BinaryIO | None = None
        self._pending: list[bytes] = []
        self._hello: Json | None = None
        self.gone = False

    def announce(self, sdk: Sdk, listeners: list[Json]) -> None:
        """Sends a hello, unless it would repeat the last one."""
        hello = {
            "language": "python",
            "pid": os.getpid(),
            "sdk": sdk.name,
            "sdkVersion": sdk.version,
            "listeners": listeners,
            "responds": True,
            **self._problem,
        }
        with self._lock:
            if self.gone or hello == self._hello:
                return
            self._hello = hello
            try:
                if self._socket is None:
                    self._socket = self._connect()
                    self._replies = self._socket.makefile("rb")
                self._pending.append(encode_line(self._greeting() | hello))
            except (OSError, ValueError):
                self._give_up()
        self.flush()

    def report_problem(self, sdk: Sdk, problem: str) -> None:
        """Says why an SDK cannot be traced. Later hellos repeat it, also those of the SDK beneath."""
        self._problem = {"sdk": sdk.name, "sdkVersion": sdk.version, "problem": problem}
        self.announce(sdk, [])

    def send(self, line: bytes) -> None:
        """Keeps a line for the next flush or question."""
        with self._lock:
            if self._socket is not None:
                self._pending.append(line)

    def flush(self) -> None:
        with self._lock:
            try:
                self._write_pending()
            except OSError:
                self._give_up()

    def ask(self, line: bytes) -> Json:
        """Sends a line and blocks for its reply, which is cheaper than a trip through the event loop."""
        with self._lock:
            if self._replies is None:
                return CONTINUE
            self._pending.append(line)
            try:
                self._write_pending()
                reply: Json = json.loads(self._replies.readline())
            except (OSError, ValueError):
                self._give_up()
                return CONTINUE
            return reply

    async def wait(self, line: bytes) -> Json:
        """Sends a line on an extra connection, and lets other requests run until its reply comes."""
        import anyio  # Every SDK that is traced depends on it, but an unknown one may not.

        reply = bytearray()
        try:
            async with await anyio.connect_tcp(*self._endpoint()) as stream:
                await stream.send(encode_line(self._greeting()) + line)
                while not reply.endswith(b"\n"):
                    reply += await stream.receive()
            decision: Json = json.loads(reply)
        except (OSError, ValueError, anyio.EndOfStream, anyio.BrokenResourceError):
            return CONTINUE
        return decision

    def _endpoint(self) -> tuple[str, int]:
        url = urlsplit(self._address)
        if url.scheme != "tcp" or url.hostname is None or url.port is None:
            raise ValueError("MCPLOUPE_TRACE is not a tracer's address")
        return url.hostname, url.port

    def _greeting(self) -> Json:
        secret = unquote(urlsplit(self._address).password or "")
        return {"type": "hello", "version": VERSION, "secret": secret}

    def _connect(self) -> socket.socket:
        connection = socket.create_connection(self._endpoint(), REPLY_TIMEOUT)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection

    def _write_pending(self) -> None:
        if self._socket is not None and self._pending:
            self._socket.sendall(b"".join(self._pending))
            self._pending.clear()

    def _give_up(self) -> None:
        self.gone = True
        self._pending.clear()
        for resource in (self._replies, self._socket):
            if resource is not None:
                resource.close()
        self._replies = None
        self._socket = None


link = Link(os.environ.get("MCPLOUPE_TRACE", ""))
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=link.reset)
