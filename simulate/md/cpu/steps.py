"""The time loop; `simulate.md.backend` gives its equations."""

import math
import zlib
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from ...caching import cached_njit
from ..backend import MAX_MOVE, POTENTIAL, TEMPERATURE, Array, Block
from ..walls import wall_force
from .clusters import Clusters, Workspace, kernel, refresh, search, sort, to_fixed
from .pairs import Interaction, add_fluxes, forces
from .vectors import (
    int_to_single,
    larger,
    largest,
    load,
    magnitude,
    shuffler,
    single_to_double,
    splat,
    store,
    total,
)


class Leg(NamedTuple):
    """An order, and the constants of its replica, in plain numbers."""

    dt: float
    freedoms: int
    cutoff: float
    skin: float
    T: float
    coupling: float  # 1 / tau**2 under Nose-Hoover, else 0
    sample_every: int
    frame_every: int
    velocity_every: int
    recentre_every: int
    steps_before: int


_next_four, _next_eight = (shuffler((lane + shift) % 16 for lane in range(16)) for shift in (4, 8))


@kernel
def _kick_and_drift(clusters: Clusters, damping: float, dt: float) -> tuple[float, float, float]:
    """The first half of a step: sum(v**2), the largest |v| along an axis and the largest displacement**2."""
    scale, unit = load(clusters.scale, 0), load(clusters.unit, 0)
    squares, fastest, furthest = splat(0.0), splat(0.0), splat(np.float32(0))
    for at in range(0, clusters.fixed.size, 16):
        v = load(clusters.velocity, at) * damping + single_to_double(load(clusters.force, at)) * (dt / 2)
        x = load(clusters.position, at) + v * dt
        fixed = to_fixed(x, scale)
        store(clusters.velocity, at, v)
        store(clusters.position, at, x)
        store(clusters.fixed, at, fixed)
        squares, fastest = squares + v * v, larger(fastest, magnitude(v))
        moved = int_to_single(fixed - load(clusters.listed, at)) * unit
        moved = moved * moved
        moved += _next_eight(moved, moved)
        furthest = larger(furthest, moved + _next_four(moved, moved))
    return total(squares), largest(fastest), largest(furthest)


@kernel
def _kick(clusters: Clusters, damping: float, dt: float) -> None:
    for at in range(0, clusters.fixed.size, 16):
        v = load(clusters.velocity, at) + single_to_double(load(clusters.force, at)) * (dt / 2)
        store(clusters.velocity, at, v * damping)


@kernel
def _add_walls(clusters: Clusters, field: Any) -> float:
    """Add the walls' forces and return their energy."""
    energy = 0.0
    if field is not None:
        for slot in range(clusters.empty, len(clusters.particle)):
            x, f, lane = clusters.position[slot >> 2], clusters.force[slot >> 2], slot & 3
            u, fx, fy, fz = wall_force(field, x[lane], x[lane + 4], x[lane + 8])
            energy += u
            f[lane] += fx
            f[lane + 4] += fy
            f[lane + 8] += fz
    return energy


@kernel
def _recentre(clusters: Clusters, axes: int) -> None:
    """Remove the total momentum along the first `axes` axes."""
    slots = len(clusters.particle)
    for axis in range(axes):
        momentum = 0.0
        for slot in range(slots):
            momentum += clusters.velocity[slot >> 2, 4 * axis + (slot & 3)]
        for slot in range(clusters.empty, slots):
            clusters.velocity[slot >> 2, 4 * axis + (slot & 3)] -= momentum / (slots - clusters.empty)


@kernel
def _record(clusters: Clusters, values: Array, step: int, every: int, frames: Array) -> None:
    if every and step % every == 0:
        frame = frames[step // every - 1]
        for slot in range(clusters.empty, len(clusters.particle)):
            for axis in range(3):
                frame[clusters.particle[slot], axis] = values[slot >> 2, 4 * axis + (slot & 3)]


def _advance(
    clusters: Clusters,
    work: Workspace,
    partners: Any,
    pair: Interaction,
    field: Any,
    leg: Leg,
    start: int,
    stop: int,
    xi: float,
    block: Block,
) -> tuple[Any, float, bool]:
    """Take steps start + 1 to stop of a leg; return the pair list, xi, and whether all went well.

    Step 0 moves nothing: it builds the list, finds the forces and samples into row 0.
    """
    dt, squares = leg.dt, 0.0
    for step in range(start + 1, stop + 1):
        if step:
            squares, fastest, furthest = _kick_and_drift(clusters, math.exp(-xi * dt / 2), dt)
            if not (fastest * dt < MAX_MOVE and math.isfinite(squares)):
                return partners, xi, False
            xi += dt * leg.coupling * (squares / (leg.freedoms * leg.T) - 1)
        else:
            refresh(clusters)
            furthest = math.inf
        if 4 * furthest >= leg.skin**2:
            sort(clusters, work)
            while not search(clusters, work, partners, leg.cutoff + leg.skin, pair.stretch):
                partners = np.zeros(len(partners) * 3 // 2 + 16, np.uint32)
        forces(clusters, partners, pair)
        wall_energy = _add_walls(clusters, field)
        if step:
            _kick(clusters, math.exp(-xi * dt / 2), dt)
            if leg.recentre_every and (leg.steps_before + step) % leg.recentre_every == 0:
                _recentre(clusters, 3 * (len(clusters.particle) - clusters.empty) - leg.freedoms)
        if leg.sample_every and step % leg.sample_every == 0:
            sample = block.samples[max(step // leg.sample_every - 1, 0)]
            sample[TEMPERATURE], sample[POTENTIAL] = squares / leg.freedoms, wall_energy
            add_fluxes(clusters, partners, pair, work.speeds, sample)
        _record(clusters, clusters.position, step, leg.frame_every, block.frames)
        _record(clusters, clusters.velocity, step, leg.velocity_every, block.velocities)
    return partners, xi, True


def time_loop(pair: Interaction, field: Any) -> Any:
    """`_advance`, compiled for this kind of potential and box."""
    return _compiled("".join("01"[part is not None] for part in (*pair.exponent, pair.stretch, field)))


@cache
def _compiled(variant: str) -> Any:
    """Each variant has a name of its own, and so its own files in numba's cache.

    Two processes that save one function for different types at once can swap their machine code, and the
    cache watches this file alone, where the name covers the others too.
    """
    here = Path(__file__).parent
    sources = [
        *sorted(here.glob("*.py")),
        *(here.parent / f"{name}.py" for name in ("backend", "potential", "walls")),
    ]
    function = FunctionType(_advance.__code__, globals())
    function.__qualname__ = f"advance_{variant}_{zlib.crc32(b''.join(map(Path.read_bytes, sources))):x}"
    return cached_njit(nogil=True, error_model="numpy")(function)
