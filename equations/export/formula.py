"""A form's formulas in LaTeX."""

from collections.abc import Mapping
from typing import Any

from sympy.printing.latex import LatexPrinter

from equations.model import tree
from equations.model.form import Form
from equations.model.symbolic import to_sympy
from equations.model.tree import Tree


class _Printer(LatexPrinter):
    def _print_ExpBase(self, power: Any, exp: str | None = None) -> str:
        """Never as a power of e, which may be the name of an input."""
        return str(self._do_exponent(rf"\exp\left({self._print(power.args[0])}\right)", exp))


def latex_of(expression: Tree) -> str:
    return str(_Printer({"ln_notation": True}).doprint(to_sympy(expression)))


def latex_lines(form: Form, coefficients: Mapping[str, float] | None = None) -> list[tuple[str, str]]:
    """The left and right side of the result and then of each step."""
    definitions = ((form.output.name, form.result), *form.steps)
    return [
        (latex_of(name), latex_of(tree.substitute(step, coefficients or {}))) for name, step in definitions
    ]
