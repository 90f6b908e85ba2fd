"""Exact derivatives of a form by its coefficients or inputs, in one reverse pass over its trees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np

from equations.model import tree
from equations.model.form import Form
from equations.model.tree import Floats, Tree


@dataclass(slots=True)
class _Node:
    value: Any
    varies: bool
    operator: str = ""
    operands: list["_Node"] = field(default_factory=list)
    adjoint: Any = None


def _partial(node: _Node, position: int) -> Any:
    """The derivative of a node by one of its operands."""
    values = [operand.value for operand in node.operands]
    x = values[position]
    match node.operator, position:
        case "-", 0:
            return 1.0
        case ("-", 1) | ("neg", _):
            return -1.0
        case "*", _:
            return reduce(np.multiply, values[:position] + values[position + 1 :])
        case "/", _:
            return np.divide(-node.value if position else 1.0, values[1])
        case "pow", 0:
            return values[1] * np.power(x, values[1] - 1)
        case "pow", 1:
            return np.where(values[0] == 0, 0.0, node.value * np.log(values[0]))
        case "where", _:
            return values[0] == (position == 1)
        case (("min" | "max"), _):
            return x == node.value
        case "abs", _:
            return np.sign(x)
        case "sqrt", _:
            return 0.5 / node.value
        case "exp", _:
            return node.value
        case "log", _:
            return np.divide(1.0, x)
        case "tanh", _:
            return 1 - node.value**2
    raise ValueError(f"no derivative is defined for {node.operator}")


def jacobian(form: Form, values: Mapping[str, Any], by: Sequence[str]) -> tuple[Floats, Floats]:
    """The form's value per row, and its derivative by each name in `by` as a column."""
    wanted = set(by)
    named = {name: _Node(value, name in wanted) for name, value in values.items()}
    tape: list[_Node] = []

    def record(expression: Tree) -> _Node:
        if not isinstance(expression, list):
            return named[expression] if isinstance(expression, str) else _Node(float(expression), False)
        operator, operands = expression[0], [record(operand) for operand in expression[1:]]
        varies = operator not in tree.COMPARISONS and any(operand.varies for operand in operands)
        node = _Node(
            tree.apply(operator, [operand.value for operand in operands]), varies, operator, operands
        )
        if varies:
            tape.append(node)
        return node

    with np.errstate(all="ignore"):
        for name, expression in form.steps:
            named[name] = record(expression)
        result = record(form.result)
        shape = np.broadcast_shapes(*map(np.shape, values.values()))
        derivatives = np.empty((len(by), *shape))
        for careful in (False, True):
            for node in (*tape, *named.values()):
                node.adjoint = None
            result.adjoint = 1.0
            _propagate(tape, careful)
            for column, name in enumerate(by):
                derivatives[column] = 0.0 if named[name].adjoint is None else named[name].adjoint
            if not np.isnan(derivatives).any():
                break
    return np.broadcast_to(result.value, shape), np.moveaxis(derivatives, 0, -1)


def _propagate(tape: list[_Node], careful: bool) -> None:
    """If `careful`, which takes twice as long, a branch that is not taken has no say even where it is NaN."""
    for node in reversed(tape):
        if node.adjoint is None:  # A step that the result does not use.
            continue
        for position, operand in enumerate(node.operands):
            if operand.varies:
                share = node.adjoint if node.operator == "+" else node.adjoint * _partial(node, position)
                if careful:
                    share = np.where(node.adjoint == 0, 0.0, share)
                operand.adjoint = share if operand.adjoint is None else operand.adjoint + share
