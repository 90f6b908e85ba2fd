"""One call's worth of tube states: checks them, solves for an unknown, and wraps the answers."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from equations.si.call import Call, Outside, Reason
from equations.si.elementwise import Given, Shaped, Values, element, larger, smaller
from equations.si.estimate import Estimate
from equations.si.vacuum.conductance import Chain, Shape, solve_chain
from equations.si.vacuum.gas import MAX_NON_IDEALITY, MAX_PRESSURE, find_gas

_SOLVED = 1e-6
_X_TOLERANCE = 1e-10

Trial: TypeAlias = Callable[[Values], tuple[Chain, Values]]
Rising: TypeAlias = Callable[[Values], Values]


class LineCall(Call):
    """A call that also has a gas, and the line's shapes with their sizes broadcast like any other input."""

    def __init__(
        self,
        shapes: Sequence[Shape],
        given: Mapping[str, Given],
        *,
        gas: str,
        T: Given = 293.15,
        level: float = 0.95,
        outside: Outside = "raise",
    ) -> None:
        sizes = {f"{n}_{k}": x for k, shape in enumerate(shapes) for n, x in shape._asdict().items()}
        super().__init__(
            "", {**given, "T": T, **sizes}, outside, level, may_be_zero=("P1", "P2", "length", *sizes)
        )
        # numpy's floats, which divide by zero as its arrays do.
        self.values = {name: np.float64(x) if type(x) is float else x for name, x in self.values.items()}
        self.shapes = [type(x)(*(self.values[f"{n}_{k}"] for n in x._fields)) for k, x in enumerate(shapes)]
        self.gas, T = find_gas(gas), self.values["T"]
        self.state = self.gas.at(T)
        self.refuse(
            np.isnan(self.state.viscosity),
            lambda i: (
                f"T = {element(T, i):g} K is outside the data for {self.gas.name}, "
                f"{self.gas.table.coldest:g} to {self.gas.table.hottest:g} K"
            ),
        )
        self.method = (
            "flow_rate for diffuse walls, corrected for the heat-capacity ratio; "
            f"viscosity from {self.gas.viscosity_source}"
            + ("; joints by Haefer's theorem" if len(shapes) > 1 else "")
        )

    def throughput(self) -> Values:
        """The throughput that was given, as such or as a mass flow."""
        if "mass_flow" in self.values:
            return self.values["mass_flow"] * self.state.speed**2 / 2
        return self.values["throughput"]

    def chain(self, P1: Values, P2: Values, shapes: Sequence[Shape] | None = None) -> Chain:
        """The flow between two pressures, unchecked."""
        return solve_chain(shapes or self.shapes, self.state, P1, P2)

    def check(self, chain: Chain) -> None:
        """Refuse a gas that is not ideal, turbulent flow, and states outside the domain of `flow_rate`."""
        highest, limit = larger(chain.pressures[0], chain.pressures[-1]), self.state.max_pressure

        def too_dense(i: int) -> str:
            return (
                f"a pressure of {element(highest, i):.4g} Pa is above the limit of {element(limit, i):.4g} Pa"
                f" for {self.gas.name} at {element(self.values['T'], i):g} K: the gas must not condense,"
                f" depart from an ideal gas by {100 * MAX_NON_IDEALITY:g} % or exceed {MAX_PRESSURE:g} Pa"
            )

        self.refuse(highest > limit, too_dense)
        for passage in chain.passages:
            passage.check(self)
        self.refuse(chain.unsettled, lambda _: "the flow lies at the edge of the domain of flow_rate")

    def factors(self, chain: Chain) -> tuple[Values, Values]:
        """What the conductance is multiplied by at the edges of its band."""
        below, above = chain.errors(self)
        return np.exp(-below), np.exp(above)

    def solve(
        self, trial: Trial, bracket: tuple[float, float], unreachable: Reason
    ) -> tuple[Values, Values, Values]:
        """The x in `bracket` at which the conductance is the one needed, and x at the band's two edges.

        `trial(x)` gives the flow and the conductance needed there; their ratio must rise with x.
        An edge that no x reaches is -inf or inf.
        """
        x = self._root(trial, bracket, 1.0)
        chain, needed = trial(np.clip(x, *bracket))
        self.refuse(np.isinf(x), unreachable)
        self.check(chain)
        self.refuse(
            ~(np.abs(chain.conductance / needed - 1) < _SOLVED),
            lambda _: "the solution lies at the edge of the domain of flow_rate",
        )
        weakest, strongest = self.factors(chain)
        return x, self._root(trial, bracket, strongest), self._root(trial, bracket, weakest)

    def _root(self, trial: Trial, bracket: tuple[float, float], factor: Values) -> Values:
        def excess(x: Values) -> Values:
            chain, needed = trial(x)
            return np.log(factor * chain.conductance / needed)

        return _one_root(excess, bracket) if self.size == 1 else _roots(excess, bracket, self.size)

    def estimate(
        self, name: str, unit: str, edges: Iterable[Values], reason: Shaped | None = None
    ) -> Estimate:
        """From the value and the band's two edges, in either order."""
        value, one, other = edges
        reason = self.reasons() if reason is None else reason
        band = self.banded(name, value, smaller(one, other), larger(one, other))
        return Estimate(*band, unit, self.method, self.level, reason, self.gas.name, self.gas.cas)


def _one_root(rising: Rising, bracket: tuple[float, float]) -> Values:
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


def _roots(rising: Rising, bracket: tuple[float, float], count: int) -> Values:
    """Where each element of the function is 0; -inf or inf if that lies beyond the bracket."""
    from scipy.optimize.elementwise import find_root

    def of_open(x: Values, index: Values) -> Values:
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
