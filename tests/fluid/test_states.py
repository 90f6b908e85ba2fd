import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from equations import DomainError, Fluid
from equations.si.fluid import handbook
from equations.si.fluid.eos import CorrelatedEquation
from equations.si.substances import find_substance


def test_a_shipped_name_and_binary_diffusion_load_no_large_library():
    code = (
        "import sys; from equations import Fluid; Fluid.names();"
        "Fluid('CO2').diffusion_in('air', T=300, P=1e5);"
        "print({'CoolProp', 'chemicals', 'thermo', 'scipy', 'pandas', 'numba'} & sys.modules.keys())"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize(
    ("name", "T", "P", "phase"),
    [
        ("water", 273.15, 101325, "liquid"),
        ("water", 372, 101325, "liquid"),
        ("water", 375, 101325, "gas"),
        ("CO2", 290, 1e7, "liquid"),
        ("CO2", 320, 1e7, "supercritical"),
        ("CO2", 320, 1e5, "gas"),
        ("CO2", 200, 101325, "gas"),  # It sublimes at 194.7 K.
        ("water", 263, 240, "gas"),  # Ice has 256 Pa.
        ("naphthalene", 298, 1, "gas"),  # The solid has 11 Pa.
        ("2-hexanol", 298.15, 101325, "liquid"),  # One table has it melt at 345 K.
        ("3-hexanol", 298.15, 101325, "liquid"),
        ("dimethyl maleate", 298.15, 101325, "liquid"),
        ("chlorobenzene", 402, 101325, "liquid"),  # It boils at 404.9 K.
        ("chlorobenzene", 408, 101325, "gas"),
    ],
)
def test_the_phase_is_part_of_the_answer(fluid, name, T, P, phase):
    assert fluid(name).diffusion(T=T, P=P).phase == fluid(name).state(T=T, P=P).phase == phase


@pytest.mark.parametrize(
    ("name", "state", "message"),
    [
        ("benzene", {"T": 270, "P": 1e5}, "below its melting point"),
        ("CO2", {"T": 190, "P": 101325}, "solid"),
        ("water", {"T": 263, "P": 300}, "solid"),
        ("water", {"T": 263, "mass_density": 917}, "solid"),
        ("water", {"T": 263, "saturated": "liquid"}, "below its melting point"),
        ("water", {"T": 100, "P": 1e-20}, "vapor is covered only from"),
        ("benzene", {"T": 298, "P": 2e8}, "solid"),
        ("argon", {"T": 90, "P": 1e8}, "solid"),
        ("argon", {"T": 90, "molar_density": 40_000}, "solid"),
        ("naphthalene", {"T": 298, "P": 1e5}, "below its melting point"),
        ("toluene", {"T": 298, "mass_density": 400}, "two-phase"),
        ("chlorobenzene", {"T": 298, "mass_density": 400}, "two-phase"),
        ("chlorobenzene", {"T": 640, "P": 1e7}, "dense gas"),
        ("toluene", {"T": 600, "saturated": "liquid"}, "does not boil"),
        ("toluene", {"T": 1e4, "P": 1e5}, "where its data end"),
        ("toluene", {"T": -5, "P": 1e5}, "T = -5 must be finite and above 0"),
        ("toluene", {"T": 300, "P": float("nan")}, "P = nan must be finite"),
        ("helium", {"T": 4, "P": 1e5}, "quantum"),
        ("water", {"T": 700, "P": 5e7}, "hydrogen bonds"),
        ("methanol", {"T": 300, "P": 2e8}, "hydrogen bonds"),
    ],
)
def test_refusals_name_their_cause(fluid, name, state, message):
    with pytest.raises(DomainError, match=message):
        fluid(name).diffusion(**state)
    kept = fluid(name).diffusion(**state, outside="nan")
    assert np.isnan([kept.value, kept.low, kept.high]).all() and message in kept.reason and kept.phase == ""


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"T": 300}, TypeError),
        ({"T": 300, "P": 1e5, "mass_density": 860}, TypeError),
        ({"T": "300", "P": 1e5}, TypeError),
        ({"T": [300, 310], "P": [1e5, 2e5, 3e5]}, ValueError),
        ({"T": 300, "saturated": "wet"}, ValueError),
        ({"T": 300, "pressure": 1e5}, TypeError),
        ({"T": 300, "P": 1e5, "level": 95}, ValueError),
        ({"T": 300, "P": 1e5, "method": "best"}, ValueError),
        ({"T": 300, "P": 1e5, "method": "reference"}, ValueError),
        ({"T": 300, "P": 1e5, "outside": "extrapolate"}, ValueError),
    ],
)
def test_bad_calls(fluid, arguments, error):
    with pytest.raises(error):
        fluid("toluene").diffusion(**arguments)


