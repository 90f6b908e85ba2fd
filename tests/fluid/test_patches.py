import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from equations.si.fluid import patches

SIZE = 6000


def in_small_calls(function, T, **second):
    """Calls too small to be interpolated."""
    ((name, values),) = second.items()
    pieces = np.array_split(np.stack([T, values]), 2 * SIZE // patches.FEWEST_POINTS, axis=1)
    found = [function(T=T, **{name: x}, outside="nan") for T, x in pieces]
    return [np.concatenate([getattr(one, key) for one in found]) for key in ("value", "phase", "reason")]


@pytest.mark.parametrize(
    ("name", "T", "second", "span"),
    [
        pytest.param("water", (260, 500), "P", (1e5, 1e5), id="melts and boils"),
        pytest.param("CO2", (280, 280), "P", (1e5, 3e7), id="isotherm"),
        pytest.param("CO2", (295, 320), "P", (6e6, 9e6), id="critical point"),
        pytest.param("nitrogen", (250, 600), "P", (1e3, 1e7), id="one phase"),
        pytest.param("argon", (150.6, 170), "molar_density", (8e3, 2e4), id="top of the dome"),
        pytest.param("water", (274, 282), "mass_density", (999.9, 999.9), id="densest water"),
        pytest.param("chlorobenzene", (230, 640), "P", (1e5, 1e5), id="without CoolProp"),
        pytest.param("toluene", (300, 300), "P", (1e5, 1e5), id="one state repeated"),
    ],
)
@pytest.mark.parametrize("quantity", ["diffusion", "thermal_conductivity"])
def test_many_states_are_answered_and_refused_as_a_few_are(fluid, name, T, second, span, quantity):
    random, function = np.random.default_rng(5), getattr(fluid(name), quantity)
    state = {"T": random.uniform(*T, SIZE), second: random.uniform(*span, SIZE)}
    many = function(**state, outside="nan")
    value, phase, reason = in_small_calls(function, **state)
    assert np.isfinite(value).any()
    np.testing.assert_allclose(many.value, value, rtol=1e-7)
    assert many.phase.tolist() == phase.tolist() and many.reason.tolist() == reason.tolist()


def test_many_states_take_few_solutions_and_keep_what_was_given(fluid, monkeypatch):
    toluene, solved, P = fluid("toluene"), [], np.geomspace(1e5, 1e7, 100)
    solve = toluene._eos.at_pressure
    monkeypatch.setattr(toluene._eos, "at_pressure", lambda T, P: solved.append(T) or solve(T, P))
    state = toluene.state(T=np.linspace(250, 380, 1000)[:, None], P=P)
    assert len(solved) < 2000 and (state.P == P).all()


@settings(max_examples=40)
@given(st.floats(1.5, 2.5), st.floats(-3, 3), st.sampled_from([1.001, 30.0, np.nan]))
def test_no_patch_spans_a_jump_or_a_gap(edge, slope, jump):
    def exact(x, y):
        return np.where(np.log(y / 2) > slope * np.log(x / edge), jump, 1.0)[None] * np.exp(x / y)

    x, y = np.random.default_rng(1).uniform(1, 3, (2, 20_000))
    out = np.zeros((1, len(x)))
    left = patches.fill_smooth(out, exact, x, y, np.arange(len(x)))
    assert len(left) < 0.9 * len(x)
    out[:, left] = exact(x[left], y[left])
    np.testing.assert_allclose(out, exact(x, y), rtol=1e-7)
