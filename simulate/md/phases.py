"""The phase diagram of the Mie fluid: which states are stable, metastable or unstable.

The critical point and the coexistence and freezing lines are fitted to the data of Chaparro and Müller
(github.com/gustavochm/Chaparro-PhD-Thesis), for a cutoff of 5. `python -m benchmarks.md_settings phases`
fits them again and gives their errors.
"""

import math

import numpy as np

from .backend import Setup
from .defaults import FULL_CUTOFF
from .potential import van_der_waals
from .results import SimulationError
from .species import Pairs

STABLE, UNKNOWN, METASTABLE = "stable", "unknown", "metastable"
DENSITY, TEMPERATURE = (0.2952, 0.0148), (0.2196, 1.1906)
LIQUID, VAPOUR = (1.9156, -0.1763, 0.5696, 0.2169), (2.2729, -0.3835, 4.6043, -0.7359, 0.8588)


def critical_point(lambda_r: float, cutoff: float = FULL_CUTOFF) -> tuple[float, float]:
    """Density and temperature. Another cutoff moves T with the van der Waals constant."""
    whole, gained = (
        van_der_waals(lambda_r),
        van_der_waals(lambda_r, cutoff) - van_der_waals(lambda_r, FULL_CUTOFF),
    )
    return DENSITY[0] + DENSITY[1] / whole**2, TEMPERATURE[0] + TEMPERATURE[1] * (whole + gained)


def coexistence(
    below: float, lambda_r: float, vapour: tuple[float, ...] = VAPOUR, liquid: tuple[float, ...] = LIQUID
) -> tuple[float, float]:
    """The vapour's and the liquid's density over the critical one, at 1 - T / Tc = `below`."""
    y, root = 12 / lambda_r, below**0.33
    slope = vapour[2] + vapour[3] * y + vapour[4] * below
    return (
        np.exp(-(vapour[0] + vapour[1] * y) * root - slope * below / (1 - below)),
        1 + (liquid[0] + liquid[1] * y) * root + (liquid[2] + liquid[3] * y) * below,
    )


def freezing_density(T: float, lambda_r: float) -> float:
    """The liquid's density at freezing."""
    return (0.8886 - 0.174 / lambda_r + 6.598 / lambda_r**2) * T ** (2.059 / lambda_r + 0.0379)


def spinodal(density: float) -> float:
    """T / Tc below which the pressure falls with density, at this density over the critical one."""
    return 1 / (1 + 0.3 * math.log(density) ** 2) if density < 1 else 1 - 0.35 * (density - 1) ** 2


def stability(setup: Setup, T: float, cutoff: float) -> str:
    """ "stable", "metastable" and how, or "unknown" for a slit or a mixture. Raises if it is unstable."""
    if setup.slit:
        return UNKNOWN
    # A mixture is taken as the one fluid with its mean volume and attraction.
    pairs, fraction = Pairs.of(setup.solute), setup.n_solutes / setup.n_particles
    shares = np.outer([1 - fraction, fraction], [1 - fraction, fraction]) * pairs.sigma**3
    rho = setup.n_particles / setup.volume * shares.sum()
    T /= np.sum(shares * pairs.epsilon * pairs.attracts) / shares.sum()
    critical_rho, critical_T = critical_point(setup.lambda_r, cutoff)
    if critical_T * spinodal(rho / critical_rho) > T:
        raise SimulationError(
            "two-phase",
            "the state is unstable: inside the spinodal a fluid splits into two phases at once",
        )
    if setup.solute:
        return UNKNOWN
    if critical_T > T:
        vapour, liquid = coexistence(1 - T / critical_T, setup.lambda_r)
        if vapour < rho / critical_rho < liquid:
            return f"{METASTABLE}: {'supersaturated vapour' if rho < critical_rho else 'superheated liquid'}"
    is_supercooled = rho > max(freezing_density(T, setup.lambda_r), critical_rho)
    return f"{METASTABLE}: supercooled liquid" if is_supercooled else STABLE
