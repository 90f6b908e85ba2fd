"""From blocks of samples to sums that can be added up, in memory that does not grow with the run."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from . import potential
from .backend import HEAT, KINETIC, PAIRS, POTENTIAL, STRESS, TEMPERATURE, Array, Block, Order, Setup
from .correlate import LAGS, Correlator
from .structure import density_fluctuations

SERIES = (
    "diffusion",
    "diffusion_green_kubo",
    "viscosity",
    "conductivity",
    "diffusion_solute",
    "wall_friction",
)
_TRACKED = 4096  # particles followed for D; more would add memory and little accuracy
_MOST_BATCHES = 64


class Means(NamedTuple):
    """Averages over time."""

    temperature: float
    pressure: float
    energy: float
    density_fluctuation: float  # S(k) at the longest wave
    shorter_fluctuation: float  # at half its length
    solute_fluctuation: float
    stiffness: float  # (h omega)**2 / 12, with omega the Einstein frequency: the size of the step's error
    # At a fixed total energy, per particle: the potential energy's variance, and its covariance with the
    # virial.
    energy_variance: float
    virial_covariance: float


@dataclass(frozen=True)
class Tally:
    """Sums over one stretch of one replica."""

    squares: Array  # (SERIES, 2, LAGS), as `Correlator.add` returns them
    totals: Array  # the `Means`, times the duration
    duration: float

    @property
    def means(self) -> Means:
        """The averages over the stretch."""
        return Means(*(self.totals / self.duration))

    def __sub__(self, other: "Tally") -> "Tally":
        return Tally(self.squares - other.squares, self.totals - other.totals, self.duration - other.duration)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.squares + other.squares, self.totals + other.totals, self.duration + other.duration)


NOTHING = Tally(np.zeros((len(SERIES), 2, len(LAGS))), np.zeros(len(Means._fields)), 0.0)


def intervals(setup: Setup, order: Order) -> Array:
    """The time between frames of all SERIES but the last; 0 for those that are not followed."""
    frames, samples = order.frame_every, order.sample_every
    heat = 0 if setup.slit or setup.solute else samples
    return setup.dt * np.array([frames, order.velocity_every, samples, heat, frames if setup.solute else 0])


def _fluctuations_at_fixed_energy(samples: Array) -> tuple[float, float]:
    """What the total energy does not explain, so that the result is the same with or without a thermostat."""
    kinetic, potential = samples[:, KINETIC], samples[:, POTENTIAL]
    virial = (samples[:, STRESS : STRESS + 3].sum(axis=1) - 2 * kinetic) / 3
    c = np.cov([potential, virial, potential + kinetic], bias=True)
    # The floor keeps the integrator's own wobble from explaining anything.
    explained = c[0, 2] / (c[2, 2] + 0.01 * c[0, 0] + 1e-300)
    return c[0, 0] - explained * c[0, 2], c[0, 1] - explained * c[1, 2]


class Sampler:
    """Follows one unbroken trajectory."""

    def __init__(self, setup: Setup, order: Order) -> None:
        self._setup = setup
        self._spacing = intervals(setup, order)
        self._correlators = [Correlator(), *map(Correlator, self._spacing[1:4]), Correlator(), Correlator()]
        self._centre = np.empty((0, 2))

    def _bulk_series(self, block: Block) -> list[Array]:
        xx, yy, zz, xy, xz, yz = block.samples[:, STRESS:HEAT].T
        # The five independent parts of a traceless tensor, each with the variance of xy.
        shear = np.transpose([xy, xz, yz, (xx - yy) / 2, (xx + yy - 2 * zz) / math.sqrt(12)])
        solutes = self._setup.n_solutes
        solvent = [values[:, solutes : solutes + _TRACKED] for values in (block.frames, block.velocities)]
        # In a mixture the energy flux also holds the enthalpy that diffusion carries, so it gives no
        # conductivity.
        heat = np.empty(0) if solutes else block.samples[:, HEAT:]
        return [*solvent, shear, heat, block.frames[:, : min(solutes, _TRACKED)], np.empty(0)]

    def _slit_series(self, block: Block) -> list[Array]:
        """Motion along the walls, relative to the centre of mass, whose velocity shows their friction."""
        xx, yy, _, xy, _, _ = block.samples[:, STRESS:HEAT].T
        motion = [
            v[:, :_TRACKED, :2] - v[..., :2].mean(axis=1, keepdims=True)
            for v in (block.frames, block.velocities)
        ]
        centres = np.concatenate([self._centre, block.frames[..., :2].mean(axis=1)])
        self._centre = centres[-1:]
        return [
            *motion,
            np.transpose([xy, (xx - yy) / 2]),
            np.empty(0),
            np.empty(0),
            np.diff(centres, axis=0) / self._spacing[0],
        ]

    def tally(self, block: Block, steps: int) -> Tally:
        """The sums of the trajectory's next block."""
        setup, samples = self._setup, block.samples
        series = self._slit_series(block) if setup.slit else self._bulk_series(block)
        squares = np.array(
            [correlator.add(s) for correlator, s in zip(self._correlators, series, strict=True)]
        )
        mean = samples.mean(axis=0)
        virial = mean[STRESS : STRESS + (2 if setup.slit else 3)].mean()
        # The kinetic term is replaced by N T, which depends on neither the time step nor momentum removal.
        kinetic = 2 * mean[KINETIC] * (setup.n_particles - 1) / setup.freedoms
        pressure = (virial - kinetic + setup.n_particles * mean[TEMPERATURE]) / setup.volume
        energy = (
            mean[POTENTIAL] + mean[PAIRS] * potential.energy(setup.cutoff, setup.lambda_r)
        ) / setup.n_particles
        means = Means(
            mean[TEMPERATURE],
            pressure,
            energy,
            *density_fluctuations(setup, block.frames[:: -max(1, len(block.frames) // 8)]),
            (1 - 2 * mean[KINETIC] / (setup.freedoms * mean[TEMPERATURE])) / 3,
            *np.divide(_fluctuations_at_fixed_energy(samples), setup.n_particles),
        )
        duration = steps * setup.dt
        return Tally(squares, duration * np.array(means), duration)


class Batches:
    """One replica's tallies, merged in pairs whenever there are too many."""

    def __init__(self) -> None:
        self.tallies: list[Tally] = []
        self._size = self._filled = 1

    def add(self, tally: Tally) -> None:
        """Append the next stretch."""
        if self._filled < self._size:
            self.tallies[-1] += tally
            self._filled += 1
            return
        if len(self.tallies) == _MOST_BATCHES:
            self.tallies = [a + b for a, b in zip(self.tallies[::2], self.tallies[1::2], strict=True)]
            self._size *= 2
        self.tallies.append(tally)
        self._filled = 1
