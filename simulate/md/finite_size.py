"""What a periodic box's transport coefficients lack.

A particle is carried along by the fluid's shear waves, and a box has only those that fit in it. Relative to
the particle a wave of wave number k decays at the rate (viscosity / rho + D) k**2.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import erfcx

from .backend import Array

_CUBE = 2.837298


def cube_correction(
    rho: float,
    T: float,
    n_particles: int,
    D: float,
    viscosity: float,
    mass: float = 1.0,
    mean_mass: float = 1.0,
) -> float:
    """The infinite system's D less a cube's: the Yeh-Hummer term (J. Phys. Chem. B 108, 15873, 2004).

    Theirs has the viscosity alone, which holds in a liquid; in a gas, where rho D is as large, it is twice
    too big. The next term is the box's fixed momentum: the rest recoils from a particle that moves, by twice
    its share of the mass. That one species has 1.5 and not 2 is measured, in data/next/settings.toml.
    """
    side, recoil = (n_particles / rho) ** (1 / 3), (2 * mass / mean_mass - 0.5) / (n_particles - 1)
    return recoil * D + _CUBE * T / (6 * math.pi * (viscosity + rho * mean_mass * D) * side)


class Thermodynamics(NamedTuple):
    """What sets the strength of the fluid's slow waves."""

    rho: float
    T: float
    heat_capacity: float  # per particle, at constant volume
    thermal_pressure: float  # dP/dT at constant volume, over rho
    fluctuation: float  # S(k = 0)
    correlation_length: float


# The squared lengths of a cube's wave vectors, in units of the shortest, and how many have each.
_SHELLS, _WAVES = (
    part[1:] for part in np.unique(np.sum((np.indices((21,) * 3) - 10) ** 2, 0), return_counts=True)
)
_SMOOTHING = 0.12  # the sums fade as exp(-this * shell)


def _missing_waves(side: float, length: float) -> float:
    """The integral of 1 / (k**2 (1 + (k length)**2)) less the box's sum; at most 2.837 / (4 pi side)."""
    scale2, fade = (2 * math.pi * length / side) ** 2, np.exp(-_SMOOTHING * _SHELLS)
    box: Array = np.sum(_WAVES * fade / (_SHELLS * (1 + scale2 * _SHELLS)))
    infinite = 2 * math.pi**2 * erfcx(math.sqrt(_SMOOTHING / scale2)) / math.sqrt(scale2)
    faded = _SMOOTHING / (1 + scale2 / (math.pi * _CUBE))  # what the fading itself takes from the difference
    return float((infinite - box + faded) / (4 * math.pi**2 * side))


def tail_corrections(
    fluid: Thermodynamics, side: float, viscosity: float, conductivity: float
) -> tuple[float, float]:
    """The infinite system's viscosity and conductivity less a cube's.

    Stress and heat flux are partly carried by pairs of slow waves (Ernst, Hauge and van Leeuwen, Phys. Rev. A
    4, 2055, 1971): two shear waves or two sound waves, and for heat also a shear wave with a wave of entropy.
    The last is the critical enhancement, and fades at wavelengths below the correlation length.
    """
    expansion = fluid.thermal_pressure**2 * fluid.fluctuation  # c_p - c_v
    ratio = 1 + expansion / fluid.heat_capacity
    shear = viscosity / fluid.rho
    heat = conductivity / (fluid.rho * ratio * fluid.heat_capacity)
    # The volume viscosity is taken as 0.4 times the shear viscosity.
    sound, speed2 = 1.73 * shear + (ratio - 1) * heat, ratio * fluid.T / fluid.fluctuation
    missing = _CUBE / (4 * math.pi * side)
    entropy = fluid.heat_capacity * missing + expansion * _missing_waves(
        side, max(fluid.correlation_length, 1e-3)
    )
    return (
        fluid.T * missing * (7 / (30 * shear) + 1 / (15 * sound)),
        2 / 3 * fluid.T * entropy / (shear + heat) + missing * speed2 / (3 * sound),
    )


def still_to_come(decay: Array) -> Array:
    """The mean of exp(-rate t) over a window from t to 2 t, given rate t."""
    return np.exp(-decay) * -np.expm1(-decay) / decay


def cube_remainder(T: float, density: float, side: float, spreading: float, start: float) -> float:
    """What a cube's own shear waves have yet to add to D, in a window from `start` to twice that."""
    rates = spreading * (2 * math.pi / side) ** 2 * _SHELLS
    return float(2 / 3 * T / (density * side**3) * np.sum(_WAVES * still_to_come(rates * start) / rates))
