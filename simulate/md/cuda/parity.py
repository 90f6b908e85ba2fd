"""Compares a kernel with the CPU's engine, as the back end does before it trusts that kernel."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from .. import backend
from ..backend import Block, Order, Replica, Setup, Thermostat
from ..cpu import CpuBackend
from ..species import Solute
from ..walls import Slit
from . import is_simulated
from .batch import Batch
from .layout import CHUNK
from .steps import unit_noise

TOLERANCE = 2e-4  # of the largest value of a kind; float32 pair forces agree to about 1e-5

_COLUMNS = {
    "temperature": slice(backend.TEMPERATURE, backend.KINETIC + 1),
    "energy": slice(backend.POTENTIAL, backend.POTENTIAL + 1),
    "stress": slice(backend.STRESS, backend.HEAT),
    "heat flux": slice(backend.HEAT, backend.COLUMNS),
}


def shaken_lattice(
    sides: tuple[int, int, int],
    *,
    spacing: float = 1.1,
    T: float = 1.5,
    lambda_r: float = 12,
    cutoff: float = 2.5,
    dt: float = 0.004,
    in_slit: bool = False,
    solute: Solute | None = None,
    far_every: int = 1,
    seed: int = 0,
) -> Replica:
    """A test configuration: a cubic lattice with every particle displaced, and no two overlapping."""
    rng = np.random.default_rng(seed)
    sites = np.indices(sides).reshape(3, -1).T
    positions = rng.permutation(sites + rng.uniform(-0.06, 0.06, sites.shape)) * spacing
    velocities = rng.normal(0, math.sqrt(T), sites.shape)
    x, y, z = (side * spacing for side in sides)
    slit = None
    if in_slit:
        slit = Slit(H=z - spacing + 0.9)
        x, y = (math.ceil(length / cell) * cell for length, cell in zip((x, y), slit.cell, strict=True))
        z = slit.gap + cutoff + 0.5
        positions[:, 2] += 0.85
    setup = Setup(len(sites), (x, y, z), lambda_r, cutoff, dt, slit, solute, far_every)
    return Replica(setup, positions, setup.recentred(velocities / np.sqrt(setup.masses)), seed)


def _difference(ours: backend.Array, theirs: backend.Array) -> float:
    if not theirs.size:
        return 0.0
    return float(np.abs(ours - theirs).max() / max(np.abs(theirs).max(), 1e-3))


def block_differences(ours: Block, theirs: Block) -> dict[str, float]:
    """The largest difference in each recorded quantity, relative to its largest value."""
    return {
        **{name: _difference(ours.samples[:, at], theirs.samples[:, at]) for name, at in _COLUMNS.items()},
        "positions": _difference(ours.frames, theirs.frames),
        "velocities": _difference(ours.velocities, theirs.velocities),
        "stability": float(ours.blew_up != theirs.blew_up),
    }


def _after_noise(replica: Replica, velocities: backend.Array, bath: Thermostat, step: int) -> backend.Array:
    """These velocities after the Langevin kick that a GPU must give on this step."""
    setup, kept = replica.setup, math.exp(-replica.setup.dt / bath.tau)
    with np.errstate(over="ignore"):
        noise = np.array([unit_noise(np.uint64(replica.seed), step, i) for i in range(setup.n_particles)])
    return setup.recentred(kept * velocities + noise * np.sqrt((1 - kept**2) * bath.T / setup.masses))


def differences(replicas: Sequence[Replica], gpu: Batch, order: Order) -> dict[str, float]:
    """How far a new batch is from the CPU: in its forces, all that an order records, and a Langevin step."""
    cpu, count = CpuBackend(replicas), len(replicas)
    found = [{"forces": _difference(gpu.snapshot(k).forces, cpu.snapshot(k).forces)} for k in range(count)]
    for entry, block, expected in zip(
        found, gpu.advance([order] * count), cpu.advance([order] * count), strict=True
    ):
        assert block and expected
        entry |= block_differences(block, expected)
    bath = Thermostat("langevin", 2, 5 * min(replica.setup.dt for replica in replicas))
    gpu.advance([Order(1, bath)] * count)
    velocities = np.split(gpu.memory.velocity.copy_to_host(), gpu.systems["first"][1:])
    plain = cpu.advance([Order(1, velocity_every=1)] * count)
    for entry, replica, ours, theirs in zip(found, replicas, velocities, plain, strict=True):
        assert theirs
        entry["noise"] = _difference(ours, _after_noise(replica, theirs.velocities[0], bath, order.steps + 1))
    return {name: float(np.max([entry[name] for entry in found])) for name in found[0]}


@cache
def check(in_blocks: bool, lane_bits: int, is_mixed: bool) -> None:
    """Raise `RuntimeError` unless this layout of threads agrees with the CPU. A pass is remembered."""
    # On a GPU, large enough for several cells and blocks, and long enough to rebuild the lists.
    # The cutoff is long, so that it cannot matter on which side of it rounding puts a pair.
    length, side, cutoff, steps = (3, 3, 1.6, 2) if is_simulated() else (14, 8, 3.6, 20)
    solute = Solute(0.3, 0.8, 2, 3, repulsive=True) if is_mixed else None
    replicas = [
        shaken_lattice((length, side, side), cutoff=cutoff, T=3, solute=solute, far_every=2, dt=0.002),
        shaken_lattice((length, side, side - 1), cutoff=cutoff, lambda_r=15.58, in_slit=True, seed=1),
    ]
    if not is_simulated():  # a gas, whose cells are wider than its lists' reach
        replicas.append(shaken_lattice((side, side, 2), spacing=4.5, cutoff=cutoff + 0.9, dt=0.009, seed=2))
    gpu = Batch(replicas, in_blocks, lane_bits)
    gpu.systems["capacity"][0] = -(-gpu.systems["capacity"][0] // (3 * CHUNK)) * CHUNK  # so that it must grow
    order = Order(steps, Thermostat("nose-hoover", T=1, tau=0.2), 1, steps, steps, recentre_every=steps)
    found = differences(replicas, gpu, order)
    if wrong := [f"{name} by {error:.1e}" for name, error in found.items() if not error < TOLERANCE]:
        raise RuntimeError(
            f"the GPU differs from the CPU on a test configuration ({', '.join(wrong)}), "
            'so it will not be used; pass device="cpu"'
        )
