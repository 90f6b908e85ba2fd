"""States that span a fluid's range, and the published correlations' values at them."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from equations.model.tree import Floats
from equations.si.elementwise import Flags
from equations.si.fluid import correlations, mapping
from equations.si.fluid.constants import GAS_CONSTANT
from equations.si.fluid.correlations import Correlation, Side
from equations.si.fluid.eos import EquationOfState
from equations.si.fluid.regression import Rows
from equations.si.table import TemperatureTable, node_weights

SIDES: tuple[Side, Side] = ("gas", "liquid")
REFERENCES = ("CoolProp", "REFPROP")
_ESTIMATED = 0.035  # The usual error of a correlation that is itself an estimate.
NODES = 16
HOTTEST_LIQUID = 0.92
COMPRESSED = (3e7, 1e8)
_DILUTE = 1e-9  # mol/m³: a vapor at any node.
_VALUES_PER_CORRELATION = 10
_GLASSY = 20.0  # Pa·s. Handbook correlations of a thicker liquid can be out by powers of ten.
# The limits of d ln(property) / d ln T: by kinetic theory for the gas, and by experience for the liquid.
_SLOPES = {
    ("viscosity", "gas"): (0.45, 1.25),
    ("viscosity", "liquid"): (-8.0, -0.5),
    ("thermal_conductivity", "gas"): (0.35, 2.4),
    ("thermal_conductivity", "liquid"): (-5.0, 1.5),
}
# Below this share of Tc, a handbook's gas is its formula's extrapolation, and kinetic theory does better.
_COLDEST_MEASURED_GAS = 0.45

Point: TypeAlias = tuple[float, Callable[[float, float], tuple[float, float]], float]


class Published(NamedTuple):
    """One source's values, and its usual error in the logarithm."""

    rows: Rows
    source: str
    error: float


def rows_at(eos: EquationOfState, points: Iterable[Point], value: Callable[[float], float] = float) -> Rows:
    """`value(T)`, called just after each state is found. States that the fluid does not have are left out."""
    rows = []
    for T, solve, second in points:
        with suppress(ValueError, OverflowError):
            P, density = solve(float(T), second)
            fluid = density < eos.critical_density or eos.melting_T(P) <= T + 0.1
            if (
                fluid
                and eos.hottest + 0.1 >= T
                and eos.max_pressure >= P
                and 0 < (found := value(T)) < math.inf
            ):
                rows.append((T, P, density, found))
    return Rows.of(rows)


