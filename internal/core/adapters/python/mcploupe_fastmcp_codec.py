"""Converts between JSON-RPC and the objects that FastMCP's middleware sees."""

from __future__ import annotations

import base64
import inspect
from importlib import import_module
from typing import Any, NamedTuple

from mcp import McpError, types
from mcp.server.lowlevel.helper_types import ReadResourceContents

from mcploupe_flow import dump, request_members
from mcploupe_link import Json
from mcploupe_source import text_of


class Listing(NamedTuple):
    """How the components of a list method appear in its result."""

    member: str
    key: str
    converter: str


LISTINGS = {
    "tools/list": Listing("tools", "name", "to_mcp_tool"),
    "prompts/list": Listing("prompts", "name", "to_mcp_prompt"),
    "resources/list": Listing("resources", "uri", "to_mcp_resource"),
    "resources/templates/list": Listing("resourceTemplates", "uriTemplate", "to_mcp_template"),
}
# The members of a listed component that an edit may change, and the component's field for each.
EDITABLE_FIELDS = {
    "title": "title",
    "description": "description",
    "inputSchema": "parameters",
    "outputSchema": "output_schema",
    "mimeType": "mime_type",
}


class FastMcpCodec:
    def __init__(self, context: Any, version2: bool) -> None:
        self._method: str = context.method
        self._uri = getattr(context.message, "uri", None)
        self._version2 = version2

    def encode_request(self, context: Any) -> Json:
        if self._method in LISTINGS:
            return request_members(self._method, None)
        if self._method == "initialize":
            return request_members(self._method, context.message.params)
        return request_members(self._method, context.message)

    def decode_request(self, context: Any, params: Any) -> Any:
        if self._method in LISTINGS:
            raise ValueError(f"FastMCP gives middleware no parameters for {self._method}, so they cannot be edited.")
        if self._method == "initialize":
            # The SDK's handler reads the original object, whatever context it is given.
            context.message.params = types.InitializeRequestParams.model_validate(params)
            return context
        return context.copy(message=type(context.message).model_validate(params))

    def encode_error(self, error: Exception) -> Any:
        if isinstance(error, McpError):
            return error.error
        return {"code": 0, "message": text_of(error)}  # The SDK's code for any other exception.

    def decode_error(self, edited: Json) -> Exception:
        return McpError(types.ErrorData.model_validate(edited))

    def encode_result(self, result: Any) -> Any:
        if isinstance(result, types.Result):
            return result
        if self._method in LISTINGS:
            listing = LISTINGS[self._method]
            return {listing.member: [self._encode_component(listing, one) for one in _sequence(result)]}
        if self._method == "tools/call":
            return types.CallToolResult(
                content=result.content,
                structuredContent=result.structured_content,
                isError=getattr(result, "is_error", False),
                _meta=getattr(result, "meta", None),
            )
        if self._method == "prompts/get":
            return result.to_mcp_prompt_result()
        if self._method == "resources/read" and self._version2:
            return {"contents": [self._encode_contents(one) for one in _sequence(result)]}
        if self._method == "resources/read":
            return result.to_mcp_result(self._uri)
        return result or {}

    def decode_result(self, edited: Json, original: Any) -> Any:
        if self._method == "initialize":
            raise ValueError("FastMCP sends its response to initialize before middleware sees it, so it is final.")
        if isinstance(original, types.Result):
            return type(original).model_validate(edited)
        if self._method in LISTINGS:
            return self._decode_listing(LISTINGS[self._method], edited, original or [])
        if self._method == "tools/call":
            return self._decode_tool_result(types.CallToolResult.model_validate(edited))
        if self._method == "prompts/get":
            return self._decode_prompt(types.GetPromptResult.model_validate(edited))
        if self._method == "resources/read":
            return self._decode_resource(types.ReadResourceResult.model_validate(edited))
        raise ValueError(f"The adapter cannot turn a result of {self._method} into FastMCP's types.")

    def _encode_component(self, listing: Listing, component: Any) -> Json:
        convert = getattr(component, listing.converter)
        if self._version2:
            # Version 2 lists a component under its key, and would write its own meta into the component.
            encoded: Json = dump(convert(include_fastmcp_meta=False, **{listing.key: component.key}))
        else:
            encoded = dump(convert())
        return encoded

    def _decode_listing(self, listing: Listing, edited: Json, components: Any) -> list[Any]:
        """A component holds code, so an edit can drop, reorder and describe components, but not make one."""
        if not isinstance(edited.get(listing.member), list):
            raise ValueError(f'The result needs a list "{listing.member}".')
        known = [(self._encode_component(listing, one), one) for one in _sequence(components)]
        by_key: dict[str, list[tuple[Json, Any]]] = {}
        for before, component in known:
            by_key.setdefault(before[listing.key], []).append((before, component))
        decoded = []
        for after in edited[listing.member]:
            key = after.get(listing.key) if isinstance(after, dict) else None
            versions = by_key.get(key, []) if isinstance(key, str) else []
            if not versions:
                raise ValueError(f"The list had no {key!r}. An edit cannot add or rename one of its {listing.member}.")
            before, component = next(
                (one for one in versions if one[0].get("_meta") == after.get("_meta")), versions[0]
            )
            component = _edit_component(component, before, after)
            self._encode_component(listing, component)  # This validates the new values.
            decoded.append(component)
        return decoded

    def _encode_contents(self, item: Any) -> Json:
        encoded = {"uri": str(self._uri)}
        if isinstance(item.content, bytes):
            encoded["mimeType"] = item.mime_type or "application/octet-stream"
            encoded["blob"] = base64.b64encode(item.content).decode()
        else:
            encoded["mimeType"] = item.mime_type or "text/plain"
            encoded["text"] = item.content
        if getattr(item, "meta", None) is not None:
            encoded["_meta"] = item.meta
        return encoded

    def _decode_tool_result(self, result: types.CallToolResult) -> Any:
        tool_result = import_module("fastmcp.tools.tool" if self._version2 else "fastmcp.tools").ToolResult
        if result.isError and "is_error" not in inspect.signature(tool_result).parameters:
            raise ValueError("This FastMCP's ToolResult has no isError. To get such a result, fail the request.")
        optional = _if_set(meta=result.meta, is_error=result.isError)
        return tool_result(content=result.content, structured_content=result.structuredContent, **optional)

    def _decode_resource(self, result: types.ReadResourceResult) -> Any:
        if self._version2:
            return [
                ReadResourceContents(_data_of(item), item.mimeType, **_if_set(meta=item.meta))
                for item in result.contents
            ]
        resources = import_module("fastmcp.resources")
        contents = [resources.ResourceContent(_data_of(item), item.mimeType, item.meta) for item in result.contents]
        return resources.ResourceResult(contents, meta=result.meta)

    def _decode_prompt(self, result: types.GetPromptResult) -> Any:
        if self._version2:
            return result
        prompts = import_module("fastmcp.prompts")
        messages = [prompts.Message(message.content, message.role) for message in result.messages]
        for message, given in zip(messages, result.messages, strict=True):
            if message.content != given.content:
                raise ValueError(f"FastMCP cannot put content of type {given.content.type} in a prompt.")
        return prompts.PromptResult(messages, description=result.description, meta=result.meta)


def _sequence(value: Any) -> Any:
    """Reading a generator would use it up, and change the answer."""
    if not isinstance(value, (list, tuple)):
        raise TypeError(f"{type(value).__name__} is not a list")
    return value


def _data_of(item: types.TextResourceContents | types.BlobResourceContents) -> str | bytes:
    if isinstance(item, types.TextResourceContents):
        return item.text
    return base64.b64decode(item.blob, validate=True)


def _if_set(**arguments: Any) -> Json:
    """Leaves out the arguments that have no value, since older versions do not take them."""
    return {name: value for name, value in arguments.items() if value}


def _edit_component(component: Any, before: Json, after: Json) -> Any:
    changed = sorted(member for member in before.keys() | after.keys() if before.get(member) != after.get(member))
    for member in changed:
        if EDITABLE_FIELDS.get(member) not in type(component).model_fields:
            raise ValueError(f'"{member}" cannot be edited here. These can: {", ".join(EDITABLE_FIELDS)}.')
    return component.model_copy(update={EDITABLE_FIELDS[member]: after.get(member) for member in changed})
