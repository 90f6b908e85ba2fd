"""The CPU kernels against plain float64 sums, conservation laws and LAMMPS."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from llvmlite import binding
from scipy.spatial import cKDTree

from benchmarks.md_peers import lammps_state
from simulate import md
from simulate.md import potential
from simulate.md.backend import PAIRS, Order, Replica, Setup
from simulate.md.cpu import CpuBackend
from simulate.md.cpu.pairs import interaction
from simulate.md.cpu.steps import time_loop
from simulate.md.cpu.vectors import TILE
from simulate.md.reference import all_pairs
from simulate.md.start import make_replica, make_setup
from simulate.md.walls import wall_force


def replica(rho, n, lambda_r=12, cutoff=2.5, slit=None, T=2.0, seed=0):
    return make_replica(make_setup(rho, T, lambda_r, n, cutoff, 0.003, slit), T, np.random.SeedSequence(seed))


def assert_matches_all_pairs(backend, start):
    ours = backend.snapshot(0)
    exact = all_pairs(start._replace(positions=ours.positions, velocities=ours.velocities))
    scale = max(np.abs(exact.forces).max(), 1)
    # Far below the force of a single pair at these cutoffs, so a missed pair shows.
    np.testing.assert_allclose(ours.forces, exact.forces, rtol=0, atol=6e-6 * scale)
    assert ours.sample[PAIRS] == exact.sample[PAIRS]
    np.testing.assert_allclose(ours.sample, exact.sample, rtol=0, atol=2e-5 * np.abs(exact.sample).max())


@pytest.mark.parametrize("lambda_r", [12, 8, 20, 36, 7, 21, 37, 6.5, 15.58, 40])
def test_forces_and_fluxes_for_every_kind_of_exponent(lambda_r):
    start = replica(0.8, 257, lambda_r)
    backend = CpuBackend([start])
    backend.advance([Order(200)])
    assert_matches_all_pairs(backend, start)


@settings(max_examples=40)
@given(st.floats(0.02, 1.0), st.integers(30, 1300), st.floats(0, 1), st.integers(0, 60), st.integers(0, 99))
def test_no_pair_is_missed_at_any_size_density_or_age_of_the_list(rho, n, reach, steps, seed):
    cutoff = 1.3 + reach * (min((n / rho) ** (1 / 3) / 2, 3.0) - 1.3 - 1e-9)
    start = replica(rho, n, cutoff=cutoff, T=5.0, seed=seed)
    backend = CpuBackend([start])
    backend.advance([Order(steps)])
    assert_matches_all_pairs(backend, start)


def test_the_list_grows_for_a_droplet_far_denser_than_its_box():
    droplet = replica(1.0, 700)
    setup = Setup(700, (200.0, 200.0, 200.0), 12.0, 3.0, 0.002)
    start = Replica(setup, droplet.positions % droplet.setup.box - 4, droplet.velocities, 0)
    # It straddles the box's corner.
    backend = CpuBackend([start])
    backend.advance([Order(30)])
    assert_matches_all_pairs(backend, start)


def test_a_box_with_a_deep_tree_counts_the_same_pairs_as_scipy():
    start = replica(0.7, 20_001)
    backend = CpuBackend([start])
    backend.advance([Order(20)])
    now = backend.snapshot(0)
    tree = cKDTree(now.positions % start.setup.box, boxsize=start.setup.box)
    fewest, most = (tree.count_neighbors(tree, [2.5 - 1e-6, 2.5 + 1e-6]) - 20_001) / 2
    assert fewest <= now.sample[PAIRS] <= most


def test_a_slit():
    start = replica(0.7, 301, slit=md.Slit(5))
    backend = CpuBackend([start])
    backend.advance([Order(300)])
    assert_matches_all_pairs(backend, start)


@pytest.mark.parametrize(
    # The harmonics that are left out grow with the bond.
    ("slit", "lateral_error"),
    [(md.Slit(6), 0.02), (md.Slit(6, bond=0.4, sigma_wall=1.0, epsilon_wall=0.5), 0.15)],
)
def test_the_wall_field_is_the_sum_over_carbon_atoms(slit, lateral_error):
    cells = np.indices((240, 140)).reshape(2, -1, 1).transpose(1, 2, 0) - [120, 70]
    sheet = (
        (cells + np.array([[0, 1 / 3], [0, 2 / 3], [1 / 2, 1 / 6], [1 / 2, 5 / 6]])) * slit.cell
    ).reshape(-1, 2)
    atoms = np.concatenate([np.column_stack([sheet, np.full(len(sheet), z)]) for z in (0, slit.gap)])
    for point in [(0.0, 0.0, slit.sigma), (0.13, 0.31, 0.9 * slit.sigma), (0.3, -0.1, slit.gap - slit.sigma)]:
        apart = point - atoms
        r2 = np.sum(apart**2, axis=1)
        s6, depth = (slit.sigma**2 / r2) ** 3, slit.epsilon_wall**0.5
        force = (24 * depth * (2 * s6**2 - s6) / r2) @ apart
        u, *ours = wall_force(slit.field(), *point)
        assert u == pytest.approx(np.sum(4 * depth * (s6**2 - s6)), rel=1e-3)
        assert ours[2] == pytest.approx(force[2], rel=2e-3, abs=0.05)
        assert np.linalg.norm(ours[:2] - force[:2]) < lateral_error * np.linalg.norm(force[:2]) + 1e-4


def test_the_tail_is_the_integral_of_the_potential():
    r = np.linspace(2.5, 5, 2001)
    u = potential.energy(r, 9.5)
    energy, pressure = potential.tail(0.7, 9.5, 2.5, 5)
    assert energy == pytest.approx(2 * np.pi * 0.7 * np.trapezoid(u * r**2, r), rel=1e-5)
    assert pressure == pytest.approx(
        -2 * np.pi / 3 * 0.49 * np.trapezoid(np.gradient(u, r) * r**3, r), rel=1e-4
    )


@pytest.mark.parametrize("options", [{}, {"lambda_r": 15.58}, {"slit": 5}], ids=str)
def test_energy_is_conserved_to_second_order_in_the_step(options):
    spreads = []
    for dt in (0.004, 0.002):
        system = md.System(0.75, 1.5, 400, cutoff=3.5, dt=dt, device="cpu", **options)
        system.equilibrate(1000)
        spreads.append(system.run(2000, sample_every=5).total_energy.std())
    assert spreads[1] < 6e-5
    assert spreads[0] / spreads[1] == pytest.approx(4, rel=0.4)


@pytest.mark.skipif(not shutil.which("lmp"), reason="LAMMPS (lmp) is not on PATH")
@pytest.mark.parametrize("lambda_r", [12, 15.58])
def test_lammps_follows_the_same_trajectory(lambda_r):
    system = md.System(0.8, 1.5, 900, lambda_r, cutoff=5, dt=0.002, device="cpu")
    system.equilibrate(300)
    theirs = lammps_state(system, 50)
    ours = system.run(50, sample_every=50)
    np.testing.assert_allclose(system.velocities, theirs["velocities"], rtol=0, atol=5e-5)
    np.testing.assert_allclose(system.forces, theirs["forces"], rtol=0, atol=3e-3)
    for name in ("total_energy", "pressure_tensor", "heat_flux"):
        np.testing.assert_allclose(getattr(ours, name)[0], theirs[name].squeeze(), rtol=0, atol=2e-5)


def _python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("cpu", ["haswell", "generic"])
def test_builds_for_other_processors(cpu, tmp_path):
    if cpu == "haswell" and not binding.get_host_cpu_features().get("avx2"):
        pytest.skip("this processor has no AVX2")
    code = f"""
