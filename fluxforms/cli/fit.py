"""`fluxforms fit`: regenerate the default equations, or fit a form to a table."""

import argparse
import math
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from tqdm import tqdm

from equations import forms, generate
from equations.model.atomic import write_whole
from equations.model.form import Form
from equations.model.record import RECORDS, Record
from equations.registry import catalog, find
from fitting import defaults
from fitting.defaults.data import FOLDER, IN_CHECKOUT, Data, usable
from fitting.defaults.follow_up import follow_up_campaign
from fitting.metrics import accuracy_table
from fitting.papers.printed import measure_printed
from fitting.refit import Validation, refit
from fitting.update import bring_up_to_date
from fluxforms.cli.table_options import add_table_options, open_measurements, open_table, tell
from fluxforms.tables.samples import locate_sample, read_runs, read_sample, wanted_by


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "equation", nargs="?", help="a name or a record's path (default: every default equation)"
    )
    result = parser.add_argument_group("what to do with the result (default: only report it)")
    action = result.add_mutually_exclusive_group()
    action.add_argument("--out", type=Path, metavar="DIR", help="write each record to DIR/NAME.json")
    action.add_argument("--update", action="store_true", help="rewrite the shipped records, in a checkout")
    action.add_argument("--check", action="store_true", help="fail if the shipped records are out of date")
    action.add_argument(
        "--next", type=Path, metavar="TOML", help="write a campaign for where one default is least certain"
    )
    result.add_argument("--cases", type=int, default=50, help="in that campaign (default: %(default)s)")
    result.add_argument("--overwrite", action="store_true", help="replace files that hold something else")
    own = parser.add_argument_group("regenerating the shipped equations")
    own.add_argument(
        "--add", action="append", default=[], metavar="CSV", help="a campaign's table of more runs"
    )
    own.add_argument("--choose-terms", action="store_true", help="also choose the defaults' terms anew")
    own.add_argument(
        "--printed", action="store_true", help="measure the papers' equations on their data instead"
    )
    table = parser.add_argument_group("fitting one form to a table")
    table.add_argument(
        "--input", metavar="TABLE", help="the table; name its measured column as the output is"
    )
    table.add_argument("--scale", type=float, default=1.0, help="the measured column over the true value")
    table.add_argument("--name", help="the new record's name (default: the form's)")
    table.add_argument("--folds", type=int, default=Validation.folds, help="default: %(default)s")
    table.add_argument("--repeats", type=int, default=Validation.repeats, help="default: %(default)s")
    table.add_argument("--seed", type=int, default=Validation.seed, help="of the splits")
    add_table_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.update and not IN_CHECKOUT:
        raise ValueError("--update rewrites source files and works only in a checkout; use --out DIR")
    if args.out and args.out.exists() and not args.out.is_dir():
        raise ValueError(f"--out takes a directory, and {args.out} is a file")
    if args.next and (args.input or args.printed or not args.equation):
        raise ValueError("--next takes one default equation, as in: fluxforms fit viscosity --next more.toml")
    if args.add and (args.update or args.check or args.printed or args.input):
        raise ValueError(
            "--add refits a default for --out or --next; it takes no --input, --update or --check"
        )
    if args.choose_terms and (args.input or args.printed or args.check or (args.equation and args.update)):
        raise ValueError("--choose-terms takes no --input, --printed or --check, and with --update no name")
    data = _with_added_runs(args)
    records = [_fit_table(args)] if args.input else _regenerate(args, data)
    if args.check:
        faults = [fault for record in records if (fault := defaults.difference(record))]
        print("\n".join(faults) or "The shipped records are what the data give.")
        return int(bool(faults))
    if args.next:
        campaign = follow_up_campaign(records[0], data, args.cases)
        _write({args.next: campaign}, args.overwrite)
    elif args.update or args.out:
        files = {(args.out or RECORDS) / f"{record.name}.json": record.dumps() for record in records}
        _write(files, args.overwrite or args.update)
        if args.update and (args.input or args.printed):
            generate.update()
        elif args.update:
            bring_up_to_date()
    else:
        print("Nothing was written: add --out DIR to keep the result.")
    return 0


