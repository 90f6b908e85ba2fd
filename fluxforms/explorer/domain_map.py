"""An equation's domain over two of its inputs, with the regions that it refuses and why."""

from collections.abc import Mapping
from string import ascii_uppercase

import numpy as np

from equations.model.domain import Domain
from equations.model.tree import Floats
from equations.runtime.equation import Equation
from fluxforms.explorer.charts import Series

COVERED = "covered"


def regions(equation: Equation, state: Mapping[str, float], grid: Mapping[str, Floats]) -> list[Series]:
    """For each reason, the range of the second input of `grid` that it refuses at each value of the first.

    The first region is the domain itself. A point that breaks several limits counts for the first.
    """
    (x_name, xs), (y_name, ys) = grid.items()
    points = {**state, x_name: xs[:, None], y_name: ys[None, :]}
    inside = np.ones((len(xs), len(ys)), dtype=bool)
    masks: dict[str, np.ndarray] = {}
    for limit in equation.domain.limits:
        kept = Domain(equation.inputs, (limit,)).contains(points)
        masks[limit.reason] = masks.get(limit.reason, False) | (inside & ~kept)
        inside &= kept
    series = []
    found = ((reason, mask) for reason, mask in {COVERED: inside, **masks}.items() if mask.any())
    for letter, (reason, mask) in zip(ascii_uppercase, found, strict=False):
        # A letter in each region, so that colour is not the only key.
        cells = np.argwhere(mask)
        x, y = cells[np.argmin(np.abs((cells - cells.mean(axis=0)) / mask.shape).sum(axis=1))]
        name = f"{letter}: {reason}"
        series += [_region(name, mask, xs, ys), Series(name, xs[x], ys[y], mark="tag")]
    return series


def _region(name: str, mask: np.ndarray, xs: Floats, ys: Floats) -> Series:
    """Each column's first run of cells, then each column's second run, and so on, with a break between."""
    steps = np.diff(mask.astype(int), axis=1, prepend=0, append=0)
    (columns, starts), (_, ends) = np.nonzero(steps > 0), np.nonzero(steps < 0)
    run = np.arange(len(columns)) - np.searchsorted(columns, columns)
    edges = np.concatenate([ys[:1], (ys[1:] + ys[:-1]) / 2, ys[-1:]])
    low, high = np.full((2, run.max() + 1, len(xs) + 1), np.nan)
    low[run, columns], high[run, columns] = edges[starts], edges[ends]
    x = np.tile(np.append(xs, xs[-1]), len(low))
    return Series(name, x, low.ravel(), low.ravel(), high.ravel(), "region")
