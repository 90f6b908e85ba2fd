"""Write a table as CSV, TSV or xlsx, so that no text in it can act as a formula."""

import codecs
import sys
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fluxforms.outputs import save
from fluxforms.tables.cells import number_pattern
from fluxforms.tables.errors import TableError
from fluxforms.tables.table import Table

FORMATS = ("csv", "tsv", "xlsx")
_BATCH_ROWS = 50_000


def statuses(count: int, refused: NDArray[np.intp], reasons: Iterable[str]) -> pa.Array:
    """A column that says "ok", but for the reasons in the rows `refused`."""
    choices = np.zeros(count, dtype=np.intp)
    choices[refused] = np.arange(1, len(refused) + 1)
    return pa.array(["ok", *reasons]).take(choices)


def check_destination(table: Table, destination: str | PathLike[str]) -> str:
    """The format that this file name asks for; refuses the file that the table came from."""
    path = Path(destination)
    if table.origin.path and path.exists() and path.samefile(table.origin.path):
        raise TableError(f"{path} is the input: choose another name for the output")
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise TableError(f"{path}: the output's name must end in .csv, .tsv or .xlsx")
    return kind


def write_table(
    table: Table,
    destination: str | PathLike[str] | None = None,
    *,
    overwrite: bool = False,
    command: str = "write_table",
) -> None:
    """Write to a file in the format of its ending, or to standard output with the table's own separator.

    Without `overwrite`, only an unedited output of the same `command` is replaced.
    """
    if destination is None:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(_delimited(table, table.separator))
        sys.stdout.buffer.flush()
    else:
        parts = _parts(table, check_destination(table, destination))
        save(destination, parts, command, overwrite, table.wording("overwrite", ""))


def _parts(table: Table, kind: str) -> list[bytes]:
    if kind == "xlsx":
        from fluxforms.tables.workbook import workbook_bytes  # openpyxl is slow to load.

        return [workbook_bytes(table)]
    semicolons = table.separator == ";" or (table.separator == "\t" and table.decimal == ",")
    parts = _delimited(table, "\t" if kind == "tsv" else ";" if semicolons else ",")
    # Excel takes UTF-8 for the local code page unless it starts with this mark.
    return parts if all(map(bytes.isascii, parts)) else [codecs.BOM_UTF8, *parts]


def _delimited(table: Table, separator: str) -> list[bytes]:
    def lines(columns: list[pa.Array]) -> bytes:
        fields = [_fields(column, separator, table.decimal or ",") for column in columns]
        return _joined(pc.binary_join_element_wise(*fields, separator), "\n") + b"\n"

    batches = table.to_arrow().to_batches(_BATCH_ROWS)
    return [lines([pa.array([name]) for name in table.names]), *(lines(batch.columns) for batch in batches)]


def _fields(column: pa.Array, separator: str, decimal: str) -> pa.Array:
    cells = column.cast(pa.string()).fill_null("")
    if not pa.types.is_string(column.type):
        if decimal == ".":
            return cells
        cells = pc.replace_substring(cells, ".", decimal)
    # One pass over the whole column's bytes spares most columns the look at each cell.
    if not any(map(_joined(cells, "").__contains__, b'-+=@",;\t\r\n')):
        return cells
    active = pc.match_substring_regex(cells, r"^\s*[-+=@]\s*\S")
    if pc.any(active).as_py():
        active = pc.and_not(active, pc.match_substring_regex(cells, number_pattern(".,")))
        cells = pc.if_else(active, pc.binary_join_element_wise("'", cells, ""), cells)
    # A spreadsheet in another locale splits at its own separator, and would find a formula there.
    special = pc.match_substring_regex(cells, f'["\r\n\t;{separator}]|,\\s*[-+=@]')
    if pc.any(special).as_py():
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
        cells = pc.if_else(special, quoted, cells)
    return cells


def _joined(cells: pa.Array, separator: str) -> bytes:
    text = pc.binary_join(pa.ListArray.from_arrays([0, len(cells)], cells), separator)
    return text[0].as_buffer().to_pybytes()
