"""The near forces, from the pair list, on every step."""

from typing import Any

import numpy as np

from ...kernels import inlined, kernel
from ..potential import excess, force_factor
from .clusters import ROWS, Clusters, Singles, spread
from .interaction import (
    NEAR2,
    PLATEAU,
    RATIO,
    SCALE2,
    Interaction,
    constant,
    exclusions,
    row_kinds,
    tile,
    tile_kinds,
)
from .vectors import (
    TILE,
    align_spills,
    keep,
    load_tile,
    multiply_add,
    prefetch,
    shuffler,
    splat,
    splat_tile,
    store,
)

_transpose = shuffler(4 * (lane % 4) + lane // 4 for lane in range(16))
_joined = shuffler(range(16))  # as many tiles as make sixteen lanes
_low_halves, _high_halves = (shuffler([*range(s, s + 8), *range(s + 16, s + 24)]) for s in (0, 8))
_even_fours, _odd_fours = (shuffler(s + 8 * (lane // 4) + lane % 4 for lane in range(16)) for s in (0, 4))


@inlined
def _collect(low: Any, high: Any, reaction: Any, offset: int) -> Any:
    """One axis of a cluster's force as abcd four times, from its rows' turns and all its turns as j."""
    zero = splat_tile(np.float32(0))
    net = _transpose(low, high) - _joined(load_tile(reaction, offset), zero)
    store(reaction, offset, zero)
    return net


@inlined
def _fold(x: Any, y: Any, z: Any) -> Any:
    """Sum each axis' four groups into the cluster layout."""
    zero = splat(np.float32(0))
    xy, z0 = _low_halves(x, y) + _high_halves(x, y), _low_halves(z, zero) + _high_halves(z, zero)
    return _even_fours(xy, z0) + _odd_fours(xy, z0)


@inlined
def finish_cluster(
    clusters: Clusters, i: int, low: Any, high: Any, pair: Interaction, force: Singles
) -> None:
    """Write cluster i's force. Partners come later than i, so it is complete after its rows' turns."""
    reaction, at = clusters.reaction, 3 * TILE * i
    net = _fold(
        _collect(low[0], high[0], reaction, at),
        _collect(low[1], high[1], reaction, at + TILE),
        _collect(low[2], high[2], reaction, at + 2 * TILE),
    )
    store(force, 16 * i, net * (pair.virial / pair.sigma))


@inlined
def push(sums: Any, reaction: Singles, forces: Any) -> Any:
    """Add a tile's forces to those on cluster j, and return the row's sums with them."""
    j, g, dx, dy, dz = forces
    at = 3 * TILE * j
    store(reaction, at, multiply_add(g, dx, load_tile(reaction, at)))
    store(reaction, at + TILE, multiply_add(g, dy, load_tile(reaction, at + TILE)))
    store(reaction, at + 2 * TILE, multiply_add(g, dz, load_tile(reaction, at + 2 * TILE)))
    return multiply_add(g, dx, sums[0]), multiply_add(g, dy, sums[1]), multiply_add(g, dz, sums[2])


_CACHED_CLUSTERS = 3000  # a box with more outgrows the core's cache


@inlined
def _prefetch_partners(clusters: Clusters, i: int) -> None:
    """Partners lie in this slab and the next two, and each is first met from up to two columns before it."""
    for slab in range(3):
        j = min(i + slab * clusters.per_slab + 3 * clusters.per_column, len(clusters.fixed) - 1)
        prefetch(clusters.fixed, 16 * j)
        for axis in range(3):
            prefetch(clusters.reaction, TILE * (3 * j + axis))


@inlined
def _near_tile(clusters: Clusters, pair: Interaction, row: Any, j: int, excluded: Any, is_split: bool) -> Any:
    """j, the near part of the force factor, and the separations."""
    (own, kinds), exponent = row, pair.exponent
    j, dx, dy, dz, r2 = tile(own, clusters.fixed, j, pair)
    at = tile_kinds(clusters, kinds, j, pair.mass)
    is_near = r2 < constant(pair, at, NEAR2) - excluded
    inverse = keep(is_near, constant(pair, at, SCALE2) / r2)
    net = excess(inverse, constant(pair, at, RATIO), exponent.whole, exponent.root, exponent.real)
    g = force_factor(inverse, net)
    return j, g - keep(is_near, constant(pair, at, PLATEAU)) if is_split else g, dx, dy, dz


@inlined
def _row_forces(
    clusters: Clusters, partners: Any, pair: Interaction, i: int, row: int, is_split: bool
) -> Any:
    """The forces on a row, still by lane. Those on its partners go into `reaction`."""
    first, end = clusters.first[np.uint64(ROWS * i + row)], clusters.first[np.uint64(ROWS * i + row + 1)]
    own = spread(clusters.fixed, i, row), row_kinds(clusters, i, row, pair.mass)
    (within, excluded), zero = exclusions(pair, i, row), splat_tile(np.float32(0))
    sums = zero, zero, zero
    # Each tile is computed a turn before it is added, and its partner read a turn before that, to hide
    # latency.
    done, following = _near_tile(clusters, pair, own, i, within, is_split), partners[np.uint64(first + 1)]
    for k in range(first + 2, end + 1):
        begun, following = (
            _near_tile(clusters, pair, own, following, excluded, is_split),
            partners[np.uint64(k)],
        )
        sums, done = push(sums, clusters.reaction, done), begun
    return push(sums, clusters.reaction, done)


@inlined
def _all_forces(clusters: Clusters, partners: Any, pair: Interaction, is_split: bool) -> None:
    zero = splat_tile(np.float32(0))
    for i in range(len(clusters.fixed)):
        if len(clusters.fixed) > _CACHED_CLUSTERS:
            _prefetch_partners(clusters, i)
        low = high = zero, zero, zero
        for row in range(ROWS - 1, -1, -1):
            low, high = _row_forces(clusters, partners, pair, i, row, is_split), low
        finish_cluster(clusters, i, low, high, pair, clusters.force)


@kernel
def near_forces(clusters: Clusters, partners: Any, pair: Interaction, is_split: bool) -> None:
    """Fill `clusters.force`."""
    align_spills()
    # Two copies of the loops, so that neither holds a test.
    if is_split:
        _all_forces(clusters, partners, pair, True)
    else:
        _all_forces(clusters, partners, pair, False)
