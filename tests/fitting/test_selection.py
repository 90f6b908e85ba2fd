"""Sparse selection, and the defaults' terms chosen by it."""

from itertools import combinations, islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from equations import catalog, forms
from equations.forms import slit, tube
from fitting.defaults import regenerate
from fitting.defaults.data import Data
from fitting.defaults.scoring import sample_of
from fitting.defaults.terms import choose_terms
from fitting.sample import Sample
from fitting.selection import select_columns


def refitted_without_each_row(columns, target):
    errors = []
    for row in range(len(target)):
        others = np.arange(len(target)) != row
        errors.append(target[row] - columns[row] @ np.linalg.lstsq(columns[others], target[others])[0])
    return np.mean(np.square(errors))


@settings(max_examples=20)
@given(st.integers(0, 1000), st.sampled_from([1e-9, 1, 1e9]))
def test_the_terms_of_an_exact_sum_are_found_at_any_scale(seed, scale):
    random = np.random.default_rng(seed)
    columns, true = random.normal(size=(80, 30)), np.sort(random.choice(30, 4, replace=False))
    target = scale * columns[:, true] @ random.uniform(1, 3, 4)
    assert select_columns(columns * 10 ** random.uniform(-6, 6, 30), target).columns == tuple(true)


def test_a_fixed_size_is_the_best_of_all_subsets_with_its_true_error():
    x = np.linspace(0.1, 2, 25)
    columns, target = x[:, None] ** np.arange(8), np.exp(x)
    errors = {some: refitted_without_each_row(columns[:, some], target) for some in combinations(range(8), 2)}
    found = select_columns(columns, target, size=2)
    assert found.columns == min(errors, key=errors.get)
    assert found.error == pytest.approx(errors[found.columns])


def test_needed_columns_come_along_and_copies_and_noise_do_not():
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, 300)
    columns = np.column_stack([x[:, None] ** np.arange(7), x**3, 0 * x])
    target = 5 + x**3 + random.normal(0, 0.01, 300)
    assert select_columns(columns, target, always=[0]).columns == (3,)
    ladder = {k: [k - 1] for k in range(1, 9)}
    assert select_columns(columns, target, always=[0], needs=ladder).columns == (1, 2, 3)


def test_a_default_s_own_terms_are_found_again_in_its_exact_values():
    record = catalog["diffusion_confined"].record
    states = sample_of(record.name, "train").inputs
    exact = Sample(states, record.predict(states), np.zeros(len(states["H"])))
    bulk = {name: record.coefficients[name] for name in record.form.fixed}
    chosen = choose_terms(record.name, [slit.WALL_TERMS], bulk, exact, {})
    assert set(chosen) == set(record.coefficients) - set(bulk)


def test_terms_chosen_anew_do_as_well_as_the_shipped_ones_on_the_test_rows():
    of_the_fluid = islice(regenerate(Data(), choose_terms=True), 8)
    records = {record.name: record for record in of_the_fluid}
    for name in ("diffusion_bulk", "viscosity", "thermal_conductivity", "diffusion_confined"):
        new, shipped = (each.accuracy["test rows"]["aard"] for each in (records[name], catalog[name].record))
        assert new < 1.1 * shipped
    # The generator finds the terms in the record.
    for name, record in records.items():
        assert name.startswith("dilute") or forms.builders()[name](record.coefficients) == record.form


def test_no_choice_of_terms_spoils_the_tube_s_limits():
    record, random = catalog["flow_rate"].record, np.random.default_rng(0)
    series = (tube.END_TERMS, tube.INERTIA_TERMS, tube.BLEND_TERMS)
    drawn = {name: random.normal(0, 0.1) for each in series for name in each.candidates}
    form = forms.builders()["flow_rate"](drawn)
    for state in ({"p": 0.3, "l": 2.0, "delta": 0.0}, {"p": 1 - 1e-15, "l": 0.0, "delta": 1e5}):
        value = form.evaluate({**record.coefficients, **drawn, **state})
        assert value == pytest.approx(record.predict(state), rel=1e-3, abs=0)
