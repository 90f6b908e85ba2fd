"""The wide gaps between a table's rows, such as that between a gas and a liquid, where nothing is known."""

import math
from collections.abc import Iterator, Mapping
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.stats import hypergeom

from equations.model.domain import Limit
from equations.model.tree import Floats, Tree

_MOST_GAPS = 3  # along one input
_NARROWEST = 0.2  # of the input's range
_WIDER_THAN_STEPS = 3.0  # times every ordinary step between neighbouring values
_LEAST_SWEPT = 0.05  # of the range: rows that fill less are repeats at a few levels, as on any grid
_FEWEST_BESIDE = 3  # values on each side of a gap that shows on one scale only
_LEAST_FACTOR = 20  # across a gap that shows only logarithmically
_CHANCE = 1e-5  # that two independent inputs leave such a hole
_SLICES = 8
_MOST_SLICED_INPUTS = 6


class Hole(NamedTuple):
    """No row has `name` strictly between `low` and `high`, while `other` is strictly within `between`."""

    name: str
    low: float
    high: float
    other: str | None = None
    between: tuple[float, float] = (-math.inf, math.inf)

    def holds(self, columns: Mapping[str, Floats]) -> NDArray[np.bool_]:
        x, y = columns[self.name], columns[self.other or self.name]
        return (self.low < x) & (x < self.high) & (self.between[0] < y) & (y < self.between[1])

    def limit(self, top: float, choice: int | None) -> Limit:
        """Inside the hole the input must be at most `low`, and elsewhere at most `top`, its largest value."""
        edges = [(self.name, "<", self.high)]
        edges += [
            (self.other, sign, edge)
            for sign, edge in zip("><", self.between, strict=True)
            if self.other and math.isfinite(edge)
        ]
        bound: Tree = self.low
        for name, sign, edge in edges:
            bound = ["where", [sign, name, edge], bound, top]
        reason = f"the data have no rows with {self.name} between {self.low:.4g} and {self.high:.4g}"
        return Limit(self.name, "<=", bound, reason + f" at such {self.other}" * bool(self.other), choice)


def find_holes(columns: Mapping[str, Floats]) -> list[Hole]:
    """The gaps along each input, and those that open over only a part of another input's range."""
    holes = [Hole(name, *gap) for name, column in columns.items() for gap in _gaps(column)]
    if len(columns) > _MOST_SLICED_INPUTS:
        return holes
    partial = [hole for pair in permutations(columns, 2) for hole in _sliced_holes(columns, *pair)]
    # The largest first, and no hole that adds little to those kept.
    shares = np.random.default_rng(0).random((len(columns), 4000))
    probes = {
        name: x.min() + np.ptp(x) * share for (name, x), share in zip(columns.items(), shares, strict=True)
    }
    free = ~np.any([np.zeros(shares.shape[1], bool), *(hole.holds(probes) for hole in holes)], axis=0)
    while partial:
        best = max(partial, key=lambda hole: (free & hole.holds(probes)).sum())
        if (free & best.holds(probes)).mean() < 0.01:
            break
        holes.append(best)
        free &= ~best.holds(probes)
    return holes


def _sliced_holes(columns: Mapping[str, Floats], name: str, other: str) -> Iterator[Hole]:
    order = np.argsort(columns[name])
    x, y = columns[name][order], columns[other][order]
    edges = np.unique(np.quantile(y, np.linspace(0, 1, _SLICES + 1)))
    for bottom, top in combinations(edges, 2):
        inside = x[(bottom <= y) & (y <= top)]
        for low, high in _gaps(inside):
            # Grow the slice until a row closes the gap.
            closing = y[(low < x) & (x < high)]
            between = (
                closing[closing < bottom].max(initial=-np.inf),
                closing[closing > top].min(initial=np.inf),
            )
            if hypergeom.pmf(0, len(x), len(closing), len(inside)) < _CHANCE:
                yield Hole(name, low, high, other, (float(between[0]), float(between[1])))


def _gaps(column: Floats) -> list[tuple[float, float]]:
    """Steps that stand out both evenly and logarithmically, or on one scale between two groups of values."""
    values = np.unique(column)
    first = int(np.searchsorted(values, 0, side="right"))
    even, swept = _wide_steps(values)
    # A zero may come before values that are spread logarithmically, but no more than that.
    steps, swept_in_log = _wide_steps(np.log(values[first:])) if first <= 1 else (even, swept)
    logarithmic = {step + first for step in steps} if first <= 1 else steps
    if max(swept, swept_in_log) < _LEAST_SWEPT:
        return []
    grouped = {
        step for step in even | logarithmic if _FEWEST_BESIDE <= step + 1 <= len(values) - _FEWEST_BESIDE
    }
    grouped = {step for step in grouped if step in even or values[step + 1] > _LEAST_FACTOR * values[step]}
    return [(float(values[step]), float(values[step + 1])) for step in sorted(even & logarithmic | grouped)]


def _wide_steps(values: Floats) -> tuple[set[int], float]:
    """Their positions, and the share of the range that is left. Wide steps in a row are a coarse grid."""
    shares = np.diff(values) / np.ptp(values) if len(values) else values
    widest = np.argsort(-shares)[: _MOST_GAPS + 1]
    for count in range(len(widest) - 1, 0, -1):
        steps, ordinary = np.sort(widest[:count]), shares[widest[count]]
        if shares[steps].min() >= max(_NARROWEST, _WIDER_THAN_STEPS * ordinary) and 1 not in np.diff(steps):
            return set(steps.tolist()), 1 - shares[steps].sum()
    return set(), 0.0
