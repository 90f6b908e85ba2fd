"""Long tubes, equal pressures and tubes in series, against the classical formulas."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from equations import DomainError, Tube
from equations.si.vacuum.tube import Line
from fluxforms.cli.main import main

AIR_VISCOSITY = 18.19e-6
FORELINE = Tube(length=2, diameter=0.025)


def knudsen_formula(length, diameter, mean_pressure):
    """Knudsen's fit to his measurements on long tubes, for air at 20 °C, in m³/s."""
    poiseuille = np.pi * diameter**4 * mean_pressure / (128 * AIR_VISCOSITY * length)
    rarefaction = diameter * mean_pressure / (AIR_VISCOSITY * np.sqrt(287.05 * 293.15))
    return poiseuille + 121.2 * diameter**3 / length * (1 + rarefaction) / (1 + 1.24 * rarefaction)


def test_a_long_tube_follows_knudsens_formula_in_every_regime():
    P = np.geomspace(1e-4, 3e4, 40)
    flow = Tube(length=5, diameter=0.002).flow(gas="air", P1=1.1 * P, P2=0.9 * P)
    np.testing.assert_allclose(flow.conductance.value, knudsen_formula(5, 0.002, P), rtol=0.06)
    assert set(flow.regime) == {"molecular", "transitional", "viscous"}
    assert 0 < np.argmin(flow.conductance.value) < len(P) - 1  # Knudsen's minimum.


def test_a_capillary_leak_from_the_atmosphere_is_poiseuille_flow():
    leak = Tube(length=1, diameter=2e-4).flow(gas="air", P1=1e5, P2=0)
    assert leak.conductance.value == pytest.approx(knudsen_formula(1, 2e-4, 5e4), rel=0.02)


@pytest.mark.parametrize("P", [0, 1e-3, 1, 100])
def test_equal_pressures_have_the_conductance_of_a_small_drop(P):
    level, near = FORELINE.flow(gas="air", P1=P, P2=P), FORELINE.flow(gas="air", P1=P * 1.00001 + 1e-9, P2=P)
    assert level.conductance.value == pytest.approx(near.conductance.value, rel=1e-3)
    assert level.conductance.low < level.conductance.value < level.conductance.high
    assert level.mass_flow.value == level.throughput.high == level.reynolds == 0


def test_the_foreline_that_keeps_80_percent(capsys):
    chamber = {"gas": "air", "P1": 10, "pump_speed": 0.01}
    diameter = Tube.diameter_for(length=2, effective_speed=0.008, **chamber)
    # 8 of 10 L/s take 40 L/s, at a mean pressure of 9 Pa.
    assert knudsen_formula(2, diameter.value, 9) == pytest.approx(0.04, rel=0.08)
    speed = Tube(length=2, diameter=diameter).effective_speed(**chamber)
    assert speed.value == pytest.approx(0.008, rel=1e-6)
    assert Tube(length=2, diameter=diameter.high).effective_speed(**chamber).low == pytest.approx(
        0.008, rel=1e-3
    )
    assert main(["tube", "--length", "2m", "--P1", "0.1mbar", "--pump-speed", "10L/s", "--keep", "80%"]) == 0
    assert f"diameter        {1000 * diameter.value:.4g} mm" in capsys.readouterr().out


def test_turbulent_flow_in_a_long_line_is_refused():
    with pytest.raises(DomainError, match=r"Re ≈ [\d,]+\) is turbulent"):
        FORELINE.flow(gas="air", P1=1e5, P2=9e4)
    with pytest.raises(DomainError, match="turbulent"):
        FORELINE.upstream_pressure(gas="air", P2=1e4, mass_flow=0.01)


def test_tubes_of_one_bore_are_one_tube():
    halves = Tube(length=1.5, diameter=0.025) + Tube(length=0.5, radius=0.0125)
    assert halves.flow(gas="Ar", P1=5, P2=1) == FORELINE.flow(gas="Ar", P1=5, P2=1)


