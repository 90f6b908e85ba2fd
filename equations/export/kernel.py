"""The Python module of one equation, written from its record. Only validated names and numbers enter it."""

from itertools import groupby

from equations.model.form import Variable
from equations.model.program import Program
from equations.model.record import Record
from equations.model.syntax import python_source

_MATH = ("exp", "log", "pow", "sqrt", "tanh")
# Python takes about as long over this many nodes as it takes to load LLVM and compile a form.
_NODES_BEFORE_COMPILING = 20_000_000
# A smaller form is done before a call of machine code would have begun.
_FEWEST_COMPILED_NODES = 100

_MODULE = '''\
"""Generated from the record and the form of {name}. Do not edit: run `python -m equations.generate`."""

{counting_import}from math import {math}
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside, {hooks}
{constants}

{formulas}def {function}({signature}) -> Any:
{docstring}    if {scalar_test} and outside in MODES:
        try:
            value = {call}
            if 0.0 <= value < inf:
                return value
            if outside == "nan":
                return nan
        except (ArithmeticError, ValueError):
            pass
    return evaluate("{name}", ({names},), outside)
'''


def scalar_programs(record: Record) -> dict[str, Program]:
    """The module's functions of floats, by name. Each gives NaN outside the domain."""
    programs = {"formula": Program.of(record)}
    defaults = {v.name: v.default for v in record.form.inputs if v.default is not None}
    if defaults and not record.form.is_large:
        programs["at_defaults"] = Program.of(record, defaults)
    return programs


def kernel_source(record: Record, function: str, docstring: str = "") -> str:
    """The module's text, with the public function called `function`."""
    form, selector, programs = record.form, record.domain.selector, scalar_programs(record)
    counts = form.size >= _FEWEST_COMPILED_NODES and form.is_compilable
    switch = f'    if not _calls_left():\n        compile_scalars("{record.name}")\n' * counts
    formulas = "".join(_definition(name, program, switch) for name, program in programs.items())
    constants = ""
    if selector:
        constants += f"\nCHOICES = { ({choice: float(k) for k, choice in enumerate(selector.choices)})!r}\n"
    if counts:
        constants += f"\n_calls_left = count({_NODES_BEFORE_COMPILING // form.size}, -1).__next__\n"
    call = f"formula({', '.join(map(_as_float, form.inputs))})"
    if "at_defaults" in programs:
        given = ", ".join(_as_float(v) for v in form.inputs if v.default is None)
        usual = " and ".join(f"{v.name} == {v.default:.17g}" for v in form.inputs if v.default is not None)
        call = f"at_defaults({given}) if {usual} else {call}"
    parameters = (
        v.name + (": Any" if v.default is None else f": Any = {v.default:.17g}") for v in form.inputs
    )
    return _MODULE.format(
        name=record.name,
        function=function,
        docstring=docstring,
        counting_import="from itertools import count\n" * counts,
        math=", ".join(sorted(["inf", "nan", *(name for name in _MATH if f"{name}(" in formulas)])),
        hooks="compile_scalars, " * counts + "evaluate",
        constants=constants,
        formulas=formulas,
        call=call,
        names=", ".join(form.input_names),
        signature=", ".join([*parameters, 'outside: Outside = "raise"']),
        scalar_test=" and ".join(map(_is_plain, form.inputs)),
    )


def _as_float(variable: Variable) -> str:
    return f"CHOICES[{variable.name}]" if variable.choices else f"float({variable.name})"


def _is_plain(variable: Variable) -> str:
    name = variable.name
    return f"type({name}) is str and {name} in CHOICES" if variable.choices else f"type({name}) in REAL"


def _definition(name: str, program: Program, first_lines: str) -> str:
    conditions = []
    for selected, group in groupby(program.conditions, key=lambda pair: pair[0]):
        own = [python_source(condition) for _, condition in group]
        conditions += [f"(not {python_source(selected)} or ({' and '.join(own)}))"] if selected else own
    domain = "\n        and ".join(conditions) or "True"
    return (
        f"def {name}({', '.join(f'{each}: float' for each in program.input_names)}) -> float:\n"
        f"{first_lines}    if not (\n        {domain}\n    ):\n        return nan\n"
        + "".join(f"    {step} = {python_source(expression)}\n" for step, expression in program.steps)
        + f"    return {python_source(program.result)}\n\n\n"
    )
