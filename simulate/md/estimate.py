"""Transport coefficients and their errors from tallies.

Each running integral is averaged from a time t to 2 t. That time comes from the fluid's physical time scales,
not from where the noisy curve happens to look flat, which would bias it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from . import corrections, potential
from .backend import Array, Setup
from .corrections import Corrected
from .correlate import LAGS
from .finite_size import cube_remainder, still_to_come
from .results import Curve, Measured, SimulationError
from .sampling import NOTHING, SERIES, Tally

Lags = NDArray[np.intp]  # for each integral, an index of LAGS
_DIFFUSION, _VELOCITY, _VISCOSITY, _CONDUCTIVITY, _SOLUTE, _FRICTION = range(len(SERIES))
_INTEGRALS = SERIES[:_FRICTION]
_REPORTED_MEANS = ("temperature", "pressure", "energy", "density_fluctuation")
# Relaxation times of a dilute gas, in units of m D / T.
_GAS_TIMES = np.array([1.0, 1.0, 0.85, 1.25, 1.0])
_FEWEST_BATCHES, _MOST_BATCHES = 8, 48
_WINDOWS_PER_BATCH = 4


@dataclass(frozen=True)
class Estimates:
    """By the names of `Transport`'s fields."""

    values: dict[str, Measured]
    running: dict[str, Curve]
    msd: Curve
    noise: dict[str, float]  # of each coefficient, the relative error that falls as the run goes on


