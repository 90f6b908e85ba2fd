"""Between sympy expressions and trees."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import sympy as sp

from equations.model import tree
from equations.model.form import Form, Variable
from equations.model.tree import Tree

_FUNCTIONS = {"exp": sp.exp, "log": sp.log, "tanh": sp.tanh, "abs": sp.Abs, "min": sp.Min, "max": sp.Max}
_COMPARISONS = {"<": sp.Lt, "<=": sp.Le, ">": sp.Gt, ">=": sp.Ge, "==": sp.Eq}
_OPERATOR_OF = {function: name for name, function in (_FUNCTIONS | _COMPARISONS).items()}
_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": sp.Add,
    "*": sp.Mul,
    "-": lambda a, b: a - b,
    "/": lambda a, b: a / b,
    "neg": lambda a: -a,
    "pow": sp.Pow,
    "sqrt": sp.sqrt,
    "where": lambda condition, a, b: sp.Piecewise((a, condition), (b, True)),
}


class Steps:
    """Collects named intermediate results: `x = steps("x", 1 / T)` returns the symbol x."""

    def __init__(self) -> None:
        self.definitions: dict[str, sp.Expr] = {}

    def __call__(self, name: str, expression: sp.Expr) -> sp.Symbol:
        if self.definitions.setdefault(name, expression) != expression:
            raise ValueError(f"the step {name} is defined twice")
        return sp.Symbol(name)


def make_form(
    inputs: Sequence[Variable],
    output: Variable,
    result: sp.Expr,
    steps: Steps | None = None,
    fixed: Iterable[sp.Symbol | str] = (),
) -> Form:
    """A form from sympy expressions, without the steps that the result does not need.

    Symbols that are neither inputs nor steps are its coefficients.
    """
    needed, kept = set(tree.names(to_tree(result))), []
    for name, expression in reversed((steps or Steps()).definitions.items()):
        if name in needed:
            kept.append((name, to_tree(expression)))
            needed.update(tree.names(kept[-1][1]))
    return Form(
        inputs=tuple(inputs),
        output=output,
        result=to_tree(result),
        steps=tuple(reversed(kept)),
        fixed=tuple(map(str, fixed)),
    )


def to_tree(expression: sp.Basic) -> Tree:
    """The tree of a sympy expression; ValueError if it uses an operator outside the whitelist."""
    if expression.is_Symbol:
        return str(expression.name)
    if expression.is_Atom and expression.is_real:
        return int(expression) if expression.is_Integer else float(expression)
    if expression.is_Add:
        return _sum_tree(expression.args)
    if expression.is_Mul or (expression.is_Pow and expression.exp.is_negative):
        return _product_tree(expression)
    if expression.is_Pow:
        base, exponent = to_tree(expression.base), expression.exp
        if exponent.is_Rational and exponent.q == 2:
            return ["sqrt", base] if exponent.p == 1 else ["pow", ["sqrt", base], int(exponent.p)]
        return ["pow", base, to_tree(exponent)]
    if isinstance(expression, sp.Piecewise) and expression.args[-1].cond == sp.true:
        result = to_tree(expression.args[-1].expr)
        for branch, condition in reversed(expression.args[:-1]):
            result = ["where", to_tree(condition), to_tree(branch), result]
        return result
    if expression.func in _OPERATOR_OF:
        return [_OPERATOR_OF[expression.func], *map(to_tree, expression.args)]
    raise ValueError(f"{expression} cannot be part of a form: its operator is not on the whitelist")


def _joined(operator: str, operands: Sequence[sp.Basic]) -> Tree:
    return to_tree(operands[0]) if len(operands) == 1 else [operator, *map(to_tree, operands)]


def _sum_tree(terms: Sequence[sp.Expr]) -> Tree:
    added = [term for term in terms if not term.as_coeff_Mul()[0].is_negative]
    taken = [-term for term in terms if term.as_coeff_Mul()[0].is_negative]
    if not taken:
        return _joined("+", added)
    return ["-", _joined("+", added), _joined("+", taken)] if added else ["neg", _joined("+", taken)]


def _product_tree(product: sp.Expr) -> Tree:
    above, below = [], []
    for factor in sp.Mul.make_args(product):
        if factor.is_Pow and factor.exp.is_negative:
            below.append(sp.Pow(factor.base, -factor.exp))
        elif factor != -1:
            above.append(factor)
    result = _joined("*", above) if above else 1
    if below:
        result = ["/", result, _joined("*", below)]
    return ["neg", result] if -1 in sp.Mul.make_args(product) else result


def to_sympy(expression: Tree, known: Mapping[str, sp.Basic] | None = None) -> sp.Expr:
    """The sympy expression of a tree. Names become plain symbols unless `known` has them."""
    if isinstance(expression, str):
        return known[expression] if known and expression in known else sp.Symbol(expression)
    if expression == math.pi:
        return sp.pi
    if not isinstance(expression, list):
        return _number(expression)
    operator, operands = expression[0], [to_sympy(operand, known) for operand in expression[1:]]
    if operator in _FUNCTIONS:
        # Simplifying these walks the whole operand, which takes hours in a network.
        return _FUNCTIONS[operator](*operands, evaluate=False)
    return (_ARITHMETIC | _COMPARISONS)[operator](*operands)


def _number(number: float) -> sp.Expr:
    """A fraction such as 2/3, which a tree holds as a float and no decimal spells, becomes exact again."""
    if isinstance(number, int):
        return sp.Integer(number)
    if round(number, 8) != number and float(fraction := Fraction(number).limit_denominator(1000)) == number:
        return sp.Rational(fraction)
    return sp.Float(number)


def expand_steps(form: Form, coefficients: Mapping[str, float] | None = None) -> sp.Expr:
    """One expression in the inputs, with the given coefficients as numbers and the others as symbols."""
    known: dict[str, sp.Basic] = {name: sp.Float(value) for name, value in (coefficients or {}).items()}
    for name, expression in form.steps:
        known[name] = to_sympy(expression, known)
    return to_sympy(form.result, known)
