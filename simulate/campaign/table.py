"""A campaign's CSV table, which people also open, annotate and save again in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

from bs4.dammit import UnicodeDammit

TABLE_FORMAT = "1"
LEADING_COLUMNS = ("format", "case", "region", "split", "status")
TRAILING_COLUMNS = ("seed", "solver", "solver_version", "device", "seconds")
_ADVICE = "restore the file or move it away, since it will not be overwritten"

Record = dict[str, str]
"""A row as the text of its cells, which survives any number of rewrites unchanged."""


def read_rows(path: Path) -> dict[str, Record]:
    """The rows by their cases' keys; none if there is no such file."""
    if not path.exists():
        return {}
    text = UnicodeDammit(path.read_bytes() or b" ", user_encodings=["utf-8", "windows-1252"]).unicode_markup
    reader = csv.DictReader(io.StringIO(text, newline=""))
    names = reader.fieldnames or ()
    if not set(LEADING_COLUMNS) <= set(names):
        raise ValueError(
            f"{path} lacks a campaign table's header ({','.join(LEADING_COLUMNS)},...): {_ADVICE}"
        )
    if len(set(names)) < len(names):
        raise ValueError(f"{path} has two columns of one name, or of none: give each its own")
    records: dict[str, Record] = {}
    for record in reader:
        if not any(record.values()):
            continue
        place = f"{path}, line {reader.line_num}"
        if None in record or None in record.values():
            raise ValueError(f"{place} has not as many cells as the header: {_ADVICE}")
        if not re.fullmatch(rf"{TABLE_FORMAT}(\.0*)?", record["format"]):
            raise ValueError(f"{place} has format {record['format']!r}, not {TABLE_FORMAT}: {_ADVICE}")
        if records.setdefault(record["case"], record) != record:
            raise ValueError(f"{place} is a second, different row for {record['case']}: {_ADVICE}")
    return records


def as_csv(rows: list[Record]) -> bytes:
    names = dict.fromkeys(name for row in rows for name in row)
    middle = [name for name in names if name not in LEADING_COLUMNS + TRAILING_COLUMNS]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*LEADING_COLUMNS, *middle, *TRAILING_COLUMNS], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    # Excel takes UTF-8 for the local code page unless it starts with a mark.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def restored(row: Record, exact: Record) -> Record:
    """The row with the exact text of each cell that was only rounded or reformatted. Edits and notes stay."""
    changed = (name for name in exact if row.get(name) != exact[name])
    return row | {
        name: exact[name] for name in changed if name not in row or _stands_for(row[name], exact[name])
    }


def _stands_for(cell: str, exact: str) -> bool:
    try:
        shown, value = Decimal(cell.replace(",", "")), Decimal(exact)
        last_digit = Decimal(1).scaleb(shown.as_tuple().exponent)  # type: ignore[arg-type]
        # A little over a half, since the rounding was done in binary.
        return abs(shown - value) <= last_digit * Decimal("0.501")
    except (ArithmeticError, TypeError):
        return cell.casefold() == exact.casefold()  # TRUE for True


def check_unrounded(row: Record, inputs: Iterable[str], path: Path) -> None:
    """A campaign writes no zeros at the end of a number, as a fixed count of decimals does."""
    for name in ("seed", "seconds", *inputs):
        if re.fullmatch(r"-?[0-9]+\.[0-9]+0", row.get(name, "")):
            raise ValueError(
                f"{path} was saved with rounded numbers, such as {name} = {row[name]}, and the exact "
                f"results of {row['case']} are not in {path.stem}.cases: {_ADVICE}"
            )
