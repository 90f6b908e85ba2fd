"""Machine code against numpy."""

import gc
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from llvmlite import binding

from equations import Equation, catalog
from equations.model import tree
from equations.model.program import Program
from equations.runtime.filler import POINTS_BEFORE_COMPILING
from equations.runtime.native.machine import array_function, scalar_function

SPECIAL = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    np.inf,
    -np.inf,
    np.nan,
    5e-324,
    2e-308,
    1.79e308,
    709.7,
    709.9,
    -745.0,
    -746.0,
]


def on_arrays(expression, **inputs):
    function = array_function(Program(tuple(inputs), (), expression, (), False), [True] * len(inputs), False)
    columns = [np.array(column, dtype=float) for column in inputs.values()]
    out = np.empty(len(columns[0]))
    assert bool(function(out, len(out), *columns)) == np.isnan(out).any()
    return out


@pytest.mark.parametrize(("name", "tolerance"), [("exp", 1e-15), ("log", 1e-15), ("tanh", 1e-14)])
def test_the_polynomials_match_numpy_everywhere(name, tolerance):
    random = np.random.default_rng(0)
    sizes = np.concatenate([10 ** random.uniform(-320, 308, 20_000), 10 ** random.uniform(-3, 3, 50_000)])
    x = np.concatenate([SPECIAL, sizes, -sizes, 1 + random.normal(0, 1e-6, 1000)])
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(
            on_arrays([name, "x"], x=x), getattr(np, name)(x), rtol=tolerance, atol=1e-320
        )


def test_power_at_its_edges():
    base, exponent = np.array(
        [[0, 0], [0, 0.3], [0, -1.5], [2.5, 0], [-2, 0.5], [-2, 3], [-2, -4], [7, 9.3]]
    ).T
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(
            on_arrays(["pow", "a", "b"], a=base, b=exponent), base**exponent, rtol=1e-14
        )


@settings(max_examples=40)
@given(
    st.recursive(
        st.sampled_from(["a", "b", 2, 3, -1, 0.5, -1.25]),
        lambda inner: st.one_of(
            st.tuples(st.sampled_from(list(tree.UNARY)), inner).map(list),
            st.tuples(st.sampled_from([*tree.BINARY, *tree.VARIADIC]), inner, inner).map(list),
            st.tuples(st.just("where"), st.just(["<", "a", "b"]), inner, inner).map(list),
        ),
        max_leaves=6,
    )
)
def test_any_tree_gives_what_numpy_gives(expression):
    points = {"a": np.array([0.7, 2.3]), "b": np.array([1.9, 0.4])}
    with np.errstate(all="ignore"):
        expected = np.broadcast_to(tree.evaluate(expression, points), 2)
    np.testing.assert_allclose(on_arrays(expression, **points), expected, rtol=1e-9, atol=1e-12)
    scalar = scalar_function(Program(("a", "b"), (), expression, (), False))(0.7, 1.9)
    np.testing.assert_allclose(scalar, expected[0] if 0 <= expected[0] < np.inf else np.nan, rtol=1e-9)


def compiled(name):
    equation = Equation(catalog[name].record)
    equation(np.full(POINTS_BEFORE_COMPILING, 0.8), 1.0)
    return equation


def test_every_length_is_filled_to_its_end_and_no_further():
    equation, plain = compiled("angelis_bulk"), catalog["angelis_bulk"]
    for length in range(2, 70):
        # The points beyond the slice are outside the domain.
        rho = np.append(np.linspace(0.75, 0.85, length), np.full(40, 9.0))[:length]
        np.testing.assert_allclose(equation(rho, 1.0), [plain(float(x), 1.0) for x in rho], rtol=1e-12)
        rho[-1] = 9.0
        with pytest.raises(ValueError, match=f"index {length - 1}"):
            equation(rho, 1.0)


def test_strided_and_narrow_arrays_are_read_as_they_are():
    equation, rho = compiled("angelis_bulk"), np.linspace(0.75, 0.85, 200)
    for given_rho in (rho[::-3], rho.astype(">f8"), rho.astype(np.float32), rho.reshape(10, 20).T):
        expected = Equation(equation.record)(given_rho, 1.0)
        np.testing.assert_allclose(equation(given_rho, 1.0), expected, rtol=1e-12)


def test_threads_may_compile_and_drop_equations_at_once():
    def job(_):
        equation = compiled("zhu")
        equation.compile_scalars()
        gc.collect()
        return equation(0.8, 1.0), equation([0.8, 0.8], 1.0)[1]

    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_allclose(list(pool.map(job, range(8))), catalog["zhu"](0.8, 1.0), rtol=1e-12)


def test_a_long_scalar_loop_passes_to_machine_code_without_numba():
    script = """
import sys
from equations import diffusion_bulk
values = {diffusion_bulk(0.8, 1.0) for _ in range(100_000)}
print(len(values), type(diffusion_bulk.__globals__["at_defaults"]).__name__, "numba" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.split() == ["1", "builtin_function_or_method", "False"]


@pytest.mark.skipif("x86_64" not in binding.get_default_triple(), reason="these are x86 processors")
@pytest.mark.parametrize("processor", ["x86-64", "x86-64-v3"])
def test_older_processors_give_the_same(processor, monkeypatch):
    if processor == "x86-64-v3" and not binding.get_host_cpu_features().get("avx2"):
        pytest.skip("this processor lacks AVX2")
    monkeypatch.setattr(binding, "get_host_cpu_name", lambda: processor)
    monkeypatch.setattr(binding, "get_host_cpu_features", binding.FeatureMap)
    rho = np.linspace(0.7, 0.9, 50)
    expected = Equation(catalog["viscosity"].record)(rho, 1.0)
    np.testing.assert_allclose(compiled("viscosity")(rho, 1.0), expected, rtol=1e-12)
