"""The pass over all pairs within the cutoff: the far force and, when sampled, energy, stress and heat flux.

It is rare, so it keeps no list: it takes its tiles from the bounding boxes as they are now. The tiles go
through three short loops in batches, since one long loop would not fit in the registers.
"""

from typing import Any

import numpy as np

from ...kernels import inlined, kernel
from ..backend import HEAT, PAIRS, POTENTIAL, STRESS, Array
from ..potential import excess, force_factor, shifted_energy
from .clusters import BATCH, ROWS, Clusters, Workspace, load_four, spread
from .interaction import (
    DEPTH,
    NEAR_INVERSE,
    PLATEAU,
    PULL,
    RATIO,
    SCALE2,
    SHIFT,
    WEIGHT,
    Interaction,
    constant,
    exclusions,
    row_kinds,
    tile,
    tile_kinds,
)
from .pairs import finish_cluster, push
from .search import bound, box_measures, find_nearby
from .vectors import (
    TILE,
    align_spills,
    any_lane,
    choose,
    keep,
    load_tile,
    lowest_bit,
    splat_tile,
    store,
    total,
)

# Offsets in an entry of `Workspace.tiles`. The force factor g takes the place of the inverse.
_DX, _DY, _DZ, _INVERSE, _U, _ENTRY = range(0, 6 * TILE, TILE)
_G = _INVERSE
_FLUSH = 8  # clusters summed in float32 before the sums go to float64


@inlined
def _gather(clusters: Clusters, work: Workspace, pair: Interaction, i: int, row: int, batch: Any) -> int:
    """Put the tiles into `work.tiles`, and return a bit for each that has a pair within the cutoff."""
    own, kinds = spread(clusters.fixed, i, row), row_kinds(clusters, i, row, pair.mass)
    within, beyond = exclusions(pair, i, row)
    cutoff2 = np.float32((pair.cutoff * pair.sigma) ** 2)
    limit = cutoff2 - (within if batch[0] == i else beyond)
    kept = 0
    for k in range(len(batch)):
        j, dx, dy, dz, r2 = tile(own, clusters.fixed, batch[k], pair)
        inside, at, limit = r2 < limit, _ENTRY * k, cutoff2 - beyond
        scale2 = constant(pair, tile_kinds(clusters, kinds, j, pair.mass), SCALE2)
        store(work.tiles, at + _DX, dx)
        store(work.tiles, at + _DY, dy)
        store(work.tiles, at + _DZ, dz)
        store(work.tiles, at + _INVERSE, keep(inside, scale2 / r2))
        kept |= int(any_lane(inside)) << k
    return kept


@inlined
def _separations(work: Workspace, k: int) -> Any:
    at = _ENTRY * k
    return load_tile(work.tiles, at + _DX), load_tile(work.tiles, at + _DY), load_tile(work.tiles, at + _DZ)


@inlined
def _add_to(sums: Any, column: int, value: Any) -> None:
    store(sums, TILE * column, load_tile(sums, TILE * column) + value)


@inlined
def _push_far(
    clusters: Clusters,
    work: Workspace,
    pair: Interaction,
    kinds: int,
    batch: Any,
    kept: int,
    force: Any,
    is_split: bool,
    is_sampled: bool,
) -> Any:
    """Add the gathered tiles' far forces; leave their whole force factors and energies for `_tally`."""
    zero, exponent = splat_tile(np.float32(0)), pair.exponent
    energy = pairs = zero
    following = batch[np.uint64(lowest_bit(kept | 1 << len(batch) - 1))]
    while kept:
        k, j, kept = lowest_bit(kept), np.int64(following), kept & kept - 1
        # Read a turn early, so that the stores below need not wait for their address.
        following = batch[np.uint64(lowest_bit(kept | 1 << len(batch) - 1))]
        inverse = load_tile(work.tiles, _ENTRY * k + _INVERSE)
        at = tile_kinds(clusters, kinds, j, pair.mass)
        net = excess(inverse, constant(pair, at, RATIO), exponent.whole, exponent.root, exponent.real)
        g = force_factor(inverse, net)
        far = choose(constant(pair, at, NEAR_INVERSE) < inverse, constant(pair, at, PLATEAU), g)
        if is_split:
            dx, dy, dz = _separations(work, k)
            force = push(force, clusters.reaction, (j, far, dx, dy, dz))
        if is_sampled:
            depth, pull = constant(pair, at, DEPTH), constant(pair, at, PULL)
            u = keep(zero < inverse, shifted_energy(inverse, net, depth, pull, constant(pair, at, SHIFT)))
            energy, pairs = energy + u, pairs + keep(zero < inverse, constant(pair, at, WEIGHT))
            store(work.tiles, _ENTRY * k + _G, g)
            store(work.tiles, _ENTRY * k + _U, u)
    _add_to(work.sums, POTENTIAL, energy)
    _add_to(work.sums, PAIRS, pairs)
    return force


