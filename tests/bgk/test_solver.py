import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulate import bgk
from simulate.bgk import kinetic

solve = cache(bgk.solve)


def relative(value, expected):
    return abs(value / expected - 1)


@pytest.mark.parametrize("l", [0, 1, 20])
def test_free_molecular_flow_is_clausings(l):
    assert relative(solve(0, l, 0).W, bgk.clausing_factor(l)) < 0.002


@pytest.mark.parametrize(("delta", "expected"), [(1, 0.4175), (10, 0.8869)])
def test_published_values(delta, expected):
    # Two rows of the table of Sofos et al. (2023).
    assert relative(solve(0.5, 1, delta, model="bgk").W, expected) < 0.005


@pytest.mark.parametrize("l", [0, 5])
def test_creeping_flow(l):
    result = solve(1 - 1e-5, l, 200, level=4)
    assert result.reynolds < 1
    assert relative(result.W * 1e5, math.sqrt(math.pi) * 200 / (4 * l + 1.5 * math.pi)) < 0.03


@pytest.mark.parametrize("delta", [100, 300, 1000])
def test_choked_orifice(delta):
    assert relative(solve(0, 0, delta, level=3).W, 1.53) < 0.015


def test_fast_laminar_flow_matches_the_incompressible_estimate_and_navier_stokes():
    result = solve(0.9, 5, 1000)
    assert relative(result.W, 0.79) < 0.04
    alone = solve(0.9, 5, 1000, method="navier-stokes")
    assert (result.method, alone.method) == ("kinetic", "navier-stokes")
    assert relative(alone.W, result.W) < 0.005


@pytest.mark.parametrize(
    ("p", "l", "delta", "options"),
    [(0, 20, 1, {}), (0.5, 40, 10, {"model": "bgk"}), (0.5, 40, 1, {"accommodation": 0.7})],
)
def test_long_tube_theory_agrees_with_the_kinetic_solver(p, l, delta, options):
    theory, full = (solve(p, l, delta, method=m, level=3, **options) for m in ("long-tube", "kinetic"))
    assert relative(theory.W, full.W) < 0.01
    assert abs(theory.W - full.W) < theory.error


def test_convergence_is_second_order_and_the_error_bounds_the_change():
    coarse, fine = solve(0.5, 1, 10, model="bgk", level=3), solve(0.5, 1, 10, model="bgk", level=6)
    W = fine.levels
    ratio = (W[4] - W[3]) / (W[6] - W[4])
    low, high = ((3**-order - 4**-order) / (4**-order - 6**-order) for order in (1.8, 3))
    assert low < ratio < high
    assert abs(coarse.W - fine.W) < coarse.error
    assert fine.error < coarse.error / 2


def test_fields_carry_the_flow_and_meet_the_reservoirs():
    result = solve(0.5, 1, 10, model="bgk")
    fields = result.fields
    row, bore = np.searchsorted(fields.z, 0.5), fields.r < 1
    flux = (fields.density * fields.velocity_z)[row, bore] @ np.diff(fields.r_edges**2)[bore]
    assert relative(2 * math.sqrt(math.pi) * flux, result.W) < 0.01
    assert np.isnan(fields.density[row, ~bore]).all()
    assert fields.pressure[[0, -1], -1] == pytest.approx([1, 0.5], rel=1e-3)
    assert fields.temperature[row, 0] < 1
    assert 0.3 < fields.mach[row, 0] < 1
    assert result.mass_residual < 1e-4


def test_a_dense_jet_expands_isentropically():
    fields = solve(0, 0, 1000, level=3).fields
    core = np.abs(fields.z) < 0.5
    assert fields.temperature[core, 0] == pytest.approx(fields.pressure[core, 0] ** 0.4, rel=0.02)
    assert fields.temperature[core, 0] == pytest.approx(1 / (1 + fields.mach[core, 0] ** 2 / 3), rel=0.02)


def test_gas_that_cools_flows_more_freely_when_its_viscosity_falls_faster():
    hard, soft = (solve(0.1, 2, 10, omega=omega, level=3).W for omega in (0.5, 1))
    assert 1.002 < soft / hard < 1.05


def test_a_warm_start_saves_iterations_and_changes_nothing():
    cold = solve(0, 0, 100, level=3)
    warm = bgk.solve(0, 0, 100, level=3, start=solve(0, 0, 120, level=3))
    assert relative(warm.W, cold.W) < 1e-4
    assert len(warm.history) < len(cold.history)


def test_an_unrelated_start_changes_nothing():
    warm = bgk.solve(0.5, 1, 1, model="bgk", start=solve(0, 0, 1000, level=3))
    assert relative(warm.W, solve(0.5, 1, 1, model="bgk").W) < 1e-4


def test_progress_sees_the_history_and_can_stop_the_run():
    seen = []
    assert bgk.solve(0.5, 0, 1, progress=seen.append).history == tuple(seen)
    assert seen[-1].residual < 1e-4 < seen[0].residual
    with pytest.raises(ZeroDivisionError):
        bgk.solve(0.5, 0, 1, progress=lambda step: 1 / 0)


def test_an_unconverged_run_raises(monkeypatch):
    monkeypatch.setattr(kinetic, "MAX_SWEEPS", 3)
    with pytest.raises(bgk.ConvergenceError, match=r"mesh level 3: the kinetic residual .* after 3 sweeps"):
        bgk.solve(0.5, 1, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"p": 1}, "below 1"),
        ({"p": -0.1}, "p .* from 0 to 1,"),
        ({"l": math.nan}, "l .* not nan"),
        ({"delta": 1001}, "delta .* from 0 to 1000"),
        ({"delta": "1"}, "must be a number"),
        ({"model": "es"}, "shakhov or bgk"),
        ({"omega": 2}, "omega"),
        ({"accommodation": 0}, "accommodation"),
        ({"tolerance": 0}, "tolerance"),
        ({"level": 5}, "level must be one of"),
        ({"method": "dsmc"}, "method must be one of"),
        ({"method": "navier-stokes"}, "needs delta >="),
        ({"method": "long-tube"}, "needs l >= 20"),
        ({"method": "kinetic", "l": 1e6}, "needs l <="),
        ({"start": 0.4}, "start must be"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        bgk.solve(**{"p": 0.5, "l": 1, "delta": 1, **options})


@settings(max_examples=8)
@given(st.floats(0, 1, exclude_max=True), st.floats(0, 20), st.floats(-3, 3))
def test_any_case_converges_between_free_molecular_and_choked_flow(p, l, log_delta):
    result = bgk.solve(p, l, 10**log_delta, level=3)
    assert 0.98 * (1 - p) * bgk.clausing_factor(l) < result.W < 1.6
    assert np.nanmin(result.fields.density) > 0


def test_a_failure_on_the_coarsest_mesh_is_passed_over():
    awkward, neighbour = (bgk.solve(0, l, 1.843, model="shakhov", level=4) for l in (11.702, 11.75))
    assert pytest.approx(neighbour.W, rel=0.01) == awkward.W
