"""Sorts particles into cells and lists the partners of each.

Lists are full (every pair appears twice), which doubles the arithmetic but needs no atomic additions.
Cells are half the lists' reach wide, so a particle scans 5 × 5 rows, each one run of slots.
"""

from typing import Any

import numpy as np

from . import hardware
from .hardware import inline
from .layout import CHUNK, OVERFLOWED, Memory
from .team import Team, Triple, dot, get, put, triple


@inline
def wrapped(position: Triple) -> Triple:
    return np.int32(position[0]), np.int32(position[1]), np.int32(position[2])


@inline
def get_site(sites: Any, at: Any) -> Triple:
    # Unsigned, or numba would test each index for being negative.
    at = np.uint64(at)
    return sites[at], sites[at + np.uint64(1)], sites[at + np.uint64(2)]


@inline
def is_solute(system: Any, i: int) -> bool:
    return i < system["first"] + system["n_solutes"]


@inline
def put_site(sites: Any, system: Any, i: int, slot: int, site: Triple) -> None:
    sites[3 * slot] = np.int32(site[0] & -2) + (1 if is_solute(system, i) else 0)
    sites[3 * slot + 1], sites[3 * slot + 2] = site[1], site[2]


@inline
def put_sites(team: Team, memory: Memory, system: Any, sites: Any, places: Any) -> None:
    """Fill `sites` from these coordinates, in the slots of the last sort."""
    hardware.barrier(team.grid)
    for i in range(system["first"] + team.rank, system["first"] + system["n"], team.size):
        put_site(sites, system, i, memory.slot[i], wrapped(get(places, i)))
    hardware.barrier(team.grid)


@inline
def separation(a: Triple, b: Triple, unit: Triple) -> Triple:
    """The minimum image of a − b, in float32."""
    return (
        np.float32(np.int32(a[0] - b[0])) * unit[0],
        np.float32(np.int32(a[1] - b[1])) * unit[1],
        np.float32(np.int32(a[2] - b[2])) * unit[2],
    )


@inline
def list_start(system: Any, item: int) -> Any:
    """Where a thread's first partner lies; the next ones follow at strides of a warp."""
    warp, place = item // hardware.WARP, item % hardware.WARP
    return np.uint64(system["first_partner"] + warp * system["capacity"] * hardware.WARP + place)


@inline
def _cell(site: Triple, cells: Triple) -> Triple:
    return (
        (np.int64(site[0]) & 0xFFFFFFFF) * cells[0] >> 32,
        (np.int64(site[1]) & 0xFFFFFFFF) * cells[1] >> 32,
        (np.int64(site[2]) & 0xFFFFFFFF) * cells[2] >> 32,
    )


@inline
def _counters(system: Any, cell: Triple) -> Triple:
    """The places in `counts` of a cell, its row and its plane."""
    nx, ny, nz = triple(system["cells"])
    first, row = system["first_cell"], cell[2] * ny + cell[1]
    return first + row * nx + cell[0], first + nx * ny * nz + row, first + (nx + 1) * ny * nz + cell[2]


@inline
def _sum_before(counts: Any, place: int, how_many: int) -> int:
    total = 0
    for earlier in range(place - how_many, place):
        total += counts[earlier]
    return total


@inline
def sort(team: Team, memory: Memory, system: Any, sites: Any) -> None:
    """A counting sort by cell, which gives every particle its slot and fills `sites`."""
    first, n, cells = system["first"], system["n"], triple(system["cells"])
    nx, ny, nz = cells
    for i in range(first + team.rank, first + n, team.size):
        site = wrapped(get(memory.position, i))
        put(memory.listed, i, site)
        cell, row, plane = _counters(system, _cell(site, cells))
        memory.slot[i] = hardware.atomic_add(memory.counts, cell, 1)
        hardware.atomic_add(memory.counts, row, 1)
        hardware.atomic_add(memory.counts, plane, 1)
    hardware.barrier(team.grid)

    # With totals for rows and planes, each cell finds its start alone, and the scan needs no more barriers.
    for index in range(team.rank, nx * ny * nz, team.size):
        x, y, z = index % nx, index // nx % ny, index // nx // ny
        cell, row, plane = _counters(system, (x, y, z))
        memory.starts[cell] = (
            _sum_before(memory.counts, plane, z)
            + _sum_before(memory.counts, row, y)
            + _sum_before(memory.counts, cell, x)
        )
    if team.rank == 0:
        memory.starts[system["first_cell"] + nx * ny * nz] = n
    hardware.barrier(team.grid)

    for index in range(team.rank, ((nx + 1) * ny + 1) * nz, team.size):
        memory.counts[system["first_cell"] + index] = 0
    for i in range(first + team.rank, first + n, team.size):
        cell = _counters(system, _cell(get(memory.listed, i), cells))[0]
        memory.arrivals[first + memory.starts[cell] + memory.slot[i]] = i
    hardware.barrier(team.grid)

    # The order of arrival is a matter of chance. Ranking by particle makes runs repeat bit for bit.
    for i in range(first + team.rank, first + n, team.size):
        site = get(memory.listed, i)
        cell = _counters(system, _cell(site, cells))[0]
        slot = np.int64(memory.starts[cell])
        for arrival in range(first + slot, first + memory.starts[cell + 1]):
            slot += memory.arrivals[arrival] < i
        memory.slot[i] = slot
        put_site(sites, system, i, slot, site)
    hardware.barrier(team.grid)


