"""The parts of a line, and the table of sections that the kernels read. Lengths are in any one unit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..checks import check_range

MAX_SECTIONS = 20_000
_SIZES = 1e-9, 1e9

# A section is convex but for its core. It runs along z from 0 to `length`, in its own frame.
SECTION = np.dtype(
    [
        ("length", "f8"),
        ("radius", "f8"),  # at the start; 0 in a rectangle
        ("taper", "f8"),  # d radius / dz
        ("core", "f8"),
        ("half_width", "f8"),
        ("half_height", "f8"),
        ("start_tilt", "f8"),  # 1 at a mitre, where the section starts at z = x; else 0
        ("end_tilt", "f8"),  # 1 at a mitre, where it ends at z = length - x and the next one runs along x
        ("is_open", "?"),  # its side lets particles out, as a reservoir's does
    ],
    align=True,
)
Sections = NDArray[np.void]


def section(**fields: float) -> Sections:
    """A table of one row, with 0 for what is not given."""
    table = np.zeros(1, SECTION)
    for name, value in fields.items():
        table[name] = value
    return table


@dataclass(frozen=True)
class Round:
    """A tube; with no length an aperture, with an `end_radius` a cone, with a `core` radius an annulus."""

    length: float
    radius: float
    end_radius: float | None = None
    core: float = 0.0

    def sections(self) -> Sections:
        length, radius = (
            check_range("length", self.length, 0, _SIZES[1]),
            check_range("radius", self.radius, *_SIZES),
        )
        end = radius if self.end_radius is None else check_range("end_radius", self.end_radius, *_SIZES)
        core = check_range("core", self.core, 0, 0.9999 * min(radius, end))
        if end != radius and not length:
            raise ValueError("a cone needs a length; for a step, put two radii in a row")
        return section(length=length, radius=radius, taper=(end - radius) / (length or 1), core=core)


@dataclass(frozen=True)
class Rectangle:
    """A rectangular duct or a slit."""

    length: float
    width: float
    height: float

    def sections(self) -> Sections:
        return section(
            length=check_range("length", self.length, 0, _SIZES[1]),
            half_width=check_range("width", self.width, *_SIZES) / 2,
            half_height=check_range("height", self.height, *_SIZES) / 2,
        )


@dataclass(frozen=True)
class Elbow:
    """A mitred right angle, with arms measured along the centre line. A line's elbows all turn one way."""

    radius: float
    length1: float
    length2: float

    def sections(self) -> Sections:
        radius = check_range("radius", self.radius, *_SIZES)
        first, second = (
            check_range(name, getattr(self, name), radius, _SIZES[1]) for name in ("length1", "length2")
        )
        arms = (
            section(length=first, radius=radius, end_tilt=1),
            section(length=second, radius=radius, start_tilt=1),
        )
        return np.concatenate(arms, dtype=SECTION)


Part = Round | Rectangle | Elbow


def bellows(inner_radius: float, outer_radius: float, pitch: float, convolutions: int) -> list[Round]:
    """Square convolutions, each half a pitch at the inner radius and half at the outer."""
    check_range("convolutions", convolutions, 1, MAX_SECTIONS // 2, whole=True)
    return [Round(pitch / 2, inner_radius), Round(pitch / 2, outer_radius)] * convolutions


def table_of(parts: Part | Sequence[Part]) -> Sections:
    """The checked sections of parts that follow each other on one axis."""
    line = [parts] if isinstance(parts, Part) else list(parts)
    if not 0 < len(line) <= MAX_SECTIONS:
        raise ValueError(f"a line has from 1 to {MAX_SECTIONS:,} parts, not {len(line):,}")
    for part in line:
        if not isinstance(part, Part):
            raise ValueError(f"a part is a Round, a Rectangle or an Elbow, not {part!r}")
    return np.concatenate([part.sections() for part in line], dtype=SECTION)


def area(row: np.void, z: float) -> float:
    """A section's open area at this distance from its start."""
    disc = math.pi * ((row["radius"] + row["taper"] * z) ** 2 - row["core"] ** 2)
    return float(disc + 4 * row["half_width"] * row["half_height"])
