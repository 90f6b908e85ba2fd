"""Particles in clusters of four, and the list of cluster pairs that are within reach.

A cluster is one vector, [x x x x, y y y y, z z z z, 0 0 0 0]. Pairs are computed from `fixed`, the positions
as 32-bit fractions of the box: a subtraction that wraps round is then the minimum image, so there are no
ghost particles and no periodic shifts, and the precision is the same everywhere in a large box.

Particles are cut into slabs along x, columns along y and clusters along z, each with equal counts, so only
the first cluster can have empty slots. Sixteen nodes of one level make a node of the next, and the search
descends that tree testing sixteen bounding boxes at once.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ..backend import Array, Setup
from .vectors import (
    TILE,
    any_lane,
    flag_bits,
    int_to_single,
    larger,
    largest,
    load,
    load_one,
    loader,
    low_bits,
    magnitude,
    shuffler,
    smaller,
    store,
)

# These functions allocate nothing, so reference counting would be pure cost.
kernel = njit(error_model="numpy", _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
inlined = njit(
    error_model="numpy", _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True
)

RANGE = 2.0**32
# A tile pairs one row, which is a cluster or half of one, with the four particles of another cluster.
ROWS, PER_ROW = 16 // TILE, TILE // 4
Singles = NDArray[np.float32]
Indices = NDArray[np.uint32]


class Clusters(NamedTuple):
    """The arrays of one replica. Those of shape (clusters, 16) are in the cluster layout."""

    position: Array  # unwrapped
    velocity: Array
    force: Singles
    fixed: NDArray[np.int32]
    listed: NDArray[np.int32]  # `fixed` when the list was built
    reaction: Singles  # (clusters, 3 TILE): forces on a cluster as the j of a tile, not yet summed over i
    particle: Indices  # who is in each slot
    first: NDArray[np.int64]  # row r's partners are partners[first[r]:first[r + 1]], its own cluster first
    scale: Array  # (16,): fixed units per sigma
    unit: Singles  # (16,): sigma per fixed unit
    empty: int  # slots of the first cluster that hold no particle
    per_column: int  # clusters, about
    per_slab: int


class Workspace(NamedTuple):
    """Scratch arrays for sorting and searching."""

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


def _aligned(shape: tuple[int, ...], dtype: Any) -> Any:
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
        _aligned((size, 16), np.float64),
        _aligned((size, 16), np.float64),
        _aligned((size, 16), np.float32),
        _aligned((size, 16), np.int32),
        _aligned((size, 16), np.int32),
        _aligned((size, 3 * TILE), np.float32),
        np.concatenate([np.zeros(empty), np.arange(n)]).astype(np.uint32),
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
    boxes = _aligned((sum(groups), 6, 16), np.float32)
    boxes[:, 3:] = -1e9  # lanes without a node are within reach of nothing
    workspace = Workspace(
        np.array([0 * column, column // rows, column], np.uint32),
        bins,
        np.zeros((2, n), np.uint32),
        np.zeros(n, np.uint32),
        np.zeros(max(bins * [1, slabs, slabs * rows]) + 1, np.uint32),
        _aligned((size, 16), np.float64),
        _aligned((size, 16), np.float32),
        boxes,
        np.cumsum([0, *groups]),
        np.zeros((len(groups) + 1, size + 16), np.int32),
        np.zeros(len(groups) + 1, np.int64),
    )
    return clusters, workspace


# In a tile, the row runs aaaa bbbb ... and cluster j runs abcd abcd ...
_load_row, load_four = loader(lane // 4 for lane in range(TILE)), loader(lane % 4 for lane in range(TILE))
_swap_ones, _swap_twos = (shuffler(lane ^ bit for lane in range(16)) for bit in (1, 2))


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


@kernel
def _permute(values: Any, source: Any, spare: Any, empty: int, blank: float) -> None:
    """Move each particle's x, y and z to its new slot. Empty slots get `blank` times the first particle's."""
    old, new = values.reshape(values.size), spare.reshape(spare.size)
    for rank in range(len(source)):
        to = _offset(rank + empty)
        for axis in range(3):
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
def sort(clusters: Clusters, work: Workspace) -> None:
    """Regroup the particles into compact clusters. Forces are left stale."""
    old, new, empty = work.order[0], work.order[1], clusters.empty
    for rank in range(len(old)):
        old[rank] = _offset(rank + empty)
    for axis in range(3):
        _sort_along(axis, clusters.fixed.reshape(clusters.fixed.size), work, old, new)
        old, new = new, old
    _permute(clusters.position, old, work.spare, empty, 1.0)
    _permute(clusters.velocity, old, work.spare, empty, 0.0)
    for rank in range(len(old)):
        new[rank] = clusters.particle[np.uint32(4 * (old[rank] >> 4) + (old[rank] & 3))]
    for rank in range(len(old)):
        clusters.particle[np.uint32(rank + empty)] = new[rank]
    refresh(clusters)


@kernel
def refresh(clusters: Clusters) -> None:
    """Derive `fixed` from the positions, and count displacements from here."""
    for c in range(len(clusters.fixed)):
        fixed = to_fixed(load(clusters.position, 16 * c), load(clusters.scale, 0))
        store(clusters.fixed, 16 * c, fixed)
        store(clusters.listed, 16 * c, fixed)


@kernel
def _bound(clusters: Clusters, work: Workspace) -> None:
    """Fill in every node's bounding box, in coordinates that run from -L/2 to L/2."""
    boxes, nodes = work.boxes, len(clusters.fixed)
    corners = clusters.force  # stale until the next force pass, so free to use
    for c in range(nodes):
        place = int_to_single(load(clusters.fixed, 16 * c) + 0x80000000) * load(clusters.unit, 0)
        low, high = smaller(place, _swap_ones(place, place)), larger(place, _swap_ones(place, place))
        low, high = smaller(low, _swap_twos(low, low)), larger(high, _swap_twos(high, high))
        store(corners, 0, _pick_even((high + low) * 0.5, (high - low) * 0.5))
        for field in range(6):
            boxes[c >> 4, field, c & 15] = corners[0, field]
    for level in range(1, len(work.level) - 1):
        for node in range(work.level[level] - work.level[level - 1]):
            children, row = boxes[work.level[level - 1] + node], work.level[level] + (node >> 4)
            for axis in range(3):
                centre, half = load(children, 16 * axis), load(children, 16 * axis + 48)
                top, bottom = largest(centre + half), -largest(half - centre)
                boxes[row, axis, node & 15] = (top + bottom) / 2
                boxes[row, axis + 3, node & 15] = (top - bottom) / 2


