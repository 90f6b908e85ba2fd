"""An equation as one self-contained function in C, Fortran or Python."""

import textwrap

from equations.export.listing import Names, coefficients, comment, notes, plain, shortened
from equations.model import tree
from equations.model.domain import IS_SOUND, SOUND_IN_WORDS
from equations.model.record import Record
from equations.model.syntax import CALLS, Syntax
from equations.model.tree import Tree

_WIDTH = 100
_GIVES_NAN = "Outside the domain the function returns NaN."

_C = Syntax(
    CALLS
    | {"abs": "fabs({})", "pow": "pow({})", "min": "fmin({0}, {1})", "max": "fmax({0}, {1})"}
    | {"where": "({0} ? {1} : {2})", "finite": "isfinite({})"},
    infix={"and": "&&", "or": "||"},
)
_C_RESERVED = (
    r"auto|bool|case|char|const|default|do|double|enum|extern|false|goto|inline|int|long|register|restrict|"
    r"short|signed|sizeof|static|struct|switch|true|typedef|typeof|union|unsigned|void|volatile|asm|main|"
    r"linux|unix|NAN|INFINITY|HUGE\w*|MAXFLOAT|M_(E|PI\w*|[12]_\w*PI|LN\d+|LOG\d+E|SQRT\w+)|FP_\w+|MATH_\w+|"
    r"(a?(sin|cos|tan)h?|atan2|exp(2|m1)?|log(2|10|1p|b)?|cbrt|hypot|erfc?|[lt]?gamma|[jy][01n]|ceil|floor|"
    r"round|trunc|f(abs|min|max|mod|ma|dim)|remainder|pow|sqrt|finite|is(finite|nan|inf)|signgam)[fl]?"
)

_FORTRAN = Syntax(
    CALLS
    | {"min": "min({})", "max": "max({})", "where": "merge({1}, {2}, {0})", "finite": "ieee_is_finite({})"},
    infix={"pow": "**", "and": ".and.", "or": ".or.", "!=": "/="},
    number=lambda x: f"{x!r}_dp",
)
_FORTRAN_RESERVED = r"abs|sqrt|exp|log|tanh|min|max|merge|dp|real64|value|ieee_\w+"
_FORTRAN_STATEMENT = 15_000  # Well within the standard's 255 continuation lines.

_NUMPY = Syntax(
    {name: f"np.{call}" for name, call in CALLS.items()}
    | {"min": "np.minimum({0}, {1})", "max": "np.maximum({0}, {1})", "where": "np.where({0}, {1}, {2})"}
    | {"finite": "np.isfinite({})"},
    infix={"pow": " ** ", "and": "&", "or": "|"},
    grouped_logic=True,
)


