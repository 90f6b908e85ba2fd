"""A table as an xlsx workbook, in which each cell keeps its text and type."""

import io
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, Cell
from openpyxl.cell.rich_text import CellRichText

from fitting.headings import split_unit
from fluxforms.tables.errors import TableError
from fluxforms.tables.table import Table
from fluxforms.units import is_unit

_SHEET_ROWS = 1_048_576
_CELL_CHARACTERS = 32_767
_DIGITS = 15
# A spreadsheet reads _x000D_ as a line break, unless it is split between two runs of text.
_ESCAPE = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{4}_)")


def workbook_bytes(table: Table) -> bytes:
    _check_fit(table)
    book = Workbook(write_only=True)
    sheet = book.create_sheet("fluxforms")
    sheet.append([_text(sheet, name) for name in table.names])
    for row in zip(*(_cells(sheet, table, index) for index in range(len(table.names))), strict=True):
        sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _check_fit(table: Table) -> None:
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


def _cells(sheet: Any, table: Table, index: int) -> Iterator[Any]:
    origin, column = table.origin, table.columns[index]
    values = (value for chunk in column.chunks for value in chunk.to_pylist())
    if origin.sheet and index < len(origin.positions):
        position = origin.positions[index]
        rows = (origin.cells[number] for number in table.rows.tolist())
        return (_copy(sheet, row[position]) if position < len(row) else None for row in rows)
    if not pa.types.is_string(column.type):
        return values
    if index >= len(origin.positions) or not _holds_numbers(table, index):
        return (_text(sheet, value) for value in values)
    numbers = table.values(index).tolist()
    return (_text(sheet, value) if x != x else x for value, x in zip(values, numbers, strict=True))


def _holds_numbers(table: Table, index: int) -> bool:
    """Whether it is known to, or no cell would change as a number, as 007, 1.10 and 1E5 would."""
    name, numbers = table.names[index], table.values(index)
    if name in table.known_numeric or is_unit(split_unit(name)[1]):
        return True
    cells = table.trimmed(index).filter(~np.isnan(numbers)).to_pylist()
    return all(
        cell.replace(",", ".") in (repr(x), f"{x:.0f}") and (abs(x) < 10**_DIGITS or "e" in cell)
        for cell, x in zip(cells, numbers[~np.isnan(numbers)].tolist(), strict=True)
    )


def _text(sheet: Any, value: str | None) -> Cell | None:
    if not value:
        return None
    runs = _ESCAPE.split(value)
    cell = Cell(sheet, row=1, column=1, value=CellRichText(runs) if len(runs) > 1 else value)
    cell.data_type = "s"  # openpyxl would store text that starts with "=" as a formula.
    return cell


def _copy(sheet: Any, original: Any) -> Any:
    if original.value is None or (original.data_type == "n" and original.number_format == "General"):
        return original.value
    cell = Cell(sheet, row=1, column=1, value=original.value)
    cell.number_format = original.number_format
    if isinstance(original.value, str):
        cell.data_type = "e" if original.data_type == "e" else "s"
    return cell
