"""Operations on a flat array or on one number that all states share, quick for either."""

from typing import Any

import numpy as np


def any_of(flags: Any) -> bool:
    """np.any, which for one flag takes a hundred times as long."""
    return bool(flags.any() if type(flags) is np.ndarray else flags)


def where(flags: Any, if_true: Any, if_false: Any) -> Any:
    """np.where, likewise."""
    if type(flags) is np.ndarray:
        return np.where(flags, if_true, if_false)
    return if_true if flags else if_false


def larger(first: Any, second: Any) -> Any:
    """np.maximum, likewise."""
    if type(first) is np.ndarray or type(second) is np.ndarray:
        return np.maximum(first, second)
    return np.float64(first if first > second or first != first else second)


def smaller(first: Any, second: Any) -> Any:
    """np.minimum, likewise."""
    if type(first) is np.ndarray or type(second) is np.ndarray:
        return np.minimum(first, second)
    return np.float64(first if first < second or first != first else second)


def element(values: Any, index: int) -> float:
    """One state's value, from a flat array or a number that all states share."""
    return float(values[index] if np.ndim(values) else values)
