"""Closed forms, with error bands, for fluid transport and rarefied gas flow.

The functions work in reduced units; `Fluid` and `Tube` work in SI units; `catalog` describes them all.
"""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from equations import generated
from equations.generated import *  # noqa: F403
from equations.model.constants import ANGELIS_SCALE
from equations.runtime.dispatch import DomainError, register_with_numba

if TYPE_CHECKING:
    from equations.registry import catalog
    from equations.runtime.equation import Equation, load
    from equations.si.estimate import Estimate
    from equations.si.fluid import Fluid
    from equations.si.vacuum.tube import Line, Tube

# Loaded on first use, so that a first scalar result waits for no library.
_LAZY = {
    "Equation": "equations.runtime.equation",
    "load": "equations.runtime.equation",
    "catalog": "equations.registry",
    "Estimate": "equations.si.estimate",
    "Fluid": "equations.si.fluid",
    "Line": "equations.si.vacuum.tube",
    "Tube": "equations.si.vacuum.tube",
}

__all__ = ["ANGELIS_SCALE", "DomainError", "Equation", "Estimate", "Fluid", "Line", "Tube", "catalog", "load"]
__all__ += generated.__all__

if "numba" in sys.modules:
    register_with_numba()


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(_LAZY[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
