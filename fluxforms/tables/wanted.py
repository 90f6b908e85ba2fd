"""The quantities that a command wants from a table, and which headings name them."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import IntEnum
from typing import Literal

from equations.model.form import Variable
from fitting.headings import folded, romanised, split_unit
from fluxforms.units import is_unit

_SPELLINGS = {
    "T": ("temperature", "temp"),
    "P": ("pressure", "press"),
    "rho": ("density", "dens", "number density"),
    "density": ("rho", "ρ", "dens", "mass density", "molar density"),
    "H": ("width", "slit width"),
    "width": ("slit width",),
    "p": ("pressure ratio",),
    "l": ("L/R",),
    "delta": ("rarefaction",),
    "D": ("diffusion", "diffusivity", "D self", "self diffusion", "self-diffusion", "diffusion coefficient"),
    "eta": ("viscosity", "η", "visc", "dynamic viscosity", "shear viscosity"),
    "kappa": ("thermal conductivity", "κ", "conductivity", "Therm. Cond."),
}
# These may mean the quantity or something else: λ is also a conductivity and a mean free path.
_HINTS = {"lambda_r": ("lambda", "lr", "exponent", "repulsive", "nrep"), "eta": ("mu",), "kappa": ("lambda",)}
_STARRED = re.compile(r"(?i)reduced[ _]+(.+)|(.+?)(?:\s*\^?[*∗]|[ _]+(?:star|reduced|red))")
_NO_UNIT = re.compile(r"(?i)[-–—1]?|(reduced|lj)( units?)?|dimensionless|none|.*(σ|ε|\bsigma|\beps).*")
_QUALIFIER = re.compile(r"(?i)^(l|v|liq\w*|vap\w*|gas)\s*,\s*")  # NIST: "Density (l, kg/m3)"


class Match(IntEnum):
    """How surely a heading names a quantity. Of several columns, the surest is read."""

    NONE = 0
    OTHER_UNIT = 1  # The name is right, but the column is never read.
    OTHER_CASE = 2  # "t" may be T, or the time.
    SPELLING = 3
    EXACT = 4


def is_no_unit(text: str) -> bool:
    """Whether this stands for a pure number, or one in reduced units."""
    return bool(_NO_UNIT.fullmatch(text))


def phase_in(heading: str) -> str | None:
    """The phase that a heading such as "Density (l, kg/m3)" is for."""
    match = _QUALIFIER.match(split_unit(heading)[1])
    return match and ("liquid" if match[1].lower().startswith("l") else "vapor")


@dataclass(frozen=True)
class Wanted:
    """One quantity.

    Attributes:
        need: A "defaulted" quantity may be missing, but not where a column resembles it.
        units: The SI units that it may have. It is a pure number if there are none, and may have any if None.
        headings: Further headings that name it.
    """

    name: str
    need: Literal["required", "defaulted", "optional"] = "required"
    units: tuple[str, ...] | None = ()
    headings: tuple[str, ...] = ()

    @classmethod
    def of(cls, variable: Variable) -> "Wanted":
        """An equation's input or output. In one that was learnt from a table, its meaning is its heading."""
        return cls(
            variable.name, "required" if variable.default is None else "defaulted", (), (variable.meaning,)
        )

    def match(self, heading: str) -> Match:
        if not heading:
            return Match.NONE
        if self.units:
            return self._match_with_unit(heading)
        if heading == self.name or heading in self.headings:
            return Match.EXACT
        name, unit = split_unit(heading)
        if starred := _STARRED.fullmatch(name):
            # "Temp*" rivals a plain "T", which may be in kelvin.
            match = self._match_name(starred[1] or starred[2])
            match = Match.EXACT if match == Match.SPELLING else match
        else:
            match = self._match_name(name)
        if self.units is None:
            return min(max(match, self._match_name(heading)), Match.SPELLING)
        fitted_in = [split_unit(known)[1] for known in self.headings]
        return match if is_no_unit(unit) or unit in fitted_in else min(match, Match.OTHER_UNIT)

    def unit_in(self, heading: str) -> str:
        """The unit in a heading such as "T (°C)", "P [bar]", "P/MPa", "T_K" or "T in K", or "" if none."""
        return self._split(heading)[1]

    def resembles(self, heading: str) -> bool:
        """Whether a column that is not read as this quantity may still have been meant as it."""
        name = split_unit(heading)[0]
        if self.units and self.need == "defaulted" and is_unit(unit := self.unit_in(heading)):
            return is_unit(unit, *self.units) or bool(self.match(heading))
        key, own = folded(name), folded(self.name)
        words = {folded(word) for word in re.split(r"[\W_]+", romanised(name))}
        spellings = [
            folded(x) for x in (self.name, *_SPELLINGS.get(self.name, ()), *_HINTS.get(self.name, ()))
        ]
        return (
            bool(self.match(heading))
            or any(known in words or (len(known) > 3 and key.startswith(known)) for known in spellings)
            or (len(own) > 3 and SequenceMatcher(None, key, own).ratio() >= 0.8)
        )

    def _match_name(self, name: str) -> Match:
        if romanised(name) == self.name:
            return Match.EXACT
        others = (*_SPELLINGS.get(self.name, ()), *(split_unit(known)[0] for known in self.headings))
        if folded(name) == folded(self.name):
            return Match.OTHER_CASE if len(self.name) == 1 else Match.SPELLING
        return (
            Match.SPELLING
            if folded(name).replace(".", "") in (folded(x).replace(".", "") for x in others)
            else Match.NONE
        )

    def _match_with_unit(self, heading: str) -> Match:
        if not heading[:1].isalpha():  # Most cells of a table's top are numbers.
            return Match.NONE
        name, unit = self._split(heading)
        if not (match := self._match_name(name)) or not unit:
            return min(match, Match.SPELLING)
        # The unit settles what "t" is.
        return Match.SPELLING if is_unit(unit, *self.units or ()) else Match.OTHER_UNIT

    def _split(self, heading: str) -> tuple[str, str]:
        name, bracketed = split_unit(heading)
        bracketed = "" if is_no_unit(bracketed) else _QUALIFIER.sub("", bracketed)
        if not self.units or (bracketed and is_unit(bracketed, *self.units)):
            return name.rstrip(" /,"), bracketed
        # Without brackets the rest may be another word, as in "T_wall". An underscore may be a slash.
        for gap in re.finditer(r"\s+in\s+|\s*[,/_ ]\s*", heading[:80]):
            rest = heading[gap.end() :]
            for unit in (rest.replace("_", "/"), rest.replace("_", "*")):
                if is_unit(unit, *self.units):
                    return heading[: gap.start()], unit
        return name, bracketed
