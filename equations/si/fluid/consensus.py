"""One curve against temperature, with its uncertainty, from sources that overlap, scatter and disagree.

The curve is a Gaussian process about an earlier estimate. Each source has an offset of its own and each
value a noise, both with heavy tails, so that neither a bad table nor a bad row can lead the rest.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from equations.model.tree import Floats
from equations.si.elementwise import Values
from equations.si.table import node_weights

_TAILS = 4.0  # Degrees of freedom of Student's t.
_SWEEPS = 20
# This share of the earlier estimate's error is one level. The rest varies over this distance in ln T.
_LEVEL, _LENGTH = 0.3, 0.3
_ROOM_T = 300.0  # A correlation has its best data here, and tilts about it.
_FAR = 0.1  # A source this far from the curve counts half in the disagreement.


class Source(NamedTuple):
    """ln(value / earlier estimate) at T and P. `error` is the usual one of the source, `noise` of a value.

    `tilt` is the usual error of its slope against ln T.
    """

    T: Floats
    P: Floats
    residual: Floats
    error: float
    noise: Values
    tilt: float = 0.0


class Consensus(NamedTuple):
    """At each node: the change in the logarithm, its standard error, and how far the sources lie from it.

    `scatter` is the mean distance of the values from their own source's curve.
    """

    change: Floats
    error: Floats
    disagreement: Floats
    scatter: float


def combine(nodes: Floats, prior: Floats, sources: Sequence[Source], per_P: float = 0.0) -> Consensus:
    """`prior` is the earlier estimate's standard error at each node, and `per_P` that of 100 MPa's effect."""
    T, P, residual, noise = (
        np.concatenate([np.broadcast_to(getattr(source, name), len(source.T)) for source in sources])
        for name in ("T", "P", "residual", "noise")
    )
    prior = np.maximum(prior, 1e-3)
    errors = np.array([source.error for source in sources])
    membership = np.repeat(np.eye(len(sources)), [len(source.T) for source in sources], axis=0)
    levels = np.array([np.median(source.residual) for source in sources])
    centre = _weighted_median(levels, 1 / errors)
    slope = _weighted_median(np.array([_slope(source) for source in sources]), 1 / errors)
    # An estimate whose level or slope the sources show to be far out says that much less about it.
    along = slope * (np.log(nodes) - np.log(T).mean())
    curve = np.linalg.cholesky(
        np.outer(prior, prior) * _correlation(nodes) + centre**2 + np.outer(along, along)
    )
    # The unknowns have unit variance: the curve's terms, the effect of pressure, and the sources' offsets
    # and tilts.
    pivots = np.log([np.clip(_ROOM_T, source.T.min(), source.T.max()) for source in sources])
    tilts = membership * np.subtract.outer(np.log(T), pivots) * [source.tilt for source in sources]
    design = np.column_stack([node_weights(T, nodes) @ curve, per_P * P / 1e8, membership * errors, tilts])
    offsets = np.append((levels - centre) / errors, np.zeros(len(sources)))
    row_weights, scatter = np.ones(len(T)), 1.0
    for _ in range(_SWEEPS):
        weighted = design * (row_weights / (scatter * noise) ** 2)[:, None]
        firmness = np.append(np.ones(len(nodes) + 1), _t_weight(offsets))
        covariance = np.linalg.inv(weighted.T @ design + np.diag(firmness))
        solution = covariance @ (residual @ weighted)
        offsets, misses = solution[len(nodes) + 1 :], (design @ solution - residual) / noise
        row_weights = _t_weight(misses / scatter)
        # Three imagined values of the usual noise steady the estimate from a few.
        freedom = len(T) - len(solution) + np.diag(covariance) @ firmness
        scatter = max(((row_weights @ misses**2 + 3) / (freedom + 3)) ** 0.5, 0.3)
    change = curve @ solution[: len(nodes)]
    error = np.sqrt(np.sum(curve @ covariance[: len(nodes), : len(nodes)] * curve, axis=1))
    return Consensus(
        change, error, _disagreement(nodes, change, prior, sources), float(np.mean(np.abs(misses) * noise))
    )


def _slope(source: Source) -> float:
    """That of a correlation's residual against ln T. Measurements scatter too much to have one."""
    if not source.tilt or len(source.T) < 2:
        return 0.0
    return float((source.residual[-1] - source.residual[0]) / np.log(source.T[-1] / source.T[0]))


def _t_weight(scores: Floats) -> Floats:
    return (_TAILS + 1) / (_TAILS + scores**2)


def _weighted_median(values: Floats, weights: Floats) -> float:
    order = np.argsort(values)
    return float(values[order][np.searchsorted(np.cumsum(weights[order]), weights.sum() / 2)])


def _correlation(nodes: Floats) -> Floats:
    """Matérn's, for a curve with one derivative."""
    apart = np.abs(np.subtract.outer(np.log(nodes), np.log(nodes))) / _LENGTH
    return _LEVEL + (1 - _LEVEL) * (1 + apart) * np.exp(-apart) + 1e-6 * np.eye(len(nodes))


def _disagreement(nodes: Floats, change: Floats, prior: Floats, sources: Sequence[Source]) -> Floats:
    """How far the sources lie from the curve. The more of them bear it out, the less a dissenter counts."""
    distances, errors, support = [], [], np.zeros(len(nodes))
    for source in sources:
        order = np.argsort(source.T)
        distance = source.residual - node_weights(source.T, nodes) @ change
        distances.append(np.abs(np.interp(nodes, source.T[order], distance[order])))
        # Beyond its range, a source speaks for less and less.
        beyond = np.abs(np.log(nodes / np.clip(nodes, source.T.min(), source.T.max())))
        errors.append(np.hypot(source.error, 0.3 * beyond))
        support += np.exp(-((distances[-1] / (2 * source.error)) ** 2) - 5 * beyond)
    seconds = np.maximum(support - 1, 0)
    weights = np.square(errors) ** -1 * (1 + np.array(distances) / _FAR) ** -(1 + seconds)
    scatter = np.sqrt(np.average(np.square(distances), axis=0, weights=weights))
    # A lone source has only the earlier estimate to be checked against.
    surprise = 0.5 * np.maximum(np.abs(change) - prior, 0) / (1 + 5 * seconds) ** 2
    return np.hypot(scatter, surprise)
