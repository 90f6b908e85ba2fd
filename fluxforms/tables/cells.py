"""What counts as a number, for one cell or a whole column."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

GROUPED = r"^\s*[-+−]?[1-9][0-9]{0,2}[.,][0-9]{3}\s*$"
"""1,250 or 1.250: the mark may be a decimal one, or set off the thousands."""


def number_pattern(marks: str) -> str:
    """A regular expression for a whole cell that is a number with one of these decimal marks."""
    return rf"^\s*[-+−]?([0-9]+[{marks}]?[0-9]*|[{marks}][0-9]+)([eE][-+]?[0-9]+)?\s*$"


is_number = re.compile(number_pattern(".,")).match


def matching(cells: pa.ChunkedArray, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(cells, pattern))


def parsed(cells: pa.ChunkedArray, decimal: str) -> NDArray[np.float64]:
    """Trimmed cells as numbers, with NaN for any that is not a finite one."""
    try:
        # Most columns are clean, and the cast alone is several times as fast.
        values = np.asarray((cells if decimal == "." else _checked(cells, decimal)).cast(pa.float64()))
    except pa.ArrowInvalid:
        values = np.asarray(_checked(cells, decimal).cast(pa.float64()))
    return np.where(np.isinf(values), np.nan, values)


def _checked(cells: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    """The cells as Arrow reads numbers."""
    plain = pc.if_else(pc.match_substring_regex(cells, number_pattern(decimal)), cells, "nan")
    if decimal == ",":
        plain = pc.replace_substring(plain, ",", ".")
    return plain if pc.all(pc.string_is_ascii(plain)).as_py() else pc.replace_substring(plain, "−", "-")
