"""The conductance of tubes for a real gas, from the monatomic reduced flow rate W.

With the most probable speed v, a tube of radius R passes the mass flow W √π R² P / v, where P is the higher
of its two pressures. Everything here takes flat arrays, or numbers that all states share, and checks nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from equations.generated import flow_rate
from equations.registry import catalog
from equations.si.elementwise import any_of, larger, smaller, where
from equations.si.gas import GasState

LAMINAR_REYNOLDS = 2300.0

_ROOT_PI = float(np.sqrt(np.pi))
_ONE = np.float64(1)  # Unlike Python's, numpy's floats divide by zero as its arrays do.
_MONATOMIC = 5 / 3
# W is linear in 1 - p here, so that W / (1 - p) is also the limit at equal pressures.
_HIGHEST_P = 1 - 2.0**-33
_DENSEST = 1000.0  # The highest δ of the kinetic data on short tubes.
_LARGEST_SIMILAR_DROP = 0.2  # In 1 - p².
_SHARP_ORIFICE = 0.84  # Its discharge coefficient.
_SAMPSON = 2 / (3 * _ROOT_PI)  # W / ((1 - p) δ) of an orifice in creeping flow.

# Allowances at the 95 % level for what the kinetic data leaves out. They are judged, not calibrated.
_VISCOSITY_ERROR = 0.03
_POTENTIAL_ERROR = 0.02  # Real collisions against the kinetic model's, where they matter.
_GAMMA_ERROR = 0.3  # Of the correction itself.
_JOINT_ERROR = 0.35
_MACH_ERROR = 0.15  # Per unit of 1 - p² in the similar state.
_ROUGH_WALL_ERROR = 0.03

_SERIES_TOLERANCE = 1e-10
_SERIES_ACCEPTED = 1e-5
_SERIES_SWEEPS = 100
_SERIES_DAMPING = 0.7


class Shape(NamedTuple):
    length: Any
    radius: Any


def isentropic_flow(p: Any, gamma: Any) -> Any:
    """W of an ideal nozzle, which chokes below the critical pressure ratio."""
    exponent = 1 - 1 / gamma
    ln_p = larger(np.log(larger(p, 1e-3)), np.log(2 / (gamma + 1)) / exponent)
    return np.exp(ln_p / gamma) * np.sqrt(-4 * np.pi / exponent * np.expm1(exponent * ln_p))


def _rough_flow(p: Any, l: Any, delta: Any) -> Any:
    """W to some 20 %: molecular flow, plus laminar friction in series with a choking orifice.

    Never an answer: it leads root finders back into the domain, and gives a refusal its Reynolds number.
    """
    friction = (4 * l + 1.5 * np.pi) / (_ROOT_PI * larger(delta, 1e-100) * (1 - p * p) / 2)
    inertia = 1 / (_SHARP_ORIFICE * isentropic_flow(p, _MONATOMIC))
    return larger(2 / (friction + np.hypot(friction, 2 * inertia)), (1 - p) / (1 + 3 * l / 8))


class Passage:
    """The flow through one tube between two pressures."""

    def __init__(self, shape: Shape, gas: GasState, first: Any, second: Any) -> None:
        self.shape, self.gas = shape, gas
        self.upstream = larger(first, second)
        self.ratio = where(self.upstream > 0, smaller(first, second) / self.upstream, _ONE)
        self.p, self.l = smaller(self.ratio, _HIGHEST_P), shape.length / shape.radius
        self.delta = shape.radius * self.upstream / (gas.viscosity * gas.speed)
        self.mach_error: Any = 0.0
        self._evaluate(self.p, self.delta)
        self.monatomic = self.kinetic
        if any_of(self.outside):
            self._evaluate_similar()
        # The heat-capacity ratio acts through inertia alone: molecular and viscous flow are isothermal.
        # 16 l is Poiseuille's loss against that of the outflow; 4 follows an orifice's own rise with δ.
        reynolds = 2 / _ROOT_PI * self.monatomic * self.delta
        self.inertia = reynolds / (reynolds + 4 + 16 * self.l)
        self.gamma_effect = isentropic_flow(self.p, gas.gamma) / isentropic_flow(self.p, _MONATOMIC) - 1
        self.W = self.monatomic * (1 + self.inertia * self.gamma_effect)
        self.aperture = _ROOT_PI / 2 * shape.radius**2 * gas.speed
        self.conductance = self.aperture * self.W / (1 - self.p)

    def _evaluate(self, p: Any, delta: Any) -> None:
        # Plain floats where they can be, for the equation's fast path.
        self.state: tuple[Any, ...] = tuple(
            x if type(x) is np.ndarray and x.ndim else float(x) for x in (p, self.l, delta)
        )
        self.kinetic = _ONE * flow_rate(*self.state, outside="nan")  # type: ignore[misc]
        self.outside = np.isnan(self.kinetic)

    def _evaluate_similar(self) -> None:
        """Slow flow of a gas denser than the data, from the state with the same Reynolds number.

        Without slip or compression, that number depends on (1 - p²) δ² and l alone.
        """
        scale = self.delta / _DENSEST
        drop = (1 - self.ratio) * (1 + self.ratio) * scale**2
        similar = self.outside & (scale > 1) & (drop <= _LARGEST_SIMILAR_DROP)
        p = np.where(similar, smaller(np.sqrt(larger(1 - drop, 0)), _HIGHEST_P), self.p)
        self._evaluate(p, np.where(similar, _DENSEST, self.delta))
        factor = np.where(similar, scale * (1 - self.p) * (1 + self.p) / ((1 - p) * (1 + p)), 1.0)
        self.monatomic = np.where(
            self.outside, _rough_flow(self.p, self.l, self.delta), factor * self.kinetic
        )
        self.mach_error = np.where(similar, _MACH_ERROR * drop, 0.0)

    @cached_property
    def reynolds(self) -> Any:
        return 2 / _ROOT_PI * self.W * self.delta * (1 - self.ratio) / (1 - self.p)

    @cached_property
    def mean_delta(self) -> Any:
        return self.delta * (1 + self.ratio) / 2

    @property
    def knudsen(self) -> Any:
        """The mean free path at the mean pressure, over the diameter."""
        return _ROOT_PI / 4 / self.mean_delta

    def errors(self, level: float, stretch: float) -> tuple[Any, Any]:
        """How far ln(conductance) may lie below and above, where `stretch` takes 95 % to `level`."""
        p, l, delta = self.state
        values = {"p": p, "l": l, "delta": delta, "value": self.kinetic}
        low, high = catalog["flow_rate"].band.interval(values, level)
        thicker = flow_rate(p, l, delta * (1 - _VISCOSITY_ERROR), outside="extrapolate")
        mapping = stretch**2 * (
            (thicker / self.kinetic - 1) ** 2
            + (_POTENTIAL_ERROR * self.mean_delta / (0.5 + self.mean_delta)) ** 2
            + (self.gamma_effect * self.inertia * (_GAMMA_ERROR + 1 - self.inertia)) ** 2
            + self.mach_error**2
            + (self.gas.non_ideality * self.upstream) ** 2
        )
        # Real walls differ from diffuse ones, as far as molecules meet walls and not each other.
        walls = stretch * self.l / ((self.l + 8 / 3) * (1 + self.mean_delta / 4))
        below, above = (
            np.sqrt(np.log(edge / self.kinetic) ** 2 + mapping + (walls * allowance) ** 2)
            for edge, allowance in ((low, _ROUGH_WALL_ERROR), (high, self.gas.wall_gain))
        )
        return below, above


@dataclass(frozen=True)
class Series:
    """Tubes joined end to end, with the pressures from the first end to the last."""

    passages: list[Passage]
    pressures: list[Any]
    resistances: list[Any]
    reliefs: list[Any]
    unsettled: Any = False

    @cached_property
    def conductance(self) -> Any:
        return 1 / sum(self.resistances)

    def errors(self, level: float, stretch: float) -> tuple[Any, Any]:
        """As for one tube: each counts by its share of the resistance, and the joints add their own."""
        errors = [passage.errors(level, stretch) for passage in self.passages]
        if len(errors) == 1:
            return errors[0]
        shares = [resistance * self.conductance for resistance in self.resistances]
        # Every tube is charged for its outflow's momentum, of which the next may in truth keep much.
        lost = [share * passage.inertia for share, passage in zip(shares, self.passages, strict=True)]
        kept = sum(lost) - np.maximum.reduce(np.broadcast_arrays(*lost))
        # Molecules also leave a long tube as a beam, which Haefer's theorem ignores.
        doubts = (
            relief * (_JOINT_ERROR + np.log1p(passage.l / 5) / (1 + passage.mean_delta))
            for relief, passage in zip(self.reliefs, self.passages, strict=True)
        )
        joints = stretch * sum(doubts) * self.conductance
        below, above = (
            sum(share * error[side] for share, error in zip(shares, errors, strict=True)) for side in (0, 1)
        )
        return np.hypot(below, joints), np.hypot(above, joints + stretch * kept)


def solve_series(shapes: Sequence[Shape], gas: GasState, first: Any, last: Any) -> Series:
    """Find the pressures at the joints at which every tube passes the same flow."""
    passages = [Passage(shape, gas, first, last) for shape in shapes]
    resistances = [1 / passage.conductance for passage in passages]
    if len(shapes) == 1:
        return Series(passages, [first, last], resistances, [0.0])
    # A joint is not a reservoir: gas does not have to find the wider tube's mouth there (Haefer's theorem).
    wide_ends = [
        (i > 0 and shapes[i - 1].radius <= shape.radius) * 1
        + (i + 1 < len(shapes) and shapes[i + 1].radius < shape.radius) * 1
        for i, shape in enumerate(shapes)
    ]
    for _ in range(_SERIES_SWEEPS):
        total = sum(resistances)
        joints = [
            (first * sum(resistances[i:]) + last * sum(resistances[:i])) / total
            for i in range(1, len(shapes))
        ]
        pressures = [first, *joints, last]
        passages = [Passage(shape, gas, *pressures[i : i + 2]) for i, shape in enumerate(shapes)]
        whole = [1 / passage.conductance for passage in passages]
        reliefs = [
            smaller(ends / (passage.aperture * (1 + _SAMPSON * passage.mean_delta)), resistance)
            for ends, passage, resistance in zip(wide_ends, passages, whole, strict=True)
        ]
        steps = [w - relief - old for w, relief, old in zip(whole, reliefs, resistances, strict=True)]
        resistances = [old + _SERIES_DAMPING * step for old, step in zip(resistances, steps, strict=True)]
        change = sum(map(np.abs, steps)) / total
        if not any_of(change > _SERIES_TOLERANCE):
            break
    # The sweeps can circle the step between the form and its rough stand-in, at the domain's edge.
    return Series(passages, pressures, resistances, reliefs, unsettled=change > _SERIES_ACCEPTED)
