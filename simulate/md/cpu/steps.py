"""The time loop; `simulate.md.backend` gives its equations."""

import math
import zlib
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from ...kernels import cached_njit, inlined, kernel
from ..backend import HEAT, KINETIC, MAX_MOVE, POTENTIAL, STRESS, TEMPERATURE, Array, Block, far_lag
from ..walls import wall_force
from .clusters import Clusters, Workspace, refresh, sort, species, to_fixed
from .interaction import Interaction
from .pairs import near_forces
from .search import search
from .sweep import sweep
from .vectors import (
    double_to_single,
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
    far_every: int
    T: float
    coupling: float  # 1 / tau**2 under Nose-Hoover, else 0
    sample_every: int
    frame_every: int
    velocity_every: int
    recentre_every: int
    steps_before: int


_BUILDS_PER_SORT = 3  # clusters stay compact for longer than a list lasts
_next_four, _next_eight = (shuffler((lane + shift) % 16 for lane in range(16)) for shift in (4, 8))


@inlined
def _weighted(clusters: Clusters, at: int, values: Any, mass: Any, is_inverse: bool) -> Any:
    """A cluster's values times its masses, or over them."""
    if mass is None:
        return values
    return values * (species(clusters, at) * ((1 / mass if is_inverse else mass) - 1) + 1)


@inlined
def _kicked(clusters: Clusters, at: int, v: Any, force: Any, time: float, mass: Any) -> Any:
    return v + _weighted(clusters, at, single_to_double(load(force, at)), mass, True) * time


@kernel
def _kick_and_drift(clusters: Clusters, damping: float, dt: float, mass: Any) -> tuple[float, float, float]:
    """The first half of a step: sum(m v**2), the largest |v| along an axis and the largest move**2."""
    scale, unit = load(clusters.scale, 0), load(clusters.unit, 0)
    squares, fastest, furthest = splat(0.0), splat(0.0), splat(np.float32(0))
    for at in range(0, clusters.fixed.size, 16):
        v = _kicked(clusters, at, load(clusters.velocity, at) * damping, clusters.force, dt / 2, mass)
        x = load(clusters.position, at) + v * dt
        fixed = to_fixed(x, scale)
        store(clusters.velocity, at, v)
        store(clusters.position, at, x)
        store(clusters.fixed, at, fixed)
        squares, fastest = (
            squares + _weighted(clusters, at, v, mass, False) * v,
            larger(fastest, magnitude(v)),
        )
        moved = int_to_single(fixed - load(clusters.listed, at)) * unit
        moved = moved * moved
        moved += _next_eight(moved, moved)
        furthest = larger(furthest, moved + _next_four(moved, moved))
    return total(squares), largest(fastest), largest(furthest)


@kernel
def _kick(clusters: Clusters, damping: float, dt: float, mass: Any) -> None:
    for at in range(0, clusters.fixed.size, 16):
        v = _kicked(clusters, at, load(clusters.velocity, at), clusters.force, dt / 2, mass)
        store(clusters.velocity, at, v * damping)


@kernel
def _far_impulse(clusters: Clusters, time: float, steps: int, mass: Any) -> None:
    """End this step with half of it, and leave the other half to the start of the next."""
    for at in range(0, clusters.fixed.size, 16):
        v = _kicked(clusters, at, load(clusters.velocity, at), clusters.far, time, mass)
        store(clusters.velocity, at, v)
        store(clusters.force, at, load(clusters.force, at) + load(clusters.far, at) * steps)


@kernel
def _foresee_speeds(clusters: Clusters, speeds: Any, lag: float, mass: Any) -> None:
    """The pairs' heat flux is summed before the new far force is known, so the last one stands in for it."""
    for at in range(0, clusters.fixed.size, 16):
        v = _kicked(clusters, at, load(clusters.velocity, at), clusters.far, lag, mass)
        store(speeds, at, double_to_single(v))


# From [x, y, z, 0], four lanes each: [y, z, x, 0] and [z, x, y, 0].
_turned, _turned_back = (shuffler([*(np.arange(12) + shift) % 12, *range(12, 16)]) for shift in (4, 8))


@kernel
def _add_kinetic_fluxes(clusters: Clusters, lag: float, mass: Any, scratch: Array, sample: Array) -> None:
    diagonal = cross = heat = splat(0.0)
    for at in range(0, clusters.fixed.size, 16):
        v = _kicked(clusters, at, load(clusters.velocity, at), clusters.far, lag, mass)
        momentum = _weighted(clusters, at, v, mass, False)
        squares = momentum * v
        diagonal, cross = diagonal + squares, cross + momentum * _turned(v, v)
        heat += (squares + _turned(squares, squares) + _turned_back(squares, squares)) * v
    sample[KINETIC] += total(diagonal) / 2
    for part, columns in (
        (diagonal, (STRESS, STRESS + 1, STRESS + 2)),
        (cross, (STRESS + 3, STRESS + 5, STRESS + 4)),
        (heat * 0.5, (HEAT, HEAT + 1, HEAT + 2)),
    ):
        store(scratch, 0, part)
        for lane in range(12):
            sample[columns[lane // 4]] += scratch[0, lane]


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
def _recentre(clusters: Clusters, axes: int, mass: Any) -> None:
    """Remove the total momentum along the first `axes` axes."""
    slots, excess = len(clusters.particle), 0.0 if mass is None else mass - 1
    for axis in range(axes):
        momentum = weight = 0.0
        for slot in range(clusters.empty, slots):
            own = 1 + excess * clusters.position[slot >> 2, 12 + (slot & 3)]
            momentum, weight = (
                momentum + own * clusters.velocity[slot >> 2, 4 * axis + (slot & 3)],
                weight + own,
            )
        for slot in range(clusters.empty, slots):
            clusters.velocity[slot >> 2, 4 * axis + (slot & 3)] -= momentum / weight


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
    dt, mass, squares, is_split = leg.dt, pair.mass, 0.0, leg.far_every > 1
    for step in range(start + 1, stop + 1):
        if step:
            squares, fastest, furthest = _kick_and_drift(clusters, math.exp(-xi * dt / 2), dt, mass)
            if not (fastest * dt < MAX_MOVE and math.isfinite(squares)):
                return partners, xi, False
            xi += dt * leg.coupling * (squares / (leg.freedoms * leg.T) - 1)
        else:
            refresh(clusters)
            furthest = math.inf
        if 4 * furthest >= pair.skin**2:
            work.builds[0] = work.builds[0] + 1 if step else 0
            if work.builds[0] % _BUILDS_PER_SORT == 0:
                sort(clusters, work, mass is not None, is_split)
            refresh(clusters)
            while not search(clusters, work, partners, pair):
                partners = np.zeros(len(partners) * 3 // 2 + 16, np.int32)
        near_forces(clusters, partners, pair, is_split)
        wall_energy = _add_walls(clusters, field)
        age, damping = leg.steps_before + step, math.exp(-xi * dt / 2)
        if step:
            _kick(clusters, damping, dt, mass)
            if leg.recentre_every and age % leg.recentre_every == 0:
                _recentre(clusters, 3 * (len(clusters.particle) - clusters.empty) - leg.freedoms, mass)
        is_far = is_split and age % leg.far_every == 0
        # The impulse comes after the sample here, so on its steps half of it is still to act.
        lag = leg.far_every * dt / 2 * damping if is_far and step else far_lag(age, leg.far_every, dt)
        if leg.sample_every and step % leg.sample_every == 0:
            sample = block.samples[max(step // leg.sample_every - 1, 0)]
            sample[TEMPERATURE], sample[POTENTIAL] = squares / leg.freedoms, wall_energy
            _foresee_speeds(clusters, work.speeds, lag, mass)
            sweep(clusters, work, partners, pair, is_split, sample)
            _add_kinetic_fluxes(clusters, lag, mass, work.spare[:1], sample)
        elif is_far:
            sweep(clusters, work, partners, pair, is_split, work.spare[0, :0])
        if is_far:
            _far_impulse(clusters, lag, leg.far_every, mass)
        _record(clusters, clusters.position, step, leg.frame_every, block.frames)
        _record(clusters, clusters.velocity, step, leg.velocity_every, block.velocities)
    return partners, xi, True


def time_loop(pair: Interaction, field: Any) -> Any:
    """`_advance`, compiled for this kind of potential and box."""
    return _compiled(
        "".join("01"[part is not None] for part in (*pair.exponent, pair.stretch, pair.mass, field))
    )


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
