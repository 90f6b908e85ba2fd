"""The region that a table's rows support: their ranges, with the empty corners cut off."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from itertools import combinations

import numpy as np
from scipy.spatial import ConvexHull, QhullError

from equations.model.domain import Domain, Limit
from equations.model.form import Variable
from equations.model.tree import Floats
from fitting.gaps import find_holes
from fitting.metrics import significant
from fitting.sample import Sample

REASON = "the data end there"
# A cut costs every scalar call a comparison, so only those that remove a real share of the box are kept.
_MOST_CUTS_PER_PAIR = 4
_SMALLEST_CUT = 0.015
_WIDEST_SPAN = 1e4
_GRID = np.stack(np.meshgrid(*2 * [np.linspace(0, 1, 65)])).reshape(2, -1).T


def supported_domain(inputs: tuple[Variable, ...], sample: Sample) -> Domain:
    """Every row lies inside. An input with choices gets a region per choice that has rows."""
    numeric = [variable.name for variable in inputs if not variable.choices]
    selector = Domain(inputs, ()).selector
    if selector is None:
        return Domain(inputs, tuple(_limits(numeric, sample, None)))
    limits = []
    for index, choice in enumerate(selector.choices):
        if len(rows := sample[sample.inputs[selector.name] == index]):
            limits += _limits(numeric, rows, index)
        else:
            limits.append(Limit(selector.name, "<", 0, f"the data have no rows for {choice}", index))
    return Domain(inputs, tuple(limits))


def domain_without_gaps(inputs: tuple[Variable, ...], sample: Sample) -> Domain:
    """The supported domain less the wide gaps between the rows, for a form that knows no physics there."""
    domain = supported_domain(inputs, sample)
    selector, limits = domain.selector, list(domain.limits)
    for choice in range(len(selector.choices)) if selector else [None]:
        if len(rows := sample[sample.inputs[selector.name] == choice] if selector else sample):
            holes = find_holes({v.name: rows.inputs[v.name] for v in inputs if not v.choices})
            limits += [hole.limit(domain.bounds(hole.name, choice)[1], choice) for hole in holes]
    return Domain(inputs, tuple(limits))


def _outward(number: float, upward: bool, digits: int = 3) -> float:
    rounding = ROUND_CEILING if upward else ROUND_FLOOR
    return float(Context(prec=digits, rounding=rounding).plus(Decimal(repr(float(number)))))


def _limits(names: list[str], sample: Sample, choice: int | None) -> list[Limit]:
    limits = []
    for name in names:
        column = sample.inputs[name]
        # A narrow range far from zero needs more digits, or rounding would widen it several times.
        spread = np.ptp(column) / np.abs(column).max() if np.ptp(column) else 1e-12
        digits = 3 + max(0, int(-np.log10(spread)))
        limits.append(Limit(name, ">=", _outward(column.min(), False, digits), REASON, choice))
        limits.append(Limit(name, "<=", _outward(column.max(), True, digits), REASON, choice))
    for first, second in combinations(names, 2):
        x, y = sample.inputs[first], sample.inputs[second]
        for is_upper, slope in _cuts(x, y):
            offsets, margin = x - slope * y, 1e-3 * np.ptp(x)
            offset = offsets.max() + margin if is_upper else offsets.min() - margin
            bound = ["+", ["*", slope, second], _outward(offset, is_upper, 5)]
            limits.append(Limit(first, "<=" if is_upper else ">=", bound, REASON, choice))
    return limits


def _cuts(x: Floats, y: Floats) -> list[tuple[bool, float]]:
    """The hull's edges that remove most of the box, as (bounds x from above, dx/dy)."""
    if not np.ptp(x) or not np.ptp(y):
        return []
    points = np.column_stack([(x - x.min()) / np.ptp(x), (y - y.min()) / np.ptp(y)])
    try:
        edges = ConvexHull(points).equations
    except QhullError:
        # The rows lie on one diagonal of the box, and support only that.
        slope = significant(np.polyfit(y, x, 1)[0], 6)
        return [(True, slope), (False, slope)]
    removes = _GRID @ edges[:, :2].T + edges[:, 2] > 1e-9
    cuts = []
    for _ in range(_MOST_CUTS_PER_PAIR):
        best = int(np.argmax(removes.sum(axis=0)))
        if removes[:, best].mean() < _SMALLEST_CUT:
            break
        normal_x, normal_y, _ = edges[best]
        cuts.append((bool(normal_x > 0), significant(-normal_y / normal_x * np.ptp(x) / np.ptp(y), 4)))
        removes &= ~removes[:, [best]]
    return cuts


def spread_over(domain: Domain, count: int) -> dict[str, Floats]:
    """Up to `count` states inside a domain, always the same, spread evenly and logarithmically."""
    random, draws = np.random.default_rng(0), 10 * count
    states = {}
    for variable in domain.inputs:
        low, high = (0, len(variable.choices)) if variable.choices else domain.bounds(variable.name)
        fraction = np.where(
            random.random(draws) < 0.5, random.random(draws), 10 ** random.uniform(-4, 0, draws)
        )
        column = low + min(high - low, _WIDEST_SPAN) * fraction
        states[variable.name] = np.floor(column) if variable.choices else column
    rows = np.flatnonzero(domain.contains(states))[:count]
    return {name: column[rows] for name, column in states.items()}
