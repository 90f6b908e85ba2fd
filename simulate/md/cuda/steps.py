"""The time loop; `simulate.md.backend` gives its equations.

A step has two barriers, one on each side of the pair loop. Outside that loop a particle always belongs to
the same thread, so the end of one step and the start of the next need none between them.
"""

import math
from typing import Any

import numpy as np

from ..backend import HEAT, KINETIC, MAX_MOVE, PAIRS, POTENTIAL, STRESS, TEMPERATURE, far_lag
from ..walls import Field, wall_force
from . import hardware, layout
from .hardware import inline
from .layout import SUM_SCALE, Memory
from .neighbours import build_lists, is_solute, put_site, put_sites, separation, sort, wrapped
from .pairs import pair_forces
from .team import (
    Team,
    Triple,
    add_up,
    add_up_triple,
    crossed,
    dot,
    doubles,
    get,
    plus,
    put,
    scaled,
    times,
    triple,
)


@inline
def _is_due(step: int, every: int) -> bool:
    return every > 0 and step % every == 0


@inline
def _is_far(system: Any, age: int) -> bool:
    return system["far_every"] > 1 and age % system["far_every"] == 0


@inline
def _own_particles(team: Team, system: Any) -> range:
    return range(system["first"] + team.rank, system["first"] + system["n"], team.size)


@inline
def _mass(system: Any, i: int) -> float:
    return system["mass"] if is_solute(system, i) else 1.0


@inline
def _kicked(system: Any, i: int, v: Triple, force: Triple, time: float) -> Triple:
    return plus(v, scaled(doubles(force), time / system["mass"] if is_solute(system, i) else time))


@inline
def _kick_and_drift(
    team: Team, memory: Memory, system: Any, sites: Any, signals: Any, step: int, damping: float
) -> float:
    """The first half of a step. Returns this thread's share of sum(m v**2)."""
    dt, squares = system["dt"], 0.0
    for i in _own_particles(team, system):
        position, listed, slot = get(memory.position, i), get(memory.listed, i), memory.slot[i]
        v = _kicked(system, i, scaled(get(memory.velocity, i), damping), get(memory.force, i), dt / 2)
        move = scaled(v, dt)
        # Written so that a NaN fails too.
        if not (abs(move[0]) < MAX_MOVE and abs(move[1]) < MAX_MOVE and abs(move[2]) < MAX_MOVE):
            signals[layout.BLEW_UP] = 1
            continue
        x, y, z = times(move, triple(system["per_length"]))
        position = plus(position, (round(x), round(y), round(z)))
        site = wrapped(position)
        moved = separation(site, listed, triple(system["pair_unit"]))
        if dot(moved, moved) >= system["half_skin2"]:
            signals[layout.STALE_AT] = step
        put(memory.position, i, position)
        put(memory.velocity, i, v)
        put_site(sites, system, i, slot, site)
        squares += _mass(system, i) * dot(v, v)
    return squares


@inline
def _walls(memory: Memory, system: Any, i: int) -> tuple[float, float, float, float]:
    wall, first = system["wall"], system["first_table"]
    table = memory.tables[first : first + system["table_size"]]
    x, y, z = times(doubles(get(memory.position, i)), triple(system["unit"]))
    return wall_force(Field(wall[0], wall[1], wall[2], wall[3], wall[4], table), x, y, z)


@inline
def _pair_force(memory: Memory, system: Any, i: int, by_slot: Any) -> Triple:
    return scaled(doubles(get(by_slot, system["first"] + memory.slot[i])), system["force_scale"])


@inline
def _kick(team: Team, memory: Memory, system: Any, damping: float, is_far: bool) -> float:
    """The second half of a step. Returns this thread's share of the walls' energy."""
    wall_energy = 0.0
    for i in _own_particles(team, system):
        force = _pair_force(memory, system, i, memory.near_force)
        if is_far:
            force = plus(force, scaled(_pair_force(memory, system, i, memory.far_force), system["far_every"]))
        if system["table_size"]:
            u, fx, fy, fz = _walls(memory, system, i)
            wall_energy += u
            force = plus(force, (fx, fy, fz))
        # Rounded first, so that both half kicks use the same force.
        single = np.float32(force[0]), np.float32(force[1]), np.float32(force[2])
        v = _kicked(system, i, get(memory.velocity, i), single, system["dt"] / 2)
        put(memory.force, i, single)
        put(memory.velocity, i, scaled(v, damping))
    return wall_energy


