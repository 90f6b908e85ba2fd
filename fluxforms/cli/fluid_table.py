"""The states and measurements that `fluxforms fluid` reads from a table, in SI units."""

import argparse
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from equations.si.fluid import PROPERTIES, Fluid
from fluxforms import quantities
from fluxforms.cli.fluid_states import DENSITIES, STATE, Input, check_state
from fluxforms.cli.table_options import as_flag, open_table, tell
from fluxforms.tables import Table, TableError, Wanted
from fluxforms.tables.table import meant
from fluxforms.tables.wanted import phase_in
from fluxforms.units import is_unit

_MEASURED = {each.symbol: name for name, each in PROPERTIES.items()}
_INPUTS = STATE | {each.symbol: Input((each.unit,), f"'1 {each.unit}'") for each in PROPERTIES.values()}
_PHASES = dict.fromkeys(("liquid", "liq", "l"), "liquid") | dict.fromkeys(
    ("gas", "vapor", "vapour", "v"), "gas"
)
_AGREEMENT = 0.02  # Between two descriptions of one state.
_OFF_THE_LINE = 1e-4  # A step in pressure from the boiling line into one phase.


@dataclass(frozen=True)
class Rows:
    """`state` and `measured` are keywords of a `Fluid`'s methods. `numeric` holds their headings."""

    table: Table
    state: dict[str, Any]
    measured: dict[str, Any]
    numeric: list[str]


def read_rows(fluid: Fluid, options: Mapping[str, Any], args: argparse.Namespace) -> Rows:
    """The table of --input or --fit, with the `options` that hold for all of its rows."""
    wanted = _wanted(options, args)
    units = {meant(name, wanted): unit for name, unit in args.unit}
    wanted = [replace(quantity, units=None) if quantity.name in units else quantity for quantity in wanted]
    table = _of_one_phase(open_table(args.input or args.fit, args, wanted), args)
    found = table.locate(_with_pressure(wanted, table, options), dict(args.column))
    for name in STATE:
        if name in found and getattr(args, name) is not None:
            raise TableError(
                f"{name} is given both on the command line and as the column {found[name]!r} of "
                f"{table.source}. Leave out one, as with {as_flag('ignore', found[name])}"
            )
    if "width" in found and args.property not in (None, ["diffusion"]):
        raise TableError(
            f"a slit gives diffusion only: leave out its width with {as_flag('ignore', found['width'])}"
        )
    numeric = {name: heading for name, heading in found.items() if name in _INPUTS}
    state = {
        **options,
        **dict(_in_si(table, name, own, units.get(name), args) for name, own in numeric.items()),
    }
    measured = {_MEASURED[symbol]: state.pop(symbol) for symbol in _MEASURED if symbol in state}
    tell(args, table.account(found))
    state["T"] = np.broadcast_to(state["T"], len(table))
    state = _settled(fluid, state, table, found)
    check_state(state, args)
    return Rows(table, state, measured, [*numeric.values()])


def _wanted(options: Mapping[str, Any], args: argparse.Namespace) -> list[Wanted]:
    names = ["P"] if args.bath else ["P", "density"]
    names += ["width"] * (not args.bath and not args.fit and "diffusion" in (args.property or PROPERTIES))
    symbols = [PROPERTIES[name].symbol for name in args.property or PROPERTIES] if args.fit else []
    return [
        Wanted("T", "optional" if "T" in options else "required", _INPUTS["T"].units),
        *(Wanted(name, "optional", _INPUTS[name].units) for name in names),
        *([] if args.bath else [Wanted("phase", "optional")]),
        *(Wanted(name, "defaulted", _INPUTS[name].units, ("mu",) * (name == "eta")) for name in symbols),
    ]


def _with_pressure(wanted: list[Wanted], table: Table, options: Mapping[str, Any]) -> list[Wanted]:
    """P is required where nothing else completes the state and a column looks like it."""
    by_name, headings = {quantity.name: quantity for quantity in wanted}, table.unused({})
    has_density = "density" in by_name and any(map(by_name["density"].match, headings))
    if options.keys() <= {"T", "width"} and not has_density and any(map(by_name["P"].resembles, headings)):
        by_name["P"] = replace(by_name["P"], need="required")
    return list(by_name.values())


