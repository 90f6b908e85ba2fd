"""Imports of the libraries that come with an optional extra."""

import importlib
from types import ModuleType


def missing(module: str, extra: str) -> ImportError:
    return ImportError(f"{module} is not installed: run `pip install '.[{extra}]'` in the fluxforms folder")


def require(module: str, extra: str = "all") -> ModuleType:
    """Import `module`, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise missing(error.name or module, extra) from error
