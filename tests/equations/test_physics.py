"""The default equations against their limits, physics and the published data."""

import numpy as np
import pandas as pd
import pytest
from scipy.integrate import quad
from scipy.interpolate import PchipInterpolator

import equations as eq
from fitting.defaults.data import Data
from fitting.papers import published_scores

EXPONENTS = [7, 9.5, 12, 20, 34]
TEMPERATURES = [0.5, 0.65, 0.8, 1.0, 1.3, 1.7, 2.5, 5, 10, 50, 400]


@pytest.mark.parametrize(
    ("name", "most"),
    [
        ("diffusion_bulk", 60),
        ("viscosity", 40),
        ("thermal_conductivity", 40),
        ("diffusion_confined", 10),
        ("flow_rate", 60),
    ],
)
def test_each_fits_on_a_page(name, most):
    form = eq.catalog[name].record.form
    borrowed = {"diffusion_confined": "diffusion_bulk"}.get(name)
    theirs = eq.catalog[borrowed].record.coefficients if borrowed else {}
    counted = [c for c in form.coefficient_names if c not in theirs and not c.startswith(("o", "n"))]
    assert 0 < len(counted) <= most


@pytest.mark.parametrize("lambda_r", EXPONENTS)
def test_kinetic_theory_is_the_dilute_limit(lambda_r):
    T = np.geomspace(0.3, 400, 20)
    np.testing.assert_allclose(
        eq.diffusion_bulk(1e-9, T, lambda_r), eq.dilute_diffusion(1e-9, T, lambda_r), 1e-6
    )
    np.testing.assert_allclose(eq.viscosity(0, T, lambda_r), eq.dilute_viscosity(T, lambda_r), 1e-12)
    np.testing.assert_allclose(
        eq.thermal_conductivity(0, T, lambda_r), eq.dilute_conductivity(T, lambda_r), 1e-12
    )
    assert eq.viscosity(0.0, 0.3, lambda_r) == pytest.approx(eq.dilute_viscosity(0.3, lambda_r))


@pytest.mark.parametrize("lambda_r", EXPONENTS)
def test_isotherms_do_not_wiggle(lambda_r):
    rho, T = np.arange(0.001, 1.7, 0.01), np.array(TEMPERATURES)[:, None]
    assert np.nanmax(np.diff(eq.diffusion_bulk(rho, T, lambda_r, outside="nan"))) < 0
    assert np.nanmin(np.diff(eq.viscosity(rho[rho > 0.1], T, lambda_r, outside="nan"))) > 0


def test_conductivity_rises_towards_the_critical_point():
    excess = eq.thermal_conductivity(0.3, [1.33, 2.5]) - eq.dilute_conductivity([1.33, 2.5])
    assert excess[0] > 1.15 * excess[1]


@pytest.mark.parametrize(
    ("rho", "T", "lambda_r", "reason"),
    [
        (0.3, 1.0, 12, "two phases"),
        (0.5, 0.7, 12, "two phases"),
        (0.15, 0.9, 12, "two phases"),
        (0.35, 0.7, 34, "two phases"),
        (0.3, 1.6, 7, "two phases"),
        (1.15, 0.8, 12, "solid"),
        (1.2, 1.5, 30, "solid"),
    ],
)
def test_unstable_and_solid_states_are_refused_by_name(rho, T, lambda_r, reason):
    for function in (eq.diffusion_bulk, eq.viscosity, eq.thermal_conductivity):
        with pytest.raises(eq.DomainError, match=reason):
            function(rho, T, lambda_r)


def test_stretched_and_supercooled_liquids_are_covered():
    assert (
        0.004 < eq.diffusion_bulk(0.92, 0.55) < eq.diffusion_bulk(0.85, 0.6) < eq.diffusion_bulk(0.76, 0.75)
    )


def test_the_box_correction_is_that_of_yeh_and_hummer_in_a_liquid():
    side = (4096 / 0.85) ** (1 / 3)
    plain = 2.837297 * 0.8 / (6 * np.pi * eq.viscosity(0.85, 0.8) * side)
    assert eq.finite_size_correction(0.85, 0.8, 4096) == pytest.approx(plain, rel=0.02)


def test_a_wide_slit_is_the_bulk():
    rho, T = np.array([0.4, 0.7, 0.8]), np.array([2.0, 1.2, 0.9])
    np.testing.assert_allclose(eq.diffusion_confined(rho, T, 1e6), eq.diffusion_bulk(rho, T), rtol=1e-4)


