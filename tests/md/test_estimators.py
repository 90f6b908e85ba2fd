"""Correlators, error bars and corrections, on series and limits whose answers are known."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from equations import diffusion_bulk, finite_size_correction, viscosity
from simulate.md.backend import COLUMNS, HEAT, KINETIC, STRESS, TEMPERATURE, Block, Order, Setup
from simulate.md.correlate import LAGS, Correlator
from simulate.md.estimate import Estimator
from simulate.md.finite_size import Thermodynamics, cube_correction, tail_corrections
from simulate.md.sampling import NOTHING, Batches, Sampler, Tally, intervals
from simulate.md.slit_flow import missing_waves, modes, slip_length


@given(st.lists(st.integers(0, 150), min_size=1, max_size=5))
def test_the_correlator_equals_the_direct_sum_however_the_series_is_cut(pieces):
    series = np.random.default_rng(0).normal(size=(sum(pieces), 3)).cumsum(axis=0)
    correlator = Correlator()
    sums = sum(correlator.add(piece) for piece in np.split(series, np.cumsum(pieces)[:-1]))
    for index, lag in enumerate(LAGS[:56]):
        stride = 1 << max(index // 8 - 1, 0)
        kept = series[::stride]
        moves = kept[lag // stride :] - kept[: -(lag // stride)]
        assert sums[:, index] == pytest.approx([np.sum(moves**2), moves.size])


def test_batches_stay_few_and_lose_nothing():
    batches = Batches()
    for _ in range(5000):
        batches.add(Tally(NOTHING.squares, NOTHING.totals, 1.0))
    assert 32 <= len(batches.tallies) <= 64
    assert sum(tally.duration for tally in batches.tallies) == 5000


def test_error_bars_cover_the_exact_values_of_a_model_gas(monkeypatch):
    """Every flux decays exponentially with the time constant that it has in a dilute gas."""
    monkeypatch.setattr("simulate.md.sampling.density_fluctuations", lambda *_: (1, 1, 0))
    setup, order = Setup(10**4, (10.0, 10.0, 10.0), 12.0, 2.5, 0.1), Order(400, sample_every=1, frame_every=1)
    estimator = Estimator(setup, intervals(setup, order), 2.5)
    exact = {"diffusion_box": 1.0, "viscosity": 0.85e3, "conductivity": 1.25}
    scores = []
    for seed in range(40):
        rng = np.random.default_rng(seed)

        def flux(tau, channels, rng=rng):
            kept = np.exp(-0.1 / tau)
            return lfilter([np.sqrt(1 - kept**2)], [1, -kept], rng.normal(size=(12_100, channels)), axis=0)[
                100:
            ]

        samples = np.zeros((12_000, COLUMNS))
        samples[:, TEMPERATURE], samples[:, KINETIC] = 1, setup.freedoms / 2
        samples[:, STRESS:HEAT] = flux(0.85, 6) * 1e3 * np.sqrt([2, 2, 2, 1, 1, 1])
        samples[:, HEAT:] = flux(1.25, 3) * np.sqrt(1e3)
        frames = 0.1 * flux(1.0, 30).cumsum(axis=0).reshape(-1, 10, 3)
        sampler = Sampler(setup, order)
        pieces = zip(np.split(samples, 30), np.split(frames, 30), strict=True)
        values = estimator(
            [sampler.tally(Block(*piece, np.empty((0, 1, 3)), False), 400) for piece in pieces]
        ).values
        scores.append([(values[name].value - value) / values[name].stderr for name, value in exact.items()])
    assert np.all(np.sum(np.abs(scores) < 1.96, axis=0) >= 34)
    np.testing.assert_allclose(np.std(scores, axis=0), 1, atol=0.35)  # three standard errors of 40 scores
    np.testing.assert_allclose(np.mean(scores, axis=0), 0, atol=0.5)


def test_in_a_liquid_the_cube_correction_is_yeh_and_hummers():
    yeh_hummer = 2.837297 * 0.7 / (6 * np.pi * 3.3 * (4096 / 0.85) ** (1 / 3))
    assert cube_correction(0.85, 0.7, 4096, 0.03, 3.3) == pytest.approx(yeh_hummer, rel=0.01)


@given(st.floats(0.01, 0.9), st.floats(2, 10), st.floats(8, 20), st.integers(100, 10**6))
def test_the_engine_and_the_library_correct_a_box_alike(rho, T, lambda_r, n):
    D, eta = diffusion_bulk(rho, T, lambda_r), viscosity(rho, T, lambda_r)
    assert cube_correction(rho, T, n, D, eta) == pytest.approx(
        finite_size_correction(rho, T, n, lambda_r), rel=1e-9
    )


def _fluid(fluctuation, length):
    return Thermodynamics(0.3, 1.3, 2.0, 1.9, fluctuation, length)


def test_a_box_far_below_the_correlation_length_lacks_kawasakis_enhancement():
    # The conductivity is so low that momentum alone carries the waves away, and the sound is heavily damped.
    fluid, eta = _fluid(1e6, 1000.0), 0.4
    _, lacking = tail_corrections(fluid, 1.0, eta, 1e-3)
    heat_capacity = fluid.thermal_pressure**2 * fluid.fluctuation
    kawasaki = fluid.rho * heat_capacity * fluid.T / (6 * np.pi * eta * fluid.correlation_length)
    assert lacking == pytest.approx(kawasaki, rel=0.02)


def test_far_above_the_correlation_length_the_tails_fall_as_one_over_the_side():
    small, large = (np.array(tail_corrections(_fluid(2.0, 0.5), side, 0.4, 1.5)) for side in (50.0, 100.0))
    np.testing.assert_allclose(small / large, 2, rtol=1e-3)


@given(st.floats(2, 60), st.floats(-2, 6))
def test_a_slits_modes_give_the_flow_rate_of_poiseuille_flow_with_slip(H, log_slip):
    q2, uniform, _ = modes(H, 10**log_slip, 400)
    assert np.sum(uniform / q2) == pytest.approx(H**2 / 12 + 10**log_slip * H / 2, rel=1e-5)


def test_a_wide_box_between_slippery_walls_lacks_the_logarithm_of_a_membrane():
    small, large = (sum(missing_waves(side, side, 4, 1e6, 1e5)[:2]) for side in (30.0, 60.0))
    assert small - large == pytest.approx(np.log(2) / (4 * np.pi), rel=0.01)


def test_a_wide_box_between_sticky_walls_lacks_almost_nothing():
    assert abs(sum(missing_waves(60.0, 60.0, 4, 0.01, 1e5)[:2])) < 3e-4


@pytest.mark.parametrize(("slip", "share"), [(1e6, 1 / 6), (0.01, 1 / 6 - 1 / 12)])
def test_a_tall_slit_box_has_the_excess_of_its_sliding_layers(slip, share):
    # Without slip the layers have a sixth too, of which the centre of mass is half.
    low, high = (sum(missing_waves(10.0, 10.0, H, slip, 1e9)[:2]) / H for H in (200, 400))
    assert low - high == pytest.approx(200 * share / 100, rel=0.02)


@pytest.mark.parametrize(("H", "slip"), [(6, 1500), (30, 40), (10, 2), (3, 0.1)])
def test_the_slip_length_is_found_from_a_diffusing_velocity_field(H, slip):
    # Momentum hops between thin layers, and leaks at the walls.
    layers, spreading, frame = 150, 3.0, 0.15
    thickness = H / layers
    rates = 2 * np.eye(layers) - np.eye(layers, k=1) - np.eye(layers, k=-1)
    rates[0, 0] = rates[-1, -1] = 1 + thickness / (slip + thickness / 2)
    decays, shapes = np.linalg.eigh(rates * spreading / thickness**2)
    within = (np.arange(200) + 0.5) / 200

    def correlation(lag):
        times = frame * np.abs(lag + within[:, None] - within)
        return (
            np.exp(-np.multiply.outer(times, decays[:40])).mean(axis=(0, 1))
            @ shapes.sum(axis=0)[:40] ** 2
            / layers
        )

    lags = np.array([4, 8, 16])
    forgotten = correlation(0) - np.array([correlation(lag) for lag in lags])
    assert slip_length(H, spreading, frame, lags, forgotten) == pytest.approx(slip, rel=0.05)
