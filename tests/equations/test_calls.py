"""What users may pass to a function, and what they get back."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from equations import DomainError, angelis_bulk, angelis_fluid, catalog, diffusion_bulk
from equations.runtime.evaluator import POINTS_BEFORE_COMPILING


def test_the_first_result_loads_no_library():
    script = (
        "import sys; from equations import diffusion_bulk; print(diffusion_bulk(0.8, 1.0));"
        "print(sorted({'numpy', 'sympy', 'numba', 'pandas'} & set(sys.modules)))"
    )
    value, loaded = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert float(value) == pytest.approx(0.07, abs=0.005)
    assert loaded == "[]"


@pytest.mark.parametrize("T", [1, 1.0, np.float64(1), np.float32(1), np.int16(1), np.array(1.0)])
def test_any_scalar_gives_a_float(T):
    value = diffusion_bulk(0.8, T)
    assert type(value) is float
    assert value == pytest.approx(diffusion_bulk(0.8, 1.0), rel=1e-12)


def test_lists_and_arrays_broadcast():
    rho, T = np.array([[0.75], [0.8]]), [1.0, 1.1, 1.2]
    expected = [[diffusion_bulk(float(r), t) for t in T] for r in rho[:, 0]]
    np.testing.assert_allclose(diffusion_bulk(rho, T), expected, rtol=1e-12)
    assert diffusion_bulk([], 1.0).shape == (0,)
    assert diffusion_bulk([0.8], 1.0).shape == (1,)
    assert rho.flags.writeable


def test_series_keep_their_index():
    rho = pd.Series([0.8, None, 0.75], index=["a", "b", "c"], dtype="Float64")
    result = diffusion_bulk(rho, 1.0, outside="nan")
    assert list(result.index) == ["a", "b", "c"]
    assert list(result.isna()) == [False, True, False]
    low, high = catalog["diffusion_bulk"].interval(rho.dropna(), T=1.0)
    assert (low < result.dropna()).all() and (result.dropna() < high).all()
    with pytest.raises(ValueError, match="different indexes"):
        diffusion_bulk(rho, pd.Series([1.0, 1.1, 1.2]))


def test_masked_entries_are_not_evaluated():
    result = diffusion_bulk(np.ma.array([0.8, 0.8], mask=[False, True]), 1.0, outside="nan")
    assert list(np.isnan(result)) == [False, True]


@pytest.mark.parametrize("rho", ["0.8", None, True, 0.8 + 0j, [0.8, "x"], [[0.8], [0.8, 0.9]], {"a": 1}])
def test_what_is_not_a_number_is_refused_by_name(rho):
    with pytest.raises(TypeError, match="rho must be"):
        diffusion_bulk(rho, 1.0)


@pytest.mark.parametrize("rho", [np.nan, np.inf, -np.inf, -0.5, 0.0, 10**30])
def test_impossible_numbers_are_refused_by_name(rho):
    with pytest.raises(DomainError, match="rho = "):
        diffusion_bulk(rho, 1.0)
    assert np.isnan(diffusion_bulk(rho, 1.0, outside="nan"))


@pytest.mark.parametrize("size", [5, POINTS_BEFORE_COMPILING])
def test_an_arrays_error_names_value_limit_count_and_index(size):
    rho = np.full(size, 0.8)
    rho[[2, 4]] = 7.0
    with pytest.raises(DomainError, match=rf"rho = 7 must be at most 1\.1.*2 of {size:,} points.*index 2\b"):
        angelis_bulk(rho, 1.0)
    assert list(np.flatnonzero(np.isnan(angelis_bulk(rho, 1.0, outside="nan")))) == [2, 4]
    assert angelis_bulk(rho, 1.0, outside="extrapolate")[2] == pytest.approx((38.44 / 7 - 34.12) / 204.548)


def test_a_corner_of_the_box_without_data_is_refused():
    with pytest.raises(DomainError, match="at this state"):
        angelis_bulk(0.35, 2.2)


def test_a_negative_value_is_refused():
    assert catalog["speedy"].domain.contains({"rho": 1.15, "T": 8.0})
    assert "D = -" in catalog["speedy"].reasons(1.15, 8.0)


def test_bad_options_are_named():
    with pytest.raises(ValueError, match="outside must be one of"):
        diffusion_bulk(0.8, 1.0, outside="clip")
    with pytest.raises(ValueError, match="level must lie between"):
        catalog["diffusion_bulk"].interval(0.8, 1.0, level=95)
    with pytest.raises(ValueError, match=r"rho \(2,\), T \(3,\)"):
        diffusion_bulk([0.8, 0.8], [1, 1, 1])
    with pytest.raises(KeyError, match="did you mean diffusion_bulk"):
        catalog["difusion_bulk"]


def test_fluids_are_named_in_any_case_and_have_their_own_domains():
    both = angelis_fluid(0.8, 0.8, ["N-Hexane", "toluene"])
    assert list(both) == pytest.approx([angelis_fluid(0.8, 0.8, name) for name in ("n-hexane", "toluene")])
    with pytest.raises(DomainError, match=r"T = 0\.8 must be at least 1\.25"):
        angelis_fluid(0.8, 0.8, "cyclohexane")
    with pytest.raises(DomainError, match="must be one of: carbon disulfide"):
        angelis_fluid(0.8, 0.8, "water")


def test_functions_equations_and_errors_reach_other_processes():
    for function in (diffusion_bulk, catalog["diffusion_bulk"]):
        assert pickle.loads(pickle.dumps(function))(0.8, 1.0) == diffusion_bulk(0.8, 1.0)


@pytest.mark.parametrize("state", [(0.1, 2), (0.8, 1.0), (0.4, 1.5), (0.97, 0.7), (0.8, 5.0, 20)])
def test_one_states_band_is_that_of_an_array(state):
    equation = catalog["diffusion_bulk"]
    expected = np.ravel(equation.with_interval(*([x] for x in state), level=0.8))
    assert equation.with_interval(*state, level=0.8) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("args", "kwargs", "message"),
    [((0.8,), {}, "missing .* 'T'"), ((0.8, 1), {"rho": 1}, "multiple values"), ((0.8, 1), {"P": 1}, "'P'")],
)
def test_a_bands_wrong_arguments_are_named(args, kwargs, message):
    with pytest.raises(TypeError, match=message):
        catalog["diffusion_bulk"].interval(*args, **kwargs)
