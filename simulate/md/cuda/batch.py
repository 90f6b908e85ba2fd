"""The host's side of one kernel: lays systems out in device memory, launches, and reads the results."""

import math
import warnings
from collections.abc import Sequence
from time import perf_counter
from typing import Any

import numpy as np
from numba import cuda

from ..backend import COLUMNS, Block, Order, Replica, Snapshot, far_lag
from ..potential import prefactor
from . import hardware, is_simulated, kernels, layout, tuning
from .layout import BOX_UNITS, SUM_SCALE, Memory
from .probe import multiprocessors

_MAX_PARTICLES = 2**31 // 8  # Three coordinates a slot, and a window that wraps, must fit an int32.


def _offsets(sizes: Any) -> tuple[Any, int]:
    """Where parts of these sizes start, and the length of an array that holds them, which is never 0."""
    ends = np.cumsum(sizes, dtype=np.int64)
    return ends - sizes, max(int(ends[-1]), 1)


def _zeros(shape: Any, dtype: Any) -> Any:
    return cuda.to_device(np.zeros(shape, dtype))


def _whole_warps(threads: Any) -> Any:
    return -(-threads // hardware.WARP) * hardware.WARP


def _describe(system: Any, replica: Replica, lists: tuning.Lists) -> Any:
    """Fill in what stays fixed in a system's record, and return its walls' table."""
    setup, lambda_r = replica.setup, float(replica.setup.lambda_r)
    system["n"], system["freedoms"], system["seed"] = setup.n_particles, setup.freedoms, replica.seed
    system["unit"] = system["pair_unit"] = np.array(setup.box) / BOX_UNITS
    system["per_length"] = BOX_UNITS / np.array(setup.box)
    system["n_solutes"], system["mass"], system["far_every"] = (
        setup.n_solutes,
        setup.masses[0, 0],
        setup.far_every,
    )
    system["cutoff2"], system["power"] = setup.cutoff**2, (lambda_r - 6) / 2
    system["energy_scale"], system["force_scale"] = prefactor(lambda_r), prefactor(lambda_r) * lambda_r
    for name, matrix in setup.coefficients._asdict().items():
        system[name] = matrix[np.triu_indices(2)]
    system["near_reach2"] = (np.sqrt(system["near2"]) + lists.skin) ** 2
    system["reach2"], system["half_skin2"] = (setup.cutoff + lists.skin) ** 2, (lists.skin / 2) ** 2
    system["cells"], system["stencil"] = lists.cells, lists.stencil
    if setup.slit is None:
        return np.empty(0, np.float32)
    *constants, table = setup.slit.field()
    system["wall"], system["table_size"] = constants, len(table)
    return table


def _assign(system: Any, order: Order, dt: float) -> None:
    bath = order.thermostat
    system["dt"], system["T"], system["done"] = dt, bath.T, 0
    system["coupling"] = bath.tau**-2.0 if bath.kind == "nose-hoover" else 0
    if bath.kind != "nose-hoover":
        system["xi"] = 0
    system["langevin_every"] = bath.stride(dt) if bath.kind == "langevin" else 0
    system["kept"] = math.exp(-system["langevin_every"] * dt / bath.tau)
    for name in ("sample_every", "frame_every", "velocity_every", "recentre_every"):
        system[name] = getattr(order, name)


class Batch:
    """Replicas that share a launch: a block each if `in_blocks`, else the whole grid in turn.

    2**`lane_bits` threads share a particle; by default, as many as would otherwise stand idle.
    """

    def __init__(self, replicas: Sequence[Replica], in_blocks: bool, lane_bits: int | None = None) -> None:
        self.setups = [replica.setup for replica in replicas]
        self.in_blocks = in_blocks
        self.systems = systems = np.zeros(len(replicas), layout.SYSTEM)
        self.blown_up = np.zeros(len(replicas), dtype=bool)
        lists = [tuning.choose_lists(replica) for replica in replicas]
        tables = [_describe(*parts) for parts in zip(systems, replicas, lists, strict=True)]
        systems["first"], particles = _offsets(systems["n"])
        if particles > _MAX_PARTICLES or (in_blocks and systems["n"].max() > layout.SHARED_PARTICLES):
            raise ValueError(f"{particles:,} particles are too many for this kernel")
        systems["first_table"], _ = _offsets(systems["table_size"])
        nx, ny, nz = systems["cells"].astype(np.int64).T
        systems["first_cell"], cells = _offsets(((nx + 1) * ny + 1) * nz)
        self._plan_launches(lists, lane_bits)
        systems["first_list"], items = _offsets(systems["n"] << systems["lane_bits"])
        positions = [replica.positions * BOX_UNITS / replica.setup.box for replica in replicas]
        self.memory = Memory(
            systems=cuda.to_device(systems),
            signals=_zeros((len(systems), layout.SIGNALS), np.int64),
            position=cuda.to_device(np.rint(np.vstack(positions)).astype(np.int64, order="C")),
            velocity=cuda.to_device(
                np.vstack([r.velocities for r in replicas]).astype(np.float64, order="C")
            ),
            force=_zeros((particles, 3), np.float32),
            listed=_zeros((particles, 3), np.int32),
            slot=_zeros(particles, np.int32),
            sites=_zeros(1 if in_blocks else 3 * particles, np.int32),
            near_force=_zeros((particles, 3), np.float32),
            far_force=_zeros((particles, 3), np.float32),
            tallies=_zeros((particles, layout.TALLIES), np.float32),
            arrivals=_zeros(particles, np.int32),
            counts=_zeros(cells, np.int32),
            starts=_zeros(cells, np.int32),
            chunks=_zeros((items, 2), np.int32),
            partners=self._allocate_partners(),
            tables=cuda.to_device(np.concatenate([*tables, np.zeros(1, np.float32)])),
            samples=None,
            frames=None,
        )
        # A step of no length finds the forces, and samples the state as it was given.
        systems["steps_before"] = -1
        start = self._run([Order(1, sample_every=1, recentre_every=0)] * len(replicas), [0.0] * len(replicas))
        self.first_samples = [block.samples[0] for block in start if block]

    def _plan_launches(self, lists: Sequence[tuning.Lists], lane_bits: int | None) -> None:
        """Choose the threads per particle, the lists' first capacity and the steps per launch."""
        count, available = len(self.systems), multiprocessors()
        self.block_limit = kernels.MAX_BLOCK_THREADS if self.in_blocks else kernels.GRID_BLOCK_THREADS
        threads = available * kernels.MAX_BLOCK_THREADS
        if self.in_blocks:
            threads = min(threads // count, self.block_limit)
        if is_simulated():
            self.block_limit = 2 * hardware.WARP
        for system, its_lists in zip(self.systems, lists, strict=True):
            bits = tuning.lane_bits(system["n"], threads, hardware.WARP) if lane_bits is None else lane_bits
            system["lane_bits"] = bits
            system["capacity"] = tuning.first_capacity(its_lists, 1 << bits)
        # Steps in inverse proportion to their cost, so that unlike systems end a launch together.
        sharing, turns = (1, math.ceil(count / available)) if self.in_blocks else (available, count)
        costs = np.array(
            [tuning.step_seconds(*system, sharing) for system in zip(self.setups, lists, strict=True)]
        )
        self.modelled_steps, self.launch_scale = tuning.LAUNCH_SECONDS / turns / costs, tuning.FIRST_LAUNCH

    def _allocate_partners(self) -> Any:
        systems = self.systems
        systems["capacity"] += -systems["capacity"] % layout.CHUNK
        threads = _whole_warps(systems["n"] << systems["lane_bits"])
        systems["first_partner"], entries = _offsets(threads * systems["capacity"])
        entries += layout.CHUNK * hardware.WARP  # The pair loop reads one chunk ahead.
        return cuda.device_array(entries, np.uint16 if self.in_blocks else np.uint32)

    def _launch(self) -> None:
        items = int((self.systems["n"] << self.systems["lane_bits"]).max())
        rounds = math.ceil(items / self.block_limit)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Grid size")  # It is as large as the work is.
            warnings.filterwarnings("ignore", "overflow encountered")  # The simulator's integers wrap too.
            if self.in_blocks:
                threads = _whole_warps(math.ceil(items / rounds))
                kernels.block_per_system[len(self.systems), threads](self.memory)
            else:
                blocks = min(rounds, kernels.resident_blocks(self.memory))
                kernels.grid_per_system[blocks, self.block_limit](self.memory)

    def _take_steps(self, steps: Any) -> None:
        systems = self.systems
        signals = np.zeros(self.memory.signals.shape, np.int64)
        while (is_active := (systems["done"] < steps) & ~self.blown_up).any():
            allowed = systems["done"] + np.ceil(self.launch_scale * self.modelled_steps).astype(np.int64)
            systems["stop"] = np.minimum(steps, allowed) * is_active
            self.memory.systems.copy_to_device(systems)
            self.memory.signals.copy_to_device(signals)
            began = perf_counter()
            self._launch()
            self.memory.systems.copy_to_host(systems)
            seconds = perf_counter() - began
            # A launch that ended early says nothing of how much more would fit, and the first one compiles.
            is_full = (systems["done"] == allowed)[is_active].all()
            if (is_full or seconds > tuning.LAUNCH_SECONDS) and (systems["steps_before"] >= 0).all():
                self.launch_scale = tuning.next_launch(self.launch_scale, seconds)
            raised = self.memory.signals.copy_to_host() != 0
            self.blown_up |= raised[:, layout.BLEW_UP]
            if (overflowed := raised[:, layout.OVERFLOWED]).any():
                systems["capacity"][overflowed] += systems["capacity"][overflowed] // 2 + 1
                self.memory = self.memory._replace(partners=self._allocate_partners())

    def _run(self, orders: Sequence[Order | None], dts: Sequence[float]) -> list[Block | None]:
        systems = self.systems
        for system, order, dt in zip(systems, orders, dts, strict=True):
            if order:
                _assign(system, order, dt)
        steps = np.array([order.steps if order else 0 for order in orders])
        samples, frames, velocities = (
            steps // np.maximum(systems[name], 1) * (systems[name] > 0)
            for name in ("sample_every", "frame_every", "velocity_every")
        )
        systems["first_sample"], sample_rows = _offsets(samples)
        systems["first_frame"], frame_rows = _offsets((frames + velocities) * systems["n"])
        systems["first_velocity"] = systems["first_frame"] + frames * systems["n"]
        self.memory = self.memory._replace(
            samples=_zeros((sample_rows, COLUMNS), np.int64),
            frames=cuda.device_array((frame_rows, 3), np.float64),
        )
        self._take_steps(steps)
        systems["steps_before"] += steps
        all_samples, all_frames = (
            self.memory.samples.copy_to_host() / SUM_SCALE,
            self.memory.frames.copy_to_host(),
        )

        def block(index: int) -> Block:
            system = systems[index]
            n, kept = system["n"], frames[index] + velocities[index]
            recorded = all_frames[system["first_frame"] :][: kept * n].reshape(kept, n, 3)
            rows = all_samples[system["first_sample"] :][: samples[index]]
            if self.blown_up[index]:
                rows[:] = recorded[:] = np.nan
            return Block(
                rows, recorded[: frames[index]], recorded[frames[index] :], bool(self.blown_up[index])
            )

        return [block(index) if order else None for index, order in enumerate(orders)]

    def advance(self, orders: Sequence[Order | None]) -> list[Block | None]:
        """Carry out one order per replica."""
        return self._run(orders, [setup.dt for setup in self.setups])

    def snapshot(self, index: int) -> Snapshot:
        """The present state of one replica."""
        system = self.systems[index]
        part = slice(int(system["first"]), int(system["first"] + system["n"]))
        positions = self.memory.position[part].copy_to_host() * system["unit"]
        velocities = self.memory.velocity[part].copy_to_host()
        # Sampling anew would change what the batch records, so look at copies.
        setup = self.setups[index]
        copy = Batch([Replica(setup, positions, velocities, 0)], self.in_blocks, system["lane_bits"])
        far = copy.memory.far_force.copy_to_host()[copy.memory.slot.copy_to_host()] * system["force_scale"]
        forces = copy.memory.force.copy_to_host() - (setup.far_every - 1) * far
        if lag := far_lag(system["steps_before"], setup.far_every, setup.dt):
            velocities = velocities + lag * far / setup.masses
            copy = Batch([Replica(setup, positions, velocities, 0)], self.in_blocks, system["lane_bits"])
        return Snapshot(positions, velocities, forces, copy.first_samples[0])
