"""The CPU kernels against plain float64 sums, conservation laws and LAMMPS."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from llvmlite import binding
from scipy.spatial import cKDTree

from benchmarks.md_peers import lammps_state
from simulate import md
from simulate.md import potential
from simulate.md.backend import HEAT, PAIRS, Order, Replica, Setup
from simulate.md.cpu import CpuBackend
from simulate.md.cpu.interaction import interaction
from simulate.md.cpu.steps import time_loop
from simulate.md.cpu.vectors import TILE
from simulate.md.reference import all_pairs
from simulate.md.start import make_replica, make_setup


def replica(rho, n, lambda_r=12, cutoff=2.5, slit=None, T=2.0, seed=0, solute=None, far_every=1):
    setup = replace(make_setup(rho, T, lambda_r, n, cutoff, 0.003, slit, solute), far_every=far_every)
    return make_replica(setup, T, np.random.SeedSequence(seed))


def assert_matches_all_pairs(backend, start):
    ours = backend.snapshot(0)
    exact = all_pairs(start._replace(positions=ours.positions, velocities=ours.velocities))
    scale = max(np.abs(exact.forces).max(), 1)
    # Far below the force of a single pair at these cutoffs, so a missed pair shows.
    np.testing.assert_allclose(ours.forces, exact.forces, rtol=0, atol=6e-6 * scale)
    assert ours.sample[PAIRS] == pytest.approx(exact.sample[PAIRS], rel=2e-6 if start.setup.solute else 0)
    np.testing.assert_allclose(ours.sample, exact.sample, rtol=0, atol=2e-5 * np.abs(exact.sample).max())


@pytest.mark.parametrize("lambda_r", [12, 8, 20, 36, 7, 21, 37, 6.5, 15.58, 40])
def test_forces_and_fluxes_for_every_kind_of_exponent(lambda_r):
    for far_every in (1, 3):
        start = replica(0.8, 257, lambda_r, far_every=far_every)
        backend = CpuBackend([start])
        backend.advance([Order(200)])
        assert_matches_all_pairs(backend, start)


@settings(max_examples=30)
@given(
    solute=st.builds(
        md.Solute,
        st.floats(0.005, 0.9),
        st.floats(0.6, 2.5),
        st.floats(0.1, 4),
        st.floats(0.5, 20),
        st.booleans(),
    ),
    crowding=st.floats(0.05, 0.8),
    n=st.integers(300, 700),
    far_every=st.sampled_from([1, 4]),
    steps=st.integers(0, 60),
)
def test_forces_and_fluxes_of_a_mixture(solute, crowding, n, far_every, steps):
    rho = crowding / max(1 + solute.fraction * (solute.size_ratio**3 - 1), 1)
    start = replica(rho, n, cutoff=3.5, solute=solute, far_every=far_every)
    backend = CpuBackend([start])
    backend.advance([Order(steps)])
    assert_matches_all_pairs(backend, start)


@pytest.mark.parametrize("solute", [None, md.Solute(0.2, 1.3, 0.5, 4)], ids=["pure", "mixture"])
@pytest.mark.parametrize("steps", [40, 42, 43])
def test_a_sample_on_or_between_far_impulses_is_that_of_the_plain_sums(solute, steps):
    start = replica(0.6, 501, cutoff=4.5, solute=solute, far_every=5)
    backend = CpuBackend([start])
    [block] = backend.advance([Order(steps, sample_every=steps)])
    now = backend.snapshot(0)
    exact = all_pairs(start._replace(positions=now.positions, velocities=now.velocities)).sample
    np.testing.assert_allclose(
        block.samples[0, 1:HEAT], exact[1:HEAT], rtol=0, atol=2e-6 * np.abs(exact).max()
    )
    # The heat flux is summed with the far force of the impulse before.
    np.testing.assert_allclose(block.samples[0, HEAT:], exact[HEAT:], atol=1e-3 * np.abs(exact[HEAT:]).max())


@settings(max_examples=40)
@given(st.floats(0.02, 1.0), st.integers(30, 1300), st.floats(0, 1), st.integers(0, 60), st.integers(0, 99))
def test_no_pair_is_missed_at_any_size_density_or_age_of_the_list(rho, n, reach, steps, seed):
    cutoff = 1.3 + reach * (min((n / rho) ** (1 / 3) / 2, 3.0) - 1.3 - 1e-9)
    start = replica(rho, n, cutoff=cutoff, T=5.0, seed=seed, far_every=1 + 3 * (seed % 2))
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


@pytest.mark.parametrize("far_every", [1, 5])
def test_a_box_with_a_deep_tree_counts_the_same_pairs_as_scipy(far_every):
    start = replica(0.7, 20_001, far_every=far_every)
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


def test_the_tail_is_the_integral_of_the_potential():
    r = np.linspace(2.5, 5, 2001)
    u = potential.energy(r, 9.5)
    energy, pressure = potential.tail(0.7, 9.5, 2.5, 5)
    assert energy == pytest.approx(2 * np.pi * 0.7 * np.trapezoid(u * r**2, r), rel=1e-5)
    assert pressure == pytest.approx(
        -2 * np.pi / 3 * 0.49 * np.trapezoid(np.gradient(u, r) * r**3, r), rel=1e-4
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"lambda_r": 15.58},
        {"slit": 5},
        {"slit": md.Slit(5, 0.6, epsilon_wall=1)},
        {"solute": md.Solute(0.3, 0.9, 2, 5)},
    ],
    ids=str,
)
def test_energy_is_conserved_to_second_order_in_the_step(options):
    spreads = []
    for dt in (0.004, 0.002):
        system = md.System(0.75, 1.5, 400, cutoff=3.5, dt=dt, device="cpu", **options)
        system.equilibrate(1000)
        spreads.append(system.run(2000, sample_every=5).total_energy.std())
    assert spreads[1] < 6e-5
    assert spreads[0] / spreads[1] == pytest.approx(4, rel=0.4)


@pytest.mark.skipif(not shutil.which("lmp"), reason="LAMMPS (lmp) is not on PATH")
@pytest.mark.parametrize(
    "options",
    [{}, {"lambda_r": 15.58}, {"solute": md.Solute(0.3, 0.8, 2, 3)}],
    ids=["12-6", "15.58-6", "mixture"],
)
def test_lammps_follows_the_same_trajectory(options):
    system = md.System(0.8, 1.5, 900, cutoff=5, dt=0.002, device="cpu", split=False, **options)
    system.equilibrate(300)
    theirs = lammps_state(system, 50)
    ours = system.run(50, sample_every=50)
    np.testing.assert_allclose(system.velocities, theirs["velocities"], rtol=0, atol=5e-5)
    np.testing.assert_allclose(system.forces, theirs["forces"], rtol=0, atol=3e-3)
    for name in ("total_energy", "pressure_tensor", "heat_flux"):
        np.testing.assert_allclose(getattr(ours, name)[0], theirs[name].squeeze(), rtol=0, atol=2e-5)


def test_far_impulses_stray_from_plain_steps_by_far_less_than_those_do_from_shorter_ones():
    settled = md.System(0.8, 1.5, 900, cutoff=5, device="cpu")
    settled.equilibrate(500)
    state = {"start": settled.positions, "velocities": settled.velocities, "cutoff": 5, "device": "cpu"}
    velocities = []
    for dt, split in [(0.004, False), (0.004, True), (0.001, False)]:
        system = md.System(0.8, 1.5, dt=dt, split=split, **state)
        assert system.setup.far_every == (5 if split else 1)
        system.run(round(0.112 / dt))
        velocities.append(system.velocities)
    plain, with_impulses, exact = velocities
    assert np.std(with_impulses - plain) < 0.1 * np.std(plain - exact)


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
