"""Checks the GPU against the CPU, then times both: `python -m benchmarks.cuda`.

Case A is the usual Lennard-Jones benchmark; B has a long cutoff and samples stress and heat flux.
GPU times are wall times, and include the transfers to the host.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from simulate.md import cuda
from simulate.md.backend import Backend, Order, Replica, Thermostat
from simulate.md.cpu import CpuBackend


class Case(NamedTuple):
    """`side`**3 particles in each of `systems`; `target` is for an H100, in million atom-steps a second."""

    name: str
    side: int
    systems: int
    target: float | None = None
    rho: float = 0.8442
    T: float = 0.72
    lambda_r: float = 12
    cutoff: float = 2.5
    dt: float = 0.005
    sample_every: int = 0


def cases(batch: int) -> list[Case]:
    """What to time, given the number of systems that fills the GPU."""
    with_flux = Case("B, flux", 16, batch, 200, rho=0.8, T=1.5, cutoff=5, dt=0.002, sample_every=5)
    return [
        Case("A", 16, batch, 1000),
        Case("A", 16, 1, 150),
        Case("A", 64, 1),
        Case("A", 8, 2 * batch),
        with_flux,
        with_flux._replace(name="B, flux, 15.58-6", lambda_r=15.58, target=None),
    ]


def melted(case: Case) -> Replica:
    """A liquid at the case's state."""
    from simulate.md.cuda.parity import shaken_lattice

    sides, spacing = (case.side, case.side, case.side), case.rho ** (-1 / 3)
    lattice = shaken_lattice(
        sides, spacing=spacing, T=case.T, lambda_r=case.lambda_r, cutoff=case.cutoff, dt=case.dt
    )
    engine = cuda.CudaBackend([lattice])
    for T in (2.0, case.T):
        engine.advance([Order(round(2 / case.dt), Thermostat("langevin", T, 0.2))])
    liquid = engine.snapshot(0)
    return lattice._replace(positions=liquid.positions, velocities=liquid.velocities)


def speed(engine: Backend, case: Case, systems: int, clock: Callable[[], float], seconds: float) -> float:
    """Million atom-steps a second, from the first run that lasts `seconds`."""
    steps, elapsed = 5, 0.0
    while elapsed < seconds:
        steps *= 3
        start = clock()
        blocks = engine.advance([Order(steps, sample_every=case.sample_every)] * systems)
        elapsed = clock() - start
        if any(block and block.blew_up for block in blocks):
            raise RuntimeError(f"case {case.name} blew up")
    return case.side**3 * systems * steps / elapsed / 1e6


def report(chosen: Sequence[Case], seconds: float = 1.0) -> None:
    """Print a line for each case."""
    print("Million atom-steps a second")
    print(
        f"{'case':18}{'particles':>10}{'systems':>9}{'GPU':>9}{'one core':>10}{'ratio':>8}{'H100 target':>13}"
    )
    for case in chosen:
        liquid = melted(case)
        engine = cuda.CudaBackend([liquid._replace(seed=seed) for seed in range(case.systems)])
        # Noise parts the copies, which would otherwise all rebuild their lists at the same moment.
        engine.advance([Order(100, Thermostat("langevin", case.T, 0.2))] * case.systems)
        gpu = speed(engine, case, case.systems, time.perf_counter, seconds)
        cpu = speed(CpuBackend([liquid], threads=1), case, 1, time.process_time, seconds / 2)
        sizes = f"{case.name:18}{case.side**3:10}{case.systems:9}"
        print(f"{sizes}{gpu:9.1f}{cpu:10.1f}{gpu / cpu:8.1f}{case.target or '':>13}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-tests", action="store_true", help="skip the parity tests")
    args = parser.parse_args()
    if problem := "the simulator is switched on" if cuda.is_simulated() else cuda.why_unusable():
        print(f"nothing to measure: {problem}", file=sys.stderr)
        return 2
    from simulate.md.cuda.probe import multiprocessors
    from simulate.md.cuda.replicas import device_name

    print(device_name(), flush=True)
    tests = Path(__file__).parents[1] / "tests" / "cuda" / "test_parity.py"
    if (
        not args.no_tests
        and subprocess.run([sys.executable, "-m", "pytest", "-q", "-m", "", tests]).returncode
    ):
        return 1
    report(cases(batch=2 * multiprocessors()))
    return 0


if __name__ == "__main__":
    sys.exit(main())
