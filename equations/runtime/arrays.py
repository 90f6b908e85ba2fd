"""From what users pass (numbers, lists, arrays, tables, quantities) to flat float arrays, and back."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from equations.model.form import Variable
from equations.model.tree import Floats
from equations.runtime import dispatch
from equations.runtime.labels import Labelled, label_at, labelled, paired
from equations.runtime.units import as_floats

dispatch.REAL.update((np.float64, np.float32, np.int64, np.int32))
_FLOAT = np.dtype(np.float64)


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
    labels: Labelled | None = None

    @classmethod
    def of(
        cls, inputs: Sequence[Variable], arguments: Sequence[Any], units: Mapping[str, str] = {}
    ) -> "Batch":
        """`units` has the unit of each input that is not a pure number, to which a quantity is converted."""
        return cls._of_plain(inputs, arguments) or cls._of_any(inputs, arguments, units)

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
        return cls(values, shape, math.prod(shape))

    @classmethod
    def _of_any(
        cls, inputs: Sequence[Variable], arguments: Sequence[Any], units: Mapping[str, str]
    ) -> "Batch":
        given = {variable.name: argument for variable, argument in zip(inputs, arguments, strict=True)}
        arrays = {
            v.name: choice_indices(v, x) if v.choices else as_floats(v.name, x, units.get(v.name, ""))
            for v, x in zip(inputs, arguments, strict=True)
        }
        arrays, labels = paired(given, arrays)
        try:
            together = np.broadcast(*arrays.values())
        except ValueError as error:
            shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
            raise ValueError(f"the inputs' shapes do not broadcast: {shapes}") from error
        values = {name: _flat(array, together.shape) for name, array in arrays.items()}
        # A plain array may add axes, which the labels then do not describe.
        keeps_labels = labels is not None and labels.shape == together.shape
        return cls(values, together.shape, together.size, labels if keeps_labels else None)

    def rows(self, selection: Any) -> dict[str, Floats]:
        """The chosen points, with an array for every input."""
        return {name: np.broadcast_to(value, self.size)[selection] for name, value in self.values.items()}

    def position(self, refused: Any, fate: str) -> str:
        """For an error's message, how many points are `refused` and where the first is; "" for a scalar."""
        if not self.shape or not np.ndim(refused):
            return ""
        first = int(np.argmax(refused))
        index = tuple(map(int, np.unravel_index(first, self.shape)))
        label = "" if self.labels is None else f", label {label_at(self.labels, index)}"
        return (
            f" ({np.count_nonzero(refused):,} of {self.size:,} points {fate};"
            f" this is the first, at index {index[0] if len(index) == 1 else index}{label})"
        )

    def shaped(self, flat: Any, name: str) -> Any:
        """A result per point in the form that the inputs came in."""
        if self.labels is not None:
            return labelled(flat.reshape(self.shape), self.labels, name)
        return flat.reshape(self.shape) if self.shape else flat.item()


def _flat(array: Floats, shape: tuple[int, ...]) -> Any:
    if array.size == 1:
        return array.item()
    return (array if array.shape == shape else np.broadcast_to(array, shape)).ravel()
