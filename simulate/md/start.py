"""Boxes and starting configurations."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.spatial import cKDTree

from ..checks import check_range
from . import defaults
from .backend import Array, Replica, Setup
from .checks import check_state
from .potential import energy
from .species import Pairs, Solute
from .walls import Slit

MAX_PARTICLES = 4_000_000
MAX_PAIRS = 2_000_000_000
STEP_LIMITS = 1e-6, 0.05
_SHORTEST_DEFAULT_CUTOFF = 2.5
_TILE = 1500  # the fewest particles in a packing that is repeated


def _check_mixture(rho: float, cutoff: float, slit: Slit | None, solute: Solute) -> None:
    if slit:
        raise ValueError("a slit holds one species: leave out the solute or the slit")
    shortest = 1.3 * max(solute.size_ratio, 1)
    if cutoff < shortest:
        raise ValueError(
            f"the cutoff {cutoff:g} is within the particles' cores: it must be at least {shortest:g}"
        )
    crowding = rho * (1 + solute.fraction * (solute.size_ratio**3 - 1))
    if crowding > 2.5:
        raise ValueError(
            f"the particles do not fit: rho times their mean sigma**3 is {crowding:.3g}, beyond 2.5"
        )


def make_setup(
    rho: float,
    T: float,
    lambda_r: float,
    n_particles: int | None,
    cutoff: float | None,
    dt: float,
    slit: Slit | None,
    solute: Solute | None = None,
    sample_every: int = 5,
) -> Setup:
    """A cube at this density, or a nearly square piece of a slit; what is None gets its default.

    A slit's sides are whole numbers of the sheets' cell, so its count of particles is near the one asked for.
    The far force falls on every `sample_every`-th step, among others.
    """
    if n_particles is not None:
        check_range("n_particles", n_particles, 8, MAX_PARTICLES, whole=True)
    if cutoff is None:
        cutoff = defaults.cutoff(rho, T, lambda_r, bool(slit), solute)
        if n_particles:  # a small box shortens it, and the stated errors allow for that
            side = math.sqrt(n_particles / (rho * slit.H)) if slit else (n_particles / rho) ** (1 / 3)
            cutoff = min(cutoff, max(math.floor(5 * side - 0.1) / 10, _SHORTEST_DEFAULT_CUTOFF))
    check_state(cutoff=cutoff)
    if solute:
        _check_mixture(rho, cutoff, slit, solute)
    if n_particles is None:
        n_particles = defaults.n_particles(rho, T, lambda_r, cutoff, slit)
        check_range("n_particles", n_particles, 8, MAX_PARTICLES, whole=True)
    check_range("dt", dt, *STEP_LIMITS)
    if slit:
        side = math.sqrt(n_particles / (rho * slit.H))
        width, depth = (cell * math.ceil(side / cell - 0.1) for cell in slit.cell)
        box = (width, depth, max(slit.gap + 2 * cutoff, width))
        n_particles = round(rho * width * depth * slit.H)
    else:
        side = (n_particles / rho) ** (1 / 3)
        box = (side, side, side)
    if cutoff > min(box) / 2:
        needed = math.ceil(rho * (2 * cutoff) ** 2 * (slit.H if slit else 2 * cutoff))
        raise ValueError(
            f"the cutoff {cutoff:g} is beyond half the box ({min(box) / 2:.4g}): "
            f"shorten it, or use at least {needed:,} particles"
        )
    if n_particles * rho * 2 * math.pi / 3 * cutoff**3 > MAX_PAIRS:
        raise ValueError(
            f"{n_particles:,} particles with cutoff {cutoff:g} pass the limit of {MAX_PAIRS:,} pairs"
        )
    most = round(defaults.STEPS_PER_SAMPLE * defaults.time_step(T, lambda_r, solute=solute) / dt)
    far_every = defaults.far_every(rho, cutoff, sample_every, most)
    return Setup(int(n_particles), box, float(lambda_r), float(cutoff), float(dt), slit, solute, far_every)


def lattice(setup: Setup, rng: np.random.Generator) -> Array:
    """The smallest cubic crystal (face-centred, body-centred or simple) with room, less random vacancies."""
    if setup.slit or setup.solute:
        raise ValueError(
            f"a {'slit' if setup.slit else 'mixture'} cannot start from a lattice: use start='random'"
        )
    n = setup.n_particles
    bases = [[[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]], [[0, 0, 0], [1, 1, 1]], [[0, 0, 0]]]
    cells = [math.ceil((n / len(basis)) ** (1 / 3) - 1e-9) for basis in bases]
    # The widest spacing between nearest neighbours wins.
    best = int(np.argmax(np.sqrt([0.5, 0.75, 1]) / cells))
    corners = np.indices((cells[best],) * 3).reshape(3, -1, 1).transpose(1, 2, 0)
    sites = (corners + np.array(bases[best]) / 2).reshape(-1, 3)
    return sites[np.sort(rng.permutation(len(sites))[:n])] * (setup.box[0] / cells[best])


def _close_pairs(setup: Setup, positions: Array, reach: float) -> tuple[Any, Array, Array]:
    """The pairs (i, j) nearer than `reach` times their sigma, their r_i - r_j, and their sigma."""
    box, solutes, sigma = np.array(setup.box), setup.n_solutes, Pairs.of(setup.solute).sigma
    # The second remainder catches a tiny negative coordinate that the first rounds up to the box's side.
    solute, solvent = (cKDTree(part, boxsize=box) for part in np.split(positions % box % box, [solutes]))
    unlike = solute.sparse_distance_matrix(solvent, reach * sigma[0, 1], output_type="ndarray")
    pairs = np.concatenate(
        [
            solute.query_pairs(reach * sigma[1, 1], output_type="ndarray"),
            np.column_stack([unlike["i"], unlike["j"] + solutes]),
            solvent.query_pairs(reach, output_type="ndarray") + solutes,
        ]
    )
    apart = positions[pairs[:, 0]] - positions[pairs[:, 1]]
    return pairs, apart - np.round(apart / box) * box, sigma[*setup.species[pairs].T]


def random_packing(setup: Setup, rng: np.random.Generator) -> Array:
    """A start with no crystal to melt. A large box repeats one packing, which the motion soon hides."""
    n, axes = setup.n_particles, 2 if setup.slit else 3
    per_side = min(int((n / _TILE) ** (1 / axes)), int(setup.box[0] / 5))
    if per_side < 2 or setup.solute:
        return _push_apart(setup, rng)
    copies = (per_side, per_side, 1 if setup.slit else per_side)
    box = tuple(np.divide(setup.box, copies))
    tile = _push_apart(replace(setup, n_particles=-(-n // per_side**axes), box=box), rng)
    positions = (np.indices(copies).reshape(3, -1, 1).transpose(1, 2, 0) * box + tile).reshape(-1, 3)
    return np.delete(positions, rng.choice(len(positions), len(positions) - n, replace=False), axis=0)


def _push_apart(setup: Setup, rng: np.random.Generator) -> Array:
    """Random points, pushed apart until they hardly overlap."""
    n, box = setup.n_particles, np.array(setup.box)
    low, high = np.zeros(3), box.copy()
    if setup.slit:
        low[2], high[2] = 0.95 * setup.slit.sigma, setup.slit.gap - 0.95 * setup.slit.sigma
    diameter = min(1.08, (1.12 * setup.volume / np.sum(setup.sizes**3)) ** (1 / 3))
    positions, move = rng.uniform(low, high, (n, 3)), np.zeros((n, 3))
    for _ in range(300):
        pairs, apart, sigma = _close_pairs(setup, positions, diameter)
        r = (np.linalg.norm(apart, axis=1) / sigma)[:, None]
        if not len(r) or r.min() > 0.96 * diameter:
            break
        push = 0.4 * (diameter / r - 1) * apart
        move *= 0.7  # momentum: plain relaxation needs several times as many rounds
        for axis in range(3):
            move[:, axis] += np.bincount(pairs[:, 0], push[:, axis], n) - np.bincount(
                pairs[:, 1], push[:, axis], n
            )
        positions += move / np.maximum(setup.sizes, 1)[:, None] ** 2  # a large particle has many contacts
        if setup.slit:
            positions[:, 2] = positions[:, 2].clip(low[2], high[2])
    return positions


def _checked_array(name: str, values: Any, n: int) -> Array:
    array = np.array(values, dtype=float)
    if array.shape != (n, 3) or not np.all(np.abs(array) < 1e6):
        raise ValueError(f"{name} must be finite numbers, below 1e6, of shape ({n}, 3)")
    return array


def _checked_positions(setup: Setup, values: Any, T: float) -> Array:
    positions = _checked_array("positions", values, setup.n_particles)
    # Where the pair energy is far beyond anything thermal.
    limit = float(next(r for r in np.linspace(1, 0.05, 951) if energy(r, setup.lambda_r) > 100 * (T + 1)))
    nearest, other = cKDTree(positions % setup.box % setup.box, boxsize=setup.box).query(positions, k=2)
    crowding = nearest[:, 1] / setup.sizes[other].mean(axis=1)
    worst = int(np.argmin(crowding))
    if crowding[worst] < limit:
        first, second = sorted(other[worst])
        raise ValueError(f"particles {first} and {second} overlap: they are {nearest[worst, 1]:.3g} apart")
    if setup.slit:
        outside = np.abs(positions[:, 2] - setup.slit.gap / 2) > (setup.slit.gap - setup.slit.sigma) / 2
        if outside.any():
            raise ValueError(
                f"particle {np.argmax(outside)} is in or beyond a wall (z = 0 and {setup.slit.gap:g})"
            )
    return positions


def make_replica(
    setup: Setup, T: float, seed: np.random.SeedSequence, start: Any = "random", velocities: Any = None
) -> Replica:
    """`start` is "random", "lattice" or the positions. Drawn velocities have no momentum and exactly T."""
    check_state(T=T)
    rng = np.random.default_rng(seed)
    if not isinstance(start, str):
        positions = _checked_positions(setup, start, T)
    elif start in ("random", "lattice"):
        positions = (lattice if start == "lattice" else random_packing)(setup, rng)
    else:
        raise ValueError(f"start must be 'random', 'lattice' or an array of positions, not {start!r}")
    if velocities is None:
        masses = setup.masses
        velocities = setup.recentred(rng.standard_normal((setup.n_particles, 3)) / np.sqrt(masses))
        velocities *= math.sqrt(T * setup.freedoms / np.sum(masses * velocities**2))
    velocities = _checked_array("velocities", velocities, setup.n_particles)
    return Replica(setup, positions, velocities, int(rng.integers(2**32)))
