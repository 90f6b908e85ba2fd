"""The kernels against the CPU's engine, on whatever the `gpu` fixture finds."""

import importlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip("numba_cuda")

from simulate import md
from simulate.md import case
from simulate.md.backend import KINETIC, POTENTIAL, TEMPERATURE, Order, Thermostat
from simulate.md.cpu import CpuBackend
from simulate.md.cuda import CudaBackend, batch, is_simulated, layout, parity, tuning
from simulate.md.cuda.batch import Batch
from simulate.md.cuda.parity import TOLERANCE, shaken_lattice
from simulate.md.reference import all_pairs

pytestmark = pytest.mark.usefixtures("gpu")
both_kernels = pytest.mark.parametrize("in_blocks", [True, False], ids=["block", "grid"])
too_large_to_simulate = pytest.mark.skipif(is_simulated(), reason="too large for the simulator")

# On a GPU the cutoff is long, so that it cannot matter on which side of it rounding puts a pair.
SIDE, CUTOFF, STEPS = (3, 1.6, 4) if is_simulated() else (9, 3.6, 40)
COOLING = Thermostat("nose-hoover", T=1, tau=0.2)


def small(**options):
    return shaken_lattice((SIDE, SIDE, SIDE), cutoff=CUTOFF, **options)


def assert_identical(ours, theirs):
    for one, other in zip(ours, theirs, strict=True):
        np.testing.assert_array_equal(one, other)


@both_kernels
def test_a_batch_of_unlike_states_follows_the_cpu_through_a_rebuild(in_blocks, monkeypatch):
    choose = tuning.choose_lists
    monkeypatch.setattr(tuning, "choose_lists", lambda replica: choose(replica)._replace(skin=0.05))
    replicas = [
        small(T=3),
        # Long enough that a particle scans only some of the cells, across the periodic boundary.
        shaken_lattice((SIDE + 6, SIDE, 2), cutoff=CUTOFF, lambda_r=15.58, in_slit=True, dt=0.005, seed=1),
        small(lambda_r=9, spacing=1.3, solute=md.Solute(0.3, 0.7, 2, 0.5), far_every=2, dt=0.002, seed=2),
    ]
    orders = [Order(STEPS, COOLING, 2, 4, 2, recentre_every=3), Order(STEPS, Thermostat(), 1, 2, 0), None]
    ours, theirs = Batch(replicas, in_blocks), CpuBackend(replicas)
    assert ours.systems["cells"][1, 0] > 2 * ours.systems["stencil"][1] + 1
    for turn in (orders, [None, None, Order(2, COOLING, 2, 2, 2)]):
        for block, expected in zip(ours.advance(turn), theirs.advance(turn), strict=True):
            assert (block is None) == (expected is None)
            if block:
                assert [np.shape(part) for part in block] == [np.shape(part) for part in expected]
                assert all(error < TOLERANCE for error in parity.block_differences(block, expected).values())
        if turn is orders:
            assert (ours.memory.signals.copy_to_host()[:2, layout.STALE_AT] > 1).all()


def test_lists_that_overflow_in_mid_step_grow_and_change_nothing():
    order = [Order(2, COOLING, 1, 2, 2)]
    roomy, cramped = Batch([small()], True), Batch([small()], True)
    cramped.systems["capacity"] = layout.CHUNK
    assert_identical(cramped.advance(order)[0], roomy.advance(order)[0])
    assert cramped.systems["capacity"][0] > layout.CHUNK


def test_langevin_noise_follows_the_seed_and_not_the_threads():
    order = Order(2, Thermostat("langevin", T=2, tau=0.01), velocity_every=2)
    replicas = [small(), small()._replace(seed=1)]
    first, other_seed = (block.velocities[0] for block in Batch(replicas, True).advance([order] * 2))
    [on_grid] = Batch(replicas[:1], False).advance([order])
    np.testing.assert_allclose(on_grid.velocities[0], first, atol=1e-5)
    assert np.abs(first - other_seed).mean() > 0.5
    np.testing.assert_allclose(first.mean(axis=0), 0, atol=1e-6)


def test_one_system_blowing_up_spares_the_others():
    sound, crowded = small(), small()
    crowded.positions[1] = crowded.positions[0] + 0.3
    blocks = Batch([crowded, sound], True).advance([Order(1, sample_every=1)] * 2)
    assert [block.blew_up for block in blocks] == [True, False]
    assert np.isfinite(blocks[1].samples).all()


def test_the_back_end_checks_itself_and_records_its_device():
    replica = small(lambda_r=20)
    engine = CudaBackend([replica])
    assert engine.device.startswith("cuda:")
    assert parity.check.cache_info().currsize >= 1
    for ours, exact in zip(engine.snapshot(0), all_pairs(replica), strict=True):
        np.testing.assert_allclose(ours, exact, atol=1e-4 * np.abs(exact).max())


