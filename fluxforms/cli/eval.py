"""`fluxforms eval`: an equation's value and band for one state or for each row of a table."""

import argparse
import math
from dataclasses import replace
from typing import Any

import numpy as np

from equations.registry import find
from equations.runtime.equation import Equation
from fluxforms.cli.table_options import (
    add_overwrite,
    add_table_options,
    as_flag,
    assignment,
    open_table,
    tell,
)
from fluxforms.quantities import parse_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Example: fluxforms eval diffusion_bulk rho=0.8 T=1. "
        "The exit status is 1 if some rows of a table lie outside the domain, and 2 after an error."
    )
    parser.add_argument("equation", help="a name from `fluxforms list`, or the path of a record")
    parser.add_argument(
        "state", nargs="*", type=assignment, metavar="NAME=VALUE", help="an input; with a table, for all rows"
    )
    parser.add_argument("-i", "--input", metavar="TABLE", help="a table of states, or - for standard input")
    parser.add_argument("-o", "--output", help="a .csv, .tsv or .xlsx file (default: standard output)")
    parser.add_argument("--level", type=float, default=0.95, help="of the band (default: 0.95)")
    parser.add_argument(
        "--scale",
        type=float,
        default=1.0,
        help="multiplies the results, to match a table's unit (204.548 gives D as Angelis et al. print it)",
    )
    add_overwrite(parser)
    add_table_options(parser)


def run(args: argparse.Namespace) -> int:
    if not 0 < args.scale < math.inf:
        raise ValueError(f"--scale must be a positive number, not {args.scale}")
    equation = find(args.equation)
    state = _given_inputs(equation, args.state)
    if args.input is not None:
        return _evaluate_table(equation, state, args)
    if args.output or args.column:
        raise ValueError("--output and --column go with a table: name it with --input")
    if missing := [v.name for v in equation.inputs if v.name not in state and v.default is None]:
        needed = " ".join(f"{name}=..." for name in missing)
        raise ValueError(f"{equation.name} needs {needed}, or a table with --input")
    value, low, high = (args.scale * x for x in equation.with_interval(**state, level=args.level))
    print(f"{equation.output.name} = {value:.6g}   ({100 * args.level:g} % band: {low:.4g} to {high:.4g})")
    return 0


def _given_inputs(equation: Equation, assignments: list[tuple[str, str]]) -> dict[str, Any]:
    state: dict[str, Any] = {}
    for name, text in assignments:
        meant = [v for v in equation.inputs if v.name == name]
        meant = meant or [v for v in equation.inputs if v.name.casefold() == name.casefold()]
        if len(meant) != 1:
            names = ", ".join(equation.record.form.input_names)
            raise ValueError(f"{equation.name} has no input {name!r}; its inputs are {names}")
        variable = meant[0]
        if variable.name in state:
            raise ValueError(f"{variable.name} is given twice")
        state[variable.name] = text if variable.choices else parse_number(text, variable.name)
    return state


def _evaluate_table(equation: Equation, state: dict[str, Any], args: argparse.Namespace) -> int:
    from fluxforms.tables import Wanted, check_destination, statuses, write_table

    wanted = [replace(w, need="optional") if w.name in state else w for w in map(Wanted.of, equation.inputs)]
    table = open_table(args.input, args, wanted)
    if args.output:
        check_destination(table, args.output)
    found = table.locate(wanted, dict(args.column))
    # The output would show one value in the column beside a result for another.
    if twice := [name for name in state if name in found]:
        raise ValueError(
            f"{twice[0]} is given both on the command line and as the column {found[twice[0]]!r} of "
            f"{table.source}. Leave out one, as with {as_flag('ignore', found[twice[0]])}"
        )
    inputs: dict[str, Any] = {name: np.full(len(table), value) for name, value in state.items()}
    for variable in (variable for variable in equation.inputs if variable.name in found):
        inputs[variable.name] = (table.text if variable.choices else table.numbers)(found[variable.name])
    defaults = [f"; using {v.name} = {v.default:g}" for v in equation.inputs if v.name not in inputs]
    tell(args, table.account(found) + "".join(defaults))
    value, low, high = equation.with_interval(**inputs, level=args.level, outside="nan")
    refused = np.flatnonzero(np.isnan(value))
    reasons = (
        equation.reasons(**{name: np.asarray(x)[refused] for name, x in inputs.items()})
        if len(refused)
        else []
    )
    status = statuses(len(table), refused, reasons)
    name = equation.name
    results = {name: args.scale * value, f"{name}_low": args.scale * low, f"{name}_high": args.scale * high}
    table = table.with_columns({**results, f"{name}_status": status}, numeric=found.values())
    write_table(table, args.output, overwrite=args.overwrite, command="fluxforms eval")
    if len(refused):
        tell(
            args,
            f"{len(refused):,} of {len(table):,} rows are outside the domain and have no value; "
            f"the first is row {table.rows[refused[0]]}: {reasons[0]}",
        )
    return 1 if len(refused) else 0
