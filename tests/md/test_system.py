"""`md.System`, and what both it and `md.transport` refuse."""

import numpy as np
import pytest
from scipy import stats

from simulate import md


@pytest.mark.parametrize("thermostat", ["langevin", "nose-hoover"])
def test_thermostats_sample_the_canonical_ensemble(thermostat):
    system = md.System(0.7, 1.3, 128, cutoff=2.5, seed=1, device="cpu")
    system.equilibrate(2000)
    T = system.run(100_000, sample_every=20, thermostat=thermostat, tau=0.2).temperature
    assert T.mean() == pytest.approx(1.3, rel=0.01)
    assert T.std() == pytest.approx(1.3 * np.sqrt(2 / 381), rel=0.12)
    assert np.abs(system.velocities.sum(axis=0)).max() < 1e-3
    assert stats.kstest(system.velocities.ravel() / np.sqrt(1.3), "norm").pvalue > 1e-3


@pytest.mark.parametrize("thermostat", ["langevin", "nose-hoover"])
def test_both_species_of_a_mixture_share_the_temperature_and_have_no_net_momentum(thermostat):
    system = md.System(0.6, 2.0, 200, solute=md.Solute(0.4, 1.1, 1.2, 9), cutoff=3, seed=1, device="cpu")
    system.equilibrate(3000)
    squares = []
    for _ in range(60):
        system.run(203, thermostat=thermostat)
        squares.append(system.velocities**2)
    assert 9 * np.mean(squares, axis=(0, 2))[:80].mean() == pytest.approx(2, rel=0.04)
    assert np.mean(squares, axis=(0, 2))[80:].mean() == pytest.approx(2, rel=0.04)
    assert np.abs(system.setup.masses.T @ system.velocities).max() < 1e-2


def test_after_equilibration_a_run_without_thermostat_stays_at_the_temperature():
    means = []
    for seed in range(4):
        system = md.System(0.6, 2.0, 128, cutoff=2.5, seed=seed, device="cpu")
        system.equilibrate(12_000)
        means.append(system.run(6000, sample_every=10).temperature.mean())
    # Left at a canonical energy, each would be off by about 6 %.
    np.testing.assert_allclose(means, 2.0, rtol=0.02)


@pytest.mark.parametrize("cutoff", [2.5, 3.1])
def test_a_trajectory_depends_on_the_seed_but_not_on_how_it_is_cut_or_watched(cutoff):
    whole, pieces, other = (md.System(0.8, 1.5, 200, cutoff=cutoff, seed=s, device="cpu") for s in (1, 1, 2))
    samples = whole.run(700, sample_every=7)
    pieces.run(123)
    pieces.sample()
    assert len(pieces.run(577).time) == 0
    other.run(700)
    np.testing.assert_array_equal(whole.positions, pieces.positions)
    assert not np.allclose(whole.positions, other.positions)
    assert samples.time[-1] == pytest.approx(700 * whole.setup.dt)
    assert samples.pressure[-1] == pytest.approx(pieces.sample().pressure[0], rel=1e-5)


def test_the_fcc_crystal_has_its_known_energy():
    # The first line of LAMMPS's standard Lennard-Jones benchmark.
    system = md.System(0.8442, 1.44, 500, cutoff=2.5, start="lattice", device="cpu")
    assert system.sample().potential_energy[0] == pytest.approx(-6.7733681, abs=1e-5)


def test_positions_are_unwrapped_and_keep_their_order():
    grid = 10.0 * np.indices((2, 2, 2)).reshape(3, -1).T[::-1]
    system = md.System(
        0.001, 1, cutoff=2.5, dt=0.01, start=grid, velocities=np.full((8, 3), 7.0), device="cpu"
    )
    system.run(499)
    np.testing.assert_allclose(system.positions, grid + 34.93)


GRID = 1.25 * np.indices((5, 5, 5)).reshape(3, -1).T


@pytest.mark.parametrize("build", [md.System, md.transport])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rho": -1}, "rho must be"),
        ({"T": float("nan")}, "T must be"),
        ({"T": "hot"}, "T must be"),
        ({"lambda_r": 6}, "lambda_r must be"),
        ({"n_particles": 100, "cutoff": 5}, "beyond half the box.*at least 512 particles"),
        ({"n_particles": 10**9}, "n_particles must be.*4,000,000"),
        ({"n_particles": 200.5}, "whole number"),
        ({"n_particles": 2 * 10**6, "cutoff": 30}, "limit of 2,000,000,000 pairs"),
        ({"dt": 0}, "dt must be"),
        ({"seed": -1}, "seed must be"),
        ({"slit": 0.5}, "H must be"),
        ({"slit": 5, "start": "lattice"}, "slit cannot start"),
        ({"slit": 5, "solute": md.Solute(0.1)}, "slit holds one species"),
        ({"solute": md.Solute(0.1), "start": "lattice"}, "mixture cannot start"),
        ({"solute": md.Solute(0.5, size_ratio=3)}, "do not fit"),
        ({"solute": md.Solute(0.01, size_ratio=3), "cutoff": 2.5}, "within the particles' cores"),
        ({"solute": 0.1}, "solute must be an md.Solute"),
        ({"start": "melt"}, "start must be"),
        ({"device": "tpu"}, "device must be"),
        ({"n_particles": 125, "start": GRID[:100]}, r"shape \(125, 3\)"),
        ({"n_particles": 125, "start": np.vstack([GRID[:-1], GRID[7] + [6.26, 0, 0]])}, "7 and 124 overlap"),
    ],
)
def test_bad_input_is_refused_with_its_cause(build, options, message):
    with pytest.raises(ValueError, match=message):
        build(**({"rho": 0.512, "T": 3.0} | options))


def test_too_many_samples_are_refused():
    with pytest.raises(ValueError, match="at most 10,000,000 samples"):
        md.System(0.8, 1.5, device="cpu").run(10**9, sample_every=1)
