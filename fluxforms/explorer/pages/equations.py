"""Any equation of the catalog along one of its inputs."""

import math
from typing import Any

import numpy as np
import streamlit as st

from equations import catalog
from equations.model.form import Variable
from equations.runtime.equation import Equation
from fluxforms.explorer import curves, widgets
from fluxforms.explorer.charts import Axis, plot


def show() -> None:
    inputs, results = widgets.layout("Equations", "Any equation along one input, in reduced units.")
    with inputs:
        equation = catalog[widgets.choice("Equation", "equation", catalog, "diffusion_bulk")]
        st.caption(equation.title)
        state = {variable.name: _input(equation, variable) for variable in equation.inputs}
        numeric = {variable.name: variable for variable in equation.inputs if not variable.choices}
        varied = numeric[widgets.switch("Plot against", f"{equation.name}.against", numeric)]
    with results:
        with widgets.refusals():
            widgets.answer(widgets.label(equation.output), *equation.with_interval(**state))
        span, log = curves.natural_span(equation, varied.name)
        marker = curves.marker(equation, state, varied.name)
        if np.isfinite(marker.y) and (here := state[varied.name]) > 0:
            span = min(span[0], here), max(span[1], here)
        curve = curves.along(equation, state, varied.name, span, log)
        plot(
            f"`{equation.name}` with its 95 % band",
            Axis(widgets.label(varied), log),
            Axis(widgets.label(equation.output), curves.spans_decades(curve.columns[0])),
            [curve.series(equation.name), marker],
        )
        widgets.notice("Why the curve stops", curves.stops(equation, state, varied.name, curve))
        widgets.python(
            "from equations import catalog",
            widgets.call(f"catalog[{equation.name!r}].with_interval", state) + "  # value, low, high",
        )


def _input(equation: Equation, variable: Variable) -> Any:
    # Each equation keeps its own state, since their domains differ.
    key, example = f"{equation.name}.{variable.name}", equation.record.example[variable.name]
    if variable.choices:
        return widgets.choice(variable.name, key, variable.choices, variable.choices[int(example)])
    step = 10 ** math.floor(math.log10(abs(example) or 1) - 0.7)
    return widgets.number(variable.name, key, example, step, help=variable.meaning)
