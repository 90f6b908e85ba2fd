"""The cells in which molecules collide, and the weights that keep the reservoirs cheap.

A line is cut into rings that follow its side. Each reservoir is a cylinder as long as its radius, in levels:
a level reaches twice as far from the mouth as the one before, with cells twice as large and heavier
particles.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kernels import inlined
from .parts import SECTION, Sections, section

_REACH = 8  # of a reservoir, at least, in radii of the wider mouth


class Grid(NamedTuple):
    """Cells come in blocks: one for each section of the line, then one for each level of each reservoir."""

    first: NDArray[np.int64]  # each block's first cell
    shape: NDArray[np.int64]  # its cells along z and along r
    weighted_volume: NDArray[np.float64]  # each cell's volume over its particles' weight
    innermost: float  # the reach of a reservoir's first level
    levels: int
    growth: int  # of the weight, from one level to the next


def _rings(length: float, radius: float, taper: float, shape: tuple[int, int]) -> NDArray[np.float64]:
    radii = radius + taper * np.linspace(0, length, shape[0] + 1)
    slices = math.pi / 3 * length / shape[0] * (radii[1:] ** 2 + radii[1:] * radii[:-1] + radii[:-1] ** 2)
    return np.outer(slices, np.diff(np.linspace(0, 1, shape[1] + 1) ** 2)).ravel()


def lay_out(line: Sections, free_path: float, cell: float) -> tuple[Sections, Grid]:
    """The line between its reservoirs, and its grid."""
    mouth = max(line[0]["radius"], line[-1]["radius"] + line[-1]["taper"] * line[-1]["length"])
    # The copies of a split particle must have collided, and so parted, before they reach the mouth.
    innermost = min(max(1.5 * mouth, 2.25 * free_path), _REACH * mouth)
    levels = 1 + math.ceil(math.log2(_REACH * mouth / innermost) - 0.1)
    growth, reach = 8 if free_path < mouth / 2 else 4, innermost * 2 ** (levels - 1)
    shapes, volumes = [], []
    for row in line:
        widest = row["radius"] + max(row["taper"] * row["length"], 0)
        shapes.append((max(math.ceil(row["length"] / cell), 1), math.ceil(widest / cell)))
        volumes.append(_rings(row["length"], row["radius"], row["taper"], shapes[-1]))
    across = 2 * math.ceil(
        innermost / cell / 2
    )  # even, so that a level's edge is also one of the next's cells
    for level in [*range(levels)] * 2:
        shapes.append((across, across))
        volumes.append(_rings(innermost * 2**level, innermost * 2**level, 0, shapes[-1]) / growth**level)
    reservoir = section(length=reach, radius=reach, is_open=True)
    first = np.cumsum([0, *map(len, volumes)])
    grid = Grid(first, np.array(shapes), np.concatenate(volumes), float(innermost), levels, growth)
    return np.concatenate([reservoir, line, reservoir], dtype=SECTION), grid


@inlined
def locate(sections: Any, grid: Grid, index: int, z: float, r: float) -> tuple[int, int]:
    """The cell and the level of a place in this section."""
    own, level = sections[index], 0
    if own["is_open"]:
        depth, size = z if index else own["length"] - z, grid.innermost
        while max(depth, r) >= size and level < grid.levels - 1:
            level, size = level + 1, 2 * size
        block = len(sections) - 2 + level + (grid.levels if index else 0)
        along, out = depth / size, r / size
    else:
        block, along, out = index - 1, z / max(own["length"], 1e-300), r / (own["radius"] + own["taper"] * z)
    rows, rings = grid.shape[block, 0], grid.shape[block, 1]
    return grid.first[block] + min(int(along * rows), rows - 1) * rings + min(
        int(out * rings), rings - 1
    ), level
