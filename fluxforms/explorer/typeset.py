"""A formula as lines of LaTeX that a browser can wrap."""

import re
from dataclasses import replace
from itertools import count
from weakref import WeakKeyDictionary

from equations.export.formula import latex_lines
from equations.model import tree
from equations.model.form import Form
from equations.model.tree import Tree
from equations.runtime.equation import Equation

_LONGEST_NESTED_SUM = 40
_typeset: WeakKeyDictionary[Equation, list[str]] = WeakKeyDictionary()


def lines(equation: Equation) -> list[str]:
    """The result, then each step."""
    if equation not in _typeset:
        pairs = latex_lines(with_long_sums_named(equation.record.form))
        _typeset[equation] = [f"{left} = {_breakable(right)}" for left, right in pairs]
    return _typeset[equation]


def _breakable(latex: str) -> str:
    """KaTeX never breaks a line between \\left and \\right, which only tall contents need."""
    return latex if r"\frac" in latex else re.sub(r"\\(left|right)(?=[()])", "", latex)


def with_long_sums_named(form: Form) -> Form:
    """The same form, with a step for each long sum that would stand in a fraction or an exponent."""
    taken = {*form.input_names, *form.coefficient_names, *dict(form.steps), form.output.name}
    names = (f"S_{index}" for index in count(1) if f"S_{index}" not in taken)
    steps: list[tuple[str, Tree]] = []

    def shortened(expression: Tree, nested: bool) -> Tree:
        if not isinstance(expression, list) or sum(1 for _ in tree.nodes(expression)) <= _LONGEST_NESTED_SUM:
            return expression
        if expression[0] not in ("+", "-"):
            return [expression[0], *(shortened(operand, True) for operand in expression[1:])]
        if not nested:
            return expression
        steps.append((next(names), expression))
        return steps[-1][0]

    for name, expression in form.steps:
        short = shortened(expression, False)
        steps.append((name, short))
    result = shortened(form.result, False)
    return replace(form, steps=tuple(steps), result=result)
