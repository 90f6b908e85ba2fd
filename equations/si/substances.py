"""Which substance a name, abbreviation, formula or CAS number means. What could mean several is refused.

The shipped names need no library. Any other is looked up in `chemicals`, whose synonyms include trade
names, mixtures and mistakes: one counts only if it is a handbook's title or is spelled as a chemical name.
"""

import difflib
import json
import re
import threading
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

from equations.extras import require
from equations.si.molecule import atom_counts, hydrogens_by_atom
from equations.si.trade_names import ABBREVIATIONS, NAME_PIECES, NOT_ONE_SUBSTANCE

SHIPPED = Path(__file__).with_name("substances.json")
CAS_NUMBER = re.compile(r"\d{2,7}-\d\d-\d")
# `chemicals` and `thermo` load their tables on first use, once for each thread that asks meanwhile.
HANDBOOK_LOCK = threading.RLock()

_LONGEST_NAME = 200
_NOBLE_GASES = ("He", "Ne", "Ar", "Kr", "Xe")
_LOCANTS = re.compile(r"\b(\d+|[nompez]|cis|trans|alpha|beta|gamma)\b[-,'′]*")


class Substance(NamedTuple):
    name: str
    cas: str

    def __str__(self) -> str:
        return f"{self.name} ({self.cas})" if self.cas else self.name


class Compound(Protocol):
    """An entry of the database in `chemicals`."""

    CASs: str
    common_name: str
    iupac_name: str
    formula: str
    smiles: str
    synonyms: list[str]
    MW: float


def name_key(name: str) -> str:
    """R-134a and r134a are one name."""
    return re.sub(r"[\s_-]", "", name).casefold()


def find_substance(query: str) -> Substance:
    """An unknown or unclear name raises ValueError with candidates."""
    if not isinstance(query, str):
        raise TypeError(f"a substance is given by its name, formula or CAS number, not by {query!r:.60}")
    return _find(" ".join(query[:_LONGEST_NAME].replace("ulph", "ulf").split()))


@lru_cache(maxsize=1024)
def _find(text: str) -> Substance:
    key = name_key(text)
    if unclear := _unclear().get(key):
        kind, candidates = unclear
        raise ValueError(f"{text!r} is {kind}, not one pure fluid: name one, such as {candidates}")
    if re.fullmatch("[A-Z][a-z]?", text) and text not in _NOBLE_GASES:
        molecule = (
            f"its molecule, {text}2" if text in ("H", "D", "N", "O", "F", "Cl", "Br", "I") else "a name"
        )
        raise ValueError(f"{text!r} is the symbol of an atom: give {molecule}")
    cas = _abbreviations().get(key)
    if found := _shipped().get(name_key(cas or key)):
        return found
    with HANDBOOK_LOCK:
        try:
            compound = look_up(cas or text)
        except ImportError as error:
            raise ImportError(f"{text!r:.80} is not a shipped fluid{_hint(text, ())}; {error}") from None
    return _shipped().get(name_key(compound.CASs)) or Substance(_title(compound), compound.CASs)


@cache
def _unclear() -> dict[str, tuple[str, str]]:
    return {name_key(name): what for names, what in NOT_ONE_SUBSTANCE.items() for name in names.split("|")}


@cache
def _abbreviations() -> dict[str, str]:
    return {name_key(name): cas for cas, names in ABBREVIATIONS.items() for name in names.split("|")}


@cache
def shipped_names() -> dict[str, list[str]]:
    """By CAS number, the name of each shipped fluid and then its aliases."""
    return dict(json.loads(SHIPPED.read_bytes()))


@cache
def _shipped() -> dict[str, Substance]:
    listed = shipped_names().items()
    return {name_key(alias): Substance(names[0], cas) for cas, names in listed for alias in (cas, *names)}


def look_up(text: str) -> Compound:
    """The entry in `chemicals` that the text can only mean."""
    database = require("chemicals.identifiers").get_pubchem_db()
    found: Compound | None
    if CAS_NUMBER.fullmatch(text):
        found = database.search_CAS(text)
    else:
        capitals = re.sub("CL|BR|SI", lambda symbol: symbol[0].title(), text.upper())
        found = _by_formula(text) or _by_formula(capitals * any(map(str.isdigit, text))) or _by_name(text)
    if not found:
        hint = _hint(text, map(_title, _industrial())) or "; try its CAS number"
        raise ValueError(f"unknown substance {text!r:.80}{hint}")
    if sum(atom_counts(found.formula).values()) == 1 and found.formula not in _NOBLE_GASES:
        raise ValueError(f"{_title(found)} is an atom, a metal or a solid element, not a molecular fluid")
    return found


def _hint(text: str, others: Iterable[str]) -> str:
    close = difflib.get_close_matches(text.lower(), [x[0] for x in shipped_names().values()], cutoff=0.8)
    close = close or difflib.get_close_matches(text.lower(), list(others), cutoff=0.7)
    return f" (did you mean {' or '.join(map(repr, close))}?)" if close else ""