@too_large_to_simulate
def test_a_gpu_that_disagrees_is_refused(monkeypatch):
    true_prefactor = batch.prefactor
    monkeypatch.setattr(batch, "prefactor", lambda lambda_r: 1.001 * true_prefactor(lambda_r))
    parity.check.cache_clear()
    with pytest.raises(RuntimeError, match=r"differs from the CPU.*forces.*stress.*heat flux"):
        CudaBackend([small()])


@too_large_to_simulate
@settings(max_examples=25)
@given(
    sides=st.tuples(*[st.integers(4, 11)] * 3),
    spacing=st.floats(1.0, 4.0),
    lambda_r=st.one_of(st.just(12), st.floats(7, 34)),
    reach=st.floats(0.4, 1),
    in_slit=st.booleans(),
    in_blocks=st.booleans(),
    far_every=st.sampled_from([1, 5]),
    solute=st.sampled_from([None, md.Solute(0.4, 0.6, 3, 0.1), md.Solute(0.1, 1.15, 0.3, 9, repulsive=True)]),
)
def test_forces_and_fluxes_match_plain_sums(
    sides, spacing, reach, solute, in_blocks, in_slit, lambda_r, far_every
):
    cutoff = reach * min(sides) * spacing / 2
    options = {"lambda_r": lambda_r, "in_slit": in_slit, "far_every": far_every}
    solute = None if in_slit or cutoff < 1.5 else solute
    replica = shaken_lattice(sides, spacing=spacing, cutoff=cutoff, solute=solute, **options)
    # Unwrapped positions lie in any image of the box.
    images = np.random.default_rng(0).integers(-3, 4, replica.positions.shape) * [1, 1, not in_slit]
    replica.positions[:] += images * replica.setup.box
    for ours, exact in zip(Batch([replica], in_blocks).snapshot(0), all_pairs(replica), strict=True):
        np.testing.assert_allclose(ours, exact, atol=1e-4 * np.abs(exact).max() + 1e-6)


@too_large_to_simulate
def test_one_large_system_beside_small_ones():
    replicas = [small(seed=seed) for seed in range(8)]
    replicas[1] = shaken_lattice((28, 28, 28), cutoff=CUTOFF)
    assert tuning.suit_blocks(replicas, 132) == [index != 1 for index in range(8)]
    orders = [Order(20, COOLING, 10, 20, 20)] * len(replicas)
    for ours, theirs in zip(
        CudaBackend(replicas).advance(orders), CpuBackend(replicas).advance(orders), strict=True
    ):
        assert all(error < TOLERANCE for error in parity.block_differences(ours, theirs).values())


@too_large_to_simulate
@both_kernels
def test_runs_repeat_bit_for_bit_wherever_launches_end_and_conserve_energy(in_blocks):
    def history(look):
        engine = Batch([shaken_lattice((7, 7, 7), dt=0.002, cutoff=3.5, far_every=3)], in_blocks)
        engine.modelled_steps[:] = 7 if look else 150
        engine.advance([Order(100, Thermostat("langevin", 1.5, 0.1))])
        if look:
            engine.snapshot(0)
        return engine.advance([Order(500, sample_every=10, frame_every=500)])[0]

    block = history(look=False)
    assert_identical(history(look=True), block)
    assert np.ptp(block.samples[:, KINETIC] + block.samples[:, POTENTIAL]) / 343 < 1e-3


@too_large_to_simulate
def test_langevin_gives_a_maxwell_distribution():
    gas = shaken_lattice((10, 10, 10), spacing=5, T=0.5)
    order = Order(200, Thermostat("langevin", T=2, tau=0.01), sample_every=10, velocity_every=10)
    [block] = Batch([gas], True).advance([order])
    v = block.velocities[2:]
    assert block.samples[2:, TEMPERATURE].mean() == pytest.approx(2, rel=0.02)
    assert np.mean(v**4) / np.mean(v**2) ** 2 == pytest.approx(3, rel=0.03)
    for one, other in ((v[..., 0], v[..., 1]), (v[:, :-1, 2], v[:, 1:, 0]), (v[:-1], v[1:])):
        assert abs(np.mean(one * other) / 2) < 0.04


def test_a_system_is_stepped_by_hand_on_the_gpu():
    start = small().positions
    options = {"rho": 1.1**-3, "T": 1.5, "cutoff": CUTOFF, "dt": 0.003, "start": start}
    ours, theirs = (md.System(**options, device=device) for device in ("cuda", "cpu"))
    for system in (ours, theirs):
        system.equilibrate(30, "nose-hoover")
        system.run(2)
    assert ours.device.startswith("cuda:")
    np.testing.assert_allclose(ours.velocities, theirs.velocities, atol=1e-3)
    np.testing.assert_allclose(ours.forces, theirs.forces, atol=0.03)
    np.testing.assert_allclose(ours.sample().pressure_tensor, theirs.sample().pressure_tensor, atol=1e-3)