@inline
def _window(centre: int, cells: int, stencil: int) -> tuple[int, int]:
    """The first cell and the number of cells to scan along one periodic axis."""
    if cells <= 2 * stencil + 1:
        return 0, cells
    return (centre - stencil + cells if centre < stencil else centre - stencil), 2 * stencil + 1


@inline
def _around(index: int, cells: int) -> int:
    return index - cells if index >= cells else index


@inline
def build_lists(team: Team, memory: Memory, system: Any, sites: Any, signals: Any) -> None:
    """Each thread lists the partners that it will later visit itself, so no barrier need follow."""
    unit, reach2, cells = triple(system["pair_unit"]), system["reach2"], triple(system["cells"])
    lane_bits, stencil, capacity = system["lane_bits"], system["stencil"], system["capacity"]
    lanes, step = 1 << lane_bits, np.uint64(hardware.WARP)
    for item in range(team.rank, system["n"] << lane_bits, team.size):
        own = np.uint32(3 * (item >> lane_bits))
        site = get_site(sites, own)
        cell = _cell(site, cells)
        x_first, x_count = _window(cell[0], cells[0], stencil)
        y_first, y_count = _window(cell[1], cells[1], stencil)
        z_first, z_count = _window(cell[2], cells[2], stencil)
        x_last = _around(x_first + x_count - 1, cells[0])
        start, near, far = list_start(system, item), 0, 0
        near_reach2 = system["near_reach2"][site[0] & 1], system["near_reach2"][(site[0] & 1) + 1]
        # Counted in coordinates, three to a slot. It carries over between rows, to share work evenly.
        ahead, stride = np.int32(3 * (item & (lanes - 1))), np.int32(3 * lanes)
        for z in range(z_first, z_first + z_count):
            for y in range(y_first, y_first + y_count):
                row = (
                    system["first_cell"] + (_around(z, cells[2]) * cells[1] + _around(y, cells[1])) * cells[0]
                )
                row_end = np.int32(3 * memory.starts[row + cells[0]])
                row_size = np.int32(row_end - 3 * memory.starts[row])
                # A window that wraps runs past the row's end, and is folded back below.
                end = np.int32(3 * memory.starts[row + x_last + 1] + (row_size if x_last < x_first else 0))
                at = np.int32(3 * memory.starts[row + x_first] + ahead)
                while at < end:
                    other = np.uint32(at - row_size if at >= row_end else at)
                    partner = get_site(sites, other)
                    d = separation(site, partner, unit)
                    is_partner = (dot(d, d) < reach2) & (other != own)
                    is_near = is_partner & (
                        dot(d, d) < (near_reach2[1] if partner[0] & 1 else near_reach2[0])
                    )
                    if is_partner & (near + far < capacity):
                        memory.partners[start + np.uint64(near if is_near else capacity - 1 - far) * step] = (
                            other
                        )
                    near, far = near + (1 if is_near else 0), far + (1 if is_partner & (not is_near) else 0)
                    at = np.int32(at + stride)
                ahead = np.int32(at - end)
        near_chunks, far_chunks = (near + CHUNK - 1) // CHUNK, (far + CHUNK - 1) // CHUNK
        if (near_chunks + far_chunks) * CHUNK > capacity:
            signals[OVERFLOWED], near_chunks, far_chunks = 1, 0, 0
        for entry in range(near, near_chunks * CHUNK):
            memory.partners[start + np.uint64(entry) * step] = own
        for entry in range(far, far_chunks * CHUNK):
            memory.partners[start + np.uint64(capacity - 1 - entry) * step] = own
        memory.chunks[system["first_list"] + item, 0] = near_chunks
        memory.chunks[system["first_list"] + item, 1] = far_chunks
