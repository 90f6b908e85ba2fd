"""Where the table stands among a grid's first rows: its header, its row of units, and what is above."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, zip_longest

from fitting.headings import split_unit
from fluxforms.tables.cells import is_number
from fluxforms.tables.errors import TableError
from fluxforms.tables.grids import BLANKS, Grid, Row
from fluxforms.tables.wanted import Match, Wanted, is_no_unit
from fluxforms.units import is_unit

_TOP_ROWS = 100
MAX_COLUMNS = 1000

_has_letter = re.compile(r"[^\W\deE]|\b[eE]\b").search


@dataclass
class Layout:
    """A grid's first rows that are not empty, by their numbers. `rest` goes on below them."""

    grid: Grid
    wanted: Sequence[Wanted]
    top: dict[int, Row]
    rest: Iterator[Row]
    fault: TableError | None
    chosen_row: int | None

    @classmethod
    def of(cls, grid: Grid, wanted: Sequence[Wanted], header_row: int | None) -> "Layout":
        rest, top, fault = grid.rows(), {}, None
        filled = ((number, row) for number, row in enumerate(rest, 1) if any(map(str.strip, row)))
        try:
            for number, row in filled:
                if number >= (header_row or 0):
                    top[number] = row
                if len(top) == _TOP_ROWS:
                    break
        except TableError as error:  # It counts only if this grid is the one that is read.
            fault = error
        return cls(grid, wanted, top, rest, fault, header_row)

    @cached_property
    def header_row(self) -> int | None:
        """The row that names the most wanted quantities; of several, the first with numbers below it."""
        if self.chosen_row is not None:
            return self.chosen_row if self.chosen_row in self.top else None
        named = {n: len(self.named_in(row)) for n, row in self.top.items() if _labels(row)}
        most = max(named.values(), default=0)

        def likeness(number: int) -> tuple[bool, ...] | tuple[bool, bool, int]:
            row, heads = self.top[number], bool(self._numbers_below(number))
            return (heads,) if most else (heads, not _numbers(row), len(_labels(row)))

        return max((number for number in named if named[number] == most), key=likeness, default=None)

    @cached_property
    def names(self) -> list[str]:
        """The headings, each with any unit from the row below."""
        if self.header_row is None:
            return []
        names = _names(self.top[self.header_row])
        if (below := self._units_row(self.header_row)) is None:
            return names
        units = [_unbracketed(cell) for cell in _names(self.top[below])]
        return [
            name if is_no_unit(unit) or split_unit(name)[1] == unit else f"{name} ({unit})"
            for name, unit in zip_longest(names, units[: len(names)], fillvalue="")
        ]

    @cached_property
    def body(self) -> dict[int, Row]:
        """The rows of `top` below the header and the units."""
        start = self.header_row and (self._units_row(self.header_row) or self.header_row)
        return {number: row for number, row in self.top.items() if start and number > start}

    @cached_property
    def count_of_numbers(self) -> int:
        """In the rows that fit under the header."""
        width, exactly = len(self.names), self.grid.separator == BLANKS
        rows = (
            row for row in self.body.values() if not any(row[width:]) and (len(row) == width or not exactly)
        )
        return sum(len(_numbers(row)) for row in rows)

    def named_in(self, row: Row) -> dict[str, int]:
        """The position of each wanted quantity that this row names."""
        labels = [(i, name) for i, name in enumerate(_names(row)) if name and not is_number(name)]
        return {w.name: i for w in self.wanted for i, name in labels if w.match(name) > Match.NONE}

    def other_table(self) -> int | None:
        """A row above the header that belongs to a table too, and would be lost."""
        first = next((_numbers(row) for row in self.body.values() if _numbers(row)), set())
        # A comment may be a header, but its numbers are not data.
        above = {
            n: row
            for n, row in self.top.items()
            if n < (self.header_row or 0) and not (row[0].startswith("#") and _numbers(row))
        }
        for number, row in above.items():
            if self.named_in(self.names):
                below = {i for later in above if later > number for i in _numbers(above[later])}
                is_header = not _numbers(row) and not below.isdisjoint(self.named_in(row).values())
            else:
                is_header = len(self._numbers_below(number)) > 1
            is_data = first and first <= _numbers(row) and (len(first) > 1 or not _labels(row))
            if is_header or is_data:
                return number
        return None

    def _next(self, number: int) -> int | None:
        return next((later for later in self.top if later > number), None)

    def _numbers_below(self, number: int) -> set[int]:
        """The positions of this row's labels that have a number directly below, or below their units."""
        below = self._next(self._units_row(number) or number)
        if below is None or (self.grid.separator == BLANKS and self.top[below][0].startswith("#")):
            return set()
        return _labels(self.top[number]) & _numbers(self.top[below])

    def _units_row(self, header: int) -> int | None:
        """The next row, if it has a unit, or nothing, above each wanted number; without names, above any."""
        below = self._next(header)
        after = below and self._next(below)
        if not below or not after:
            return None
        row, named = _names(self.top[below]), self.named_in(self.top[header])
        numeric = _numbers(self.top[after])
        filled = {i for i in numeric if i < len(row) and row[i]}
        checked = filled & {*named.values()} or filled
        cells = [row[i] for i in checked if row[i] != "1"]
        if any(is_number(cell) and cell != "1" for cell in row) or len(self.named_in(row)) > len(named) // 2:
            return None
        # Most letters are a unit of something, so a row of them is a row of names.
        if all(len(cell) == 1 and cell.isalpha() and cell not in "KCF" for cell in cells):
            return None
        is_units = all(cell != _unbracketed(cell) or is_no_unit(cell) or is_unit(cell) for cell in cells)
        return below if is_units else None


def _names(row: Row) -> list[str]:
    """A row as headings, without the # of a comment."""
    names = [cell.strip() for cell in islice(row, MAX_COLUMNS + 1)]
    return [re.sub(r"^#+\s*+(?!of\b|$)", "", name) for name in names[:1]] + names[1:]


def _unbracketed(cell: str) -> str:
    return cell[1:-1].strip() if cell[:1] + cell[-1:] in ("()", "[]") else cell


def _numbers(row: Row) -> set[int]:
    return {i for i, cell in enumerate(islice(row, MAX_COLUMNS)) if is_number(cell)}


def _labels(row: Row) -> set[int]:
    return {i for i, cell in enumerate(islice(row, MAX_COLUMNS)) if _has_letter(cell) and not is_number(cell)}
