"""One call's worth of tube states: checks them, solves for an unknown, and wraps the answers."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from equations.model.band import relative_width
from equations.registry import catalog
from equations.si.elementwise import any_of, element, larger, smaller
from equations.si.estimate import Estimate
from equations.si.gas import MAX_NON_IDEALITY, MAX_PRESSURE, find_gas
from equations.si.inputs import refuse, si_batch
from equations.si.vacuum.conductance import LAMINAR_REYNOLDS, Passage, Series, Shape, solve_series

_MAY_BE_ZERO = ("P1", "P2")
_SOLVED = 1e-6
_X_TOLERANCE = 1e-10


class Problem:
    """`values` holds each of `given` as a flat array or a number. Refusals raise, or else end as NaN."""

    def __init__(
        self, shapes: Sequence[Shape], gas: str, given: Mapping[str, Any], level: float, outside: str
    ) -> None:
        if outside not in ("raise", "nan"):
            raise ValueError(f"outside must be 'raise' or 'nan', not {outside!r}")
        self._stretch = relative_width(level)
        names = [(f"length_{i + 1}", f"radius_{i + 1}") for i in range(len(shapes))]
        sizes = {
            n: x for pair, shape in zip(names, shapes, strict=True) for n, x in zip(pair, shape, strict=True)
        }
        self.batch = si_batch({**given, **sizes}, (*_MAY_BE_ZERO, "length", *(pair[0] for pair in names)))
        # numpy's floats, which divide by zero as its arrays do.
        self.values = {
            name: np.float64(x) if type(x) is float else x for name, x in self.batch.values.items()
        }
        self.shapes = [Shape(self.values[length], self.values[radius]) for length, radius in names]
        self.level, self._raises, self._refused = level, outside == "raise", np.False_
        self.gas, T = find_gas(gas), self.values["T"]
        self.state = self.gas.at(T)
        self.refuse(
            np.isnan(self.state.viscosity),
            lambda i: (
                f"T = {element(T, i):g} K is outside the data for {self.gas.name}, "
                f"{self.gas.coldest:g} to {self.gas.hottest:g} K"
            ),
        )
        self.method = (
            "flow_rate for diffuse walls, corrected for the heat-capacity ratio; "
            f"viscosity from {self.gas.viscosity_source}"
            + ("; joints by Haefer's theorem" if len(shapes) > 1 else "")
        )

    def refuse(self, refused: Any, reason: Callable[[int], str]) -> None:
        if self._raises:
            refuse(self.batch, refused, reason)
        self._refused = self._refused | refused

    def throughput(self) -> Any:
        """The throughput that was given, as such or as a mass flow."""
        if "mass_flow" in self.values:
            return self.values["mass_flow"] * self.state.speed**2 / 2
        return self.values["throughput"]

    def series(self, P1: Any, P2: Any, shapes: Sequence[Shape] | None = None) -> Series:
        """The flow between two pressures, unchecked."""
        return solve_series(shapes or self.shapes, self.state, P1, P2)

    def check(self, series: Series) -> None:
        """Refuse a gas that is not ideal, turbulent flow, and states outside the domain of `flow_rate`."""
        highest, limit = larger(series.pressures[0], series.pressures[-1]), self.state.max_pressure

        def too_dense(i: int) -> str:
            return (
                f"a pressure of {element(highest, i):.4g} Pa is above the limit of {element(limit, i):.4g} Pa"
                f" for {self.gas.name} at {element(self.values['T'], i):g} K: the gas must not condense,"
                f" depart from an ideal gas by {100 * MAX_NON_IDEALITY:g} % or exceed {MAX_PRESSURE:g} Pa"
            )

        self.refuse(highest > limit, too_dense)
        for passage in series.passages:
            self.refuse(passage.reynolds > LAMINAR_REYNOLDS, partial(_turbulent, passage))
        for passage in series.passages:
            self.refuse(passage.outside, partial(_outside, passage))
        self.refuse(series.unsettled, lambda _: "the flow lies at the edge of the domain of flow_rate")

    def factors(self, series: Series) -> tuple[Any, Any]:
        """What the conductance is multiplied by at the edges of its band."""
        below, above = series.errors(self.level, self._stretch)
        return np.exp(-below), np.exp(above)

    def solve(
        self,
        trial: Callable[[Any], tuple[Series, Any]],
        bracket: tuple[float, float],
        unreachable: Callable[[int], str],
    ) -> tuple[Any, Any, Any]:
        """The x in `bracket` at which the conductance is the one needed, and x at the band's two edges.

        `trial(x)` gives the flow and the conductance needed there; their ratio must rise with x.
        An edge that no x reaches is -inf or inf.
        """
        x = self._root(trial, bracket, 1.0)
        series, needed = trial(np.clip(x, *bracket))
        self.refuse(np.isinf(x), unreachable)
        self.check(series)
        self.refuse(
            ~(np.abs(series.conductance / needed - 1) < _SOLVED),
            lambda _: "the solution lies at the edge of the domain of flow_rate",
        )
        weakest, strongest = self.factors(series)
        return x, self._root(trial, bracket, strongest), self._root(trial, bracket, weakest)

    def _root(
        self, trial: Callable[[Any], tuple[Series, Any]], bracket: tuple[float, float], factor: Any
    ) -> Any:
        def excess(x: Any) -> Any:
            series, needed = trial(x)
            return np.log(factor * series.conductance / needed)

        return (
            _one_root(excess, bracket) if self.batch.size == 1 else _roots(excess, bracket, self.batch.size)
        )

    def shaped(self, values: Any, name: str, missing: Any = np.nan) -> Any:
        """A result in the form that the inputs came in, with `missing` for the refused states."""
        if not self.batch.shape:
            return missing if self._refused else values if isinstance(values, str) else float(values)
        if np.shape(values) != (self.batch.size,) or any_of(self._refused):
            values = np.where(self._refused | np.zeros(self.batch.size, bool), missing, values)
        return self.batch.shaped(values, name)

    def estimate(self, name: str, unit: str, value: Any, one_edge: Any, other_edge: Any) -> Estimate:
        low, high = smaller(one_edge, other_edge), larger(one_edge, other_edge)
        parts = self.shaped(value, name), self.shaped(low, "low"), self.shaped(high, "high")
        return Estimate(*parts, unit, self.method, self.level)


def _one_root(rising: Callable[[Any], Any], bracket: tuple[float, float]) -> Any:
    """As `_roots`, whose bookkeeping for one state takes longer than the function does."""
    from scipy.optimize import brentq

    def bounded(x: float) -> float:
        return float(smaller(larger(rising(np.float64(x)), -1e3), 1e3))

    low, high = map(bounded, bracket)
    if low > 0 or high < 0:
        return np.float64(-np.inf if low > 0 else np.inf)
    try:
        return np.float64(brentq(bounded, *bracket, xtol=_X_TOLERANCE, disp=False))
    except ValueError:  # The function gave NaN.
        return np.float64(np.nan)


def _roots(rising: Callable[[Any], Any], bracket: tuple[float, float], count: int) -> Any:
    """Where each element of the function is 0; -inf or inf if that lies beyond the bracket."""
    from scipy.optimize.elementwise import find_root

    def of_open(x: Any, index: Any) -> Any:
        # scipy passes only the states that have yet to converge.
        every[index] = x
        return rising(every)[index]

    every = np.full(count, bracket[0], dtype=float)
    result = find_root(
        of_open,
        (every.copy(), np.full_like(every, bracket[1])),
        args=(np.arange(count),),
        tolerances={"xatol": _X_TOLERANCE, "fatol": 1e-9},
    )
    return np.where(result.status == -1, np.where(result.f_bracket[0] > 0, -np.inf, np.inf), result.x)


def _tube(passage: Passage, i: int) -> str:
    reynolds = float(f"{element(passage.reynolds, i):.2g}")
    return f"the tube of {2000 * element(passage.shape.radius, i):.4g} mm diameter (Re ≈ {reynolds:,.10g})"


def _turbulent(passage: Passage, i: int) -> str:
    return f"the flow in {_tube(passage, i)} is turbulent; the model ends at Re = {LAMINAR_REYNOLDS:,.0f}"


def _outside(passage: Passage, i: int) -> str:
    reason = catalog["flow_rate"].reason_at([element(x, i) for x in passage.state])
    return f"the flow in {_tube(passage, i)} is outside the domain of flow_rate: {reason}"
