"""The three ways to a fluid's model. Each starts from the one before.

predicted: from the critical point, the liquid's density and the molecule's shape.
correlated: moved onto the published correlations; for diffusion, from that viscosity.
fitted: moved onto measurements.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from equations.model.tree import Floats
from equations.registry import catalog
from equations.si.elementwise import Flags, Values
from equations.si.fluid import stokes
from equations.si.fluid.consensus import Consensus, Source, combine
from equations.si.fluid.constants import Constants
from equations.si.fluid.correlations import Side
from equations.si.fluid.mapping import corresponding_states, positive
from equations.si.fluid.model import GAS_SHARE, LIQUID_SHARE, Model, Reach
from equations.si.fluid.properties import PROPERTIES
from equations.si.fluid.regression import Rows, to_parameters, to_vector
from equations.si.fluid.samples import HOTTEST_LIQUID, NODES, SIDES, Grid, Published
from equations.si.fluid.shaping import Course, Shaper, Target
from equations.si.fluid.structure import ViscosityNetworks

# The usual error in the logarithm of one laboratory, of one of its values, and of a correlation's value.
_LABORATORY, _MEASUREMENT, _CORRELATED = 0.025, 0.015, 0.012
# A correlation's values scatter by a share of its error, and a liquid's by more below 0.5 and above 0.7 Tc.
_SMOOTH, _COLD, _HOT = 0.15, 8, 2000
_TILT = 3.0  # The error of a correlation's slope against ln T, over that of its level.
_MOST_WEIGHT = 60  # More rows than this share their systematic errors, so they count for no more.
_TWO_SIGMA, _SCATTER = 2.0, 2.3  # From a standard error, and from a mean absolute one, to a 95 % band.
_OPEN_MIND = 0.5  # Measurements may show any model to be this much further out than its band says.
_UNKNOWN = 3.0  # A spread so wide that the state is refused.
_COMPRESSED = 5e6  # Pa. A liquid measured above it also teaches the effect of pressure.


class Errors(NamedTuple):
    """What a kind of model adds to the half-width of its 95 % band, in the logarithm.

    `per_T` is for each unit of Tc / T in the liquid below 0.6 Tc, `hot` is reached from there up to Tc, and
    `per_P` is for each 100 MPa.
    """

    gas: float = 0.0
    middle: float = 0.0
    liquid: float = 0.0
    per_T: float = 0.0
    hot: float = 0.0
    per_P: float = 0.0

    def along(self, side: Side, reduced_T: Values) -> Values:
        """For the dilute gas, which doubles by 0.3 Tc, or the saturated liquid."""
        cold = positive(1 / reduced_T - 1 / 0.6)
        if side == "gas":
            return self.gas * (1 + 0.6 * cold)
        return np.hypot(self.liquid, self.per_T * cold + self.hot * np.clip(reduced_T / 0.4 - 1.5, 0, 1))


@dataclass(frozen=True)
class Calibration:
    """What `python -m fitting.fluids` learns from all fluids together.

    `weights` turn a fluid's descriptors into its predicted parameters, and `shape_weights` its shape into
    the factor on Stokes–Einstein. `errors` holds each kind of band.
    """

    weights: Mapping[str, Sequence[Sequence[float]]]
    shape_weights: Sequence[float]
    networks: ViscosityNetworks
    errors: Mapping[str, Errors]

    def band(self, kind: str, constants: Constants) -> Errors:
        return self.errors.get(f"{kind}, {family(constants)}", self.errors.get(kind, Errors()))


def family(constants: Constants) -> str:
    """The kinds of molecule that differ enough to have weights or bands of their own."""
    if constants.hydrogen_bonds:
        return "hydrogen bonds"
    return "small" if constants.heavy_atoms <= 3 and constants.coolprop else "other"


def has_network(constants: Constants) -> bool:
    """Small molecules and gases follow corresponding states better than they follow the networks."""
    return bool(constants.smiles) and family(constants) != "small" and constants.Tc > 300


class Routes:
    """Builds one fluid's models."""

    def __init__(self, grid: Grid, calibration: Calibration) -> None:
        self.grid, self.constants, self.calibration = grid, grid.eos.constants, calibration
        self.shaper = Shaper(grid)

    def corresponding(self, quantity: str) -> Model:
        """The viscosity or conductivity by corresponding states, corrected for the kind of molecule."""
        constants, grid, weights = self.constants, self.grid, self.calibration.weights
        matrix = np.array(weights.get(f"{quantity}, {family(constants)}", weights[quantity]))
        parameters = to_parameters(
            to_vector(corresponding_states(constants)) + matrix @ constants.descriptors()
        )
        softest, hardest = catalog[PROPERTIES[quantity].equation].domain.bounds("lambda_r")
        parameters = parameters._replace(
            lambda_r=min(max(parameters.lambda_r, 1.02 * softest), 0.98 * hardest)
        )
        errors = self.calibration.band(f"{quantity} predicted", constants)
        spreads = {side: errors.along(side, grid.nodes[side] / constants.Tc) for side in SIDES}
        if quantity == "viscosity" and constants.hydrogen_bonds:
            spreads["liquid"] = np.full(NODES, _UNKNOWN)
        gas, liquid = (grid.table(side, shift=np.zeros(NODES), spread=spreads[side]) for side in SIDES)
        basis, reach = "from its critical point, density and shape", Reach(errors.middle, errors.per_P, 1e7)
        return Model(quantity, "predicted", basis, parameters, gas, liquid, reach)

    def predicted(self, quantity: str) -> Model:
        """Uses no transport data of this fluid, though the regressions may have."""
        if quantity == "diffusion":
            return self.diffusion_from(self.predicted("viscosity"))
        constants, grid, model = self.constants, self.grid, self.corresponding(quantity)
        if quantity != "viscosity" or not has_network(constants):
            return model
        networks, T = self.calibration.networks, grid.at_nodes["liquid"].T
        courses = self.shaper.courses(model)
        log_value, doubts = networks.predict(constants, T)
        # Towards the critical point, molecules that differ in the cold liquid come to correspond.
        hot = np.clip(T / constants.Tc / 0.25 - 2.4, 0, 1) * (not constants.hydrogen_bonds)
        courses["liquid"] = Course(
            log_value + hot * (courses["liquid"].log_value - log_value),
            (1 - hot) * networks.spread(doubts) + hot * model.reach.middle,
        )
        return self.shaper.moved(
            replace(model, basis="from its molecule's groups and boiling point"), courses
        )

    def correlated(
        self, base: Model, published: Mapping[Side, Sequence[Published]], dense: Rows | None = None
    ) -> Model:
        """`base` on the consensus of the correlations, if there are any, and through `dense` rows."""
        names = dict.fromkeys(each.source for side in SIDES for each in published[side])
        if not names:
            return base
        is_reference = "CoolProp" in names and ("REFPROP" in names or len(names) > 2)
        kind = "reference" if is_reference else "correlated"
        errors = self.calibration.band(f"{base.quantity} {kind}", self.constants)
        courses = self.shaper.courses(base)
        for side in filter(published.get, SIDES):
            sources = [self._correlation(base, side, each) for each in published[side]]
            T = self.grid.at_nodes[side].T
            found = combine(T, courses[side].spread / _TWO_SIGMA, sources)
            if side == "gas":  # Below the sources, kinetic theory gives the slope.
                within = np.maximum(T, min(source.T[0] for source in sources))
                found = found._replace(change=np.interp(within, T, found.change))
            courses[side] = self._agreed(side, courses[side], found, _TWO_SIGMA * found.disagreement, errors)
        if published["liquid"]:
            basis = f"fitted to the correlations of {', '.join(names)}"
            reach = base.reach._replace(middle=errors.middle, max_pressure=0.0)
        else:
            basis, reach = (
                f"{base.basis}, and fitted to the gas's correlations of {', '.join(names)}",
                base.reach,
            )
        start = replace(base, route="correlated", basis=basis, reach=reach)
        return self._moved(start, courses, dense or Rows.of([]), errors.liquid, _CORRELATED)

    def _correlation(self, base: Model, side: Side, published: Published) -> Source:
        """Handbooks part ways in the cold and the hot liquid, where they have few data."""
        error, reduced_T = published.error, published.rows.T / self.constants.Tc
        ends = _COLD * positive(0.5 / reduced_T - 1) + _HOT * error * positive(reduced_T - 0.7)
        noise = _SMOOTH * error * (1 + ends * (side == "liquid"))
        return self._source(base, published.rows, error, noise)._replace(tilt=_TILT * error)

    def diffusion_from(self, viscosity: Model) -> Model:
        """Diffusion by Stokes–Einstein, on the same route."""
        grid, constants = self.grid, self.constants
        errors = self.calibration.band("diffusion", constants)

        def log_values(rows: Rows) -> Floats:
            plain, terms = stokes.spherical_diffusion(self.shaper, viscosity, rows)
            return plain + terms @ self.calibration.shape_weights

        courses = {}
        for side, (_, spread) in self.shaper.courses(viscosity).items():
            own = errors.along(side, grid.at_nodes[side].T / constants.Tc)
            courses[side] = Course(log_values(grid.at_nodes[side]), np.hypot(spread, own))
        middle, per_P = math.hypot(viscosity.reach.middle, errors.middle), viscosity.reach.per_P
        start = replace(
            viscosity,
            quantity="diffusion",
            basis=f"by Stokes–Einstein from the viscosity, {viscosity.basis}",
            parameters=stokes.inverted(viscosity.parameters),
            reach=Reach(middle, math.hypot(per_P, errors.per_P)),
        )
        dense = replace(grid.dense, value=np.exp(log_values(grid.dense)))
        return self.shaper.through(start, courses, [Target(dense, 0.015)])

    def fitted(self, base: Model, laboratories: Sequence[Rows], whose: str) -> Model:
        """`base` moved onto measurements. Away from them it keeps its shape and regains its band."""
        courses, errors = self.shaper.courses(base), self.calibration.band("fitted", self.constants)
        for side in SIDES:
            parts = [own for rows in laboratories if len(own := rows[self.lie_on(side, rows)])]
            # A lone laboratory is followed: only others could show its offset.
            offset = _LABORATORY if len(parts) > 1 else _MEASUREMENT / 4
            if sources := [self._source(base, rows, offset, _MEASUREMENT) for rows in parts]:
                # A sphere keeps to its Mie fluid, whatever the slope of a few values.
                freedom = 0.15 + 0.85 * self.constants.nonsphericity
                prior = freedom * np.hypot(courses[side].spread, _OPEN_MIND) / _TWO_SIGMA
                found = combine(self.grid.at_nodes[side].T, prior, sources, base.reach.per_P / _TWO_SIGMA)
                # Far from them, the earlier band holds again, with room for the change.
                at_most = np.hypot(courses[side].spread, found.change) / _TWO_SIGMA
                found = found._replace(error=np.minimum(found.error, at_most))
                doubt = _SCATTER * found.scatter / len(sources)
                courses[side] = self._agreed(side, courses[side], found, doubt, errors)
        rows = Rows.join(*laboratories)
        basis = f"fitted to {len(rows)} {whose} from {rows.T.min():.0f} to {rows.T.max():.0f} K"
        dense = rows[~self.lie_on("gas", rows) & (~self.lie_on("liquid", rows) | (rows.P > _COMPRESSED))]
        start = replace(base, route="fitted", basis=basis)
        return self._moved(start, courses, dense, errors.liquid, _MEASUREMENT / 2)

    def check_plausible(self, base: Model, rows: Rows) -> None:
        """Refuse measurements that must be in another unit, or of another phase."""
        expected = self.shaper.course(base, rows)
        ratios = rows.value / np.exp(expected.log_value)
        excess = np.abs(np.log(ratios)) - np.clip(
            2 * expected.spread + math.log(6), math.log(8), math.log(300)
        )
        if excess[worst := int(np.argmax(excess))] > 0:
            quantity = PROPERTIES[base.quantity]
            raise ValueError(
                f"{self.constants.name}: the {quantity.title} of {rows.value[worst]:.4g} at "
                f"{rows.T[worst]:g} K and {rows.P[worst]:.4g} Pa is {ratios[worst]:.3g} times what is "
                f"expected: check that it is in {quantity.unit}, and that the phase is right"
            )

    def lie_on(self, side: Side, rows: Rows) -> Flags:
        """Which rows are of the dilute gas, or of the liquid."""
        shares = self.grid.shares(rows)
        if side == "gas":
            return shares <= GAS_SHARE
        return (shares >= 0.7) & (HOTTEST_LIQUID * self.constants.Tc * self.grid.is_classical >= rows.T)

    def _source(self, base: Model, rows: Rows, error: float, noise: Values) -> Source:
        residual = np.log(rows.value) - self.shaper.course(base, rows).log_value
        return Source(rows.T, rows.P, residual, error, noise)

    def _agreed(self, side: Side, before: Course, found: Consensus, doubt: Values, errors: Errors) -> Course:
        allowance = errors.along(side, self.grid.at_nodes[side].T / self.constants.Tc)
        spread = np.sqrt((_TWO_SIGMA * found.error) ** 2 + doubt**2 + allowance**2)
        return Course(before.log_value + found.change, spread)

    def _moved(
        self, start: Model, courses: Mapping[Side, Course], dense: Rows, floor: float, noise: float
    ) -> Model:
        """The model on the courses and through the `dense` rows, with its reach extended to these."""
        model = self.shaper.moved(
            start, courses, Target(dense, noise * max(len(dense) / _MOST_WEIGHT, 1) ** 0.5)
        )
        if not len(dense):
            return model
        misses = np.abs(self.shaper.course(model, dense).log_value - np.log(dense.value))
        shares, reach = self.grid.shares(dense), model.reach
        reach = reach._replace(
            max_pressure=max(reach.max_pressure, float(dense.P.max())),
            least_share=min(reach.least_share, max(float(shares.min()) - 0.05, 0.0)),
        )
        # A few rows at the edge of the middle, as in a hot liquid, say little about the rest of it.
        if np.count_nonzero(shares < 0.6) > 2:
            reach = reach._replace(middle=math.hypot(floor, _SCATTER * misses[shares < LIQUID_SHARE].mean()))
        return replace(model, reach=reach)
