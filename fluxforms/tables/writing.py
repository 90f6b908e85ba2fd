"""Write a table as CSV, TSV or xlsx, so that no text in it can act as a formula."""

import codecs
import io
import re
import sys
from os import PathLike
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from fluxforms.tables.table import Table, TableError, number_pattern

FORMATS = ("csv", "tsv", "xlsx")
_BATCH_ROWS = 50_000
_SHEET_ROWS = 1_048_576
_CELL_CHARACTERS = 32_767
# Identifiers such as 007, or longer than a spreadsheet's 15 digits, must stay text.
_is_identifier = re.compile(r"\s*(\+|0[0-9]|[0-9]{16,}\s*$|.*[eE][-+]?[0-9]{3})").match


def check_destination(table: Table, destination: str | PathLike[str]) -> str:
    """The format that this file name asks for; refuses the file that the table came from."""
    path = Path(destination)
    if table.path and path.exists() and path.samefile(table.path):
        raise TableError(f"{path} is the input: choose another name for the output")
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise TableError(f"{path}: the output's name must end in .csv, .tsv or .xlsx")
    return kind


def write_table(table: Table, destination: str | PathLike[str] | None = None) -> None:
    """Write to a file in the format of its ending, or to standard output with the table's own separator."""
    if destination is None:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(_delimited(table, table.separator))
        sys.stdout.buffer.flush()
    else:
        parts = _parts(table, check_destination(table, destination))
        with Path(destination).open("wb") as file:
            file.writelines(parts)


def _parts(table: Table, kind: str) -> list[bytes]:
    if kind == "xlsx":
        return [_workbook(table)]
    semicolons = table.separator == ";" or (table.separator == "\t" and table.decimal == ",")
    parts = _delimited(table, "\t" if kind == "tsv" else ";" if semicolons else ",")
    # Excel takes UTF-8 for the local code page unless it starts with this mark.
    return parts if all(map(bytes.isascii, parts)) else [codecs.BOM_UTF8, *parts]


def _delimited(table: Table, separator: str) -> list[bytes]:
    def lines(columns: list[pa.Array]) -> bytes:
        fields = [_fields(column, separator, table.decimal) for column in columns]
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


def _workbook(table: Table) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell

    if len(table) >= _SHEET_ROWS:
        raise TableError(f"{len(table):,} rows do not fit on a sheet: write CSV instead")
    header = pa.chunked_array([table.names])
    for name, column in [("header", header), *zip(table.names, table.columns, strict=True)]:
        unfit = pa.types.is_string(column.type) and (
            pc.max(pc.utf8_length(column)).as_py() > _CELL_CHARACTERS
            or any(ILLEGAL_CHARACTERS_RE.search(text) for text in column.drop_null().unique().to_pylist())
        )
        if unfit:
            raise TableError(
                f"{table.source}, {name!r}: xlsx cannot hold control characters or more than "
                f"{_CELL_CHARACTERS:,} characters in a cell. Write CSV instead"
            )
    book = Workbook(write_only=True)
    sheet = book.create_sheet("fluxforms")
    is_number = re.compile(number_pattern(table.decimal)).match

    def cell(value: str | float | None) -> Cell | float | None:
        if not isinstance(value, str):
            return value
        if is_number(value) and not _is_identifier(value):
            return float(value.replace(",", ".").replace("−", "-"))
        text = Cell(sheet, row=1, column=1, value=value)
        text.data_type = "s"  # openpyxl would store text that starts with "=" as a formula.
        return text if value else None

    sheet.append([cell(name) for name in table.names])
    for batch in table.to_arrow().to_batches(_BATCH_ROWS):
        for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            sheet.append([cell(value) for value in row])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