_pick_even = shuffler([0, 4, 8, 16, 20, 24] + [0] * 10)


@inlined
def _gap(boxes: Any, own: int, others: int, length: Any) -> Any:
    apart = magnitude(load(boxes, others) - load_one(boxes, own))
    apart = smaller(apart, length - apart)
    half = load_one(boxes, own + 48)
    gap = larger(apart - load(boxes, others + 48), half) - half
    return gap * gap


# For each byte, the places of its set bits and their count. Only AVX-512 has an instruction for this.
_BITS = np.arange(256)[:, None] >> np.arange(8) & 1
_PLACES, _COUNTS = np.argsort(-_BITS, kind="stable").astype(np.int32), _BITS.sum(axis=1).astype(np.uint8)
_load_eight = loader(range(8))


@inlined
def _descend(node: int, level: int, work: Workspace, lengths: Any, reach2: Any) -> None:
    """From the nodes within reach of this one's parent, find those within reach of it; later ones only."""
    start = work.level[level]
    own = 96 * (start + (node >> 4)) + (node & 15)
    parents, nearby, found = work.nearby[level + 1], work.nearby[level], 0
    later = -1 << (node & 15)  # The first parent is this node's own.
    for k in range(work.found[level + 1]):
        parent = parents[k]
        others = 96 * (start + parent)
        distance2 = (
            _gap(work.boxes, own, others, lengths[0])
            + _gap(work.boxes, own + 16, others + 16, lengths[1])
            + _gap(work.boxes, own + 32, others + 32, lengths[2])
        )
        flags, later = flag_bits(distance2 < reach2) & later, -1
        for lane in (0, 8):
            byte = np.uint64(flags >> lane & 255)
            store(nearby, found, _load_eight(_PLACES, 8 * byte) + (16 * parent + lane))
            found += _COUNTS[byte]
    work.found[level] = found


@kernel
def search(clusters: Clusters, work: Workspace, partners: Any, reach: float, stretch: Any) -> bool:
    """List, for each row, the later clusters with a pair within reach. False if `partners` is too short."""
    _bound(clusters, work)
    levels, unit, fixed = len(work.level) - 1, clusters.unit, clusters.fixed
    lengths = np.float32(unit[0] * RANGE), np.float32(unit[4] * RANGE), np.float32(unit[8] * RANGE)
    # The margin covers the rounding of the boxes.
    box_reach2 = np.float32((reach + 1e-6 * (lengths[0] + lengths[1] + lengths[2])) ** 2)
    reach2 = np.float32((reach * clusters.scale[0]) ** 2)
    work.found[levels] = 1
    nearby, listed = work.nearby[0], 0
    for i in range(len(fixed)):
        top = 0
        while top < levels - 1 and i & ((16 << 4 * top) - 1) == 0:
            top += 1
        for level in range(top, -1, -1):
            _descend(i >> 4 * level, level, work, lengths, box_reach2)
        # The force pass reads two entries past the end; any cluster's index will do there.
        if listed + ROWS * work.found[0] + 2 > len(partners):
            return False
        for row in range(ROWS):
            own = spread(fixed, i, row)
            for k in range(work.found[0]):
                dx, dy, dz = separations(own, fixed, nearby[k], stretch)
                # Written always and kept only if in reach: a branch here would be unpredictable.
                partners[np.uint64(listed)] = nearby[k]
                listed += any_lane(dx * dx + dy * dy + dz * dz < reach2)
            clusters.first[ROWS * i + row + 1] = listed
    return True
