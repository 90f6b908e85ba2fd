"""The instructions of one equation at one point, or at one in each lane."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from typing import Any

from llvmlite import ir

from equations.model import tree
from equations.model.program import Program
from equations.runtime.native import elementary
from equations.runtime.native.arithmetic import Code, Value

_MULTIPLIED_OUT = range(-64, 65)
_FOLDED: dict[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "min": lambda a, b: (a.compared("<", b) | a.is_nan()).choose(a, b),
    "max": lambda a, b: (a.compared(">", b) | a.is_nan()).choose(a, b),
}
_POLYNOMIALS: dict[str, Callable[..., Value]] = {
    "exp": elementary.exp,
    "log": elementary.log,
    "pow": elementary.power,
    "tanh": elementary.tanh,
}


def _integer_power(base: Value, exponent: int) -> Value:
    if exponent < 0:
        return 1.0 / _integer_power(base, -exponent)
    if exponent < 2:
        return base if exponent else base.alike(1.0)
    root = _integer_power(base, exponent // 2)
    return root * root * base if exponent % 2 else root * root


def _called(name: str, *operands: Value) -> Value:
    """Through a function of its own: a network's hundred copies would take half a minute to compile."""
    code, kind = operands[0].code, operands[0].ir.type
    module, label = code.builder.module, f"fluxforms_{name}_{code.lanes}"
    if label not in module.globals:
        function = ir.Function(module, ir.FunctionType(kind, [kind] * len(operands)), label)
        function.linkage = "internal"
        function.attributes.add("noinline")
        inner = replace(code, builder=ir.IRBuilder(function.append_basic_block()))
        inner.builder.ret(_POLYNOMIALS[name](*(Value(inner, given) for given in function.args)).ir)
    return Value(code, code.builder.call(module.globals[label], [operand.ir for operand in operands]))


def _value(code: Code, expression: tree.Tree, known: Mapping[str, Value], compact: bool = False) -> Value:
    if not isinstance(expression, list):
        return known[expression] if isinstance(expression, str) else code.constant(expression)
    name, last = expression[0], expression[-1]
    first, *rest = (_value(code, operand, known, compact) for operand in expression[1:])
    if name in _FOLDED:
        return reduce(_FOLDED[name], rest, first)
    if name in tree.COMPARISONS:
        return first.compared(name, *rest)
    if name == "where":
        return first.choose(*rest)
    if name == "neg":
        return -first
    if name == "pow" and last in _MULTIPLIED_OUT:
        return _integer_power(first, int(last))
    if code.vectorisable and name in _POLYNOMIALS:
        return _called(name, first, *rest) if compact else _POLYNOMIALS[name](first, *rest)
    return first.library("fabs" if name == "abs" else name, *rest)


def point(code: Code, program: Program, inputs: Sequence[Any], checked: bool) -> Value:
    """The value at one point, from a double per input. If `checked`, it is NaN where it is refused."""
    known = {name: Value(code, given) for name, given in zip(program.input_names, inputs, strict=True)}
    for name, step in program.steps:
        known[name] = _value(code, step, known, program.is_large)
    value = _value(code, program.result, known)
    if not checked:
        return value
    good = value.compared(">=", 0.0) & value.compared("<", math.inf)
    for selected, condition in program.conditions:
        holds = _value(code, condition, known)
        if selected:
            holds = holds | Value(code, code.builder.not_(_value(code, selected, known).ir))
        good = good & holds
    return good.choose(value, math.nan)
