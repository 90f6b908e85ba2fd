"""A tree as a Python expression on floats, with the functions of `math`."""

from equations.model import tree
from equations.model.tree import Tree

_CONDITIONAL, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(7)
_INFIX = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT} | dict.fromkeys(tree.COMPARISONS, _COMPARISON)
_LARGEST_INTEGER_POWER = 64


def python_source(expression: Tree) -> str:
    """Python that computes `expression` in the tree's own order of operations."""
    return _operand(expression, _COMPARISON)


def _operand(expression: Tree, needed: int) -> str:
    text, binding = _print(expression)
    return text if binding >= needed else f"({text})"


def _print(expression: Tree) -> tuple[str, int]:
    """The text, and how tightly its outermost operator binds."""
    if isinstance(expression, str):
        return expression, _ATOM
    if not isinstance(expression, list):
        return repr(float(expression)), _SIGN if tree.is_negative(expression) else _ATOM
    operator, first, *rest = expression
    if operator in _INFIX:
        binding = _INFIX[operator]
        parts = [_operand(first, binding), *(_operand(operand, binding + 1) for operand in rest)]
        return f" {operator} ".join(parts).replace(" + -", " - "), binding
    if operator == "neg":
        return f"-{_operand(first, _POWER)}", _SIGN
    if operator == "where":
        condition, chosen = python_source(first), python_source(rest[0])
        return f"{chosen} if {condition} else {_operand(rest[1], _CONDITIONAL)}", _CONDITIONAL
    if operator == "pow" and isinstance(exponent := rest[0], int | float) and exponent % 1 == 0:
        if isinstance(first, str) and exponent in (2, 3):
            return " * ".join([first] * int(exponent)), _PRODUCT
        if abs(exponent) <= _LARGEST_INTEGER_POWER:
            return f"{_operand(first, _ATOM)} ** {int(exponent)}", _POWER
    # Other powers go through math.pow, which refuses a negative base where ** would turn complex.
    return f"{operator}({', '.join(python_source(operand) for operand in (first, *rest))})", _ATOM
