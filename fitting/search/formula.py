"""Between typed formulas, the search's expressions and the trees that records store."""

import ast
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from itertools import count
from typing import Any

from equations.model import tree
from equations.model.tree import Tree
from fitting.search.expression import (
    HALF,
    Expression,
    absolute,
    add,
    exp,
    is_a,
    is_divisor,
    is_number,
    is_subtracted,
    log,
    mul,
    power,
)

MAX_LENGTH = 2000

_OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "pow"}
_BUILDERS: dict[str, Any] = {
    "+": add,
    "*": mul,
    "-": lambda a, b: add(a, mul(-1, b)),
    "/": lambda a, b: mul(a, power(b, -1)),
    "neg": lambda a: mul(-1, a),
    "sqrt": lambda a: power(a, HALF),
    "pow": power,
    "exp": exp,
    "log": log,
    "abs": absolute,
}


def parse(text: str, macros: Mapping[str, Tree] | None = None) -> Tree:
    """The tree of arithmetic such as `(1 - p) / sqrt(l^2 + 1)`. The text is never run.

    `macros` are further functions, each a tree in its arguments `a` and `b`.
    """

    def convert(node: ast.AST) -> Tree:
        match node:
            case ast.Constant(value=int() | float() as number):
                return number
            case ast.Name(id=name):
                return name
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return ["neg", convert(operand)]
            case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
                return [_OPERATORS[type(operator)], convert(left), convert(right)]
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                operands = list(map(convert, arguments))
                if macros and name in macros:
                    return tree.substitute(macros[name], dict(zip("ab", operands, strict=False)))
                return ["log" if name == "ln" else name, *operands]
        raise ValueError(f"{ast.unparse(node)} is not arithmetic")

    try:
        if len(text) > MAX_LENGTH:
            raise ValueError(f"it is longer than {MAX_LENGTH} characters")
        parsed = convert(ast.parse(text.strip().replace("^", "**").replace("−", "-"), mode="eval").body)
        tree.check(parsed)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise ValueError(f"{text!r:.80} is not a formula: {getattr(error, 'msg', error)}") from error
    return parsed


def from_tree(node: Tree) -> Expression:
    """The expression of a tree, whose floats are to be fitted and whose integers are exact."""
    return _BUILDERS[node[0]](*map(from_tree, node[1:])) if isinstance(node, list) else node


def to_tree(expression: Expression, constant: Callable[[float], Tree] = float) -> Tree:
    """The tree of an expression; `constant` gives what stands for each fitted constant."""

    def joined(operator: str, parts: list[Expression], empty: Tree) -> Tree:
        trees = [to_tree(part, constant) for part in parts]
        return [operator, *trees] if len(trees) > 1 else trees[0] if trees else empty

    if isinstance(expression, float):
        return constant(expression)
    if isinstance(expression, Fraction):
        return int(expression) if expression % 1 == 0 else float(expression)
    if not isinstance(expression, tuple):
        return expression
    operator, *arguments = expression
    if operator == "add":
        added = [term for term in arguments if not _has_minus(term)] or arguments[:1]
        result = joined("+", added, 0)
        for term in arguments:
            if term not in added:
                result = ["-", result, to_tree(_negated(term), constant)]
        return result
    if operator == "mul" or is_divisor(expression):
        if is_subtracted(expression):
            return ["neg", to_tree(_negated(expression), constant)]
        factors = arguments if operator == "mul" else [expression]
        above = joined("*", [factor for factor in factors if not is_divisor(factor)], 1)
        below = [factor[1] for factor in factors if is_divisor(factor)]
        return ["/", above, joined("*", below, 1)] if below else above
    if operator == "pow" and isinstance(arguments[1], Fraction) and arguments[1] == HALF:
        return ["sqrt", to_tree(arguments[0], constant)]
    return [operator, *(to_tree(argument, constant) for argument in arguments)]


def with_names(expression: Expression, taken: Collection[str]) -> tuple[Tree, dict[str, float]]:
    """The tree with a name, none of those `taken`, for each fitted constant; and the constants by name."""
    constants: dict[str, float] = {}
    names = (name for number in count(1) if (name := f"c{number}") not in taken)

    def named(value: float) -> str:
        constants[name := next(names)] = value
        return name

    return to_tree(expression, named), constants


def complexity(expression: Expression) -> int:
    return written_size(to_tree(expression))


def written_size(node: Tree) -> int:
    """Operators, constants and inputs, each counting one. x² and x³ take one operator."""
    if not isinstance(node, list):
        return 1
    operator, *operands = node
    if operator == "pow" and isinstance(operands[1], int) and operands[1] in (2, 3):
        operands.pop()
    return max(1, len(operands) - 1) + sum(map(written_size, operands))


def _has_minus(term: Expression) -> bool:
    leading = term[1] if is_a("mul", term) else term
    return is_number(leading) and leading < 0


def _negated(term: Expression) -> Expression:
    if is_number(term):
        return -term
    if is_subtracted(term):
        return term[2] if len(term) == 3 else ("mul", *term[2:])
    return ("mul", -term[1], *term[2:])
