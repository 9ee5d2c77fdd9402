"""Chooses the hooks for an SDK that has just been imported, or tells the tracer why there are none."""

from __future__ import annotations

from importlib import import_module, metadata
from types import ModuleType

from mcploupe_link import Sdk, link

# The module with the hooks, by package and major version.
HOOKS = {
    ("mcp", "1"): "mcploupe_mcp1",
    ("mcp", "2"): "mcploupe_mcp2",
    ("fastmcp", "2"): "mcploupe_fastmcp",
    ("fastmcp", "3"): "mcploupe_fastmcp",
}
SUPPORTED = "Tracing supports FastMCP 2.12 to 3, and mcp 1.10 to 2."

_attached: set[str] = set()


def attach(package: ModuleType) -> None:
    """Installs the hooks for a package. It never fails the server's import."""
    if package.__name__ in _attached:
        return
    _attached.add(package.__name__)
    sdk = Sdk(package.__name__, _version(package))
    major = sdk.version.partition(".")[0]
    hooks = HOOKS.get((sdk.name, major))
    if hooks is None:
        link.report_problem(sdk, f"Cannot trace {sdk}: the adapter does not know this version. {SUPPORTED}")
        return
    try:
        import_module(hooks).install(sdk)
    except Exception as error:
        link.report_problem(sdk, f"Cannot trace {sdk}: {error}. {SUPPORTED}")


def _version(package: ModuleType) -> str:
    try:
        return str(vars(package).get("__version__") or metadata.version(package.__name__))
    except metadata.PackageNotFoundError:
        return ""
