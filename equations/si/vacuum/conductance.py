"""The conductance of tubes for a real gas, from the monatomic reduced flow rate W.

With the most probable speed v, a tube of radius R passes the mass flow W √π R² P / v, where P is the higher
of its two pressures. Everything here takes flat arrays, or numbers that all states share, and checks nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from equations.generated import flow_rate
from equations.registry import catalog
from equations.si.call import Call, domain_reason
from equations.si.elementwise import Flags, Values, any_of, element, larger, smaller, where
from equations.si.vacuum.gas import GasState

_LAMINAR_REYNOLDS = 2300.0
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
_POTENTIAL_ERROR = 0.02  # Real collisions against the kinetic model's, where they matter.
_GAMMA_ERROR = 0.3  # Of the correction itself.
_JOINT_ERROR = 0.35
_MACH_ERROR = 0.15  # Per unit of 1 - p² in the similar state.
_ROUGH_WALL_ERROR = 0.03

_CHAIN_TOLERANCE = 1e-10
_CHAIN_ACCEPTED = 1e-5
_CHAIN_SWEEPS = 100
_CHAIN_DAMPING = 0.7


class Passage(Protocol):
    """The flow through one part between two pressures. `aperture` is the conductance of its mouth alone."""

    conductance: Values
    aperture: Values
    inertia: Values  # The share of the resistance that is the outflow's momentum.
    l: Values  # The length in radii.
    reynolds: Values
    mean_delta: Values

    def check(self, call: Call) -> None:
        """Refuse the states that its law does not cover."""

    def errors(self, call: Call) -> tuple[Values, Values]:
        """How far ln(conductance) may lie below and above."""


class Cylinder(NamedTuple):
    length: Values
    radius: Values

    def passage(self, gas: GasState, first: Values, second: Values) -> Passage:
        return TubePassage(self, gas, first, second)


# Each shape is a tuple of named sizes, with the `radius` that its joints see and a `passage`.
Shape = Cylinder


def knudsen_number(passage: Passage) -> Values:
    """The mean free path at the mean pressure, over the diameter."""
    return _ROOT_PI / 4 / passage.mean_delta


def isentropic_flow(p: Values, gamma: Values) -> Values:
    """W of an ideal nozzle, which chokes below the critical pressure ratio."""
    exponent = 1 - 1 / gamma
    ln_p = larger(np.log(larger(p, 1e-3)), np.log(2 / (gamma + 1)) / exponent)
    return np.exp(ln_p / gamma) * np.sqrt(-4 * np.pi / exponent * np.expm1(exponent * ln_p))


def _rough_flow(p: Values, l: Values, delta: Values) -> Values:
    """W to some 20 %: molecular flow, plus laminar friction in series with a choking orifice.

    Never an answer: it leads root finders back into the domain, and gives a refusal its Reynolds number.
    """
    friction = (4 * l + 1.5 * np.pi) / (_ROOT_PI * larger(delta, 1e-100) * (1 - p * p) / 2)
    inertia = 1 / (_SHARP_ORIFICE * isentropic_flow(p, _MONATOMIC))
    return larger(2 / (friction + np.hypot(friction, 2 * inertia)), (1 - p) / (1 + 3 * l / 8))


class TubePassage:
    """The flow through one tube between two pressures."""

    def __init__(self, shape: Cylinder, gas: GasState, first: Values, second: Values) -> None:
        self.shape, self.gas = shape, gas
        self.upstream = larger(first, second)
        self.ratio: Values = where(self.upstream > 0, smaller(first, second) / self.upstream, _ONE)
        self.p, self.l = smaller(self.ratio, _HIGHEST_P), shape.length / shape.radius
        self.delta = shape.radius * self.upstream / (gas.viscosity * gas.speed)
        self.mach_error: Values = 0.0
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
        self.reynolds = 2 / _ROOT_PI * self.W * self.delta * (1 - self.ratio) / (1 - self.p)
        self.mean_delta = self.delta * (1 + self.ratio) / 2

    def _evaluate(self, p: Values, delta: Values) -> None:
        # Plain floats where they can be, for the equation's fast path.
        self.state: tuple[Values, ...] = tuple(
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
        p = where(similar, smaller(np.sqrt(larger(1 - drop, 0)), _HIGHEST_P), self.p)
        self._evaluate(p, np.where(similar, _DENSEST, self.delta))
        factor = np.where(similar, scale * (1 - self.p) * (1 + self.p) / ((1 - p) * (1 + p)), 1.0)
        self.monatomic = np.where(
            self.outside, _rough_flow(self.p, self.l, self.delta), factor * self.kinetic
        )
        self.mach_error = np.where(similar, _MACH_ERROR * drop, 0.0)

    def check(self, call: Call) -> None:
        def flow(i: int) -> str:
            diameter, reynolds = 2000 * element(self.shape.radius, i), f"{element(self.reynolds, i):.2g}"
            return f"the flow in the tube of {diameter:.4g} mm diameter (Re ≈ {float(reynolds):,.10g})"

        call.refuse(
            self.reynolds > _LAMINAR_REYNOLDS,
            lambda i: f"{flow(i)} is turbulent; the model ends at Re = {_LAMINAR_REYNOLDS:,.0f}",
        )
        if any_of(self.outside):
            why = domain_reason("flow_rate", self.state, self.kinetic)
            call.refuse(self.outside, lambda i: f"{flow(i)} is outside the domain of flow_rate: {why(i)}")

    def errors(self, call: Call) -> tuple[Values, Values]:
        p, l, delta = self.state
        values = {"p": p, "l": l, "delta": delta, "value": self.kinetic}
        low, high = catalog["flow_rate"].band.interval(values, call.level)
        thicker = flow_rate(p, l, delta * (1 - self.gas.viscosity_error), outside="extrapolate")
        mapping = call.stretch**2 * (
            (thicker / self.kinetic - 1) ** 2
            + (_POTENTIAL_ERROR * self.mean_delta / (0.5 + self.mean_delta)) ** 2
            + (self.gamma_effect * self.inertia * (_GAMMA_ERROR + 1 - self.inertia)) ** 2
            + self.mach_error**2
            + (self.gas.non_ideality * self.upstream) ** 2
        )
        # Real walls differ from diffuse ones, as far as molecules meet walls and not each other.
        walls = call.stretch * self.l / ((self.l + 8 / 3) * (1 + self.mean_delta / 4))
        below, above = (
            np.sqrt(np.log(edge / self.kinetic) ** 2 + mapping + (walls * allowance) ** 2)
            for edge, allowance in ((low, _ROUGH_WALL_ERROR), (high, self.gas.wall_gain))
        )
        return below, above


@dataclass(frozen=True)
class Chain:
    """Tubes joined end to end, with the pressures from the first end to the last."""

    passages: list[Passage]
    pressures: list[Values]
    resistances: list[Values]
    reliefs: list[Values]
    unsettled: Flags = False

    @cached_property
    def conductance(self) -> Values:
        return 1 / sum(self.resistances)

    def errors(self, call: Call) -> tuple[Values, Values]:
        """As for one tube: each counts by its share of the resistance, and the joints add their own."""
        errors = [passage.errors(call) for passage in self.passages]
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
        joints = call.stretch * sum(doubts) * self.conductance
        below, above = (
            sum(share * error[side] for share, error in zip(shares, errors, strict=True)) for side in (0, 1)
        )
        return np.hypot(below, joints), np.hypot(above, joints + call.stretch * kept)


def solve_chain(shapes: Sequence[Shape], gas: GasState, first: Values, last: Values) -> Chain:
    """Find the pressures at the joints at which every tube passes the same flow."""
    passages = [shape.passage(gas, first, last) for shape in shapes]
    resistances = [1 / passage.conductance for passage in passages]
    if len(shapes) == 1:
        return Chain(passages, [first, last], resistances, [0.0])
    # A joint is not a reservoir: gas does not have to find the wider tube's mouth there (Haefer's theorem).
    wide_ends = [
        (i > 0 and shapes[i - 1].radius <= shape.radius) * 1
        + (i + 1 < len(shapes) and shapes[i + 1].radius < shape.radius) * 1
        for i, shape in enumerate(shapes)
    ]
    for _ in range(_CHAIN_SWEEPS):
        total = sum(resistances)
        joints = [
            (first * sum(resistances[i:]) + last * sum(resistances[:i])) / total
            for i in range(1, len(shapes))
        ]
        pressures = [first, *joints, last]
        passages = [shape.passage(gas, *pressures[i : i + 2]) for i, shape in enumerate(shapes)]
        whole = [1 / passage.conductance for passage in passages]
        reliefs = [
            smaller(ends / (passage.aperture * (1 + _SAMPSON * passage.mean_delta)), resistance)
            for ends, passage, resistance in zip(wide_ends, passages, whole, strict=True)
        ]
        steps = [w - relief - old for w, relief, old in zip(whole, reliefs, resistances, strict=True)]
        resistances = [old + _CHAIN_DAMPING * step for old, step in zip(resistances, steps, strict=True)]
        change = sum(map(np.abs, steps)) / total
        if not any_of(change > _CHAIN_TOLERANCE):
            break
    # The sweeps can circle the step between the form and its rough stand-in, at the domain's edge.
    return Chain(passages, pressures, resistances, reliefs, unsettled=change > _CHAIN_ACCEPTED)
