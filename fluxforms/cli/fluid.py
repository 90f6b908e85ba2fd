"""`fluxforms fluid`: a real fluid's transport properties at one state, over a range or for a table."""

import argparse
import dataclasses
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from equations import DomainError
from equations.si.fluid import METHODS, PROPERTIES, Fluid, FluidEstimate
from fluxforms import quantities
from fluxforms.cli.fluid_states import check_state, from_options
from fluxforms.cli.table_options import add_overwrite, add_table_options, as_flag, assignment, tell

if TYPE_CHECKING:
    from fluxforms.tables import Table

_MOST_STEPS = 100_000
UNITS = {name: each.unit for name, each in PROPERTIES.items()}
_EXAMPLES = """examples:
  one state:  toluene --T 25C --P 1atm
  a range:    toluene --T 250K --to 380K --P 1atm --property diffusion
  in a gas:   CO2 --in air --T 20C --P 1atm
  a table:    toluene --input states.csv       (columns such as "T (°C)" and "P (bar)")
  a fit:      toluene --fit runs.csv --save my.json       (with a column such as "D (m2/s)")
The exit status is 1 if some states or properties are refused, and 2 after an error."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class, parser.epilog = argparse.RawDescriptionHelpFormatter, _EXAMPLES
    add = parser.add_argument
    add("fluid", nargs="?", help="a name, formula or CAS number, or a saved fluid's .json file")
    add("--list", action="store_true", help="name the fluids that come with parameters")
    add("--T", "-T", "--temperature", help="as in 298.15K or 25C; write --T=-20C below zero")
    add("--to", help="the last temperature of a range")
    add("--steps", type=int, default=14, help="how many temperatures a range has (default: 14)")
    add("--P", "-P", "--pressure", help="absolute, as in 1atm or 10MPa")
    add("--density", help="in place of --P, as in '862 kg/m3' or '9.4 mol/L'")
    add("--saturated", choices=("liquid", "vapor"), help="in place of --P")
    add("--property", action="append", choices=list(UNITS), help="may be repeated (default: all three)")
    add("--width", help="of a slit, for diffusion along it, as in 5nm")
    add("--in", dest="bath", metavar="GAS", help="for binary diffusion in this dilute gas, such as air")
    add("--method", choices=METHODS, default="auto", help="the route (default: the best that there is)")
    add("--level", type=float, default=0.95, help="of the bands (default: 0.95)")
    add("--units", default="", help="for the results, as in cm2/s,cP (default: SI)")
    add("--json", action="store_true", help="print one state's results in SI units as JSON")
    add("-i", "--input", metavar="TABLE", help="a table of states, or - for standard input")
    add("-o", "--output", help="a .csv, .tsv or .xlsx file for a range or table (default: standard output)")
    add("--fit", metavar="TABLE", help="fit the fluid to a table with a column D, eta or kappa")
    add("--save", metavar="FILE", help="the .json file for the fitted fluid")
    add(
        "--unit",
        action="append",
        default=[],
        type=assignment,
        metavar="NAME=UNIT",
        help="of a column whose heading has none, as in P=bar; may be repeated",
    )
    add_overwrite(parser)
    add_table_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.list:
        fitted = set(Fluid.names(fitted=True))
        for name in Fluid.names():
            print(f"{name:34}{'diffusion fitted to measurements' * (name in fitted)}".rstrip())
        return 0
    _check_options(args)
    fluid = _open_fluid(args.fluid)
    state = from_options(args)
    if args.fit:
        return _fit(fluid, state, args)
    if args.input:
        from fluxforms.cli.fluid_table import read_rows

        rows = read_rows(fluid, state, args)
        return _tabulate(fluid, rows.state, rows.table, rows.numeric, args)
    check_state(state, args)
    if args.to is None:
        return _report(fluid, state, args)
    from fluxforms.tables import read_table

    last = quantities.parse_quantity(args.to, "--to", "K", "380K")
    state["T"], unit = np.linspace(state["T"], last, args.steps), quantities.split(args.T, "--T")[1]
    cells = (f"{x:.10g}" for x in np.round(quantities.convert(state["T"], "K", unit), 8))
    table = read_table("\n".join([f"T ({unit})", *cells]).encode(), wording=as_flag)
    return _tabulate(fluid, state, table, table.names, args)


def _check_options(args: argparse.Namespace) -> None:
    many = [option for option in ("to", "input", "fit") if getattr(args, option) is not None]
    faults = {
        "name a fluid; --list shows those that come with parameters": args.fluid is None,
        "give only one of --to, --input and --fit": len(many) > 1,
        "--fit and --save go together": bool(args.fit) != bool(args.save),
        "--json is for one state": args.json and many,
        "--output goes with --to or --input": args.output and many not in (["to"], ["input"]),
        f"--steps must lie between 2 and {_MOST_STEPS:,}": not 2 <= args.steps <= _MOST_STEPS,
        "--in and --width give diffusion only": (args.bath or args.width)
        and args.property not in (None, ["diffusion"]),
        "--in takes no --width, --method or --fit": args.bath
        and (args.width or args.fit or args.method != "auto"),
    }
    if fault := next((message for message, broken in faults.items() if broken), None):
        raise ValueError(fault)


def _open_fluid(name: str) -> Fluid:
    return Fluid.load(name) if name.lower().endswith(".json") else Fluid(name)


def _substances(fluid: Fluid, args: argparse.Namespace) -> str:
    """What the typed names were taken for."""
    both = [fluid, _open_fluid(args.bath)] if args.bath else [fluid]
    return " in ".join(each.label for each in both)


def _estimates(fluid: Fluid, state: dict[str, Any], args: argparse.Namespace) -> dict[str, FluidEstimate]:
    options: dict[str, Any] = {**state, "level": args.level, "outside": "nan"}
    if args.bath:
        return {"binary_diffusion": fluid.diffusion_in(_open_fluid(args.bath), **options)}
    if "width" in state:
        return {"diffusion": fluid.diffusion(**options, method=args.method)}
    return fluid.transport(*args.property or _offered(fluid, args), **options, method=args.method)


def _offered(fluid: Fluid, args: argparse.Namespace) -> list[str]:
    """The properties that the fluid has by this method. The user is told of the others."""
    lacking = {}
    for quantity in UNITS:
        try:
            fluid.transport(quantity, T=[], P=[], method=args.method)
        except ValueError as error:
            lacking[quantity] = error
    if len(lacking) == len(UNITS):
        raise lacking["diffusion"]
    for missing in lacking.values():
        tell(args, str(missing))
    return [quantity for quantity in UNITS if quantity not in lacking]


def _shown_units(args: argparse.Namespace) -> list[str]:
    asked = [unit.strip() for unit in args.units.split(",") if unit.strip()]
    for unit in asked:
        if not any(quantities.measures(unit, si) for si in (*UNITS.values(), "Pa", "kg/m³")):
            raise ValueError(f"--units: no result is measured in {unit}")
    return asked


def _report(fluid: Fluid, state: dict[str, Any], args: argparse.Namespace) -> int:
    units = [*_shown_units(args), *filter(None, [args.P and quantities.split(args.P, "")[1]]), "bar"]
    place = {key: x for key, x in state.items() if key != "width"}
    found = None if args.bath else fluid.state(**place)
    estimates = _estimates(fluid, state, args)
    if all(estimate.reason for estimate in estimates.values()):
        raise DomainError(f"{fluid.name}: {next(iter(estimates.values())).reason}")
    if args.json:
        fields = {"fluid": fluid.name, "cas": fluid.cas, **(dataclasses.asdict(found) if found else state)}
        fields |= {
            name: {"reason": e.reason} if e.reason else dataclasses.asdict(e) for name, e in estimates.items()
        }
        print(json.dumps(fields, indent=1))
        return int(any(estimate.reason for estimate in estimates.values()))
    lines = [("fluid", _substances(fluid, args))]
    if found:
        pressure = quantities.format_quantity(found.P, "Pa", quantities.preferred("Pa", units))
        density = quantities.format_quantity(
            found.mass_density, "kg/m³", quantities.preferred("kg/m³", units)
        )
        lines.append(("state", f"{found.phase} at {found.T:g} K, {pressure} and {density}"))
    for name, estimate in estimates.items():
        if estimate.reason:
            lines.append((name, f"refused: {estimate.reason}"))
        else:
            shown = quantities.preferred(estimate.unit, units)
            lines += [(name, quantities.format_estimate(estimate, shown)), ("", estimate.method)]
    for label, content in lines:
        print(f"{label.replace('_', ' '):<22}{content}")
    return int(any(estimate.reason for estimate in estimates.values()))


def _tabulate(
    fluid: Fluid, state: dict[str, Any], table: "Table", numeric: Sequence[str], args: argparse.Namespace
) -> int:
    from fluxforms.tables import check_destination, statuses, write_table

    if args.output:
        check_destination(table, args.output)
    units, estimates = _shown_units(args), _estimates(fluid, state, args)
    refusals = {name: np.flatnonzero(np.isnan(estimate.value)) for name, estimate in estimates.items()}
    # A refused row has no phase, but may have one for another property.
    phases, unknown = next(iter(estimates.values())).phase.copy(), next(iter(refusals.values()))
    phases[unknown] = np.max([estimate.phase[unknown] for estimate in estimates.values()], axis=0)
    columns: dict[str, Any] = {"phase": phases}
    for name, estimate in estimates.items():
        shown = quantities.preferred(estimate.unit, units)
        for suffix, values in (("", estimate.value), ("_low", estimate.low), ("_high", estimate.high)):
            columns[f"{name}{suffix} ({shown})"] = _six_digits(
                quantities.convert(values, estimate.unit, shown)
            )
        columns[f"{name}_status"] = statuses(len(table), refusals[name], estimate.reason[refusals[name]])
    table = table.with_columns(columns, numeric)
    write_table(table, args.output, overwrite=args.overwrite, command="fluxforms fluid")
    tell(args, _substances(fluid, args))
    for name, estimate in estimates.items():
        tell(args, f"{name} with its {100 * args.level:g} % band; {estimate.method}")
        if len(refused := refusals[name]):
            tell(
                args,
                f"{len(refused):,} of {len(table):,} rows have no {name}; "
                f"the first is row {table.rows[refused[0]]}: {estimate.reason[refused[0]]}",
            )
    return int(any(map(len, refusals.values())))


def _six_digits(values: np.ndarray) -> np.ndarray:
    # Powers of ten from 1 up are exact, so the quotient is the float that prints in six digits.
    scale = 10.0 ** np.maximum(5 - np.floor(np.log10(values)), 0)
    return np.round(values * scale) / scale


def _earlier_fit(fluid: Fluid, args: argparse.Namespace) -> Fluid:
    """The same fluid from the file to save to, if it is there, so that fits of other properties are kept."""
    if not args.overwrite and not args.fluid.lower().endswith(".json") and Path(args.save).is_file():
        with suppress(ValueError):  # Saving then refuses the file.
            if (saved := Fluid.load(args.save)).label == fluid.label:
                return saved
    return fluid


def _fit(fluid: Fluid, state: dict[str, Any], args: argparse.Namespace) -> int:
    from fluxforms.cli.fluid_table import read_rows

    if not args.save.lower().endswith(".json"):
        raise ValueError(f"--save: {args.save} must end in .json, so that it is not taken for a fluid's name")
    rows = read_rows(fluid, state, args)
    table, state, measured = rows.table, rows.state, rows.measured
    if not measured:
        raise ValueError(f"{table.source} has no column D, eta or kappa; name one with --column D=NAME")
    reasons = fluid.state(**state, outside="nan").reason
    if len(refused := np.flatnonzero(reasons != "")):
        raise DomainError(f"row {table.rows[refused[0]]} of {table.source}: {reasons[refused[0]]}")
    tell(args, _substances(fluid, args))
    fitted = _earlier_fit(fluid, args).fit(**state, **measured)
    try:
        fitted.save(args.save, overwrite=args.overwrite)
    except ValueError as refusal:
        raise ValueError(f"{refusal} (--overwrite)") from refusal
    for quantity, values in measured.items():
        p, error = (
            fitted.model(quantity).parameters,
            np.abs(getattr(fitted, quantity)(**state).value / values - 1),
        )
        print(
            f"{quantity}: σ = {p.sigma * 1e10:.4g} Å, ε/k = {p.epsilon:.4g} K, λr = {p.lambda_r:.3g}, "
            f"factor = {p.factor:.3g}; "
            f"AARD {error.mean():.2%} on its own "
            f"{len(values):,} rows, largest {error.max():.1%} in row {table.rows[error.argmax()]}"
        )
    print(f"saved; use it as in: fluxforms fluid {args.save} --T ... --P ...")
    return 0
