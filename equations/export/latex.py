"""An equation, its coefficients and its domain as LaTeX that needs only amsmath."""

import re
from collections.abc import Iterator

from equations.export.listing import coefficients, comment, notes
from equations.model.record import Record

_RELATIONS = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_LINE_SYMBOLS = 55  # About what fits across a page.
_PER_ROW = 2
_ROWS_PER_BLOCK = 200  # TeX holds a whole alignment in memory.


def latex_source(record: Record) -> str:
    """`align*` blocks for the result and its steps, the coefficients in full, and the domain's limits."""
    from equations.export.formula import latex_lines, latex_of  # sympy is slow to load.

    definitions = [line for left, right in latex_lines(record.form) for line in _broken(f"{left} &= ", right)]
    values = [f"{latex_of(name)} &= {_number(number)}" for name, number in coefficients(record)]
    rows = [" & ".join(values[start : start + _PER_ROW]) for start in range(0, len(values), _PER_ROW)]
    limits: list[str] = []
    for limit in record.domain.limits:
        bound = latex_of(limit.bound)
        if record.domain.selector and limit.choice is not None:
            bound += rf" \quad \text{{if }} {latex_of(record.domain.selector.name)} = {limit.choice}"
        limits += _broken(f"{latex_of(limit.input)} &{_RELATIONS[limit.relation]} ", bound)
    lines = [comment(notes(record, r"Needs the package amsmath."), "%"), r"\begingroup\allowdisplaybreaks"]
    lines += _blocks("", definitions) + _blocks("with the coefficients", rows) + _blocks("valid for", limits)
    return "\n".join([*lines, r"\endgroup"]) + "\n"


def _number(number: float) -> str:
    """Every digit, where sympy would round the last."""
    digits, _, exponent = repr(number).partition("e")
    return rf"{digits} \times 10^{{{int(exponent)}}}" if exponent else digits


def _blocks(lead: str, rows: list[str]) -> list[str]:
    blocks = [
        "\\begin{align*}\n" + " \\\\\n".join(rows[start : start + _ROWS_PER_BLOCK]) + "\n\\end{align*}"
        for start in range(0, len(rows), _ROWS_PER_BLOCK)
    ]
    return [lead, *blocks] if lead and blocks else blocks


def _broken(start: str, formula: str) -> list[str]:
    """The formula in lines, cut before the signs of its outermost sum."""
    lines = [start]
    for position, term in enumerate(_terms(formula)):
        if position and _width(lines[-1] + term) > _LINE_SYMBOLS:
            lines.append(r"&\quad")
        lines[-1] += term
    return lines


def _terms(formula: str) -> Iterator[str]:
    depth = start = 0
    for mark in re.finditer(r"\\left\b|\\begin\b|\\right\b|\\end\b|[{}]| [-+] ", formula):
        depth += (mark[0] in (r"\left", r"\begin", "{")) - (mark[0] in (r"\right", r"\end", "}"))
        if depth == 0 and mark[0].startswith(" "):
            yield formula[start : mark.start()]
            start = mark.start()
    yield formula[start:]


def _width(formula: str) -> int:
    return len(
        re.sub(r"\\left|\\right|\\frac|[{}_^& ]", "", re.sub(r"\\(?!left|right|frac)\w+", "x", formula))
    )