import runpy
tests = runpy.run_path({__file__!r})
tests["test_forces_and_fluxes_for_every_kind_of_exponent"](15.58)
"""
    _python(code, NUMBA_CPU_NAME=cpu, NUMBA_CPU_FEATURES="", NUMBA_CACHE_DIR=str(tmp_path))


def test_the_tile_width_that_this_processor_does_not_use(tmp_path):
    features, width = ("", 8) if TILE == 16 else ("+avx512f", 16)
    code = f"""
import runpy
from numba.core.codegen import JITCPUCodegen
JITCPUCodegen.magic_tuple = lambda _: ("", "", {features!r})
tests = runpy.run_path({__file__!r})
tests["test_forces_and_fluxes_for_every_kind_of_exponent"](12)
print(tests["TILE"])
"""
    assert int(_python(code, NUMBA_CACHE_DIR=str(tmp_path))) == width


def test_a_second_process_compiles_nothing():
    run = "from simulate import md; md.transport(0.8, 1.5, steps=30_000, replicas=2, device='cpu')"
    exec(run)
    code = f"""
from numba.core import event
with event.install_recorder("numba:compile") as compiled:
    {run}
print(len(compiled.buffer))
"""
    assert _python(code).strip() == "0"


def test_no_two_kinds_of_potential_share_files_in_numbas_cache():
    systems = [md.System(0.8, 1.5, lambda_r=lambda_r, device="cpu") for lambda_r in (12, 20, 22, 15.58)]
    loops = [time_loop(interaction(system.setup), None) for system in systems]
    assert loops[1] is loops[2]
    assert len({loop.py_func.__qualname__ for loop in loops}) == 3
    assert all(len(loop.signatures) == 1 for loop in loops)
