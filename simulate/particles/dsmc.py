"""The steps of Bird's direct simulation Monte Carlo, for hard spheres about an axis.

A particle is kept in the plane y = 0, so that x is its radius and the first two components of its velocity
are the radial and the tangential one. Its weight is the grid's `growth` to the power of its level.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..kernels import cached_njit, inlined, kernel
from .flight import Molecule, emitted, fly, is_within, maxwellian
from .grid import Grid, locate

PARTICLE = np.dtype(
    [("r", "f4"), ("z", "f4"), ("velocity", "f4", (3,)), ("section", "i4"), ("level", "i4"), ("cell", "i4")]
)
_FASTEST = 5.0  # relative speed up to which collisions are drawn; one pair in 60,000 is faster


class Gas(NamedTuple):
    """The constants of a run."""

    dt: float
    accommodation: float
    particles: float  # of weight 1, in a unit volume at the upstream density
    cross_section: float  # times the upstream density


@inlined
def _keep(sections: Any, grid: Grid, molecule: Molecule, level: int, out: Any, count: int, rng: Any) -> int:
    """Append a molecule of this level as often as its new place's weight asks; return the new count."""
    index, (x, y, z), (vx, vy, vz) = molecule
    r = math.sqrt(x * x + y * y)
    cos, sin = (x / r, y / r) if r else (1.0, 0.0)
    cell, new_level = locate(sections, grid, index, z, r)
    copies = 1
    if new_level != level:
        copies = int(float(grid.growth) ** (level - new_level) + rng.random())
    for place in range(count, min(count + copies, len(out))):
        kept = out[place]
        kept["r"], kept["z"], kept["section"], kept["level"], kept["cell"] = r, z, index, new_level, cell
        kept["velocity"][0], kept["velocity"][1], kept["velocity"][2] = (
            vx * cos + vy * sin,
            vy * cos - vx * sin,
            vz,
        )
    return count + copies


@inlined
def _moved(sections: Any, molecule: Molecule, time: float, gas: Gas, rng: Any) -> tuple[Molecule, bool]:
    index, (x, y, z), (vx, vy, vz) = molecule
    x, y, z = x + vx * time, y + vy * time, z + vz * time
    # A section is convex, so a flight that ends within it has hit nothing.
    if 0 < z < sections[index]["length"] and is_within(sections[index], x, y, z):
        return Molecule(index, (x, y, z), molecule.velocity), False
    moved, _, is_gone = fly(sections, molecule, time, gas.accommodation, 1.0, rng)
    return moved, is_gone


@inlined
def _entering(sections: Any, index: int, rng: Any) -> Molecule:
    """A molecule on a reservoir's open surface, of which the side is two thirds."""
    reach = sections[index]["radius"]
    if rng.random() < 2 / 3:
        return Molecule(index, (reach, 0.0, reach * rng.random()), emitted((-1.0, 0.0, 0.0), rng))
    place = reach * math.sqrt(rng.random()), 0.0, reach if index else 0.0
    return Molecule(index, place, emitted((0.0, 0.0, -1.0 if index else 1.0), rng))


@kernel
def _stream(
    sections: Any, grid: Grid, gas: Gas, inflow: Any, old: Any, new: Any, rng: Any
) -> tuple[int, float]:
    """Move `old` and let gas in; return the count in `new`, and the weight that passed the line."""
    last, count, passed = len(sections) - 1, 0, 0.0
    upstream, downstream = int(inflow[0] + rng.random()), int(inflow[1] + rng.random())
    for k in range(len(old) + upstream + downstream):
        if k < len(old):
            velocity, time, level = old[k]["velocity"], gas.dt, int(old[k]["level"])
            place = np.float64(old[k]["r"]), 0.0, np.float64(old[k]["z"])
            molecule = Molecule(
                np.int64(old[k]["section"]),
                place,
                (np.float64(velocity[0]), np.float64(velocity[1]), np.float64(velocity[2])),
            )
        else:
            molecule = _entering(sections, 0 if k < len(old) + upstream else last, rng)
            time, level = gas.dt * rng.random(), grid.levels - 1
        moved, is_gone = _moved(sections, molecule, time, gas, rng)
        if moved.section != molecule.section:
            # The mean of what crosses the two mouths.
            ends = (
                (moved.section > 0)
                + (moved.section == last)
                - (molecule.section > 0)
                - (molecule.section == last)
            )
            passed += ends / 2 * float(grid.growth) ** level
        if not is_gone:
            count = _keep(sections, grid, moved, level, new, count, rng)
    return count, passed


@kernel
def _sort(particles: Any, ends: Any, out: Any) -> None:
    """By cell; afterwards `ends[cell]` is where the cell's particles end."""
    for cell in range(len(ends)):
        ends[cell] = 0
    for k in range(len(particles)):
        ends[particles[k]["cell"] + 1] += 1
    for cell in range(1, len(ends)):
        ends[cell] += ends[cell - 1]
    for k in range(len(particles)):
        cell = particles[k]["cell"]
        out[ends[cell]] = particles[k]
        ends[cell] += 1


@kernel
def _collide(particles: Any, ends: Any, grid: Grid, gas: Gas, rng: Any) -> None:
    """Pairs are drawn at the rate of the fastest, and kept in proportion to their speed."""
    rate, start = gas.cross_section * _FASTEST * gas.dt / (2 * gas.particles), 0
    for cell in range(len(grid.weighted_volume)):
        first, count, start = start, ends[cell] - start, ends[cell]
        if count < 2:
            continue
        for _ in range(int(rate * count * (count - 1) / grid.weighted_volume[cell] + rng.random())):
            one, step = int(count * rng.random()), 1 + int((count - 1) * rng.random())
            a, b = particles[first + one]["velocity"], particles[first + (one + step) % count]["velocity"]
            speed = math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)
            if speed > _FASTEST * rng.random():
                turned = maxwellian(rng)
                scale = speed / (2 * math.sqrt(turned[0] ** 2 + turned[1] ** 2 + turned[2] ** 2))
                for axis in range(3):
                    centre = (a[axis] + b[axis]) / 2
                    a[axis], b[axis] = centre + scale * turned[axis], centre - scale * turned[axis]


@cached_njit(nogil=True, error_model="numpy")
def advance(
    sections: Any, grid: Grid, gas: Gas, inflow: Any, particles: Any, count: int, steps: int, rng: Any
) -> tuple[int, float]:
    """Take steps; return the count of particles, and the weight that passed the line.

    `inflow` has each reservoir's new particles per step. A count beyond the array's length means that it was
    too short.
    """
    spare, ends, passed = np.empty_like(particles), np.zeros(len(grid.weighted_volume) + 1, np.int64), 0.0
    for _ in range(steps):
        count, through = _stream(sections, grid, gas, inflow, particles[:count], spare, rng)
        if count > len(particles):
            break
        _sort(spare[:count], ends, particles)
        _collide(particles, ends, grid, gas, rng)
        passed += through
    return count, passed
