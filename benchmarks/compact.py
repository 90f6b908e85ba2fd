"""Plots error against the number of constants, for the README: `python -m benchmarks.compact`."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from equations import catalog
from equations.model import tree
from equations.model.program import worth_fixing
from fitting.defaults.scoring import sample_of

FIGURE = Path(__file__).parents[1] / "docs" / "validation" / "constants.svg"
# For each short form: the default that it follows, and the published equations for the same quantity.
COMPARED = {
    "compact_diffusion": (
        "diffusion_bulk",
        ["chapman_enskog", "papastamatiou", "speedy", "angelis_bulk", "zhu", "chaparro_diffusion"],
    ),
    "compact_flow_rate": ("flow_rate", ["sofos", "sofos_piecewise"]),
}


class Point(NamedTuple):
    name: str
    constants: int
    rows: int
    aard: float
    largest: float


def constants(name: str) -> int:
    """Those that count for the Lennard-Jones fluid."""
    record = catalog[name].record
    known, used = worth_fixing(record, {"lambda_r": 12}), set()
    for step, expression in (*record.form.steps, ("value", record.form.result)):
        if isinstance(expression := tree.simplified(expression, known), int | float):
            known[step] = expression
        used.update(tree.names(expression))
    return len(used & {*record.coefficients})


def points(short: str) -> Iterator[Point]:
    """On the test rows in the short form's domain. Each equation is scored on those that it accepts."""
    default, others = COMPARED[short]
    test = sample_of(default, "test")
    test = test[catalog[short].domain.contains(test.inputs) & (test.inputs.get("lambda_r", 12) == 12)]
    states = {variable.name: test.inputs[variable.name] for variable in catalog[short].inputs}
    for name in (*others, short, default):
        errors = np.abs(catalog[name](**states, outside="nan") / test.target - 1)
        errors = errors[~np.isnan(errors)]
        yield Point(name, constants(name), len(errors), errors.mean(), errors.max())


def main() -> None:
    from matplotlib import pyplot, ticker

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9})
    figure, panels = pyplot.subplots(1, 2, figsize=(9, 3.2), layout="constrained", width_ratios=(3, 2))
    for panel, short, title in zip(
        panels, COMPARED, ("Lennard-Jones self-diffusion", "Tube flow"), strict=True
    ):
        for point in points(short):
            colour = "#0b6bcb" if point.name in (short, COMPARED[short][0]) else "#666666"
            place = point.constants, 100 * point.aard
            panel.plot(*place, "o", color=colour)
            side, shift = ("right", -6) if point.name == "angelis_bulk" else ("left", 6)
            panel.annotate(point.name, place, (shift, -3), textcoords="offset points", ha=side, color=colour)
        panel.set(title=title, xscale="symlog", yscale="log", xlabel="Fitted constants")
        panel.set_ylabel("Mean error on held-out runs, %")
        panel.margins(x=0.05, y=0.15)
        panel.set_xlim(right=panel.get_xlim()[1] * (20 if short == "compact_diffusion" else 1.8))
        panel.spines[["top", "right"]].set_visible(False)
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter(ticker.NullFormatter())
    panels[1].set(xticks=[10, 20, 50], yticks=[0.5, 1, 2, 5])
    figure.savefig(FIGURE, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
