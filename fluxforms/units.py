"""Units as this field spells them, and conversions between them. pint loads on first use."""

import re
import unicodedata
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

_ATMOSPHERE = 101_325.0
_LONGEST = 60
_DEFINITIONS = (
    # Amounts of gas, at 0 °C and 1 atm. pint's own slm is a pressure times a volume flow.
    "normal_liter = atm * liter / (molar_gas_constant * 273.15 K)",
)
# Whole units, in lower case and without spaces.
_WHOLE = {
    r"(°|º|˚|o|deg\.?|degrees?)?(c|celsius)": "degC",
    r"(°|º|˚|o|deg\.?|degrees?)?(f|fahrenheit)": "degF",
    r"(°|º|deg\.?)?(k|kelvin)": "K",
    r"\"|″|”|in\.": "inch",
    r"mmhg": "mmHg",
    r"inhg": "inHg",
}
# Words in any letter case, where no other reading makes sense for a fluid.
_WORDS = {
    **{
        word.lower(): word
        for word in ("Pa", "hPa", "kPa", "GPa", "bar", "mbar", "kbar", "atm", "psi", "torr")
    },
    **{
        word.lower(): word for word in ("mtorr", "cP", "cSt", "K", "W", "kg", "mol", "kmol", "cm", "mm", "nm")
    },
    "m": "m",
    "s": "s",
    "g": "g",
    "ml": "mL",
    "min": "min",
    "h": "hour",
    "hr": "hour",
    "sec": "s",
    "in": "inch",
    "angstrom": "angstrom",
    "cps": "cP",
    "psia": "psi",
    "bara": "bar",
    "kpaa": "kPa",
    "pas": "(Pa*s)",
    "upas": "(uPa*s)",
    "μpas": "(uPa*s)",
    "mbarl": "(mbar*L)",
    "torrl": "(torr*L)",
    "cfm": "(foot**3/min)",
    "lpm": "(L/min)",
    "microns": "micron",
    "micron": "micron",
    **dict.fromkeys(("nl", "ln", "sl"), "normal_liter"),
    **dict.fromkeys(("nml", "mln", "ncc", "scc"), "(millinormal_liter)"),
    **dict.fromkeys(("slm", "slpm", "nlpm"), "(normal_liter/min)"),
    "sccm": "(millinormal_liter/min)",
    "sccs": "(millinormal_liter/s)",
}
_PHRASES = (
    (r"(?i)\bmpa[ *-]?s\b", "mPa*s"),  # No fluid here is viscous enough for megapascal seconds.
    (r"(?i)\bnm(\*\*)?3(?= ?/)", "kilonormal_liter"),
    (r"(?<=/)( ?\(?)(?i:m[ *-]?(k|°c))(\)?)$", r"\1m*K\3"),  # Per metre and kelvin, not per millikelvin.
    (r"(?<=[^\W\d])-(?=[^\W\d])", "*"),
)
_MILLI_OR_MEGA = re.compile(r"\b(mpa|MPA|Mbar|MBar|MTorr|Mtorr)\b")
_GAUGE = re.compile(r"(?i)\b(psi|m?bar|[kmh]?pa)(?:g|ü| ?\(g\)| g| ?\(gauge\)| gauge)(?!\w)")
_POWER_OF_TEN = re.compile(r"(?:[x×*] ?)?(?:1(?:\.0)?[eE]|10\*\*|10(?=-))([-+]?[0-9]{1,2})[ *]+(?=\D)")
# Names with small whole powers: pint's parser would also do arithmetic, such as 9**9**9.
_SAFE = re.compile(r"(?:[^\W\d]\w*+(?:\*\*-?[0-9](?![0-9]|\s*\*\*))?|[%()/ ]|\*(?!\*))++")
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")


class _Unit(NamedTuple):
    """A value in this unit is `factor` × value + `offset` in pint's unit `base`."""

    base: Any
    factor: float = 1.0
    offset: float = 0.0


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry()
    for definition in _DEFINITIONS:
        registry.define(definition)
    return registry


def _plain(text: str) -> str:
    """The text with one way to write a power, a product and a minus."""
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda power: "**" + power[0].translate(_SUPERSCRIPTS), text.strip())
    text = unicodedata.normalize("NFKC", text).replace("^", "**").replace("−", "-")
    return re.sub(r"[·⋅•]|(?<=[^\W\d])\.(?=\w)|\.(?=[^\W\d])", "*", text)


def _for_pint(text: str) -> str:
    squeezed = text.replace(" ", "").lower()
    if whole := next((unit for pattern, unit in _WHOLE.items() if re.fullmatch(pattern, squeezed)), None):
        return whole
    for pattern, replacement in _PHRASES:
        text = re.sub(pattern, replacement, text)
    if unclear := _MILLI_OR_MEGA.search(text):
        raise ValueError(f"{unclear[0]!r} could be milli (m) or mega (M)")
    text = re.sub(r"[^\W\d]+", lambda word: _WORDS.get(word[0].lower(), word[0]), text.replace("°", "deg"))
    text = re.sub(r"(?<=[^\W\d])(-?[1-4])(?!\w)", r"**\1", text)  # m3/h, s-1
    # All that follows a slash divides: W/m*K is W/(m*K).
    above, *below = text.split("/") if "(" not in text else [text]
    return "/".join([above, *(f"({part})" for part in below)])


@cache
def _readings(text: str) -> tuple[_Unit, ...]:
    """What the text can mean. A micron is a length, and to vacuum engineers a pressure."""
    plain, factor = _plain(text[: _LONGEST + 1]), 1.0
    if power := _POWER_OF_TEN.match(plain):
        plain, factor = plain[power.end() :], 10.0 ** int(power[1])
    spelled = _for_pint(_GAUGE.sub(r"\1", plain))
    if len(text) <= _LONGEST and _SAFE.fullmatch(spelled):
        with suppress(Exception):  # pint's tokenizer and parser raise many kinds.
            bases = map(_registry().Unit, dict.fromkeys([spelled, spelled.replace("micron", "mtorr")]))
            return tuple(
                _Unit(base, factor, _air(base) if _GAUGE.fullmatch(plain) else 0.0) for base in bases
            )
    raise ValueError(f"{text[:_LONGEST]!r} is not a known unit")


def _air(unit: Any) -> float:
    return float(_registry().Quantity(_ATMOSPHERE, "Pa").to(unit).magnitude)


def _alike(unit: str, like: str) -> tuple[_Unit, _Unit] | None:
    pairs = ((first, second) for first in _readings(unit) for second in _readings(like))
    return next((pair for pair in pairs if pair[0].base.dimensionality == pair[1].base.dimensionality), None)


def is_unit(text: str, *likes: str) -> bool:
    """Whether the text is a known unit and, if any are given, measures what one of `likes` measures."""
    try:
        return any(measures(text, like) for like in likes) if likes else bool(_readings(text))
    except ValueError:
        return False


def is_gauge(unit: str) -> bool:
    """Whether the unit counts from the pressure of the air, as psig and barg do."""
    return bool(_GAUGE.fullmatch(_plain(unit)))


def measures(unit: str, like: str) -> bool:
    """Whether two units measure the same kind of quantity."""
    return _alike(unit, like) is not None


def convert(value: Any, unit: str, to: str) -> Any:
    """A number, or an array of them, in another unit."""
    if (pair := _alike(unit, to)) is None:
        raise ValueError(f"{unit} cannot be converted to {to}")
    old, new = pair
    converted = _registry().Quantity(value * old.factor + old.offset, old.base).to(new.base).magnitude
    return (converted - new.offset) / new.factor
