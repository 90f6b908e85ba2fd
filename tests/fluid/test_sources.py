"""No source is trusted alone: the known faults of CoolProp and the handbooks, and how sources are weighed."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from equations import DomainError, Fluid
from equations.si.fluid.consensus import Source, combine
from fitting.fluids import sweep

NODES = np.geomspace(200, 450, 14)


@pytest.mark.parametrize(
    ("name", "T", "P", "expected", "tolerance"),
    [
        ("pentane", 150, 101325, 2.7e-3, 0.12),
        ("pentane", 298.15, 101325, 0.223e-3, 0.02),
        ("isopentane", 150, 101325, 3.35e-3, 0.12),
        ("cyclopentane", 298.15, 101325, 0.415e-3, 0.03),
        ("R134a", 313.15, 3e8, 1.07e-3, 0.15),  # doi:10.1007/s10765-011-0978-y
        ("R1234yf", 140, 1, 5.5e-6, 0.1),
        ("N,N-dimethylacetamide", 298.15, 101325, 0.945e-3, 0.05),
        ("ethyl decanoate", 298.15, 101325, 2.09e-3, 0.1),
        ("1,1,2,2-tetrabromoethane", 298.15, 101325, 9.59e-3, 0.05),
        ("glycerol", 298.15, 101325, 1.01, 0.08),
        ("TEG", 298.15, 101325, 0.037, 0.05),
        ("DEG", 298.15, 101325, 0.029, 0.06),
        ("MDEA", 298.15, 101325, 0.077, 0.05),
        ("DEA", 313.15, 101325, 0.195, 0.1),
        ("2-hexanol", 298.15, 101325, 4.1e-3, 0.12),
        ("CO2", 200, 101325, 10.1e-6, 0.02),
        ("water", 263, 100, 8.7e-6, 0.04),
    ],
)
def test_viscosities_that_one_source_gets_wrong_or_lacks(fluid, name, T, P, expected, tolerance):
    eta = fluid(name).viscosity(T=T, P=P)
    assert eta.value == pytest.approx(expected, rel=tolerance) and eta.low < expected < eta.high


@pytest.mark.parametrize(
    "name", ["glycerol", "MEG", "DEG", "TEG", "MEA", "MDEA", "DGA", "EGBE", "DEGME", "PGME", "NMP", "DETA"]
)
def test_plant_solvents_have_every_property(fluid, name):
    for found in fluid(name).transport(T=[298.15, 373.15], P=101325).values():
        assert (found.phase == "liquid").all() and (found.high < 3 * found.value).all()


def test_auto_passes_over_a_correlation_that_fails_and_reference_refuses_it(fluid):
    state = {"T": 233, "P": np.geomspace(1e2, 1.5e5, 40)}
    found = fluid("R32").thermal_conductivity(**state)
    assert np.ptp(np.log(found.value)) < 0.1 and "Mie" in found.method
    with pytest.raises(DomainError, match="leave out the method"):
        fluid("pentane").viscosity(T=150, P=1e5, method="reference")


def test_the_method_names_the_sources_that_answered(fluid):
    low, both, high = (fluid("R134a").viscosity(T=313.15, P=P).method for P in (1e7, [1e7, 3e8], 3e8))
    assert "Mie" not in low and high.startswith("correlated") and both.startswith(low) and both.endswith(high)


def test_the_band_is_narrow_where_sources_agree_and_wide_where_they_differ(fluid):
    agreed, disputed = (fluid("toluene").viscosity(T=T, P=1e5) for T in (298.15, 180))
    assert agreed.high < 1.05 * agreed.value and disputed.high > 1.3 * disputed.value


def test_no_shipped_fluid_has_a_jump_or_a_slope_that_no_fluid_has():
    assert [line for name in Fluid.names() for line in sweep.faults(Fluid(name))] == []


def test_the_sweep_finds_coolprops_own_faults(fluid, monkeypatch):
    monkeypatch.setattr("equations.si.fluid.reference.Trust.weight", lambda self, state, share: 1 + 0 * share)
    assert any("viscosity of the dilute gas" in line for line in sweep.faults(fluid("R1234yf")))
    assert any("in the liquid" in line for line in sweep.distrusted("pentane"))


def source(level, coldest=250, hottest=350):
    T = np.linspace(coldest, hottest, 10)
    return Source(T, 0 * T, level + 0 * T, 0.04, 0.006)


@settings(max_examples=40)
@given(st.floats(-0.4, 0.4), st.floats(0.3, 3), st.sampled_from([-1, 1]), st.integers(0, 3))
def test_one_bad_table_does_not_lead_three_that_agree(truth, fault, sign, place):
    sources = [source(truth + offset) for offset in (-0.01, 0, 0.01)]
    sources.insert(place, source(truth + sign * fault))
    found = combine(NODES, np.full(len(NODES), 0.25), sources)
    assert found.change[7] == pytest.approx(truth, abs=0.025) and found.disagreement[7] < 0.03


def test_two_tables_that_differ_are_both_inside_the_band_and_doubt_grows_beyond_them():
    found = combine(NODES, np.full(len(NODES), 0.25), [source(0), source(0.3)])
    assert (
        max(abs(found.change[7]), abs(found.change[7] - 0.3))
        < 2 * np.hypot(found.error, found.disagreement)[7]
    )
    assert found.error[0] > found.error[7] < found.error[-1]