@pytest.mark.parametrize("length", [0.01, 0.1, 1.0])
def test_the_band_of_a_slight_step_holds_the_unbroken_tube(length):
    P1, P2 = np.geomspace(1e-3, 200, 12), np.array([[0], [0.5], [0.99]])
    stepped = Line([Tube(length=length, radius=0.01), Tube(length=length, radius=0.010001)])
    flow = stepped.flow(gas="N2", P1=P1, P2=P1 * P2).conductance
    whole = Tube(length=2 * length, radius=0.01).flow(gas="N2", P1=P1, P2=P1 * P2).conductance.value
    assert np.all((flow.low < whole) & (whole < flow.high))
    np.testing.assert_allclose(flow.value[:, 0], whole[:, 0], rtol=0.05)


def test_viscous_tubes_in_series_add_in_the_square_of_the_pressure():
    line = Tube(length=20, diameter=0.003) + Tube(length=5, diameter=0.002)
    first, second = (128 * AIR_VISCOSITY * x / (np.pi * d**4) for x, d in ((20, 0.003), (5, 0.002)))
    flow = line.flow(gas="air", P1=4e4, P2=2e4)
    throughput = (4e4**2 - 2e4**2) / 2 / (first + second)
    assert flow.throughput.value == pytest.approx(throughput, rel=0.02)
    assert flow.joint_pressures[0] == pytest.approx(np.sqrt(4e4**2 - 2 * first * throughput), rel=0.005)
    assert line.upstream_pressure(gas="air", P2=2e4, throughput=flow.throughput).value == pytest.approx(4e4)


def test_an_orifice_at_the_end_of_a_wide_pipe_sets_the_flow():
    orifice, pipe = Tube(length=0, diameter=1e-4), Tube(length=0.5, diameter=0.04)
    alone = orifice.flow(gas="air", P1=1e5, P2=0).mass_flow.value
    assert (orifice + pipe).flow(gas="air", P1=1e5, P2=0).mass_flow.value == pytest.approx(alone, rel=0.005)
    assert (pipe + orifice).flow(gas="air", P1=0, P2=1e5).mass_flow.value == pytest.approx(-alone, rel=0.005)


def test_slow_dense_flow_through_a_short_tube_is_poiseuilles_with_sampsons_ends():
    flow = Tube(length=0.1, radius=0.01).flow(gas="air", P1=1e5, P2=1e5)
    resistance = AIR_VISCOSITY * (8 * 0.1 / (np.pi * 0.01**4) + 3 / 0.01**3)
    assert flow.conductance.value == pytest.approx(1e5 / resistance, rel=0.05)


def test_a_wide_stub_at_atmospheric_pressure_does_not_hinder_a_capillary():
    capillary = Tube(length=1, diameter=2e-4)
    both = (Tube(length=0.05, diameter=0.016) + capillary).flow(gas="air", P1=1e5, P2=0)
    assert both.mass_flow.value == pytest.approx(capillary.flow(gas="air", P1=1e5, P2=0).mass_flow.value)


def test_dense_flow_joins_the_kinetic_data_without_a_step():
    # The edge of the data, δ = 1000, lies near 746 Pa.
    P1 = np.linspace(740, 752, 13)
    steps = np.diff(np.log(Tube(length=0.05, radius=0.01).flow(gas="air", P1=P1, P2=0.95 * P1).mass_flow))
    assert np.all((steps > 0) & (steps < 0.003))


def decades(low, high):
    return st.floats(low, high).map(lambda exponent: 10.0**exponent)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(decades(-3, 1), decades(-3, -1.5)), min_size=1, max_size=3),
    decades(-4, 1.5),
    st.floats(0, 1),
)
def test_a_line_is_symmetric_and_passes_little_more_than_its_worst_tube(sizes, P1, p):
    tubes = [Tube(length=length, radius=radius) for length, radius in sizes]
    there = Line(tubes).flow(gas="air", P1=P1, P2=p * P1).conductance
    back = Line(tubes[::-1]).flow(gas="air", P1=p * P1, P2=P1).conductance
    assert 0 < there.low <= there.value <= there.high < np.inf
    assert there.value == pytest.approx(back.value, rel=1e-6)
    assert there.value <= 1.1 * min(
        tube.flow(gas="air", P1=P1, P2=p * P1).conductance.value for tube in tubes
    )