@too_large_to_simulate
@pytest.mark.parametrize(
    "options",
    [{}, {"slit": md.Slit(4, bond=0.6, epsilon_wall=1)}, {"solute": md.Solute(0.4, 0.9, 1.5, 3)}],
    ids=["bulk", "slit", "mixture"],
)
def test_transport_runs_on_the_gpu(options):
    options = options | {"n_particles": 130, "cutoff": 3, "steps": 24_000, "replicas": 2}
    ours, theirs = (md.transport(0.55, 2.5, device=device, **options) for device in ("cuda", "cpu"))
    assert ours.device.startswith("cuda:") and ours.setup.far_every > 1
    for name in ("diffusion", "diffusion_solute", "viscosity", "conductivity", "pressure"):
        if one := getattr(ours, name):
            assert abs(one.value - getattr(theirs, name).value) < 4 * np.hypot(
                one.stderr, getattr(theirs, name).stderr
            )


@too_large_to_simulate
def test_the_start_up_check_sees_wrong_noise(monkeypatch):
    assign = batch._assign

    def too_hot(system, order, dt):
        assign(system, order, dt)
        system["T"] *= 1.01 if system["langevin_every"] else 1

    monkeypatch.setattr(batch, "_assign", too_hot)
    with pytest.raises(RuntimeError, match=r"\(noise by"):
        parity.check.__wrapped__(True, 0, False)


@too_large_to_simulate
def test_the_start_up_check_makes_a_list_grow(monkeypatch):
    allocate, batches = Batch._allocate_partners, []
    monkeypatch.setattr(Batch, "_allocate_partners", lambda self: batches.append(self) or allocate(self))
    parity.check.__wrapped__(True, 0, True)
    assert batches.count(batches[0]) > 1


@too_large_to_simulate
def test_launches_shrink_on_a_gpu_that_is_slower_than_modelled(monkeypatch):
    engine, clock, lengths = Batch([small()], True), [0.0], []
    launch = Batch._launch

    def slow_launch(self):
        lengths.append(0.02 * int(self.systems["stop"][0] - self.systems["done"][0]))
        clock[0] += lengths[-1]
        launch(self)

    engine.modelled_steps[:] = 100  # ten times what fits
    monkeypatch.setattr(Batch, "_launch", slow_launch)
    monkeypatch.setattr(batch, "perf_counter", lambda: clock[0])
    engine.advance([Order(100)])
    assert max(lengths) <= 1.11 * tuning.LAUNCH_SECONDS
    assert np.median(lengths) == pytest.approx(tuning.LAUNCH_SECONDS, rel=0.11)


@pytest.mark.slow
@too_large_to_simulate
@pytest.mark.parametrize("slit", [None, md.Slit(5)], ids=["bulk", "slit"])
def test_transport_coefficients_agree_with_the_cpu(slit):
    options = {"slit": slit, "seed": 1, "n_particles": 256, "cutoff": 2.5, "steps": 20_000, "replicas": 4}
    ours, theirs = (md.transport(0.7, 1.5, device=device, **options) for device in ("cuda", "cpu"))
    assert ours.device.startswith("cuda:")
    for name in ("diffusion",) if slit else ("diffusion", "viscosity", "conductivity"):
        one, other = getattr(ours, name), getattr(theirs, name)
        print(name, one, other)
        assert abs(one.value - other.value) < 4 * np.hypot(one.stderr, other.stderr)


@too_large_to_simulate
def test_the_benchmark_runs(capsys, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    benchmark = importlib.import_module("benchmarks.cuda")
    benchmark.report([one._replace(side=6, systems=2, cutoff=2.5) for one in benchmark.cases(2)[-2:]], 0.01)
    lines = capsys.readouterr().out.splitlines()
    assert lines[-1].split()[3:5] == ["216", "2"]
    assert float(lines[-1].split()[-2]) > 0


@pytest.mark.slow
@too_large_to_simulate
def test_a_campaign_batch_runs_on_the_device():
    inputs = [
        case.prepare_bulk(rho=rho, T=2, n_particles=108, cutoff=2.4, min_steps=40_000) for rho in (0.6, 0.8)
    ]
    rows = case.run_batch(inputs, [1, 2], "cuda")
    assert all(row["steps"] >= 40_000 for row in rows)
    assert all(row["device"].startswith("cuda:") for row in rows)
