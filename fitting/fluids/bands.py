"""The routes' bands, from their held-out errors."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy.optimize import brentq, minimize

from equations.model.tree import Floats
from equations.si.elementwise import Flags
from equations.si.fluid.model import by_zone
from equations.si.fluid.routes import Errors

_FEWEST_FLUIDS = 8
_MOST_ROWS = 20  # A fluid with more rows than this counts for no more.
_T_QUANTILE = 2.78  # Of 95 %, with four degrees of freedom.
# The fields that are scaled together, and the dense shares of the rows that they must cover.
_ZONES = {("liquid", "per_T", "hot"): (0.8, 1.0), ("gas",): (-1.0, 0.02), ("middle",): (0.02, 0.8)}


def fit_widths(
    spreads: Callable[[Floats], Floats],
    start: Sequence[float],
    rows: pd.DataFrame,
    level: float,
    groups: Sequence[tuple[Flags, Flags]],
) -> Floats:
    """The numbers that `spreads` takes, in the proportions that a Student's t fits best.

    Each of `groups` picks some numbers and some rows: those are then scaled to cover `level` of these.
    """
    error, first = rows["error"].abs().to_numpy(), np.log(start)
    weights = np.minimum(1, _MOST_ROWS / rows.groupby("fluid")["error"].transform("size").to_numpy())

    def loss(x: Floats) -> float:
        scale = spreads(np.exp(x)) / _T_QUANTILE
        # A fluid's rows err together, so the start counts for more than it would against independent rows.
        prior = 5 * np.sum((x - first) ** 2)
        return float(weights @ (np.log(scale) + 2.5 * np.log1p((error / scale) ** 2 / 4)) + prior)

    def shortfall(shift: float, numbers: Flags, chosen: Flags) -> float:
        inside = error <= spreads(np.exp(best + shift * numbers))
        return level - float(np.average(inside, weights=weights * chosen))

    best = minimize(loss, first, method="L-BFGS-B", options={"ftol": 1e-6}).x
    for group in groups:
        if group[0].any() and group[1].any() and shortfall(-1.0, *group) > 0 > shortfall(3.0, *group):
            best += group[0] * brentq(shortfall, -1.0, 3.0, args=group, xtol=1e-3)
    return np.exp(best)


def _calibrate(rows: pd.DataFrame, start: Errors, free: Sequence[str], level: float) -> Errors:
    share, reduced_T, harder, own = (
        rows[name].to_numpy() for name in ("share", "reduced_T", "harder", "own")
    )

    def errors(numbers: Floats) -> Errors:
        return start._replace(**dict(zip(free, numbers.tolist(), strict=True)))

    def spreads(numbers: Floats) -> Floats:
        each = errors(numbers)
        added = by_zone(share, each.along("gas", reduced_T), each.middle, each.along("liquid", reduced_T))
        return np.sqrt(own**2 + added**2 + (share * each.per_P * harder) ** 2)

    groups = [
        (np.isin(free, names), (low < share) & (share <= high)) for names, (low, high) in _ZONES.items()
    ]
    return errors(fit_widths(spreads, [getattr(start, name) for name in free], rows, level, groups))


def calibrate(
    kind: str, rows: pd.DataFrame, start: Errors, free: Sequence[str], level: float
) -> dict[str, Errors]:
    """The band of this kind, and that of each family that has enough fluids.

    `rows` are those of `validation.compare`, for models that lacked this kind of band.
    """
    rows = rows.dropna()
    found = {kind: _calibrate(rows, start, free, level)}
    for family, own in rows.groupby("family"):
        if own["fluid"].nunique() >= _FEWEST_FLUIDS:
            found[f"{kind}, {family}"] = _calibrate(own, found[kind], free, level)
    return found
