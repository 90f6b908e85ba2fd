"""From what users pass (numbers, lists, arrays, Series) to float arrays, and back."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from equations.model.form import Variable
from equations.model.tree import Floats
from equations.runtime import dispatch

dispatch.REAL.update((np.float64, np.float32, np.int64, np.int32))
_FLOAT = np.dtype(np.float64)


def _is_series(given: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(given, pandas.Series)


def as_floats(name: str, given: Any) -> Floats:
    """`given` as float64, with missing entries as NaN. Text is refused even where it spells a number."""
    if _is_series(given) and given.dtype.kind in "iuf":
        return given.to_numpy(dtype=np.float64, na_value=np.nan)
    if isinstance(given, np.ndarray) and hasattr(given, "mask") and given.dtype.kind in "iuf":
        return np.ma.filled(given.astype(np.float64), np.nan)
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise TypeError(
            f"{name} must be a number or an array of numbers, but its rows differ in length"
        ) from error
    if array.dtype.kind not in "iuf":
        for item in np.asarray(given, dtype=object).flat:
            if isinstance(item, bool | np.timedelta64) or not isinstance(item, Real | Decimal):
                raise TypeError(f"{name} must be a real number or an array of them, but holds {item!r:.60}")
    return array.astype(np.float64, copy=False)


def choice_indices(variable: Variable, given: Any) -> Floats:
    """The index of each name in the variable's choices."""
    array = np.asarray(given, dtype=object)
    seen = {item: variable.index(item) for item in set(array.flat)}
    return np.fromiter(map(seen.__getitem__, array.flat), np.float64, array.size).reshape(array.shape)


@dataclass(slots=True)
class Batch:
    """The inputs of one call. Each of `values` is a flat array of `size` points, or one float for all."""

    values: dict[str, Any]
    shape: tuple[int, ...]
    size: int
    index: Any

    @classmethod
    def of(cls, inputs: Sequence[Variable], arguments: Sequence[Any]) -> "Batch":
        return cls._of_plain(inputs, arguments) or cls._of_any(inputs, arguments)

    @classmethod
    def _of_plain(cls, inputs: Sequence[Variable], arguments: Sequence[Any]) -> "Batch | None":
        """Quickly, if all are numbers or flat float arrays of one length."""
        values: dict[str, Any] = {}
        shapes = set()
        for variable, given in zip(inputs, arguments, strict=True):
            if variable.choices:
                return None
            if type(given) in dispatch.REAL:
                values[variable.name] = float(given)
            elif (
                type(given) is np.ndarray
                and given.dtype is _FLOAT
                and given.strides == (8,)
                and len(given) > 1
            ):
                values[variable.name] = given
                shapes.add(given.shape)
            else:
                return None
        if len(shapes) > 1:
            return None
        shape = shapes.pop() if shapes else ()
        return cls(values, shape, math.prod(shape), None)

    @classmethod
    def _of_any(cls, inputs: Sequence[Variable], arguments: Sequence[Any]) -> "Batch":
        arrays = {
            variable.name: choice_indices(variable, given)
            if variable.choices
            else as_floats(variable.name, given)
            for variable, given in zip(inputs, arguments, strict=True)
        }
        try:
            together = np.broadcast(*arrays.values())
        except ValueError as error:
            shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
            raise ValueError(f"the inputs' shapes do not broadcast: {shapes}") from error
        indexes = [given.index for given in arguments if _is_series(given)]
        if not all(index.equals(indexes[0]) for index in indexes[1:]):
            raise ValueError("the Series have different indexes: align them first")
        values = {name: _flat(array, together.shape) for name, array in arrays.items()}
        keeps_index = indexes and together.shape == (len(indexes[0]),)
        return cls(values, together.shape, together.size, indexes[0] if keeps_index else None)

    def rows(self, selection: Any) -> dict[str, Floats]:
        """The chosen points, with an array for every input."""
        return {name: np.broadcast_to(value, self.size)[selection] for name, value in self.values.items()}

    def position(self, refused: Any, fate: str) -> str:
        """For an error's message, how many points are `refused` and where the first is; "" for a scalar."""
        if not self.shape or not np.ndim(refused):
            return ""
        first = int(np.argmax(refused))
        index = tuple(map(int, np.unravel_index(first, self.shape)))
        label = "" if self.index is None else f", label {self.index[first]}"
        return (
            f" ({np.count_nonzero(refused):,} of {self.size:,} points {fate};"
            f" this is the first, at index {index[0] if len(index) == 1 else index}{label})"
        )

    def shaped(self, flat: Any, name: str) -> Any:
        """A result per point in the form that the inputs came in."""
        if self.index is not None:
            return sys.modules["pandas"].Series(flat, index=self.index, name=name, copy=False)
        return flat.reshape(self.shape) if self.shape else flat.item()


def _flat(array: Floats, shape: tuple[int, ...]) -> Any:
    if array.size == 1:
        return array.item()
    return (array if array.shape == shape else np.broadcast_to(array, shape)).ravel()
