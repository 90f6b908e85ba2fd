"""From a box's coefficients to the fluid's: what the step and the box's size take away, and what may remain.

`data/next/settings.toml` checks all of this on runs that differ in one setting.
"""

import math
from typing import NamedTuple

import numpy as np

from . import defaults, slit_flow
from .backend import Array, Setup
from .finite_size import Thermodynamics, cube_correction, tail_corrections
from .sampling import Means

_ALIASING = 0.001  # of the viscosity and the conductivity, from sampling their fluxes


class Corrected(NamedTuple):
    """A value, and the standard error that no length of run would remove."""

    value: float
    allowance: float


def step_sensitivity(rho: float, T: float, D: float) -> float:
    """-d ln D / d stiffness.

    Verlet's method is exact, to fourth order, for a fluid that is cooler by the share `Means.stiffness`, and
    whose cores are wider by about as much in their effect on D. So this is near 1 + d ln D / d ln T, which
    grows as the fluid slows down; the figures are from runs with longer steps.
    """
    return 1.6 + 0.3 * max(math.log(0.2 * math.sqrt(T) / (D * rho ** (1 / 3))), 0)


def _thermodynamics(setup: Setup, means: Means) -> Thermodynamics:
    """From the fluctuations (Lebowitz, Percus and Verlet, Phys. Rev. 153, 250, 1967)."""
    T, variance = means.temperature, max(means.energy_variance, 1e-12)
    heat_capacity = 1.5 / max(1 - variance / (1.5 * T**2), 0.3)
    # 1 / S(k) is linear in k**2. The floor keeps the critical point's divergence finite.
    longest, shorter = (1 / max(S, 1e-4) for S in (means.density_fluctuation, means.shorter_fluctuation))
    rise = min(max((shorter - longest) / 3, 0), 0.95 * longest)
    return Thermodynamics(
        rho=setup.n_particles / setup.volume,
        T=T,
        heat_capacity=heat_capacity,
        thermal_pressure=1 + means.virial_covariance / variance * (heat_capacity - 1.5),
        fluctuation=1 / (longest - rise),
        correlation_length=math.sqrt(rise / (longest - rise)) * setup.box[0] / (2 * math.pi),
    )


def step_and_cutoff(setup: Setup, means: Means, D: float, full_cutoff: float) -> Corrected:
    """The share by which the step lowers D, and the share that step and cutoff leave unsure."""
    rho, T = setup.n_particles / setup.volume, means.temperature
    sensitivity = step_sensitivity(rho, T, D)
    step = sensitivity * means.stiffness
    cut = defaults.truncation(rho, T, setup.lambda_r) * max(setup.cutoff**-6.0 - full_cutoff**-6.0, 0)
    return Corrected(step, math.hypot(0.3 * step, sensitivity * cut))


def bulk(setup: Setup, means: Means, box: dict[str, float], full_cutoff: float) -> dict[str, Corrected]:
    """The coefficients of an infinite fluid, from those of a cube."""
    n, masses, T = setup.n_particles, setup.masses, means.temperature
    rho, mean_mass, viscosity = n / setup.volume, float(masses.mean()), max(box["viscosity"], 1e-9)
    step, unsure = step_and_cutoff(setup, means, max(box["diffusion"], 1e-9), full_cutoff)
    shear = heat = 0.0
    if not setup.solute:
        shear, heat = tail_corrections(
            _thermodynamics(setup, means), setup.box[0], viscosity, max(box["conductivity"], 1e-9)
        )

    def flux(value: float, size: float, size_share: float) -> Corrected:
        # The step's effect on these is below their noise, so it counts as unsure.
        return Corrected(
            value + size, math.hypot(size_share * size, math.hypot(step, unsure, _ALIASING) * value)
        )

    found = {"viscosity": flux(box["viscosity"], shear, 0.3)}
    if not setup.solute:
        found["conductivity"] = flux(box["conductivity"], heat, 0.25)
    for name, mass in {"diffusion": masses[-1, 0], "diffusion_solute": masses[0, 0]}.items():
        if math.isfinite(D := box[name]):
            size = cube_correction(rho, T, n, D, viscosity, mass, mean_mass)
            found[name] = Corrected((D + size) * (1 + step), math.hypot(0.01 * size, unsure * D))
    return found


def felt_viscosity(rho: float, T: float, D: float) -> float:
    """That of a bulk fluid with this D: Stokes and Einstein's in a liquid, kinetic theory's in a gas."""
    return math.hypot(0.168 * T * rho ** (1 / 3) / D, 0.83 * rho * D)


def slit(
    setup: Setup, means: Means, box: dict[str, float], start: float, frame: float, forgotten: Array
) -> dict[str, Corrected]:
    """D of the laterally infinite slit, and its walls' friction.

    D's window begins at `start`. `forgotten` is that of `slit_flow.slip_length`, for lags of 1 to 16 frames.
    """
    assert setup.slit
    (width, depth, _), H, n, T = setup.box, setup.slit.H, setup.n_particles, means.temperature
    rho, D, lags = n / setup.volume, max(box["diffusion"], 1e-9), np.array([4, 8, 16])
    # The measured viscosity is a mean across the slit, which the stiff layers on the walls dominate. Flows
    # within the slit feel the mean fluidity instead, which D shows once the box's shape is taken out of it.
    local = D
    for _ in range(2):
        viscosity = felt_viscosity(rho, T, local)
        spreading = viscosity / rho + D
        slip = slit_flow.slip_length(H, spreading, frame, lags, forgotten[lags - 1])
        waves = slit_flow.missing_waves(width, depth, H, slip, spreading * start)
        scale = T / (rho * H * spreading)
        in_cube = cube_correction(rho, T, round(rho * (width * depth) ** 1.5), D, viscosity)
        local = max(D + in_cube - scale * waves.layers, D / 2)
    sliding = viscosity + (max(box["viscosity"], 0.0) - viscosity) * min(waves.at_wall, 1)
    parts = T / (H * (sliding + rho * D)) * waves.lowest, scale * waves.others
    step, unsure = step_and_cutoff(setup, means, local, setup.cutoff)
    # A crystal on the walls shows in the viscosity. Its fit to the box changes D, by up to a tenth at side 9.
    crystal = min(max(box["viscosity"] / viscosity - 2, 0) / 2, 1) * 0.6 / width
    value = (D * n / (n - 1) + sum(parts)) * (1 + step)
    return {
        "diffusion": Corrected(value, math.hypot(0.05 * parts[0], 0.1 * parts[1], unsure * D, crystal * D)),
        "wall_friction": Corrected(viscosity / slip, 0.0),
    }
