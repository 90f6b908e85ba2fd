"""Short tubes, the solvers and the refusals."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from equations import DomainError, Tube
from fluxforms.cli.main import main

ORIFICE = Tube(length=0, diameter=0.01)
STUB = Tube(length=0.02, radius=0.01)


def test_a_molecular_orifice_passes_a_quarter_of_the_mean_speed():
    flow = ORIFICE.flow(gas="air", P1=1e-5, P2=0)
    mean_speed = np.sqrt(8 * 8.314462618 * 293.15 / (np.pi * 0.028965))
    assert float(flow.conductance) == pytest.approx(mean_speed / 4 * np.pi * 0.005**2, rel=0.01)
    assert flow.conductance.low < flow.conductance.value < flow.conductance.high
    assert flow.throughput.value == pytest.approx(flow.conductance.value * 1e-5)
    assert flow.mass_flow.value == pytest.approx(
        flow.throughput.value * 0.028965 / (8.31446 * 293.15), rel=1e-4
    )
    assert flow.regime == "molecular"


def test_knudsen_and_reynolds_numbers():
    flow = STUB.flow(gas="air", P1=150, P2=30)
    # The mean free path of air at 20 °C is 6.6 mm at 1 Pa, and its viscosity 18.2 µPa s.
    assert flow.knudsen == pytest.approx(6.6e-3 / 90 / 0.02, rel=0.01)
    assert flow.reynolds == pytest.approx(4 * flow.mass_flow.value / (np.pi * 0.02 * 18.2e-6), rel=0.005)
    assert (flow.regime, STUB.flow(gas="air", P1=5, P2=1).regime) == ("viscous", "transitional")


def test_choked_air_falls_short_of_a_monatomic_gas_as_in_isentropic_flow():
    def reduced_flow(gas, molar_mass, viscosity, delta):
        speed = np.sqrt(2 * 8.314462618 * 293.15 / molar_mass)
        P1 = delta * viscosity * speed / 0.005
        return ORIFICE.flow(gas=gas, P1=P1, P2=0).mass_flow.value * speed / (np.sqrt(np.pi) * 0.005**2 * P1)

    def ratio(delta):
        return reduced_flow("air", 0.028965, 18.19e-6, delta) / reduced_flow("Ar", 0.039948, 22.29e-6, delta)

    assert ratio(900) == pytest.approx(0.6847 / 0.7262, abs=0.002)
    assert ratio(0.001) == pytest.approx(1, abs=0.001)


def test_the_flow_reverses_with_the_pressures():
    there, back = STUB.flow(gas="N2", P1=10, P2=1), STUB.flow(gas="N2", P1=1, P2=10)
    assert back.conductance == there.conductance
    assert (back.mass_flow.value, back.mass_flow.low) == (-there.mass_flow.value, -there.mass_flow.high)


def test_arrays_broadcast_and_series_keep_their_index():
    flow = Tube(length=0.02, radius=[0.01, 0.02]).flow(gas="He", P1=[[1], [5], [9]], P2=0, T=[250, 350])
    assert flow.regime.shape == flow.conductance.low.shape == (3, 2)
    single = Tube(length=0.02, radius=0.02).flow(gas="He", P1=5, P2=0, T=350)
    assert np.asarray(flow.conductance)[1, 1] == pytest.approx(single.conductance.value, rel=1e-12)
    assert type(single.conductance.value) is type(single.knudsen) is float
    P1 = pd.Series([1.0, 2.0], index=["a", "b"])
    assert list(STUB.flow(gas="He", P1=P1, P2=0).throughput.high.index) == ["a", "b"]
    assert STUB.flow(gas="He", P1=[], P2=0).conductance.value.shape == (0,)


def test_the_solvers_undo_flow():
    P1, P2 = np.array([0.01, 2, 8]), np.array([0.002, 1.2, 3])
    flow = STUB.flow(gas="CO2", P1=P1, P2=P2)
    found = [
        (STUB.upstream_pressure(gas="CO2", P2=P2, throughput=flow.throughput), P1),
        (STUB.downstream_pressure(gas="CO2", P1=P1, mass_flow=flow.mass_flow), P2),
        (Tube.diameter_for(length=0.02, gas="CO2", P1=P1, P2=P2, conductance=flow.conductance), 0.02),
        (Tube.diameter_for(length=0.02, gas="CO2", P1=P1, P2=P2, mass_flow=flow.mass_flow), 0.02),
    ]
    for estimate, expected in found:
        np.testing.assert_allclose(estimate.value, expected, rtol=1e-7)
        assert np.all((estimate.low < estimate.value) & (estimate.value < estimate.high))


def test_a_molecular_conductance_and_a_pump_add_as_resistances():
    conductance = STUB.flow(gas="N2", P1=1e-6, P2=5e-7).conductance
    speed = STUB.effective_speed(gas="N2", pump_speed=0.02, P1=1e-6)
    assert speed.value == pytest.approx(1 / (1 / 0.02 + 1 / conductance.value), rel=1e-4)
    assert speed.low == pytest.approx(1 / (1 / 0.02 + 1 / conductance.low), rel=0.01)


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"P1": 1e5}, r"\(Re ≈ 1[12]0,000\) is turbulent"),
        ({"P1": [1, 1e5, 1e5]}, "2 of 3 points are refused; this is the first, at index 1"),
        ({"P1": -1}, "P1 = -1 must be finite and at least 0"),
        ({"P1": np.nan}, "P1 = nan"),
        ({"T": 20}, "T = 20 K is outside the data for air"),
        ({"gas": "water", "P1": 3000}, "above the limit of 23.. Pa for water"),
    ],
)
def test_states_that_are_refused(state, message):
    with pytest.raises(DomainError, match=message):
        ORIFICE.flow(**{"gas": "air", "P1": 1, "P2": 0} | state)


def test_refused_states_can_be_marked_instead():
    flow = ORIFICE.flow(gas="air", P1=[1, 1e5, 1], P2=0, T=[300, 300, 5], outside="nan")
    assert np.isnan(flow.conductance.high).tolist() == [False, True, True]
    assert flow.regime.tolist() == ["molecular", "refused", "refused"]
    assert flow.reason[0] == "" and "turbulent" in flow.reason[1] and "T = 5 K" in flow.conductance.reason[2]
    P2 = ORIFICE.downstream_pressure(gas="air", P1=1, throughput=[0.005, 1], outside="nan")
    assert np.isnan(P2.value).tolist() == [False, True]


def test_calls_that_make_no_sense():
    with pytest.raises(TypeError, match="exactly one of radius, diameter"):
        Tube(length=1, radius=0.01, diameter=0.02)
    with pytest.raises(DomainError, match="diameter = 0 must be"):
        Tube(length=1, diameter=0)
    with pytest.raises(TypeError, match="P1 must be a real number"):
        STUB.flow(gas="air", P1="1 mbar", P2=0)
    with pytest.raises(DomainError, match=r"at most 0\.0\d+ Pa·m³/s can flow"):
        STUB.downstream_pressure(gas="air", P1=1, throughput=5)
    with pytest.raises(DomainError, match="below the pump's own"):
        Tube.diameter_for(length=1, gas="air", P1=1, pump_speed=0.01, effective_speed=0.01)


def test_quantities_are_converted():
    import astropy.units as u
    from pint import Quantity

    expected = STUB.flow(gas="air", P1=100, P2=0, T=298.15).mass_flow.value
    tube = Tube(length=Quantity(2, "cm"), diameter=20 * u.mm)
    for P1, T in ((Quantity(1, "mbar"), Quantity(25, "degC")), (1 * u.mbar, 25 * u.deg_C)):
        assert tube.flow(gas="air", P1=P1, P2=0, T=T).mass_flow.value == pytest.approx(expected)
    with pytest.raises(TypeError, match="P1 must be in Pa"):
        STUB.flow(gas="air", P1=Quantity(1, "m"), P2=0)


def test_sizes_and_pressures_are_paired_by_label():
    radius, P1 = pd.Series({"a": 0.01, "b": 0.02}), pd.Series({"b": 5.0, "a": 1.0})
    flow = Tube(length=0.02, radius=radius).flow(gas="He", P1=P1, P2=0)
    assert flow.conductance.value["a"] == pytest.approx(STUB.flow(gas="He", P1=1, P2=0).conductance.value)


def test_a_common_gas_loads_no_property_library():
    code = (
        "import sys, equations; equations.Tube(length=0, radius=0.01).flow(gas='N2', P1=1, P2=0);"
        "print(*{'CoolProp', 'chemicals', 'scipy', 'numba', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""


def test_the_command_reads_and_prints_the_users_units(capsys):
    words = ["tube", "--gas", "Ar", "--length", "20mm", "--radius", "1cm", "--P2", "0", "--T", "0 °C"]
    assert main([*words, "--flow", "10sccm", "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    throughput = 101_325 * 10e-6 / 60
    assert results["throughput"] == pytest.approx(throughput)
    expected = STUB.upstream_pressure(gas="Ar", P2=0, T=273.15, throughput=throughput)
    assert results["P1"]["value"] == pytest.approx(expected.value)
    assert main([*words, "--P1", "0.01Torr", "--units", "m3/h"]) == 0
    flow, printed = STUB.flow(gas="Ar", P1=1.33322, P2=0, T=273.15), capsys.readouterr().out
    assert f"{3600 * flow.conductance.value:.4g} m3/h" in printed
    assert f"{flow.throughput.value / 0.133322:.4g} Torr·L/s" in printed


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--diameter 25 --P1 1Pa --P2 0", "--diameter: '25' needs a unit"),
        ("--diameter 25mm --P1 1Pa", "give two of --P1, --P2 and --flow"),
        ("--diameter 25mm --P1 1Pa --P2 0 --flow 1sccm", "give two of"),
        ("--P1 1Pa --P2 0", "give a --diameter or --radius"),
        ("--diameter 25mm --radius 5mm --P1 1Pa --P2 0", "one --diameter or --radius for each --length"),
        ("--diameter 25mm --P1 1Pa --P2 0 --units kg", "no result is measured in kg"),
    ],
)
def test_the_command_says_what_is_missing(capsys, words, message):
    assert main(["tube", "--length", "2cm", *words.split()]) == 2
    assert message in capsys.readouterr().err
