"""A table as its author wrote it: every cell is text until a column is asked for as numbers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_MARK_NAMES = {".": "point", ",": "comma"}


class TableError(ValueError):
    """A table cannot be read or written; the message says where and why."""


def number_pattern(marks: str) -> str:
    """A regular expression for a whole cell that is a number with one of these decimal marks."""
    return rf"^\s*[-+−]?([0-9]+[{marks}]?[0-9]*|[{marks}][0-9]+)([eE][-+]?[0-9]+)?\s*$"


def folded(name: str) -> str:
    """A column's name without its letter case, spaces and underscores."""
    return re.sub(r"[\s_]", "", name).casefold()


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns, each of text from the file or of numbers added since."""

    source: str
    names: tuple[str, ...]
    columns: tuple[pa.ChunkedArray, ...]
    rows: NDArray[np.int64]
    """Where each row stands in the file, counted as a spreadsheet counts."""
    separator: str = ","
    decimal: str = "."
    path: Path | None = None

    def __len__(self) -> int:
        return len(self.rows)

    def __contains__(self, name: str) -> bool:
        return bool(self._matches(name))

    def text(self, name: str) -> list[str]:
        """One column's cells, without the spaces around them."""
        return self._trimmed(self._index(name)).to_pylist()

    def numbers(self, name: str) -> NDArray[np.float64]:
        """One column as finite numbers; the first cell that is anything else is an error."""
        index = self._index(name)
        cells = self._trimmed(index)
        good = self._are_numbers(cells)
        if good.all():
            plain = pc.replace_substring(cells, ",", ".") if self.decimal == "," else cells
            if not pc.all(pc.string_is_ascii(plain)).as_py():
                plain = pc.replace_substring(plain, "−", "-")
            values = np.array(plain.cast(pa.float64()))
            good = np.isfinite(values)
            if good.all():
                return values
        bad = np.flatnonzero(~good)
        others = f" (the first of {len(bad)} such cells in this column)" if len(bad) > 1 else ""
        raise TableError(
            f"{self.source}, row {self.rows[bad[0]]}, column {self.names[index]!r}: "
            f"{self._fault(cells[bad[0]].as_py())}{others}"
        )

    def pick(
        self, names: Sequence[str], mapping: Mapping[str, str] | None = None, optional: Iterable[str] = ()
    ) -> dict[str, NDArray[np.float64]]:
        """The numeric columns `names`, and those of `optional` that exist.

        `mapping` gives the table's own name for any of them, as in {"rho": "Rho_reduced"}.
        """
        return {name: self.numbers(column) for name, column in self.locate(names, mapping, optional).items()}

    def locate(
        self, names: Sequence[str], mapping: Mapping[str, str] | None = None, optional: Iterable[str] = ()
    ) -> dict[str, str]:
        """The table's own name for each column that `pick` would read."""
        known = [*names, *optional]
        renamed = {}
        for key, column in (mapping or {}).items():
            meant = [key] if key in known else [name for name in known if folded(name) == folded(key)]
            if len(meant) != 1:
                raise TableError(f"{key}={column}: {key!r} is not one of {', '.join(known)}")
            renamed[meant[0]] = column
        found = {}
        for name in known:
            if name in renamed or name in self:
                found[name] = self.names[self._index(renamed.get(name, name))]
            elif name in names:
                raise TableError(f"{self._missing(name)}. Say which to use, as in --column {name}=NAME")
        return found

    def numeric_names(self) -> list[str]:
        """The named columns in which most cells are numbers."""
        return [
            name
            for index, name in enumerate(self.names)
            if name and self._are_numbers(self._trimmed(index)).mean() > 0.5
        ]

    def with_columns(self, added: Mapping[str, NDArray | Sequence[str]]) -> "Table":
        """This table with more columns on the right. NaN is an empty cell; a name in use gets a suffix."""
        names, columns = list(self.names), list(self.columns)
        for wanted, values in added.items():
            name, copy = wanted, 1
            while folded(name) in map(folded, names):
                copy += 1
                name = f"{wanted}_{copy}"
            names.append(name)
            columns.append(pa.chunked_array(pa.array(values, from_pandas=True)))
        return replace(self, names=tuple(names), columns=tuple(columns))

    def to_arrow(self) -> pa.Table:
        """The table for display; Streamlit shows it as it is, and `.to_pandas()` converts it."""
        return pa.table(list(self.columns), names=list(self.names))

    def _matches(self, name: str) -> list[int]:
        exact = [index for index, own in enumerate(self.names) if own == name]
        return exact or [index for index, own in enumerate(self.names) if folded(own) == folded(name)]

    def _index(self, name: str) -> int:
        matches = self._matches(name)
        if not matches:
            raise TableError(self._missing(name))
        if len(matches) > 1:
            twins = ", ".join(repr(self.names[index]) for index in matches)
            raise TableError(f"{self.source} has several columns that could be {name!r}: {twins}. Rename one")
        return matches[0]

    def _missing(self, name: str) -> str:
        shown = ", ".join(repr(own[:40]) for own in self.names[:30])
        return f"{self.source} has no column {name!r}; its columns are {shown}"

    def _trimmed(self, index: int) -> pa.ChunkedArray:
        return pc.utf8_trim_whitespace(self.columns[index].cast(pa.string()).fill_null(""))

    def _are_numbers(self, cells: pa.ChunkedArray) -> NDArray[np.bool_]:
        return np.asarray(pc.match_substring_regex(cells, number_pattern(self.decimal)))

    def _fault(self, cell: str) -> str:
        if not cell:
            return "the cell is empty"
        other = "," if self.decimal == "." else "."
        if other in cell and re.match(number_pattern(other), cell):
            return (
                f"{cell!r} has a {_MARK_NAMES[other]}, but the table is read with a decimal "
                f"{_MARK_NAMES[self.decimal]}. Remove thousands separators, or pass --decimal '{other}'"
            )
        return f"{cell[:40]!r} is not a finite number"
