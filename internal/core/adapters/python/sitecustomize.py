"""The entry point of MCP Loupe's Python adapter. Python runs it at start-up, because its folder is on PYTHONPATH.

Every Python process below the server's command runs it too, so it only waits for an SDK to be imported.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec

TYPE_CHECKING = False  # Importing typing would slow down every process.
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

FOLDER = os.path.dirname(os.path.abspath(__file__))


class SdkFinder:
    """Finds an SDK's package where Python would, and gives it an SdkLoader."""

    def __init__(self) -> None:
        self._packages = {"mcp", "fastmcp"}

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> ModuleSpec | None:
        if name not in self._packages:
            return None
        self._packages.discard(name)  # The search below asks this finder again.
        try:
            spec = find_spec(name)
        finally:
            self._packages.add(name)
        if spec is not None and spec.loader is not None:
            loader: Any = SdkLoader(spec)
            spec.loader = loader
        return spec


class SdkLoader:
    """Runs a package's own loader, and then attaches to the package."""

    def __init__(self, spec: ModuleSpec) -> None:
        self._spec = spec
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: ModuleType) -> None:
        self._spec.loader = self._loader
        module.__loader__ = self._loader
        self._loader.exec_module(module)
        try:
            from mcploupe_attach import attach
        except ImportError:
            return  # The program has replaced sys.path, or the tracer has gone and removed the adapter.
        attach(module)


def run_next_sitecustomize() -> None:
    """Runs the sitecustomize that this one hides, if there is one."""
    folders = [os.path.abspath(folder) for folder in sys.path]
    start = folders.index(FOLDER) if FOLDER in folders else 0
    later = [folder for folder in folders[start:] if folder != FOLDER]
    spec = PathFinder.find_spec("sitecustomize", later)
    if spec is None or spec.loader is None:
        return
    module = module_from_spec(spec)
    sys.modules["sitecustomize"] = module
    spec.loader.exec_module(module)


if os.environ.get("MCPLOUPE_TRACE"):
    sys.meta_path.insert(0, SdkFinder())
if __name__ == "sitecustomize":
    run_next_sitecustomize()