@inline
def _recentre(team: Team, memory: Memory, system: Any, index: int, column: int) -> None:
    """Remove the total momentum; in a slit, only along the walls."""
    momentum = (0.0, 0.0, 0.0)
    for i in _own_particles(team, system):
        momentum = plus(momentum, scaled(get(memory.velocity, i), _mass(system, i)))
    add_up_triple(team, memory.signals, index, column, momentum)
    hardware.barrier(team.grid)
    mass = system["n"] + system["n_solutes"] * (system["mass"] - 1)
    x, y, z = scaled(doubles(get(memory.signals, index, column)), -1 / (SUM_SCALE * mass))
    for i in _own_particles(team, system):
        put(memory.velocity, i, plus(get(memory.velocity, i), (x, y, 0.0 if system["table_size"] else z)))


@inline
def _scramble(bits: Any) -> Any:
    """One output of SplitMix64 (Steele, Lea and Flood, 2014)."""
    bits = (bits + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def _normal(counter: Any) -> float:
    """A standard normal number that depends on the counter alone, by Box and Muller's method."""
    bits = _scramble(counter)
    radius = math.sqrt(-2 * math.log((np.float64(bits >> np.uint64(32)) + 0.5) / 2.0**32))
    return radius * math.cos(np.float32(np.int32(bits)) * np.float32(math.pi / 2**31))


@inline
def unit_noise(seed: Any, step: int, particle: int) -> Triple:
    """A function of these three alone, whichever thread draws it."""
    counter = _scramble(_scramble(seed) + np.uint64(step)) + np.uint64(3 * particle)
    return _normal(counter), _normal(counter + np.uint64(1)), _normal(counter + np.uint64(2))


@inline
def _add_noise(team: Team, memory: Memory, system: Any, step: int) -> None:
    """A Langevin kick."""
    kept = system["kept"]
    for i in _own_particles(team, system):
        noise = unit_noise(system["seed"], step, i - system["first"])
        noise = scaled(noise, math.sqrt((1 - kept * kept) * system["T"] / _mass(system, i)))
        put(memory.velocity, i, plus(scaled(get(memory.velocity, i), kept), noise))


@inline
def _sample(
    team: Team, memory: Memory, system: Any, signals: Any, step: int, squares: float, wall_energy: float
) -> None:
    """Sum one row of samples. With full lists, a pair's mean velocity splits into a term for each partner."""
    diagonal = cross = heat = (0.0, 0.0, 0.0)
    kinetic, potential, pairs = 0.0, wall_energy, 0.0
    lag = far_lag(system["steps_before"] + step, system["far_every"], system["dt"])
    for i in _own_particles(team, system):
        slot, mass, half = system["first"] + memory.slot[i], _mass(system, i), system["force_scale"] / 2
        v = _kicked(system, i, get(memory.velocity, i), _pair_force(memory, system, i, memory.far_force), lag)
        momentum = scaled(v, mass)
        xx, yy, zz = scaled(doubles(get(memory.tallies, slot, layout.VIRIAL_DIAGONAL)), half)
        xy, xz, yz = scaled(doubles(get(memory.tallies, slot, layout.VIRIAL_CROSS)), half)
        u = np.float64(memory.tallies[slot, layout.ENERGY]) * system["energy_scale"] / 2
        work = dot((xx, xy, xz), v), dot((xy, yy, yz), v), dot((xz, yz, zz), v)
        diagonal = plus(diagonal, plus(times(momentum, v), (xx, yy, zz)))
        cross = plus(cross, plus(crossed(momentum, v), (xy, xz, yz)))
        heat = plus(heat, plus(scaled(v, dot(momentum, v) / 2 + u), work))
        kinetic += dot(momentum, v) / 2
        potential += u
        pairs += np.float64(memory.tallies[slot, layout.PARTNERS]) / 2
    if not kinetic + abs(potential) < layout.MAX_ENERGY:
        signals[layout.BLEW_UP] = 1
    row = system["first_sample"] + step // system["sample_every"] - 1
    add_up(team, memory.samples, row, TEMPERATURE, squares / system["freedoms"] if team.rank == 0 else 0.0)
    add_up(team, memory.samples, row, KINETIC, kinetic)
    add_up(team, memory.samples, row, POTENTIAL, potential)
    add_up(team, memory.samples, row, PAIRS, pairs)
    add_up_triple(team, memory.samples, row, STRESS, diagonal)
    add_up_triple(team, memory.samples, row, STRESS + 3, cross)
    add_up_triple(team, memory.samples, row, HEAT, heat)


@inline
def _record(
    team: Team, system: Any, values: Any, unit: Triple, frames: Any, first_row: int, step: int, every: int
) -> None:
    if _is_due(step, every):
        offset = first_row + (step // every - 1) * system["n"] - system["first"]
        for i in _own_particles(team, system):
            put(frames, offset + i, times(doubles(get(values, i)), unit))


@inline
def _finish_step(team: Team, memory: Memory, index: int, step: int, damping: float, squares: float) -> None:
    system = memory.systems[index]
    age = system["steps_before"] + step
    wall_energy = _kick(team, memory, system, damping, _is_far(system, age))
    if _is_due(age, system["recentre_every"]):
        _recentre(team, memory, system, index, layout.MOMENTUM)
    if _is_due(step, system["sample_every"]):
        _sample(team, memory, system, memory.signals[index], step, squares, wall_energy)
    unit, frames = triple(system["unit"]), memory.frames
    _record(team, system, memory.position, unit, frames, system["first_frame"], step, system["frame_every"])
    unit = (1.0, 1.0, 1.0)
    _record(
        team, system, memory.velocity, unit, frames, system["first_velocity"], step, system["velocity_every"]
    )
    if _is_due(age, system["langevin_every"]):
        _add_noise(team, memory, system, age)
        _recentre(team, memory, system, index, layout.MOMENTUM_AFTER_NOISE)


@inline
def advance(team: Team, memory: Memory, index: int, sites: Any) -> None:
    """Take one system to its `stop`, unless it blows up or outgrows its lists on the way."""
    system, signals = memory.systems[index], memory.signals[index]
    done, xi, squares, has_drifted = system["done"], system["xi"], system["squares"], system["has_drifted"]
    if done >= system["stop"]:
        return
    is_first = True
    while done < system["stop"]:
        step = done + 1
        is_sampled = _is_due(step, system["sample_every"])
        needs_squares = not has_drifted and (is_sampled or system["coupling"] > 0)
        if not has_drifted:
            damping = math.exp(-xi * system["dt"] / 2)
            share = _kick_and_drift(team, memory, system, sites, signals, step, damping)
            if needs_squares:
                add_up(team, memory.signals, index, layout.SQUARES + (step & 1), share)
        has_drifted = 1
        hardware.barrier(team.grid)

        if signals[layout.BLEW_UP]:
            break
        if needs_squares:
            squares = signals[layout.SQUARES + (step & 1)] / SUM_SCALE
            xi += system["dt"] * system["coupling"] * (squares / (system["freedoms"] * system["T"]) - 1)
        if team.rank == 0:  # Between the barriers, no thread uses these sums.
            signals[layout.SQUARES + (done & 1)] = 0
            for column in range(layout.MOMENTUM, layout.MOMENTUM_AFTER_NOISE + 3):
                signals[column] = 0
        age = system["steps_before"] + step
        is_stale = age == 0 or signals[layout.STALE_AT] == step
        # A launch starts by making the last lists again, so that where launches end changes no rounding.
        if is_stale:
            sort(team, memory, system, sites)
        elif is_first:
            put_sites(team, memory, system, sites, memory.listed)
        if is_stale or is_first:
            build_lists(team, memory, system, sites, signals)
        if is_first and not is_stale:
            put_sites(team, memory, system, sites, memory.position)
        pair_forces(team, memory, system, sites, None)
        if is_sampled or _is_far(system, age):
            pair_forces(team, memory, system, sites, memory.tallies)
        hardware.barrier(team.grid)

        if signals[layout.OVERFLOWED]:
            break
        _finish_step(team, memory, index, step, math.exp(-xi * system["dt"] / 2), squares)
        done, has_drifted, is_first = step, 0, False
    if team.rank == 0:
        system["done"], system["xi"], system["squares"], system["has_drifted"] = (
            done,
            xi,
            squares,
            has_drifted,
        )
