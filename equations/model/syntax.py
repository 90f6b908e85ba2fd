"""The one printer of trees, for Python and every exported language. It keeps the order of operations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from equations.model import tree
from equations.model.tree import Tree

_LOOSE, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(7)
_BINDING = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "and": _LOOSE, "or": _LOOSE}
_BINDING |= dict.fromkeys((*tree.COMPARISONS, "!="), _COMPARISON)
_LARGEST_INTEGER_POWER = 64

# Text, and how tightly its outermost operator binds.
Printed: TypeAlias = tuple[str, int]
CALLS = {name: name + "({})" for name in tree.UNARY if name != "neg"}


@dataclass(frozen=True)
class Syntax:
    """How one language spells the operators.

    A template with "{}" takes all operands as a list; one with "{0}" and "{1}" is nested for more than two.
    Where "pow" has both a template and an infix, the infix is for whole exponents. Without `bare_signs` a
    sign is bracketed: Fortran forbids a * -b, and Excel reads -a^2 as (-a)^2.
    """

    templates: Mapping[str, str]
    infix: Mapping[str, str] = field(default_factory=dict)
    number: Callable[[float], str] = repr
    space: str = " "
    grouped_logic: bool = False
    bare_signs: bool = False

    def text(self, expression: Tree, names: Mapping[str, str] | None = None) -> str:
        return self._printed(expression, names)[0]

    def _printed(self, expression: Tree, names: Mapping[str, str] | None) -> Printed:
        sign = _SIGN if self.bare_signs else _LOOSE
        if isinstance(expression, str):
            return expression if names is None else names[expression], _ATOM
        if not isinstance(expression, list):
            return self.number(float(expression)), sign if tree.is_negative(expression) else _ATOM
        operator, *operands = expression
        printed = [self._printed(operand, names) for operand in operands]
        if operator == "neg":
            return f"-{_bracketed(printed[0], _POWER if self.bare_signs else _ATOM)}", sign
        # A whole exponent is exact and allows a negative base.
        if is_whole := operator == "pow" and _is_whole(operands[1]):
            printed[1] = str(int(operands[1])), _ATOM if operands[1] >= 0 or self.bare_signs else _LOOSE
        if operator == "pow" and "pow" in self.infix and (is_whole or "pow" not in self.templates):
            return self.infix["pow"].join(_bracketed(operand, _ATOM) for operand in printed), _POWER
        if operator in self.templates:
            return self._filled(operator, [text for text, _ in printed]), _ATOM
        return self._joined(operator, printed)

    def _filled(self, operator: str, texts: list[str]) -> str:
        template = self.templates[operator]
        if "{}" in template:
            return template.format(f",{self.space}".join(texts))
        while operator != "where" and len(texts) > 2:
            # In pairs, so that a long list does not nest deeply.
            texts = [*texts[2:], template.format(*texts[:2])]
        return template.format(*texts)

    def _joined(self, operator: str, operands: list[Printed]) -> Printed:
        binding = _BINDING[operator]
        if binding == _LOOSE:
            parts = [_bracketed(x, _ATOM if self.grouped_logic else _COMPARISON) for x in operands]
        else:
            parts = [_bracketed(operands[0], binding), *(_bracketed(x, binding + 1) for x in operands[1:])]
        return f"{self.space}{self.infix.get(operator, operator)}{self.space}".join(parts), binding


def _is_whole(exponent: Tree) -> bool:
    return isinstance(exponent, int | float) and exponent % 1 == 0 and abs(exponent) <= _LARGEST_INTEGER_POWER


def _bracketed(operand: Printed, needed: int) -> str:
    return operand[0] if operand[1] >= needed else f"({operand[0]})"


# math.pow refuses a negative base where ** would turn complex.
_PYTHON = Syntax(
    CALLS
    | {name: name + "({})" for name in ("pow", "min", "max")}
    | {"where": "({1} if {0} else {2})", "finite": "(-inf < {0} < inf)"},
    infix={"pow": " ** "},
    bare_signs=True,
)


def python_source(expression: Tree) -> str:
    """A Python expression on floats, with the functions of `math`."""
    return _PYTHON.text(_multiplied_out(expression)).replace(" + -", " - ")


def _multiplied_out(expression: Tree) -> Tree:
    """Python multiplies twice faster than it takes a power."""
    match expression:
        case ["pow", str(name), 2 | 3 as exponent]:
            return ["*", *[name] * int(exponent)]
        case [operator, *operands]:
            return [operator, *map(_multiplied_out, operands)]
    return expression