@pytest.mark.parametrize("name", ["toluene", "chlorobenzene"])
@pytest.mark.parametrize(("T", "P"), [(300, 1e5), (300, 2e7), (500, 1e5)])
def test_pressure_and_density_give_the_same_answer(fluid, name, T, P):
    state, expected = fluid(name).state(T=T, P=P), fluid(name).diffusion(T=T, P=P).value
    assert fluid(name).diffusion(T=T, mass_density=state.mass_density).value == pytest.approx(
        expected, rel=1e-6
    )
    assert fluid(name).diffusion(T=T, molar_density=state.molar_density).value == pytest.approx(
        expected, rel=1e-6
    )


def test_a_rounded_liquid_density_is_a_liquid(fluid):
    assert fluid("toluene").diffusion(T=298.15, mass_density=860).phase == "liquid"


@pytest.mark.parametrize("name", ["naphthalene", "biphenyl", "benzoic acid", "urea", "phenol", "acetamide"])
def test_solids_stay_solids(name):
    with pytest.raises(DomainError, match="solid"):
        Fluid(name).viscosity(T=298.15, P=101325)


def test_the_formulas_for_fluids_without_coolprop_are_those_in_chemicals(fluid):
    import chemicals

    eos, constants = fluid("chlorobenzene")._eos, fluid("chlorobenzene").constants
    critical = constants.Tc, constants.Pc, constants.omega
    boiling, liquid = eos.saturated(400, 0)
    assert boiling == pytest.approx(chemicals.Lee_Kesler(400, *critical))
    assert eos.second_virial(400) == pytest.approx(chemicals.BVirial_Abbott(400, *critical))
    compressed = chemicals.COSTALD_compressed(400, 5e7, boiling, *critical, 1 / liquid)
    assert eos.at_pressure(400, 5e7)[1] == pytest.approx(1 / compressed)


def test_results_say_what_they_are_for(fluid):
    state, d = fluid("IPA").state(T=300, P=1e5), fluid("IPA").diffusion_in("N2", T=400, P=1e5)
    assert (state.name, state.cas, state.composition) == ("2-propanol", "67-63-0", {"2-propanol": 1})
    assert (d.name, d.cas, d.solvent) == ("2-propanol", "67-63-0", "nitrogen (7727-37-9)")


@pytest.mark.parametrize("name", ["toluene", "n-decane", "acetone"])
def test_the_correlated_densities_agree_with_coolprop(fluid, name):
    eos = CorrelatedEquation(handbook.handbook_constants(find_substance(name)))
    for T, P, tolerance in [(300, 1e5, 0.01), (400, 3e7, 0.02), (520, 1e5, 0.01)]:
        expected = fluid(name).state(T=T, P=P).molar_density
        assert eos.at_pressure(T, P)[1] == pytest.approx(expected, rel=tolerance)


def test_arrays_keep_their_shape_and_mark_refused_states(fluid):
    d = fluid("toluene").diffusion(T=[[150], [300], [450]], P=[1e5, 1e7], outside="nan")
    assert d.phase.tolist() == [["", ""], ["liquid", "liquid"], ["gas", "liquid"]]
    assert np.isnan(d.value[0]).all() and "melting" in d.reason[0, 1] and (d.reason[1:] == "").all()
    with pytest.raises(DomainError, match=r"1 of 3 points are refused; this is the first, at index 2"):
        fluid("toluene").viscosity(T=[300, 310, 150], P=1e5)
    assert fluid("toluene").diffusion(T=[], P=1e5).value.shape == (0,)


def test_a_series_keeps_its_index(fluid):
    d = fluid("toluene").diffusion(T=pd.Series([280.0, 300.0], index=["a", "b"]), P=1e5)
    assert list(d.value.index) == list(d.phase.index) == ["a", "b"]


def test_quantities_are_converted(fluid):
    import astropy.units as u
    from pint import Quantity

    expected = fluid("toluene").viscosity(T=298.15, P=2e7).value
    for T, P in ((Quantity(25, "degC"), Quantity(200, "bar")), (25 * u.deg_C, 20 * u.MPa)):
        assert fluid("toluene").viscosity(T=T, P=P).value == pytest.approx(expected)
    assert fluid("toluene").state(T=300, mass_density=Quantity(0.87, "g/mL")).mass_density == pytest.approx(
        870
    )
    with pytest.raises(TypeError, match="T must be in K"):
        fluid("toluene").viscosity(T=Quantity(1, "bar"), P=1e5)


