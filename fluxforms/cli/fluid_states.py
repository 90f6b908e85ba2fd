"""The states that `fluxforms fluid` is given, as options or as a table's columns, in SI units."""

import argparse
import re
from typing import TYPE_CHECKING, Any

import numpy as np

from fluxforms import quantities

if TYPE_CHECKING:
    from fluxforms.tables import Table

_DENSITIES = {"kg/m³": "mass_density", "mol/m³": "molar_density"}
# Each input's SI units, an example, and the other names that its column may have.
_INPUTS = {
    "T": (("K",), "25degC", ("temperature", "temp")),
    "P": (("Pa",), "1bar", ("pressure",)),
    "density": (tuple(_DENSITIES), "'862 kg/m3' or '9.4 mol/L'", ("rho", "ρ")),
    "width": (("m",), "5nm", ()),
    "D": (("m²/s",), "m2/s", ("diffusion", "diffusivity")),
    "eta": (("Pa·s",), "mPa*s", ("viscosity", "η", "mu")),
    "kappa": (("W/(m·K)",), "W/(m*K)", ("thermal_conductivity", "thermal conductivity", "conductivity", "κ")),
}
STATE = ("T", "P", "density", "width")
# These help the reader to find the header below a title, and the sheet in a workbook.
HEADINGS = [
    f"{name}{unit}" for name in ("T", "temperature") for unit in ("", "K", "(K)", "[K]", "(°C)", "[°C]")
]


def from_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords of a `Fluid`'s methods."""
    state: dict[str, Any] = {"saturated": args.saturated} if args.saturated else {}
    for name in STATE:
        if (text := getattr(args, name)) is not None:
            value, unit = quantities.parse_any(text, f"--{name}", *_INPUTS[name][:2])
            state[_DENSITIES.get(unit, name)] = value
    return state


def check_state(state: dict[str, Any], args: argparse.Namespace) -> None:
    second = state.keys() & {"P", "saturated", *_DENSITIES.values()}
    if "T" not in state or len(second) != 1 or (args.bath and second != {"P"}):
        others = "--P" if args.bath else "exactly one of --P, --density and --saturated"
        raise ValueError(
            f"give --T and {others}" + ", as options or as columns" * bool(args.input or args.fit)
        )
    if "width" in state and args.fit:
        raise ValueError("a fit takes measurements in the bulk, not in a slit")


def with_columns(
    state: dict[str, Any], table: "Table", names: tuple[str, ...], args: argparse.Namespace
) -> dict[str, Any]:
    """The state with an array in SI units for each of `names` that the table has."""
    columns, units = ({key.casefold(): x for key, x in pairs} for pairs in (args.column, args.unit))
    if unknown := (columns.keys() | units.keys()) - {name.casefold() for name in names}:
        raise ValueError(f"--column and --unit know {', '.join(names)}, not {min(unknown)}")
    merged = dict(state)
    for name in names:
        # A table may report the density beside the pressure; the pressure then decides the state.
        redundant = name == "density" and merged.keys() & {"P", "saturated"} and name not in columns
        if redundant or not (found := _find_column(table, name, columns.get(name.casefold()))):
            continue
        column, unit = found[0], units.get(name.casefold(), found[1])
        if not unit:
            raise ValueError(
                f"column {column!r} of {table.source} has no unit: head it like "
                f"'{column} ({_INPUTS[name][0][0]})', or add --unit {name}=UNIT"
            )
        target = quantities.parse_any(f"1 {unit}", f"column {column!r}", *_INPUTS[name][:2])[1]
        if (key := _DENSITIES.get(target, name)) in state:
            raise ValueError(f"{name} is given both on the command line and as a column of {table.source}")
        merged[key] = quantities.convert(table.numbers(column), unit, target)
    check_state(merged, args)
    return merged | {"T": np.broadcast_to(merged["T"], len(table))}


def _find_column(table: "Table", name: str, chosen: str | None) -> tuple[str, str] | None:
    """The column of this input and the unit in its heading: T (°C), P [bar], P/MPa, T_K, T in K, or none."""
    if chosen is not None:
        column = table.locate([name], {name: chosen})[name]
        words = r"[^(\[]+" if column.endswith((")", "]")) else r"[^\W_]+"
        return column, _unit_in(column, words, name) or ""
    spellings = "|".join(map(re.escape, (name, *_INPUTS[name][2])))
    found = [
        (column, unit) for column in table.names if (unit := _unit_in(column, spellings, name)) is not None
    ]
    if len(found) > 1:
        twins = " and ".join(repr(column) for column, _ in found)
        raise ValueError(f"{twins} could each be {name}: say which with --column {name}=NAME")
    return found[0] if found else None


def _unit_in(heading: str, name_pattern: str, name: str) -> str | None:
    """The unit after the name in a heading, "" if there is only the name, and None for another column."""
    match = re.fullmatch(
        rf"(?:{name_pattern})(?:\s*[(\[](.+)[)\]]|(?:\s+in\s+|\s*[,/_ ]\s*)(.+))?", heading, re.I
    )
    if not match or match[1] or not match[2]:
        return match and (match[1] or "")
    # Without brackets it may be another word, as in "T_wall"; an underscore may stand for a slash.
    for unit in (match[2].replace("_", "/"), match[2].replace("_", "*")):
        try:
            quantities.parse_any(f"1 {unit}", "", *_INPUTS[name][:2])
        except ValueError:
            continue
        return unit
    return None
