"""The routes' bands, from their held-out errors."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.optimize import brentq, minimize

from equations.model.tree import Floats
from equations.si.fluid.model import Errors
from equations.si.fluid.properties import CORRELATED
from fitting.fluids.population import FOLDS, Member
from fitting.fluids.validation import disagreements

LEVEL = 0.95
# A band is for the true value. A measurement has an error of its own, so fewer of them need lie inside.
_LEVEL_OF_MEASUREMENTS = 0.915
# A fit's own scatter counts this many times in its band.
SCATTER = 1.8
_FAMILIES = ("small", "other", "hydrogen bonds")
_FEWEST_FLUIDS = 5
_MOST_ROWS = 20  # A fluid with more rows than this counts for no more.
# No data here test the self-diffusion of a gas or of a fluid near its critical density. The viscosity's
# errors stand in, with this allowance for the step from η to D, which is larger where molecules stick.
_GAS_STEP, _BONDED_GAS_STEP, _MIDDLE_STEP = 0.05, 0.2, 0.1
# Two correlations that agree may share their data, so no reference band is narrower than this.
_LEAST_REFERENCE = {"viscosity": 0.02, "thermal_conductivity": 0.03}
_T_QUANTILE = 2.78  # Of 95 %, with four degrees of freedom.
# The fields that are scaled together, and the dense shares of the rows that they must cover.
_ZONES = {("liquid", "per_T", "per_P"): (0.8, 1.0), ("gas",): (-1.0, 0.02), ("middle",): (0.02, 0.8)}
_START = Errors(0.05, 0.15, 0.15, 0.3, 0.2)


def spreads(errors: Errors, rows: Mapping[str, Floats]) -> Floats:
    """The half-width that a model with these errors gives each row of the table."""
    own = np.hypot(errors.by_zone(rows["share"]), SCATTER * rows["scatter"])
    return errors.widened(own, rows["share"], rows["colder"], rows["harder"])


def columns(table: pd.DataFrame) -> dict[str, Floats]:
    return {name: table[name].to_numpy() for name in ("share", "scatter", "colder", "harder", "error")}


def _calibrate(table: pd.DataFrame, start: Errors, free: Sequence[str]) -> Errors:
    """The `free` fields in the proportions that a Student's t fits best, scaled to cover the level."""
    rows, kind = columns(table), table["kind"].iloc[0]
    level = LEVEL if kind.startswith(CORRELATED) else _LEVEL_OF_MEASUREMENTS
    weights = np.minimum(1, _MOST_ROWS / table.groupby("fluid")["error"].transform("size").to_numpy())
    first = np.log([getattr(start, name) for name in free])

    def errors(x: Floats) -> Errors:
        return start._replace(**dict(zip(free, np.exp(x).tolist(), strict=True)))

    def loss(x: Floats) -> float:
        scale = spreads(errors(x), rows) / _T_QUANTILE
        # A fluid's rows err together, so the start counts for more than it would against independent rows.
        prior = 5 * np.sum((x - first) ** 2)
        return float(weights @ (np.log(scale) + 2.5 * np.log1p((rows["error"] / scale) ** 2 / 4)) + prior)

    def shortfall(shift: float, fields: np.ndarray, zone: np.ndarray) -> float:
        inside = np.abs(rows["error"]) <= spreads(errors(best + shift * fields), rows)
        return level - float(np.average(inside, weights=weights * zone))

    best = minimize(loss, first, method="L-BFGS-B", options={"ftol": 1e-6}).x
    for names, (low, high) in _ZONES.items():
        where = np.isin(free, names), (low < rows["share"]) & (rows["share"] <= high)
        if where[0].any() and where[1].any() and shortfall(-1.0, *where) > 0 > shortfall(3.0, *where):
            best += where[0] * brentq(shortfall, -1.0, 3.0, args=where, xtol=1e-3)
    return errors(best)


def route_errors(table: pd.DataFrame) -> dict[str, Errors]:
    """The bands of the Mie routes, by kind, and by family where it has enough fluids."""
    answered = dict(list(table.dropna().groupby("kind")))
    found: dict[str, Errors] = {}

    def add(kind: str, start: Errors, free: Sequence[str]) -> None:
        rows = answered[kind]
        found[kind] = _calibrate(rows, start, free)
        for family, own in rows.groupby("family"):
            if family == "small" and kind.startswith(CORRELATED):
                own = own[own["in_coolprop"]]  # The handbooks' errors would swamp the route's.
            if own["fluid"].nunique() >= _FEWEST_FLUIDS:
                dense_only_in_data = family == "hydrogen bonds"
                names = [
                    x
                    for x in free
                    if x == "gas" or not dense_only_in_data or (x == "liquid" and "correlated" in kind)
                ]
                found[f"{kind}, {family}"] = _calibrate(own, found[kind], names)

    for quantity in CORRELATED:
        for route in ("predicted", "correlated"):
            add(f"{quantity} {route}", _START, Errors._fields)
    for route in ("predicted", "correlated"):
        add(f"diffusion {route}", found[f"viscosity {route}"], ("liquid", "per_T"))
        for family in _FAMILIES:
            own, viscosity = (
                found.get(f"{name} {route}, {family}", found[f"{name} {route}"])
                for name in ("diffusion", "viscosity")
            )
            step = _BONDED_GAS_STEP if family == "hydrogen bonds" else _GAS_STEP
            found[f"diffusion {route}, {family}"] = own._replace(
                gas=math.hypot(viscosity.gas, step),
                middle=math.hypot(viscosity.middle, _MIDDLE_STEP),
                per_P=viscosity.per_P,
            )
    for kind in ("fitted", "fitted alone"):
        start = Errors(0.05, 0.05, 0.05, 0.3, found["viscosity correlated"].per_P)
        own = _calibrate(answered[kind], start, ("liquid", "per_T"))
        found[kind] = own._replace(gas=own.liquid, middle=own.liquid)
    return found


def held_out_spreads(table: pd.DataFrame) -> pd.Series:
    """Each row's half-width from bands that were calibrated without its fluid."""
    result = pd.Series(np.nan, index=table.index)
    for fold in range(FOLDS):
        errors = route_errors(table[table["fold"] != fold])
        for (kind, family), rows in table[table["fold"] == fold].groupby(["kind", "family"]):
            if own := errors.get(f"{kind}, {family}") or errors.get(str(kind)):
                result[rows.index] = spreads(own, columns(rows))
    return result


def reference_errors(members: Sequence[Member], quantity: str) -> tuple[Errors, dict[str, Errors]]:
    """CoolProp states no uncertainty, so its distance from a handbook's serves: pooled and by CAS."""
    gaps = {
        member.constants.cas: disagreements(member, quantity)
        for member in members
        if quantity in member.tests and quantity in member.independent
    }

    # If both err alike and normally, twice their median distance is the 95 % band of either.
    def errors(by_zone: Mapping[str, Floats], fallback: Errors) -> Errors:
        gas, liquid = (
            max(2 * float(np.median(x)), _LEAST_REFERENCE[quantity]) if len(x) else getattr(fallback, zone)
            for zone, x in by_zone.items()
        )
        return Errors(gas, math.hypot(gas, liquid), liquid)

    pooled = {zone: np.concatenate([own[zone] for own in gaps.values()]) for zone in ("gas", "liquid")}
    overall = errors(pooled, _START)
    return overall, {cas: errors(own, overall) for cas, own in gaps.items()}
