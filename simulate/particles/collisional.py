"""Flow of a hard-sphere gas through a round line between two reservoirs, by direct simulation.

Lengths are in entrance radii, speeds in the most probable one, and densities in the upstream one.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from ..checks import check_range
from .dsmc import PARTICLE, Gas, advance
from .grid import Grid, lay_out
from .parts import Part, Sections, table_of

MAX_PARTICLES = 30_000_000
_ONE_WAY_FLUX = 1 / (2 * math.sqrt(math.pi))  # through a unit area, in a gas at rest
# Density times cross-section at delta = 1, from the viscosity of hard spheres (Pekeris and Alterman, 1957).
_CROSS_SECTION = 1.016034 * 5 / 8 * math.sqrt(math.pi / 2)
_FEWEST_BATCHES = 10


class Flow(NamedTuple):
    """W is the mass flow over that of a free-molecular orifice of the entrance's size into vacuum."""

    W: float
    stderr: float
    particles: int
    steps: int


def _scaled_line(parts: Part | Sequence[Part]) -> Sections:
    line = table_of(parts)
    if not line["radius"].all() or line["core"].any() or line["end_tilt"].any():
        raise ValueError("flow takes tubes, cones and apertures only: Round parts without a core")
    unit = line[0]["radius"]
    line["length"] /= unit
    line["radius"] /= unit
    check_range("the line's length in entrance radii", float(line["length"].sum()), 0, 50)
    for radii in (line["radius"], line["radius"] + line["taper"] * line["length"]):
        for radius in (radii.min(), radii.max()):
            check_range("a radius over the entrance's", float(radius), 0.1, 10)
    return line


def _at_rest(
    sections: Sections, grid: Grid, p: float, density: float, rng: np.random.Generator
) -> NDArray[np.void]:
    """Each reservoir's gas, and a density that falls evenly along the line."""
    lengths, groups = sections["length"], []
    regions = [(index, 0, row["length"], row["radius"], row["taper"]) for index, row in enumerate(sections)][
        1:-1
    ]
    for level in range(grid.levels):
        reach = grid.innermost * 2**level
        regions += [(index, level, reach, reach, 0.0) for index in (0, len(sections) - 1)]
    for index, level, length, radius, taper in regions:
        widest = radius + max(taper * length, 0)
        count = rng.poisson(density * math.pi * widest**2 * length / grid.growth**level)
        z, r = length * rng.random(count), widest * np.sqrt(rng.random(count))
        if sections[index]["is_open"]:
            share = (p if index else 1) * ((level == 0) | (np.maximum(z, r) >= length / 2))
        else:
            share = (1 - (1 - p) * (lengths[1:index].sum() + z) / max(lengths[1:-1].sum(), 1e-300)) * (
                r < radius + taper * z
            )
        is_kept = rng.random(count) < share
        group = np.zeros(np.count_nonzero(is_kept), PARTICLE)
        group["z"], group["r"] = (z if index else lengths[0] - z)[is_kept], r[is_kept]
        group["section"], group["level"] = index, level
        group["velocity"] = rng.normal(0, math.sqrt(0.5), (len(group), 3))
        groups.append(group)
    return np.concatenate(groups)


def _gas(delta: float, accommodation: float, narrowest: float, refinement: float) -> tuple[Gas, float, float]:
    """The run's constants, its free path and its cells' size."""
    free_path = 1 / (math.sqrt(2) * _CROSS_SECTION * delta) if delta else math.inf
    cell, dt = (min(largest * narrowest, 0.5 * free_path) / refinement for largest in (0.125, 0.2))
    # Cells and steps add to the viscosity (Alexander, Garcia and Alder, 1998; Hadjiconstantinou, 2000), so
    # the spheres are that much larger.
    added = 16 / (45 * math.pi) * (cell / free_path) ** 2 + 32 / (150 * math.pi) * (dt / free_path) ** 2
    # About four particles in a cell half way out from the axis.
    particles = 4 * refinement / (math.pi * narrowest * cell**2)
    return (
        Gas(dt, accommodation, max(particles, 300 * refinement), _CROSS_SECTION * delta * (1 + added)),
        free_path,
        cell,
    )


