"""Stands for a release of FastMCP that the adapter cannot trace."""

import os

__version__ = os.environ["FUTURE_VERSION"]