def _with_added_runs(args: argparse.Namespace) -> Data:
    tables = {path: read_runs(open_table(path, args, [])) for path in args.add}
    data = Data.with_runs(tables)
    shipped = {
        pair for path in FOLDER.glob("*.csv") if tables for pair in _versions(pd.read_csv(path, dtype=str))
    }
    for path, table in tables.items():
        train, test = (len(usable(table, split)) for split in ("train", "test"))
        print(f"{path} adds {train:,} training and {test:,} test rows")
        for solver, version in sorted(_versions(table) - shipped):
            own = " and ".join(sorted(known for name, known in shipped if name == solver))
            tell(
                args,
                f"{path} has rows with solver_version {version} of {solver}, and the shipped rows have "
                f"{own}. The fit mixes them, though their results can differ by more than their errors",
            )
    return data


def _versions(table: pd.DataFrame) -> set[tuple[str, str]]:
    rows = table.reindex(columns=["solver", "solver_version"]).fillna("unknown")
    return {(solver, version) for solver, version in rows.itertuples(index=False)}


def _regenerate(args: argparse.Namespace, data: Data) -> list[Record]:
    if args.column or args.scale != 1 or args.name:
        raise ValueError("--column, --scale and --name describe a table: give it with --input")
    records = []
    for record in (
        measure_printed()
        if args.printed
        else defaults.regenerate(data, args.equation, choose_terms=args.choose_terms)
    ):
        if args.equation in (None, record.name):
            print(accuracy_table(record.name, record.accuracy))
            records.append(record)
    if not records:
        raise ValueError(f"{find(args.equation).name} is not regenerated so; fit it to a table with --input")
    return records


class _Start(NamedTuple):
    name: str
    title: str
    form: Form
    coefficients: Mapping[str, float]
    example: Mapping[str, float]


def _starting_point(name: str) -> _Start:
    """A form that has no record yet starts from ones."""
    if name not in catalog and name in forms.builders():
        build = forms.builders()[name]
        ones = dict.fromkeys(build().coefficient_names, 1.0)
        return _Start(name, (build.__doc__ or name).rstrip("."), build(), ones, {})
    record = find(name).record
    return _Start(record.name, record.title, record.form, record.coefficients, record.example)


def _fit_table(args: argparse.Namespace) -> Record:
    if not args.equation:
        raise ValueError("name the form to fit, as in: fluxforms fit angelis_bulk --input TABLE")
    if args.printed or args.check:
        raise ValueError("--printed and --check apply to the shipped equations, not to --input")
    if not 0 < args.scale < math.inf:
        raise ValueError(f"--scale must be a positive number, not {args.scale}")
    name, title, form, start, example = _starting_point(args.equation)
    table = open_measurements(args.input, args, wanted_by(form))
    found = locate_sample(table, form, dict(args.column))
    sample = read_sample(table, form, found, args.scale)
    tell(args, table.account(found))
    validation = Validation(args.folds, args.repeats, args.seed)
    source = f"the form of {name}, fitted to {Path(table.source).name}"
    with tqdm(total=1 + args.folds * args.repeats, desc="fits", leave=False, disable=None) as bar:
        result = refit(
            args.name or name,
            title,
            source,
            form,
            start,
            sample,
            validation,
            lambda *_: bar.update(),
            example,
        )
    spread = {key: float(np.std([fold[key] for fold in result.folds], ddof=1)) for key in result.folds[0]}
    spread["rows"] = result.folds[0]["rows"]
    rows = {"before the fit": result.before, **result.record.accuracy, "scatter between folds": spread}
    print(accuracy_table(result.record.name, rows))
    print("\n".join(f"  {key} = {value:.6g}" for key, value in result.record.coefficients.items()))
    return result.record


def _write(files: Mapping[Path, str], overwrite: bool) -> None:
    for path, text in files.items():
        if not overwrite and path.exists() and path.read_bytes() != text.encode():
            raise ValueError(f"{path} holds something else; choose another name, or add --overwrite")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, text)
        print(f"Wrote {path}")
