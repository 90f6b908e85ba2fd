"""Quantities are converted or refused; labelled inputs are paired by label and keep their labels."""

import numpy as np
import pandas as pd
import pint
import pytest
import xarray as xr
from astropy import table, units
from hypothesis import given
from hypothesis import strategies as st

from equations import DomainError, angelis_fluid, catalog, diffusion_bulk, flow_rate
from equations.runtime.units import as_floats

PINT = pint.get_application_registry()
RHO, T = (
    np.array([[0.7, 0.72, 0.74], [0.8, 0.82, 0.84], [0.6, 0.5, 0.4]]),
    np.linspace(1.5, 3, 9).reshape(3, 3),
)
EXPECTED = diffusion_bulk(RHO, T)
ROWS, COLUMNS = ["a", "b", "c"], [10, 20, 30]
ORDERS = st.permutations(range(3))


def frame(values):
    return pd.DataFrame(values, ROWS, COLUMNS)


def grid(values):
    return xr.DataArray(values, coords={"x": ROWS, "y": COLUMNS})


@pytest.mark.parametrize("u", [PINT, units])
def test_a_ratio_of_lengths_is_converted_however_it_is_wrapped(u):
    ratio, expected = (0.5 * u.m) / (20 * u.mm), flow_rate(0, 25, 1)
    assert flow_rate(0, ratio, 1) == pytest.approx(expected) == pytest.approx(0.0916, rel=0.03)
    several = np.ones(2) * ratio
    for wrapped in (several, [ratio, 25], [several, several], pd.Series([ratio, ratio], dtype=object)):
        np.testing.assert_allclose(flow_rate(0, wrapped, 1), expected)
    assert catalog["flow_rate"].with_interval(0, ratio, 1)[0] == pytest.approx(expected)


@pytest.mark.parametrize(
    "T", [1 * PINT.K, 1 * units.K, [1 * units.K], xr.DataArray([1], attrs={"units": "K"})]
)
def test_a_unit_of_the_wrong_kind_is_refused(T):
    with pytest.raises(TypeError, match="T must be a pure number"):
        diffusion_bulk(0.8, T)


@pytest.mark.parametrize(
    "T",
    [
        PINT.Quantity(25, "degC"),
        25 * units.deg_C,
        table.Column([25], unit="deg_C"),
        xr.DataArray(PINT.Quantity([25.0], "degC")),
        xr.DataArray([298.15], attrs={"units": "kelvin"}),
    ],
)
def test_temperatures_are_converted(T):
    np.testing.assert_allclose(as_floats("T", T, "K"), 298.15)


def test_a_unit_that_is_only_a_label_is_not_trusted():
    with pytest.raises(TypeError, match="attribute `units` is 'degC'"):
        as_floats("T", xr.DataArray([298.15], attrs={"units": "degC"}), "K")
    assert as_floats("T", pd.Series([1.0], ["units"]), "K") == 1


def test_a_masked_quantity_stays_missing():
    column = table.MaskedColumn([1.0, 2.0], mask=[False, True], unit="bar")
    np.testing.assert_allclose(as_floats("P", column, "Pa"), [1e5, np.nan])


@given(ORDERS, ORDERS, st.booleans())
def test_labels_pair_the_inputs_in_any_order(rows, columns, transposed):
    pd.testing.assert_frame_equal(diffusion_bulk(frame(RHO), frame(T).iloc[rows, columns]), frame(EXPECTED))
    series = diffusion_bulk(frame(RHO)[10], frame(T)[10].iloc[rows])
    pd.testing.assert_series_equal(series, frame(EXPECTED)[10], check_names=False)
    shuffled = grid(T).isel(x=rows, y=columns)
    xr.testing.assert_allclose(
        diffusion_bulk(grid(RHO), shuffled.T if transposed else shuffled), grid(EXPECTED)
    )


def test_a_series_follows_the_rows_or_the_columns_that_it_names():
    down, across = pd.Series([2.0, 3.0, 1.5], ["b", "c", "a"]), pd.Series([2.0, 3.0, 1.5], [20, 30, 10])
    np.testing.assert_allclose(diffusion_bulk(frame(RHO), down), diffusion_bulk(RHO, [[1.5], [2], [3]]))
    np.testing.assert_allclose(diffusion_bulk(frame(RHO), across), diffusion_bulk(RHO, [1.5, 2, 3]))


def test_dimensions_broadcast_by_name_and_bands_keep_them():
    rho = xr.DataArray([0.7, 0.8], coords={"x": [0, 1], "site": ("x", ["in", "out"])}, dims="x")
    T = xr.DataArray([1.5, 2.0], coords={"time": [5, 6], "run": 7}, dims="time")
    for result in catalog["diffusion_bulk"].with_interval(rho, T):
        assert result.dims == ("x", "time") and set(result.coords) == {"x", "site", "time", "run"}
    assert diffusion_bulk(rho, T).sel(x=0, time=6) == pytest.approx(diffusion_bulk(0.7, 2))
    with pytest.raises(DomainError, match="label x=1, time=5"):
        diffusion_bulk(rho * [1, 9], T)


def test_names_are_paired_too():
    result = angelis_fluid(
        pd.Series([0.8, 0.8], ["a", "b"]), 0.8, pd.Series(["toluene", "ethane"], ["b", "a"])
    )
    assert result["a"] == pytest.approx(angelis_fluid(0.8, 0.8, "ethane"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((frame(RHO), frame(T).rename(index={"a": "z"})), "different indexes"),
        ((frame(RHO), frame(T).iloc[:, :2]), "different columns"),
        ((pd.Series(RHO[0], [1, 1, 2]), pd.Series(T[0], [2, 1, 1])), "different indexes"),
        ((pd.DataFrame(RHO), pd.Series(T[0])), "rows or columns, but not both"),
        ((grid(RHO), grid(T).assign_coords(y=[10, 20, 40])), "different coordinates"),
        ((grid(RHO), frame(T)), "convert one to the other"),
        ((grid(RHO), grid(T).T, np.full((3, 3), 12.0)), "lambda_r has no labels"),
    ],
)
def test_what_cannot_be_paired_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        diffusion_bulk(*arguments)
