"""Transport in a real fluid, in SI units."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from equations.model.tree import Floats
from equations.si.fluid import PROPERTIES, Fluid, FluidEstimate
from fluxforms.explorer import curves, widgets
from fluxforms.explorer.charts import Axis, Series, plot
from fluxforms.quantities import convert, gauge_notes

_FIRST_FLUID = "n-hexane"
# Each of Fluid's methods, with its title and the unit that it is shown in.
_PROPERTIES = {
    name: (each.title.capitalize(), each.unit.replace("Pa·s", "mPa·s")) for name, each in PROPERTIES.items()
}
_PHASES = ("liquid", "gas", "supercritical")
_PRESSURES = (1e3, 1e9)
_WIDTHS = (1e-9, 1e-7)


def warm_up() -> None:
    """Loads CoolProp and the units."""
    convert(float(Fluid(_FIRST_FLUID).viscosity(T=300, P=1e5)), "Pa·s", "mPa·s")


def show() -> None:
    inputs, results = widgets.layout("Real fluid", "How a pure fluid carries mass, momentum and heat.")
    with inputs:
        names, first = Fluid.names(), Fluid(_FIRST_FLUID).name
        name = st.selectbox(
            "Fluid", names, names.index(first), key="fluid", bind="query-params", accept_new_options=True,
            help="Choose one, or type another name, a formula or a CAS number",
        )  # fmt: skip
        T = widgets.Quantity("Temperature", "temperature", "25 °C", "K", "25 °C or 300 K")
        P = widgets.Quantity("Pressure", "pressure", "1 atm", "Pa", "1 atm, 100 bar or 2 MPa")
        width = widgets.Quantity("Slit width", "width", "5 nm", "m", "5 nm")
        quantity = widgets.choice("Property to plot", "property", _PROPERTIES)
        against = widgets.switch("Plot against", "against", ["T", "P"])
    with results, widgets.refusals():
        fluid, state = Fluid(name), {"T": T.read(), "P": P.read()}
        st.caption(fluid.label)
        for note in gauge_notes(P.typed):
            st.caption(note)
        with widgets.refusals():
            _answers(fluid, state)
        left, right = st.columns([3, 2], gap="medium")
        with left, widgets.refusals():
            _curve(fluid, quantity, state, against)
        with right, widgets.refusals():
            _slit(fluid, state, width.read())
        widgets.python("from equations import Fluid", widgets.call(f"Fluid({name!r}).{quantity}", state))


def _answers(fluid: Fluid, state: Mapping[str, Any]) -> None:
    found = fluid.state(**state)
    for column, (quantity, (title, unit)) in zip(st.columns(3), _PROPERTIES.items(), strict=True):
        with column, widgets.refusals():
            estimate = getattr(fluid, quantity)(**state)
            widgets.estimate(f"{title}, {found.phase}", estimate, unit)
            st.caption(estimate.method)


def _trace(evaluate: Callable[..., FluidEstimate], name: str, span: curves.Span, unit: str) -> curves.Curve:
    """The value, its band and the phase along one argument of `evaluate`."""

    def columns(x: Floats) -> list[Any]:
        found = evaluate(**{name: x}, outside="nan")
        return [*widgets.in_unit(found, unit), found.phase]

    return curves.trace(columns, span, log=name != "T")


def _curve(fluid: Fluid, quantity: str, state: Mapping[str, float], against: str) -> None:
    title, unit = _PROPERTIES[quantity]
    if against == "T":
        span, axis, scale = (
            (0.9 * fluid.constants.melting_T, 1.5 * fluid.constants.Tc),
            Axis("Temperature (K)"),
            1.0,
        )
    else:
        span, axis, scale = _PRESSURES, Axis("Pressure (bar)", log=True), convert(1.0, "Pa", "bar")
    evaluate = partial(getattr(fluid, quantity), **state)
    here = widgets.in_unit(evaluate(outside="nan"), unit)[0]
    if not np.isnan(here):
        span = min(span[0], state[against]), max(span[1], state[against])
    curve = _trace(evaluate, against, span, unit)
    value, low, high, phases = curve.columns
    # A line per phase, since the property jumps where the liquid boils.
    series = [
        Series(phase, curve.x * scale, np.where(phases == phase, value, np.nan), low, high)
        for phase in _PHASES
    ]
    series.append(Series("this state", state[against] * scale, here, mark="marker"))
    plot(f"{title} with its 95 % band", axis, Axis(f"{title} ({unit})", curves.spans_decades(value)), series)
    widgets.notice(
        "Why the curve stops", curves.refusals_at(against, curve.edges, lambda x: evaluate(**{against: x}))
    )


def _slit(fluid: Fluid, state: Mapping[str, Any], width: float) -> None:
    evaluate = partial(fluid.diffusion, **state)
    bulk, here = evaluate(outside="nan"), evaluate(width=width, outside="nan")
    if bulk.reason:
        return
    span = _WIDTHS if here.reason else (min(_WIDTHS[0], width), max(_WIDTHS[1], width))
    curve, nanometres = _trace(evaluate, "width", span, bulk.unit), convert(1.0, "m", "nm")
    if np.isnan(curve.columns[0]).all():
        widgets.notice("No slit at this state", [here.reason])
        return
    plot(
        "Self-diffusion along a graphene slit",
        Axis("Slit width (nm)", log=True),
        Axis(f"Self-diffusion ({bulk.unit})"),
        [
            Series("in the slit", curve.x * nanometres, *curve.columns[:3]),
            Series("bulk", np.multiply(span, nanometres), bulk.value, mark="guide"),
            Series("this width", width * nanometres, here.value, mark="marker"),
        ],
    )
    widgets.estimate(
        f"In the slit, {100 * here.value / bulk.value:.0f} % of the bulk value",
        evaluate(width=width),
        bulk.unit,
    )
    widgets.notice(
        "Why the curve stops", curves.refusals_at("width", curve.edges, lambda x: evaluate(width=x))
    )
