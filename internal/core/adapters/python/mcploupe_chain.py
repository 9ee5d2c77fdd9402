"""Reports the turns of a chain of middleware, and obeys the debugger at each. It knows no particular SDK."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from time import perf_counter_ns
from typing import Any, NamedTuple, Protocol

from mcploupe_flow import Flow, dump
from mcploupe_link import Json
from mcploupe_source import text_of

CallNext = Callable[[Any], Awaitable[Any]]
Middleware = Callable[..., Awaitable[Any]]


class Codec(Protocol):
    """Converts between an SDK's objects and JSON-RPC. A decode method raises to refuse an edit."""

    def encode_request(self, context: Any) -> Json:
        """Returns the method and params."""

    def decode_request(self, context: Any, params: Any) -> Any:
        """Returns a context like the given one, with other params."""

    def encode_result(self, result: Any) -> Any: ...

    def decode_result(self, edited: Json, original: Any) -> Any: ...

    def encode_error(self, error: Exception) -> Any: ...

    def decode_error(self, edited: Json) -> Exception: ...


class Outcome(NamedTuple):
    """What a middleware or handler returned or raised."""

    result: Any = None
    error: Exception | None = None

    def deliver(self) -> Any:
        if self.error is not None:
            raise self.error
        return self.result


class Chain:
    """One run of a server's middleware for one message."""

    def __init__(self, flow: Flow, codec: Codec) -> None:
        flow.chains += 1
        self.flow = flow
        self.codec = codec
        self.listeners: list[Json] = []

    def wrap(self, middleware: Middleware, listener: Json) -> Middleware:
        """Returns a middleware that traces the given one. Wrap them in the order of running."""
        position = len(self.listeners)
        self.listeners.append(listener)

        def by_name(context: Any, call_next: CallNext) -> Awaitable[Any]:
            return middleware(context, call_next=call_next)

        def traced(context: Any, *positional: CallNext, **named: CallNext) -> Awaitable[Any]:
            # Some SDKs pass call_next by name and some by position. A middleware may accept only its SDK's way.
            if positional:
                return Turns(self, position, positional[0]).run(middleware, context)
            return Turns(self, position, named["call_next"]).run(by_name, context)

        return traced

    def wrap_handler(self, handler: CallNext, source: str = "") -> CallNext:
        return partial(self.flow.run_handler, handler, source=source)

    def request_message(self, context: Any) -> bytes:
        return self.flow.encode_request(lambda: self.codec.encode_request(context))

    def response_message(self, outcome: Outcome) -> bytes | None:
        error = outcome.error
        if error is not None:
            return self.flow.encode_response(lambda: {"error": dump(self.codec.encode_error(error))})
        return self.flow.encode_response(lambda: {"result": dump(self.codec.encode_result(outcome.result))})


