"""What only a whole table shows: its decimal mark, and rows that sum up the others."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fluxforms.tables.cells import GROUPED, is_number, matching, number_pattern
from fluxforms.tables.errors import TableError
from fluxforms.tables.table import Table

_SUMMARY = (
    r"(?i)^\s*((grand |sub ?)?totals?|sum|mean|average|avg|median|count"
    r"|s\.?d|std|st(d|andard)?[. ]*dev(iation)?|summe|gesamt|mittelwert|moyenne|somme|promedio)"
    r"[.:]?( values?| of .*| \(.*\))?\s*$"
)
_is_extreme = re.compile(r"(?i)\s*(min|max)(imum)?[.:]?\s*$").match
_LAST_ROWS = 8


def find_decimal(table: Table, read: Sequence[int]) -> str | None:
    """The mark that most cells use, or None if it is in doubt. Cells like 1,250 have no vote.

    They do settle it where two or more columns are `read`, and all their cells have three decimals.
    """
    commas = _votes(table, ",")
    if commas or table.separator == ";":
        points = _votes(table, ".")
        if commas or points:
            return "." if points > commas else ","
    for mark in ",.".replace(table.separator, "") if len(read) > 1 else "":
        fixed = rf"^\s*[-+−]?[0-9]+[{mark}][0-9]{{3}}\s*$"
        if all(
            re.match(fixed, table.columns[i][0].as_py()) and matching(table.columns[i], fixed).all()
            for i in read
        ):
            return mark
    return None if table.separator == ";" else "."


def _votes(table: Table, mark: str) -> int:
    count = 0
    for column in table.columns:
        cells = column.filter(pc.match_substring(column, mark))
        cells = cells.filter(pc.match_substring_regex(cells, number_pattern(mark)))
        count += len(cells) - int(matching(cells, GROUPED).sum())
    return count


def refuse_summary(table: Table, read: Sequence[int]) -> None:
    """A row of totals or means would pass for data. It is known by its label, or by its numbers."""
    for index, (name, column) in enumerate(zip(table.names, table.columns, strict=True)):
        if name not in table.ignored and (row := _first_summary(column)) > 0:
            raise TableError(
                f"{table.source}, row {table.rows[row]}: {column[row].as_py()!r} is a summary row. Remove it"
                + f"; if it is data, give {table.wording('ignore', name)}" * bool(name and index not in read)
            )
    for row in range(max(3, len(table) - _LAST_ROWS), len(table)):
        if _sums_up(table, row, read):
            raise TableError(
                f"{table.source}, row {table.rows[row]} is a summary row: it holds the sums, means or "
                "extremes of the rows above. Remove it"
            )


def _first_summary(column: pa.ChunkedArray) -> int:
    """Its position, or -1. At 0, such labels are the column's ordinary values."""
    # One look at the bytes spares a column of numbers the search in each cell.
    if not any(
        bytes(chunk.buffers()[2] or b"").translate(None, b"0123456789+-.,eE ") for chunk in column.chunks
    ):
        return -1
    return pc.index(pc.match_substring_regex(column, _SUMMARY), True).as_py()


def _sums_up(table: Table, row: int, read: Sequence[int]) -> bool:
    cells = [column[row].as_py() for column in table.columns]
    numeric = sorted((i for i, cell in enumerate(cells) if is_number(cell)), key=lambda i: i not in read)
    # By chance a row can be the mean of the others, or the sum in one column; then it is not set apart.
    is_apart = table.rows[row] > table.rows[row - 1] + 1
    summaries: list[Callable[[Any], Any]] = [np.sum] if is_apart or len(numeric) > 1 else []
    summaries += [np.mean] if is_apart else []
    summaries += [np.min, np.max] if any(map(_is_extreme, cells)) else []

    def agrees(index: int) -> bool:
        values = table.values(index)
        last_digit = Decimal(cells[index].strip().replace(",", ".").replace("−", "-")).as_tuple().exponent
        size = abs(values[row])
        tolerance = min(0.5 * float(f"1e{last_digit}"), 0.01 * size) + 1e-9 * size
        return any(abs(summary(values[:row]) - values[row]) <= tolerance for summary in summaries)

    def is_new(index: int) -> bool:
        return table.values(index)[row] not in table.values(index)[:row]

    return all(map(agrees, numeric)) and (np.min in summaries or any(map(is_new, numeric))) and bool(numeric)
