"""The one-line forms: few constants, the known limits, and near the defaults at fresh states."""

import numpy as np
import pytest

import equations as eq
from equations import catalog
from fitting.defaults.compact import RECIPES
from fitting.defaults.data import Data
from fitting.defaults.scoring import sample_of
from fitting.papers import reference as published


def errors(value, truth):
    found = np.abs(np.asarray(value / truth) - 1)
    return found[~np.isnan(found)]


@pytest.mark.parametrize(("default", "most"), list(zip(RECIPES, (8, 8, 8, 5, 14), strict=True)))
def test_few_constants_of_four_digits(default, most):
    record = catalog[RECIPES[default].name].record
    assert len(record.coefficients) - len(record.form.fixed) <= most
    assert all(float(f"{value:.4g}") == value for value in record.coefficients.values())


def test_diffusion_on_held_out_runs():
    test = sample_of("diffusion_bulk", "test")
    test = test[test.inputs["lambda_r"] == 12]
    found = errors(eq.compact_diffusion(test.inputs["rho"], test.inputs["T"], outside="nan"), test.target)
    assert len(found) >= 20 and found.mean() < 0.008 and found.max() < 0.04


def test_diffusion_on_the_published_stable_states(reference):
    rows = published.mie("diffusion").query("stable and lambda_r == 12 and T >= 0.7")
    box = eq.finite_size_correction(rows["rho"], rows["T"], published.MIE_PARTICLES)
    found = errors(eq.compact_diffusion(rows["rho"], rows["T"]) - box, rows["value"])
    assert found.mean() < 0.008 and found.max() < 0.04


@pytest.mark.parametrize("default", ["diffusion_bulk", "viscosity", "thermal_conductivity"])
def test_the_fluid_s_forms_follow_their_defaults_down_to_the_dilute_gas(default):
    short, random = catalog[RECIPES[default].name], np.random.default_rng(7)
    rho, T = random.uniform(0, 1.5, 5000), np.exp(random.uniform(*np.log([0.7, 10]), 5000))
    assert errors(short(rho, T, outside="nan"), catalog[default](rho, T, outside="nan")).mean() < 0.01
    assert errors(short(1e-9, T), catalog[default](1e-9, T)).max() < 0.03


def test_the_slit_on_held_out_runs_and_when_wide():
    test = sample_of("diffusion_confined", "test")
    found = errors(eq.compact_confined(**test.inputs, outside="nan"), test.target)
    assert len(found) >= 30 and found.mean() < 0.04
    assert eq.compact_confined(0.8, 1.2, 1e12) == pytest.approx(eq.compact_diffusion(0.8, 1.2), rel=1e-9)


def test_the_flow_rate_follows_its_default_and_keeps_the_limits():
    states = Data().rows("tube")[["p", "l", "delta"]]
    found = errors(eq.compact_flow_rate(**states), eq.flow_rate(**states))
    assert len(found) == len(states) and found.mean() < 0.02 and found.max() < 0.08
    assert not eq.compact_flow_rate(1, states["l"], states["delta"]).any()
    poiseuille = np.sqrt(np.pi) * 1e5 * (1 - 0.5**2) / (8 * 1e11)
    assert eq.compact_flow_rate(0.5, 1e11, 1e5) == pytest.approx(poiseuille, rel=1e-3)
