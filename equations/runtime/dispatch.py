"""The terms of every call. It imports nothing, since the generated functions need it at start-up."""

from typing import Literal, TypeAlias, get_args

Outside: TypeAlias = Literal["raise", "nan", "extrapolate"]

MODES = get_args(Outside)
# The types that take the scalar fast path; `equations.runtime.arrays` adds numpy's when it loads.
REAL: set[type] = {float, int}


class DomainError(ValueError):
    """An input lies outside the region in which an equation holds."""
