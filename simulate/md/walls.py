"""Two rigid graphene sheets, and the field that they exert on the fluid.

Each sheet's 12-6 sum over all its atoms is written as a Fourier series along the sheet (W. A. Steele, Surf.
Sci. 36, 317, 1973). The mean is the 10-4 potential; the first harmonic is the corrugation, and gives the wall
its friction. The next one is smaller by exp(-3.1 z / bond).
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray
from scipy.special import kv

from ..checks import check_range

_TABLE_STEP = 1 / 1024


class Field(NamedTuple):
    """A slit as the kernels read it."""

    gap: float
    sigma2: float
    strength: float  # 2 pi epsilon sigma**2 times the atoms per area
    kx: float
    ky: float
    ripple: NDArray[
        np.float64
    ]  # the first harmonic's amplitude and its slope, every _TABLE_STEP from a sheet


@dataclass(frozen=True)
class Slit:
    """A slit of width H: the distance between the sheets, less one fluid-wall sigma."""

    H: float
    bond: float = 0.25
    sigma_wall: float = 0.6
    epsilon_wall: float = 0.08

    def __post_init__(self) -> None:
        limits = {"H": (1.5, 1000), "bond": (0.05, 0.6), "sigma_wall": (0.2, 2), "epsilon_wall": (1e-6, 10)}
        for name, (low, high) in limits.items():
            check_range(name, getattr(self, name), low, high)

    @property
    def sigma(self) -> float:
        """The fluid-wall sigma, by the Lorentz rule."""
        return (1 + self.sigma_wall) / 2

    @property
    def gap(self) -> float:
        """The distance between the sheets."""
        return self.H + self.sigma

    @property
    def cell(self) -> tuple[float, float]:
        """The rectangle of four atoms that tiles a sheet; a hexagon's centre is at the origin."""
        return math.sqrt(3) * self.bond, 3 * self.bond

    def field(self) -> Field:
        """The constants and the table that `wall_force` needs."""
        width, length = self.cell
        per_area = 2 * math.pi * math.sqrt(self.epsilon_wall) * 4 / (width * length)
        g = 4 * math.pi / length
        # Beyond g z = 25 the ripple is below 1e-8; no particle comes nearer than 0.3 sigma.
        z = np.maximum(np.arange(0, 25 / g, _TABLE_STEP), 0.3 * self.sigma)
        repulsive, attractive = (
            self.sigma**12 / 30 * (g / (2 * z)) ** 5,
            2 * self.sigma**6 * (g / (2 * z)) ** 2,
        )
        amplitude = repulsive * kv(5, g * z) - attractive * kv(2, g * z)
        slope = -g * (repulsive * kv(6, g * z) - attractive * kv(3, g * z))
        ripple = -per_area * np.column_stack([amplitude, slope])
        kx, ky = 2 * math.pi / width, 2 * math.pi / length
        return Field(self.gap, self.sigma**2, per_area * self.sigma**2, kx, ky, ripple)


def as_slit(slit: Slit | float | None) -> Slit | None:
    """A width stands for a slit with the default walls."""
    return slit if isinstance(slit, Slit | None) else Slit(slit)


@register_jitable
def _sheet(field: Any, x: float, y: float, height: float) -> tuple[float, float, float, float]:
    inverse = 1 / height
    s2 = field.sigma2 * inverse * inverse
    s4 = s2 * s2
    s10 = s4 * s4 * s2
    u = field.strength * (0.4 * s10 - s4)
    fx = fy = 0.0
    fz = 4 * field.strength * (s10 - s4) * inverse
    place = height / _TABLE_STEP
    if 0 <= place < len(field.ripple) - 1:
        row = int(place)
        part = place - row
        amplitude = field.ripple[row, 0] * (1 - part) + field.ripple[row + 1, 0] * part
        slope = field.ripple[row, 1] * (1 - part) + field.ripple[row + 1, 1] * part
        cos_x, sin_x = math.cos(field.kx * x), math.sin(field.kx * x)
        cos_y, sin_y = math.cos(field.ky * y), math.sin(field.ky * y)
        # The three shortest reciprocal vectors: (kx, ky), (kx, -ky) and (0, 2 ky).
        pattern = 2 * cos_y * (cos_x + cos_y) - 1
        u += amplitude * pattern
        fx = 2 * amplitude * field.kx * sin_x * cos_y
        fy = 2 * amplitude * field.ky * sin_y * (cos_x + 2 * cos_y)
        fz -= slope * pattern
    return u, fx, fy, fz


@register_jitable
def wall_force(field: Any, x: float, y: float, z: float) -> tuple[float, float, float, float]:
    """(energy, fx, fy, fz) of one particle between the sheets at z = 0 and z = gap."""
    below = _sheet(field, x, y, z)
    above = _sheet(field, x, y, field.gap - z)
    return below[0] + above[0], below[1] + above[1], below[2] + above[2], below[3] - above[3]
