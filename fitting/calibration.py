"""Bands from residuals: regimes in which the error is alike, and its conformal quantiles in each."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.stats import rankdata
from sklearn.tree import DecisionTreeRegressor

from equations.model.band import LEVELS, Band, Ranges, Regime, normal_score, within
from equations.model.tree import Floats
from fitting.metrics import significant
from fitting.sample import Sample

# Both tails of a 95 % band need 39 rows; the rest allows for the regimes being chosen on the same rows.
_FEWEST_REGIME_ROWS = 60
_MOST_REGIMES = 8


def conformal_band(sample: Sample, prediction: Floats, basis: str, chosen: Sequence[Ranges] = ()) -> Band:
    """The band around predictions that never saw their rows. Those of 0 or less are left out.

    The regimes are found from the residuals, unless `chosen` gives ranges that do not overlap.
    """
    usable = np.isfinite(prediction) & (prediction > 0)
    if np.count_nonzero(usable) < 3:
        raise ValueError("the equation gives a positive value at fewer than 3 rows, too few for a band")
    values = {**sample[usable].inputs, "value": prediction[usable]}
    residuals = np.log(sample.target[usable] / prediction[usable])
    regimes = []
    for ranges in chosen or _find_regimes(values, residuals):
        own = residuals[np.full(len(residuals), True) & within(ranges, values)]
        low = tuple(-significant(_upper_edge(-own, level), 4) for level in LEVELS)
        high = tuple(significant(_upper_edge(own, level), 4) for level in LEVELS)
        regimes.append(Regime(describe_ranges(ranges), ranges, len(own), low, high))
    return Band(basis, tuple(regimes))


def _upper_edge(residuals: Floats, level: float) -> float:
    """What a new residual exceeds with probability (1 - level) / 2 at most, and never below 0."""
    ordered, count = np.sort(residuals), len(residuals)
    rank = math.ceil((count + 1) * (1 + level) / 2)
    if rank <= count:
        return max(0.0, ordered[rank - 1])
    # Too few rows for this level: stretch the largest residual as a normal tail would.
    centre, reached = np.median(ordered), (count - 1) / (count + 1)
    return max(0.0, centre + (ordered[-1] - centre) * normal_score(level) / normal_score(reached))


def _find_regimes(values: Mapping[str, Floats], residuals: Floats) -> list[Ranges]:
    """The leaves of a small regression tree on the ranks of the residuals' sign and size."""
    if len(residuals) < 2 * _FEWEST_REGIME_ROWS:
        return [{}]
    names = list(values)
    # The tree works in float32, so it gets each column's ranks and the cuts are mapped back.
    distinct, positions = zip(*(np.unique(values[name], return_inverse=True) for name in names), strict=True)
    ranks = np.column_stack([rankdata(residuals), rankdata(np.abs(residuals))]) / len(residuals)
    model = DecisionTreeRegressor(
        max_leaf_nodes=_MOST_REGIMES,
        min_samples_leaf=max(_FEWEST_REGIME_ROWS, len(residuals) // 50),
        min_impurity_decrease=0.5 / len(residuals),
        random_state=0,
    )
    splits = model.fit(np.column_stack(positions), ranks).tree_

    def leaves(node: int, ranges: Ranges) -> list[Ranges]:
        if splits.children_left[node] < 0:
            return [ranges]
        column, below = splits.feature[node], int(splits.threshold[node])
        name, cut = names[column], _shortest_between(*distinct[column][below : below + 2])
        low, high = ranges.get(name, (None, None))
        left = leaves(splits.children_left[node], {**ranges, name: (low, cut)})
        return left + leaves(splits.children_right[node], {**ranges, name: (cut, high)})

    return leaves(0, {})


def _shortest_between(low: float, high: float) -> float:
    candidates = (significant((low + high) / 2, digits) for digits in range(2, 18))
    return next((cut for cut in candidates if low < cut < high), float(low))


def describe_ranges(ranges: Ranges) -> str:
    parts = (
        f"{'' if low is None else f'{low:g} < '}{name}{'' if high is None else f' <= {high:g}'}"
        for name, (low, high) in ranges.items()
    )
    return ", ".join(parts) or "everywhere"
