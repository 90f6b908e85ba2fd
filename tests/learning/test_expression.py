import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from equations.model import tree
from fitting.search.expression import skeleton
from fitting.search.formula import complexity, from_tree, parse, to_tree
from fitting.search.refine import Objective, evaluate

POINTS = {"x": np.linspace(0.31, 2.9, 7), "y": np.linspace(-1.7, 2.3, 7)}

leaves = st.sampled_from(["x", "y", "x", "y", 1, 2, -1, 0.7, -1.3, 2.4, 3.0])
trees = st.recursive(
    leaves,
    lambda inner: st.one_of(
        st.tuples(st.sampled_from(["+", "-", "*", "/", "pow"]), inner, inner),
        st.tuples(st.sampled_from(["exp", "log", "sqrt", "neg", "abs"]), inner),
    ).map(list),
    max_leaves=10,
)


def expression(text):
    return from_tree(parse(text))


@settings(max_examples=500)
@given(trees)
def test_the_normal_form_keeps_the_value(original):
    with np.errstate(all="ignore"):
        parts = [np.broadcast_to(tree.evaluate(part, POINTS), 7) for part in tree.nodes(original)]
    ordinary = np.all([(np.abs(part) < 1e4) & (np.abs(part) > 1e-6) for part in parts], axis=0)
    assume(ordinary.all())
    try:
        normal = from_tree(original)
    except ValueError:  # a negative number to a power that varies
        assume(False)
    np.testing.assert_allclose(evaluate(normal, POINTS), parts[0], rtol=1e-7)


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("(48.34 * T^0.97 - 9.9) / rho - 34.12 * T^1.13", 15),
        ("2.0 * (3.0 * x + 4.0 * y) + 1.5", 9),
        ("exp(0.3 + 1.5 * log(2.0 * x))", 5),
        ("(2.0 * x) / (4.0 * y)", 5),
        ("1 - x", 3),
        ("x - (0.5 * y + x + z)", 5),
    ],
)
def test_redundant_constants_merge(text, size):
    assert complexity(expression(text)) == size


def test_a_skeleton_ignores_constants_and_order():
    assert skeleton(expression("2.0 * x + exp(0.5 * y)")) == skeleton(expression("exp(y * 3.1) - x * 0.2"))
    assert skeleton(expression("2.0 * x + y")) != skeleton(expression("2.0 * y + x"))


@pytest.mark.parametrize(
    "text",
    ["__import__('os').getcwd()", "x.real", "[x]", "sin(x)", "1 +", "exp(1, 2)", "1e999", "-" * 1500 + "x"],
)
def test_only_arithmetic_parses(text):
    with pytest.raises(ValueError, match="is not a formula"):
        parse(text)


def objective(target, loss):
    return Objective({"x": np.linspace(1, 2, 101)}, target, target, loss)


def test_the_largest_error_approaches_chebyshevs():
    # The best straight line through x² on [1, 2], by relative error, is off by exactly 1/17.
    rows = objective(np.linspace(1, 2, 101) ** 2, "max")
    line = rows.refit(rows.refit(expression("2.5 * x - 1.2"), order=8), order=32)
    assert 1 / 17 <= rows.error(line) < 1.06 / 17


def test_the_relative_loss_ignores_a_few_wild_rows():
    target = 3 * np.linspace(1, 2, 101)
    target[::25] *= 3
    assert objective(target, "relative").refit(expression("2.0 * x"))[1] == pytest.approx(3, rel=2e-3)


def test_pruning_finds_the_exact_exponent_and_drops_the_spare_term():
    rows = objective(3 * np.linspace(1, 2, 101) ** 2, "relative")
    simpler = [e for e in rows.prune(rows.refit(expression("2.9 * x^2.1 + 0.1"))) if rows.error(e) < 1e-9]
    assert to_tree(simpler[-1]) == ["*", pytest.approx(3), ["pow", "x", 2]]
