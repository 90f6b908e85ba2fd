"""`fluxforms export`: an equation as LaTeX, C, Fortran, Python or an Excel formula."""

import argparse
import sys
from pathlib import Path

from equations.export import LANGUAGES
from equations.export.excel import excel_workbook
from equations.registry import find
from fluxforms.cli.table_options import add_overwrite
from fluxforms.outputs import save


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("equation", help="a name from `fluxforms list`, or the path of a record")
    parser.add_argument("language", type=str.lower, choices=LANGUAGES)
    parser.add_argument(
        "-o", "--output", type=Path, help="a file to write; with excel, a name in .xlsx gives a workbook"
    )
    add_overwrite(parser)


def run(args: argparse.Namespace) -> int:
    equation = find(args.equation)
    output, record = args.output, Path(args.equation)
    if output and output.exists() and record.exists() and output.samefile(record):
        raise ValueError(f"{output} is the record itself: choose another name for the output")
    if output and output.suffix.lower() == ".xlsx":
        if args.language != "excel":
            raise ValueError(f"a workbook cannot hold {args.language}: export excel, or choose another name")
        content = excel_workbook(equation.record)
    else:
        content = equation.export(args.language).encode()
    if output:
        save(output, content, "fluxforms export", args.overwrite)
    else:
        sys.stdout.buffer.write(content)
    return 0
