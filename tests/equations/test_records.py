"""Trees and records: what is stored comes back, and what is not a record is refused."""

import json
import math

import numpy as np
import pytest
import sympy as sp
from hypothesis import assume, given
from hypothesis import strategies as st

from equations import DomainError, catalog, load
from equations.model import tree
from equations.model.form import Form, Variable
from equations.model.symbolic import to_sympy, to_tree
from equations.model.syntax import python_source
from fitting.jacobian import jacobian

POINT = {"a": 0.7, "b": 1.9}
TREES = st.recursive(
    st.sampled_from(["a", "b", 2, 3, -1, 0.5, -1.25]),
    lambda inner: st.one_of(
        st.tuples(st.sampled_from(list(tree.UNARY)), inner).map(list),
        st.tuples(st.sampled_from([*tree.BINARY, *tree.VARIADIC]), inner, inner).map(list),
        st.tuples(st.just("where"), st.sampled_from([["<", "a", 1], [">=", "a", "b"]]), inner, inner).map(
            list
        ),
    ),
    max_leaves=8,
)


def value_of(expression):
    """Its value at POINT, if every part of it is of moderate size there."""
    with np.errstate(all="ignore"):
        parts = [tree.evaluate(node, POINT) for node in tree.nodes(expression)]
    assume(all(isinstance(part, np.bool_) or 1e-3 < abs(part) < 1e3 for part in parts))
    return float(parts[0])


@given(TREES)
def test_printed_python_computes_the_tree(expression):
    expected = value_of(expression)
    functions = {name: getattr(math, name) for name in ("exp", "log", "sqrt", "tanh", "pow")}
    source = python_source(tree.simplified(expression, {}))
    assert eval(source, functions | POINT) == pytest.approx(expected, rel=1e-9)


@given(TREES)
def test_trees_survive_sympy(expression):
    expected = value_of(expression)
    symbolic = to_sympy(expression)
    assume(not symbolic.has(sp.I))
    assert tree.evaluate(to_tree(symbolic), POINT) == pytest.approx(expected, rel=1e-9)


@given(TREES)
def test_derivatives_match_differences(expression):
    value_of(expression)
    form = Form((Variable("a"), Variable("b")), Variable("y"), ["*", "step", "step"], (("step", expression),))
    up, down = (form.evaluate(POINT | {"a": 0.7 + step}) for step in (1e-6, -1e-6))
    assume(np.isfinite([up, down]).all())
    assert jacobian(form, POINT, ["a"])[1][0] == pytest.approx((up - down) / 2e-6, rel=1e-4, abs=1e-3)


def saved(tmp_path, change):
    fields = json.loads(catalog["angelis_bulk"].record.dumps())
    change(fields)
    path = tmp_path / "record.json"
    path.write_text(json.dumps(fields))
    return path


def test_a_saved_record_is_the_same_equation(tmp_path):
    loaded, shipped = load(saved(tmp_path, lambda fields: None)), catalog["angelis_bulk"]
    assert loaded.with_interval(0.8, 1.0) == shipped.with_interval(0.8, 1.0)
    assert (loaded.expr, loaded.latex) == (shipped.expr, shipped.latex)
    with pytest.raises(DomainError, match="rho = 3"):
        loaded(3, 1)


def test_text_in_a_record_stays_text(tmp_path):
    text = '"""\nraise SystemExit("ran")\n"""'

    def change(fields):
        fields.update(title=text, source=text, name="exp_")
        fields["domain"][0]["reason"] = text
        fields["form"]["inputs"][0]["meaning"] = text

    assert load(saved(tmp_path, change))(0.8, 1.0) == catalog["angelis_bulk"](0.8, 1.0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f["form"].update(result="__import__('os')"), "is not a name"),
        (lambda f: f["form"].update(result=["eval", "rho"]), "operator 'eval'"),
        (lambda f: f["form"].update(result=["exp", "rho", "T"]), "cannot take 2 operands"),
        (lambda f: f["form"].update(result=["*", "D_printed", "q"]), "disagree about q"),
        (lambda f: f["form"]["inputs"][0].update(name="outside"), "reserved"),
        (lambda f: f["coefficients"].update(a1="1; 2"), "not a finite number"),
        (lambda f: f["coefficients"].update(a1=math.nan), "not a finite number"),
        (lambda f: f["domain"][0].update(relation="or 1 <"), "relation"),
        (lambda f: f["domain"][0].update(bound="x"), "not an input"),
        (lambda f: f.update(name="a b"), "is not a name"),
        (lambda f: f.update(version=99), "version is 99"),
        (lambda f: f.pop("band"), "lacks 'band'"),
        (lambda f: f.update(form=3), "not an equation record"),
        (lambda f: f.update(title="x" * 3_000_000), "larger than"),
    ],
)
def test_a_faulty_record_is_refused_with_its_cause(tmp_path, change, message):
    with pytest.raises(ValueError, match=message):
        load(saved(tmp_path, change))
