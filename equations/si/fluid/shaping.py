"""From what is known of a property to the model that passes through it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from equations.model.tree import Floats
from equations.si.elementwise import Flags, Values
from equations.si.fluid.constants import Constants
from equations.si.fluid.correlations import Side
from equations.si.fluid.mapping import ZEROS, Parameters, positive
from equations.si.fluid.model import Model
from equations.si.fluid.regression import Rows, fit_parameters, predict, softened
from equations.si.fluid.samples import SIDES, Grid
from equations.si.table import node_weights

# A larger gas ε would put the real fluid's critical region inside the Mie fluid's two-phase region.
_LEAST_CRITICAL_T = 1.27
# How far a fit may move each parameter, in the logarithm or, if it has a sign, as it is.
_DENSE_WIDTHS = ZEROS._replace(
    sigma=0.03, epsilon=0.2, lambda_r=0.15, factor=0.5, activation=1.2, curvature=0.3, packing=0.4, bulge=0.3
)
_GAS_WIDTHS = {"gas_sigma": 0.1, "gas_epsilon": 0.3}
# How large the shifts may be, and how far outside the domain a state may map.
_GAS_SHIFT, _LIQUID_SHIFT, _DISTANCE = 0.01, 0.04, 0.002
_GUIDE = 0.015
_UNCHECKED = 0.05  # The spread of a quantum liquid, for which the forms have no states.
# A colder liquid, as a share of Tc and in K, is too near a glass for the Mie fluid to be bent to it.
_GLASSY, _GLASSY_T = 0.3, 270.0


class Course(NamedTuple):
    """The logarithm of a property at a grid's `at_nodes`, and the half-width of its 95 % band."""

    log_value: Floats
    spread: Floats


class Target(NamedTuple):
    """Values off the dilute gas and the saturated liquid, and how closely to follow them."""

    rows: Rows
    noise: Values


def excess_attraction(p: Parameters, constants: Constants) -> Values:
    return positive(np.log(_LEAST_CRITICAL_T * p.gas_epsilon / constants.mapping_T))


