"""Choices that affect speed only. They come from instruction counts, and have not been timed on a GPU."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..backend import Replica, Setup, top_speed
from .layout import SHARED_PARTICLES

MAX_LANES = 8
LAUNCH_SECONDS = 0.2  # Short enough for Ctrl-C, and for the watchdog of a GPU that drives a display.
FIRST_LAUNCH = 0.05  # of the modelled steps; a GPU with slow float64 may need ten times the modelled time

# Instructions to visit a listed pair, to test a candidate, and to sort a particle and find its rows.
_PAIR_COST, _CANDIDATE_COST, _REBUILD_COST = 33, 34, 3000
MOST_MULTIPROCESSORS = 200
COMPILE_SECONDS = 20.0  # once in each process
_SECONDS_PER_PAIR = 4e-10  # on one multiprocessor, lists included
_SECONDS_PER_GRID_STEP = 1.2e-5  # barriers and latency


class Lists(NamedTuple):
    """The shape of a system's cells and neighbour lists."""

    skin: float
    cells: tuple[int, int, int]
    stencil: int
    partners: float  # expected per particle
    visits: float  # to partners in an average step


def choose_lists(replica: Replica) -> Lists:
    """The skin with the least modelled cost: a thick one adds pairs, a thin one adds rebuilds."""
    setup, n = replica.setup, replica.setup.n_particles
    density = n / setup.volume
    # Displacements are read from wrapped coordinates, so they must stay well under half the box.
    skins = np.minimum(np.geomspace(0.1, 10, 81), min(setup.box) / 4)
    partners = np.minimum(4 * np.pi / 3 * density * (setup.cutoff + skins) ** 3, n - 1)
    candidates = np.minimum(density * (2.6 * (setup.cutoff + skins)) ** 3, n)
    near = np.minimum(
        4 * np.pi / 3 * density * (math.sqrt(setup.coefficients.near2[0, 0]) + skins) ** 3, n - 1
    )
    visits = near + (1.5 * partners / setup.far_every if setup.far_every > 1 else 0)
    lifetime = np.maximum(skins / (2 * top_speed(setup, replica.velocities) * setup.dt), 1)
    best = np.argmin(_PAIR_COST * visits + (_CANDIDATE_COST * candidates + _REBUILD_COST) / lifetime)
    reach = 1.0001 * (setup.cutoff + skins[best])  # with room for float32 rounding
    # In a gas, cells that are wider than they need be keep their number near that of the particles.
    width = max(reach / 2, (math.prod(setup.box) / n) ** (1 / 3))
    nx, ny, nz = (max(1, int(length / width)) for length in setup.box)
    stencil = 1 if width >= reach else 2
    return Lists(float(skins[best]), (nx, ny, nz), stencil, float(partners[best]), float(visits[best]))


def first_capacity(lists: Lists, lanes: int) -> int:
    """Room for a thread's partners in a uniform fluid. It grows if that proves too little."""
    mean = lists.partners / lanes
    return math.ceil(1.2 * mean + 4 * math.sqrt(mean) + 12)


def lane_bits(n_particles: int, threads: float, warp: int) -> int:
    """log2 of the threads per particle: more than one where they would otherwise stand idle."""
    return int(math.log2(max(1, min(threads / n_particles, MAX_LANES, warp))))


def step_seconds(setup: Setup, lists: Lists, multiprocessors: int = 1) -> float:
    """The rough time of a step, in one block or, given more multiprocessors, in a grid."""
    pairs = _SECONDS_PER_PAIR * setup.n_particles * (lists.visits + 20)
    return pairs + 2e-6 if multiprocessors == 1 else pairs / multiprocessors + _SECONDS_PER_GRID_STEP


def suit_blocks(replicas: Sequence[Replica], multiprocessors: int) -> list[bool]:
    """Which replicas to run a block each. The others take turns on the whole grid."""
    fit = [replica.setup.n_particles <= SHARED_PARTICLES for replica in replicas]
    small = [
        (replica.setup, choose_lists(replica)) for replica, fits in zip(replicas, fit, strict=True) if fits
    ]
    side_by_side = max((step_seconds(*system) for system in small), default=0)
    in_turn = sum(step_seconds(*system, multiprocessors) for system in small)
    return fit if side_by_side <= in_turn else [False] * len(replicas)


def run_seconds(replicas: Sequence[Replica], steps: Sequence[float], multiprocessors: int) -> float:
    """The rough time for each replica to take its steps."""
    in_turn, blocks = 0.0, [0.0]
    for replica, count, in_block in zip(replicas, steps, suit_blocks(replicas, multiprocessors), strict=True):
        seconds = count * step_seconds(
            replica.setup, choose_lists(replica), 1 if in_block else multiprocessors
        )
        if in_block:
            blocks.append(seconds)
        else:
            in_turn += seconds
    return in_turn + max(*blocks, sum(blocks) / multiprocessors)


def next_launch(scale: float, seconds: float) -> float:
    """How many times the modelled steps to launch, after a full launch of `scale` times took this long."""
    return scale * min(LAUNCH_SECONDS / max(seconds, 1e-6), 2.0)
