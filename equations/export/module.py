"""The Python module of one equation, written from its record. Only validated names and numbers enter it."""

from equations.model.domain import IS_SOUND
from equations.model.form import Variable
from equations.model.program import Program, scalar_programs
from equations.model.record import Record
from equations.model.syntax import python_source
from equations.model.tree import Tree

_MATH = ("exp", "log", "pow", "sqrt", "tanh")
# Python takes about as long over this many nodes as it takes to load LLVM and compile a form.
_NODES_BEFORE_COMPILING = 20_000_000
# A smaller form is done before a call of machine code would have begun.
_FEWEST_COMPILED_NODES = 40

_MODULE = '''\
"""Generated from the record and the form of {name}. Do not edit: run `python -m equations.generate`."""

from math import {math}
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel
{choices}

{formulas}_kernel = Kernel({kernel})


def {function}({signature}) -> Any:
{docstring}    if {scalar_test} and outside in MODES:
        try:
            value = {call}
            if {is_sound}:
                return value
            if outside == "nan" and value != -inf:
                return nan
        except (ArithmeticError, ValueError):
            pass
    return _kernel.evaluator.evaluate(({names},), outside)
'''


def module_source(record: Record, function: str, docstring: str = "") -> str:
    """The module's text, with the public function called `function`."""
    form, selector, programs = record.form, record.domain.selector, scalar_programs(record)
    formulas = "".join(_definition(name, program) for name, program in programs.items())
    kernel = [f'"{record.name}"', *programs]
    if form.size >= _FEWEST_COMPILED_NODES and form.is_compilable:
        kernel.append(f"calls_before_compiling={_NODES_BEFORE_COMPILING // form.size}")
    call = f"_kernel.formula({', '.join(map(_as_float, form.inputs))})"
    if "at_defaults" in programs:
        given = ", ".join(_as_float(v) for v in form.inputs if v.default is None)
        usual = " and ".join(f"{name} == {default:.17g}" for name, default in form.defaults.items())
        call = f"_kernel.at_defaults({given}) if {usual} else {call}"
    parameters = (
        v.name + (": Any" if v.default is None else f": Any = {v.default:.17g}") for v in form.inputs
    )
    indices = {choice: float(k) for k, choice in enumerate(selector.choices)} if selector else {}
    return _MODULE.format(
        name=record.name,
        function=function,
        docstring=docstring,
        math=", ".join(sorted(["inf", "nan", *(name for name in _MATH if f"{name}(" in formulas)])),
        choices=f"\nCHOICES = {indices!r}\n" if indices else "",
        formulas=formulas,
        kernel=", ".join(kernel),
        call=call,
        is_sound=python_source(IS_SOUND),
        names=", ".join(form.input_names),
        signature=", ".join([*parameters, 'outside: Outside = "raise"']),
        scalar_test=" and ".join(map(_is_plain, form.inputs)),
    )


def _as_float(variable: Variable) -> str:
    return f"CHOICES[{variable.name}]" if variable.choices else f"float({variable.name})"


def _is_plain(variable: Variable) -> str:
    name = variable.name
    return f"type({name}) is str and {name} in CHOICES" if variable.choices else f"type({name}) in REAL"


def _definition(name: str, program: Program) -> str:
    """`Program.checking_state`, but leaving early."""
    refusal = "nan" if program.near == program.inside else f"-inf if {_in_lines(program.near)} else nan"
    return (
        f"def {name}({', '.join(f'{each}: float' for each in program.input_names)}) -> float:\n"
        f"    if not {_in_lines(program.inside)}:\n        return {refusal}\n"
        + "".join(f"    {step} = {python_source(expression)}\n" for step, expression in program.steps)
        + f"    return {python_source(program.result)}\n\n\n"
    )


def _in_lines(test: Tree) -> str:
    parts = test[1:] if isinstance(test, list) and test[0] == "and" else [test]
    return "(\n        " + "\n        and ".join(map(_bracketed, parts)) + "\n    )"


def _bracketed(test: Tree) -> str:
    return f"({python_source(test)})" if isinstance(test, list) and test[0] == "or" else python_source(test)
