"""What a back end does: advance replicas and hand back samples. Everything else is shared.

One step of length h is velocity Verlet inside a thermostat::

    v <- v exp(-xi h/2) + f h/2m
    x <- x + v h
    xi <- xi + h (T_half / T - 1) / tau**2          Nose-Hoover only; otherwise xi = 0
    f <- near(x) + k far(x)                         the far term only on every k-th step of the replica
    v <- (v + f h/2m) exp(-xi h/2)
    v <- c v + sqrt((1 - c**2) T / m) normal        Langevin only, every `Thermostat.stride` steps

T_half is sum(m v**2) / `Setup.freedoms` at the half step. Unlike the on-step value it equals the temperature
of the positions to second order in h, which is what allows long steps.

k is `Setup.far_every`, and `species.Coefficients` splits the force. This is the impulse method of Grubmüller
et al. (1991) and Tuckerman et al. (1992): the far force is slow, and most pairs have no other. Between its
impulses v leads or lags by `far_lag`; samples and snapshots take that out.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from .species import Coefficients, Solute, coefficients
from .walls import Slit

Array = NDArray[np.float64]

# Columns of `Block.samples`, all sums over the box, taken at the end of a step.
TEMPERATURE = 0  # T_half
KINETIC = 1  # sum(m v**2) / 2
POTENTIAL = 2  # pair energy, shifted to zero at the cutoff, plus the walls' energy
PAIRS = 3  # pairs within the cutoff, each counted by its `Coefficients.weight`
STRESS = 4  # xx, yy, zz, xy, xz, yz of sum(m v v) + sum over pairs (r f); no wall term
HEAT = 10  # x, y, z of sum(m v**2 v) / 2 + sum over pairs (u w + (f . w) r), w = (v_i + v_j) / 2, u shifted
COLUMNS = 13

RECENTRE_EVERY = 500  # steps, in which rounding builds up little momentum


@dataclass(frozen=True)
class Setup:
    """What stays fixed in one replica. The box starts at the origin and is periodic along all three axes.

    A bulk box is a cube. A slit's planes lie at z = 0 and z = `slit.gap`, and its box is taller than that by
    more than the cutoff, so pair forces need not know about the walls. The solutes are the first particles.
    """

    n_particles: int
    box: tuple[float, float, float]
    lambda_r: float
    cutoff: float
    dt: float
    slit: Slit | None = None
    solute: Solute | None = None
    far_every: int = 1

    @property
    def volume(self) -> float:
        """The volume that the density refers to."""
        return self.box[0] * self.box[1] * (self.slit.H if self.slit else self.box[2])

    @property
    def freedoms(self) -> int:
        """Degrees of freedom, less the momentum that is removed (in a slit, only along the walls)."""
        return 3 * self.n_particles - (2 if self.slit else 3)

    @property
    def n_solutes(self) -> int:
        """How many particles are of the second species."""
        return self.solute.count(self.n_particles) if self.solute else 0

    @property
    def species(self) -> NDArray[np.uint8]:
        """Of each particle: 0 for the solvent, 1 for the solute."""
        return (np.arange(self.n_particles) < self.n_solutes).view(np.uint8)

    @property
    def masses(self) -> Array:
        """Of each particle, as a column."""
        return np.array([1, self.solute.mass_ratio if self.solute else 1.0])[self.species, None]

    @property
    def sizes(self) -> Array:
        """Each particle's sigma."""
        return np.array([1, self.solute.size_ratio if self.solute else 1.0])[self.species]

    @property
    def coefficients(self) -> Coefficients:
        """The constants of the pair forces."""
        return coefficients(self.solute, self.lambda_r, self.cutoff, self.far_every > 1)

    def recentred(self, velocities: Array) -> Array:
        """These velocities with no total momentum; in a slit, none along the walls."""
        masses = self.masses
        return velocities - masses.T @ velocities / masses.sum() * [1, 1, not self.slit]


@register_jitable
def far_lag(steps: int, far_every: int, dt: float) -> float:
    """For how long the far force has yet to act, after this many steps."""
    since = steps % far_every
    return (since - far_every / 2) * dt if since else 0.0


class Replica(NamedTuple):
    """One independent system at its start. `seed` (below 2**32) feeds the Langevin noise."""

    setup: Setup
    positions: Array
    velocities: Array
    seed: int


class Thermostat(NamedTuple):
    """`tau` is the Nose-Hoover time constant, or the inverse of the Langevin friction."""

    kind: Literal["none", "nose-hoover", "langevin"] = "none"
    T: float = 1.0
    tau: float = 1.0

    def stride(self, dt: float) -> int:
        """Steps between Langevin kicks; c = exp(-stride dt / tau). Noise is dear, and a kick is exact."""
        return max(1, min(int(0.1 * self.tau / dt), 100))


class Order(NamedTuple):
    """One leg of a run. An interval of 0 records nothing; else record after steps n, 2n, ... of the leg.

    Total momentum is removed after each Langevin kick, and whenever the replica's own step count reaches a
    multiple of `recentre_every`. Samples are cheapest, and recorded velocities free of lag, on the steps that
    have the far force.
    """

    steps: int
    thermostat: Thermostat = Thermostat()
    sample_every: int = 0
    frame_every: int = 0
    velocity_every: int = 0
    recentre_every: int = RECENTRE_EVERY


class Block(NamedTuple):
    """What one replica recorded during one order. Particles keep their order; positions are unwrapped."""

    samples: Array  # (steps // sample_every, COLUMNS)
    frames: Array  # (steps // frame_every, n_particles, 3) positions
    velocities: Array  # (steps // velocity_every, n_particles, 3)
    blew_up: bool  # a particle moved further than MAX_MOVE in one step; the arrays then mean nothing


class Snapshot(NamedTuple):
    """A replica as it is now. `sample` is one row of `Block.samples`, with the on-step temperature."""

    positions: Array
    velocities: Array
    forces: Array
    sample: Array


MAX_MOVE = 0.5


def top_speed(setup: Setup, velocities: Array) -> float:
    """About the speed of the fastest particle, which sets how long a neighbour list lasts."""
    T = max(float(np.mean(setup.masses * velocities**2)), 0.1)
    groups = [(setup.n_particles - setup.n_solutes, 1.0)]
    if setup.solute:
        groups.append((setup.n_solutes, setup.solute.mass_ratio))
    return max(math.sqrt(T / mass * (4 + 2 * math.log(count))) for count, mass in groups)


class Backend(Protocol):
    """Built as `Backend(replicas: Sequence[Replica])`; replicas may differ in everything."""

    device: str

    def advance(self, orders: Sequence[Order | None]) -> list[Block | None]:
        """Carry out one order per replica; None leaves a replica alone. Nose-Hoover's xi carries over."""

    def snapshot(self, index: int) -> Snapshot:
        """The present state of one replica."""

    def restarted(self, replicas: Sequence[Replica]) -> "Backend":
        """A new back end on the same device."""
