"""Hooks for the middleware of FastMCP 2 and 3."""

from __future__ import annotations

import weakref
from collections.abc import Iterable
from typing import Any

from fastmcp import FastMCP
from fastmcp.server import low_level
from fastmcp.server.middleware import Middleware
from mcp.types import InitializeRequest

import mcploupe_mcp1
from mcploupe_chain import CallNext, Chain
from mcploupe_fastmcp_codec import FastMcpCodec
from mcploupe_flow import Flow, current_flow
from mcploupe_link import Json, Sdk, link
from mcploupe_patch import Overlay, replace, require, watch_components
from mcploupe_source import source_of, unique_names

METHOD_HOOKS = {
    "tools/call": "on_call_tool",
    "resources/read": "on_read_resource",
    "prompts/get": "on_get_prompt",
    "tools/list": "on_list_tools",
    "resources/list": "on_list_resources",
    "resources/templates/list": "on_list_resource_templates",
    "prompts/list": "on_list_prompts",
    "initialize": "on_initialize",
}
# The hooks that run for every request.
GENERAL_HOOKS = ("on_request", "on_message", "__call__", "_dispatch_handler")
ALL_HOOKS = (*METHOD_HOOKS.values(), *GENERAL_HOOKS, "on_notification")


class FastMcpObserver(mcploupe_mcp1.Observer):
    def __init__(self, sdk: Sdk) -> None:
        super().__init__(sdk)
        self._owners: weakref.WeakKeyDictionary[Any, weakref.ref[Any]] = weakref.WeakKeyDictionary()
        self._middleware: list[Any] = []
        self._listeners: list[Json] = []

    def add(self, owner: Any) -> None:
        """Notes which FastMCP a low-level server belongs to."""
        self._owners[owner._mcp_server] = weakref.ref(owner)

    def announce(self, server: Any) -> None:
        middleware = self._middleware_of(server)
        if list(map(id, middleware)) != list(map(id, self._middleware)):
            self._middleware = middleware
            self._listeners = [
                {"name": name, "source": _hook_source(one, ALL_HOOKS) or "", "events": ["request", "response", "error"]}
                for one, name in zip(middleware, unique_names(middleware), strict=True)
            ]
        link.announce(self.sdk, self._listeners)

    def before_response(self, server: Any, flow: Flow) -> None:
        if flow.chains or flow.method in METHOD_HOOKS:
            return
        if any(_hook_source(one, GENERAL_HOOKS) is not None for one in self._middleware_of(server)):
            flow.send("note", {"text": f"FastMCP runs no middleware for {flow.method}, not even on_message."})

    def _middleware_of(self, server: Any) -> list[Any]:
        owner = self._owners.get(server)
        return list(getattr(owner and owner(), "middleware", []))


def install(sdk: Sdk) -> None:
    if not mcploupe_mcp1.observers:
        raise LookupError("the mcp package beneath it cannot be traced")
    version2 = sdk.version.startswith("2.")
    run_chain = require(FastMCP, "_apply_middleware" if version2 else "_run_middleware", "context", "call_next")
    setup_handlers = require(FastMCP, "_setup_handlers")
    http_app = require(FastMCP, "http_app")
    observer = FastMcpObserver(sdk)
    _trace_initialize(observer)
    mcploupe_mcp1.observers[low_level.LowLevelServer] = observer

    async def trace_chain(server: Any, context: Any, call_next: CallNext, *args: Any, **kwargs: Any) -> Any:
        flow = current_flow()
        if flow is None or not _serves(flow, context):
            return await run_chain(server, context, call_next, *args, **kwargs)
        prefix = f"{server.name}/" if flow.chains else ""
        chain = Chain(flow, FastMcpCodec(context, version2))
        traced = Overlay(server, middleware=_wrap_all(chain, server.middleware, prefix))
        return await run_chain(traced, context, chain.wrap_handler(call_next), *args, **kwargs)

    def add_server(server: Any, /, *args: Any, **kwargs: Any) -> Any:
        observer.add(server)
        return setup_handlers(server, *args, **kwargs)

    def announce_app(server: Any, /, *args: Any, **kwargs: Any) -> Any:
        # This lets the user set breakpoints before the first client comes.
        observer.announce(server._mcp_server)
        return http_app(server, *args, **kwargs)

    replace(FastMCP, run_chain, trace_chain)
    replace(FastMCP, setup_handlers, add_server)
    replace(FastMCP, http_app, announce_app)
    prefix = "" if version2 else "function_"
    watch_components(
        f"fastmcp.tools.{prefix}tool:FunctionTool.run",
        f"fastmcp.prompts.{prefix}prompt:FunctionPrompt.render",
        f"fastmcp.resources.{prefix}resource:FunctionResource.read",
        "fastmcp.resources.template:FunctionResourceTemplate.read",
    )


def _trace_initialize(observer: FastMcpObserver) -> None:
    """The session answers initialize, so that request passes none of the hooks for handlers."""
    session_class = getattr(low_level, "MiddlewareServerSession", None)
    if session_class is None:
        return  # FastMCP 2.12 runs no middleware for it.
    received_request = require(session_class, "_received_request", "responder")

    async def trace(session: Any, responder: Any) -> Any:
        if not isinstance(responder.request.root, InitializeRequest):
            return await received_request(session, responder)
        # The SDK responds before the middleware's turns on the way out, so the flow must outlast the response.
        responses: list[bytes | None] = [None]
        server = session.fastmcp._mcp_server
        with mcploupe_mcp1.request_flow(observer, server, responder, lambda _, sent: responses.append(sent)) as flow:
            try:
                return await received_request(session, responder)
            finally:
                flow.end(responses[-1])

    replace(session_class, received_request, trace)


def _serves(flow: Flow, context: Any) -> bool:
    """Says whether a chain runs for the client's message, and not for a call that the server makes to itself."""
    if context.method != flow.method:
        return False
    if flow.chains == 0:
        return True
    # This is a mounted server's chain. Those of a list may run side by side, which one flow cannot show.
    called_by_user_code = flow.turn is not None or flow.handler_source != ""
    return not called_by_user_code and not flow.method.endswith("/list")


def _wrap_all(chain: Chain, middleware: list[Any], prefix: str) -> list[Any]:
    """Wraps each middleware that has a hook for the flow's method. The others only pass the message on."""
    method_hook = METHOD_HOOKS.get(chain.flow.method)
    hooks = GENERAL_HOOKS if method_hook is None else (method_hook, *GENERAL_HOOKS)
    wrapped = []
    for one, name in zip(middleware, unique_names(middleware), strict=True):
        source = _hook_source(one, hooks)
        if source is None:
            wrapped.append(one)
        else:
            wrapped.append(chain.wrap(one, {"name": prefix + name, "source": source}))
    return wrapped


def _hook_source(middleware: Any, hooks: Iterable[str]) -> str | None:
    """Returns the source of the first of these hooks that a middleware overrides, or None if it overrides none."""
    if not isinstance(middleware, Middleware):
        return source_of(middleware)
    for name in hooks:
        hook = getattr(middleware, name, None)
        if getattr(hook, "__func__", hook) is not getattr(Middleware, name, None):
            return source_of(hook)
    return None