def _check_size(particles: float) -> None:
    if particles > MAX_PARTICLES:
        raise ValueError(
            f"this flow needs {particles:.2g} particles or more, beyond the limit of {MAX_PARTICLES:,}"
        )


def flow(
    parts: Part | Sequence[Part],
    p: float,
    delta: float,
    *,
    accommodation: float = 1.0,
    target_error: float = 0.01,
    refinement: float = 1.0,
    max_steps: int = 10**7,
    seed: int = 0,
) -> Flow:
    """The steady flow at a pressure ratio p and a rarefaction delta, both as for `simulate.bgk.solve`.

    It runs until the relative standard error or the steps are reached. `refinement` divides the cells and the
    step, and multiplies the particles in a cell.
    """
    line, p = _scaled_line(parts), check_range("p (downstream over upstream pressure)", p, 0, 0.999)
    delta = check_range("delta (the rarefaction parameter)", delta, 0, 50)
    check_range("target_error", target_error, 1e-4, 0.5)
    check_range("max_steps", max_steps, 1, 10**10, whole=True)
    check_range("seed", seed, 0, 2**64, whole=True)
    narrowest = min(line["radius"].min(), (line["radius"] + line["taper"] * line["length"]).min())
    gas, free_path, cell = _gas(
        delta,
        check_range("accommodation", accommodation, 0.01, 1),
        narrowest,
        check_range("refinement", refinement, 0.5, 8),
    )
    # The line and its mouths alone, before a grid that would not fit in memory is made.
    _check_size(gas.particles * math.pi * (np.sum(line["length"] * line["radius"] ** 2) + 7))
    sections, grid = lay_out(line, free_path, cell)
    _check_size(most := gas.particles * grid.weighted_volume.sum())
    rng, reach, length = np.random.default_rng(seed), sections[0]["radius"], line["length"].sum()
    start = _at_rest(sections, grid, p, gas.particles, rng)
    particles, count = np.resize(start, int(1.2 * most) + 10_000), len(start)
    heaviest = grid.growth ** (grid.levels - 1)
    at_rest = np.array([1, p]) * 3 * math.pi * reach**2 * _ONE_WAY_FLUX * gas.particles * gas.dt / heaviest
    # A batch outlasts sound's crossing of a reservoir, and the gas's slowest relaxation along the line.
    steps = math.ceil((reach + length + 0.1 * length**2 / narrowest) / gas.dt)
    unit, settling, rates, rate = math.pi * _ONE_WAY_FLUX * gas.particles * gas.dt, 3, list[float](), 0.0
    while True:
        # Where it collides, the gas beyond a reservoir's surface drifts, and so brings half of the net flow.
        drift = rate / 2 / heaviest * -math.expm1(-reach / (2 * free_path)) * np.array([1, -1])
        count, passed = advance(
            sections, grid, gas, np.maximum(at_rest + drift, 0), particles, count, steps, rng
        )
        if count > len(particles):
            raise RuntimeError("the gas grew denser than its upstream reservoir: the simulation is unsound")
        rates.append(passed / steps)
        rate, sampled = float(np.mean(rates[len(rates) // 2 :])), rates[settling:]
        if len(sampled) >= _FEWEST_BATCHES:
            mean, widen = np.mean(sampled), stdtrit(len(sampled) - 1, 0.975) / 1.96
            stderr = widen * np.std(sampled, ddof=1) / math.sqrt(len(sampled))
            if stderr <= target_error * abs(mean) or len(rates) * steps >= max_steps:
                return Flow(float(mean / unit), float(stderr / unit), count, len(rates) * steps)
