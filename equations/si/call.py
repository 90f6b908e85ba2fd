"""One call of the SI layer: its inputs, which states are refused and why, and the shape of its results."""

import copy
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import Literal, TypeAlias

import numpy as np

from equations.model.band import relative_width
from equations.model.form import Variable
from equations.registry import catalog
from equations.runtime.arrays import Batch
from equations.runtime.dispatch import REAL, DomainError
from equations.si.elementwise import Flags, Given, Shaped, Values, element
from equations.si.estimate import Estimate

Outside: TypeAlias = Literal["raise", "nan"]
Reason: TypeAlias = Callable[[int], str]
"""Why the state at a flat index is refused."""

# What a quantity is converted to.
_UNITS = {
    "T": "K",
    "mass_density": "kg/m**3",
    "molar_density": "mol/m**3",
    "diffusion": "m**2/s",
    "viscosity": "Pa*s",
    "thermal_conductivity": "W/(m*K)",
    "throughput": "Pa*m**3/s",
    "mass_flow": "kg/s",
    **dict.fromkeys(("P", "P1", "P2"), "Pa"),
    **dict.fromkeys(("width", "length", "radius", "diameter"), "m"),
    **dict.fromkeys(("conductance", "pump_speed", "effective_speed"), "m**3/s"),
}
_variable = cache(Variable)


class Call:
    """`values` holds each input as a flat array, or as a number that all states share; NaN if it is invalid.

    One state travels as plain floats, so checks are written with operators that suit both.
    `stretch` takes a 95 % band to `level`.
    """

    __slots__ = ("_batch", "_raises", "_refusals", "level", "refused", "size", "stretch", "subject", "values")

    def __init__(
        self,
        subject: str,
        given: Mapping[str, Given],
        outside: Outside = "raise",
        level: float = 0.95,
        may_be_zero: Collection[str] = (),
    ) -> None:
        if outside not in ("raise", "nan"):
            raise ValueError(f"outside must be 'raise' or 'nan', not {outside!r}")
        self.subject, self._raises = subject, outside == "raise"
        self.level, self.stretch = level, relative_width(level)
        self.size = 1
        self.refused: Flags = False
        self._batch: Batch | None = None
        self._refusals: list[tuple[Flags, Reason]] = []
        self.values: dict[str, Values] = {
            name: float(x) for name, x in given.items() if type(x) in REAL and 0 < x < math.inf
        }
        if len(self.values) < len(given):
            self._take(given, may_be_zero)

    def _take(self, given: Mapping[str, Given], may_be_zero: Collection[str]) -> None:
        arguments = [x.value if isinstance(x, Estimate) else x for x in given.values()]
        batch = Batch.of([*map(_variable, given)], arguments, _UNITS)
        if batch.shape:
            self._batch, self.size, self.refused = batch, batch.size, np.zeros(batch.size, dtype=bool)
        for name, x in batch.values.items():
            self.values[name] = self._valid(name, x, name in may_be_zero)

    def _valid(self, name: str, x: Values, may_be_zero: bool) -> Values:
        good = (x >= 0 if may_be_zero else x > 0) & (x < math.inf)
        if good is True or np.all(good):
            return x
        limit = "at least 0" if may_be_zero else "above 0"
        self.refuse(np.logical_not(good), lambda i: f"{name} = {element(x, i):g} must be finite and {limit}")
        return np.where(good, x, np.nan) if self._batch else math.nan

    @property
    def is_array(self) -> bool:
        return self._batch is not None

    def branch(self, raises: bool = True) -> "Call":
        """The same states, for a property or a model that may refuse some which others answer."""
        twin = copy.copy(self)
        twin._raises, twin._refusals = self._raises and raises, self._refusals.copy()
        return twin

    def adopt(self, branch: "Call", where: Flags) -> None:
        """Refuse what a branch has refused, among these states."""
        for flags, reason in branch._refusals:
            self.refuse(flags & where, reason)

    def refuse(self, flags: Flags, reason: Reason) -> None:
        """Refuse the states where `flags` holds. A state keeps its first reason."""
        if self._batch is None:
            if not flags or self.refused:
                return
            if self._raises:
                raise self._error(reason(0))
        elif not (flags := flags & ~self.refused).any():
            return
        self._refusals.append((flags, reason))
        self.refused = self.refused | flags

    def kept(self, values: Values) -> Values:
        """The values, with NaN for the states refused so far."""
        if self._batch is None:
            return math.nan if self.refused else float(values)
        if self._refusals or np.ndim(values) == 0:
            return np.where(self.refused, np.nan, values)
        return values

    def shaped(self, values: Values, name: str) -> Shaped:
        """A number for each state, in the form that the inputs came in."""
        return self._batch.shaped(self.kept(values), name) if self._batch else self.kept(values)

    def labelled(self, index: Values, labels: Sequence[str], name: str) -> Shaped:
        """A word for each state. The refused get the last of `labels`."""
        if self._batch is None:
            return labels[-1 if self.refused else index]
        return self._batch.shaped(np.array(labels, dtype=object)[np.where(self.refused, -1, index)], name)

    def reasons(self) -> Shaped:
        """Why each state is refused, or "". Unless outside is "nan", the first that is refused raises."""
        if self._batch is None:
            return self._refusals[0][1](0) if self._refusals else ""
        if self._raises and self._refusals:
            row = int(np.argmax(self.refused))
            text = next(reason(row) for rows, reason in self._refusals if rows[row])
            raise self._error(text + self._batch.position(self.refused, "are refused"))
        texts = np.empty(self.size, dtype=object)
        texts.fill("")
        for rows, reason in self._refusals:
            texts[rows] = [reason(row) for row in np.flatnonzero(rows).tolist()]
        return self._batch.shaped(texts, "reason")

    def banded(self, name: str, value: Values, low: Values, high: Values) -> tuple[Shaped, Shaped, Shaped]:
        return self.shaped(value, name), self.shaped(low, "low"), self.shaped(high, "high")

    def _error(self, reason: str) -> DomainError:
        return DomainError(f"{self.subject}: {reason}" if self.subject else reason)


def checked(name: str, given: Given, may_be_zero: bool = False) -> Shaped:
    """One input in its SI unit, with its labels."""
    call = Call("", {name: given}, may_be_zero=[name] * may_be_zero)
    call.reasons()
    return call.shaped(call.values[name], name)


def one_of(**alternatives: Given) -> dict[str, Given]:
    given = {name: value for name, value in alternatives.items() if value is not None}
    if len(given) != 1:
        raise TypeError(f"give exactly one of {', '.join(alternatives)}")
    return given


def domain_reason(equation: str, state: Sequence[Values], value: Values) -> Reason:
    """Why a reduced equation gave NaN for `value`."""

    @cache  # All at once, and only when the first is asked for: one at a time is a hundred times slower.
    def reasons() -> dict[int, str]:
        rows = np.flatnonzero(np.isnan(value))
        columns = (np.broadcast_to(x, np.size(value))[rows] for x in state)
        return dict(zip(rows.tolist(), catalog[equation].reasons(*columns), strict=True))

    return lambda row: reasons()[row if np.ndim(value) else 0]
