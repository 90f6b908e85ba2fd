"""Where each of CoolProp's correlations can be trusted, judged by the other sources and by the Mie forms."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from equations.model.tree import Floats
from equations.si.fluid.correlations import Side
from equations.si.fluid.eos import EquationOfState
from equations.si.fluid.model import GAS_SHARE, GLASSY, Model
from equations.si.fluid.reference import RAMP, Trust
from equations.si.fluid.regression import Rows
from equations.si.fluid.samples import SIDES, Point, rows_at
from equations.si.fluid.shaping import Shaper
from equations.si.fluid.state import State
from fitting.fluids.population import Member

# In the logarithm. A liquid's grows at both ends of its range, where the handbooks scatter.
_TOLERANCE = {"viscosity": 0.06, "thermal_conductivity": 0.08}
_PRESSURES = 1e6 * np.array([20, 30, 50, 70, 100, 150, 200, 300, 400, 600, 1000, 2200])
# The Mie forms may differ from a sound correlation by so much, and by so much more for each 100 MPa.
_DENSE_TOLERANCE, _PER_P = 0.12, 0.08
_EVERY_PRESSURE = 1e12
_TEST_STATES = 20


def _read(eos: EquationOfState, quantity: str, rows: Rows) -> Floats:
    """The correlation at these states, or NaN."""
    values = []
    for T, density in zip(rows.T.tolist(), rows.density.tolist(), strict=True):
        (eos.at_gas_density if density < eos.critical_density else eos.at_density)(T, density)
        values.append(eos.read(quantity))
    return np.array(values)


def _fails_in_gas(eos: EquationOfState, quantity: str, T: float) -> bool:
    """Some correlations do not converge in parts of the gas."""
    points: list[Point] = [
        (near, eos.at_pressure, x * min(eos.condensing_pressure(near), eos.constants.Pc))
        for near in (T, 1.04 * T, 1.08 * T)
        for x in np.geomspace(1e-4, 0.8, 6)
    ]
    gas = rows_at(eos, points)
    return bool(np.isnan(_read(eos, quantity, gas)).any())


def trust_by(member: Member, quantity: str, others: Mapping[Side, Rows]) -> Trust:
    """Full weight where the correlation agrees with `others`, falling to none before it stops agreeing.

    A fit to REFPROP is enough to bear it out against the handbooks, which often share one old source.
    """
    grid, tables = member.grid, {}
    for side, rows in others.items():
        own, reduced_T = np.log(_read(grid.eos, quantity, rows)), rows.T / grid.eos.constants.Tc
        ends = 3 * np.maximum(0.5 / reduced_T - 1, 0) + 6 * np.maximum(reduced_T - 0.75, 0)
        agrees = np.abs(own - np.log(rows.value)) <= _TOLERANCE[quantity] * (1 + ends * (side == "liquid"))
        for peer in (each.rows for each in member.published[quantity][side] if each.source == "REFPROP"):
            there = np.interp(np.log(rows.T), np.log(peer.T), np.log(peer.value), np.nan, np.nan)
            agrees |= np.abs(own - there) <= _TOLERANCE[quantity] / 2
        if side == "gas":
            agrees[:-1] &= grid.has_sound_slope(quantity, side, replace(rows, value=np.exp(own)))
            agrees &= np.array([not _fails_in_gas(grid.eos, quantity, T) for T in rows.T], dtype=bool)
        elif 2 * agrees.sum() < len(agrees):  # One that is wrong for most of the liquid is right by chance.
            agrees[:] = False
        beside = np.pad(agrees, 1, constant_values=True)
        weights = beside[:-2] & agrees & beside[2:]
        # A quantum liquid has nothing to be checked against.
        at_nodes = (
            np.interp(grid.nodes[side], rows.T, weights) if len(rows) else np.ones(len(grid.nodes[side]))
        )
        tables[side] = grid.table(side, weight=at_nodes.round())
    # With hydrogen bonds, the forms give no dense gas to pass to.
    gas_share = GAS_SHARE if member.constants.hydrogen_bonds else 0.2
    return Trust(tables["gas"], tables["liquid"], _EVERY_PRESSURE, gas_share)


def trust_of(member: Member, model: Model) -> Trust:
    """Against the consensus that the model follows, and up to the pressure at which the two part."""
    grid, shaper, quantity = member.grid, Shaper(member.grid), model.quantity
    courses = shaper.courses(model)
    agreed = {side: replace(grid.at_nodes[side], value=np.exp(courses[side].log_value)) for side in SIDES}
    trust = trust_by(member, quantity, agreed)
    return replace(trust, max_pressure=_highest_pressure(member, model, trust))


def _highest_pressure(member: Member, model: Model, trust: Trust) -> float:
    """Within its range the correlation may differ much from the forms; beyond, it must follow their rise."""
    eos, grid, shaper = member.eos, member.grid, Shaper(member.grid)
    has_forms = grid.is_classical and not member.constants.hydrogen_bonds
    temperatures = [*grid.at_nodes["liquid"].T[::-2], 1.3 * member.constants.Tc]
    handover = min(_PRESSURES[0], eos.trusted_pressure)
    for P in _PRESSURES[eos.max_pressure >= _PRESSURES]:
        rows = _trusted(member, trust, rows_at(eos, [(T, eos.at_pressure, P) for T in temperatures]))
        lower = rows_at(eos, [(T, eos.at_pressure, (1 - RAMP) * P) for T in rows.T])
        if len(lower) < len(rows):  # Cold water is ice at the lower pressure.
            continue
        own, own_lower = (np.log(_read(eos, model.quantity, x)) for x in (rows, lower))
        forms, forms_lower = (shaper.course(model, x).log_value for x in (rows, lower))
        inside = (shaper.mie(model.quantity, model.parameters, rows)[1] == 0) & has_forms
        in_range, gaps = eos.trusted_pressure >= P, np.abs(own - forms)
        gaps *= ~(in_range & (GLASSY * member.constants.Tc > rows.T))  # There the forms are the worse guide.
        tolerance = (_DENSE_TOLERANCE + _PER_P * P / 1e8) * (3 if in_range else 1)
        parted = np.isnan(gaps) | ((gaps > tolerance) & (inside | (has_forms and not in_range)))
        if (parted | (has_forms & (own < own_lower))).any():
            return float(handover)
        # The passage from one to the other must not undo the rise with pressure.
        if np.all(gaps <= 0.03 + 0.5 * np.abs(forms - forms_lower)) or not has_forms:
            handover = P
    return _EVERY_PRESSURE


def _trusted(member: Member, trust: Trust, rows: Rows) -> Rows:
    state = State.of(member.eos, rows.T, rows.P, rows.density)
    return rows[trust.weight(state, member.grid.shares(rows)) > 0.99]


def sound_rows(member: Member, quantity: str, points: list[Point]) -> Rows:
    """CoolProp's correlation at those of the points where the other sources bear it out."""
    eos = member.eos
    if not eos.reference(quantity):
        return Rows.of([])
    rows = rows_at(eos, points, lambda T: eos.read(quantity))
    rows = rows[1.001 * max(eos.trusted_pressure, 3e7) >= rows.P]
    return _trusted(member, _by_medians(member, quantity), rows)


