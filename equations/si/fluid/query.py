"""The states of one call, and which of them are refused and why.

One state travels as plain floats and raises at the first refusal. Several travel as flat arrays.
The checks are written with operators that suit both.
"""

import copy
import math
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from equations.model.band import relative_width
from equations.model.tree import Floats
from equations.runtime.arrays import Batch
from equations.runtime.dispatch import REAL, DomainError
from equations.si.elementwise import element
from equations.si.fluid.patches import fill_smooth
from equations.si.fluid.results import FluidEstimate
from equations.si.fluid.states import States
from equations.si.inputs import refuse, unchecked_batch

# 0 °C is a hundredth of a kelvin below water's triple point.
_MELTING_SLACK = 0.05
_QUALITIES = {"liquid": 0.0, "vapor": 1.0, "vapour": 1.0, "gas": 1.0}
_PHASES = ("gas", "liquid", "supercritical", "")

Answer = TypeVar("Answer")
Solver = Callable[[float, float], tuple[float, ...]]


class Query:
    """`values` holds the inputs by name. `locate` adds `P`, `density` (molar) and `phase` (an index)."""

    __slots__ = ("P", "T", "_raises", "_refusals", "batch", "density", "name", "phase", "refused", "values")
    P: Any
    density: Any
    phase: Any

    def __init__(self, name: str, given: dict[str, Any], outside: str) -> None:
        if outside not in ("raise", "nan"):
            raise ValueError(f"outside must be 'raise' or 'nan', not {outside!r}")
        self.name, self._raises = name, outside == "raise"
        self.batch: Batch | None = None
        self.values: dict[str, Any] = {
            key: float(x) for key, x in given.items() if type(x) in REAL and 0 < x < math.inf
        }
        if len(self.values) < len(given):
            self._as_arrays(given)
        self.T = self.values["T"]

    def answered(self, job: Callable[[], Answer]) -> Answer:
        """The job's result. One state that is refused, and is to give NaN, goes round again as an array."""
        if self.batch is None:
            try:
                return job()
            except DomainError:
                if self._raises:
                    raise
            self._as_arrays(dict(self.values))
            self.T = self.values["T"]
        with np.errstate(all="ignore"):  # Refused states travel on, and may overflow.
            return job()

    def _as_arrays(self, given: dict[str, Any]) -> None:
        self.batch = batch = unchecked_batch(given)
        self.refused = np.zeros(batch.size, dtype=bool)
        self._refusals: list[tuple[np.ndarray, Callable[[int], str]]] = []
        for key, values in batch.values.items():
            column = np.broadcast_to(values, batch.size)
            good = (column > 0) & (column < np.inf)
            self.refuse(~good, lambda i, k=key, x=column: f"{k} = {x[i]:g} must be finite and above 0")  # type: ignore[misc]
            self.values[key] = np.where(good, column, np.nan)

    def branch(self) -> "Query":
        """The same states, for a property that may refuse some which the others answer."""
        if self.batch is None:
            return self
        twin = copy.copy(self)
        twin.refused, twin._refusals = self.refused.copy(), self._refusals.copy()
        return twin

    def refuse(self, refused: Any, reason: Callable[[int], str]) -> None:
        """Refuse the states where `refused` holds. `reason` explains the one at a flat index."""
        if self.batch is None:
            if refused:
                raise DomainError(f"{self.name}: {reason(0)}")
        elif (new := refused & ~self.refused).any():
            self._refusals.append((new, reason))
            self.refused |= new

    def _solved(self, function: Solver, second: Any, width: int, sides: Any) -> Any:
        """The `width` results of function(T, second) for every state. A ValueError refuses that state.

        Many states are interpolated, but never across states that differ in `sides`.
        """
        if self.batch is None:
            try:
                return function(self.T, second)
            except ValueError as error:
                raise DomainError(f"{self.name}: {error}") from None
        columns, seconds = np.full((width, self.batch.size), np.nan), np.broadcast_to(second, self.batch.size)

        def exact(T: Floats, x: Floats) -> Floats:
            return _one_by_one(function, T, x, width)[0]

        groups = (np.flatnonzero(~self.refused & side) for side in (sides, np.logical_not(sides)))
        rows = np.concatenate([fill_smooth(columns, exact, self.T, seconds, group) for group in groups])
        columns[:, rows], messages = _one_by_one(function, self.T[rows], seconds[rows], width)
        errors = dict(zip(rows[list(messages)].tolist(), messages.values(), strict=True))
        self.refuse(np.isnan(columns[0]), lambda i: errors.get(i, "the equation of state has no solution"))
        return columns

    def locate(self, states: States, saturated: str | None, references: Sequence[str] = ()) -> Any:
        """Find each state's pressure, density and phase. Returns the values of the `references`."""
        T, values, constants = self.T, self.values, states.constants
        if ("P" in values) + ("molar_density" in values) + ("mass_density" in values) + (
            saturated is not None
        ) != 1:
            raise TypeError("give T with exactly one of P, mass_density, molar_density and saturated")
        self.refuse(states.coldest - _MELTING_SLACK > T, lambda i: _too_cold(states, element(T, i)))
        self.refuse(
            states.hottest < T,
            lambda i: f"T = {element(T, i):g} K is above {states.hottest:g} K, where its data end",
        )
        solve: Solver
        dense = True
        if "P" in values:
            solve, second = states.at_pressure, values["P"]
            self._check_pressure(states, second)
        elif saturated is None:
            solve = states.at_density
            second = (
                values["molar_density"]
                if "molar_density" in values
                else values["mass_density"] / constants.molar_mass
            )
            # The top of the two-phase region could otherwise hide between a patch's nodes.
            dense = second > states.critical_density
        elif isinstance(saturated, str) and saturated.lower() in _QUALITIES:
            solve, second = states.saturated, _QUALITIES[saturated.lower()]
            self.refuse(
                constants.Tc <= T,
                lambda i: f"it does not boil at {element(T, i):g} K, above its Tc of {constants.Tc:.5g} K",
            )
        else:
            raise ValueError(f"saturated must be 'liquid' or 'vapor', not {saturated!r}")
        read = states.read
        self.P, self.density, *found = self._solved(
            (lambda T, x: (*solve(T, x), *map(read, references))) if references else solve,
            second,
            2 + len(references),
            dense,
        )
        # What was given stays exact.
        if "P" in values:
            self.P = second
        else:
            self.density = second if saturated is None else self.density
            self._check_pressure(states, self.P)
        hot = constants.Tc <= T
        self.phase = 2 * (hot & (constants.Pc <= self.P)) + (constants.Tc > T) * (
            self.density > states.critical_density
        )
        return found

    def _check_pressure(self, states: States, P: Any) -> None:
        T, melting = self.T, states.melting_T(P)
        self.refuse(
            melting - _MELTING_SLACK > T,
            lambda i: (
                f"it is solid at {element(T, i):g} K and {element(P, i):.4g} Pa: "
                f"at that pressure it melts at about {element(melting, i):.4g} K"
            ),
        )
        self.refuse(
            states.max_pressure < P,
            lambda i: f"P = {element(P, i):.4g} Pa is above {states.max_pressure:.4g} Pa, where its data end",
        )

    def shaped(self, values: Any, name: str) -> Any:
        """A number for each state in the form that the inputs came in, with NaN for the refused."""
        if self.batch is None:
            return float(values)
        return self.batch.shaped(np.where(self.refused, np.nan, values), name)

    def finish(self) -> tuple[Any, Any]:
        """Each state's phase and the reason for its refusal; or the error for the first that is refused."""
        if self.batch is None:
            return _PHASES[self.phase], ""
        if self._raises:
            refuse(self.batch, self.refused, self._reason)
        reasons = np.empty(self.batch.size, dtype=object)
        reasons.fill("")
        for rows, reason in self._refusals:
            reasons[rows] = [reason(row) for row in np.flatnonzero(rows).tolist()]
        phases = np.array(_PHASES, dtype=object)[np.where(self.refused, -1, self.phase)]
        return self.batch.shaped(phases, "phase"), self.batch.shaped(reasons, "reason")

    def _reason(self, row: int) -> str:
        return f"{self.name}: {next(reason(row) for rows, reason in self._refusals if rows[row])}"

    def estimate(
        self, value: Any, spread: Any, name: str, unit: str, method: str, level: float
    ) -> FluidEstimate:
        """The answer, whose 95 % band reaches `spread` either way in the logarithm."""
        phase, reason = self.finish()
        factor = math.e ** (spread * relative_width(level))
        shaped = self.shaped
        low, high = shaped(value / factor, "low"), shaped(value * factor, "high")
        return FluidEstimate(shaped(value, name), low, high, unit, method, level, phase, reason)


def _one_by_one(function: Solver, T: Floats, second: Floats, width: int) -> tuple[Floats, dict[int, str]]:
    """A row per result, and the message for each position at which the function raised."""
    results: list[float] = []
    errors = {}
    for temperature, x in zip(T.tolist(), second.tolist(), strict=True):
        try:
            results += function(temperature, x)
        except ValueError as error:
            errors[len(results) // width] = str(error)
            results += (math.nan,) * width
    return np.array(results).reshape(-1, width).T, errors


def _too_cold(states: States, T: float) -> str:
    melting = states.constants.melting_T
    if melting > T:
        ending = "neither the solid nor its vapor is covered"
        return f"T = {T:g} K is below its melting point, {melting:.5g} K: {ending}"
    return f"T = {T:g} K is below {states.coldest:.5g} K, where CoolProp's equation of state ends"
