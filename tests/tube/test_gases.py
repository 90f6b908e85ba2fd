import numpy as np
import pytest

from equations import Fluid
from equations.si.substances import find_substance
from equations.si.vacuum.gas import COMMON_GASES, find_gas, tabulate


@pytest.mark.parametrize(
    ("query", "cas"),
    [
        ("n-Hexane", "110-54-3"),
        (" NITROGEN ", "7727-37-9"),
        ("7440-37-1", "7440-37-1"),
        ("CO", "630-08-0"),
        ("R134a", "811-97-2"),
        ("C2H5OH", "64-17-5"),
        ("CH3OH", "67-56-1"),
        ("CH4", "74-82-8"),
        ("Air", "132259-10-0"),
    ],
)
def test_a_substance_by_name_formula_or_number(query, cas):
    assert find_substance(query).cas == cas


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("nitrogn", "did you mean 'nitrogen'"),
        ("tolune", "did you mean 'toluene'"),
        ("C2H6O", "several substances.*ethanol"),
        ("18", "unknown substance"),
        ("", "unknown substance"),
    ],
)
def test_an_unclear_name_is_refused(query, message):
    with pytest.raises(ValueError, match=message):
        find_substance(query)


@pytest.mark.parametrize("name", COMMON_GASES)
def test_the_stored_gases_are_up_to_date(name):
    stored, fresh = find_gas(name.upper()), tabulate(Fluid(name).constants)
    T = np.geomspace(stored.coldest, stored.hottest, 50)
    np.testing.assert_allclose(stored.at(T)[:3], fresh.at(T)[:3], rtol=0.01)


@pytest.mark.parametrize(
    ("name", "own"), [("air", "Air"), ("He", "Helium"), ("steam", "Water"), ("ethane", "Ethane")]
)
def test_between_the_nodes(name, own):
    from CoolProp.CoolProp import PropsSI

    T = np.array([293.15, 350.0, 611.0])
    state = find_gas(name).at(T)
    viscosity, cp, cv = (PropsSI(key, "T", T, "P", 10, own) for key in ("V", "Cpmolar", "Cvmolar"))
    np.testing.assert_allclose(state.viscosity, viscosity, rtol=1e-3)
    np.testing.assert_allclose(state.gamma, cp / cv, rtol=1e-3)


def test_neon_which_coolprop_lacks():
    from chemicals.viscosity import mu_data_VDI_PPDS_8 as independent

    fit = independent.loc["7440-01-9"]
    expected = np.polyval([fit.E, fit.D, fit.C, fit.B, fit.A], 298.15)
    assert find_gas("Ne").at(298.15).viscosity == pytest.approx(expected, rel=0.015)
