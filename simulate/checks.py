"""Checks on what the solvers are given."""

from numbers import Integral, Real
from typing import Any


def check_range(name: str, value: Any, low: float, high: float, whole: bool = False) -> float:
    """The value as a float, or a ValueError unless it is a number in this range."""
    is_number: bool = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not is_number or not low <= value <= high:
        kind, digits = ("a whole number", ",") if whole else ("a number", "g")
        raise ValueError(f"{name} must be {kind} from {low:{digits}} to {high:{digits}}, not {value!r}")
    return float(value)


def one_of(**alternatives: float | None) -> tuple[str, float]:
    """The name and value of the one that is given."""
    given = [(name, value) for name, value in alternatives.items() if value is not None]
    if len(given) != 1:
        raise ValueError(f"give exactly one of {' and '.join(alternatives)}")
    return given[0]
