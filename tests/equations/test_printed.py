"""The printed equations against their papers' data and against values worked out separately."""

import math

import numpy as np
import pytest

import equations as eq
from fitting.metrics import metrics
from fitting.papers import reference as published

_CROWDING = 0.596103 * -0.2 / (0.539292 * -0.2 + 1) + 0.68856
ZHU = 3 / (6.4 * math.pi**0.5) * (1 - 0.8 / 1.029079) * (1 + 0.8**0.126978 * _CROWDING) * math.exp(-0.4)
CHECK_VALUES = [
    ("angelis_fluid", (0.8, 0.8, "n-hexane"), (23.81 * 0.8**1.26 / 0.8**1.19 - 12.14) / 204.548),
    ("angelis_bulk", (0.8, 1.0), ((48.34 - 9.90) / 0.8 - 34.12) / 204.548),
    ("angelis_confined", (0.8, 1.0, 10), ((2.29 * math.log(10) + 62.8) / 0.8**0.77 - 67.77) / 204.548),
    ("chapman_enskog", (0.1, math.pi), 3.75),
    ("speedy", (0.5, math.pi), 0.75 * (1 - 0.5 / 1.09) * (1 + 0.25 * (0.4 - 0.83 * 0.25))),
    ("stokes_einstein", (3.0, 2.0, 0.5), 0.5 / math.pi),
    ("sofos", (0.5, 1, 0), 0.5 * (1.04 - math.exp(-1.73 / 1.667))),
    ("sofos_piecewise", (0.5, 1, 0), 0.5 * 1.9679 / 2.932),
]


@pytest.mark.parametrize(("name", "arguments", "expected"), CHECK_VALUES)
def test_check_values(name, arguments, expected):
    assert getattr(eq, name)(*arguments) == pytest.approx(expected, rel=1e-12)


def test_the_papers_unit_follows_from_its_mix_of_units():
    kcal_per_mol_over_g_per_mol = 4184 / 1e-3  # m²/s²
    angstrom_per_fs = 1e5  # m/s
    assert (
        pytest.approx(1e4 * kcal_per_mol_over_g_per_mol**0.5 / angstrom_per_fs, rel=1e-5) == eq.ANGELIS_SCALE
    )


@pytest.mark.parametrize(
    ("name", "table", "slowest", "r2", "aad", "median", "aard"),
    [
        ("angelis_fluid", published.bulk, 0, 0.9881, 0.706, 3.2, 8.8),
        ("angelis_bulk", published.bulk, 0, 0.9835, 1.079, 7.9, 17.3),
        ("angelis_confined", published.confined, 0, 0.9956, 0.785, 6.1, 141.0),
        ("angelis_confined", published.confined, 2, 0.9957, 0.775, 5.3, 7.4),
    ],
)
def test_diffusion_equations_on_their_data(reference, name, table, slowest, r2, aad, median, aard):
    rows = table()
    rows = rows[rows["D_reduced"] > slowest]
    equation = eq.catalog[name]
    errors = metrics(equation(*(rows[v.name] for v in equation.inputs)), rows["D"])
    assert round(errors["r2"], 4) == r2
    assert round(errors["aad"] * eq.ANGELIS_SCALE, 3) == aad
    assert round(100 * errors["median"], 1) == median
    assert round(100 * errors["aard"], 1) == aard


@pytest.mark.parametrize(
    ("function", "rows", "low", "high"),
    [
        (eq.sofos, "delta >= 0", -16.7, 15.5),
        (eq.sofos_piecewise, "delta <= 10", -3.3, 4.3),
        (eq.sofos_piecewise, "10 < delta <= 100", -7.9, 9.0),
        (eq.sofos_piecewise, "delta > 100", -5.4, 5.6),
    ],
)
def test_tube_equations_on_their_data(reference, function, rows, low, high):
    table = published.tube().query(rows)
    error = 100 * (function(table["p"], table["l"], table["delta"], outside="extrapolate") / table["W"] - 1)
    assert (error.min(), error.max()) == pytest.approx((low, high), abs=0.06)


def test_zhu_with_its_recalled_constants(reference):
    rows = published.mie("diffusion").query("stable and lambda_r == 12")
    rows = rows.query("0.8 <= T <= 4 and rho <= 1")
    for function, aard in ((eq.zhu, 2.9), (eq.zhu_printed, 6.5)):
        prediction = function(rows["rho"], rows["T"], outside="extrapolate")
        assert round(100 * metrics(prediction, rows["value"])["aard"], 1) == aard


def test_zhu_differs_from_its_print_by_the_square_alone():
    assert eq.zhu_printed(0.8, 1.0) == pytest.approx(ZHU, rel=1e-12)
    assert eq.zhu(0.8, 1.0) == pytest.approx(ZHU * math.exp(0.4 - 0.32), rel=1e-12)


def test_the_collision_integral_mends_the_hard_sphere_limit(reference):
    rows = published.mie("diffusion").query("stable and lambda_r == 12 and rho <= 0.01")
    assert metrics(eq.chapman_enskog(rows["rho"], rows["T"]), rows["value"])["aard"] > 0.15
    assert metrics(eq.dilute_diffusion(rows["rho"], rows["T"]), rows["value"])["aard"] < 0.012


def test_dilute_gas_against_published_lennard_jones_integrals():
    # Hirschfelder, Curtiss and Bird give Omega(1,1) = 1.439 and Omega(2,2) = 1.587 at T = 1, to about 0.4 %.
    thermal = 1 / np.sqrt(np.pi)
    assert eq.dilute_diffusion(0.01, 1.0) == pytest.approx(37.5 * thermal / 1.439, rel=5e-3)
    assert eq.dilute_viscosity(1.0) == pytest.approx(5 / 16 * thermal / 1.587, rel=5e-3)
    assert eq.dilute_conductivity(1.0) == pytest.approx(75 / 64 * thermal / 1.587, rel=5e-3)


@pytest.mark.parametrize("name", ["sofos", "sofos_piecewise"])
def test_the_tables_wrong_corner_is_refused_or_inside_the_band(name):
    navier_stokes = 0.79
    low, high = eq.catalog[name].interval(0.9, 5, 1000, level=0.99, outside="nan")
    assert math.isnan(low) or low <= navier_stokes <= high
