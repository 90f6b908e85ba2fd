"""Read CSV, TSV and xlsx as people save them: find the separator, the header and the decimal mark."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import chain, islice
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fluxforms.tables.table import Table, TableError, folded, number_pattern

MAX_BYTES = 1_000_000_000
MAX_COLUMNS = 1000
_TOP_ROWS = 100  # The header stands among these.
_LIVE_ROWS = 500  # More lists at once would set off Python's garbage collector.
_BATCH_ROWS = 10_000

_is_number = re.compile(number_pattern(".,")).match
_is_summary = re.compile(r"\s*((grand |sub)?totals?|sum|mean|average):?\s*$", re.IGNORECASE).match
_GROUPED_THOUSANDS = r"^\s*[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}\s*$"

Row = Sequence[str]


def read_table(
    source: str | PathLike[str] | bytes,
    *,
    name: str = "the table",
    expect: Iterable[str] = (),
    sheet: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
) -> Table:
    """Read a file, or the bytes of one that messages will call `name`.

    `expect` holds column names that help to find the header and the sheet. Empty rows and anything
    above the header are passed over; every other cell is kept as text.
    """
    path = None
    if isinstance(source, bytes):
        _check_size(len(source), name)
        data = source
    else:
        path, name = Path(source), str(source)
        _check_size(path.stat().st_size, name)
        data = path.read_bytes()
    wanted = {folded(column) for column in expect}
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError(f"{name} is an old or password-protected workbook: save it as plain .xlsx or CSV")
    if data.startswith(b"PK\x03\x04"):
        separator, rows = None, _workbook_rows(data, name, sheet, wanted)
    else:
        separator = _find_separator(data, name, encoding)
        rows = _text_rows(data, name, encoding, separator)
    table = _collect(rows, name, wanted, header_row, separator)
    return replace(table, decimal=decimal or _find_decimal(table), path=path)


def _check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise TableError(f"{name} holds {size / 1e6:,.0f} MB; the limit is {MAX_BYTES / 1e6:,.0f} MB")


def _text_rows(data: bytes, name: str, encoding: str, separator: str, strict: bool = True) -> Iterator[Row]:
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        # Strict, because an unclosed quote would otherwise swallow the rows below it.
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True, strict=strict)
        yield from reader
    except LookupError as error:
        raise TableError(str(error)) from None
    except UnicodeError:
        raise TableError(
            f"{name} is not {encoding.removesuffix('-sig')} text. Save it as 'CSV UTF-8' or xlsx, "
            "or name its encoding, as in --encoding cp1252 or --encoding utf-16"
        ) from None
    except csv.Error as error:
        raise TableError(
            f"{name}, line {reader.line_num}: {error}; a quotation mark here or above is not closed properly"
        ) from None


def _count_numbers(rows: Iterable[Row]) -> int:
    return sum(bool(_is_number(cell)) for row in rows for cell in row)


def _find_separator(data: bytes, name: str, encoding: str) -> str:
    """The separator that frees the most numbers. A comma loses ties, since it may be a decimal mark."""

    def score(separator: str) -> tuple[int, bool]:
        top = list(islice(_text_rows(data, name, encoding, separator, strict=False), _TOP_ROWS))
        return _count_numbers(top), separator == "," or any(len(row) > 1 for row in top)

    return max("\t;,", key=score)


def _workbook_rows(data: bytes, name: str, sheet: str | None, wanted: set[str]) -> Iterator[Row]:
    import openpyxl

    def rows(title: str) -> Iterator[Row]:
        # Some programs store a wrong extent, which would cut the sheet short.
        book[title].reset_dimensions()
        for row in book[title].iter_rows(values_only=True):
            yield ["" if value is None else str(value) for value in row]

    try:
        _check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()), name)
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        if sheet is None:
            visible = [page.title for page in book.worksheets if page.sheet_state == "visible"]
            tops = {title: list(islice(rows(title), _TOP_ROWS)) for title in visible}
            fits = {
                title: (
                    max((_header_score(row, wanted)[0] for row in top), default=0),
                    _count_numbers(top) > 0,
                )
                for title, top in tops.items()
            }
            titles = [title for title, fit in fits.items() if fit == max(fits.values())]
        else:
            titles = [page.title for page in book.worksheets if folded(page.title) == folded(sheet)]
        if len(titles) != 1:
            listed = ", ".join(map(repr, titles or book.sheetnames))
            raise TableError(f"{name}: say which sheet to read with --sheet, one of {listed}")
        yield from rows(titles[0])
    except TableError:
        raise
    except Exception as error:  # openpyxl lets the errors of its zip and XML layers through.
        raise TableError(f"{name} is not a readable .xlsx workbook ({error})") from error


def _header_score(row: Row, wanted: set[str]) -> tuple[int, int]:
    labels = [cell for cell in row if cell.strip() and not _is_number(cell)]
    return len(wanted.intersection(map(folded, labels))), len(labels)


def _find_header(top: list[Row], name: str, wanted: set[str]) -> int:
    """The number of the first row with the most wanted names, or else with the most labels."""
    scores = [_header_score(row, wanted) for row in top]
    if not any(labels for _, labels in scores):
        raise TableError(f"{name} has no row of column names" if _count_numbers(top) else f"{name} is empty")
    return scores.index(max(scores)) + 1


def _collect(
    rows: Iterator[Row], name: str, wanted: set[str], header_row: int | None, separator: str | None
) -> Table:
    top = list(islice(rows, _TOP_ROWS))
    if header_row is None:
        header_row = _find_header(top, name, wanted)
    elif not 1 <= header_row <= len(top):
        raise TableError(f"{name}: the header must be in rows 1 to {len(top)}, not in row {header_row}")
    header = [cell.strip() for cell in top[header_row - 1]]
    columns = _transpose(chain(top[header_row:], rows), len(header), name)
    filled = [pc.not_equal(pc.utf8_trim_whitespace(column), "") for column in columns]
    used = np.asarray(reduce(pc.or_, filled, pa.scalar(False))) if filled else np.zeros(0)
    if not used.any():
        raise TableError(f"{name} has no rows below its header (row {header_row})")
    kept = [i for i, mask in enumerate(filled) if any(header[i : i + 1]) or pc.any(mask).as_py()]
    if separator and kept[-1] >= len(header):
        # Unquoted decimal commas or text have shifted the cells: none in that row can be trusted.
        row = header_row + 1 + pc.index(filled[kept[-1]], True).as_py()
        raise TableError(
            f"{name}, row {row}: {kept[-1] + 1} cells under the {len(header)} names of row {header_row}. "
            f"Put quotes around cells that hold {separator!r}"
        )
    table = Table(
        source=name,
        names=tuple(header[i] if i < len(header) else "" for i in kept),
        columns=tuple(columns[i] if used.all() else columns[i].filter(used) for i in kept),
        rows=np.flatnonzero(used) + header_row + 1,
        separator=separator or ",",
    )
    _refuse_summary(table)
    return table


def _transpose(rows: Iterator[Row], width: int, name: str) -> list[pa.ChunkedArray]:
    batches = []
    while len(batch := _arrow_rows(islice(rows, _BATCH_ROWS))):
        edges = np.asarray(batch.offsets)
        starts, lengths = edges[:-1], np.diff(edges)
        width = max(width, lengths.max())
        if width > MAX_COLUMNS:
            raise TableError(f"{name} has {width:,} columns; the limit is {MAX_COLUMNS:,}")
        # Short rows are filled up with an empty cell, put at index 0.
        cells = pa.concat_arrays([pa.array([""]), batch.values])
        batches.append((len(batch), [cells.take((starts + i + 1) * (i < lengths)) for i in range(width)]))
    return [
        pa.chunked_array(
            [columns[i] if i < len(columns) else pa.repeat("", length) for length, columns in batches],
            pa.string(),
        )
        for i in range(width)
    ]


def _arrow_rows(rows: Iterator[Row]) -> pa.ListArray:
    groups = iter(lambda: list(islice(rows, _LIVE_ROWS)), [])
    row_type = pa.list_(pa.string())
    return pa.chunked_array([pa.array(group, row_type) for group in groups], row_type).combine_chunks()


def _refuse_summary(table: Table) -> None:
    """A last row of totals would pass for data, unless its label is an ordinary value of the column."""
    for column in table.columns:
        label = column[-1].as_py()
        if _is_summary(label) and pc.index(column, label).as_py() == len(table) - 1 > 0:
            raise TableError(f"{table.source}, row {table.rows[-1]}: {label!r} is a summary row. Remove it")


def _find_decimal(table: Table) -> str:
    """The mark that most cells use. Cells like 1,250 have no vote: they may be thousands."""
    commas = _count_decimals(table, ",")
    if not commas and table.separator != ";":
        return "."
    return "." if _count_decimals(table, ".") > commas else ","


def _count_decimals(table: Table, mark: str) -> int:
    count = 0
    for column in table.columns:
        cells = column.filter(pc.match_substring(column, mark))
        cells = cells.filter(pc.match_substring_regex(cells, number_pattern(mark)))
        count += len(cells) - pc.sum(pc.match_substring_regex(cells, _GROUPED_THOUSANDS), min_count=0).as_py()
    return count
