"""docs/reference.md: every equation with its formula, domain, band and source, written from the records."""

from collections.abc import Iterable

from equations.export.formula import latex_lines
from equations.model.record import Record

_HEAD = """\
# Equation reference

<!-- Generated from the records. Do not edit: run `python -m equations.generate`. -->

All quantities are in reduced units. [Using the equations](equations.md) explains calls, domains and bands.

| Function | Gives | Coefficients |
|---|---|---|
"""


def reference_page(records: Iterable[Record]) -> str:
    records = list(records)
    rows = (
        f"| [`{record.form.call(record.name)}`](#{record.name}) | {record.title} | {_count(record)} |\n"
        for record in records
    )
    return _HEAD + "".join(rows) + "".join(map(_section, records))


def _count(record: Record) -> str:
    fixed = len(record.form.fixed)
    return f"{len(record.coefficients) - fixed:,}" + (f", and {fixed:,} of other equations" if fixed else "")


def _bullets(heading: str, lines: Iterable[str]) -> str:
    return f"{heading}:\n\n" + "\n".join(f"- {line}" for line in lines)


def _section(record: Record) -> str:
    form = record.form
    parts = [f"## {record.name}", f"{record.title}. Source: {record.source}."]
    if not form.is_large:
        parts += [f"```math\n{left} = {right}\n```" for left, right in latex_lines(form)]
    parts += [
        f"The coefficients stand in [its record](../equations/records/{record.name}.json).",
        _bullets("Quantities", (f"`{v.name}`: {v.meaning}" for v in (*form.inputs, form.output))),
        _bullets("Domain", (f"`{line}`" for line in record.domain.describe())),
        _bullets(f"95 % band, from {record.band.basis}", record.band.describe()),
        _bullets("Accuracy", record.describe_accuracy()),
    ]
    return "\n" + "\n\n".join(parts) + "\n"
