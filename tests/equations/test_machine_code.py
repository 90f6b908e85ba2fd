"""Machine code against numpy."""

import gc
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import cloudpickle
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from llvmlite import binding

from equations import Equation, catalog
from equations.model import tree
from equations.model.program import HAS_NAN, Program
from equations.runtime.evaluator import POINTS_BEFORE_COMPILING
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


def program(expression, names):
    return Program(tuple(names), (), expression, tree.TRUE, tree.TRUE)


def on_arrays(expression, **inputs):
    fill = array_function(program(expression, inputs), [True] * len(inputs))
    columns = [np.array(column, dtype=float) for column in inputs.values()]
    out = np.empty(len(columns[0]))
    assert bool(fill(out, *columns) & HAS_NAN) == np.isnan(out).any()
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
    scalar = scalar_function(program(expression, "ab"))(0.7, 1.9)
    np.testing.assert_allclose(scalar, expected[0], rtol=1e-9, atol=1e-12)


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
    read_only = np.frombuffer(rho.tobytes())
    for given_rho in (rho[::-3], rho.astype(">f8"), rho.astype(np.float32), rho.reshape(10, 20).T, read_only):
        expected = Equation(equation.record)(given_rho, 1.0)
        np.testing.assert_allclose(equation(given_rho, 1.0), expected, rtol=1e-12)


def test_threads_may_compile_and_drop_equations_at_once():
    def job(_):
        equation = compiled("zhu")
        equation.kernel.compile()
        gc.collect()
        return equation(0.8, 1.0), equation([0.8, 0.8], 1.0)[1]

    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_allclose(list(pool.map(job, range(8))), catalog["zhu"](0.8, 1.0), rtol=1e-12)


LONG_LOOPS = """
import sys
import numpy as np
from equations import catalog, diffusion_bulk
scalars = {diffusion_bulk(0.8, 1.0) for _ in range(100_000)}
small = [diffusion_bulk([0.8, 0.81], 1.0)[0] for _ in range(400)]
large = diffusion_bulk(np.full(400_000, 0.8), 1.0)
assert len(scalars) == 1
np.testing.assert_allclose([*small, large[-1]], scalars.pop(), rtol=1e-12)
assert np.isnan(diffusion_bulk([0.3, 0.8], 1.0, outside="nan")).tolist() == [True, False]
print(catalog["diffusion_bulk"].kernel.at_defaults.__name__ == "compiled", "numba" in sys.modules)
"""
DENY_EXECUTABLE_MEMORY = """
import ctypes, sys
PR_SET_MDWE, REFUSE_EXEC_GAIN = 65, 1
if sys.platform != "linux" or ctypes.CDLL(None).prctl(PR_SET_MDWE, REFUSE_EXEC_GAIN, 0, 0, 0):
    sys.exit(77)
"""


@pytest.mark.parametrize(
    ("hindrance", "is_compiled"),
    [("", True), (DENY_EXECUTABLE_MEMORY, False), ("import sys; sys.modules['llvmlite'] = None", False)],
    ids=["none", "no executable memory", "no llvmlite"],
)
def test_long_loops_pass_to_machine_code_where_it_can_run_and_give_the_same(hindrance, is_compiled):
    done = subprocess.run([sys.executable, "-c", hindrance + LONG_LOOPS], text=True, capture_output=True)
    if done.returncode == 77:
        pytest.skip("this system cannot deny executable memory")
    assert done.stdout.split() == [str(is_compiled), "False"], done.stderr


def test_a_compiled_function_reaches_other_processes():
    equation = Equation(catalog["viscosity"].record)
    equation.kernel.compile()
    copy = pickle.loads(cloudpickle.dumps(equation.function))
    assert (copy(0.8, 1.0), copy([0.8], 1.0)) == pytest.approx((equation(0.8, 1.0),) * 2)


def at_the_edge(equation):
    """States within a few roundings of where the equation begins to refuse, along its first input."""
    random = np.random.default_rng(0)
    boxes = (np.minimum(equation.domain.bounds(variable.name), 30) for variable in equation.inputs)
    columns = np.array([random.uniform(*box, 5000) for box in boxes])
    answered = ~np.isnan(equation(*columns, outside="nan"))
    good, *others = columns[:, answered][:, :150]
    low, high = equation.domain.bounds(equation.inputs[0].name)
    bad = np.resize([low - 1, high + 1], len(good))
    for _ in range(60):
        middle = (good + bad) / 2
        refused = np.isnan(equation(middle, *others, outside="nan"))
        good, bad = np.where(refused, good, middle), np.where(refused, middle, bad)
    first = np.concatenate([good + step * np.spacing(good) for step in range(-2, 3)])
    return [first, *np.tile(others, 5)]


@pytest.mark.parametrize("name", ["diffusion_bulk", "diffusion_confined", "angelis_bulk", "zhu"])
def test_a_state_on_a_limit_has_one_fate_whatever_was_called_before(name):
    fresh, used = Equation(catalog[name].record), Equation(catalog[name].record)
    columns = at_the_edge(Equation(catalog[name].record))
    reasons = fresh.reasons(*columns)
    refused = reasons != ""
    assert 0.2 < refused.mean() < 0.8
    assert not any("must be finite and at least 0" in x and " = -" not in x for x in reasons)

    many = used(*np.tile(columns, 400), outside="nan")
    assert (np.isnan(many).reshape(400, -1) == refused).all()
    assert list(used.reasons(*columns)) == list(reasons)
    used.kernel.compile()
    on_a_limit = np.abs(fresh(*columns, outside="extrapolate")) > 1e-9
    for equation in (fresh, used):
        alone = np.isnan([equation(*state, outside="nan") for state in np.transpose(columns).tolist()])
        assert (alone == refused)[on_a_limit].all()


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
