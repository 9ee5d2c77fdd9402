"""Hooks for version 2 of the official SDK, whose middleware wraps every request and notification."""

from __future__ import annotations

import dataclasses
from functools import partial
from importlib import import_module
from typing import Any

from mcploupe_chain import CallNext, Chain, Outcome
from mcploupe_flow import begin_flow, dump, request_members, session_of
from mcploupe_link import Json, Sdk, link
from mcploupe_patch import Overlay, replace, require, watch_components
from mcploupe_source import is_sdk_module, source_of, text_of, unique_names

# The type checker has version 1 of the SDK, which lacks these.
runner = import_module("mcp.server.runner")
types = import_module("mcp_types")
methods = import_module("mcp_types.methods")


class Mcp2Codec:
    def __init__(self, context: Any) -> None:
        self._method: str = context.method
        self._version: str = context.protocol_version
        self._is_request = context.request_id is not None

    def encode_request(self, context: Any) -> Json:
        return request_members(context.method, None if context.params is None else dict(context.params))

    def decode_request(self, context: Any, params: Any) -> Any:
        if params is not None and not isinstance(params, dict):
            raise ValueError("The params must be an object.")
        if self._is_request and context.method in methods.SPEC_CLIENT_METHODS:
            methods.validate_client_request(context.method, self._version, params)
        return dataclasses.replace(context, params=params)

    def encode_result(self, result: Any) -> Any:
        return {} if result is None else result

    def decode_result(self, edited: Json, _original: Any) -> Any:
        return edited  # The SDK sends whatever object a middleware returns.

    def encode_error(self, error: Exception) -> Any:
        return runner.handler_exception_to_error_data(error) or {"code": 0, "message": text_of(error)}

    def decode_error(self, edited: Json) -> Exception:
        error: Exception = runner.MCPError.from_error_data(types.ErrorData.model_validate(edited))
        return error

    def wire_error(self, error: Exception) -> Any:
        """Returns the error that the client gets, which newer protocol versions mask."""
        known = runner.handler_exception_to_error_data(error)
        if known is None and self._version in runner.MODERN_PROTOCOL_VERSIONS:
            return {"code": types.INTERNAL_ERROR, "message": "Internal server error"}
        return self.encode_error(error)


def install(sdk: Sdk) -> None:
    compose = require(runner.ServerRunner, "_compose_server_middleware", "inner")
    for name in ("handler_exception_to_error_data", "MCPError", "MODERN_PROTOCOL_VERSIONS"):
        if not hasattr(runner, name):
            raise LookupError(f"it has no {runner.__name__}.{name}")

    async def trace(server_runner: Any, inner: CallNext, context: Any) -> Any:
        server = server_runner.server
        listeners = _describe(server.middleware)
        events = ["request", "notification", "response", "error"]
        announce = partial(link.announce, sdk, [listener | {"events": events} for listener in listeners])
        session = session_of(context.request)
        with begin_flow(announce, context.method, context.request_id, context.params, session) as flow:
            if flow.ended:
                return await compose(server_runner, inner)(context)
            codec = Mcp2Codec(context)
            chain = Chain(flow, codec)
            middleware = [chain.wrap(one, listener) for one, listener in zip(server.middleware, listeners, strict=True)]
            traced = Overlay(server_runner, server=Overlay(server, middleware=middleware))
            call = compose(traced, chain.wrap_handler(inner, _handler_source(server, context)))
            try:
                result = await call(context)
            except Exception as error:
                wire_error = dump(codec.wire_error(error))
                flow.end(flow.encode_response(lambda: {"error": wire_error}))
                raise
            flow.end(chain.response_message(Outcome(result)))
            return result

    replace(runner.ServerRunner, compose, lambda server_runner, inner: partial(trace, server_runner, inner))
    watch_components(
        "mcp.server.mcpserver.tools.base:Tool.run",
        "mcp.server.mcpserver.prompts.base:Prompt.render",
        "mcp.server.mcpserver.resources.types:FunctionResource.read",
        "mcp.server.mcpserver.resources.templates:ResourceTemplate.create_resource",
    )


def _describe(middleware: list[Any]) -> list[Json]:
    names = unique_names(middleware)
    return [{"name": name, "source": source_of(one)} for one, name in zip(middleware, names, strict=True)]


def _handler_source(server: Any, context: Any) -> str:
    find = server.get_request_handler if context.request_id is not None else server.get_notification_handler
    handler = getattr(find(context.method), "handler", None)
    if handler is None or is_sdk_module(getattr(handler, "__module__", None)):
        return ""
    return source_of(handler)