@dataclass(frozen=True)
class Shaper:
    grid: Grid

    def mie(self, quantity: str, parameters: Parameters, rows: Rows) -> tuple[Floats, Floats]:
        """The logarithm of the unshifted forms, and how far outside their domain each state maps."""
        eos = self.grid.eos
        heat = eos.internal_heat(rows.T) if quantity == "thermal_conductivity" else 0.0
        return predict(quantity, parameters, eos.constants, rows, heat)

    def course(self, model: Model, rows: Rows) -> Course:
        """A model at any states, refusing none."""
        shift, spread = model.correction(rows.T, rows.P, self.grid.shares(rows))
        return Course(self.mie(model.quantity, model.parameters, rows)[0] + shift, spread)

    def courses(self, model: Model) -> dict[Side, Course]:
        nodes, tables = self.grid.at_nodes, {"gas": model.gas, "liquid": model.liquid}
        return {
            side: self.course(model, nodes[side])._replace(spread=tables[side].at(nodes[side].T)[1])
            for side in SIDES
        }

    def moved(self, base: Model, courses: Mapping[Side, Course], *targets: Target) -> Model:
        """`base` on other courses. Elsewhere it moves with them, except as the `targets` say."""
        before, dense = self.courses(base), Rows.join(self.grid.dense, self.grid.vapor)
        changes = np.concatenate([courses[side].log_value - before[side].log_value for side in SIDES])
        guide = replace(
            dense, value=np.exp(self.course(base, dense).log_value + self._shifts_at(dense) @ changes)
        )
        frees_gas = bool(np.any(courses["gas"].log_value != before["gas"].log_value))
        return self.through(
            base,
            courses,
            [Target(guide, _GUIDE * (1 + 3 * bool(sum(len(x.rows) for x in targets)))), *targets],
            frees_gas,
        )

    def through(
        self, start: Model, courses: Mapping[Side, Course], targets: list[Target], frees_gas: bool = False
    ) -> Model:
        """The model that follows the courses exactly, with parameters fitted to them and to the targets."""
        grid, quantity, constants = self.grid, start.quantity, self.grid.eos.constants
        nodes = Rows.join(*grid.at_nodes.values())
        wanted = np.concatenate([courses[side].log_value for side in SIDES])
        others = Rows.join(*(target.rows for target in targets))
        noise = np.concatenate([np.broadcast_to(target.noise, len(target.rows)) for target in targets])
        every, shifts_at_others = Rows.join(nodes, others, grid.critical), self._shifts_at(others)
        firmness, kept_inside = self._firmness(every)

        def residuals(p: Parameters) -> Floats:
            values, distance = self.mie(quantity, p, every)
            misses = wanted - values[:, : len(nodes)]
            elsewhere = values[:, len(nodes) : len(nodes) + len(others)] + misses @ shifts_at_others.T
            parts = [
                softened(misses * firmness[: len(nodes)]),
                softened((elsewhere - np.log(others.value)) / noise),
                np.broadcast_to(distance * kept_inside, values.shape) / _DISTANCE,
                excess_attraction(p, constants) / _DISTANCE * frees_gas,
            ]
            return np.hstack(parts)

        # Without states between gas and liquid, the bulge would bend the vapor to suit the hot liquid.
        shares = grid.shares(others)
        widths = (
            _DENSE_WIDTHS if np.any((shares > 0.001) & (shares < 0.7)) else _DENSE_WIDTHS._replace(bulge=0.0)
        )
        if frees_gas:
            widths = widths._replace(**_GAS_WIDTHS, eucken=0.3 * (quantity == "thermal_conductivity"))
        parameters = fit_parameters(residuals, start.parameters, widths)
        misses, tables = wanted - self.mie(quantity, parameters, nodes)[0], {}
        for side, shifts in self._shifts().items():
            spread = grid.to_nodes(side) @ courses[side].spread
            spread += _UNCHECKED * (not len(courses[side].spread))
            tables[side] = grid.table(side, shift=shifts @ misses, spread=spread)
        return replace(start, parameters=parameters, gas=tables["gas"], liquid=tables["liquid"])

    def _firmness(self, rows: Rows) -> tuple[Floats, Flags]:
        """How closely the forms alone should meet each state, and whether it must be inside their domain."""
        constants, T = self.grid.eos.constants, rows.T
        is_gas = self.grid.shares(rows) < 1e-6
        # Other gases see this one's σ and ε, which should therefore be those of the usual temperatures.
        usual = (max(0.6 * constants.Tc, min(1.5 * constants.Tc, 150)) <= T) & (
            max(1.5 * constants.Tc, 700) >= T
        )
        liquid = ~is_gas & (min(_GLASSY * constants.Tc, _GLASSY_T) <= T)
        return np.where(is_gas, (0.1 + 0.9 * usual) / _GAS_SHIFT, liquid / _LIQUID_SHIFT), liquid

    def _shifts(self) -> dict[Side, Floats]:
        """The matrices from the forms' misses at the nodes' states to each table's shifts."""
        grid, (gas, liquid) = self.grid, self.grid.at_nodes.values()
        of_gas, of_liquid = np.split(np.eye(len(gas) + len(liquid)), [len(gas)])
        in_gas, shares = grid.to_nodes("gas") @ of_gas, grid.shares(liquid)[:, None]
        # A hot liquid takes a part of its shift from the gas's table.
        own = (of_liquid - (1 - shares) * (node_weights(liquid.T, grid.nodes["gas"]) @ in_gas)) / shares
        # Only with an equation of state in CoolProp is there a dense fluid above Tc, where no shift is known.
        return {
            "gas": in_gas,
            "liquid": grid.to_nodes("liquid", fades=bool(grid.eos.constants.coolprop)) @ own,
        }

    def _shifts_at(self, rows: Rows) -> Floats:
        """The same, to the shift at these states."""
        gas, liquid = (node_weights(rows.T, self.grid.nodes[side]) @ x for side, x in self._shifts().items())
        return gas + self.grid.shares(rows)[:, None] * (liquid - gas)
