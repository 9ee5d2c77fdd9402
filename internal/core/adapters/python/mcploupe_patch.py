"""Tools for hooking into an SDK's private methods."""

from __future__ import annotations

import functools
import inspect
from importlib import import_module
from typing import Any

from mcploupe_flow import current_flow
from mcploupe_source import source_of


def require(owner: type, name: str, *parameters: str) -> Any:
    """Returns a method that a hook is about to wrap, if it exists and its first parameters have these names."""
    method = getattr(owner, name, None)
    if method is None:
        raise LookupError(f"it has no {owner.__name__}.{name}")
    if tuple(inspect.signature(method).parameters)[1 : len(parameters) + 1] != parameters:
        raise LookupError(f"its {owner.__name__}.{name} has other parameters than the adapter expects")
    return method


def replace(owner: type, original: Any, hook: Any) -> None:
    setattr(owner, original.__name__, functools.wraps(original)(hook))


class Overlay:
    """Looks like an object with some attributes replaced.

    The SDK's own method runs on it, so the object that other requests share is never changed.
    """

    def __init__(self, base: object, **attributes: object) -> None:
        vars(self).update(attributes, _overlay_base=base)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._overlay_base, name)

    def __setattr__(self, name: str, value: object) -> None:
        setattr(self._overlay_base, name, value)


def watch_components(*paths: str) -> None:
    """Hooks each "module:Class.method" that runs a tool, resource or prompt, if this version of the SDK has it.

    They only add detail: where the user's function is, and an exception before the SDK swallows it.
    """
    for path in paths:
        module, _, member = path.partition(":")
        class_name, _, method = member.partition(".")
        try:
            owner = getattr(import_module(module), class_name)
            original = vars(owner)[method]
        except (ImportError, AttributeError, KeyError):
            continue
        if inspect.iscoroutinefunction(original):
            replace(owner, original, _watching(original))


def _watching(original: Any) -> Any:
    async def watch(component: Any, /, *args: Any, **kwargs: Any) -> Any:
        flow = current_flow()
        if flow is None or flow.handler_source or flow.turn is not None:
            # A handler or a middleware is calling it, and may well expect an exception.
            return await original(component, *args, **kwargs)
        flow.handler_source = source_of(getattr(component, "fn", None))
        try:
            return await original(component, *args, **kwargs)
        except Exception as error:
            flow.caught = error
            raise

    return watch
