"""One molecule's flight through a line's sections, from wall to wall.

Speeds are in the most probable one at the walls' temperature.
"""

import math
from typing import Any, NamedTuple

from ..kernels import inlined

_THERMAL = math.sqrt(0.5)  # the spread of one component of the velocity
Vector = tuple[float, float, float]


class Molecule(NamedTuple):
    """Its place and velocity are in the frame of its section."""

    section: Any  # its index
    place: Vector
    velocity: Vector


@inlined
def maxwellian(rng: Any) -> Vector:
    """A velocity in a gas at rest."""
    return (
        _THERMAL * rng.standard_normal(),
        _THERMAL * rng.standard_normal(),
        _THERMAL * rng.standard_normal(),
    )


@inlined
def _along(a: Vector, direction: Vector, amount: float) -> Vector:
    return a[0] + amount * direction[0], a[1] + amount * direction[1], a[2] + amount * direction[2]


@inlined
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def emitted(normal: Vector, rng: Any) -> Vector:
    """The velocity of a molecule that leaves a surface, or crosses it from a gas at rest."""
    thermal = maxwellian(rng)
    return _along(thermal, normal, math.sqrt(rng.standard_exponential()) - _dot(thermal, normal))


@inlined
def is_within(section: Any, x: float, y: float, z: float) -> bool:
    """Whether a point is in the section's opening at this distance from its start."""
    if section["radius"] == 0:
        return abs(x) <= section["half_width"] and abs(y) <= section["half_height"]
    return section["core"] ** 2 <= x * x + y * y <= (section["radius"] + section["taper"] * z) ** 2


@inlined
def _to_round_side(section: Any, place: Vector, velocity: Vector) -> tuple[float, bool]:
    """The time until the side is hit, and whether it is the core's."""
    (x, y, z), (vx, vy, vz) = place, velocity
    radius, widening = section["radius"] + section["taper"] * z, section["taper"] * vz
    across2, outward, r2 = vx * vx + vy * vy, x * vx + y * vy, x * x + y * y
    if section["core"] and outward < 0:
        clearance = max(r2 - section["core"] ** 2, 0.0)
        square = outward * outward - across2 * clearance
        if square > 0:
            # A tapering side may still come first, where it closes in on the core.
            time = clearance / (math.sqrt(square) - outward)
            if radius + widening * time >= section["core"]:
                return time, True
    a, b, c = across2 - widening * widening, outward - widening * radius, min(r2 - radius * radius, 0.0)
    root = math.sqrt(max(b * b - a * c, 0.0))
    # Each form of the root keeps its digits on its own side.
    if b > 0:
        return -c / (b + root), False
    return (root - b) / a if a > 0 else math.inf, False


@inlined
def _to_side(section: Any, place: Vector, velocity: Vector) -> tuple[float, Vector]:
    """The time until the side is hit, and its normal there, which points into the gas."""
    (x, y, _), (vx, vy, _) = place, velocity
    if section["radius"] == 0:
        along_x = (math.copysign(section["half_width"], vx) - x) / vx if vx else math.inf
        along_y = (math.copysign(section["half_height"], vy) - y) / vy if vy else math.inf
        if along_x < along_y:
            return along_x, (-math.copysign(1, vx), 0.0, 0.0)
        return along_y, (0.0, -math.copysign(1, vy), 0.0)
    time, is_core = _to_round_side(section, place, velocity)
    x, y, _ = _along(place, velocity, time)
    rise = 0.0 if is_core else section["taper"]
    r2 = x * x + y * y
    scale = (1 if is_core else -1) / math.sqrt(r2 * (1 + rise * rise))
    return time, (x * scale, y * scale, -rise * math.sqrt(r2) * scale)


@inlined
def _to_end(section: Any, place: Vector, velocity: Vector) -> tuple[float, bool]:
    """The time until an end is reached, and whether it is the far one."""
    (x, _, z), (vx, _, vz) = place, velocity
    forward, backward = vz + section["end_tilt"] * vx, section["start_tilt"] * vx - vz
    ahead = (section["length"] - section["end_tilt"] * x - z) / forward if forward > 0 else math.inf
    behind = (z - section["start_tilt"] * x) / backward if backward > 0 else math.inf
    return max(min(ahead, behind), 0.0), ahead < behind


@inlined
def _passed_on(sections: Any, index: int, place: Vector, velocity: Vector, is_forward: bool) -> Molecule:
    """The molecule at an end of its section, in the frame of the section beyond."""
    (x, y, z), (vx, vy, vz) = place, velocity
    if is_forward:
        if sections[index]["end_tilt"]:
            return Molecule(index + 1, (sections[index]["length"] - z, y, x), (-vz, vy, vx))
        return Molecule(index + 1, (x, y, 0.0), velocity)
    if sections[index]["start_tilt"]:
        return Molecule(index - 1, (z, y, sections[index - 1]["length"] - x), (vz, vy, -vx))
    return Molecule(index - 1, (x, y, sections[index - 1]["length"]), velocity)


@inlined
def fly(
    sections: Any, molecule: Molecule, time: float, accommodation: float, sticking: float, rng: Any
) -> tuple[Molecule, int, bool]:
    """The molecule after this time, its hits on walls, and whether it has left the line.

    The line's far end takes the share `sticking` of what reaches it, and is a wall to the rest.
    """
    (index, place, velocity), hits = molecule, 0
    while True:
        to_side, normal = _to_side(sections[index], place, velocity)
        to_end, is_forward = _to_end(sections[index], place, velocity)
        if time <= min(to_side, to_end):
            return Molecule(index, _along(place, velocity, time), velocity), hits, False
        place, time = _along(place, velocity, min(to_side, to_end)), time - min(to_side, to_end)
        if to_side < to_end:
            if sections[index]["is_open"]:
                break
        elif index == (len(sections) - 1 if is_forward else 0):
            if not is_forward or sticking == 1 or rng.random() < sticking:
                break
            velocity, hits = emitted((0.0, 0.0, -1.0), rng), hits + 1
            continue
        else:
            beyond = _passed_on(sections, index, place, velocity, is_forward)
            is_mitre = sections[index]["end_tilt"] if is_forward else sections[index]["start_tilt"]
            if is_mitre or is_within(
                sections[beyond.section], beyond.place[0], beyond.place[1], beyond.place[2]
            ):
                index, place, velocity = beyond
                continue
            normal = (0.0, 0.0, -1.0 if is_forward else 1.0)
        hits += 1
        if accommodation == 1 or rng.random() < accommodation:
            velocity = emitted(normal, rng)
        else:
            velocity = _along(velocity, normal, -2 * _dot(velocity, normal))
    return Molecule(index, place, velocity), hits, True
