"""The regressions over many fluids that predict one fluid's parameters."""

from collections.abc import Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from equations.model.tree import Floats
from equations.si.fluid import routes, samples
from equations.si.fluid.mapping import ZEROS
from equations.si.fluid.model import GAS_SHARE, LIQUID_SHARE
from equations.si.fluid.regression import Rows, minimise, predict, slopes, softened, to_parameters, with_steps
from fitting.fluids.population import Member

# How far one descriptor may be expected to move each parameter.
_DENSE = ZEROS._replace(sigma=0.02, epsilon=0.15, lambda_r=0.1, factor=0.3, activation=0.3, curvature=0.1)
_WIDTHS = {"diffusion": _DENSE._replace(packing=0.6)}
_WIDTHS["viscosity"] = _WIDTHS["diffusion"]._replace(bulge=0.2, gas_sigma=0.05, gas_epsilon=0.15)
_WIDTHS["thermal_conductivity"] = _WIDTHS["viscosity"]._replace(eucken=0.2)
_NOISE, _DISTANCE, _ROWS_PER_FLUID = 0.05, 0.005, 4
_OTHERS = 0.1
_RIDGE = 0.1


def stokes_einstein(members: Sequence[Member]) -> list[float]:
    """The weights of ln(D η / (k T n^⅓)), from the liquids with measured D and a published viscosity."""
    terms, targets, weights = [], [], []
    for member in members:
        rows = _with_viscosity(member)
        terms.append(np.tile(routes.stokes_einstein_terms(member.constants), (len(rows), 1)))
        targets.append(np.log(rows.value))
        weights.append(np.full(len(rows), 1 / max(len(rows), 4) ** 0.5))
    matrix, target, weight = np.vstack(terms), np.concatenate(targets), np.concatenate(weights)
    ridge = _RIDGE * np.eye(matrix.shape[1])[1:]
    robust = np.ones(len(target))
    for _ in range(20):  # Reweighted least squares, for the same loss as `softened`.
        scale = weight * robust
        solution = np.linalg.lstsq(
            np.vstack([matrix * scale[:, None], ridge]), np.append(target * scale, ridge[:, 0])
        )[0]
        robust = (1 + ((matrix @ solution - target) / _NOISE) ** 2) ** -0.25
    return list(solution.tolist())


def _with_viscosity(member: Member) -> Rows:
    """The measured rows with D η / (k T n^⅓) as their value, where the saturated liquid's η is published."""
    published, rows = member.published["viscosity"][0], member.measured
    liquid = published[(samples.shares(member.eos, published) > 0.5) & (published.P < 1e7)]
    liquid = liquid[np.argsort(liquid.T)]
    if not len(liquid):
        return rows[:0]
    rows = rows[(liquid.T[0] <= rows.T) & (liquid.T[-1] >= rows.T) & (rows.P < 1e6)]
    viscosity = np.exp(np.interp(-1 / rows.T, -1 / liquid.T, np.log(liquid.value)))
    return replace(rows, value=rows.value / routes.stokes_einstein_unit(replace(rows, value=viscosity)))


def training_rows(member: Member, quantity: str, ratio_weights: Sequence[float]) -> Rows:
    """Measured diffusion is nearly all at 1 atm; the viscosity supplies the hot and compressed liquid."""
    constants = member.constants
    if quantity != "diffusion":
        rows = member.published[quantity][0]
    else:
        rows = routes.stokes_einstein_rows(member.eos, member.published["viscosity"][0], ratio_weights)
        rows = Rows.join(member.measured, rows)
    # These have no value; they only keep the critical region inside the domain.
    critical = samples.rows_at(member.eos, samples.critical_points(member.eos), lambda T: 1.0)
    rows = Rows.join(rows, replace(critical, value=critical.value * np.nan))
    if constants.hydrogen_bonds:  # Their liquids are refused, and would only pull on the others'.
        return rows[samples.shares(member.eos, rows) <= GAS_SHARE]
    return rows


def parameter_weights(
    members: Sequence[Member], quantity: str, ratio_weights: Sequence[float], *, small: bool = False
) -> list[list[float]]:
    """The matrix that turns descriptors into the shift of each parameter from corresponding states.

    With `small` it is for small molecules, and the others only steady it.
    """
    parts = [(member, training_rows(member, quantity, ratio_weights)) for member in members]
    parts = [(member, rows) for member, rows in parts if len(rows)]
    counts = [len(rows) for _, rows in parts]

    def per_row(values: Any) -> Floats:
        return np.repeat(np.array(list(values), dtype=float), counts, axis=0)

    rows = Rows.join(*(rows for _, rows in parts))
    names = ("molar_mass", "mapping_T", "liquid_density")
    constants: Any = SimpleNamespace(**{n: per_row(getattr(m.constants, n) for m, _ in parts) for n in names})
    descriptors = per_row(member.constants.descriptors() for member, _ in parts)
    base = per_row(routes.corresponding_states(member.constants) for member, _ in parts).T
    weight = per_row(min(1.0, _ROWS_PER_FLUID / count) ** 0.5 for count in counts)
    if small:
        weight *= per_row(
            1.0 if routes.family(m.constants) == "small" and quantity in m.tests else _OTHERS
            for m, _ in parts
        )
    heat: Any = 0.0
    if quantity == "thermal_conductivity":
        heat = np.concatenate([member.eos.internal_heat(own.T) for member, own in parts])
    widths = np.array(_WIDTHS[quantity], dtype=float)
    free, target = widths > 0, np.log(rows.value)
    dilute = np.concatenate([samples.shares(member.eos, own) for member, own in parts]) < LIQUID_SHARE

    def matrix(x: Floats) -> Floats:
        weights = np.zeros((len(widths), descriptors.shape[1]))
        weights[free] = x.reshape(np.count_nonzero(free), -1) * widths[free, None]
        return weights

    def linearise(x: Floats) -> tuple[Floats, Floats]:
        p = to_parameters(with_steps(base + matrix(x) @ descriptors.T, free))
        values, distance = predict(quantity, p, constants, rows, heat)
        distance = distance + dilute * routes.excess_attraction(p, constants) * (quantity != "diffusion")
        residuals, jacobians = [x], [np.eye(len(x))]
        for stepped in (
            weight * softened(np.nan_to_num(values - target) / _NOISE),
            weight * softened(distance / _DISTANCE),
        ):
            active = stepped.any(axis=0)
            by_parameter = slopes(stepped[:, active]) * widths[free]
            residuals.append(stepped[0, active])
            jacobians.append((by_parameter[:, :, None] * descriptors[active, None, :]).reshape(-1, len(x)))
        # The triangular factor has the same least-squares problem in a few dozen rows.
        stacked = np.column_stack([np.vstack(jacobians), np.concatenate(residuals)])
        factor: Any = np.linalg.cholesky(stacked.T @ stacked).T
        return factor[:, -1], factor[:, :-1]

    solution = minimise(linearise, np.zeros(np.count_nonzero(free) * descriptors.shape[1]), 2e-3)
    return list(matrix(solution).tolist())
