"""A flow is one message on its way through the server. This file writes its lines, and times its handler."""

from __future__ import annotations

import itertools
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter_ns
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_json

from mcploupe_link import CONTINUE, Json, encode_line, link
from mcploupe_source import causes, describe_error

_numbers = itertools.count(1)
_current: ContextVar[Flow | None] = ContextVar("mcploupe_flow", default=None)


def dump(value: Any) -> Any:
    """Turns one of the SDK's models into what the SDK would send. Other values stay as they are."""
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", by_alias=True, exclude_none=True, warnings=False)
    return value


def session_of(http_request: Any) -> str | None:
    session: str | None = getattr(http_request, "headers", {}).get("mcp-session-id")
    return session


class Flow:
    def __init__(self, method: str, request_id: str | int | None) -> None:
        self.method = method
        self.request_id = request_id
        self.ended = False
        # How many chains of middleware have started. A mounted server has a chain of its own.
        self.chains = 0
        # The middleware whose turn it is.
        self.turn: object = None
        # Where the user's handler is, once it has started.
        self.handler_source = ""
        # An exception of the handler, which the SDK may turn into an isError result.
        self.caught: BaseException | None = None
        self._number = next(_numbers)
        self._event = ""
        self._message: bytes | None = None
        self._blamed: list[BaseException] = []

    def encode_request(self, describe: Callable[[], Json]) -> bytes:
        """Returns a request or notification with the members that describe returns."""
        try:
            return self._encode(describe())
        except Exception as error:
            return self._encode({"method": self.method, "params": _unreadable(error)})

    def encode_response(self, describe: Callable[[], Json]) -> bytes | None:
        """Returns a response with the members that describe returns. A notification has none."""
        if self.request_id is None:
            return None
        try:
            return self._encode(describe())
        except Exception as error:
            return self._encode({"result": _unreadable(error)})

    def send(self, kind: str, members: Json, message: bytes | None = None) -> None:
        if not self.ended:
            link.send(self._line(kind, members, message))

    def enter(self, owner: object, event: str, listener: Json, message: bytes | None) -> Json:
        """Starts a turn, and returns the tracer's reply."""
        if self.ended:
            return CONTINUE
        # Turns overlap only if a middleware leaves call_next running in another task.
        self.leave(self.turn, {"durationNs": 0})
        if event != self._event:
            self._event = event
            self.send("event", {"event": event}, self._if_changed(message))
        self.turn = owner
        return link.ask(self._line("enter", {"listener": listener}, self._if_changed(message)))

    async def wait(self, ticket: object, refused: str) -> Json:
        members = {"ticket": ticket, "refused": refused} if refused else {"ticket": ticket}
        return await link.wait(self._line("wait", members, None))

    def replaced(self) -> None:
        """Notes that the tracer has replaced the message, so that the next one is sent in any case."""
        self._message = None

    def leave(self, owner: object, members: Json, message: bytes | None = None) -> None:
        if owner is not None and owner is self.turn:
            self.turn = None
            self.send("leave", members, self._if_changed(message))

    def blame(self, error: BaseException) -> Json:
        """Describes an exception for the line of whoever raised it. No handler is blamed for it afterwards."""
        self.excuse(error)
        return describe_error(error)

    def excuse(self, error: BaseException) -> None:
        self._blamed.append(error)

    async def run_handler(self, handler: Callable[[Any], Awaitable[Any]], argument: Any, source: str = "") -> Any:
        """Runs and reports a handler, which may hold a further chain of middleware."""
        self.handler_source = source
        self.caught = None
        chains = self.chains
        link.flush()
        started = perf_counter_ns()
        try:
            return await handler(argument)
        except Exception as error:
            self.caught = error
            raise
        finally:
            duration = perf_counter_ns() - started
            self._report_handler(duration, holds_chain=self.chains > chains)

    def end(self, response: bytes | None = None) -> None:
        self.send("end", {}, response)
        self.ended = True
        self.caught = None
        self._blamed.clear()
        link.flush()

    def _report_handler(self, duration: int, holds_chain: bool) -> None:
        errors = list(causes(self.caught)) if self.caught is not None else []
        known = any(error is blamed for error in errors for blamed in self._blamed)
        if holds_chain and (known or not errors):
            return  # The chain has reported the real handler.
        members: Json = {"durationNs": 0 if holds_chain else duration}
        if self.handler_source and not holds_chain:
            members["source"] = self.handler_source
        if errors:
            members |= self.blame(errors[-1])
        self.send("handler", members)

    def _encode(self, members: Json) -> bytes:
        envelope = {"jsonrpc": "2.0"} if self.request_id is None else {"jsonrpc": "2.0", "id": self.request_id}
        return to_json(envelope | members, inf_nan_mode="null")

    def _line(self, kind: str, members: Json, message: bytes | None) -> bytes:
        return encode_line({"type": kind, "flow": self._number, **members}, message)

    def _if_changed(self, message: bytes | None) -> bytes | None:
        if message is None or message == self._message:
            return None
        self._message = message
        return message


def _unreadable(error: Exception) -> Json:
    """Stands for an object that is not JSON. A middleware can pass on anything, and only the SDK may refuse it."""
    return {"mcploupe/unreadable": ascii(error)}


def current_flow() -> Flow | None:
    """Returns the flow that the calling task works for."""
    flow = _current.get()
    return None if flow is None or flow.ended else flow


@contextmanager
def begin_flow(
    announce: Callable[[], None], method: str, request_id: str | int | None, params: Any, session: str | None
) -> Iterator[Flow]:
    """Makes a message that has arrived the current flow, and ends that flow afterwards.

    A flow that is not traced has ended from the start.
    """
    flow = Flow(method, request_id)
    if link.gone or _current.get() is not None:
        # A handler is calling a server in this process, as a proxy does. Those ids are not the client's.
        flow.ended = True
    else:
        announce()
        message = flow.encode_request(lambda: request_members(method, params))
        flow.send("begin", {"session": session} if session else {}, message)
    token = _current.set(flow)
    try:
        yield flow
    finally:
        _current.reset(token)
        flow.end()


def request_members(method: str, params: Any) -> Json:
    if params is None:
        return {"method": method}
    return {"method": method, "params": dump(params)}
