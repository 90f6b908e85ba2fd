"""The MD engine's speed. Run: python -m benchmarks.md [peers] [avx2] [mixture] [errors] [cores] [scaling]

peers: million particle-steps per CPU-second beside LAMMPS and GROMACS, each at its best setting, from the
same configuration. avx2: the same with our kernels built for AVX2, as conda-forge's GROMACS is. mixture: two
species against one. errors: what `transport` reaches in about ten CPU-seconds. cores: two against one, by the
wall clock. scaling: time and memory up to a million particles.
"""

import os
import shutil
import subprocess
import sys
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


def avx2() -> None:
    environment = os.environ | {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": ""}
    subprocess.run([sys.executable, "-m", "benchmarks.md", "peers"], env=environment, check=True)


def mixture() -> None:
    solutes = [
        None,
        md.Solute(0.5, 0.9, 0.5, 2),
        md.Solute(0.2, 0.88, 0.5, 1),
        md.Solute(0.005, 1.9, 2, 10, True),
    ]
    print("speed over that of one species, for", *solutes[1:], sep="\n  ")
    for case in (CASES[0], CASES[2], CASES[4], CASES[5]):
        systems = [md.System(*case[1:7], device="cpu", solute=solute) for solute in solutes]
        for system in systems:
            system.equilibrate(1000)
        rounds = [[_our_seconds(one, 4 * case.steps, case.sample_every) for one in systems] for _ in range(5)]
        pure, *mixed = map(min, zip(*rounds, strict=True))
        print(f"{case.name:<34}", *(f"{pure / seconds:7.2f}" for seconds in mixed), flush=True)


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
    for case in (CASES[0], CASES[2]):
        print(case.name[0])
        _scaling(case)


def _scaling(case: Case) -> None:
    md.System(0.8, 1.5, device="cpu")
    print(f"{'particles':>10}{'ns per particle-step':>22}{'peak bytes per particle':>25}")
    for n in (4_000, 32_000, 256_000, 1_000_000):
        tracemalloc.start()
        system = md.System(case.rho, case.T, n, cutoff=case.cutoff, dt=case.dt, device="cpu")
        system.run(20)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        steps = max(20_000_000 // n, 50)
        nanoseconds = 1e9 * _our_seconds(system, steps, case.sample_every) / (n * steps)
        print(f"{n:>10,}{nanoseconds:>22.1f}{peak / n:>25.0f}", flush=True)


if __name__ == "__main__":
    run_parts(__doc__, peers, avx2, mixture, errors, cores, scaling)