@cache
def _by_medians(member: Member, quantity: str) -> Trust:
    return trust_by(member, quantity, member.medians[quantity])


def test_points(eos: EquationOfState) -> list[Point]:
    """Random states, a third each liquid, gas and supercritical."""
    Tc, rng, points = eos.constants.Tc, np.random.default_rng(0), list[Point]()
    for u, v in rng.random((_TEST_STATES, 2)):
        T = eos.coldest + u * (0.95 * Tc - eos.coldest)
        squeeze = min(5e7, eos.trusted_pressure) * v**3
        points.append((T, eos.at_pressure, eos.saturated(T, 0)[0] * 1.01 + squeeze))
    if eos.constants.mapping_T > 1.1 * Tc:  # Hydrogen and helium, where they are classical.
        Tc, points = 250.0, []
    hottest = max(min(2 * Tc, eos.hottest / 1.5), 1.1 * Tc)
    for u, v in rng.random((_TEST_STATES, 2)):
        T = max(eos.coldest, 0.6 * Tc) * (1 - u) + u * hottest
        points.append(
            (T, eos.at_pressure, 0.95 * min(eos.condensing_pressure(T), eos.constants.Pc) * 0.01**v)
        )
    for u, v in rng.random((_TEST_STATES, 2)):
        points.append(
            (1.05 * Tc * (1 - u) + u * hottest, eos.at_density, (0.3 + 1.9 * v) * eos.critical_density)
        )
    return points
