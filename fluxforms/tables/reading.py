"""Read a table as people and programs save it. Where two readings are plausible, ask."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fitting.headings import folded
from fluxforms.tables.cells import is_number
from fluxforms.tables.checks import find_decimal, refuse_summary
from fluxforms.tables.errors import TableError, Wording, as_keyword, listed
from fluxforms.tables.grids import BLANKS, Grid, Row, check_size, regular_columns, sheet_grids, text_grids
from fluxforms.tables.layout import MAX_COLUMNS, Layout
from fluxforms.tables.table import Origin, Table
from fluxforms.tables.wanted import Wanted

MAX_CELLS = 200_000_000
_LIVE_ROWS = 500  # More lists at once would set off Python's garbage collector.
_BATCH_ROWS = 10_000

Numbers = NDArray[np.int64]


def read_table(
    source: str | PathLike[str] | bytes,
    *,
    name: str = "the table",
    expect: Iterable[str | Wanted] = (),
    sheet: str | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    ignore: Iterable[str] = (),
    wording: Wording = as_keyword,
) -> Table:
    """Read a file, or the bytes of one that messages will call `name`.

    `expect` holds the quantities by which the header and the sheet are found. Empty rows, comments and
    titles are passed over; every other cell is kept as text.
    """
    path = None
    if isinstance(source, bytes):
        check_size(len(source), name)
        data = source
    else:
        path, name = Path(source), str(source)
        check_size(path.stat().st_size, name)
        data = path.read_bytes()
    wanted = [Wanted(quantity) if isinstance(quantity, str) else quantity for quantity in expect]
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise TableError(f"{name} is an old or password-protected workbook: save it as plain .xlsx or CSV")
    if data.startswith(b"PK\x03\x04"):
        layout = _choose_sheet(sheet_grids(data, name), name, sheet, wanted, header_row, wording)
    else:
        layout = max(
            (Layout.of(grid, wanted, header_row) for grid in text_grids(data, name, encoding)), key=_fit
        )
    del data
    _check_header(layout, name, wording)
    table = _collect(layout, name)
    ignored = frozenset(map(table.heading, ignore))
    read = [i for i in layout.named_in(table.names).values() if is_number(table.columns[i][0].as_py())]
    read = (
        read if len(read) > 1 else [i for i, cells in enumerate(table.columns) if is_number(cells[0].as_py())]
    )
    decimal = decimal or find_decimal(table, read)
    if layout.grid.separator == BLANKS or len(table.names) == 1:
        table = replace(table, separator=";" if decimal == "," else ",")
    table = replace(
        table, decimal=decimal, origin=replace(table.origin, path=path), wording=wording, ignored=ignored
    )
    refuse_summary(table, read)
    return table


def _fit(layout: Layout) -> tuple[bool, int, bool, int, bool]:
    """How well a separator splits the text. Blanks come last, since they also stand inside cells."""
    numbers, is_delimited = layout.count_of_numbers, layout.grid.separator != BLANKS
    return numbers > 0, len(layout.named_in(layout.names)), is_delimited, numbers, len(layout.names) > 1


def _choose_sheet(
    grids: list[Grid],
    name: str,
    sheet: str | None,
    wanted: list[Wanted],
    header_row: int | None,
    wording: Wording,
) -> Layout:
    """The only visible sheet that has all the required quantities, or else the only one with numbers."""
    if sheet is not None:
        layouts = [Layout.of(g, wanted, header_row) for g in grids if folded(g.sheet or "") == folded(sheet)]
    else:
        visible = [Layout.of(grid, wanted, header_row) for grid in grids if not grid.is_hidden]
        filled = [layout for layout in visible if layout.count_of_numbers]
        required = {quantity.name for quantity in wanted if quantity.need == "required"}
        named = [x for x in filled if (found := x.named_in(x.names)) and required <= found.keys()]
        layouts = (
            named or filled or [layout for layout in visible if layout.top or layout.fault] or visible[:1]
        )
    if len(layouts) != 1:
        titles = [grid.sheet or "" for grid in [layout.grid for layout in layouts] or grids]
        raise TableError(
            f"{name}: say which sheet to read, one of {listed(titles)}, "
            f"as in {wording('sheet', ''.join(titles[:1]))}"
        )
    return layouts[0]


def _check_header(layout: Layout, name: str, wording: Wording) -> None:
    if layout.fault:
        raise layout.fault
    if layout.header_row is None:
        if layout.chosen_row is not None:
            raise TableError(f"{name}: row {layout.chosen_row} holds no names")
        raise TableError(f"{name} has no row of column names" if layout.top else f"{name} is empty")
    if other := layout.other_table():
        raise TableError(
            f"{name} holds two tables, at rows {other} and {layout.header_row}. Keep one, or read only the "
            f"second with {wording('header_row', str(layout.header_row))}"
        )


def _collect(layout: Layout, name: str) -> Table:
    columns, rows = _regular_body(layout) or _any_body(layout, name)
    names, grid = layout.names + [""] * (len(columns) - len(layout.names)), layout.grid
    positions = tuple(i for i, cells in enumerate(columns) if names[i] or pc.any(_filled(cells)).as_py())
    return Table(
        source=name,
        names=tuple(names[i] for i in positions),
        columns=tuple(columns[i] for i in positions),
        rows=rows,
        separator=grid.separator or ",",
        origin=Origin(None, grid.sheet, grid.encoding, layout.header_row or 1, positions, grid.cells),
    )


def _regular_body(layout: Layout) -> tuple[list[pa.ChunkedArray], Numbers] | None:
    """What `_any_body` gives, for a table with no ragged row, empty row or comment."""
    first, width = min(layout.body, default=0), len(layout.names)
    if not first or width > MAX_COLUMNS or not (columns := regular_columns(layout.grid, first - 1, width)):
        return None
    is_regular = (
        [cells[0].as_py() for cells in columns] == layout.body[first]
        and width * len(columns[0]) <= MAX_CELLS
        and any(pc.all(_filled(cells)).as_py() for cells in columns)
        and not pc.any(pc.starts_with(columns[0], "# ")).as_py()
    )
    return (columns, first + np.arange(len(columns[0]))) if is_regular else None


def _any_body(layout: Layout, name: str) -> tuple[list[pa.ChunkedArray], Numbers]:
    """The columns below the header, and the number of each row."""
    batches: list[list[pa.Array]] = []
    row_numbers: list[Numbers] = []
    width, count = len(layout.names), 0
    for numbers, rows in _batches(layout):
        kept = _data_rows(rows, numbers, layout, name)
        if not kept.all():
            numbers, rows = numbers[kept], rows.filter(kept)
        if len(rows):
            batches.append(_transposed(rows, numbers, layout, name))
            row_numbers.append(numbers)
            width, count = max(width, len(batches[-1])), count + len(rows)
        if width > MAX_COLUMNS or width * count > MAX_CELLS:
            raise TableError(
                f"{name} is too large: the limit is {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
            )
    if not count:
        raise TableError(f"{name} has no rows below its header (row {layout.header_row})")
    empty = pa.repeat("", _BATCH_ROWS)
    columns = [
        pa.chunked_array([batch[i] if i < len(batch) else empty[: len(batch[0])] for batch in batches])
        for i in range(width)
    ]
    return columns, np.concatenate(row_numbers)


def _batches(layout: Layout) -> Iterator[tuple[Numbers, pa.ListArray]]:
    """The rows below the header, with their numbers."""
    yield np.array([*layout.body], dtype=np.int64), _arrow_rows(iter(layout.body.values()))
    first = max(layout.top) + 1
    while len(rows := _arrow_rows(islice(layout.rest, _BATCH_ROWS))):
        yield np.arange(first, first + len(rows)), rows
        first += len(rows)


def _arrow_rows(rows: Iterator[Row]) -> pa.ListArray:
    groups = iter(lambda: list(islice(rows, _LIVE_ROWS)), [])
    row_type = pa.list_(pa.string())
    return pa.chunked_array([pa.array(group, row_type) for group in groups], row_type).combine_chunks()


def _filled(cells: pa.Array) -> pa.Array:
    return pc.and_not(pc.not_equal(cells, ""), pc.utf8_is_space(cells))


def _data_rows(rows: pa.ListArray, numbers: Numbers, layout: Layout, name: str) -> NDArray[np.bool_]:
    """Which rows are neither empty nor comments."""
    joined = pc.binary_join(rows, "")
    kept = np.array(pc.and_not(_filled(joined), pc.equal(joined, "```")))  # The end of a pasted block.
    for index in np.flatnonzero(np.asarray(pc.starts_with(joined, "#"))):
        row = rows[index].as_py()
        # Among delimited cells, "#7" may be a sample's name.
        if layout.grid.separator == BLANKS or (row[0].startswith("# ") and not any(map(is_number, row))):
            kept[index] = False
            named, header = layout.named_in(row), layout.named_in(layout.names)
            if named and named != header and named.keys() >= header.keys():
                raise _second_table(name, numbers[index])
    return kept


def _transposed(rows: pa.ListArray, numbers: Numbers, layout: Layout, name: str) -> list[pa.Array]:
    edges = np.asarray(rows.offsets)
    starts, lengths = edges[:-1], np.diff(edges)
    # Short rows are filled up with an empty cell, put at index 0.
    cells = pa.concat_arrays([pa.array([""]), rows.values])
    width, separator = len(layout.names), layout.grid.separator
    columns = [
        cells.take((starts + i + 1) * (i < lengths)) for i in range(min(lengths.max(), MAX_COLUMNS + 1))
    ]
    # Unquoted decimal commas, text or a gap have shifted the cells: none in that row can be trusted.
    shifted = lengths != width if separator == BLANKS else np.zeros(len(rows), dtype=bool)
    for column in columns[width:] if separator else ():
        shifted |= np.asarray(_filled(column))
    if shifted.any() and len(columns) <= MAX_COLUMNS:
        index = int(shifted.argmax())
        raise _misfit(rows[index].as_py(), numbers[index], layout, name)
    return columns


def _misfit(row: Sequence[str], number: int, layout: Layout, name: str) -> TableError:
    if layout.named_in(row) and not any(map(is_number, row)):
        return _second_table(name, number)
    separator = "blanks" if layout.grid.separator == BLANKS else repr(layout.grid.separator)
    return TableError(
        f"{name}, row {number}: {len(row)} cells under the {len(layout.names)} names of row "
        f"{layout.header_row}. Give each cell a name, and put quotes around any that holds {separator}"
    )


def _second_table(name: str, number: int) -> TableError:
    return TableError(f"{name}, row {number} starts a second table. Keep one table in a file or sheet")
