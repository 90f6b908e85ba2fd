"""Quantities as people type and read them: "0.1 mbar", "20°C", "36 m3/h"."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fluxforms.units import convert, is_gauge, measures

if TYPE_CHECKING:
    from equations.si.estimate import Estimate

__all__ = [
    "convert",
    "format_estimate",
    "format_quantity",
    "gauge_notes",
    "measures",
    "parse_any",
    "parse_number",
    "parse_quantity",
    "preferred",
    "split",
]

_NUMBER = re.compile(r"\s*([-+−]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?)\s*(.*?)\s*", re.DOTALL)
_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}")
# Sizes in inches: 1/4, 1-1/2, 1 1/2 and 1½.
_FRACTION = re.compile(r"\s*(?:([0-9]{1,4})[ -]+)?([0-9]{1,3})[/⁄]([1-9][0-9]{0,2})(?![0-9.,])\s*(.*?)\s*")


def split(text: str, what: str) -> tuple[float, str]:
    """The number and the unit's text. A decimal comma is read unless it could mark thousands."""
    spelled = re.sub("[¼-¾⅛-⅞]", lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text)
    if fraction := _FRACTION.fullmatch(spelled):
        return int(fraction[1] or 0) + int(fraction[2]) / int(fraction[3]), fraction[4]
    match = _NUMBER.fullmatch(text)
    if not match or not math.isfinite(number := float(match[1].replace(",", ".").replace("−", "-"))):
        raise ValueError(f"{what}: {text!r} is not a finite number")
    if _THOUSANDS.fullmatch(match[1]):
        raise ValueError(f"{what}: {match[1]} is ambiguous; use a decimal point and no thousands separator")
    return number, match[2]


def parse_number(text: str, what: str) -> float:
    """A number without a unit. `what` names it in errors."""
    number, unit = split(text, what)
    if unit:
        raise ValueError(f"{what}: {text!r} is not a plain number")
    return number


def parse_any(text: str, what: str, units: Sequence[str], example: str) -> tuple[float, str]:
    """The quantity in whichever of `units` measures the same kind, and that unit."""
    number, typed = split(text, what)
    if not typed:
        # Zero is the same in every unit but those of temperature.
        if number == 0 and "K" not in units:
            return 0.0, units[0]
        raise ValueError(f"{what}: {text!r} needs a unit, as in {example}")
    try:
        unit = next((unit for unit in units if measures(typed, unit)), None)
    except ValueError as error:
        raise ValueError(f"{what}: {error}; write it as in {example}") from None
    if unit is None:
        raise ValueError(f"{what}: {typed} is the wrong kind of unit; write it as in {example}")
    return convert(number, typed, unit), unit


def parse_quantity(text: str, what: str, unit: str, example: str) -> float:
    """The quantity in `unit`: parse_quantity("0.1 mbar", "--P1", "Pa", "1mbar") is 10.0."""
    return parse_any(text, what, [unit], example)[0]


def gauge_notes(*texts: str | None) -> list[str]:
    """What to tell the user of those quantities, or units, that are gauge pressures."""
    typed = (match[2] if (match := _NUMBER.fullmatch(text)) else text for text in texts if text)
    return [
        f"{unit} is a gauge pressure: one standard atmosphere, 101,325 Pa, is added"
        for unit in dict.fromkeys(typed)
        if is_gauge(unit)
    ]


def preferred(unit: str, choices: Sequence[str]) -> str:
    """The first of `choices` that measures what `unit` measures, or else `unit`."""
    return next((choice for choice in choices if measures(choice, unit)), unit)


def format_quantity(value: float, unit: str, shown: str) -> str:
    """A value given in `unit`, as text in the unit `shown`."""
    return f"{convert(value, unit, shown):.4g} {shown}"


def format_estimate(estimate: "Estimate", shown: str) -> str:
    """An estimate with its band, in the unit `shown`."""
    value, low, high = (
        convert(x, estimate.unit, shown) for x in (estimate.value, estimate.low, estimate.high)
    )
    return f"{value:.4g} {shown}   ({100 * estimate.level:g} % band: {low:.4g} to {high:.4g})"
