"""The three ways to a fluid's Mie parameters. Each starts from the one before.

predicted: from the critical point, the liquid's density and the molecule's shape.
correlated: fitted to a published correlation; for diffusion, to the viscosity by Stokes and Einstein.
fitted: fitted to measurements.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from equations.model.tree import Floats
from equations.si.elementwise import Values
from equations.si.fluid import samples
from equations.si.fluid.constants import AVOGADRO, BOLTZMANN, Constants
from equations.si.fluid.eos import EquationOfState
from equations.si.fluid.mapping import ZEROS, Parameters, positive
from equations.si.fluid.model import GAS_SHARE, LIQUID_SHARE, Errors, Model, Support
from equations.si.fluid.properties import PROPERTIES
from equations.si.fluid.regression import Rows, fit_parameters, predict, softened, to_parameters, to_vector

# The Lennard-Jones fluid's critical temperature, and its liquid's density at 0.7 of it.
_CRITICAL_T, _LIQUID_DENSITY = 1.31, 0.743
# A larger gas ε would put the real fluid's critical region inside the Mie fluid's two-phase region.
_LEAST_CRITICAL_T = 1.27
# How far a fit may move each parameter from its prior, and each kind of row from the model.
_DENSE_WIDTHS = ZEROS._replace(
    sigma=0.03, epsilon=0.2, lambda_r=0.15, factor=0.5, activation=1.2, curvature=0.3, packing=0.4
)
_LEAST_NOISE, _TYPICAL_NOISE, _MOST_NOISE = 0.01, 0.025, 0.03
_GUIDE_NOISE, _GUIDE_LINE, _MIDDLE_NOISE = 0.05, (0.3, 0.6), 0.1
_ROW_DISTANCE, _ANCHOR_DISTANCE = 0.001, 0.01
_MOST_WEIGHT = 60  # More rows than this share their systematic errors, so they count for no more.
_ROOM_T = 290.0  # A handbook has its best data here, however high the fluid's Tc.
_BONDED_MARGIN, _MIDDLE_SHARE = 0.02, 0.7


@dataclass(frozen=True)
class Calibration:
    """What `python -m fitting.fluids` learns from all fluids together.

    `weights` turn a fluid's descriptors into each quantity's predicted parameters, and `stokes_einstein`
    into ln(D η / (k T n^⅓)). `errors` holds each kind of band. A fit's band adds `scatter` times its own.
    """

    weights: Mapping[str, Sequence[Sequence[float]]]
    stokes_einstein: Sequence[float]
    errors: Mapping[str, Errors]
    scatter: float

    def band(self, kind: str, constants: Constants) -> Errors:
        return self.errors.get(f"{kind}, {family(constants)}") or self.errors[kind]


def family(constants: Constants) -> str:
    """The kinds of molecule that differ enough to have weights or bands of their own."""
    if constants.hydrogen_bonds:
        return "hydrogen bonds"
    return "small" if constants.heavy_atoms <= 3 and constants.coolprop else "other"


def corresponding_states(constants: Constants) -> Floats:
    """The parameters, as a vector, of the Lennard-Jones fluid with this Tc and liquid density."""
    sigma = (_LIQUID_DENSITY / (AVOGADRO * constants.liquid_density)) ** (1 / 3)
    epsilon = constants.mapping_T / _CRITICAL_T
    dense = ZEROS._replace(sigma=sigma, epsilon=epsilon, lambda_r=12.0, factor=1.0)
    return to_vector(dense._replace(gas_sigma=sigma, gas_epsilon=epsilon, eucken=1.0))


def excess_attraction(p: Parameters, constants: Constants) -> Values:
    return positive(np.log(_LEAST_CRITICAL_T * p.gas_epsilon / constants.mapping_T))


def stokes_einstein_terms(constants: Constants) -> Floats:
    """What ln(D η / (k T n^⅓)) is regressed on."""
    size, attraction = math.log(min(constants.heavy_atoms, 45)) / 3, math.log(max(constants.Tc, 480) / 550)
    return np.array([1, size, attraction, constants.hydrogen_bonds == 1, constants.hydrogen_bonds > 1])


def stokes_einstein_unit(rows: Rows) -> Floats:
    """k T n^⅓ / η for rows of viscosity."""
    return BOLTZMANN * rows.T * (AVOGADRO * rows.density) ** (1 / 3) / rows.value


def stokes_einstein_rows(eos: EquationOfState, viscosities: Rows, weights: Sequence[float]) -> Rows:
    """The diffusion that the viscosity implies, for those rows that are of a liquid."""
    cool = samples.HOTTEST_LIQUID * eos.constants.Tc + 1e-6 >= viscosities.T
    rows = viscosities[cool & (samples.shares(eos, viscosities) > 0.5)]
    ratio = np.exp(stokes_einstein_terms(eos.constants) @ weights)
    return replace(rows, value=ratio * stokes_einstein_unit(rows))


def support_of(rows: Rows, shares: Floats) -> Support:
    return Support(float(rows.T.min()), float(rows.T.max()), float(rows.P.max()), float(shares.min()))


class Routes:
    """Builds one fluid's models."""

    def __init__(self, eos: EquationOfState, calibration: Calibration) -> None:
        self.eos, self.constants, self.calibration = eos, eos.constants, calibration

    @cached_property
    def anchors(self) -> Rows:
        return samples.anchors(self.eos)

    def predicted(self, quantity: str) -> Model:
        """Uses no transport data of this fluid."""
        constants = self.constants

        def parameters(name: str) -> Parameters:
            weights = self.calibration.weights
            shift = (
                np.array(weights.get(f"{name}, {family(constants)}", weights[name])) @ constants.descriptors()
            )
            return to_parameters(corresponding_states(constants) + shift)

        own = parameters(quantity)
        if quantity == "diffusion":
            own = _with_gas(own, parameters("viscosity"))
        return Model(
            *(quantity, "predicted", "from its critical point, density and shape", own),
            self.calibration.band(f"{quantity} predicted", constants),
            Support(0.65 * constants.Tc, 1e4, 1e7, 0.0),
            limits=None,
        )

    def correlated(self, quantity: str, published: tuple[Rows, str] | None = None) -> Model | None:
        """None if no correlation of this fluid is published. Diffusion starts from the viscosity's."""
        model = self.predicted(quantity)
        rows, source = published or samples.published_rows(
            self.eos, "viscosity" if quantity == "diffusion" else quantity
        )
        if not len(rows):
            return None
        if quantity != "diffusion":
            kind = "reference" if source == "CoolProp" else "correlated"
            floor = self.calibration.band(f"{quantity} {kind}", self.constants)
            model = self._update(model, rows, "correlated", f"fitted to the correlation in {source}", floor)
            return model if kind == "reference" else self._doubted_when_cold(model, _ROOM_T)
        floor, shares = self.calibration.band("diffusion correlated", self.constants), self._shares(rows)
        if len(gas := rows[shares <= GAS_SHARE]):
            viscosity = self._update(self.predicted("viscosity"), gas, "correlated", "", floor)
            model = replace(
                model,
                basis=f"{model.basis}, and the gas's viscosity in {source}",
                parameters=_with_gas(model.parameters, viscosity.parameters),
                errors=model.errors._replace(gas=floor.gas),
            )
        if not len(liquid := stokes_einstein_rows(self.eos, rows, self.calibration.stokes_einstein)):
            return model
        basis = f"from the viscosity in {source}, by Stokes–Einstein"
        return self._doubted_when_cold(self._update(model, liquid, "correlated", basis, floor))

    def _doubted_when_cold(self, model: Model, trusted_T: float = math.inf) -> Model:
        """Handbooks and Stokes–Einstein both fail by degrees below half of Tc and `trusted_T`."""
        support = model.support
        coldest = max(support.coldest, min(0.5 * self.constants.Tc, trusted_T, support.hottest))
        return replace(model, support=support._replace(coldest=coldest))

    def fitted(self, base: Model, rows: Rows, whose: str) -> Model:
        """`base` moved onto measurements. Beyond them it keeps its shape, unless that is a guess."""
        kind = "fitted alone" if base.route == "predicted" else "fitted"
        basis = f"fitted to {len(rows)} {whose} from {rows.T.min():.0f} to {rows.T.max():.0f} K"
        floor = self.calibration.errors[kind]._replace(per_P=base.errors.per_P)
        return self._update(base, rows, "fitted", basis, floor)

    def check_plausible(self, base: Model, rows: Rows) -> None:
        """Refuse measurements that must be in another unit, or of another phase."""
        ratios = rows.value / np.exp(self.log_values(base.quantity, base.parameters, rows)[0])
        worst = int(np.argmax(np.abs(np.log(ratios))))
        most = 300 if base.route == "predicted" else 8
        if not 1 / most < ratios[worst] < most:
            raise ValueError(
                f"{self.constants.name}: the {base.quantity.replace('_', ' ')} of {rows.value[worst]:.4g} at "
                f"{rows.T[worst]:g} K and {rows.P[worst]:.4g} Pa is {ratios[worst]:.3g} times what is "
                f"expected: check that it is in {PROPERTIES[base.quantity].unit}, and that the phase is right"
            )

    def log_values(self, quantity: str, parameters: Parameters, rows: Rows) -> tuple[Floats, Floats]:
        heat = self.eos.internal_heat(rows.T) if quantity == "thermal_conductivity" else 0.0
        return predict(quantity, parameters, self.constants, rows, heat)

    def _shares(self, rows: Rows) -> Floats:
        return samples.shares(self.eos, rows)

    def _update(self, base: Model, rows: Rows, route: str, basis: str, floor: Errors) -> Model:
        shares = self._shares(rows)
        dense = shares > GAS_SHARE
        parameters = self._fit(base, rows, bool(dense.any()), not dense.all())
        residuals = self.log_values(base.quantity, parameters, rows)[0] - np.log(rows.value)
        zones = {"gas": ~dense, "middle": dense & (shares < LIQUID_SHARE), "liquid": shares >= LIQUID_SHARE}
        errors = floor._asdict() if dense.any() else base.errors._asdict()
        for zone, inside in zones.items():
            # A few rows at the edge of the middle zone, as in a hot liquid, say little about the rest of it.
            if inside.any() and (zone != "middle" or shares[inside].min() < 0.6):
                # From the mean absolute residual, which one stray row moves less than the mean square.
                count = int(inside.sum())
                scatter = 1.25 * float(np.abs(residuals[inside]).mean()) * (count / max(count - 2, 1)) ** 0.5
                errors[zone] = math.hypot(getattr(floor, zone), self.calibration.scatter * scatter)
            else:
                errors[zone] = getattr(base.errors, zone)
        support, limits = base.support, base.limits
        if dense.any():
            support = support_of(rows[dense], shares[dense])
            limits = _widened(support, base.limits)
        return Model(base.quantity, route, basis, parameters, Errors(**errors), support, limits)

    def _fit(self, base: Model, rows: Rows, dense: bool, gas: bool) -> Parameters:
        quantity, anchors = base.quantity, self.anchors if dense else self.anchors[:0]
        both, count, target = Rows.join(rows, anchors), len(rows), np.log(rows.value)
        before, shares = self.log_values(quantity, base.parameters, both)[0], self._shares(both)
        cold = self.constants.mapping_T / both.T
        noise = _noise(target - before[:count], cold[:count], shares[:count])
        weight = min(1.0, _MOST_WEIGHT / count) ** 0.5
        middle = bool(np.any((shares[:count] > GAS_SHARE) & (shares[:count] < _MIDDLE_SHARE)))
        guide = _guide(base.limits, anchors, shares[count:], cold[count:], middle)
        firmness = np.where(shares[count:] < _MIDDLE_SHARE, 1 / _ROW_DISTANCE, 1 / _ANCHOR_DISTANCE)

        def residuals(p: Parameters) -> Floats:
            values, distance = self.log_values(quantity, p, both)
            distance = np.broadcast_to(distance, values.shape)
            parts = [
                weight * softened((values[:, :count] - target) / noise),
                softened((values[:, count:] - before[count:]) @ guide.T),
                distance[:, :count] / _ROW_DISTANCE,
                softened(distance[:, count:] * firmness),
                excess_attraction(p, self.constants) / _ROW_DISTANCE * gas,
            ]
            return np.hstack(parts)

        widths = (_DENSE_WIDTHS if dense else ZEROS)._replace(bulge=0.3 * middle)
        if gas:
            eucken = 0.3 * (quantity == "thermal_conductivity")
            widths = widths._replace(gas_sigma=0.1, gas_epsilon=0.3, eucken=eucken)
        return fit_parameters(residuals, base.parameters, widths)


