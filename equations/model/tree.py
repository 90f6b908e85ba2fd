"""Expressions as JSON trees of whitelisted operators.

A tree is a number, a name, or `[operator, operand, ...]`. Nothing in one is ever run as text.
"""

import keyword
import math
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Tree: TypeAlias = float | str | list[Any]
Floats: TypeAlias = NDArray[np.float64]

MAX_DEPTH = 60
MAX_OPERANDS = 200

UNARY: dict[str, Callable[..., Any]] = {
    "neg": np.negative,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "tanh": np.tanh,
}
BINARY: dict[str, Callable[..., Any]] = {"-": np.subtract, "/": np.divide, "pow": np.power}
VARIADIC: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "*": np.multiply,
    "min": np.minimum,
    "max": np.maximum,
}
# These stand only as the first operand of ["where", comparison, if_true, if_false].
COMPARISONS: dict[str, Callable[..., Any]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
}
# These stand in no record, only in the tests that code makes of a domain.
_LOGIC: dict[str, Callable[..., Any]] = {"and": np.logical_and, "or": np.logical_or, "!=": np.not_equal}
TRUE: Tree = ["==", 0, 0]
FALSE: Tree = ["==", 0, 1]
_FOLDED = BINARY | VARIADIC | COMPARISONS | _LOGIC
_OPERAND_COUNTS = (
    dict.fromkeys(VARIADIC, (2, MAX_OPERANDS))
    | dict.fromkeys(BINARY, (2, 2))
    | dict.fromkeys(UNARY, (1, 1))
    | {"where": (3, 3)}
)

# Words that the generated kernels and the call signatures need for themselves.
RESERVED = frozenset(
    {*UNARY, *_FOLDED, *keyword.kwlist, "where", "outside", "level", "value", "self", "inf", "nan"}
    | {"formula", "at_defaults", "float", "type", "str", "ArithmeticError", "ValueError"}
    | {"REAL", "MODES", "CHOICES", "Any", "Outside"}
)


def check_name(name: object) -> str:
    """Return `name` if an input, step or coefficient may be called so."""
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,63}", name):
        raise ValueError(f"{name!r:.80} is not a name: use up to 64 letters, digits and _, a letter first")
    if name in RESERVED:
        raise ValueError(f"the name {name!r} is reserved; call it {name + '_'!r}")
    return name


def safe_name(text: str) -> str:
    """Turn any text, such as a column heading, into a valid name."""
    name = re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")[:60]
    if not name[:1].isalpha():
        name = f"x{name}"
    return f"{name}_" if name in RESERVED else name


def check_number(number: object) -> float:
    """Return `number` as a float if it is a finite real number."""
    if (
        isinstance(number, bool)
        or not isinstance(number, int | float)
        or not abs(number) <= sys.float_info.max
    ):
        raise ValueError(f"{number!r:.80} is not a finite number")
    return float(number)


def check(tree: object, depth: int = 0, *, comparison: bool = False) -> None:
    """Raise ValueError unless `tree` is made of whitelisted operators, names and finite numbers."""
    if depth > MAX_DEPTH:
        raise ValueError(f"an expression is nested more than {MAX_DEPTH} deep")
    if not isinstance(tree, list):
        if comparison:
            raise ValueError("'where' needs a comparison as its first operand")
        check_name(tree) if isinstance(tree, str) else check_number(tree)
        return
    operator, *operands = tree or [None]
    counts = dict.fromkeys(COMPARISONS, (2, 2)) if comparison else _OPERAND_COUNTS
    if not isinstance(operator, str) or operator not in counts:
        raise ValueError(f"the operator {operator!r:.80} is not one of {', '.join(counts)}")
    fewest, most = counts[operator]
    if not fewest <= len(operands) <= most:
        raise ValueError(f"the operator {operator!r} cannot take {len(operands)} operands")
    for position, operand in enumerate(operands):
        check(operand, depth + 1, comparison=operator == "where" and position == 0)


def nodes(tree: Tree) -> Iterator[Tree]:
    """Every node of `tree`, parents first."""
    yield tree
    if isinstance(tree, list):
        for operand in tree[1:]:
            yield from nodes(operand)


def names(tree: Tree) -> list[str]:
    """The names that `tree` uses, in order of first use."""
    return list(dict.fromkeys(node for node in nodes(tree) if isinstance(node, str)))


def substitute(tree: Tree, replacements: Mapping[str, Tree]) -> Tree:
    """`tree` with names replaced by numbers or other trees."""
    if isinstance(tree, list):
        return [tree[0], *(substitute(operand, replacements) for operand in tree[1:])]
    return replacements.get(tree, tree) if isinstance(tree, str) else tree


def apply(operator: str, operands: list[Any]) -> Any:
    """One operator on numbers or arrays."""
    if operator in _FOLDED:
        return reduce(_FOLDED[operator], operands)
    if operator == "where":
        return np.where(*operands)
    return np.isfinite(operands[0]) if operator == "finite" else UNARY[operator](operands[0])


def evaluate(tree: Tree, values: Mapping[str, Any]) -> Any:
    """The value of `tree` with numpy, where `values` holds a number or an array for each name."""
    if isinstance(tree, list):
        return apply(tree[0], [evaluate(operand, values) for operand in tree[1:]])
    return values[tree] if isinstance(tree, str) else float(tree)


def simplified(tree: Tree, numbers: Mapping[str, float]) -> Tree:
    """`tree` with names replaced by `numbers`, less what that settles: constant parts, and terms times 0."""
    if not isinstance(tree, list):
        return numbers.get(tree, tree) if isinstance(tree, str) else tree
    operator, operands = tree[0], [simplified(operand, numbers) for operand in tree[1:]]
    if operator in ("and", "or"):
        neutral, decisive = (TRUE, FALSE) if operator == "and" else (FALSE, TRUE)
        left = [operand for operand in operands if operand != neutral] or [neutral]
        return decisive if decisive in left else left[0] if len(left) == 1 else [operator, *left]
    if operator in (*COMPARISONS, "!=", "finite") and not names([operator, *operands]):
        with np.errstate(all="ignore"):
            return TRUE if evaluate([operator, *operands], {}) else FALSE
    if operator == "where" and operands[0] in (TRUE, FALSE):
        return operands[1] if operands[0] == TRUE else operands[2]
    if all(isinstance(operand, int | float) for operand in operands):
        with np.errstate(all="ignore"):
            number = float(evaluate([operator, *operands], {}))
        if math.isfinite(number):
            return number
    if operator == "*" and 0 in operands:
        return 0.0
    if operator == "+":
        operands = [operand for operand in operands if operand != 0]
    return operands[0] if operator == "+" and len(operands) == 1 else [operator, *operands]


def is_negative(tree: Tree) -> bool:
    """Whether `tree` is a number that prints with a minus sign."""
    return isinstance(tree, int | float) and math.copysign(1.0, tree) < 0
