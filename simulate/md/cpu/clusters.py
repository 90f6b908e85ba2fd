"""Particles in clusters of four.

A cluster is one vector, [x x x x, y y y y, z z z z, 0 0 0 0]; in its position, the last four lanes hold the
species. Pairs are computed from `fixed`, the positions as 32-bit fractions of the box: a subtraction that
wraps round is then the minimum image, so there are no ghost particles and no periodic shifts, and the
precision is the same everywhere in a large box.

Particles are cut into slabs along x, columns along y and clusters along z, each with equal counts, so only
the first cluster can have empty slots.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels import inlined, kernel
from ..backend import Array, Setup
from .vectors import TILE, int_to_single, load, loader, low_bits, store

RANGE = 2.0**32
# A tile pairs one row, which is a cluster or half of one, with the four particles of another cluster.
ROWS, PER_ROW = 16 // TILE, TILE // 4
# Tiles are tested this many at a time, and those in reach are noted as the bits of one number. Packing them
# at once would make each store's address wait for the test, and with it every load that follows.
BATCH = 64
Singles = NDArray[np.float32]
Indices = NDArray[np.uint32]


class Clusters(NamedTuple):
    """The arrays of one replica. Those of shape (clusters, 16) are in the cluster layout."""

    position: Array  # unwrapped
    velocity: Array
    force: Singles  # what the next half kick applies
    far: Singles  # the far force, when it was last found
    fixed: NDArray[np.int32]
    listed: NDArray[np.int32]  # `fixed` when the list was built
    reaction: Singles  # (clusters, 3 TILE): forces on a cluster as the j of a tile, not yet summed over i
    particle: Indices  # who is in each slot
    solutes: NDArray[np.uint8]  # a bit for each slot of a cluster
    first: NDArray[np.int64]  # row r's partners are partners[first[r]:first[r + 1]], its own cluster first
    scale: Array  # (16,): fixed units per sigma
    unit: Singles  # (16,): sigma per fixed unit
    empty: int  # slots of the first cluster that hold no particle
    per_column: int  # clusters, about
    per_slab: int


class Workspace(NamedTuple):
    """Scratch arrays for sorting, searching and sweeping."""

    group: Indices  # (3, particles): by rank, the part of the box that a sort along each axis stays within
    bins: NDArray[np.int64]  # (3,): bins per part
    order: Indices  # (2, particles)
    key: Indices
    tally: Indices
    spare: Array
    speeds: Singles  # the velocities in float32
    boxes: Singles  # (groups, 6, 16): centres and half widths of sixteen nodes, in sigma
    level: NDArray[np.int64]  # each level's first row of `boxes`
    nearby: NDArray[np.int32]  # per level, the nodes within reach of the current one
    found: NDArray[np.int64]  # how many
    builds: NDArray[np.int64]  # (1,): of the list, so far
    flags: NDArray[np.uint16]  # for each node within reach, which of its children are
    tiles: Singles  # (BATCH, 5, TILE): what one stage of a sweep hands to the next
    sums: Singles  # (16, TILE)


def aligned(shape: tuple[int, ...], dtype: Any) -> Any:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(shape)


def allocate(setup: Setup) -> tuple[Clusters, Workspace]:
    """Empty arrays for this set-up."""
    n = setup.n_particles
    size = -(-n // 4)
    empty = 4 * size - n
    scale = np.repeat([*(RANGE / np.array(setup.box)), 0], 4)
    width = (setup.volume / size) ** (1 / 3)
    slabs, rows = (max(1, round(length / width)) for length in setup.box[:2])
    clusters = Clusters(
        aligned((size, 16), np.float64),
        aligned((size, 16), np.float64),
        aligned((size, 16), np.float32),
        aligned((size, 16), np.float32),
        aligned((size, 16), np.int32),
        aligned((size, 16), np.int32),
        aligned((size, 3 * TILE), np.float32),
        np.concatenate([np.zeros(empty), np.arange(n)]).astype(np.uint32),
        np.zeros(size, np.uint8),
        np.zeros(ROWS * size + 1, np.int64),
        scale,
        np.repeat([*(np.array(setup.box) / RANGE), 0], 4).astype(np.float32),
        empty,
        size // (slabs * rows),
        size // slabs,
    )
    column = np.arange(empty, 4 * size) // 4 * (slabs * rows) // size
    bins = np.array([16 * slabs, 16 * rows, math.ceil(8 * setup.box[2] / width)])
    groups = [-(-size // 16)]
    while groups[-1] > 1:
        groups.append(-(-groups[-1] // 16))
    boxes = aligned((sum(groups), 6, 16), np.float32)
    boxes[:, 3:] = -1e9  # lanes without a node are within reach of nothing
    workspace = Workspace(
        np.array([0 * column, column // rows, column], np.uint32),
        bins,
        np.zeros((2, n), np.uint32),
        np.zeros(n, np.uint32),
        np.zeros(max(bins * [1, slabs, slabs * rows]) + 1, np.uint32),
        aligned((size, 16), np.float64),
        aligned((size, 16), np.float32),
        boxes,
        np.cumsum([0, *groups]),
        np.zeros((len(groups) + 1, size + 16), np.int32),
        np.zeros(len(groups) + 1, np.int64),
        np.zeros(1, np.int64),
        np.zeros(groups[0], np.uint16),
        aligned((BATCH, 5, TILE), np.float32),
        aligned((16, TILE), np.float32),
    )
    return clusters, workspace


# In a tile, the row runs aaaa bbbb ... and cluster j runs abcd abcd ...
_load_row, load_four = loader(lane // 4 for lane in range(TILE)), loader(lane % 4 for lane in range(TILE))
_load_repeated = loader(lane % 4 for lane in range(16))


@inlined
def species(clusters: Clusters, at: int) -> Any:
    """For each coordinate of the cluster at this flat offset, 1 if it is a solute's and else 0."""
    return _load_repeated(clusters.position, at + 12)