def _noise(residuals: Floats, cold: Floats, shares: Floats) -> float:
    """How closely to follow the rows: about as closely as they follow a smooth surface."""
    terms = np.column_stack([cold**0, cold, cold**2, shares, shares * cold])
    solution, _, rank, _ = np.linalg.lstsq(terms, residuals, rcond=1e-3)
    squares = np.sum((terms @ solution - residuals) ** 2)
    # One imagined row of typical scatter steadies the estimate from a few.
    noise = math.sqrt((squares + _TYPICAL_NOISE**2) / (len(residuals) - rank + 1))
    return min(max(noise, _LEAST_NOISE), _MOST_NOISE)


def _guide(
    limits: Support | None, anchors: Rows, shares: Floats, cold: Floats, middle_has_rows: bool
) -> Floats:
    """The matrix that turns a fit's changes at the anchors into residuals.

    Where the earlier model had data, the liquid may change its level and slope more than its shape.
    Around the critical density it should stay as it was, unless there are rows there.
    """
    each = np.eye(len(anchors))
    parts = [each[(shares < _MIDDLE_SHARE) & (not middle_has_rows)] / _MIDDLE_NOISE]
    if limits is not None:
        known = (limits.coldest <= anchors.T) & (limits.hottest >= anchors.T) & (shares >= _MIDDLE_SHARE)
        known &= limits.max_pressure >= anchors.P
        if np.count_nonzero(known) > 2:
            line = np.column_stack([cold[known] ** 0, cold[known] - cold[known].mean()])
            fit = np.linalg.pinv(line) @ each[known]
            parts += [(each[known] - line @ fit) / _GUIDE_NOISE, fit / np.array(_GUIDE_LINE)[:, None]]
    return np.vstack(parts)


def _with_gas(parameters: Parameters, source: Parameters) -> Parameters:
    return parameters._replace(gas_sigma=source.gas_sigma, gas_epsilon=source.gas_epsilon)


def _widened(support: Support, earlier: Support | None) -> Support:
    """The support with a margin, joined to the earlier limits."""
    own = Support(
        support.coldest * (1 - _BONDED_MARGIN),
        support.hottest * (1 + _BONDED_MARGIN),
        support.max_pressure + samples.BONDED_PRESSURE,
        max(support.least_share - 0.05, 0.0),
    )
    earlier = earlier or own
    return Support(*(pick(a, b) for pick, a, b in zip((min, max, max, min), own, earlier, strict=True)))
