"""Finding the clusters that are within reach of each other.

Sixteen clusters make a node, sixteen nodes one of the next level, and so on. A search descends that tree,
testing sixteen bounding boxes at once.
"""

from typing import Any

import numpy as np

from ...kernels import inlined, kernel
from .clusters import BATCH, RANGE, ROWS, Clusters, Workspace, separations, species, spread
from .interaction import REACH2, Interaction, constant, row_kinds, tile_kinds
from .vectors import (
    any_lane,
    count_bits,
    double_to_single,
    flag_bits,
    int_to_single,
    larger,
    largest,
    load,
    load_one,
    loader,
    lowest_bit,
    magnitude,
    shuffler,
    smaller,
    store,
)

_first_particles = shuffler(lane & 12 for lane in range(16))
_swap_ones, _swap_twos = (shuffler(lane ^ bit for lane in range(16)) for bit in (1, 2))


@kernel
def bound(clusters: Clusters, work: Workspace, girth: float) -> None:
    """Fill in every node's bounding box, with solutes as cubes of half width `girth`."""
    boxes, corners, unit = work.boxes, work.sums, load(clusters.unit, 0)
    for c in range(len(clusters.fixed)):
        # From -L/2 to L/2, as the first particle was listed; the others are in their images nearest to it.
        anchor = _first_particles(load(clusters.listed, 16 * c), load(clusters.listed, 16 * c))
        apart = int_to_single(load(clusters.fixed, 16 * c) - anchor)
        low = high = (int_to_single(anchor + 0x80000000) + apart) * unit
        if girth:
            extent = double_to_single(species(clusters, 16 * c)) * girth
            low, high = low - extent, high + extent
        low, high = smaller(low, _swap_ones(low, low)), larger(high, _swap_ones(high, high))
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


# For each byte, the places of its set bits. Only AVX-512 has an instruction for this.
_PLACES = np.argsort(-(np.arange(256)[:, None] >> np.arange(8) & 1), kind="stable").astype(np.int32)
_load_eight = loader(range(8))


@inlined
def _descend(node: int, level: int, work: Workspace, lengths: Any, reach2: Any) -> None:
    """From the nodes within reach of this one's parent, find those within reach of it; later ones only."""
    start = work.level[level]
    own = 96 * (start + (node >> 4)) + (node & 15)
    parents, nearby, found = work.nearby[level + 1], work.nearby[level], 0
    later = -1 << (node & 15)  # The first parent is this node's own.
    for k in range(work.found[level + 1]):
        others = 96 * (start + parents[k])
        distance2 = (
            _gap(work.boxes, own, others, lengths[0])
            + _gap(work.boxes, own + 16, others + 16, lengths[1])
            + _gap(work.boxes, own + 32, others + 32, lengths[2])
        )
        work.flags[k], later = flag_bits(distance2 < reach2) & later, -1
    # A loop of its own: each store's address waits for the flags before it, and so would the tests above.
    for k in range(work.found[level + 1]):
        flags, first = np.int64(work.flags[k]), 16 * parents[k]
        low, high = _load_eight(_PLACES, 8 * (flags & 255)), _load_eight(_PLACES, 8 * (flags >> 8))
        store(nearby, found, low + first)
        store(nearby, found + count_bits(flags & 255), high + (first + 8))
        found += count_bits(flags)
    work.found[level] = found


@inlined
def box_measures(clusters: Clusters, reach: float) -> Any:
    """The box's sides and the reach**2, as `find_nearby` takes them."""
    unit = clusters.unit
    lengths = np.float32(unit[0] * RANGE), np.float32(unit[4] * RANGE), np.float32(unit[8] * RANGE)
    # The margin covers the rounding of the boxes.
    return lengths, np.float32((reach + 1e-6 * (lengths[0] + lengths[1] + lengths[2])) ** 2)


@inlined
def find_nearby(i: int, work: Workspace, measures: Any) -> int:
    """For each i in turn: put it and the later clusters in reach into `work.nearby[0]`, and count them."""
    levels, top = len(work.level) - 1, 0
    work.found[levels] = 1
    while top < levels - 1 and i & ((16 << 4 * top) - 1) == 0:
        top += 1
    for level in range(top, -1, -1):
        _descend(i >> 4 * level, level, work, measures[0], measures[1])
    return work.found[0]


@kernel
def search(clusters: Clusters, work: Workspace, partners: Any, pair: Interaction) -> bool:
    """List, for each row, the later clusters with a pair within reach. False if `partners` is too short."""
    bound(clusters, work, pair.girth)
    fixed, measures = clusters.fixed, box_measures(clusters, pair.reach)
    nearby, listed = work.nearby[0], 0
    for i in range(len(fixed)):
        found = find_nearby(i, work, measures)
        # The force pass reads one entry past the end; any cluster's index will do there.
        if listed + ROWS * found + 1 > len(partners):
            return False
        for row in range(ROWS):
            own, kinds = spread(fixed, i, row), row_kinds(clusters, i, row, pair.mass)
            for start in range(0, found, BATCH):
                kept = 0
                for k in range(min(found - start, BATCH)):
                    j = nearby[np.uint64(start + k)]
                    dx, dy, dz = separations(own, fixed, j, pair.stretch)
                    reach2 = constant(pair, tile_kinds(clusters, kinds, j, pair.mass), REACH2)
                    kept |= int(any_lane(dx * dx + dy * dy + dz * dz < reach2)) << k
                while kept:
                    partners[np.uint64(listed)] = nearby[np.uint64(start + lowest_bit(kept))]
                    listed, kept = listed + 1, kept & kept - 1
            clusters.first[ROWS * i + row + 1] = listed
    return True