def _of_one_phase(table: Table, args: argparse.Namespace) -> Table:
    """A table of the boiling line has columns for both phases, of which one is read."""
    phases = {name: phase for name in table.unused({}) if (phase := phase_in(name))}
    if args.saturated:
        return replace(table, ignored=table.ignored | {n for n in phases if phases[n] != args.saturated})
    if len(set(phases.values())) > 1 and not args.column:
        raise TableError(f"{table.source} holds both phases: say which with --saturated liquid or vapor")
    return table


def _in_si(
    table: Table, name: str, heading: str, unit: str | None, args: argparse.Namespace
) -> tuple[str, Any]:
    """The column's keyword and values. `unit` comes from --unit."""
    given = _INPUTS[name]
    own = Wanted(name, units=given.units).unit_in(heading)
    if not (unit := unit or own):
        raise TableError(
            f"column {heading!r} of {table.source} has no unit: head it like "
            f"'{heading} ({given.units[0]})', or add --unit {name}=UNIT"
        )
    target = quantities.parse_any(f"1 {unit}", f"column {heading!r}", *given)[1]
    if is_unit(own, target) and not np.isclose(quantities.convert(1.0, own, unit), 1.0):
        raise TableError(f"--unit {name}={unit} contradicts the heading {heading!r} of {table.source}")
    for note in quantities.gauge_notes(unit):
        tell(args, note)
    return DENSITIES.get(target, name), quantities.convert(table.numbers(heading), unit, target)


def _settled(fluid: Fluid, state: dict[str, Any], table: Table, found: Mapping[str, str]) -> dict[str, Any]:
    """The state by one variable besides T. Whatever else the table says of it must agree."""
    stated = {key: state[key] for key in ("saturated", "P", *DENSITIES.values()) if key in state}
    checked = [found[name] for name in ("density", "phase", "P") if name in found]
    if not checked or not stated or len(stated) + ("phase" in found) < 2:
        return state
    lead, T = next(iter(stated)), state["T"]
    phases = np.array(
        [_PHASES.get(x.lower(), "") for x in table.text(found["phase"])] if "phase" in found else ""
    )

    def agrees(candidate: Any, rows: Any = slice(None)) -> NDArray[np.bool_]:
        said = np.broadcast_to(phases, T.shape)[rows]
        good = (said == "") | (candidate.phase == said) | (candidate.phase == "supercritical")
        for key in stated.keys() - {"saturated"}:
            given = np.broadcast_to(stated[key], T.shape)[rows]
            good &= np.abs(getattr(candidate, key) - given) <= _AGREEMENT * np.abs(given)
        return good

    first = fluid.state(T=T, **{lead: stated[lead]}, outside="nan")
    settled = {key: value for key, value in state.items() if key == lead or key not in stated}
    agreed = agrees(first)
    if lead == "P":
        # On the boiling line, the pressure leaves the phase open.
        settled["P"] = np.array(np.broadcast_to(stated["P"], T.shape))
        for phase, step in (("liquid", _OFF_THE_LINE), ("vapor", -_OFF_THE_LINE)):
            if len(rows := np.flatnonzero(~agreed)):
                boiling = fluid.state(T=T[rows], saturated=phase, outside="nan")
                agreed[rows] = good = agrees(boiling, rows)
                settled["P"][rows[good]] = boiling.P[good] * (1 + step)
    # A row that the fluid refuses anyway gets that reason in the output.
    if len(rows := np.flatnonzero(~agreed & (first.reason == ""))):
        row, by = rows[0], "--saturated" if lead == "saturated" else lead.replace("_", " ")
        raise TableError(
            f"{table.source} gives the state twice, and row {table.rows[row]} disagrees: by {by}, "
            f"{fluid.name} is {first.phase[row]} at {first.P[row]:.4g} Pa and "
            f"{first.mass_density[row]:.4g} kg/m³. "
            f"Leave out one, as with {as_flag('ignore', checked[0])}"
        )
    return settled
