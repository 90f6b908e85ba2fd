"""Closed forms, with error bands, for fluid transport and rarefied gas flow.

The functions work in reduced units; `Fluid` and `Tube` work in SI units; `catalog` describes them all.
"""

import importlib
from typing import TYPE_CHECKING, Any

from equations import generated
from equations.constants import ANGELIS_SCALE
from equations.dispatch import DomainError
from equations.generated import *  # noqa: F403

if TYPE_CHECKING:
    from equations.equation import Equation, load
    from equations.registry import catalog
    from equations.si.estimate import Estimate
    from equations.si.fluid import Fluid
    from equations.si.tube import Line, Tube

# Loaded on first use, so that a first scalar result waits for no library.
_LAZY = {
    "Equation": "equations.equation",
    "load": "equations.equation",
    "catalog": "equations.registry",
    "Estimate": "equations.si.estimate",
    "Fluid": "equations.si.fluid",
    "Line": "equations.si.tube",
    "Tube": "equations.si.tube",
}

__all__ = ["ANGELIS_SCALE", "DomainError", "Equation", "Estimate", "Fluid", "Line", "Tube", "catalog", "load"]
__all__ += generated.__all__


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(_LAZY[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})