@inlined
def _tally(work: Workspace, pair: Interaction, i: int, row: int, batch: Any, kept: int) -> None:
    """Add the gathered tiles' stress and heat flux, in units of C."""
    speeds, speed = work.speeds, spread(work.speeds, i, row)
    to_energy = np.float32(pair.virial / pair.energy / pair.sigma**2)
    xx = yy = zz = xy = xz = yz = jx = jy = jz = splat_tile(np.float32(0))
    while kept:
        k, kept = lowest_bit(kept), kept & kept - 1
        at, (dx, dy, dz) = 16 * np.int64(batch[np.uint64(k)]), _separations(work, k)
        g, u = load_tile(work.tiles, _ENTRY * k + _G) * to_energy, load_tile(work.tiles, _ENTRY * k + _U)
        fx, fy, fz = g * dx, g * dy, g * dz
        xx, yy, zz = xx + fx * dx, yy + fy * dy, zz + fz * dz
        xy, xz, yz = xy + fx * dy, xz + fx * dz, yz + fy * dz
        wx = speed[0] + load_four(speeds, at)
        wy = speed[1] + load_four(speeds, at + 4)
        wz = speed[2] + load_four(speeds, at + 8)
        power = fx * wx + fy * wy + fz * wz
        jx, jy, jz = jx + (u * wx + power * dx), jy + (u * wy + power * dy), jz + (u * wz + power * dz)
    for column, part in enumerate((xx, yy, zz, xy, xz, yz, jx, jy, jz)):
        _add_to(work.sums, STRESS + column, part)


@kernel
def _flush(sums: Any, energy: float, sample: Array) -> None:
    """Move the float32 sums into a sample, if there is one."""
    for column in range(POTENTIAL, len(sample)):
        unit = 1.0 if column == PAIRS else energy if column < HEAT else energy / 2
        sample[column] += unit * total(load_tile(sums, TILE * column))
    for column in range(len(sums)):
        store(sums, TILE * column, splat_tile(np.float32(0)))


@kernel
def sweep(
    clusters: Clusters, work: Workspace, partners: Any, pair: Interaction, is_split: bool, sample: Array
) -> None:
    """Fill `clusters.far`, and add the pairs' terms to `sample` unless it is empty.

    The heat flux reads `work.speeds`. Where the force is not split, the list holds every pair.
    """
    align_spills()
    zero, measures, size = splat_tile(np.float32(0)), box_measures(clusters, pair.cutoff), len(clusters.fixed)
    if is_split:
        bound(clusters, work, 0.0)
    _flush(work.sums, 0.0, sample[:0])
    for i in range(size):
        candidates = work.nearby[0, : find_nearby(i, work, measures) if is_split else 0]
        low = high = zero, zero, zero
        for row in range(ROWS - 1, -1, -1):
            if not is_split:
                candidates = partners[clusters.first[ROWS * i + row] : clusters.first[ROWS * i + row + 1]]
            force, kinds = (zero, zero, zero), row_kinds(clusters, i, row, pair.mass)
            for start in range(0, len(candidates), BATCH):
                batch = candidates[start : start + BATCH]
                kept = _gather(clusters, work, pair, i, row, batch)
                if not kept:  # as most rows of a gas are
                    continue
                if len(sample):
                    force = _push_far(clusters, work, pair, kinds, batch, kept, force, is_split, True)
                    _tally(work, pair, i, row, batch, kept)
                else:
                    force = _push_far(clusters, work, pair, kinds, batch, kept, force, True, False)
            low, high = force, low
        if is_split:
            finish_cluster(clusters, i, low, high, pair, clusters.far)
        if i % _FLUSH == _FLUSH - 1 or i == size - 1:
            _flush(work.sums, pair.energy, sample)
