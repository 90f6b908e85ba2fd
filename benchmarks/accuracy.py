"""Scores the defaults on held-out and published rows, for the tables of docs/validation/accuracy.md."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.compact import COMPARED, points
from equations import catalog
from equations.export.formula import latex_lines
from equations.model.atomic import write_whole
from fitting.defaults.compact import RECIPES
from fitting.defaults.data import Data, usable
from fitting.defaults.scoring import COLUMNS, coverage, sample_of
from fitting.metrics import metrics
from fitting.papers import published_scores
from fitting.sample import Sample

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "validation" / "accuracy.md"
MIE = ("diffusion_bulk", "viscosity", "thermal_conductivity")
DENSITIES = (0, 0.03, 0.1, 0.25, 0.5, 0.7, 0.9, 1.2)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> str:
    rule = ["---"] * text_columns + ["--:"] * (len(headings) - text_columns)
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (headings, rule, *rows))


def percent(fraction: float, digits: int = 2) -> str:
    return f"{100 * fraction:.{digits}f} %"


def data_set() -> str:
    def line(name: str) -> list[object]:
        rows = Data().rows(COLUMNS[name][0])
        errors = [
            percent(float(np.median(sample_of(name, split).relative_stderr))) for split in ("train", "test")
        ]
        counts = [len(usable(rows, "train")), len(usable(rows, "test")), (rows["status"] != "ok").sum()]
        return [f"`{name}`", f"`{COLUMNS[name][0]}.csv`", *counts, *errors]

    headings = [
        "Equation",
        "Table",
        "Training rows",
        "Test rows",
        "Flagged",
        "Median error, training",
        "test",
    ]
    return table(headings, map(line, COLUMNS), 2)


def held_out() -> str:
    lines = []
    for name in COLUMNS:
        record, test = catalog[name].record, sample_of(name, "test")
        test = test[record.domain.contains(test.inputs)]
        errors = metrics(record.predict(test.inputs), test.target)
        for regime, row in coverage(record, test).iloc[::-1].iterrows():
            whole = regime == "all"
            cells = [percent(row["aard"]), percent(errors["max"], 1) if whole else ""]
            band = [f"{row['covered'] * row['rows']:.0f}", percent(row["half_width"], 1)]
            lines.append([f"`{name}`" if whole else "", regime, f"{row['rows']:.0f}", *cells, *band])
    headings = [
        "Equation",
        "Regime",
        "Test rows",
        "AARD",
        "Largest error",
        "Rows covered",
        "Median half-width",
    ]
    return table(headings, lines, 2)


def compact() -> str:
    lines = []
    for default, recipe in RECIPES.items():
        record, test = catalog[recipe.name].record, sample_of(default, "test")
        found = coverage(
            record, test[np.full(len(test), True) & (test.inputs.get("lambda_r", 12) == 12)]
        ).loc["all"]
        errors = [
            percent(each[key], digits)
            for each in record.accuracy.values()
            for key, digits in (("aard", 2), ("max", 1))
        ]
        covered = f"{found['covered'] * found['rows']:.0f} of {found['rows']:.0f}"
        lines.append(
            [f"`{record.name}`", len(record.coefficients) - len(record.form.fixed), *errors, covered]
        )
    headings = ["Against the default: AARD", "largest", "Test rows: AARD", "largest", "covered"]
    return table(["Form", "Own constants", *headings], lines)


def by_constants() -> str:
    lines = (
        [
            f"`{point.name}`",
            f"{point.constants:,}",
            point.rows,
            percent(point.aard),
            percent(point.largest, 1),
        ]
        for short in COMPARED
        for point in points(short)
    )
    return table(["Equation", "Constants", "Test rows accepted", "AARD", "Largest error"], lines)


def formulas() -> str:
    """For the README."""
    blocks = []
    for name in COMPARED:
        record = catalog[name].record
        result, *steps = (
            f"{left} = {right}" for left, right in latex_lines(record.form, record.coefficients)
        )
        blocks += [result, *(r",\quad ".join(part) for part in (steps[:3], steps[3:]) if part)]
    return "\n".join(f"```math\n{block}\n```" for block in blocks)


def large_boxes() -> str:
    rows, lines = usable(Data().rows("large_box"), "test"), []
    for region, own in rows.groupby("region"):
        cells = []
        for name in MIE:
            record, (_, value, error) = catalog[name].record, COLUMNS[name]
            sample = Sample.of(record.form.inputs, own, own[value], own[error])
            sample = sample[record.domain.contains(sample.inputs)]
            weights = sample.relative_stderr**-2
            offset = np.average(record.predict(sample.inputs) / sample.target - 1, weights=weights)
            covered = coverage(record, sample).loc["all", "covered"] * len(sample)
            cells.append(
                f"{100 * offset:+.1f} ± {100 / np.sqrt(weights.sum()):.1f} ({covered:.0f} of {len(sample)})"
            )
        span = (f"{own[name].min():.2f} to {own[name].max():.2f}" for name in ("rho", "T"))
        lines.append([region, *span, *cells])
    return table(["Region", "ρ", "T", *(f"`{name}`" for name in MIE)], lines, 3)


def published() -> str:
    tube, confined = published_scores.tube_errors(), published_scores.confined_errors()
    sets = [(name, "Chaparro and Müller, stable rows", published_scores.mie_errors(name)) for name in MIE]
    sets += [
        (
            "diffusion_bulk",
            f"Angelis et al., as {published_scores.BULK_PARTICLES:,} particles",
            published_scores.bulk_errors(),
        ),
        ("diffusion_confined", "Angelis et al., whose wall is not ours", confined),
        ("flow_rate", "Sofos et al., δ ≤ 20", tube.query("delta <= 20")),
        ("flow_rate", "Sofos et al., δ > 20, where their table is unreliable", tube.query("delta > 20")),
    ]
    lines = []
    for name, label, rows in sets:
        error = rows["error"]
        figures = error.abs().mean(), error.abs().fillna(np.inf).median(), error.median()
        lines.append([f"`{name}`", label, f"{len(rows):,}", error.isna().sum(), *map(percent, figures)])
    return table(["Equation", "Set", "Rows", "Refused", "AARD", "Median error", "Median bias"], lines, 2)


def by_density() -> str:
    columns = {}
    for name in MIE:
        rows = published_scores.mie_errors(name)
        groups = rows["error"].groupby(pd.cut(rows["rho"], DENSITIES), observed=True)
        columns[f"`{name}`"] = groups.agg(lambda e: f"{100 * e.abs().mean():.2f} ({100 * e.median():+.1f})")
    frame = pd.DataFrame(columns)
    return table(
        ["ρ", *frame], ([f"{bin.left:g} to {bin.right:g}", *row] for bin, *row in frame.itertuples())
    )


def rewrite(path: Path, *blocks: Callable[[], str]) -> None:
    page = path.read_text("utf-8")
    for block in blocks:
        print(text := block(), end="\n\n")
        marked = rf"(?<=<!-- {block.__name__} -->\n).*?(?=<!-- end -->)"
        page = re.sub(marked, text.replace("\\", r"\\") + "\n", page, count=1, flags=re.DOTALL)
    write_whole(path, page)


def main() -> None:
    # Without the published sets, their tables stay as they are.
    others = (published, by_density) if os.environ.get("FLUXFORMS_REFERENCE") else ()
    rewrite(PAGE, data_set, held_out, compact, by_constants, large_boxes, *others)
    rewrite(ROOT / "README.md", formulas)


if __name__ == "__main__":
    main()
