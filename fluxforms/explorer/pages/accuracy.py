"""How an equation and its band compare with the project's simulations."""

from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import streamlit as st

from equations import catalog
from equations.model.band import LEVELS
from equations.runtime.equation import Equation
from fitting.defaults.scoring import coverage
from fitting.metrics import metrics
from fitting.sample import Sample
from fluxforms.explorer import describe, evidence, residuals, widgets
from fluxforms.explorer.charts import Axis, Series, plot

_ROWS = {
    "test": "No equation was fitted or calibrated on these.",
    "train": "The project's own equations were fitted on these.",
}


def show() -> None:
    inputs, results = widgets.layout("Accuracy", "Each equation against the project's own simulations.")
    with inputs:
        equation = catalog[widgets.choice("Equation", "equation", catalog, "diffusion_bulk")]
        st.caption(equation.title)
        view = widgets.switch("Show", "view", ["errors", "band", "formula"])
        if view != "formula":
            split = widgets.switch("Rows", "rows", evidence.SPLITS)
            st.caption(_ROWS[split])
    with results:
        if view == "formula":
            describe.formula(equation)
            describe.provenance(equation)
            describe.downloads(equation)
        elif (sample := evidence.rows(equation.name, split)) is None:
            st.info("None of the project's simulations has this equation's inputs and lies in its domain.")
        elif view == "errors":
            with inputs:
                names = equation.record.form.input_names
                pairs = {f"{x} and {y}": (x, y) for x, y in combinations(names, 2)}
                pair = pairs[widgets.choice("Map over", f"{equation.name}.map", pairs)]
            _errors(equation, sample, split, *pair)
        else:
            _band(equation.name, split)
        st.markdown("**Accuracy on record**")
        describe.accuracy(equation.record.accuracy)
        widgets.python("from equations import catalog", f"catalog[{equation.name!r}].record.accuracy")


def _errors(equation: Equation, sample: Sample, split: str, x: str, y: str) -> None:
    prediction = equation(**sample.inputs)
    errors = metrics(prediction, sample.target)
    noise = "" if sample.stderr is None else f"their own error: {100 * np.mean(sample.relative_stderr):.2f} %"
    cards = (
        (f"{split.capitalize()} rows in the domain", f"{len(sample):,}", noise or "by quadrature"),
        ("Mean relative error", f"{100 * errors['aard']:.2f} %", f"median: {100 * errors['median']:.2f} %"),
        ("Largest error", f"{100 * errors['max']:.1f} %", f"R²: {errors['r2']:.4f}"),
    )
    for column, card in zip(st.columns(len(cards)), cards, strict=True):
        with column:
            widgets.metric(*card)
    titles = {variable.name: widgets.label(variable) for variable in equation.inputs}
    sample, prediction = residuals.thinned(sample, prediction)
    left, right = st.columns(2, gap="medium")
    with left:
        residuals.parity(sample, prediction, f"{widgets.symbol(equation.output.name)} (reduced)")
    with right:
        residuals.error_map(sample, prediction, titles, x, y)


@cache
def _coverage(name: str, split: str) -> dict[float, pd.DataFrame]:
    sample = evidence.rows(name, split)
    assert sample is not None
    return {level: coverage(catalog[name].record, sample, level) for level in LEVELS}


def _band(name: str, split: str) -> None:
    tables = _coverage(name, split)
    levels = 100 * np.array(LEVELS)
    covered = 100 * np.array([table.loc["all", "covered"] for table in tables.values()])
    # Binomial scatter, to two standard deviations.
    scatter = 2 * np.sqrt(levels * (100 - levels) / tables[0.95].loc["all", "rows"])
    plot(
        "Band coverage",
        Axis("The band's level (%)"),
        Axis("Rows inside the band (%)"),
        [
            Series(
                "a true band, with its scatter",
                levels,
                levels,
                levels - scatter,
                np.minimum(levels + scatter, 100),
            ),
            Series(f"{split} rows", levels, covered, mark="points"),
        ],
    )
    st.caption("A row counts as inside if it lies within the band widened by the row's own error. At 95 %:")
    headings = {"aard": "AARD %", "covered": "inside %", "half_width": "median half-width %"}
    percent = (100 * tables[0.95][list(headings)]).rename(columns=headings)
    describe.figures(tables[0.95][["rows"]].join(percent).rename_axis("regime").reset_index())