class Turns:
    """The turns of one middleware: on the way in, and on the way out each time that call_next comes back."""

    def __init__(self, chain: Chain, position: int, call_next: CallNext) -> None:
        self._chain = chain
        self._flow = chain.flow
        self._position = position
        self._next = call_next
        self._started: int | None = None
        self._called_next = False
        # What call_next last gave the middleware.
        self._received: Outcome | None = None
        # The error with which the user failed this middleware.
        self._failure: Exception | None = None
        # The user's answer, in place of this middleware's.
        self._answer: Outcome | None = None

    async def run(self, middleware: Middleware, context: Any) -> Any:
        try:
            try:
                context = await self._enter_inward(context)
                outcome = self._answer or Outcome(await middleware(context, self._call_next))
            except Exception as error:
                outcome = Outcome(error=error)
            outcome = await self._finish(outcome)
        finally:
            # The turn is still open if the request was cancelled.
            self._flow.leave(self, {"durationNs": self._stop_clock()})
        return outcome.deliver()

    async def _call_next(self, *positional: Any, **named: Any) -> Any:
        duration = self._stop_clock()
        (context,) = (*positional, *named.values())  # The SDKs have different names for the one parameter.
        if self._failure is not None:
            raise self._failure
        message = self._chain.request_message(context)
        # A retry calls the next from a turn on the way out, whose message is the response.
        self._flow.leave(self, {"durationNs": duration}, None if self._called_next else message)
        self._called_next = True
        try:
            outcome = Outcome(await self._next(context))
        except Exception as error:
            outcome = Outcome(error=error)
        self._received = await self._enter_outward(outcome)
        return self._received.deliver()

    async def _finish(self, outcome: Outcome) -> Outcome:
        """Reports the end of the middleware's last turn."""
        members: Json = {"durationNs": self._stop_clock()}
        if self._flow.turn is not self:
            # It stopped waiting for call_next, as a timeout does, so its turn on the way out has not been reported.
            self._received = None
            outcome = await self._enter_outward(outcome)
        if self._failure is not None:
            outcome = Outcome(error=self._failure)
        passed_on = self._failure is None and self._received is not None and outcome.error is self._received.error
        message = None
        if outcome.error is None:
            message = self._chain.response_message(outcome)
            if not self._called_next:
                members["outcome"] = "answered" if self._flow.request_id is not None else "stopped"
        elif not passed_on:
            members |= self._flow.blame(outcome.error)
        self._flow.leave(self, members, message)
        if not self._called_next:
            for listener in self._chain.listeners[self._position + 1 :]:
                self._flow.send("skip", {"listener": listener})
        return outcome

    async def _enter_inward(self, context: Any) -> Any:
        def decode(edited: Json) -> Any:
            if edited.get("method") != self._chain.codec.encode_request(context)["method"]:
                raise ValueError("The method cannot be changed, because the SDK has already routed this message.")
            return self._chain.codec.decode_request(context, edited.get("params"))

        event = "request" if self._flow.request_id is not None else "notification"
        context = await self._enter(event, self._chain.request_message(context), context, decode)
        if self._failure is not None:
            raise self._failure
        return context

    async def _enter_outward(self, outcome: Outcome) -> Outcome:
        def decode(edited: Json) -> Outcome:
            if "error" in edited:
                error = self._chain.codec.decode_error(edited["error"])
                self._flow.excuse(error)
                return Outcome(error=error)
            if not isinstance(edited.get("result"), dict):
                raise ValueError("A response needs an error, or a result that is an object.")
            return Outcome(self._chain.codec.decode_result(edited["result"], outcome.result))

        if self._flow.request_id is None:
            event = "notification"
        else:
            event = "response" if outcome.error is None else "error"
        entered: Outcome = await self._enter(event, self._chain.response_message(outcome), outcome, decode)
        return entered if self._failure is None else Outcome(error=self._failure)

    async def _enter(self, event: str, message: bytes | None, value: Any, decode: Callable[[Json], Any]) -> Any:
        """Starts a turn, and returns the value that the middleware gets: the given one, or the user's edit."""
        reply = self._flow.enter(self, event, self._chain.listeners[self._position], message)
        if reply.get("action") == "pause":
            value = await self._pause(reply.get("ticket"), value, decode)
        self._started = perf_counter_ns()
        return value

    async def _pause(self, ticket: object, value: Any, decode: Callable[[Json], Any]) -> Any:
        refused = ""
        while True:
            reply = await self._flow.wait(ticket, refused)
            try:
                if reply.get("action") == "replace":
                    value = decode(reply["message"])
                    self._flow.replaced()
                elif reply.get("action") == "respond":
                    self._answer = Outcome(self._chain.codec.decode_result(reply["result"], None))
                elif reply.get("action") == "fail":
                    self._failure = self._chain.codec.decode_error(reply["error"])
            except Exception as error:
                refused = text_of(error) or type(error).__name__
            else:
                return value

    def _stop_clock(self) -> int:
        if self._started is None:
            return 0
        duration = perf_counter_ns() - self._started
        self._started = None
        return duration
