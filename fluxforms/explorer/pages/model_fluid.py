"""Transport in the Mie fluid: isotherms, other models, the domain, and diffusion in a slit."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import streamlit as st

from equations import catalog
from equations.runtime.equation import Equation
from fitting.sample import Sample
from fluxforms.explorer import curves, domain_map, evidence, mie, widgets
from fluxforms.explorer.charts import Axis, Series, plot
from fluxforms.quantities import parse_number

State = Mapping[str, float]

MOST_ISOTHERMS = 4
_HOTTEST_DRAWN = 15
_FIRST_OVERLAYS = ("chapman_enskog", "speedy", "zhu")
# How near, as a ratio, a simulation must be to a curve's state to be drawn on it.
_NEAR = {"T": 1.15, "lambda_r": 1.25}
_NEAR_SLIT = {"T": 1.3, "rho": 1.15}
_RELATIVE = "Divides everything by the equation at this T*, so that its band and the error bars show"
_MOVED = (
    "Points are simulations at nearby states, ± one standard error, scaled to the curve's by the equation."
)


def show() -> None:
    inputs, results = widgets.layout("Model fluid", "The Lennard-Jones and Mie fluids, in reduced units.")
    with inputs:
        state = mie.state_inputs()
        view = widgets.switch("Show", "view", ["isotherms", "other models", "slit"])
        if view == "slit":
            equation = catalog["diffusion_bulk"]
            width = widgets.number("Slit width H*", "H", 10, 1, help="H / σ")
        else:
            equation = catalog[mie.EQUATIONS[widgets.switch("Property", "property", mie.EQUATIONS)]]
            relative = st.toggle("As deviations", key="relative", bind="query-params", help=_RELATIVE)
        if view == "isotherms" and not relative:
            more = widgets.text(
                "More temperatures", "isotherms", "0.9; 4", help="Separate them with semicolons"
            )
        if view == "other models":
            others = [other.name for other in curves.alternatives(equation)]
            first = [name for name in others if name in _FIRST_OVERLAYS] or others
            overlays = st.multiselect(
                "Models", others, first, key=f"{equation.name}.models", bind="query-params"
            )
    with results:
        for column, name in zip(st.columns(len(mie.EQUATIONS)), mie.EQUATIONS.values(), strict=True):
            with column, widgets.refusals():
                values = catalog[name].with_interval(**curves.arguments(catalog[name], state))
                widgets.answer(widgets.label(catalog[name].output).partition(",")[0], *values)
        with widgets.refusals():
            if view == "isotherms":
                _isotherms(equation, state, [] if relative else _temperatures(more), [], relative)
            elif view == "other models":
                _isotherms(equation, state, [], [catalog[name] for name in overlays], relative)
            else:
                _slit({**state, "H": width})
        _phase_diagram(equation, state)
        widgets.python(
            "from equations import catalog",
            widgets.call(f"catalog[{equation.name!r}].with_interval", curves.arguments(equation, state))
            + "  # value, low, high",
        )


def _temperatures(typed: str) -> list[float]:
    words = typed.replace(", ", " ").replace(";", " ").split()
    if len(words) >= MOST_ISOTHERMS:
        raise ValueError(f"give at most {MOST_ISOTHERMS - 1} more temperatures")
    return [parse_number(word, "More temperatures") for word in words]


def _isotherms(
    equation: Equation, state: State, more: list[float], overlays: list[Equation], relative: bool
) -> None:
    span, _ = curves.natural_span(equation, "rho")
    lines, reasons = [], []
    for T in dict.fromkeys([state["T"], *more]):
        own = {**state, "T": T}
        curve = curves.along(equation, own, "rho", span)
        # A name that stays when T changes lets the browser keep the chart and swap only its rows.
        name = equation.name if overlays else "this T*" if state["T"] == T else f"T* = {T:.10g}"
        lines += [curve.series(name), _simulations(name, equation, own, _NEAR, "rho")]
        reasons += [
            reason.replace(equation.name, name, 1) for reason in curves.stops(equation, own, "rho", curve)
        ]
    for other in overlays:
        if reason := _other_potential(other, state):
            reasons.append(reason)
        elif "rho" in other.record.form.input_names:
            curve = curves.along(other, state, "rho", span)
            lines.append(curve.series(other.name, band=False))
            reasons += curves.stops(other, state, "rho", curve)
        else:
            constant = other(**curves.arguments(other, state), outside="nan")
            lines.append(Series(other.name, lines[0].x, np.where(np.isnan(lines[0].y), np.nan, constant)))
    lines.append(curves.marker(equation, state, "rho"))
    axis = Axis(widgets.label(equation.output), log=True)
    if relative:
        lines = [_deviation(series, equation, state) for series in lines]
        axis = Axis(f"Deviation from {equation.name} (%)", limits=(-40, 40) if overlays else None)
    plot(
        f"Isotherms of `{equation.name}` with their 95 % bands",
        Axis(widgets.label(equation.inputs[0])),
        axis,
        lines,
    )
    st.caption(_MOVED)
    widgets.notice("Why the curves stop", reasons)


def _deviation(series: Series, equation: Equation, state: State) -> Series:
    own = equation(**{**state, "rho": series.x}, outside="nan")
    y, low, high = (100 * (np.divide(values, own) - 1) for values in (series.y, series.low, series.high))
    return replace(series, y=y, low=low, high=high)


def _other_potential(equation: Equation, state: State) -> str:
    if "lambda_r" in equation.record.form.input_names or state["lambda_r"] == mie.LENNARD_JONES:
        return ""
    return f"{equation.name} is for the Lennard-Jones fluid only: set lambda_r to {mie.LENNARD_JONES}"


def _slit(state: State) -> None:
    equation, bulk = catalog["diffusion_confined"], catalog["diffusion_bulk"]
    if reason := _other_potential(equation, state):
        raise ValueError(reason)
    with widgets.refusals():
        widgets.answer("D* along the walls", *equation.with_interval(**curves.arguments(equation, state)))
    span = equation.domain.bounds("H")[0] / 1.02, max(100.0, state["H"])
    lines, reasons = [], []
    for each in (equation, *(e for e in curves.alternatives(equation) if "H" in e.record.form.input_names)):
        curve = curves.along(each, state, "H", span, log=True)
        lines.append(curve.series(each.name, band=each is equation))
        reasons += curves.stops(each, state, "H", curve)
    plot(
        "Diffusion against slit width, with its 95 % band",
        Axis(widgets.label(equation.inputs[-1]), log=True),
        Axis(widgets.label(equation.output)),
        [
            *lines,
            _simulations(equation.name, equation, state, _NEAR_SLIT, "H"),
            Series("bulk", span, bulk(**curves.arguments(bulk, state), outside="nan"), mark="guide"),
            curves.marker(equation, state, "H"),
        ],
    )
    st.caption(_MOVED)
    widgets.notice("Why the curves stop", reasons)
    arguments = curves.arguments(equation, state)
    widgets.python("from equations import diffusion_confined", widgets.call(equation.name, arguments))


def _simulations(
    line: str, equation: Equation, state: State, near: Mapping[str, float], varied: str
) -> Series:
    """Points in the colour of `line`. They share no isotherm, so each keeps its ratio to the equation."""
    parts = [part for split in evidence.SPLITS if (part := evidence.rows(equation.name, split))]
    if not parts:
        return Series(line, [], [], mark="points")
    rows = Sample(
        {name: np.concatenate([part.inputs[name] for part in parts]) for name in parts[0].inputs},
        np.concatenate([part.target for part in parts]),
        np.concatenate([part.relative_stderr * part.target for part in parts]),
    )
    for name, ratio in near.items():
        rows = rows[(state[name] / ratio <= rows.inputs[name]) & (rows.inputs[name] <= state[name] * ratio)]
    moved = {**rows.inputs, **{name: state[name] for name in near}}
    y = rows.target * equation(**moved, outside="nan") / equation(**rows.inputs, outside="nan")
    error = y * rows.relative_stderr
    notes = {f"simulated {name}": rows.inputs[name] for name in near} | {"simulated value": rows.target}
    return Series(line, rows.inputs[varied], y, y - error, y + error, "points", notes)


def _phase_diagram(equation: Equation, state: State) -> None:
    densities = np.linspace(1e-3, curves.natural_span(equation, "rho")[0][1], 200)
    coldest, hottest = equation.domain.bounds("T")
    temperatures = np.geomspace(coldest, min(max(_HOTTEST_DRAWN, 1.5 * state["T"]), hottest), 300)
    grid = {"rho": densities, "T": temperatures}
    plot(
        f"Where `{equation.name}` holds",
        Axis(widgets.label(equation.inputs[0])),
        Axis(widgets.label(equation.inputs[1]), log=True),
        [
            *domain_map.regions(equation, state, grid),
            Series("this state", state["rho"], state["T"], mark="marker"),
        ],
        height=500,
    )


def warm_up() -> None:
    """Reads the simulations' table."""
    evidence.rows("diffusion_bulk", "test")
