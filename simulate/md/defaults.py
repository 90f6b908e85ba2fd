"""Box size, cutoff and time step by state: the cheapest that reproduce a large box with a cutoff of 5.

docs/validation/md.md gives the measured bias. The rough equation of state here only steers these choices.
"""

import math

import numpy as np

from .potential import prefactor, van_der_waals
from .species import Pairs, Solute
from .walls import Slit

FULL_CUTOFF = 5.0
STEPS_PER_SAMPLE = 6  # default steps between samples of the fluxes, and between far impulses


def critical_temperature(lambda_r: float) -> float:
    """Linear in the van der Waals constant (Ramrattan et al., Mol. Phys. 113, 932, 2015); good to 3 %."""
    return 0.254 + 1.173 * van_der_waals(lambda_r)


def _hard_sphere_stiffness(packing: float) -> float:
    return (1 + 4 * packing + 4 * packing**2 - 4 * packing**3 + packing**4) / (1 - packing) ** 4


def inverse_compressibility(rho: float, T: float, lambda_r: float) -> float:
    """1 / S(k = 0) of attracting hard spheres with the right critical point; negative if unstable."""
    reduced = rho / 0.32
    attraction = _hard_sphere_stiffness(0.1304) * reduced * critical_temperature(lambda_r) / T
    # Spheres that match the critical density are too small for the liquid, so they grow there.
    return _hard_sphere_stiffness(min(0.1304 * reduced + 0.27 * max(rho - 0.58, 0), 0.7)) - attraction


def fluctuation(rho: float, T: float, lambda_r: float) -> float:
    """A rough S(k = 0), capped at 10."""
    return 1 / max(inverse_compressibility(rho, T, lambda_r), 0.1)


def truncation(rho: float, T: float, lambda_r: float) -> float:
    """Cutting the attraction at r changes the contact density by about this over r**6: S(0)**2 u(r) / T."""
    return prefactor(lambda_r) * max(fluctuation(rho, T, lambda_r) ** 2, 0.15) / T


def cutoff(
    rho: float, T: float, lambda_r: float, confined: bool = False, solute: Solute | None = None
) -> float:
    """As short as changes the contact density by 0.025 %, and longer for a large solute."""
    shortest = 3.5 if confined else 3.0  # next to a wall, the far attractions no longer cancel
    solvent = min(max((truncation(rho, T, lambda_r) / 2.5e-4) ** (1 / 6), shortest), FULL_CUTOFF)
    if not solute:
        return round(solvent, 1)
    sigma = Pairs.of(solute).sigma
    # The few solutes' pairs with each other need only their repulsion; the cost of a gas's box is low.
    reach = 3.0 if rho > 0.3 else 4.0
    return round(max(solvent, reach * sigma[0, 1], (1.8 if solute.repulsive else reach) * sigma[1, 1]), 1)


def time_step(T: float, lambda_r: float, thermostat: bool = True, solute: Solute | None = None) -> float:
    """A fixed share of the shortest collision; less where no thermostat takes up the energy's drift."""
    pairs, inverse_masses = Pairs.of(solute), np.array([1, 1 / solute.mass_ratio if solute else 1])
    mobility = np.add.outer(inverse_masses, inverse_masses) / 2
    durations = pairs.sigma / np.sqrt(mobility * (T + 0.5 * pairs.epsilon))
    if solute and solute.repulsive:  # these meetings are rare, and need only be stable
        durations[1, 1] *= 1.6
    return float(f"{(0.15 if thermostat else 0.075) / (lambda_r + 4) * durations.min():.3g}")


def far_every(rho: float, cutoff: float, sample_every: int, most: int) -> int:
    """Steps between far impulses, which fall on the sampled steps; 1 where too few pairs are far to gain."""
    if rho * (cutoff**3 - 2.5**3) < 5:
        return 1
    steps = max(k for k in range(1, max(most, 1) + 1) if sample_every % k == 0)
    return steps if steps > 2 else 1


def n_particles(rho: float, T: float, lambda_r: float, cutoff: float, slit: Slit | None = None) -> int:
    """Viscosity and conductivity gain from time alone, so as few as the box's corrections allow."""
    if slit:
        # A cold layer on a deep well is a crystal, which a small box strains. In a box much taller than wide,
        # whole layers slide, which the correction would have to take out.
        side = max(2 * cutoff + 0.2, 14.0 if slit.well_depth > 8 * T else 9.0, slit.H / 2)
        return math.ceil(rho * slit.H * side**2)
    # 560 is far from the counts that fill a cube with a crystal, which helps a cold liquid to last.
    size = 128 if rho <= 0.03 else 256 if rho <= 0.1 else 560
    if fluctuation(rho, T, lambda_r) > 2.5:
        size *= 2
    return max(size, math.ceil(rho * (2 * cutoff + 0.01) ** 3))
