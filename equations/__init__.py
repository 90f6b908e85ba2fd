"""Closed forms, with error bands, for fluid transport and rarefied gas flow.

The functions work in reduced units; `Fluid` and `Tube` work in SI units; `catalog` describes them all.
"""

import importlib
import os
import sys
from typing import TYPE_CHECKING, Any

from equations.model.constants import ANGELIS_SCALE
from equations.runtime.dispatch import DomainError

if TYPE_CHECKING:
    from equations.generated import *  # noqa: F403
    from equations.registry import catalog
    from equations.runtime.equation import Equation, load
    from equations.si.estimate import Estimate
    from equations.si.fluid import Fluid
    from equations.si.vacuum.tube import Line, Tube

# pathlib would take longer to import than all the rest.
_RECORDS = os.listdir(os.path.join(os.path.dirname(__file__), "records"))  # noqa: PTH118, PTH120, PTH208
_FUNCTIONS = sorted(name.removesuffix(".json") for name in _RECORDS if name.endswith(".json"))

# Loaded on first use: a first scalar result waits for no library, and the generator for none of its outputs.
_LAZY = dict.fromkeys(_FUNCTIONS, "equations.generated") | {
    "Equation": "equations.runtime.equation",
    "load": "equations.runtime.equation",
    "catalog": "equations.registry",
    "Estimate": "equations.si.estimate",
    "Fluid": "equations.si.fluid",
    "Line": "equations.si.vacuum.tube",
    "Tube": "equations.si.vacuum.tube",
}

__all__ = ["ANGELIS_SCALE", "DomainError", "Equation", "Estimate", "Fluid", "Line", "Tube", "catalog", "load"]
__all__ += _FUNCTIONS


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(_LAZY[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})


# numba runs its entry points only once. If it has done so already, ours found no equations.
if "numba" in sys.modules:
    importlib.import_module("equations.registry").register_with_numba()
