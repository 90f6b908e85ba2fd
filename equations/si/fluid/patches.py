"""A costly function of two variables at many points, by Chebyshev interpolation wherever that converges.

A patch is the smallest box around some of the points. Its nodes include the box's corners and edges, so a
phase boundary that crosses it shows as a series that does not converge. Such a patch is halved, until its
points are too few to pay for its nodes.
"""

from collections.abc import Callable

import numpy as np
from numpy.polynomial.chebyshev import chebpts2, chebvander

from equations.model.tree import Floats

FEWEST_POINTS = 200
_NODES = 14
_POINTS_PER_NODE = 4  # Patches that fail then cost at most half of what their points do.
_TOLERANCE = 1e-8  # Of the last two terms in either variable, in the logarithm.
_CHUNK = 4096

_POSITIONS = (chebpts2(_NODES) + 1) / 2
_TO_SERIES = np.linalg.inv(chebvander(chebpts2(_NODES), _NODES - 1))

Exact = Callable[[Floats, Floats], Floats]
"""From two arrays of positive numbers to a row per result: positive, or NaN where there is none."""


class _Axis:
    """The logarithm of one variable, mapped onto -1 to 1. If it does not vary, it has one node."""

    def __init__(self, values: Floats) -> None:
        self.values, low, high = values, values.min(), values.max()
        self._low, self._span = low, np.log(high / low) if high > low else 0.0
        self.nodes = low * np.exp(self._span * _POSITIONS[: _NODES if self._span else 1])
        self.nodes[-1] = high
        self.to_series = _TO_SERIES if self._span else np.ones((1, 1))

    def basis(self, chunk: slice) -> Floats:
        """A row per polynomial."""
        values = self.values[chunk]
        mapped = np.log(values / self._low) * (2 / self._span) - 1 if self._span else values
        return chebvander(mapped, len(self.nodes) - 1).T


@np.errstate(all="ignore")
def fill_smooth(out: Floats, exact: Exact, first: Floats, second: Floats, rows: np.ndarray) -> np.ndarray:
    """Fill those of `rows`, which index the last axis of `out`, that a patch covers. Returns the others."""
    if len(rows) < FEWEST_POINTS:
        return rows
    axes = _Axis(first[rows]), _Axis(second[rows])
    shape = tuple(len(axis.nodes) for axis in axes)
    if len(rows) < _POINTS_PER_NODE * shape[0] * shape[1]:
        return rows
    grid = np.meshgrid(axes[0].nodes, axes[1].nodes, indexing="ij")
    logarithms = np.log(exact(grid[0].ravel(), grid[1].ravel())).reshape(-1, *shape)
    series = axes[0].to_series @ logarithms @ axes[1].to_series.T
    tails = [np.abs(series.swapaxes(1, k + 1)[:, _NODES - 2 :]).max(initial=0) for k in range(2)]
    if not np.isfinite(series).all():  # Halve along the variable in which results most often give out.
        tails = [np.diff(np.isfinite(logarithms), axis=k + 1).sum() for k in range(2)]
    elif max(tails) < _TOLERANCE:
        for start in range(0, len(rows), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            out[:, rows[chunk]] = np.exp(
                np.einsum("wip,ip->wp", series @ axes[1].basis(chunk), axes[0].basis(chunk))
            )
        return rows[:0]
    if not any(tails):  # No node has a result.
        return rows
    halves = np.array_split(np.argpartition(axes[np.argmax(tails)].values, len(rows) // 2), [len(rows) // 2])
    return np.concatenate([fill_smooth(out, exact, first, second, rows[half]) for half in halves])