@inlined
def spread(values: Any, i: int, row: int) -> Any:
    """The x, y and z of one of cluster i's rows, laid out for a tile."""
    at = 16 * i + PER_ROW * row
    return _load_row(values, at), _load_row(values, at + 4), _load_row(values, at + 8)


@inlined
def separations(own: Any, fixed: Any, j: int, stretch: Any) -> Any:
    """A tile's r_i - r_j in the x axis' fixed units. `stretch` is (Ly / Lx, Lz / Lx), or None in a cube."""
    dx = int_to_single(own[0] - load_four(fixed, 16 * j))
    dy = int_to_single(own[1] - load_four(fixed, 16 * j + 4))
    dz = int_to_single(own[2] - load_four(fixed, 16 * j + 8))
    if stretch is None:
        return dx, dy, dz
    return dx, dy * stretch[0], dz * stretch[1]


@inlined
def to_fixed(position: Any, scale: Any) -> Any:
    """Adding 1.5 * 2**52 leaves the rounded integer in the low bits, and dropping the rest wraps it."""
    return low_bits(position * scale + 6755399441055744.0)


@kernel
def _sort_along(axis: int, fixed: Any, work: Workspace, order: Any, result: Any) -> None:
    """Counting sort within each group. Odd groups run backwards, so that consecutive clusters stay close."""
    group, key, count, bins = work.group[axis], work.key, work.tally, np.uint64(work.bins[axis])
    keys = np.int64(group[-1] + 1) * work.bins[axis]
    for k in range(keys + 1):
        count[k] = 0
    for rank in range(len(order)):
        place = np.uint32(fixed[np.uint32(order[rank] + 4 * axis)] ^ -np.int32(group[rank] & 1))
        key[rank] = group[rank] * bins + (place * bins >> np.uint64(32))
        count[np.uint32(key[rank] + 1)] += 1
    running = 0
    for k in range(keys):
        running += count[k]
        count[k] = running
    for rank in range(len(order)):
        result[count[key[rank]]] = order[rank]
        count[key[rank]] += 1


@inlined
def _permute(values: Any, source: Any, spare: Any, empty: int, blank: float, axes: int) -> None:
    """Move each particle's values to its new slot. Empty slots get `blank` times the first's x, y and z."""
    old, new = values.reshape(values.size), spare.reshape(spare.size)
    for rank in range(len(source)):
        to = _offset(rank + empty)
        for axis in range(axes):
            new[np.uint32(to + 4 * axis)] = old[np.uint32(source[rank] + 4 * axis)]
    for slot in range(empty):
        for axis in range(3):
            new[slot + 4 * axis] = blank * new[empty + 4 * axis]
    for c in range(len(values)):
        store(values, 16 * c, load(spare, 16 * c))


@inlined
def _offset(slot: int) -> int:
    return 16 * (slot >> 2) + (slot & 3)


@kernel
def sort(clusters: Clusters, work: Workspace, is_mixed: bool, with_far: bool) -> None:
    """Regroup the particles into compact clusters. `fixed` and `force` go stale, and `far` unless kept."""
    old, new, empty = work.order[0], work.order[1], clusters.empty
    for rank in range(len(old)):
        old[rank] = _offset(rank + empty)
    for axis in range(3):
        _sort_along(axis, clusters.fixed.reshape(clusters.fixed.size), work, old, new)
        old, new = new, old
    _permute(clusters.velocity, old, work.spare, empty, 0.0, 3)
    if with_far:
        _permute(clusters.far, old, work.speeds, empty, 0.0, 3)
    if is_mixed:
        _permute(clusters.position, old, work.spare, empty, 1.0, 4)
        for c in range(len(clusters.solutes)):
            kinds = clusters.position[c]
            clusters.solutes[c] = kinds[12] + 2 * kinds[13] + 4 * kinds[14] + 8 * kinds[15]
            work.spare[c, 12] = work.spare[c, 13] = work.spare[c, 14] = work.spare[c, 15] = 0
    else:
        _permute(clusters.position, old, work.spare, empty, 1.0, 3)
    for rank in range(len(old)):
        new[rank] = clusters.particle[np.uint32(4 * (old[rank] >> 4) + (old[rank] & 3))]
    for rank in range(len(old)):
        clusters.particle[np.uint32(rank + empty)] = new[rank]


@kernel
def refresh(clusters: Clusters) -> None:
    """Derive `fixed` from the positions, and count displacements from here."""
    for c in range(len(clusters.fixed)):
        fixed = to_fixed(load(clusters.position, 16 * c), load(clusters.scale, 0))
        store(clusters.fixed, 16 * c, fixed)
        store(clusters.listed, 16 * c, fixed)
