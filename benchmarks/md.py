"""The MD engine's speed. Run: python -m benchmarks.md [peers] [errors] [cores] [scaling]

peers: million particle-steps per CPU-second beside LAMMPS and GROMACS, each at its best setting, from the
same configuration. errors: what `transport` reaches in 20 CPU-seconds. cores: two against one, by the wall
clock.
scaling: time and memory up to a million particles.
"""

import shutil
import time
import tracemalloc
from typing import NamedTuple

from benchmarks.md_peers import gromacs_seconds, lammps_seconds
from benchmarks.timing import fresh_random, run_parts
from simulate import md


class Case(NamedTuple):
    name: str
    rho: float
    T: float
    n_particles: int
    lambda_r: float
    cutoff: float
    dt: float
    sample_every: int | None
    steps: int  # for LAMMPS; the others take six times as many
    skins: tuple[float, ...]  # tried for LAMMPS


CASES = [
    Case("A, N = 4,000", 0.8442, 0.72, 4000, 12, 2.5, 0.005, None, 700, (0.3, 0.45)),
    Case("A, N = 32,000", 0.8442, 0.72, 32000, 12, 2.5, 0.005, None, 100, (0.3, 0.45)),
    Case("B, 12-6", 0.8, 1.5, 4096, 12, 5, 0.002, 5, 120, (0.3, 0.5)),
    Case("B, 20-6", 0.8, 1.5, 4096, 20, 5, 0.002, 5, 100, (0.4,)),
    Case("B, 15.58-6", 0.8, 1.5, 4096, 15.58, 5, 0.002, 5, 100, (0.4,)),
    Case("C", 0.05, 2, 4096, 12, 5, 0.002, 5, 1200, (0.6, 1.0)),
]


def random_case() -> Case:
    rho, T, cutoff, size = (
        fresh_random().uniform([0.4, 1.5, 2.5, 1000], [0.9, 3, 4, 10_000]).round(2).tolist()
    )
    name = f"ρ {rho}, T {T}, rc {cutoff}, N {size:,.0f}"
    return Case(name, rho, T, round(size), 12, cutoff, 0.004, None, round(1.5e6 / size), (0.3, 0.5))


def _our_seconds(system: md.System, steps: int, sample_every: int | None) -> float:
    start = time.process_time()
    system.run(steps, sample_every)
    return time.process_time() - start


def peers() -> None:
    print(f"{'case':<34}{'ours':>7}{'LAMMPS':>8}{'ratio':>7}{'GROMACS':>9}{'ratio':>7}")
    for case in [*CASES, random_case()]:
        system = md.System(*case[1:7], device="cpu")
        system.equilibrate(min(4 * case.steps, 1000))
        work, every, longer = 1e-6 * case.n_particles * case.steps, case.sample_every, 6 * case.steps
        # Ours runs before, between and after the peers, and like them counts its best.
        ours = [_our_seconds(system, longer, every)]
        lammps = gromacs = float("nan")
        if shutil.which("lmp"):
            # LAMMPS's mie/cut is less than half as fast as its table.
            style = "lj/cut/opt" if case.lambda_r == 12 else "table"
            lammps = work / min(lammps_seconds(system, case.steps, every, style, skin) for skin in case.skins)
        ours.append(_our_seconds(system, longer, every))
        if shutil.which("gmx") and case.lambda_r == 12:
            gromacs = 6 * work / min(gromacs_seconds(system, longer, every, n) for n in (10, 20, 40))
            ours.append(_our_seconds(system, longer, every))
        rate = 6 * work / min(ours)
        print(
            f"{case.name:<34}{rate:7.1f}{lammps:8.2f}{rate / lammps:7.1f}{gromacs:9.1f}{rate / gromacs:7.2f}",
            flush=True,
        )


def errors() -> None:
    md.System(0.8, 1.5, device="cpu")
    start = time.process_time()
    result = md.transport(0.8, 1.5, steps=640_000, replicas=1, device="cpu")
    print(f"transport(0.8, 1.5), {result.steps:,} steps in {time.process_time() - start:.1f} CPU-seconds:")
    for name in ("diffusion", "viscosity", "conductivity"):
        measured = getattr(result, name)
        print(f"  {name:<13} {measured} ({measured.stderr / measured.value:.2%})")


def cores() -> None:
    md.transport(0.8, 1.5, steps=30_000, replicas=2, device="cpu")
    seconds = []
    for threads in (1, 2):
        start = time.perf_counter()
        md.transport(0.8, 1.5, steps=80_000, replicas=2, threads=threads, device="cpu")
        seconds.append(time.perf_counter() - start)
    print(
        f"two replicas: {seconds[0]:.2f} s on one core, {seconds[1]:.2f} s on two: "
        f"{seconds[0] / seconds[1]:.2f} times"
    )


def scaling() -> None:
    md.System(0.8, 1.5, device="cpu")
    print(f"{'particles':>10}{'ns per particle-step':>22}{'peak bytes per particle':>25}")
    for n in (4_000, 32_000, 256_000, 1_000_000):
        tracemalloc.start()
        system = md.System(0.8442, 0.72, n, cutoff=2.5, dt=0.005, device="cpu")
        system.run(20)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        steps = max(20_000_000 // n, 50)
        print(
            f"{n:>10,}{1e9 * _our_seconds(system, steps, None) / (n * steps):>22.1f}{peak / n:>25.0f}",
            flush=True,
        )


if __name__ == "__main__":
    run_parts(__doc__, peers, errors, cores, scaling)
