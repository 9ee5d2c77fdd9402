"""Hooks for version 1 of the official SDK. It has no middleware, so they trace handlers.

FastMCP 2 and 3 are built on it, and their middleware joins the flows that begin here.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from mcp.server.lowlevel.server import Server
from mcp.types import ErrorData

from mcploupe_flow import Flow, begin_flow, current_flow, dump, session_of
from mcploupe_link import Sdk, link
from mcploupe_patch import Overlay, replace, require, watch_components
from mcploupe_source import is_sdk_module, source_of


class Observer:
    """What a kind of server adds to the tracing of its handlers."""

    def __init__(self, sdk: Sdk) -> None:
        self.sdk = sdk

    def announce(self, _server: Any) -> None:
        link.announce(self.sdk, [])

    def before_response(self, server: Any, flow: Flow) -> None:
        """Is called when the handler has finished."""


# The observer for each class of low-level server.
observers: dict[type, Observer] = {}


def install(sdk: Sdk) -> None:
    run = require(Server, "run")
    handle_request = require(Server, "_handle_request", "message", "req")
    handle_notification = require(Server, "_handle_notification", "notify")
    make_error_result = require(Server, "_make_error_result")
    observers[Server] = Observer(sdk)

    async def announce_and_run(server: Any, /, *args: Any, **kwargs: Any) -> Any:
        if current_flow() is None:
            _observer_of(server).announce(server)
        return await run(server, *args, **kwargs)

    async def trace_request(server: Any, message: Any, req: Any, *args: Any, **kwargs: Any) -> Any:
        observer = _observer_of(server)

        def end(flow: Flow, response: bytes | None) -> None:
            observer.before_response(server, flow)
            flow.end(response)

        with request_flow(observer, server, message, end) as flow:
            handlers = _with_traced_handler(server.request_handlers, req, flow)
            return await handle_request(Overlay(server, request_handlers=handlers), message, req, *args, **kwargs)

    async def trace_notification(server: Any, notify: Any, *args: Any, **kwargs: Any) -> Any:
        if type(notify) not in server.notification_handlers:
            return await handle_notification(server, notify, *args, **kwargs)
        announce = partial(_observer_of(server).announce, server)
        with begin_flow(announce, notify.method, None, notify.params, None) as flow:
            handlers = _with_traced_handler(server.notification_handlers, notify, flow)
            return await handle_notification(Overlay(server, notification_handlers=handlers), notify, *args, **kwargs)

    def catch_tool_error(*args: Any, **kwargs: Any) -> Any:
        # The SDK calls this in the except block that turns a tool's exception into an isError result.
        flow = current_flow()
        if flow is not None:
            flow.caught = sys.exc_info()[1]
        return make_error_result(*args, **kwargs)

    replace(Server, run, announce_and_run)
    replace(Server, handle_request, trace_request)
    replace(Server, handle_notification, trace_notification)
    replace(Server, make_error_result, catch_tool_error)
    watch_components(
        "mcp.server.fastmcp.tools.base:Tool.run",
        "mcp.server.fastmcp.prompts.base:Prompt.render",
        "mcp.server.fastmcp.resources.types:FunctionResource.read",
        "mcp.server.fastmcp.resources.templates:ResourceTemplate.create_resource",
    )


@contextmanager
def request_flow(
    observer: Observer, server: Any, responder: Any, on_response: Callable[[Flow, bytes | None], None]
) -> Iterator[Flow]:
    """Begins the flow of a request, and calls on_response just before the SDK sends the response."""
    request = responder.request.root
    session = session_of(getattr(responder.message_metadata, "request_context", None))
    respond = responder.respond
    announce = partial(observer.announce, server)
    with begin_flow(announce, request.method, responder.request_id, request.params, session) as flow:

        async def report_and_respond(response: Any) -> Any:
            member = "error" if isinstance(response, ErrorData) else "result"
            if not flow.ended:
                on_response(flow, flow.encode_response(lambda: {member: dump(response)}))
            return await respond(response)

        responder.respond = report_and_respond
        yield flow


def _observer_of(server: Any) -> Observer:
    return next(observers[kind] for kind in type(server).__mro__ if kind in observers)


def _with_traced_handler(handlers: dict[type, Any], message: Any, flow: Flow) -> dict[type, Any]:
    handler = handlers.get(type(message))
    if handler is None or flow.ended:
        return handlers
    traced = partial(flow.run_handler, handler, source=_handler_source(handler))
    return {**handlers, type(message): traced}


def _handler_source(handler: Any) -> str:
    """Finds the user's function, which the SDK's decorators keep in their variable "func"."""
    if is_sdk_module(getattr(handler, "__module__", None)) and getattr(handler, "__closure__", None):
        cell = dict(zip(handler.__code__.co_freevars, handler.__closure__, strict=True)).get("func")
        if cell is not None:
            handler = cell.cell_contents
    return "" if is_sdk_module(getattr(handler, "__module__", None)) else source_of(handler)
