"""Quantities as people type and read them: "0.1 mbar", "20°C", "36 m3/h". pint loads on first use."""

import math
import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from equations.si.estimate import Estimate

_NUMBER = re.compile(r"\s*([-+−]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?)\s*(.*?)\s*", re.DOTALL)
_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}")
# Names with small whole powers: pint's parser would also do arithmetic, such as 9**9**9.
_UNIT = re.compile(r"(?:[^\W\d]\w*+(?:\*\*-?[0-9](?![0-9]|\s*\*\*))?|[%()/ ]|\*(?!\*))++")
_SPELLINGS = {"C": "degC", "c": "degC", "F": "degF", "k": "K", "℃": "degC", "ºC": "degC", '"': "inch"}
_DEFINITIONS = (
    "Torr = torr",
    # Amounts of gas, at 0 °C and 1 atm. pint's own slm is a pressure times a volume flow.
    "sccm = atm * cm ** 3 / min / (molar_gas_constant * 273.15 K) = _ = SCCM",
    "slm = 1000 * sccm = _ = slpm = SLM",
    "cfm = foot ** 3 / min = _ = CFM",
    "lpm = liter / min",
    "psia = psi",
    "bara = bar",
)


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(on_redefinition="ignore")
    for definition in _DEFINITIONS:
        registry.define(definition)
    return registry


def split(text: str, what: str) -> tuple[float, str]:
    """The number and the unit's text. A decimal comma is read unless it could mark thousands."""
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


def _unit(text: str) -> Any:
    spelled = _SPELLINGS.get(text, text).replace("°", "deg").replace("^", "**")
    spelled = re.sub(r"[·⋅.]", "*", spelled.translate(str.maketrans("⁻¹²³", "-123")))
    spelled = re.sub(r"(?<=[^\W\d])(-?[1-4])(?!\w)", r"**\1", spelled)  # m3/h, s-1
    registry = _registry()
    try:
        if len(spelled) < 60 and _UNIT.fullmatch(spelled):
            return registry.Unit(spelled)
    except Exception:  # pint's tokenizer and parser raise many kinds.
        pass
    raise ValueError(f"{text!r} is not a known unit")


def measures(unit: str, like: str) -> bool:
    """Whether two units measure the same kind of quantity."""
    return bool(_unit(unit).dimensionality == _unit(like).dimensionality)


def convert(value: Any, unit: str, to: str) -> Any:
    """A number, or an array of them, in another unit."""
    return _registry().Quantity(value, _unit(unit)).to(_unit(to)).magnitude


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
