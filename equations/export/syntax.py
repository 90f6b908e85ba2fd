"""One printer of trees for every exported language, which keeps the tree's order of operations.

Besides a record's operators it prints "and" and "or", which the domain's checks need.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from equations.model import tree
from equations.model.tree import Tree

_LOOSE, _COMPARISON, _SUM, _PRODUCT, _POWER, _ATOM = range(6)
_BINDING = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "and": _LOOSE, "or": _LOOSE}
_BINDING |= dict.fromkeys(tree.COMPARISONS, _COMPARISON)
_LARGEST_INTEGER_POWER = 64

Printed = tuple[str, int]
"""Text, and how tightly its outermost operator binds."""


@dataclass(frozen=True)
class Syntax:
    """How one language spells the operators.

    A template with "{}" takes all operands as a list; one with "{0}" and "{1}" is nested for more than two.
    """

    templates: Mapping[str, str]
    infix: Mapping[str, str] = field(default_factory=dict)
    number: Callable[[float], str] = repr
    space: str = " "
    grouped_logic: bool = False

    def text(self, expression: Tree, names: Mapping[str, str]) -> str:
        return self.printed(expression, names)[0]

    def printed(self, expression: Tree, names: Mapping[str, str]) -> Printed:
        if isinstance(expression, str):
            return names[expression], _ATOM
        if not isinstance(expression, list):
            return self.number(float(expression)), _LOOSE if tree.is_negative(expression) else _ATOM
        operator, *operands = expression
        printed = [self.printed(operand, names) for operand in operands]
        # A whole exponent is exact and allows a negative base.
        if operator == "pow" and _is_whole(exponent := operands[1]):
            printed[1] = str(int(exponent)), _ATOM if exponent >= 0 else _LOOSE
        return self._join(operator, printed)

    def _join(self, operator: str, operands: list[Printed]) -> Printed:
        if template := self.templates.get(operator):
            texts = [text for text, _ in operands]
            if "{}" in template:
                return template.format(f",{self.space}".join(texts)), _ATOM
            while operator != "where" and len(texts) > 2:
                # In pairs, so that a long list does not nest deeply.
                texts = [*texts[2:], template.format(*texts[:2])]
            return template.format(*texts), _ATOM
        # A sign is always bracketed: Fortran forbids a * -b, and Excel reads -a^2 as (-a)^2.
        if operator == "neg":
            return f"-{_bracketed(operands[0], _ATOM)}", _LOOSE
        symbol = self.infix.get(operator, operator)
        if operator == "pow":
            return symbol.join(_bracketed(operand, _ATOM) for operand in operands), _POWER
        binding = _BINDING[operator]
        if binding == _LOOSE:
            parts = [
                _bracketed(operand, _ATOM if self.grouped_logic else _COMPARISON) for operand in operands
            ]
        else:
            parts = [_bracketed(operands[0], binding), *(_bracketed(x, binding + 1) for x in operands[1:])]
        return f"{self.space}{symbol}{self.space}".join(parts), binding


def _is_whole(exponent: Tree) -> bool:
    return isinstance(exponent, int | float) and exponent % 1 == 0 and abs(exponent) <= _LARGEST_INTEGER_POWER


def _bracketed(operand: Printed, needed: int) -> str:
    return operand[0] if operand[1] >= needed else f"({operand[0]})"
