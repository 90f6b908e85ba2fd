"""Structure: g(r), the density profile, and the signs of a crystal or a second phase."""

import math

import numpy as np
from numpy.polynomial.legendre import Legendre

from ..kernels import cached_njit
from .backend import Array, Setup
from .results import Curve, SimulationError

_BIN = 0.02
_CENTRES = 256  # neighbours are counted round this many particles, so the cost is linear in the box
_HARMONICS = [
    np.array(Legendre.basis(6).deriv(m).convert(kind=np.polynomial.Polynomial).coef, float)
    * math.sqrt((2 if m else 1) * math.factorial(6 - m) / math.factorial(6 + m))
    for m in range(7)
]


@cached_njit(nogil=True, fastmath=True)
def _survey(positions: Array, box: Array, centres: Array, bond: float, counts: Array) -> Array:
    """Add the distances from the centres to the histogram; return the directions of those within `bond`."""
    bonds, found = np.empty((20 * len(centres), 3)), 0
    apart, r = np.empty_like(positions), np.empty(positions.shape[1])
    for centre in centres:
        for axis in range(3):
            for j in range(len(r)):
                d = positions[axis, j] - centre[axis]
                apart[axis, j] = d - box[axis] * np.rint(d / box[axis])
        for j in range(len(r)):
            r[j] = math.sqrt(apart[0, j] ** 2 + apart[1, j] ** 2 + apart[2, j] ** 2)
        for j in range(len(r)):
            counts[min(int(r[j] / _BIN), len(counts) - 1)] += 1
            if 0 < r[j] < bond and found < len(bonds):
                for axis in range(3):
                    bonds[found, axis] = apart[axis, j] / r[j]
                found += 1
    return bonds[:found]


def _bond_order(bonds: Array, lowest: int) -> float:
    """Steinhardt's Q6 of unit vectors, from the harmonics m >= `lowest`: about 0.5 in a crystal."""
    around, turn, squares = bonds[:, 0] + 1j * bonds[:, 1], np.ones(len(bonds), complex), 0.0
    for m, coefficients in enumerate(_HARMONICS):
        if m >= lowest:
            squares += abs(np.mean(np.polynomial.polynomial.polyval(bonds[:, 2], coefficients) * turn)) ** 2
        turn *= around
    return math.sqrt(squares)


def density_fluctuations(setup: Setup, frames: Array) -> tuple[float, float, float]:
    """S(k) at the longest waves (along the walls, in a slit), at half their length, and of the solutes.

    In a mixture the first two weigh each particle by its volume, so that a large solute is no void.
    """
    axes, volumes = 2 if setup.slit else 3, setup.sizes**3
    phase = (frames[..., :axes] / setup.box[:axes] % 1 * (2 * np.pi)).astype(np.float32)
    waves = np.cos(phase) + 1j * np.sin(phase)
    longest, shorter = (
        np.mean(np.abs(volumes @ w) ** 2) / np.sum(volumes**2) for w in (waves, waves * waves)
    )
    solutes = np.mean(np.abs(waves[:, : setup.n_solutes].sum(axis=1)) ** 2) / max(setup.n_solutes, 1)
    return float(longest), float(shorter), float(solutes)


def check_one_phase(setup: Setup, fluctuation: float, solute_fluctuation: float) -> None:
    """Raise if a mean S(k) is beyond what one phase of this density reaches, even at its critical point."""
    rho = np.sum(setup.sizes**3) / setup.volume
    critical = 0.17 * rho ** (2 / 3) * max(setup.box[:2]) ** 2 / 0.3 ** (2 / 3) / 2
    limit = 0.8 + 2 * math.exp(-((rho / 0.1) ** 2)) + critical * math.exp(-(((rho - 0.28) / 0.22) ** 2))
    # Solutes that have all gathered reach about a third of their number.
    solute_limit = limit + 1.5 + 0.08 * setup.n_solutes * (1 - setup.n_solutes / setup.n_particles) ** 2
    for whose, value, most in (
        ("its", fluctuation, limit),
        ("the solutes'", solute_fluctuation, solute_limit),
    ):
        if value > most:
            raise SimulationError(
                "two-phase",
                f"the box split into two phases: {whose} S(k) is {value:.3g}, beyond the limit of {most:.3g}",
            )


class Structure:
    """Histograms over the configurations that it is shown."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._rho = setup.n_particles / setup.volume
        self._distances = np.zeros(int(min(*setup.box, 12) / 2 / _BIN) + 1)
        self._heights = np.zeros(round(setup.slit.gap / (2.5 * _BIN)) if setup.slit else 0)
        self._centres = self._frames = 0

    def is_crystal(self, frames: Array) -> bool:
        """Add these frames (for g(r), the last one), and say whether the last is a crystal."""
        setup, positions = self._setup, frames[-1]
        centres = positions
        if setup.slit:
            # A cold liquid's first layer is often a crystal; the slit is frozen when its middle is.
            centres = positions[np.abs(positions[:, 2] / setup.slit.gap - 0.5) < 0.2]
        centres = centres[:: max(1, len(centres) // _CENTRES)].copy()
        bond = 1.38 * max(self._rho, 0.85) ** (-1 / 3)
        bonds = _survey(positions.T.copy(), np.array(setup.box), centres, bond, self._distances)
        self._centres += len(centres)
        if setup.slit:
            self._heights += np.histogram(frames[..., 2], len(self._heights), (0, setup.slit.gap))[0]
            self._frames += len(frames)
        if len(bonds) <= 6 * len(centres):
            return False
        # Layers along a wall give m = 0 a value in a liquid too. A liquid's Q6 is about 1.4 / sqrt(bonds).
        return _bond_order(bonds, 1 if setup.slit else 0) > 0.03 + 4 / math.sqrt(len(bonds))

    def pair_correlation(self) -> Curve | None:
        """g(r), in bulk."""
        if self._setup.slit or not self._centres:
            return None
        edges = _BIN * np.arange(len(self._distances))
        g = self._distances[:-1] / (self._centres * self._rho * 4 * np.pi / 3 * np.diff(edges**3))
        g[0] = 0  # each centre counted itself
        return Curve(edges[:-1] + _BIN / 2, g)

    def density_profile(self) -> Curve | None:
        """The density against the height above the lower sheet, in a slit."""
        setup = self._setup
        if not setup.slit or not self._frames:
            return None
        thickness = setup.slit.gap / len(self._heights)
        volume = self._frames * setup.box[0] * setup.box[1] * thickness
        return Curve((np.arange(len(self._heights)) + 0.5) * thickness, self._heights / volume)
