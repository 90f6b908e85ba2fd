"""A second species, and the constants of the three kinds of pair."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..checks import check_range

Matrix = NDArray[np.float64]  # (2, 2), by the species of the two partners; the solvent is 0

NEAR = 1.8  # in a pair's sigma: the force is split here, where it has become weak and slow


@dataclass(frozen=True)
class Solute:
    """The mole `fraction` of a second species, whose sigma, epsilon and mass are ratios to the solvent's.

    Unlike pairs follow the Lorentz-Berthelot rules. If `repulsive`, two solutes feel only the repulsive term
    of their potential, which keeps a dilute solute from clustering.
    """

    fraction: float
    size_ratio: float = 1.0
    energy_ratio: float = 1.0
    mass_ratio: float = 1.0
    repulsive: bool = False

    def __post_init__(self) -> None:
        check_range("fraction", self.fraction, 1e-7, 0.99)
        check_range("size_ratio", self.size_ratio, 0.2, 4)
        check_range("energy_ratio", self.energy_ratio, 0.01, 10)
        check_range("mass_ratio", self.mass_ratio, 0.005, 200)
        if not isinstance(self.repulsive, bool):
            raise ValueError(f"repulsive must be True or False, not {self.repulsive!r}")

    def count(self, n_particles: int) -> int:
        """How many of these particles are solutes: at least one, and never all."""
        return min(max(round(self.fraction * n_particles), 1), n_particles - 1)


class Pairs(NamedTuple):
    """u = C epsilon ((sigma / r)**lambda_r - attracts (sigma / r)**6) for each kind of pair."""

    sigma: Matrix
    epsilon: Matrix
    attracts: Matrix

    @classmethod
    def of(cls, solute: Solute | None) -> "Pairs":
        """Without a solute, both species are the solvent."""
        solute = solute or Solute(0.5)
        sizes, depths = np.array([1, solute.size_ratio]), np.array([1, solute.energy_ratio])
        attracts = np.array([[1.0, 1.0], [1.0, not solute.repulsive]])
        return cls(np.add.outer(sizes, sizes) / 2, np.sqrt(np.outer(depths, depths)), attracts)


class Coefficients(NamedTuple):
    """The pairs as the kernels compute them, so that a mixture takes no more arithmetic than one species.

    With inverse = scale2 / r**2, and excess = inverse**(lambda_r / 2 - 3) - ratio::

        u / C = (depth excess - pull) inverse**3 - shift
        force on i = C lambda_r g r_ij,    g = excess inverse**4

    The far part of g is `plateau` within the near radius, and all of g beyond it.
    """

    scale2: Matrix
    ratio: Matrix
    near2: Matrix  # the near radius, squared; the cutoff's for a pair that is not split
    near_inverse: Matrix  # `inverse` there; 0 for a pair that is not split
    plateau: Matrix
    depth: Matrix
    pull: Matrix
    shift: Matrix
    weight: Matrix  # `shift` over that of two solvent particles


def coefficients(solute: Solute | None, lambda_r: float, cutoff: float, is_split: bool) -> Coefficients:
    """The constants for a fluid whose pairs are all cut at the same distance."""
    sigma, epsilon, attracts = Pairs.of(solute)
    repulsion, attraction = epsilon * sigma**lambda_r, attracts * epsilon * sigma**6
    scale2 = repulsion ** (2 / (lambda_r + 2))
    has_far = is_split & (NEAR * sigma < cutoff)
    near = np.where(has_far, NEAR * sigma, cutoff)
    shift = repulsion * cutoff**-lambda_r - attraction * cutoff**-6.0
    return Coefficients(
        scale2=scale2,
        ratio=6 / lambda_r * attraction / scale2**4,
        near2=near**2,
        near_inverse=has_far * scale2 / near**2,
        plateau=has_far * (repulsion * near ** (-lambda_r - 2) - 6 / lambda_r * attraction * near**-8),
        depth=scale2,
        pull=(1 - 6 / lambda_r) * attraction / scale2**3,
        shift=shift,
        weight=shift / shift[0, 0] if solute else np.ones((2, 2)),
    )