def test_labelled_inputs_are_paired_by_label(fluid):
    import xarray as xr

    T = xr.DataArray([[280.0, 300.0], [320.0, 340.0]], dims=("x", "y"))
    P = 1e5 * (T - 270)
    found = fluid("toluene").viscosity(T=T, P=P.T)
    assert found.value.dims == found.phase.dims == ("x", "y")
    assert found.value[0, 1] == pytest.approx(fluid("toluene").viscosity(T=300, P=3e6).value)
    table = fluid("toluene").viscosity(T=T.to_pandas(), P=P.to_pandas().iloc[::-1]).value
    np.testing.assert_allclose(table, found.value)


@settings(max_examples=150)
@given(
    st.sampled_from(["argon", "toluene", "water", "chlorobenzene", "hydrogen", "R410A"]),
    st.sampled_from(["diffusion", "viscosity", "thermal_conductivity"]),
    st.sampled_from(["auto", "predicted"]),
    st.floats(0, 3.6),
    st.sampled_from(["P", "molar_density"]),
    st.floats(-6, 10),
)
def test_any_state_is_answered_or_refused_alike_alone_and_in_an_array(
    fluid, name, quantity, method, x, second, y
):
    function, T = getattr(fluid(name), quantity), 10**x
    many = function(T=[T, T], **{second: 10**y}, method=method, outside="nan")
    try:
        one = function(T=T, **{second: 10**y}, method=method)
    except DomainError as error:
        assert many.reason[1] and str(error) == f"{name}: {many.reason[1]}"
    else:
        assert 0 < one.low < one.value < one.high < np.inf and one.phase == many.phase[1]
        assert (one.value, one.high) == pytest.approx((many.value[1], many.high[1]), rel=1e-9)


def test_threads_and_pickles(fluid):
    toluene, ranges = fluid("toluene"), [np.linspace(250 + k, 380, 4000) for k in range(4)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda T: toluene.viscosity(T=T, P=1e5).value, ranges))
    copy = pickle.loads(pickle.dumps(toluene))
    for T, values in zip(ranges, together, strict=True):
        np.testing.assert_array_equal(values, copy.viscosity(T=T, P=1e5).value)


@pytest.mark.parametrize("name", ["water", "R11", "n-hexane"])
@pytest.mark.parametrize("T", [300.0, 590.0, np.linspace(150, 640, 50)], ids=["cold", "hot", "array"])
def test_transport_answers_and_refuses_as_each_property_does_alone(fluid, name, T):
    state = {"T": T, "P": 100.0 if name == "R11" else 3e7, "outside": "nan"}
    together = fluid(name).transport(**state)
    assert list(together) == ["diffusion", "viscosity", "thermal_conductivity"]
    for quantity, estimate in together.items():
        alone = getattr(fluid(name), quantity)(**state)
        np.testing.assert_allclose([estimate.value, estimate.low], [alone.value, alone.low], rtol=1e-12)
        assert np.all(estimate.reason == alone.reason) and np.all(estimate.phase == alone.phase)


def test_transport_solves_each_state_once(fluid, monkeypatch):
    toluene, solved = fluid("toluene"), []
    toluene.transport(T=300, P=1e5)
    solve = toluene._eos.at_pressure
    monkeypatch.setattr(toluene._eos, "at_pressure", lambda T, P: solved.append(T) or solve(T, P))
    assert list(toluene.transport("viscosity", "diffusion", T=[280, 300], P=1e5)) == [
        "viscosity",
        "diffusion",
    ]
    assert solved == [280, 300]
    with pytest.raises(ValueError, match=r"must be one of diffusion, .* not 'density'"):
        toluene.transport("density", T=300, P=1e5)


@pytest.mark.parametrize("name", ["R123", "R22", "R152A"])
def test_density_rises_with_pressure_just_above_the_critical_point(fluid, name):
    constants = fluid(name)._eos.constants
    T, pressures = 1.00005 * constants.Tc, np.linspace(0.95, 1.05, 400) * constants.Pc
    densities = [fluid(name).state(T=T, P=P).molar_density for P in pressures]
    assert (np.diff(densities) > 0).all()
    back = [fluid(name).state(T=T, molar_density=density).P for density in densities]
    np.testing.assert_allclose(back, pressures, rtol=1e-7)
