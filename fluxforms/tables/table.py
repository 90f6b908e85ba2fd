"""A table as its author wrote it: every cell is text until a column is asked for as numbers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fitting.headings import error_columns, folded, split_unit
from fluxforms.tables.cells import GROUPED, matching, number_pattern, parsed
from fluxforms.tables.errors import TableError, Wording, as_keyword, listed
from fluxforms.tables.wanted import Match, Wanted

_MARK_NAMES = {".": "point", ",": "comma"}
_LIKE_A_NUMBER = r"^[<>~≈]?\s*[-+−]?[.,]?[0-9][0-9.,'  ]*([eE][-+]?[0-9]+)?\s*(%|(±|\+/-).*|\([0-9]+\))?$"


@dataclass(frozen=True)
class Origin:
    """Where in its file a table stood. A workbook's `cells`, by row number, keep their types and formats."""

    path: Path | None = None
    sheet: str | None = None
    encoding: str | None = None
    header_row: int = 1
    positions: tuple[int, ...] = ()
    cells: Mapping[int, Sequence[Any]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns, each of text from the file or of numbers added since.

    Attributes:
        rows: Where each row stands in the file, counted as a spreadsheet counts.
        decimal: None if no cell shows which mark it is.
        ignored: Columns that are passed through, and never taken for a quantity.
        known_numeric: Columns whose cells are numbers, however they are written.
    """

    source: str
    names: tuple[str, ...]
    columns: tuple[pa.ChunkedArray, ...]
    rows: NDArray[np.int64]
    separator: str = ","
    decimal: str | None = "."
    origin: Origin = Origin()
    wording: Wording = as_keyword
    ignored: frozenset[str] = frozenset()
    known_numeric: frozenset[str] = frozenset()
    _parsed: dict[int, NDArray[np.float64]] = field(default_factory=dict, init=False, repr=False)

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, name: str) -> bool:
        return bool(self._called(name))

    def heading(self, name: str) -> str:
        """The heading that the user means by this name, which may lack its letter case and unit."""
        return self.names[self._index(name)]

    def text(self, name: str) -> list[str]:
        """One column's cells, without the spaces around them."""
        return self.trimmed(self._index(name)).to_pylist()

    def numbers(self, name: str) -> NDArray[np.float64]:
        """One column as finite numbers; the first cell that is anything else is an error."""
        values = self.values(index := self._index(name))
        if not len(bad := np.flatnonzero(np.isnan(values))):
            return values.copy()
        others = f" (the first of {len(bad)} such cells in this column)" if len(bad) > 1 else ""
        raise TableError(
            f"{self.source}, row {self.rows[bad[0]]}, column {self.names[index]!r}: "
            f"{self._fault(self.trimmed(index)[bad[0]].as_py())}{others}"
        )

    def values(self, index: int) -> NDArray[np.float64]:
        """The column at this position, with NaN for each cell that is not a number."""
        if index not in self._parsed:
            cells = self.trimmed(index)
            self._parsed[index] = parsed(cells, self.decimal or ",")
            if self.decimal is None:
                self._parsed[index][matching(cells, GROUPED)] = np.nan
        return self._parsed[index]

    def trimmed(self, index: int) -> pa.ChunkedArray:
        return pc.utf8_trim_whitespace(self.columns[index].cast(pa.string()).fill_null(""))

    def pick(
        self, names: Sequence[str], mapping: Mapping[str, str] | None = None, optional: Iterable[str] = ()
    ) -> dict[str, NDArray[np.float64]]:
        """The numeric columns `names`, and those of `optional` that exist.

        `mapping` gives the table's own name for any of them, as in {"rho": "Rho_reduced"}.
        """
        wanted = [*map(Wanted, names), *(Wanted(name, "defaulted") for name in optional)]
        return {name: self.numbers(heading) for name, heading in self.locate(wanted, mapping).items()}

    def locate(self, wanted: Sequence[Wanted], mapping: Mapping[str, str] | None = None) -> dict[str, str]:
        """The heading of each quantity that the table has. Where that is in doubt, it is an error."""
        found = {meant(key, wanted): self.heading(name) for key, name in (mapping or {}).items()}
        for certainty in (Match.EXACT, Match.SPELLING):
            for quantity in (quantity for quantity in wanted if quantity.name not in found):
                rivals = [name for name in self.unused(found) if quantity.match(name) == certainty]
                if len(rivals) > 1:
                    raise TableError(
                        f"{self.source} has several columns that could be {quantity.name}: {listed(rivals)}. "
                        + (self._ask_for(quantity, rivals[0]) if len(set(rivals)) > 1 else "Rename one")
                    )
                if rivals:
                    found[quantity.name] = rivals[0]
        found |= self._in_other_case([quantity for quantity in wanted if quantity.name not in found], found)
        for quantity in wanted:
            if quantity.name not in found and quantity.need != "optional":
                self._refuse_missing(quantity, found)
        if len(set(found.values())) < len(found):
            raise TableError(f"{self.source}: a column can be named only once")
        return {quantity.name: found[quantity.name] for quantity in wanted if quantity.name in found}

    def unused(self, found: Mapping[str, str]) -> list[str]:
        """The headings that are neither ignored nor among those `found`."""
        return [
            name for name in self.names if name and name not in self.ignored and name not in found.values()
        ]

    def numeric_names(self) -> list[str]:
        """The named columns in which half of the filled cells or more were meant as numbers."""

        def is_numeric(cells: pa.ChunkedArray) -> bool:
            return 2 * matching(cells, _LIKE_A_NUMBER).sum() >= max(matching(cells, ".").sum(), 1)

        free = self.unused({})
        return [name for i, name in enumerate(self.names) if name in free and is_numeric(self.trimmed(i))]

    def account(self, found: Mapping[str, str]) -> str:
        """One line on what was read, for the user to check."""
        origin = self.origin
        source = self.source + f", sheet {origin.sheet!r}" * bool(origin.sheet)
        source += f", as {origin.encoding}" * (origin.encoding not in (None, "utf-8"))
        skipped = self.rows[-1] - len(self) - 1
        parts = [
            f"read {len(self):,} row{'s' * (len(self) > 1)} of {source}, headed by row {origin.header_row}"
            + f", skipping {skipped:,}" * bool(skipped),
            "decimal comma" * (self.decimal == ","),
            ", ".join(f"{name} is {heading[:40]!r}" for name, heading in found.items()),
        ]
        if unused := [name for name in self.names if name and name not in found.values()]:
            parts.append(f"not used: {listed(unused, 12)}")
        return "; ".join(filter(None, parts))

    def where(self, kept: NDArray[np.bool_]) -> "Table":
        """The table with only these rows."""
        return replace(
            self, columns=tuple(cells.filter(kept) for cells in self.columns), rows=self.rows[kept]
        )

    def with_columns(
        self, added: Mapping[str, NDArray | Sequence[str]], numeric: Iterable[str] = ()
    ) -> "Table":
        """This table with more columns on the right. NaN is an empty cell; a name in use gets a suffix.

        `numeric` names columns of the file that a workbook is to hold as numbers.
        """
        names, columns = list(self.names), list(self.columns)
        for wanted, values in added.items():
            name, copy = wanted, 1
            while folded(name) in map(folded, names):
                copy += 1
                name = f"{wanted}_{copy}"
            names.append(name)
            columns.append(pa.chunked_array(pa.array(values, from_pandas=True)))
        known = self.known_numeric.union(numeric)
        return replace(self, names=tuple(names), columns=tuple(columns), known_numeric=known)

    def to_arrow(self) -> pa.Table:
        """The table for display; Streamlit shows it as it is, and `.to_pandas()` converts it."""
        return pa.table(list(self.columns), names=list(self.names))

    def _in_other_case(self, missing: Sequence[Wanted], found: Mapping[str, str]) -> dict[str, str]:
        """A letter in the other case names a quantity only if no other column of numbers is left over."""
        letters = {
            quantity.name: name
            for quantity in missing
            for name in self.unused(found)
            if quantity.need == "required" and quantity.match(name) == Match.OTHER_CASE
        }
        if not letters:
            return {}
        left = set(self.unused({**found, **letters})) - error_columns(self.names)
        return letters if left.isdisjoint(self.numeric_names()) else {}

    def _refuse_missing(self, quantity: Wanted, found: Mapping[str, str]) -> None:
        errors = error_columns(self.names)
        alike = [name for name in self.unused(found) if name not in errors and quantity.resembles(name)]
        if quantity.need == "defaulted" and alike:
            raise TableError(
                f"{self.source}: the column {alike[0]!r} may be {quantity.name}. If it is, give "
                f"{self.wording('column', f'{quantity.name}={alike[0]}')}; "
                f"if not, {self.wording('ignore', alike[0])}"
            )
        if quantity.need == "required":
            cause = f"its columns are {listed(list(self.names))}"
            for name in alike:
                if quantity.match(name) == Match.OTHER_CASE:
                    cause = f"{name!r} differs in letter case, and may be another quantity"
                elif quantity.match(name) == Match.OTHER_UNIT:
                    cause = f"{name!r} is not in {_expected_unit(quantity)}"
            raise TableError(
                f"{self.source} has no column {quantity.name!r}; {cause}. {self._ask_for(quantity, 'NAME')}"
            )

    def _ask_for(self, quantity: Wanted, example: str) -> str:
        return f"Say which to use, as in {self.wording('column', f'{quantity.name}={example}')}"

    def _called(self, name: str) -> list[int]:
        if name in self.names:
            return [index for index, own in enumerate(self.names) if own == name]
        stems = [split_unit(own)[0] for own in self.names]
        for names, fold in ((stems, str), (self.names, folded), (stems, folded)):
            if indices := [index for index, own in enumerate(names) if fold(own) == fold(name)]:
                return indices
        return []

    def _index(self, name: str) -> int:
        matches = self._called(name)
        if not matches:
            raise TableError(f"{self.source} has no column {name!r}; its columns are {listed([*self.names])}")
        if len(matches) > 1:
            twins = listed([self.names[index] for index in matches])
            raise TableError(f"{self.source} has several columns that could be {name!r}: {twins}. Rename one")
        return matches[0]

    def _fault(self, cell: str) -> str:
        if not cell:
            return "the cell is empty"
        if cell in self.names:
            return f"{cell!r} starts a second table. Keep one table in a file or sheet"
        mark = "," if "," in cell else "."
        way_out = f"Remove thousands separators, or give {self.wording('decimal', mark)}"
        if re.match(GROUPED, cell) and self.decimal is None:
            return (
                f"{cell!r} is ambiguous: its {_MARK_NAMES[mark]} may set off decimals or thousands. {way_out}"
            )
        if mark in cell and self.decimal not in (None, mark) and re.match(number_pattern(mark), cell):
            return f"{cell!r} has a {_MARK_NAMES[mark]}, which is not this table's decimal mark. {way_out}"
        if re.fullmatch(r"[-+−]?[0-9]{1,3}([.,'\s][0-9]{3})+([.,][0-9]+)?", cell):
            return f"{cell!r} has thousands separators. Remove them"
        return f"{cell[:40]!r} is not a finite number"


def meant(key: str, wanted: Sequence[Wanted]) -> str:
    """The quantity that the user means by this word."""
    names = [quantity.name for quantity in wanted]
    alike = [key] if key in names else [name for name in names if folded(name) == folded(key)]
    if len(alike) != 1:
        raise TableError(f"{key!r} is not one of {', '.join(names)}")
    return alike[0]


def _expected_unit(quantity: Wanted) -> str:
    if quantity.units:
        return f"a known unit like {quantity.units[0]}"
    return next((unit for _, unit in map(split_unit, quantity.headings) if unit), "reduced units")
