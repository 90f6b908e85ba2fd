"""Writes the kernels and the reference page from the forms and records: `python -m equations.generate`."""

import argparse
import json
import sys
import textwrap
from pathlib import Path

from equations import forms
from equations.export.module import module_source
from equations.export.reference_page import reference_page
from equations.model.atomic import write_whole
from equations.model.record import RECORDS, Record
from equations.model.syntax import python_source

GENERATED = Path(__file__).with_name("generated")
REFERENCE = Path(__file__).parents[1] / "docs" / "reference.md"
_LARGEST_PRINTED_FORM = 120
_WIDTH = 106


def _docstring(record: Record) -> str:
    form = record.form
    if form.size <= _LARGEST_PRINTED_FORM:
        definitions = (*form.steps, (form.output.name, form.result))
        formula = [f"{name} = {python_source(expression)}" for name, expression in definitions]
    else:
        formula = [
            f"The formula, with {len(record.coefficients)} coefficients: catalog[{record.name!r}].latex"
        ]
    example = ", ".join(repr(v.argument(record.example[v.name])) for v in form.inputs)
    sections = [
        [f"{record.title}."],
        formula,
        [f"{variable.name}: {variable.meaning}" for variable in form.inputs]
        + ['outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"']
        + [f"Returns {form.output.name}: {form.output.meaning}"],
        ["Domain:", *(f"  {line}" for line in record.domain.describe())],
        ["Accuracy:", *(f"  {line}" for line in record.describe_accuracy())],
        [f"Source: {record.source}"],
        [f">>> round({record.name}({example}), 5)", repr(round(float(record.predict(record.example)), 5))],
    ]
    text = "\n\n".join(
        "\n".join(textwrap.fill(line, _WIDTH, subsequent_indent="    ") for line in lines)
        for lines in sections
    )
    escaped = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    return textwrap.indent(f'"""{escaped}\n"""\n', "    ")


def render() -> dict[Path, str]:
    """The text that each record and generated module should have. A record's form is copied from its code."""
    files, records, names = {}, [], sorted(path.stem for path in RECORDS.glob("*.json"))
    for name in names:
        path = RECORDS / f"{name}.json"
        if name not in forms.builders():
            raise ValueError(f"{path} has no form: add a function {name} to a module of equations/forms")
        form = forms.builders()[name]()
        record = Record.from_json(json.loads(path.read_bytes()) | {"name": name, "form": form.to_json()})
        records.append(record)
        files[path] = record.dumps()
        files[GENERATED / f"{name}.py"] = module_source(record, name, _docstring(record))
    files[GENERATED / "__init__.py"] = (
        '"""Generated from the records. Do not edit: run `python -m equations.generate`."""\n\n'
        + "".join(f"from equations.generated.{name} import {name}\n" for name in names)
        + "\n__all__ = [\n"
        + "".join(f'    "{name}",\n' for name in names)
        + "]\n"
    )
    files[REFERENCE] = reference_page(records)
    return files


def outdated() -> dict[Path, str | None]:
    """The files that differ from what they should be, with their right text; None for one that should go."""
    files = render()
    changes: dict[Path, str | None] = {
        path: text for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text
    }
    return changes | dict.fromkeys(set(GENERATED.glob("*.py")) - set(files))


def update() -> None:
    """Bring every file up to date. Unchanged ones are not touched, which keeps numba's cache of them."""
    for path, text in outdated().items():
        if text is None:
            path.unlink()
        else:
            path.parent.mkdir(exist_ok=True)
            write_whole(path, text)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if a file is out of date")
    if not parser.parse_args().check:
        update()
    elif stale := outdated():
        sys.exit(f"out of date: {', '.join(path.name for path in stale)}; run python -m equations.generate")
