"""Operations on a flat array or on one number that all states share, quick for either."""

from typing import Any, TypeAlias

import numpy as np

# numpy's annotations cannot follow code that suits numbers and arrays alike, so these only tell the reader.
Values: TypeAlias = Any  # A flat array of floats, or one float that all states share.
Flags: TypeAlias = Any  # The same, of booleans.
Given: TypeAlias = Any  # What a user passes: a number, list, array, labelled array, quantity or Estimate.
Shaped: TypeAlias = Any  # What a user gets: one value, an array or a labelled array, as the inputs were.
Json: TypeAlias = Any  # What a file holds, before it is checked.


def any_of(flags: Flags) -> bool:
    """np.any, which for one flag takes a hundred times as long."""
    return bool(flags.any() if type(flags) is np.ndarray else flags)


def where(flags: Flags, if_true: Values, if_false: Values) -> Values:
    """np.where, likewise."""
    if type(flags) is np.ndarray:
        return np.where(flags, if_true, if_false)
    return if_true if flags else if_false


def larger(first: Values, second: Values) -> Values:
    """np.maximum, likewise."""
    if type(first) is np.ndarray or type(second) is np.ndarray:
        return np.maximum(first, second)
    return np.float64(first if first > second or first != first else second)


def smaller(first: Values, second: Values) -> Values:
    """np.minimum, likewise."""
    if type(first) is np.ndarray or type(second) is np.ndarray:
        return np.minimum(first, second)
    return np.float64(first if first < second or first != first else second)


def ramp(x: Values) -> Values:
    """x held between 0 and 1, likewise."""
    if type(x) is np.ndarray:
        return np.clip(x, 0, 1)
    return 0.0 if x < 0 else 1.0 if x > 1 else x


def element(values: Values, index: int) -> float:
    """One state's value, from a flat array or a number that all states share."""
    return float(values[index] if np.ndim(values) else values)