def _by_name(text: str) -> Compound | None:
    database, key, name = require("chemicals.identifiers").get_pubchem_db(), name_key(text), text.lower()
    if not re.search("[a-z]{2}", name):
        return None
    if len(titled := _by_title().get(key, [])) == 1:
        return titled[0]
    # "cresol" is what is left of several isomers' names without their locants.
    isomers = [
        compound
        for compound in _industrial()
        if any(name in other and _LOCANTS.sub("", other) == name != other for other in compound.synonyms)
    ]
    if len(isomers) > max(len({compound.formula for compound in isomers}), 1):
        raise _several(f"{text!r} is the name", isomers)
    found: Compound = database.search_name(name) or database.search_name(name.replace(" ", ""))
    if not found:
        return None
    is_chemical = key == name_key(found.common_name) or all(map(_is_chemical, re.findall("[a-z]{2,}", name)))
    # Short words are abbreviations, which each field uses in its own way.
    if key != name_key(found.iupac_name) and not (is_chemical and len(key) > 5):
        raise ValueError(
            f"{text!r:.80} is not a chemical name. The database has it as a loose synonym of "
            f"{_title(found)}: if that is meant, give its CAS number, {found.CASs}"
        )
    return found


def _is_chemical(word: str) -> bool:
    ends = {0}
    for end in range(1, len(word) + 1):
        if any(word[start:end] in NAME_PIECES for start in ends):
            ends.add(end)
    return len(word) in ends


def _by_formula(text: str) -> Compound | None:
    """The industrial chemical of this formula. A condensed one, such as CH3COOH, also tells isomers apart."""
    if not (atoms := atom_counts(text)):
        return None
    isomers = _by_atoms().get(frozenset(atoms.items()), [])
    if atoms["C"] > 1 and (text.count("C") - text.count("Cl") > 1 or text.count("H") > 1):
        isomers = [compound for compound in isomers if _fits(text, compound)]
    if len(isomers) > 1:
        raise _several(f"{text} is the formula", isomers)
    return isomers[0] if isomers else None


def _fits(condensed: str, compound: Compound) -> bool:
    """Whether the molecule has the formula's CH3, CH2 and CH groups, and just its OH, NH and SH groups."""
    text = re.sub(r"\((\w+)\)(\d?)", lambda group: group[1] * int(group[2] or 1), condensed)
    text = re.sub(r"^(H\d?)([CNOS])(?![\dHl])", r"\2\1", text)
    stated = Counter((atom, int(count or 1)) for atom, count in re.findall(r"([CNOS])H(\d?)", text))
    own = hydrogens_by_atom(compound.smiles)
    return stated <= own and all(stated[key] == n for key, n in own.items() if key[0] != "C" and key[1])


def _several(what: str, isomers: list[Compound]) -> ValueError:
    names = ", ".join(sorted(map(_title, isomers), key=len)[:6])
    return ValueError(f"{what} of several substances, such as {names}: say which, by name or CAS number")


def _title(compound: Compound) -> str:
    """The database's own name may be an abbreviation, a number, or that of the solution."""
    name = (
        compound.common_name.partition(" (")[0]
        if compound.common_name.endswith(")")
        else compound.common_name
    )
    if len(name) < 5 or CAS_NUMBER.fullmatch(name) or name_key(name) in _unclear():
        name = _handbook_titles().get(compound.CASs, "").lower() or compound.iupac_name or name
    return re.sub(r"\bn,n\b", "N,N", name)


@cache
def _handbook_titles() -> dict[str, str]:
    tables = require("chemicals.miscdata")
    return dict(tables.CRC_organic_data["Name"].to_dict() | tables.CRC_inorganic_data["Chemical"].to_dict())


@cache
def _industrial() -> list[Compound]:
    """About two thousand chemicals in common use, and the small inorganic molecules."""
    identifiers = require("chemicals.identifiers")
    numbers = {*identifiers.dippr_compounds(), *require("chemicals.miscdata").CRC_inorganic_data.index}
    numbers.update(filter(CAS_NUMBER.fullmatch, shipped_names()))
    found = (identifiers.get_pubchem_db().search_CAS(cas, autoload=False) for cas in sorted(numbers) if cas)
    return list({compound.CASs: compound for compound in found if compound}.values())


@cache
def _by_atoms() -> dict[frozenset[tuple[str, int]], list[Compound]]:
    found: dict[frozenset[tuple[str, int]], list[Compound]] = {}
    for compound in _industrial():
        found.setdefault(frozenset(atom_counts(compound.formula).items()), []).append(compound)
    return found


@cache
def _by_title() -> dict[str, list[Compound]]:
    found: dict[str, list[Compound]] = {}
    for compound in _industrial():
        for key in {name_key(_title(compound)), name_key(_handbook_titles().get(compound.CASs, ""))} - {""}:
            found.setdefault(key, []).append(compound)
    return found
