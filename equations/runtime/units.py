"""From what users pass for one input to floats in the unit that is wanted. No unit is ever dropped."""

import sys
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from equations.model.tree import Floats
from equations.runtime.labels import is_pandas, is_xarray

_PLAIN = {float, int, np.float64}


def as_floats(name: str, given: Any, unit: str = "") -> Floats:
    """`given` as float64, with missing entries as NaN. Text is refused even where it spells a number.

    A pint or astropy quantity is converted to `unit`, such as "kg/m**3"; "" is a pure number.
    """
    if is_pandas(given):
        return _of_pandas(name, given, unit)
    if is_xarray(given):
        _check_label(name, given.attrs.get("units"), unit)
        return as_floats(name, given.data, unit)
    if isinstance(given, list | tuple) and not _PLAIN.issuperset(map(type, given)):
        # numpy would keep the numbers of the quantities in it and drop their units.
        return _numbers(name, [as_floats(name, item, unit) for item in given])
    own_unit = getattr(given, "units", getattr(given, "unit", None))
    if own_unit is None or isinstance(own_unit, str):
        _check_label(name, own_unit, unit)
        return _numbers(name, given)
    return _converted(name, given, own_unit, unit)


def _of_pandas(name: str, given: Any, unit: str) -> Floats:
    if given.ndim == 2:
        columns = [_of_pandas(name, column, unit) for _, column in given.items()]
        return np.column_stack(columns) if columns else np.empty(given.shape)
    if hasattr(given.array, "quantity"):  # A column of pint-pandas.
        return as_floats(name, given.array.quantity, unit)
    if given.dtype.kind in "iuf":
        return given.to_numpy(dtype=np.float64, na_value=np.nan)
    return as_floats(name, given.tolist(), unit)


def _numbers(name: str, given: Any) -> Floats:
    if isinstance(given, np.ndarray) and hasattr(given, "mask") and given.dtype.kind in "iuf":
        return np.asarray(np.ma.filled(given.astype(np.float64), np.nan))
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise TypeError(
            f"{name} must be a number or an array of numbers, but its rows differ in length"
        ) from error
    if array.dtype.kind not in "iuf":
        for item in np.asarray(given, dtype=object).flat:
            if isinstance(item, bool | np.timedelta64) or not isinstance(item, Real | Decimal):
                raise TypeError(f"{name} must be a real number or an array of them, but holds {item!r:.60}")
    return array.astype(np.float64, copy=False)


def _converted(name: str, given: Any, own_unit: Any, unit: str) -> Floats:
    astropy = sys.modules.get("astropy.units")
    try:
        if hasattr(given, "m_as"):
            return _numbers(name, given.m_as(unit))
        if astropy and isinstance(own_unit, astropy.UnitBase):
            return np.asarray(own_unit.to(unit, _numbers(name, given), astropy.temperature()))
    except (TypeError, ValueError) as error:
        raise TypeError(f"{name} must be {_wanted(unit)}, but is in {own_unit}") from error
    raise TypeError(f"{name} must be a plain number, or a quantity of pint or astropy, not {given!r:.60}")


def _check_label(name: str, label: object, unit: str) -> None:
    """A unit given as text beside the numbers outlives arithmetic on them, so it is never used to convert."""
    if label is None or str(label).strip() in (unit, "", "1", "-"):
        return
    import pint

    try:
        is_same = pint.Quantity(1.0, str(label)).m_as(unit) == 1
    except Exception:  # pint raises many kinds for text that it cannot read.
        is_same = False
    if not is_same:
        raise TypeError(
            f"{name} must be {_wanted(unit)}, but its attribute `units` is {label!r:.40}:"
            " pass a pint quantity, or convert the numbers and remove the attribute"
        )


def _wanted(unit: str) -> str:
    return f"in {unit}, or a unit of that kind" if unit else "a pure number, in reduced units"
