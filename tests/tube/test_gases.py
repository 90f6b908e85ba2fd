import numpy as np
import pytest

from equations import Fluid, Tube
from equations.si.vacuum.gas import COMMON_GASES, find_gas, tabulate


@pytest.mark.parametrize("name", COMMON_GASES)
def test_the_stored_gases_are_up_to_date(name):
    stored, fresh = find_gas(name.upper()), tabulate(Fluid(name).cas)
    T = np.geomspace(stored.table.coldest * 1.001, stored.table.hottest * 0.999, 50)
    np.testing.assert_allclose(stored.at(T)[:4], fresh.at(T)[:4], rtol=0.01)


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
    assert find_gas("Ne").at(298.15).viscosity == pytest.approx(expected, rel=0.02)


def test_every_shipped_fluid_is_a_gas_for_a_tube():
    for name in Fluid.names()[::3]:
        T = max(Fluid(name).constants.Tc, 300)
        flow = Tube(length=1, radius=0.01).flow(gas=name, P1=10, P2=1, T=T)
        assert (flow.name, flow.conductance.cas) == (name, Fluid(name).cas)
        assert find_gas(name).at(T).viscosity == pytest.approx(
            Fluid(name).viscosity(T=T, P=1).value, rel=5e-3
        )


@pytest.mark.parametrize(
    ("name", "T", "expected"),
    [("R32", 298.15, 12.6e-6), ("R125", 298.15, 13.0e-6), ("CF4", 298.15, 17.3e-6), ("R1234yf", 140, 5.5e-6)],
)
def test_gases_whose_correlation_in_coolprop_fails_in_places(name, T, expected):
    assert find_gas(name).at(T).viscosity == pytest.approx(expected, rel=0.1 if T < 200 else 0.03)


def test_a_gas_from_the_handbooks_and_one_that_is_refused():
    assert Tube(length=1, radius=0.01).flow(gas="PH3", P1=10, P2=1).name == "phosphine"
    with pytest.raises(ValueError, match="a mixture"):
        Tube(length=1, radius=0.01).flow(gas="natural gas", P1=10, P2=1)
