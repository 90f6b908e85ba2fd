"""The instructions of one equation at one point, or at one in each lane."""

import math
import operator
from collections.abc import Callable, Sequence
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
    "and": operator.and_,
    "or": operator.or_,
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


def _value(code: Code, expression: tree.Tree, known: dict[str, Value], compact: bool) -> Value:
    if not isinstance(expression, list):
        return known[expression] if isinstance(expression, str) else code.constant(expression)
    name, last = expression[0], expression[-1]
    if name in tree.COMPARISONS or name == "!=":
        # A curved limit is compared twice, and worked out once.
        if (key := repr(last)) not in known:
            known[key] = _value(code, last, known, compact)
        return _value(code, expression[1], known, compact).compared(name, known[key])
    first, *rest = (_value(code, operand, known, compact) for operand in expression[1:])
    if name in _FOLDED:
        return reduce(_FOLDED[name], rest, first)
    if name == "finite":
        return first.library("fabs").compared("<", math.inf)
    if name == "where":
        return first.choose(*rest)
    if name == "neg":
        return -first
    if name == "pow" and last in _MULTIPLIED_OUT:
        return _integer_power(first, int(last))
    if code.vectorisable and name in _POLYNOMIALS:
        return _called(name, first, *rest) if compact else _POLYNOMIALS[name](first, *rest)
    return first.library("fabs" if name == "abs" else name, *rest)


def point(code: Code, program: Program, inputs: Sequence[Any]) -> Value:
    """The value at one point, from a double per input."""
    known = {name: Value(code, given) for name, given in zip(program.input_names, inputs, strict=True)}
    for name, step in program.steps:
        known[name] = _value(code, step, known, program.is_large)
    value = known["value"] = _value(code, program.result, known, compact=False)
    if not program.guard:
        return value
    test, otherwise = program.guard
    passes = _value(code, test, known, compact=False)
    if not isinstance(otherwise, list):
        return passes.choose(value, float(otherwise))
    # Most vectors have no point that fails, and skip working out what to give there.
    builder, before = code.builder, code.builder.block
    with builder.if_then(code.any(builder.not_(passes.ir)), likely=False):
        mixed, rarely = passes.choose(value, _value(code, otherwise, known, compact=False)), builder.block
    either = builder.phi(value.ir.type)
    either.add_incoming(value.ir, before)
    either.add_incoming(mixed.ir, rarely)
    return Value(code, either)