def _wrapped(statement: str, indent: str, continuation: str = "") -> str:
    lines = textwrap.wrap(
        statement,
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=indent + "    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return f"{continuation}\n".join(lines)


def _steps_and_value(record: Record) -> list[tuple[str, Tree]]:
    return [*record.form.steps, ("value", record.form.result)]


def c_source(record: Record) -> str:
    """A C99 function of doubles."""
    names = Names(_C_RESERVED)
    function, inputs = names.fresh(record.name), [names[name] for name in record.form.input_names]
    definitions = [*coefficients(record), *_steps_and_value(record)]
    body = [
        *(f"if (!({_C.text(each.test, names)})) return NAN;" for each in record.domain.conditions()),
        "",
        *(f"const double {names[name]} = {_C.text(expression, names)};" for name, expression in definitions),
        f"return {_C.text(IS_SOUND)} ? value : NAN;",
    ]
    lines = [
        comment(
            notes(record, f"{_GIVES_NAN} Do not compile with -ffast-math, which drops that check."), "//"
        ),
        "#include <math.h>",
        "",
        _wrapped(f"double {function}({', '.join(f'double {name}' for name in inputs)})", ""),
        "{",
        *(_wrapped(statement, "    ") for statement in body),
        "}",
    ]
    return "\n".join(lines) + "\n"


def fortran_source(record: Record) -> str:
    """A Fortran 2008 module with one elemental function."""
    names = Names(_FORTRAN_RESERVED, any_case=True)
    function = names.fresh(record.name)
    module, inputs = names.fresh(f"{function}_module"), [names[name] for name in record.form.input_names]
    declarations = [f"real(dp), intent(in) :: {', '.join(inputs)}", "real(dp) :: value"]
    for name, number in coefficients(record):
        declarations.append(f"real(dp), parameter :: {names[name]} = {_FORTRAN.text(number, names)}")
    body = ["value = ieee_value(1.0_dp, ieee_quiet_nan)"]

    def length(expression: Tree) -> int:
        return len(_FORTRAN.text(expression, names))

    def text(expression: Tree) -> str:
        return _FORTRAN.text(shortened(expression, length, _FORTRAN_STATEMENT, set_aside), names)

    def set_aside(expression: Tree) -> str:
        key = f"#{len(names)}"
        names[key] = names.fresh("part")
        assign(names[key], expression)
        return key

    def assign(name: str, expression: Tree) -> None:
        is_test = isinstance(expression, list) and expression[0] in tree.COMPARISONS
        declarations.append(f"{'logical' if is_test else 'real(dp)'} :: {name}")
        body.append(f"{name} = {text(expression)}")

    for condition in record.domain.conditions():
        body.append(f"if (.not. ({text(condition.test)})) return")
    for name, expression in record.form.steps:
        assign(names[name], expression)
    result = names.fresh(record.form.output.name)
    assign(result, record.form.result)
    body.append(f"if ({_FORTRAN.text(IS_SOUND, {'value': result})}) value = {result}")
    lines = [
        comment(notes(record, _GIVES_NAN), "!"),
        f"module {module}",
        "  use, intrinsic :: iso_fortran_env, only: dp => real64",
        "  use, intrinsic :: ieee_arithmetic, only: ieee_is_finite, ieee_quiet_nan, ieee_value",
        "  implicit none",
        "  private",
        f"  public :: {function}",
        "contains",
        _wrapped(f"elemental function {function}({', '.join(inputs)}) result(value)", "  ", " &"),
        *(_wrapped(statement, "    ", " &") for statement in (*declarations, "", *body)),
        f"  end function {function}",
        f"end module {module}",
    ]
    return "\n".join(lines) + "\n"


def numpy_source(record: Record) -> str:
    """A Python function of numbers or arrays that needs only numpy."""
    names = Names("np|require|choices")
    function, parameters, body = names.fresh(record.name), [], []

    def require(condition: str, message: str) -> None:
        if len(line := f"    require({condition}, {message!r})") <= _WIDTH:
            body.append(line)
        else:
            body.extend(
                ["    require(", _wrapped(f"{condition},", " " * 8), f"        {message!r},", "    )"]
            )

    for variable in record.form.inputs:
        name = names[variable.name]
        parameters.append(name if variable.default is None else f"{name}={variable.default!r}")
        if variable.choices:
            indices = {choice.casefold(): index for index, choice in enumerate(variable.choices)}
            body.append(f"    choices = {indices!r}")
            body.append(f"    {name} = np.vectorize(choices.get)(np.char.lower({name}), -1)")
        else:
            body.append(f"    {name} = np.asarray({name}, dtype=float)")
    for condition in record.domain.conditions():
        require(_NUMPY.text(condition.test, names), plain(condition.requirement))
    body += ["", *(f"    {names[name]} = {number!r}" for name, number in coefficients(record))]
    for name, expression in _steps_and_value(record):
        text = _NUMPY.text(expression, names)
        statement = f"    {names[name]} = {text}"
        body.append(statement if len(statement) <= _WIDTH else _wrapped(f"{names[name]} = ({text})", "    "))
    require(_NUMPY.text(IS_SOUND), f"the result must be {SOUND_IN_WORDS}")
    lines = [
        comment(notes(record, "Outside the domain the function raises ValueError.", numbered=False), "#"),
        "import numpy as np",
        "\n",
        '@np.errstate(all="ignore")',
        f"def {function}({', '.join(parameters)}):",
        "    def require(condition, message):",
        "        if not np.all(condition):",
        "            raise ValueError(message)",
        "",
        *body,
        "    return value if np.ndim(value) else float(value)",
    ]
    return "\n".join(lines) + "\n"
