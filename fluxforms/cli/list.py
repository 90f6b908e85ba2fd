"""`fluxforms list`: the catalog, or one equation in full."""

import argparse

from equations.registry import catalog, find
from equations.runtime.equation import Equation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("equation", nargs="?", help="a name, or the path of a record, to describe in full")


def run(args: argparse.Namespace) -> int:
    if args.equation:
        print(describe(find(args.equation)))
        return 0
    calls = {name: equation.record.form.call(name) for name, equation in catalog.items()}
    width = max(map(len, calls.values()))
    for name, call in calls.items():
        print(f"{call:{width}}  {catalog[name].title}")
    return 0


def describe(equation: Equation) -> str:
    record = equation.record
    sections = {
        "Quantities": [f"{v.name}: {v.meaning}" for v in (*equation.inputs, equation.output)],
        "Domain": equation.domain.describe(),
        f"95 % band, from {equation.band.basis}": equation.band.describe(),
        "Accuracy": record.describe_accuracy(),
        "Source": [equation.source],
    }
    blocks = (heading + ":" + "".join(f"\n  {line}" for line in lines) for heading, lines in sections.items())
    return "\n\n".join([f"{record.form.call(record.name)}: {record.title}", *blocks])
