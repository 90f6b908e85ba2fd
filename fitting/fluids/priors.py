"""The regressions over many fluids that predict one fluid's parameters."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np

from equations.model.tree import Floats
from equations.si.elementwise import Values
from equations.si.fluid import stokes
from equations.si.fluid.mapping import ZEROS, corresponding_states
from equations.si.fluid.model import LIQUID_SHARE, Model
from equations.si.fluid.properties import CORRELATED
from equations.si.fluid.regression import (
    Rows,
    minimise,
    predict,
    slopes,
    softened,
    to_parameters,
    to_vector,
    with_steps,
)
from equations.si.fluid.routes import family
from equations.si.fluid.samples import COMPRESSED
from equations.si.fluid.shaping import Shaper, excess_attraction
from fitting.fluids import soundness
from fitting.fluids.population import Member

# How far one descriptor may be expected to move each parameter.
_DENSE = ZEROS._replace(sigma=0.02, epsilon=0.15, lambda_r=0.1, factor=0.3, activation=0.3, curvature=0.1)
_WIDTHS = {"viscosity": _DENSE._replace(packing=0.6, bulge=0.2, gas_sigma=0.05, gas_epsilon=0.15)}
_WIDTHS["thermal_conductivity"] = _WIDTHS["viscosity"]._replace(eucken=0.2)
_NOISE, _DISTANCE, _ROWS_PER_FLUID = 0.05, 0.005, 4
_OTHERS, _COMPRESSED = 0.1, 3.0
_RIDGE = 0.6


def shape_evidence(member: Member, viscosity: Model, diffusion: Rows) -> Floats:
    """For each row of the liquid: its weight, the logarithm of its shape's factor, and that one's terms."""
    rows = diffusion[member.grid.shares(diffusion) > LIQUID_SHARE]
    plain, terms = stokes.spherical_diffusion(Shaper(member.grid), viscosity, rows)
    # A fluid counts for more with more rows, up to a few.
    return np.column_stack([np.full(len(rows), max(len(rows), 3) ** -0.5), np.log(rows.value) - plain, terms])


def shape_weights(evidence: Sequence[Floats]) -> list[float]:
    weight, target, *terms = np.vstack(evidence).T
    matrix, robust = np.column_stack(terms), np.ones(len(target))
    ridge = _RIDGE * np.eye(len(terms))[1:]
    for _ in range(20):  # Reweighted least squares, for the same loss as `softened`.
        scale = weight * robust
        stacked = np.vstack([matrix * scale[:, None], ridge])
        solution = np.linalg.lstsq(stacked, np.append(target * scale, ridge[:, 0]))[0]
        robust = (1 + ((matrix @ solution - target) / _NOISE) ** 2) ** -0.25
    return list(solution.tolist())


@cache
def training_rows(member: Member, quantity: str) -> Rows:
    """The sources' median at the usual temperatures, and CoolProp's dense fluid. None without the gas."""
    (gas, liquid), Tc = member.medians[quantity].values(), member.constants.Tc
    gas = gas[(max(0.55 * Tc, 150 * (not member.grid.is_classical)) <= gas.T) & (max(1.6 * Tc, 700) >= gas.T)]
    # Hydrogen bonds set a liquid's viscosity, and would only pull on the others' weights.
    if not len(gas) or (member.constants.hydrogen_bonds and quantity == "viscosity"):
        return gas
    dense = soundness.sound_rows(member, quantity, member.grid.dense_points)
    return Rows.join(gas, liquid[(0.3 * Tc <= liquid.T) & (liquid.value < 2)], dense)


def all_weights(members: Sequence[Member]) -> dict[str, list[list[float]]]:
    weights = {}
    for quantity in CORRELATED:
        parts = [(member, rows) for member in members if len(rows := training_rows(member, quantity))]
        # Rows without a value only keep the critical region inside the domain.
        parts = [
            (
                member,
                Rows.join(rows, replace(member.grid.critical, value=member.grid.critical.value * np.nan)),
            )
            for member, rows in parts
        ]
        weights[quantity] = _parameter_weights(parts, quantity, small=False)
        weights[f"{quantity}, small"] = _parameter_weights(parts, quantity, small=True)
    return weights


def _saturated_partners(rows: Rows, fluids: Floats) -> np.ndarray:
    """For a compressed row, the index of the first of its fluid at its temperature; for another, its own."""
    first: dict[tuple[float, float], int] = {}
    partners = [first.setdefault(key, row) for row, key in enumerate(zip(fluids, rows.T, strict=True))]
    return np.where(np.isin(rows.P, COMPRESSED), partners, np.arange(len(rows)))


def _parameter_weights(parts: Sequence[tuple[Member, Rows]], quantity: str, small: bool) -> list[list[float]]:
    """The matrix that turns descriptors into the shift of each parameter from corresponding states.

    With `small` it is for small molecules, and the others only steady it.
    """
    counts = [len(rows) for _, rows in parts]

    def per_row(values: Iterable[Values]) -> Floats:
        return np.repeat(np.array(list(values), dtype=float), counts, axis=0)

    rows = Rows.join(*(rows for _, rows in parts))
    names = ("molar_mass", "mapping_T", "liquid_density")
    constants: Any = SimpleNamespace(**{n: per_row(getattr(m.constants, n) for m, _ in parts) for n in names})
    descriptors = per_row(member.constants.descriptors() for member, _ in parts)
    base = per_row(to_vector(corresponding_states(member.constants)) for member, _ in parts).T
    weight = per_row(min(1.0, _ROWS_PER_FLUID / count) ** 0.5 for count in counts)
    if small:
        weight *= per_row(
            1.0 if family(m.constants) == "small" and m.eos.reference(quantity) else _OTHERS for m, _ in parts
        )
    heat: Values = 0.0
    if quantity == "thermal_conductivity":
        heat = np.concatenate([member.eos.internal_heat(own.T) for member, own in parts])
    widths = np.array(_WIDTHS[quantity], dtype=float)
    free, target = widths > 0, np.log(rows.value)
    dilute = np.concatenate([member.grid.shares(own) for member, own in parts]) < LIQUID_SHARE
    # A liquid's own level is found otherwise, so its compressed rows teach only the effect of pressure.
    saturated = _saturated_partners(rows, per_row(range(len(parts))))
    is_compressed = saturated != np.arange(len(rows))
    weight = weight * np.where(is_compressed, _COMPRESSED, 1.0)

    def matrix(x: Floats) -> Floats:
        weights = np.zeros((len(widths), descriptors.shape[1]))
        weights[free] = x.reshape(np.count_nonzero(free), -1) * widths[free, None]
        return weights

    def linearise(x: Floats) -> tuple[Floats, Floats]:
        p = to_parameters(with_steps(base + matrix(x) @ descriptors.T, free))
        values, distance = predict(quantity, p, constants, rows, heat)
        distance = distance + dilute * excess_attraction(p, constants)
        misses = np.nan_to_num(values - target)
        misses = misses - is_compressed * misses[:, saturated]
        residuals, jacobians = [x], [np.eye(len(x))]
        for stepped in (
            weight * softened(misses / _NOISE),
            weight * softened(distance / _DISTANCE),
        ):
            active = stepped.any(axis=0)
            by_parameter = slopes(stepped[:, active]) * widths[free]
            residuals.append(stepped[0, active])
            jacobians.append((by_parameter[:, :, None] * descriptors[active, None, :]).reshape(-1, len(x)))
        # The triangular factor has the same least-squares problem in a few dozen rows.
        stacked = np.column_stack([np.vstack(jacobians), np.concatenate(residuals)])
        factor: Values = np.linalg.cholesky(stacked.T @ stacked).T
        return factor[:, -1], factor[:, :-1]

    solution = minimise(linearise, np.zeros(np.count_nonzero(free) * descriptors.shape[1]), 2e-3)
    return list(matrix(solution).tolist())
