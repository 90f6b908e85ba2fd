"""The options of every command that reads a table. The reader itself loads only when one is read."""

import argparse
import shlex
import sys
from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fluxforms.tables import Table, Wanted


def add_table_options(parser: argparse.ArgumentParser) -> None:
    """Add the options that `open_table` reads; `dict(args.column)` is the mapping for `Table.locate`."""
    group = parser.add_argument_group("reading a table (text or xlsx)")
    group.add_argument(
        "--column",
        action="append",
        default=[],
        type=assignment,
        metavar="NAME=COLUMN",
        help="the table's own name for a quantity, as in rho=Rho_reduced; may be repeated",
    )
    group.add_argument(
        "--ignore",
        action="append",
        default=[],
        metavar="COLUMN",
        help="a column not to read; may be repeated",
    )
    group.add_argument("--sheet", help="the sheet of a workbook (default: the only one with the columns)")
    group.add_argument("--header-row", type=int, metavar="N", help="the row of names (default: found)")
    group.add_argument("--decimal", choices=".,", metavar="MARK", help="'.' or ',' (default: found)")
    group.add_argument("--encoding", help="of a text file (default: UTF-8, UTF-16 or Windows-1252)")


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


def tell(args: argparse.Namespace, message: str) -> None:
    """A remark beside the command's result."""
    print(f"fluxforms {args.command}: {message}", file=sys.stderr)


def as_flag(option: str, value: str) -> str:
    quoted = f"'{value}'" if option == "decimal" else value and shlex.quote(value)
    return f"--{option.replace('_', '-')} {quoted}".rstrip()


def open_table(path: str | PathLike[str], args: argparse.Namespace, wanted: Sequence["Wanted"]) -> "Table":
    """Read the file, or standard input for "-". `wanted` holds what the command will look for."""
    from fluxforms.tables import Wanted, read_table

    renamed = {name.casefold() for name, _ in args.column}
    return read_table(
        sys.stdin.buffer.read() if str(path) == "-" else path,
        name="standard input",
        expect=[
            *(quantity for quantity in wanted if quantity.name.casefold() not in renamed),
            *(Wanted(column, units=None) for _, column in args.column),
        ],
        sheet=args.sheet,
        header_row=args.header_row,
        decimal=args.decimal,
        encoding=args.encoding,
        ignore=args.ignore,
        wording=as_flag,
    )


def open_measurements(
    path: str | PathLike[str], args: argparse.Namespace, wanted: Sequence["Wanted"]
) -> "Table":
    """A table to fit to. Of a campaign's table, only the rows that gave a result."""
    from fluxforms.tables.samples import with_results

    whole = open_table(path, args, wanted)
    if len(table := with_results(whole)) < len(whole):
        print(f"Left out {len(whole) - len(table):,} rows whose status is not ok", file=sys.stderr)
    return table
