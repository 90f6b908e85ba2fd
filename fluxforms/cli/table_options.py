"""The options of every command that reads a table. The reader itself loads only when one is read."""

import argparse
import sys
from collections.abc import Iterable
from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fluxforms.tables import Table


def add_table_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that `open_table` reads; `dict(args.column)` is the mapping for `Table.pick`."""
    group = parser.add_argument_group("reading a table (CSV, TSV or xlsx)")
    group.add_argument(
        "--column",
        action="append",
        default=[],
        type=assignment,
        metavar="NAME=COLUMN",
        help="the table's own name for a quantity, as in rho=Rho_reduced; may be repeated",
    )
    group.add_argument("--sheet", help="the sheet of a workbook (default: the one with the columns)")
    group.add_argument("--header-row", type=int, metavar="N", help="the row of names (default: found)")
    group.add_argument("--decimal", choices=".,", metavar="MARK", help="'.' or ',' (default: found)")
    group.add_argument("--encoding", default="utf-8-sig", help="of a text file (default: UTF-8)")


def add_overwrite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--overwrite", action="store_true", help="replace a file that is not this command's own output"
    )


def assignment(word: str) -> tuple[str, str]:
    """Split NAME=VALUE, as an argparse type."""
    name, _, value = word.partition("=")
    if not name.strip() or not value.strip():
        raise argparse.ArgumentTypeError(f"{word!r} is not of the form NAME=VALUE")
    return name.strip(), value.strip()


def open_table(path: str | PathLike[str], args: argparse.Namespace, expect: Iterable[str] = ()) -> "Table":
    """Read the file, or standard input for "-". `expect` names the columns that the command will pick."""
    from fluxforms.tables import read_table

    return read_table(
        sys.stdin.buffer.read() if str(path) == "-" else path,
        name="standard input",
        expect=[*expect, *dict(args.column).values()],
        sheet=args.sheet,
        header_row=args.header_row,
        decimal=args.decimal,
        encoding=args.encoding,
    )


def open_measurements(path: str | PathLike[str], args: argparse.Namespace, expect: Iterable[str]) -> "Table":
    """A table to fit to. Of a campaign's table, only the rows that gave a result."""
    from fluxforms.tables.samples import with_results

    whole = open_table(path, args, expect)
    if len(table := with_results(whole)) < len(whole):
        print(f"Left out {len(whole) - len(table):,} rows whose status is not ok", file=sys.stderr)
    return table