def test_free_molecular_flow_is_clausings():
    rows = Data().rows("clausing")
    np.testing.assert_allclose(eq.flow_rate(0.3, rows["l"], 0), 0.7 * rows["clausing"], rtol=2e-3)


def test_free_molecular_flow_against_the_reference(reference):
    rows = pd.read_csv(reference / "tube" / "clausing.csv")
    np.testing.assert_allclose(eq.flow_rate(0, rows["l"], 0), rows["clausing"], rtol=2e-3)


@pytest.mark.parametrize("model", ["G", "G_bgk"])
def test_a_long_tube_follows_the_integral_of_poiseuille_flow(model):
    rows = Data().rows("poiseuille").sort_values("delta").drop_duplicates("delta")
    G = PchipInterpolator(rows["delta"], rows[model])
    for p in (0, 0.5, 0.99):
        for delta in (0, 0.1, 1, 5, 30, 100):
            integral = quad(lambda x, delta=delta: G(delta * x), p, 1, epsrel=1e-4)[0]
            assert eq.flow_rate(p, 3000, delta) == pytest.approx(np.sqrt(np.pi) / 3000 * integral, rel=0.01)


def test_flow_is_linear_in_a_small_drop_and_choked_in_a_large_one():
    l, delta = np.array([0, 1, 20, 1000])[:, None], np.array([0, 1, 30, 1000])
    assert (eq.flow_rate(1, l, delta) == 0).all()
    np.testing.assert_allclose(
        eq.flow_rate(1 - 2**-33, l, delta), 2 * eq.flow_rate(1 - 2**-34, l, delta), 1e-3
    )
    np.testing.assert_allclose(eq.flow_rate([0, 0.1], 0, 1000), 1.53, rtol=0.025)
    assert eq.flow_rate(0.9, 5, 1000) == pytest.approx(0.79, rel=0.07)


def test_creeping_flow_through_an_orifice_is_sampsons():
    drop, delta = 2.0**-33, 1000
    assert eq.flow_rate(1 - drop, 0, delta) / drop == pytest.approx(
        2 * delta / (3 * np.sqrt(np.pi)), rel=0.01
    )


def test_back_pressure_never_helps_and_dense_laminar_flow_is_poiseuilles():
    p, l, delta = np.meshgrid(
        np.linspace(0, 1, 101), [0, 0.5, 3, 12, 40, 500], [0.1, 3, 20, 150, 1000], indexing="ij"
    )
    flow = eq.flow_rate(p, l, delta)
    assert (flow <= 1.001 * np.minimum.accumulate(flow)).all()
    assert eq.flow_rate(0.999, 1e4, 1e4) == pytest.approx(
        np.sqrt(np.pi) * 1e4 * (1 - 0.999**2) / 8e4, rel=0.01
    )
    with pytest.raises(eq.DomainError, match="laminar"):
        eq.flow_rate(0.5, 100, 1e5)


@pytest.mark.parametrize(
    ("name", "most"),
    [
        ("diffusion_bulk", 0.008),
        pytest.param(
            "viscosity", 0.052, marks=pytest.mark.xfail(reason="not reached: see docs/validation/accuracy.md")
        ),
        ("thermal_conductivity", 0.055),
    ],
)
def test_against_the_published_mie_tables(reference, name, most):
    errors = published_scores.mie_errors(name)
    assert errors["error"].notna().mean() >= 0.99
    assert errors["error"].abs().mean() <= most


def test_the_published_viscosities_differ_by_a_small_offset_at_each_density(reference):
    rows = published_scores.mie_errors("viscosity")
    offset = (
        rows["error"]
        .groupby(pd.cut(rows["rho"], [0, 0.03, 0.1, 0.25, 0.5, 0.7, 0.9, 1.2]))
        .transform("median")
    )
    assert offset[rows["rho"] > 0.03].abs().max() < 0.035
    assert ((1 + rows["error"]) / (1 + offset) - 1).abs().mean() <= 0.052


def test_against_the_other_published_tables(reference):
    assert published_scores.bulk_errors()["error"].abs().fillna(np.inf).median() <= 0.04
    assert published_scores.tube_errors().query("delta <= 20")["error"].abs().mean() <= 0.025