class Grid:
    """The states at which a fluid's models are fitted.

    `nodes` are the temperatures of a model's tables, and `at_nodes` the states there. The liquid's nodes
    reach Tc, and its states stop short of it.
    """

    def __init__(self, eos: EquationOfState) -> None:
        self.eos, constants = eos, eos.constants
        self.is_classical = constants.mapping_T < 1.1 * constants.Tc
        coldest_gas = eos.coldest_gas if self.is_classical else 60.0
        self.nodes: dict[Side, Floats] = {
            "gas": np.geomspace(coldest_gas, eos.hottest, NODES),
            "liquid": np.geomspace(eos.coldest, constants.Tc, NODES),
        }
        self.at_nodes = {side: self.along(side, self.nodes[side]) for side in SIDES}

    def along(self, side: Side, T: Floats, value: Callable[[float], float] = float) -> Rows:
        """States of the dilute gas or the saturated liquid."""
        eos = self.eos
        if side == "gas":
            return rows_at(eos, [(x, self._dilute, _DILUTE) for x in T], value)
        hottest = HOTTEST_LIQUID * eos.constants.Tc * self.is_classical
        return rows_at(eos, [(x, eos.saturated, 0.0) for x in T[hottest >= T]], value)

    def _dilute(self, T: float, density: float) -> tuple[float, float]:
        self.eos.at_gas_density(T, density)
        return density * GAS_CONSTANT * T, density

    def shares(self, rows: Rows) -> Floats:
        return np.asarray(mapping.dense_share(self.eos.constants, rows.density))

    def table(self, side: Side, **columns: Floats) -> TemperatureTable:
        return TemperatureTable(self.nodes[side][0], self.nodes[side][-1], **columns)

    def to_nodes(self, side: Side, fades: bool = False) -> Floats:
        """The matrix from values at `at_nodes` to all nodes. Beyond them the last holds, or `fades` to 0."""
        T, nodes = self.at_nodes[side].T, self.nodes[side]
        if not len(T):
            return np.zeros((NODES, 0))
        return node_weights(nodes, np.append(T, nodes[-1]))[:, :-1] if fades else node_weights(nodes, T)

    @cached_property
    def dense_points(self) -> list[Point]:
        """The compressed liquid, and the fluid around and above the critical point."""
        eos, constants = self.eos, self.eos.constants
        if constants.hydrogen_bonds:  # It responds to pressure unlike any Mie fluid.
            return []
        liquid = self.at_nodes["liquid"].T
        liquid = liquid[(liquid > 0.4 * constants.Tc) & (liquid < 0.87 * constants.Tc)][::-2]
        points: list[Point] = [(T, eos.at_pressure, P) for T in liquid for P in COMPRESSED]
        if not constants.coolprop:
            return points
        Tc = constants.Tc if self.is_classical else 150.0
        if self.is_classical:
            points += [(x * Tc, eos.saturated, q) for x, q in ((0.9, 1.0), (0.95, 1.0), (0.95, 0.0))]
        hot = [x * Tc for x in (1.06, 1.25, 1.8, 2.6) if x * Tc < max(eos.hottest / 1.5, 1.07 * Tc)]
        return points + [
            (T, eos.at_density, x * eos.critical_density) for T in hot for x in (0.4, 0.9, 1.4, 1.9)
        ]

    @cached_property
    def dense(self) -> Rows:
        return rows_at(self.eos, self.dense_points)

    @cached_property
    def vapor(self) -> Rows:
        """With hydrogen bonds, the densest gas that is answered, which a steep liquid must not bend."""
        eos, constants = self.eos, self.eos.constants
        point: Point = (1.2 * constants.Tc, eos.at_density, 0.07 * constants.liquid_density)
        return rows_at(eos, [point] * bool(constants.hydrogen_bonds))

    @cached_property
    def critical(self) -> Rows:
        """Along the critical isotherm, which must map outside the Mie fluid's two-phase region."""
        eos, constants = self.eos, self.eos.constants
        if constants.hydrogen_bonds or not constants.coolprop or not self.is_classical:
            return Rows.of([])
        T = 1.001 * constants.Tc
        return rows_at(eos, [(T, eos.at_density, x * eos.critical_density) for x in (0.7, 1, 1.3)])

    def sampled(self, quantity: str, side: Side, correlation: Correlation) -> Published:
        """A correlation over its own range, less the stretches whose slope no fluid has."""
        nodes = self.at_nodes[side].T
        coldest, hottest = max([correlation.coldest, *nodes[:1]]), min([correlation.hottest, *nodes[-1:]])
        if side == "gas" and correlation.source not in REFERENCES:
            coldest = max(coldest, self.eos.coldest, _COLDEST_MEASURED_GAS * self.eos.constants.Tc)
        T = np.geomspace(coldest, hottest, _VALUES_PER_CORRELATION if coldest < hottest else 0)
        rows = self.along(side, T, correlation.at)
        sound = self.has_sound_slope(quantity, side, rows)
        rows = rows[np.flatnonzero(np.append(sound, sound[-1:]) & np.append(sound[:1], sound))]
        return Published(rows[rows.value < _GLASSY], correlation.source, correlation.error)

    def has_sound_slope(self, quantity: str, side: Side, rows: Rows) -> Flags:
        """For each stretch between two rows."""
        slopes, (low, high) = np.diff(np.log(rows.value)) / np.diff(np.log(rows.T)), _SLOPES[quantity, side]
        if side == "gas":  # Attraction steepens a cold gas's.
            return (low + 0.25 * (self.eos.constants.Tc > rows.T[1:]) <= slopes) & (slopes <= high)
        if quantity == "viscosity":  # A thick liquid may be steeper.
            slopes = slopes / (1 + np.maximum(np.log(rows.value[:-1] / 1e-3), 0) / 2)
        return (low <= slopes) & (slopes <= high)

    def published(self, quantity: str) -> dict[Side, list[Published]]:
        """Every correlation of the viscosity or conductivity, CoolProp's first."""
        eos, found = self.eos, {}
        own = Correlation(lambda T: eos.read(quantity), eos.coldest, eos.trusted_T, "CoolProp", 0.014)
        for side in SIDES:
            listed = [own] * bool(eos.reference(quantity)) + correlations.published(
                eos.constants, quantity, side
            )
            if not eos.reference(
                quantity
            ):  # Where CoolProp has no correlation, REFPROP's is often an estimate.
                listed = [x._replace(error=_ESTIMATED) if x.source in REFERENCES else x for x in listed]
            found[side] = [each for x in listed if len((each := self.sampled(quantity, side, x)).rows)]
        return found

    def median(self, side: Side, sources: list[Published]) -> Rows:
        """The sources' weighted median at those nodes that any of them reaches."""
        nodes, values = self.at_nodes[side], []
        for T in nodes.T:
            votes = [
                [np.interp(-1 / T, -1 / rows.T, np.log(rows.value))] * round(0.15 / error)
                for rows, _, error in sources
                if 0.99 * rows.T[0] <= T <= 1.01 * rows.T[-1]
            ]
            values.append(np.median(np.concatenate(votes)) if votes else np.nan)
        return replace(nodes, value=np.exp(values))[np.isfinite(values)]
