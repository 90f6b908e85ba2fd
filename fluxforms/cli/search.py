"""`fluxforms search`: a closed form, a neural network or a random forest for a table."""

import argparse
import shlex
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

import numpy as np
from tqdm import tqdm

from equations.model.record import Record
from equations.model.tree import safe_name
from fitting.dataset import Dataset
from fitting.forest import TREES, fit_forest
from fitting.metrics import accuracy_table
from fitting.networks import Training, fit_network
from fitting.networks.table import default_epochs
from fitting.refit import check_fit
from fitting.search import Asymptote, Candidate, Search, Settings, search
from fitting.search.refine import Loss
from fitting.search.settings import CUSTOM_OPERATORS, MAX_COMPLEXITY, OPERATORS, Engine
from fluxforms.cli.table_options import add_table_options, assignment, open_measurements, tell
from fluxforms.tables import Wanted
from fluxforms.tables.samples import likely_inputs, read_dataset

# The options that only one method reads.
_OPTIONS = {
    "symbolic": [field.name for field in fields(Settings) if field.name != "seed"],
    "network": ["depth", "width", "epochs", "trials"],
    "forest": ["trees"],
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", help="CSV, TSV or xlsx; - reads standard input")
    parser.add_argument("--target", required=True, metavar="COLUMN", help="what to predict; positive")
    parser.add_argument(
        "--inputs",
        nargs="+",
        metavar="COLUMN",
        help="default: the other numeric columns that vary and are not errors",
    )
    parser.add_argument(
        "--rows",
        action="append",
        default=[],
        type=_range,
        metavar="COLUMN=LOW:HIGH",
        help="only the rows in this range, or with one value; may be repeated",
    )
    parser.add_argument("--method", choices=_OPTIONS, default="symbolic", help="default: symbolic")
    parser.add_argument("--out", type=Path, metavar="FILE.json", help="write the equation's record here")
    parser.add_argument("--overwrite", action="store_true", help="replace the --out file if it exists")
    parser.add_argument("--seed", type=int, default=0, help="of the 80/20 split and of the method")

    def group(title: str) -> Callable[..., Any]:
        return parser.add_argument_group(title, argument_default=argparse.SUPPRESS).add_argument

    add = group("symbolic regression")
    add("--seconds", type=float, help=f"about how long to search (default: {Settings.seconds:g})")
    add("--runs", type=int, help="how many seeds share that time (default: its square root)")
    add("--generations", type=int, help="a fixed effort per run in place of --seconds, which is repeatable")
    add("--max-complexity", type=int, metavar="N", help=f"default: {Settings.max_complexity}")
    add(
        "--max-constants",
        type=int,
        metavar="N",
        help=f"fitted numbers; --max-complexity then defaults to {MAX_COMPLEXITY}",
    )
    add("--loss", choices=get_args(Loss), help="mean relative error (default), the largest, or squared error")
    add(
        "--threshold", type=_fraction, help="choose the simplest form with every error below this, as in 20%%"
    )
    add("--known", metavar="FORMULA", help="find a factor on this formula, shipped equation or record")
    add("--limit", dest="limits", action="append", type=_limit, metavar="X=AT:VALUE", help="as in p=1:0")
    add("--increasing", nargs="+", metavar="INPUT", help="reject forms that ever fall with these")
    add("--decreasing", nargs="+", metavar="INPUT", help="reject forms that ever rise with these")
    add("--split", type=_split, metavar="X=A,B", help="a form for each range, as in delta=10,100")
    add(
        "--operators",
        nargs="*",
        metavar="NAME",
        help=f"besides + - * / (default: {' '.join(OPERATORS)}); PySR also has {' '.join(CUSTOM_OPERATORS)}",
    )
    add("--engine", choices=get_args(Engine), help="default: operon where it is installed, or else stepwise")
    add(
        "--nesting-limit",
        type=int,
        metavar="N",
        help="PySR: the largest argument of a function, never itself",
    )
    add("--python", type=_words, metavar="COMMAND", help="PySR: starts the interpreter that has it")
    add = group("neural network")
    add("--depth", type=int, help=f"hidden layers (default: {Training.depth})")
    add("--width", type=int, help=f"neurons in each (default: {Training.width})")
    add("--epochs", type=int, help="default: by the size of the table")
    add("--trials", type=int, help="tune depth, width and learning rate in this many trials first")
    group("random forest")("--trees", type=int, help=f"default: {TREES}")
    add_table_options(parser)


def _words(command: str) -> list[str]:
    """A program's path, or a command split as a shell would, in which backslashes are those of Windows."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    return [command] if shutil.which(command) else list(words)


def _fraction(word: str) -> float:
    if not word.endswith("%") and float(word) >= 1:
        raise argparse.ArgumentTypeError(f"write {word}% for a percentage, or a fraction below 1")
    return float(word[:-1]) / 100 if word.endswith("%") else float(word)


def _limit(word: str) -> Asymptote:
    name, rest = assignment(word)
    at, _, value = rest.partition(":")
    if not value:
        raise argparse.ArgumentTypeError(f"{word!r} is not of the form INPUT=AT:VALUE, such as p=1:0")
    return Asymptote(name, float(at), value)


def _range(word: str) -> tuple[str, float, float]:
    name, text = assignment(word)
    low, colon, high = text.partition(":")
    return name, float(low or "-inf"), float((high if colon else low) or "inf")


def _split(word: str) -> tuple[str, tuple[float, ...]]:
    name, edges = assignment(word)
    return name, tuple(map(float, edges.split(",")))


def run(args: argparse.Namespace) -> int:
    given = {method: {n: getattr(args, n) for n in names if n in args} for method, names in _OPTIONS.items()}
    for method, options in given.items():
        if options and method != args.method:
            option = next(iter(options)).replace("_", "-").replace("limits", "limit")
            raise ValueError(f"--{option} belongs to --method {method}")
    if args.out:
        _check_destination(args)
    name = safe_name(args.out.stem) if args.out else "found"
    method_run = {"symbolic": _symbolic, "network": _network, "forest": _forest}[args.method]
    return method_run(_dataset(args), name, given[args.method], args)


def _check_destination(args: argparse.Namespace) -> None:
    """Before the search, so that its result is not lost."""
    if args.method == "forest":
        raise ValueError("a forest has no formula to write to --out; use --method symbolic or network")
    if args.out.suffix != ".json" or args.out.is_dir():
        raise ValueError(f"--out names a .json file, and {args.out} is not one")
    if not args.out.parent.is_dir():
        raise ValueError(f"there is no folder {args.out.parent}")
    if args.out.exists() and not args.overwrite:
        raise ValueError(f"{args.out} exists; pass --overwrite to replace it")


def _dataset(args: argparse.Namespace) -> Dataset:
    renamed = dict(args.column)
    typed = [*(args.inputs or (name for name in renamed if name != args.target)), args.target]
    table = open_measurements(args.table, args, [Wanted(name, units=None) for name in typed])
    for column, low, high in args.rows:
        values = table.numbers(renamed.get(column, column))
        if not (kept := (low <= values) & (values <= high)).any():
            raise ValueError(f"--rows: no row is left with {column} from {low:g} to {high:g}")
        table = table.where(kept)
    if unknown := renamed.keys() - {*typed}:
        raise ValueError(f"--column: {min(unknown)!r} is neither the target nor among the --inputs")
    names = {table.heading(renamed.get(name, name)): name for name in typed}
    if len(names) < len(typed):
        raise ValueError("a column can be named only once among the inputs and the target")
    *inputs, target = names
    if args.inputs is None:
        inputs += [heading for heading in likely_inputs(table, target) if heading not in names]
    dataset = read_dataset(table, target, inputs, names, args.seed)
    tell(args, table.account({v.name: v.meaning for v in (*dataset.inputs, dataset.output)}))
    if args.inputs is None:
        print(f"Inputs: {', '.join(dataset.sample.inputs)} (choose others with --inputs)", file=sys.stderr)
    return dataset


@contextmanager
def _progress(what: str) -> Iterator[Callable[[int, int], None]]:
    with tqdm(desc=what, unit="", leave=False, disable=None) as bar:

        def report(done: int, total: int) -> None:
            if total != bar.total or done < bar.n:
                bar.reset(total)
            bar.update(done - bar.n)

        yield report


def _symbolic(dataset: Dataset, name: str, options: dict[str, Any], args: argparse.Namespace) -> int:
    options = {key: tuple(value) if isinstance(value, list) else value for key, value in options.items()}
    if "threshold" in options:
        options.setdefault("loss", "max")
    if "max_constants" in options:
        options.setdefault("max_complexity", MAX_COMPLEXITY)
    settings = Settings(**options, seed=args.seed)
    with _progress("searching") as report:
        found = search(dataset, settings, report)
    _print_pieces(found)
    _finish(found.record(name), dataset, args.out)
    worst = max(piece.chosen.worst for piece in found.pieces)
    if settings.threshold and worst > settings.threshold:
        print(
            f"No form stays below {settings.threshold:.1%}; the closest reaches {worst:.1%}.", file=sys.stderr
        )
        return 1
    return 0


def _print_pieces(found: Search) -> None:
    for piece in found.pieces:
        where = f" for {piece.label}" if piece.label else ""
        _print_candidates(f"Pareto front{where} (* is chosen)", piece.front, piece.chosen)
        if recurring := [candidate for candidate in piece.recurring if candidate.recurrence > 1]:
            _print_candidates(f"Forms that recur in the {piece.runs} runs", recurring, piece.chosen)
        if piece.rejected:
            print(
                "Rejected:", "; ".join(f"{fault} ({count})" for fault, count in piece.rejected.items()), "\n"
            )
    for piece in found.pieces:
        print(f"{found.dataset.output.name} = {piece.chosen.formula}   {piece.label}".rstrip())
    if jumps := found.jumps():
        print("Where the pieces meet they differ by up to", " and ".join(f"{jump:.1%}" for jump in jumps))


def _print_candidates(title: str, candidates: Sequence[Candidate], chosen: Candidate) -> None:
    print(f"{title}\n{'':18}{'training %':>14}{'held-out %':>24}")
    print(f"  complexity  runs{'AARD':>7}{'max':>7}{'AARD':>8}{'median':>8}{'max':>8}  formula")
    for c in candidates:
        errors = [f"{100 * c.training[key]:7.1f}" for key in ("aard", "max")]
        errors += [f"{100 * c.held_out[key]:8.1f}" for key in ("aard", "median", "max")]
        print(f"{'*' if c == chosen else ' '}{c.complexity:11}{c.recurrence:6}{''.join(errors)}  {c.formula}")
    print()


def _network(dataset: Dataset, name: str, options: dict[str, Any], args: argparse.Namespace) -> int:
    trials = options.pop("trials", 0)
    training = Training(**{"epochs": default_epochs(dataset), "seed": args.seed, **options})
    with _progress("training") as report:
        record = fit_network(dataset, training, name=name, trials=trials, progress=report)
    print(record.source)
    _finish(record, dataset, args.out)
    return 0


def _forest(dataset: Dataset, name: str, options: dict[str, Any], args: argparse.Namespace) -> int:
    with _progress("growing") as report:
        forest = fit_forest(dataset, **options, seed=args.seed, progress=report)
    print(accuracy_table("random forest", forest.report))
    print("\nImportance:", ", ".join(f"{name} {share:.1%}" for name, share in forest.importances.items()))
    print(f"\nPearson correlation\n{forest.correlations.round(3).to_string()}")
    return 0


def _finish(record: Record, dataset: Dataset, out: Path | None) -> None:
    print(f"\n{accuracy_table(record.name, record.accuracy)}")
    unseen = dataset.sample[dataset.held_out]
    prediction = np.broadcast_to(record.predict(unseen.inputs), len(unseen))
    check_fit(prediction, unseen.target, "Check the inputs, or allow more time and complexity")
    print("\nDomain:", *record.domain.describe(), sep="\n  ")
    if out:
        record.write(out)
        print(f"\nWrote {out}", file=sys.stderr)
