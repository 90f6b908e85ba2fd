"""How predictions compare with a table's rows."""

from collections.abc import Mapping

import numpy as np
import streamlit as st

from equations.model.tree import Floats
from fitting.sample import Sample
from fluxforms.explorer.charts import Axis, Series, colour_map, plot
from fluxforms.explorer.curves import spans_decades

MOST_POINTS = 2000
_ERROR = "Prediction / data − 1 (%)"


def thinned(sample: Sample, prediction: Floats) -> tuple[Sample, Floats]:
    """As many rows as a browser draws quickly, evenly spread over the errors, so with the worst ones."""
    if len(sample) <= MOST_POINTS:
        return sample, prediction
    st.caption(f"The charts show {MOST_POINTS:,} of the {len(sample):,} rows, with the worst among them.")
    ranks = np.linspace(0, len(sample) - 1, MOST_POINTS).round().astype(int)
    rows = np.argsort(prediction / sample.target)[ranks]
    return sample[rows], prediction[rows]


def parity(sample: Sample, prediction: Floats, quantity: str) -> None:
    """`quantity` names the output with its unit."""
    log, ends = spans_decades(sample.target), [sample.target.min(), sample.target.max()]
    plot(
        "Parity",
        Axis(f"Data, {quantity}", log),
        Axis(f"Predicted, {quantity}", log),
        [
            Series("rows", sample.target, prediction, mark="points", notes=sample.inputs),
            Series("equal", ends, ends, mark="guide"),
        ],
    )


def against(sample: Sample, prediction: Floats, name: str, title: str) -> None:
    """The errors along one input, with the data's standard errors as bars."""
    x, error, noise = sample.inputs[name], _errors(sample, prediction), 100 * sample.relative_stderr
    low, high = (np.nan, np.nan) if sample.stderr is None else (error - noise, error + noise)
    plot(
        "Residuals",
        _input_axis(x, title),
        Axis(_ERROR),
        [
            Series("rows", x, error, low, high, "points", sample.inputs),
            Series("no error", [x.min(), x.max()], 0.0, mark="guide"),
        ],
    )


def error_map(sample: Sample, prediction: Floats, titles: Mapping[str, str], x: str, y: str) -> None:
    error = _errors(sample, prediction)
    # A few outliers would otherwise leave every other point white.
    reach = float(f"{np.percentile(np.abs(error), 95):.1g}") or 1.0
    axes = [_input_axis(sample.inputs[name], titles[name]) for name in (x, y)]
    columns = {"x": sample.inputs[x], "y": sample.inputs[y], "value": error}
    colour_map("Error map", axes[0], axes[1], Axis(_ERROR, limits=(-reach, reach)), columns)


def _errors(sample: Sample, prediction: Floats) -> Floats:
    return 100 * (prediction / sample.target - 1)


def _input_axis(values: Floats, title: str) -> Axis:
    """Logarithmic where most rows would otherwise crowd at the low end; rows at 0 then get a linear piece."""
    if values.min() < 0 or values.max() <= 8 * np.median(values):
        return Axis(title)
    positive = values[values > 0]
    return Axis(
        title, log=True, linear_below=float(positive.min()) if 0 < positive.size < values.size else None
    )
