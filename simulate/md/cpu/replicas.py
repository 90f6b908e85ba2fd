"""Replicas on the CPU."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ...cores import cores
from ..backend import (
    COLUMNS,
    KINETIC,
    TEMPERATURE,
    Array,
    Block,
    Order,
    Replica,
    Setup,
    Snapshot,
    Thermostat,
    far_lag,
    top_speed,
)
from .clusters import allocate
from .interaction import interaction
from .steps import Leg, time_loop

# A list build costs about this many force passes over a dense list, plus this many tiles per cluster.
_BUILD_PASSES, _BUILD_TILES = 0.75, 30.0


def step_seconds(setup: Setup) -> float:
    """The rough time of a step on one core, sampled as `transport` does.

    A campaign's steps follow from it, and so its cases' keys: after a change they all run again.
    """
    lambda_r, rho = setup.lambda_r, np.sum(setup.sizes**3) / setup.volume
    power = 1.0 if lambda_r == 12 else 1.12 if lambda_r % 2 == 0 else 1.25 if lambda_r % 1 == 0 else 1.7
    within = rho * (setup.cutoff + 1) ** 3
    pairs = 0.75 * within if setup.far_every == 1 else 11 * rho + within / setup.far_every
    return float(1e-9 * setup.n_particles * ((18 if setup.slit else 11) + power * pairs))


def best_skin(setup: Setup, velocities: Array) -> float:
    """The skin with the least modelled cost: a thick one adds tiles, a thin one adds list builds."""
    width = (4 * setup.volume / setup.n_particles) ** (1 / 3)
    skin = np.geomspace(0.1, 10, 81)
    tiles = 2 * math.pi / 3 * ((math.sqrt(setup.coefficients.near2[0, 0]) + skin) / width + 0.65) ** 3
    fastest = top_speed(setup, velocities)
    builds_per_step = 1 / (0.5 + skin / (2 * fastest * setup.dt))
    best = skin[np.argmin(tiles + builds_per_step * (_BUILD_PASSES * tiles + _BUILD_TILES))]
    # Displacements are read from wrapped coordinates, so they must stay well under half the box.
    return float(min(best, min(setup.box) / 4))


class _CpuReplica:
    def __init__(self, replica: Replica) -> None:
        self.setup = setup = replica.setup
        self.clusters, self.work = allocate(setup)
        self.pair = interaction(setup, best_skin(setup, replica.velocities))
        self.field = setup.slit.field() if setup.slit else None
        self.time_loop = time_loop(self.pair, self.field)
        self.partners = np.zeros(16 * len(self.clusters.fixed), np.int32)
        self.noise = np.random.default_rng(replica.seed)
        self.xi, self.steps = 0.0, 0
        self.clusters.position[:, 12:] = np.pad(setup.species, (self.clusters.empty, 0)).reshape(-1, 4)
        self._write(self.clusters.position, replica.positions)
        self._write(self.clusters.velocity, replica.velocities)
        self._look()

    def _write(self, target: Array, values: Array) -> None:
        slots = values[self.clusters.particle]
        slots[: self.clusters.empty] = 0
        target[:, :12] = slots.reshape(-1, 4, 3).transpose(0, 2, 1).reshape(-1, 12)

    def _read(self, source: np.ndarray) -> Array:
        values, empty = np.empty((self.setup.n_particles, 3)), self.clusters.empty
        slots = source[:, :12].reshape(-1, 3, 4).transpose(0, 2, 1).reshape(-1, 3)
        values[self.clusters.particle[empty:]] = slots[empty:]
        return values

    def _prepare(self, order: Order) -> tuple[Leg, Block]:
        setup, bath = self.setup, order.thermostat
        coupling = bath.tau**-2.0 if bath.kind == "nose-hoover" else 0.0
        intervals = order.sample_every, order.frame_every, order.velocity_every
        samples, frames, velocities = (order.steps // every if every else 0 for every in intervals)
        n = setup.n_particles
        return (
            Leg(
                float(setup.dt),
                setup.freedoms,
                setup.far_every,
                float(bath.T),
                coupling,
                *intervals,
                order.recentre_every,
                self.steps,
            ),
            Block(
                np.zeros((samples, COLUMNS)), np.zeros((frames, n, 3)), np.zeros((velocities, n, 3)), False
            ),
        )

    def _take(self, leg: Leg, start: int, stop: int, block: Block) -> bool:
        self.partners, self.xi, sound = self.time_loop(
            self.clusters, self.work, self.partners, self.pair, self.field, leg, start, stop, self.xi, block
        )
        return bool(sound)

    def _look(self) -> Array:
        leg, block = self._prepare(Order(1, sample_every=1))
        self._take(leg, -1, 0, block)
        block.samples[0, TEMPERATURE] = 2 * block.samples[0, KINETIC] / self.setup.freedoms
        return block.samples[0]

    def _langevin_kick(self, bath: Thermostat, duration: float) -> None:
        kept = math.exp(-duration / bath.tau)
        velocities = self._read(self.clusters.velocity) * kept
        spread = np.sqrt((1 - kept**2) * bath.T / self.setup.masses)
        velocities += spread * self.noise.standard_normal(velocities.shape)
        self._write(self.clusters.velocity, self.setup.recentred(velocities))

    def advance(self, order: Order | None) -> Block | None:
        if order is None:
            return None
        bath, (leg, block), done = order.thermostat, self._prepare(order), 0
        if bath.kind != "nose-hoover":
            self.xi = 0.0
        stride = bath.stride(self.setup.dt)
        while done < order.steps:
            stop = order.steps
            if bath.kind == "langevin":
                stop = min(stop, done + stride - self.steps % stride)
            if not self._take(leg, done, stop, block):
                return block._replace(blew_up=True)
            self.steps, done = self.steps + stop - done, stop
            if bath.kind == "langevin" and self.steps % stride == 0:
                self._langevin_kick(bath, stride * self.setup.dt)
        return block

    def snapshot(self) -> Snapshot:
        # Looking re-sorts the particles, which changes the rounding of later steps; so look at a copy.
        setup = self.setup
        positions, velocities = self._read(self.clusters.position), self._read(self.clusters.velocity)
        copy = _CpuReplica(Replica(setup, positions, velocities, 0))
        far = copy._read(copy.clusters.far)
        forces = copy._read(copy.clusters.force) - (setup.far_every - 1) * far
        velocities += far_lag(self.steps, setup.far_every, setup.dt) * far / setup.masses
        copy._write(copy.clusters.velocity, velocities)
        return Snapshot(positions, velocities, forces, copy._look())


class CpuBackend:
    """Runs replicas side by side on up to `threads` cores. Results do not depend on how many."""

    device = "cpu"

    def __init__(self, replicas: Sequence[Replica], threads: int | None = None) -> None:
        self._replicas = [_CpuReplica(replica) for replica in replicas]
        self._threads = min(threads or cores(), len(replicas))

    def advance(self, orders: Sequence[Order | None]) -> list[Block | None]:
        """Carry out one order per replica."""
        if self._threads == 1:
            return list(map(_CpuReplica.advance, self._replicas, orders))
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(_CpuReplica.advance, self._replicas, orders))

    def snapshot(self, index: int) -> Snapshot:
        """The present state of one replica."""
        return self._replicas[index].snapshot()

    def restarted(self, replicas: Sequence[Replica]) -> "CpuBackend":
        """A new back end with as many cores."""
        return CpuBackend(replicas, self._threads)
