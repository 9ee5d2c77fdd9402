"""Describes the server's code: names, places in files, and exceptions."""

from __future__ import annotations

import functools
import inspect
import os
import traceback
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from mcploupe_link import Json

ADAPTER_FOLDER = os.path.dirname(__file__)


def source_of(function: Any) -> str:
    """Returns the file:line of anything callable, or "" if it is not written in Python."""
    while isinstance(function, functools.partial):
        function = function.func
    if not inspect.isroutine(function):
        function = type(function).__call__
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None:
        return ""
    return f"{_absolute(code.co_filename)}:{code.co_firstlineno}"


_absolute = functools.cache(os.path.abspath)


def unique_names(middleware: Iterable[Any]) -> list[str]:
    """Names each middleware by its class or function. The second of a name is "Name #2"."""
    seen: Counter[str] = Counter()
    names = []
    for one in middleware:
        name = _name_of(one)
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return names


def _name_of(middleware: Any) -> str:
    while isinstance(middleware, functools.partial):
        middleware = middleware.func
    if inspect.isroutine(middleware):
        return str(middleware.__qualname__).rpartition("<locals>.")[2]
    return type(middleware).__name__


def is_sdk_module(name: str | None) -> bool:
    return (name or "").partition(".")[0] in ("mcp", "fastmcp")


def causes(error: BaseException) -> Iterator[BaseException]:
    """Yields an exception and then, for as long as the SDK raised it to wrap another, that other one."""
    seen = set()
    cause: BaseException | None = error
    while cause is not None and id(cause) not in seen:
        seen.add(id(cause))
        yield cause
        if not _raised_by_sdk(cause):
            return
        cause = cause.__cause__ or cause.__context__


def _raised_by_sdk(error: BaseException) -> bool:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return bool(frames) and is_sdk_module(frames[-1].f_globals.get("__name__"))


def text_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return "<str() failed>"


def describe_error(error: BaseException) -> Json:
    """Returns a line's "error" and "stack". The stack is Python's usual traceback, without the adapter's frames."""
    report = traceback.TracebackException.from_exception(error)
    part: traceback.TracebackException | None = report
    while part is not None:
        part.stack[:] = [frame for frame in part.stack if os.path.dirname(frame.filename) != ADAPTER_FOLDER]
        part = part.__cause__ or part.__context__
    name = type(error).__name__
    text = text_of(error)
    return {"error": f"{name}: {text}" if text else name, "stack": "".join(report.format())}
