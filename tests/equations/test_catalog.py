"""What holds for every equation in the catalog."""

import doctest
import math
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

import equations
from equations import catalog, generate
from equations.runtime.evaluator import POINTS_BEFORE_COMPILING


def states(equation, count):
    """Points in and somewhat around the domain's box, as one array per input."""
    random = np.random.default_rng(0)
    columns = []
    for variable in equation.inputs:
        low, high = equation.domain.bounds(variable.name)
        if variable.choices:
            columns.append(random.choice(variable.choices, count))
        else:
            span = min(high - low, 1e4)
            fraction = np.where(random.random(count) < 0.5, random.uniform(-0.05, 1.05, count), 0.0)
            columns.append(low + span * np.where(fraction, fraction, 10 ** random.uniform(-4, 0, count)))
    return columns


def test_generated_files_are_current():
    assert [path.name for path in generate.outdated()] == []


def test_the_generator_needs_none_of_its_outputs(tmp_path):
    package = Path(equations.__file__).parent
    shutil.copytree(
        package, tmp_path / "equations", ignore=shutil.ignore_patterns("generated", "__pycache__")
    )
    subprocess.run([sys.executable, "-m", "equations.generate"], cwd=tmp_path, check=True)
    made = {path.name: path.read_bytes() for path in (tmp_path / "equations" / "generated").glob("*.py")}
    assert made == {path.name: path.read_bytes() for path in (package / "generated").glob("*.py")}


@pytest.mark.parametrize("name", catalog)
def test_each_has_a_public_function_a_source_and_a_true_docstring(name):
    function, equation = getattr(equations, name), catalog[name]
    assert function is equation.function
    assert equation.source and equation.band.basis and equation.record.data_hash.startswith("sha256:")
    results = doctest.testmod(sys.modules[function.__module__])
    assert (results.attempted, results.failed) == (1, 0)


@pytest.mark.parametrize("name", catalog)
def test_scalar_numpy_machine_code_and_sympy_agree(name):
    equation = catalog[name]
    columns = states(equation, POINTS_BEFORE_COMPILING)
    compiled = equation(*columns, outside="nan")
    inside = ~np.isnan(compiled)
    assert inside.sum() > 100
    assert (compiled[inside] >= 0).all() and np.isfinite(compiled[inside]).all()

    few = [column[:400] for column in columns]
    own, rows = equations.Equation(equation.record), list(zip(*(x.tolist() for x in few), strict=True))
    scalars = [own(*state, outside="nan") for state in rows]
    own.kernel.compile()
    np.testing.assert_allclose([own(*state, outside="nan") for state in rows], scalars, rtol=1e-12)
    interpreted = equations.Equation(equation.record)(*few, outside="nan")
    np.testing.assert_allclose(scalars, compiled[:400], rtol=1e-10)
    np.testing.assert_allclose(interpreted, compiled[:400], rtol=1e-10)
    assert list(equation.reasons(*few) == "") == list(inside[:400])

    if any(variable.default is not None for variable in equation.inputs):
        given = [column for v, column in zip(equation.inputs, few, strict=True) if v.default is None]
        usual = [equation(*state, outside="nan") for state in zip(*given, strict=True)]
        np.testing.assert_allclose(
            usual, equations.Equation(equation.record)(*given, outside="nan"), rtol=1e-10
        )
        if not equation.record.form.is_large:
            np.testing.assert_allclose(usual, equation(*given, outside="nan"), rtol=1e-10)
    if equation.record.form.is_large:
        return

    numbers = [
        np.array([v.choices.index(x) for x in column]) if v.choices else column
        for v, column in zip(equation.inputs, few, strict=True)
    ]
    with np.errstate(all="ignore"):
        symbolic = sp.lambdify([sp.Symbol(v.name) for v in equation.inputs], equation.expr, cse=True)(
            *numbers
        )
    np.testing.assert_allclose(symbolic[inside[:400]], compiled[:400][inside[:400]], rtol=1e-9)


@pytest.mark.parametrize("name", catalog)
@settings(max_examples=60)
@given(data=st.data())
def test_a_call_gives_a_sound_value_and_band_or_a_reason(name, data):
    equation = catalog[name]

    def argument(variable):
        if variable.choices:
            return st.sampled_from(variable.choices)
        return st.floats(*equation.domain.bounds(variable.name)) | st.floats()

    state = [data.draw(argument(variable)) for variable in equation.inputs]
    try:
        value = equation(*state)
    except equations.DomainError as error:
        assert any(f"{variable.name} = " in str(error) for variable in equation.inputs)
        return
    assert type(value) is float and 0 <= value < math.inf
    narrow, wide = equation.interval(*state, level=0.5), equation.interval(*state, level=0.999)
    assert 0 <= wide[0] <= narrow[0] <= value <= narrow[1] <= wide[1]
