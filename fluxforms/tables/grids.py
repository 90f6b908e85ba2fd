"""A file's rows of text cells: from delimited text, from columns set apart by blanks, or from a workbook."""

import csv
import datetime
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from bs4.dammit import UnicodeDammit

from fluxforms.tables.errors import TableError

MAX_BYTES = 1_000_000_000
BLANKS = " "

# A unit in brackets belongs to the word before it.
_BRACKETS = r"\((?:[^()]|\([^()]{0,60}\)){0,60}\)|\[[^\]]{0,60}\]"
_WORD = re.compile(rf'"((?:[^"]|""){{0,999}})"|([^\s(\[]++\s*+(?:{_BRACKETS})(?!\S)|\S+)')

Row = Sequence[str]


@dataclass(frozen=True)
class Grid:
    """One way to see a file as rows. Each call of `rows` starts from the top, and skips no empty row."""

    rows: Callable[[], Iterator[Row]]
    separator: str | None = None
    text: bytes = b""
    encoding: str | None = None
    sheet: str | None = None
    is_hidden: bool = False
    cells: dict[int, Sequence[Any]] = field(default_factory=dict)


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise TableError(f"{name} holds {size / 1e6:,.0f} MB; the limit is {MAX_BYTES / 1e6:,.0f} MB")


def text_grids(data: bytes, name: str, encoding: str | None) -> list[Grid]:
    """The text split at each separator. A comma comes late, since it may be a decimal mark."""
    try:
        markup = data.decode(encoding).removeprefix("\ufeff") if encoding else data
    except (LookupError, UnicodeError) as error:
        raise TableError(f"{name} cannot be read as {encoding}: {error}") from None
    decoded = UnicodeDammit(markup or " ", user_encodings=["utf-8", "windows-1252"])  # type: ignore[arg-type]
    # The csv module streams from bytes without a copy at four bytes a character.
    text = (decoded.unicode_markup or "").encode()
    splitters = {separator: partial(_delimited_rows, text, name, separator) for separator in "\t;,"}
    splitters[BLANKS] = partial(_blank_separated_rows, text)
    return [Grid(rows, separator, text, decoded.original_encoding) for separator, rows in splitters.items()]


def _lines(text: bytes) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")


def _delimited_rows(text: bytes, name: str, separator: str) -> Iterator[Row]:
    # Strict, because an unclosed quote would otherwise swallow the rows below it.
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from reader
    except csv.Error as error:
        raise TableError(
            f"{name}, line {reader.line_num}: {error}; a quotation mark here or above is not closed properly"
        ) from None


def regular_columns(grid: Grid, skipped: int, width: int) -> list[pa.ChunkedArray] | None:
    """The rows below the first `skipped`, if each is one line of `width` cells: Arrow reads those faster."""
    text, names = grid.text, list(map(str, range(width)))
    if grid.separator in (None, BLANKS):
        return None
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(text),
            pyarrow.csv.ReadOptions(use_threads=False, skip_rows=skipped, column_names=names),
            pyarrow.csv.ParseOptions(delimiter=grid.separator),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    lines = text.count(b"\n") + (not text.endswith(b"\n"))
    # Arrow keeps the spaces before a cell, and passes over an unclosed quote.
    is_spaced = any(pc.any(pc.starts_with(cells, " ")).as_py() for cells in table.columns)
    return None if is_spaced or text.count(b'"') % 2 or skipped + len(table) != lines else table.columns


def _blank_separated_rows(text: bytes) -> Iterator[Row]:
    """The # of a comment stays on its first word. GROMACS's @ lines give way to the names that they hold."""
    top = list(takewhile(lambda line: line.startswith(("#", "@")), _lines(text)))
    lines = _lines(text)
    if names := _xvg_names("".join(top)):
        yield from ([] for _ in zip(top[1:], lines, strict=False))
        next(lines)
        yield names
    for line in lines:
        if "#" in line or "(" in line or "[" in line or '"' in line:
            glued = re.sub(r"^\s*#+\s*", "#", line)
            if glued.startswith("#"):  # numpy.savetxt writes blanks below a header typed with commas.
                glued = re.sub(r"[,;](?![^(\[]{0,60}[)\]])", " ", glued)
            yield [quoted.replace('""', '"') or word for quoted, word in _WORD.findall(glued)]
        else:
            yield line.split()


def _xvg_names(top: str) -> list[str]:
    labels = dict(re.findall(r'(?m)^@\s*([xy])axis\s+label\s+"(.*)"', top))
    legends = re.findall(r'(?m)^@\s*s[0-9]+\s+legend\s+"(.*)"', top)
    if not labels:
        return []
    # The y label lists each distinct unit once, in the order of the columns.
    units = re.findall(r"\([^()]*\)", labels.get("y", ""))
    if len(units) in (1, len(legends)):
        legends = [f"{legend} {units[i % len(units)]}" for i, legend in enumerate(legends)]
    return [labels.get("x", ""), *(legends or [labels.get("y", "")])]


def sheet_grids(data: bytes, name: str) -> list[Grid]:
    import openpyxl

    with _unreadable(name):
        check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()), name)
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    grids = []
    for sheet in book.worksheets:
        cells: dict[int, Sequence[Any]] = {}
        rows = partial(_sheet_rows, sheet, name, cells)
        grids.append(Grid(rows, sheet=sheet.title, is_hidden=sheet.sheet_state != "visible", cells=cells))
    return grids


@contextmanager
def _unreadable(name: str) -> Iterator[None]:
    try:
        yield
    except TableError:
        raise
    except Exception as error:  # openpyxl lets the errors of its zip and XML layers through.
        raise TableError(f"{name} is not a readable .xlsx workbook ({error})") from error


def _sheet_rows(sheet: Any, name: str, kept: dict[int, Sequence[Any]]) -> Iterator[Row]:
    with _unreadable(name):
        # Some programs store a wrong extent, which would cut the sheet short.
        sheet.reset_dimensions()
        for number, cells in enumerate(sheet.iter_rows(), 1):
            width = len(cells)
            while width and cells[width - 1].value is None:
                width -= 1
            if width:
                kept[number] = cells[:width]
            yield [_shown(cell) for cell in cells[:width]]


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    if isinstance(value, int) and not cell.number_format.strip("0"):
        return f"{value:0{len(cell.number_format)}}"  # An identifier such as 00007.
    return "" if value is None else str(value)
