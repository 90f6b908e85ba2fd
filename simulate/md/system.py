"""One box of particles, stepped by hand."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..checks import check_range
from . import defaults, potential
from .backend import (
    COLUMNS,
    HEAT,
    KINETIC,
    PAIRS,
    POTENTIAL,
    RECENTRE_EVERY,
    STRESS,
    Array,
    Order,
    Setup,
    Thermostat,
)
from .checks import check_solute, check_state
from .devices import open_backend
from .run import check_sound
from .species import Solute
from .start import make_replica, make_setup
from .walls import Slit, as_slit

MAX_SAMPLES = 10_000_000
_TYPICAL_STEPS = 100_000  # of a system in all, for choosing its device
_WORK_PER_CALL = 2e7  # particle-steps between chances to interrupt


@dataclass(frozen=True)
class Samples:
    """Instantaneous values, one row per sample. Energies are per particle."""

    time: Array
    temperature: Array
    potential_energy: Array  # not shifted
    total_energy: Array  # with the potential shifted to zero at the cutoff, so conserved without a thermostat
    pressure_tensor: Array  # xx, yy, zz, xy, xz, yz; the fluid's part, without the walls'
    heat_flux: Array  # per volume, with the shifted potential

    @property
    def pressure(self) -> Array:
        """A third of the tensor's trace."""
        return self.pressure_tensor[:, :3].mean(axis=1)


def _samples(setup: Setup, time: Array, rows: Array) -> Samples:
    unshifted = rows[:, POTENTIAL] + rows[:, PAIRS] * potential.energy(setup.cutoff, setup.lambda_r)
    return Samples(
        time,
        2 * rows[:, KINETIC] / setup.freedoms,
        unshifted / setup.n_particles,
        (rows[:, KINETIC] + rows[:, POTENTIAL]) / setup.n_particles,
        rows[:, STRESS:HEAT] / setup.volume,
        rows[:, HEAT:] / setup.volume,
    )


class System:
    """A periodic cube, or a slit, of Mie (lambda_r, 6) particles in reduced units.

    `start` is "random", "lattice" or an array of positions; `velocities` are drawn at T unless given. `slit`
    is a `Slit` or its width. A `solute` makes the first particles a second species. The size, cutoff and time
    step default to values that suit the state. With a long cutoff, the far attractions act on every fifth
    step, unless `split` is False. For transport coefficients use `transport`, which does not keep its
    samples.
    """

    def __init__(
        self,
        rho: float,
        T: float,
        n_particles: int | None = None,
        lambda_r: float = 12.0,
        cutoff: float | None = None,
        dt: float | None = None,
        seed: int = 0,
        device: str = "auto",
        *,
        slit: Slit | float | None = None,
        start: Any = "random",
        velocities: Any = None,
        solute: Solute | None = None,
        split: bool = True,
    ) -> None:
        check_state(rho=rho, T=T, lambda_r=lambda_r)
        check_solute(solute)
        check_range("seed", seed, 0, 2**64, whole=True)
        if n_particles is None and not isinstance(start, str):
            n_particles = len(start)
        if dt is None:
            dt = defaults.time_step(T, lambda_r, thermostat=False, solute=solute)
        self.setup = make_setup(
            rho, T, lambda_r, n_particles, cutoff, dt, as_slit(slit), solute, 5 if split else 1
        )
        self.T, self.steps = T, 0
        self._replica = make_replica(self.setup, T, np.random.SeedSequence(seed), start, velocities)
        self._backend = open_backend([self._replica], [_TYPICAL_STEPS], device)
        self.device = self._backend.device

    @property
    def positions(self) -> Array:
        """Unwrapped; take them modulo `setup.box` to put them in the box."""
        return self._backend.snapshot(0).positions

    @property
    def velocities(self) -> Array:
        """At the same instant as the positions."""
        return self._backend.snapshot(0).velocities

    @property
    def forces(self) -> Array:
        """On each particle, the walls' included."""
        return self._backend.snapshot(0).forces

    def sample(self) -> Samples:
        """The present instant, as a single sample."""
        return _samples(
            self.setup, np.array([self.steps * self.setup.dt]), self._backend.snapshot(0).sample[None]
        )

    def run(
        self,
        steps: int,
        sample_every: int | None = None,
        thermostat: Literal["none", "nose-hoover", "langevin"] = "none",
        tau: float = 0.3,
    ) -> Samples:
        """Take this many steps, at constant energy unless a thermostat is named; `tau` is its time."""
        check_range("steps", steps, 0, 10**12, whole=True)
        check_range("tau", tau, 5 * self.setup.dt, 1e6)
        if thermostat not in ("none", "nose-hoover", "langevin"):
            raise ValueError(f"thermostat must be 'none', 'nose-hoover' or 'langevin', not {thermostat!r}")
        if sample_every is not None:
            check_range("sample_every", sample_every, 1, 10**12, whole=True)
            if steps // sample_every > MAX_SAMPLES:
                raise ValueError(f"at most {MAX_SAMPLES:,} samples are kept: take fewer, or use transport")
        every, first, rows = int(sample_every or 0), self.steps, [np.empty((0, COLUMNS))]
        leg = math.ceil(_WORK_PER_CALL / self.setup.n_particles / (every or 1)) * (every or 1)
        recentre_every = 0 if self.setup.slit else RECENTRE_EVERY  # walls trade momentum with the fluid
        for done in range(0, steps, leg):
            order = Order(
                int(min(leg, steps - done)),
                Thermostat(thermostat, self.T, tau),
                every,
                recentre_every=recentre_every,
            )
            (block,) = self._backend.advance([order])
            assert block
            check_sound(block, self.setup)
            self.steps += order.steps
            rows.append(block.samples)
        table = np.concatenate(rows)
        return _samples(
            self.setup,
            (first + every * np.arange(1, len(table) + 1, dtype=np.float64)) * self.setup.dt,
            table,
        )

    def equilibrate(
        self, steps: int, thermostat: Literal["nose-hoover", "langevin"] = "langevin", tau: float = 0.3
    ) -> None:
        """Take this many steps at T, then set the energy to its mean there, so that `run` stays at T."""
        check_range("steps", steps, 0, 10**12, whole=True)
        samples = self.run(steps, max(10, steps // 1000), thermostat, tau)
        late = slice(2 * len(samples.time) // 3, None)
        if len(samples.time) < 3:
            return
        setup, now = self.setup, self._backend.snapshot(0)
        # Energies here are for the whole box, with the shifted potential.
        potentials = samples.total_energy * setup.n_particles - samples.temperature * setup.freedoms / 2
        kinetic = setup.freedoms * self.T / 2 + potentials[late].mean() - now.sample[POTENTIAL]
        scale = math.sqrt(np.clip(kinetic / now.sample[KINETIC], 0.25, 4))
        seed = (self._replica.seed + 1) % 2**32
        self._replica = self._replica._replace(
            positions=now.positions, velocities=scale * now.velocities, seed=seed
        )
        self._backend = self._backend.restarted([self._replica])