@dataclass(frozen=True)
class Estimator:
    """`spacing` is the time between frames of each series; pressure and energy refer to `full_cutoff`."""

    setup: Setup
    spacing: Array
    full_cutoff: float

    def _moments(self, tally: Tally) -> Array:
        """Curves by series and lag whose slope at long times is the coefficient; NaN where not sampled."""
        T, volume = tally.means.temperature, self.setup.volume
        sums, counts = tally.squares[:_FRICTION].transpose(1, 0, 2)
        scales = np.array([1, 1, volume * T, volume * T**2, 1])[:, None]
        return sums / np.where(counts, 2 * counts, np.nan) / scales

    def _free_flights(self, coefficients: Array, T: float) -> Array:
        """How long each flux would last in a dilute gas with these diffusion coefficients."""
        solvent = coefficients[_DIFFUSION]
        solute = coefficients[_SOLUTE] * self.setup.solute.mass_ratio if self.setup.solute else solvent
        return _GAS_TIMES * np.maximum([solvent, solvent, solvent, solvent, solute], 1e-9) / T

    def _coefficients(self, tally: Tally, first: Lags) -> Array:
        """The box's coefficients from the windows that start at these indices of LAGS."""
        moments, rows = self._moments(tally), np.arange(_FRICTION)
        start = LAGS[first] * np.where(self.spacing, self.spacing, np.nan)
        slopes = (moments[rows, first + 8] - moments[rows, first]) / start
        # In a gas the integrals near their limit exponentially, so what the window still lacks is known.
        decay = start / self._free_flights(slopes, tally.means.temperature)
        return slopes / (1 - np.minimum(still_to_come(decay), 0.5))

    def _starts(self, coefficients: Array, T: float, fluctuation: float) -> Array:
        """When each running integral has settled."""
        setup, D, flights = self.setup, coefficients[_DIFFUSION], self._free_flights(coefficients, T)
        density, cage = setup.masses.sum() / setup.volume, 0.014 / D
        # The decay time of the box's slowest shear wave, which ends the long-time tails.
        box = (max(setup.box[:2]) / (2 * math.pi)) ** 2 / (max(coefficients[_VISCOSITY], 0.05) / density + D)
        diffusion = max(4 * flights[_DIFFUSION], 3 * box, 0.1 / D)
        # A heavy solute's stress lasts long, and counts by its share of the particles.
        solute_stress = flights[_SOLUTE] * min(10 * setup.n_solutes / setup.n_particles, 0.85)
        shear = max(3 * max(flights[_VISCOSITY], solute_stress) + 4 * cage, box)
        heat = max(3 * flights[_CONDUCTIVITY] + 0.6 / math.sqrt(T), box * (1 + min(fluctuation, 1.5)))
        # Solutes are few, so their window is early, and what the shear waves have yet to add is computed.
        return np.array([diffusion, diffusion, shear, heat, max(4 * flights[_SOLUTE], 1.2 * box, 0.1 / D)])

    def _windows(self, total: Tally) -> tuple[Lags, float]:
        """The index of LAGS at which each window starts, and the time at which the last one ends."""
        means = total.means
        spacing = np.where(self.spacing, self.spacing, np.inf)
        first = np.full(_FRICTION, 7)  # from lag 8 on, twice a lag is eight places further
        for _ in range(100):
            end = float(np.max(2 * LAGS[first] * self.spacing))
            coefficients = self._coefficients(total, first)
            needed = _FEWEST_BATCHES * _WINDOWS_PER_BATCH * end
            is_sound = coefficients[_DIFFUSION] > 0 and math.isfinite(coefficients[_VISCOSITY])
            if total.duration < needed or not is_sound:
                raise SimulationError(
                    "not diffusive",
                    f"the run did not reach the diffusive regime: it covers a time of {total.duration:.3g} "
                    f"and needs at least {max(needed, 2 * total.duration):.3g}; allow more steps or seconds",
                )
            starts = self._starts(coefficients, means.temperature, means.density_fluctuation)
            wanted = np.searchsorted(LAGS, 0.95 * starts / spacing)
            if np.all(wanted <= first):
                break
            # Early estimates of D and the viscosity are low and so ask for too much: approach by degrees.
            behind = wanted > first
            # D's window rests on the viscosity, so it waits.
            if behind[_VISCOSITY] and first[_VISCOSITY] < 15:
                behind[[_DIFFUSION, _VELOCITY, _SOLUTE]] = False
            first = np.minimum(first + behind * np.maximum((wanted - first) // 3, 1), len(LAGS) - 9)
        return first, end

    def _values(self, tally: Tally, first: Lags) -> dict[str, Corrected]:
        setup, n, means = self.setup, self.setup.n_particles, tally.means
        box = dict(zip(_INTEGRALS, self._coefficients(tally, first), strict=True))
        # With no total momentum, the fluxes have fewer freedoms. The factors are exact for a Maxwell gas.
        box["viscosity"] *= n / (n - 1)
        box["conductivity"] *= n**2 / ((n - 1) * (n - 2))
        T, starts = means.temperature, LAGS[first] * self.spacing
        if setup.solute:
            density = setup.masses.sum() / setup.volume
            spreading = max(box["viscosity"] / density + box["diffusion_solute"], 1e-9)
            box["diffusion_solute"] += cube_remainder(T, density, setup.box[0], spreading, starts[_SOLUTE])
        plain = {name: getattr(means, name) for name in _REPORTED_MEANS} | box
        plain |= {"diffusion_box": box["diffusion"], "diffusion_solute_box": box["diffusion_solute"]}
        energy, pressure = potential.tail(n / setup.volume, setup.lambda_r, setup.cutoff, self.full_cutoff)
        plain["energy"] += energy
        plain["pressure"] += pressure
        if setup.slit:
            squares, counts = tally.squares[_FRICTION, :, :16]
            forgotten = squares / counts * n / (2 * T)
            found = corrections.slit(
                setup, means, box, starts[_DIFFUSION], self.spacing[_DIFFUSION], forgotten
            )
        else:
            found = corrections.bulk(setup, means, box, self.full_cutoff)
        return {name: Corrected(value, 0.0) for name, value in plain.items()} | found

    def __call__(self, tallies: Sequence[Tally]) -> Estimates:
        """Estimate from consecutive stretches; errors are by jackknife over batches of them."""
        total = sum(tallies, NOTHING)
        if len(tallies) < _FEWEST_BATCHES:
            raise SimulationError(
                "not diffusive", "the run is too short to estimate errors; allow more steps or seconds"
            )
        first, end = self._windows(total)
        count = min(len(tallies), _MOST_BATCHES, int(total.duration / (_WINDOWS_PER_BATCH * end)))
        edges = [k * len(tallies) // count for k in range(count + 1)]
        batches = [sum(tallies[a:b], NOTHING) for a, b in pairwise(edges)]
        whole = self._values(total, first)
        without = [self._values(total - batch, first) for batch in batches]
        if not (whole["diffusion"].value > 0 and whole["viscosity"].value > 0):
            raise SimulationError(
                "not diffusive", "the running integrals did not settle; allow more steps or seconds"
            )
        # Student's factor, so that 1.96 errors make a 95 % interval even when the batches are few.
        widen = math.sqrt(count - 1) * stdtrit(count - 1, 0.975) / 1.96
        values, noise = {}, {}
        for name, (value, allowance) in whole.items():
            if math.isfinite(value):
                scatter = float(widen * np.std([rest[name].value for rest in without]))
                values[name] = Measured(float(value), math.hypot(scatter, allowance))
                noise[name] = scatter / abs(value or 1)
        return Estimates(values, *self._curves(total, first, values), noise)

    def _curves(
        self, total: Tally, first: Lags, values: dict[str, Measured]
    ) -> tuple[dict[str, Curve], Curve]:
        moments, running = self._moments(total), {}
        for row, name in enumerate(_INTEGRALS):
            if name in values:
                # Up to twice the window's end, where the noise has not yet taken over.
                shown = np.isfinite(moments[row]) & (np.arange(len(LAGS)) <= first[row] + 16)
                t, moment = np.append(0, LAGS[shown] * self.spacing[row]), np.append(0, moments[row, shown])
                start = float(LAGS[first[row]] * self.spacing[row])
                slope = np.append(0, np.diff(moment) / np.diff(t))
                running[name] = Curve(np.append(0, (t[1:] + t[:-1]) / 2), slope, (start, 2 * start))
                if row == _DIFFUSION:
                    msd = Curve(t[1:], moment[1:] * (4 if self.setup.slit else 6), (start, 2 * start))
        return running, msd
