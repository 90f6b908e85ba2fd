"""Gas flow through a tube, in vacuum units."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import streamlit as st

from equations import catalog
from equations.model.tree import Floats
from equations.si.vacuum.gas import COMMON_GASES, MAX_PRESSURE
from equations.si.vacuum.tube import MOLECULAR_KNUDSEN, VISCOUS_KNUDSEN, Flow, Tube
from fluxforms.explorer import curves, flow_field, widgets
from fluxforms.explorer.charts import Axis, Series, plot
from fluxforms.quantities import convert, gauge_notes

_DELTAS = (1e-3, 1e5)
_ANSWERS = {"conductance": "L/s", "throughput": "mbar·L/s", "mass_flow": "g/s"}


def show() -> None:
    inputs, results = widgets.layout("Tube", "Gas flow through a circular tube, from molecular to choked.")
    with inputs:
        gas = widgets.choice("Gas", "gas", COMMON_GASES, "nitrogen")
        fields = {
            "length": widgets.Quantity("Length", "length", "50 mm", "m", "50 mm or 2 m"),
            "diameter": widgets.Quantity("Inner diameter", "diameter", "25 mm", "m", "25 mm or 1 inch"),
            "P1": widgets.Quantity("Upstream pressure", "P1", "0.05 mbar", "Pa", "0.1 mbar or 1 Torr"),
            "P2": widgets.Quantity("Downstream pressure", "P2", "0.01 mbar", "Pa", "0.1 mbar or 0"),
            "T": widgets.Quantity("Temperature", "temperature", "20 °C", "K", "20 °C or 300 K"),
        }
        against = widgets.switch("Plot against", "against", ["pressure", "delta"])
    with results, widgets.refusals():
        values = {name: field.read() for name, field in fields.items()}
        for note in gauge_notes(fields["P1"].typed, fields["P2"].typed):
            st.caption(note)
        size = {name: values.pop(name) for name in ("length", "diameter")}
        conditions: dict[str, Any] = {"gas": gas, **values}
        tube, flow = Tube(**size), None
        with widgets.refusals():
            flow = tube.flow(**conditions)
            _answers(flow)
        state = _charts(tube, conditions, flow, against)
        widgets.python(
            "from equations import Tube",
            f"{widgets.call('Tube', size)}.{widgets.call('flow', conditions)}.conductance  # m³/s",
        )
        if state:
            flow_field.show(state)


def _answers(flow: Flow) -> None:
    for column, (name, unit) in zip(st.columns(len(_ANSWERS)), _ANSWERS.items(), strict=True):
        with column:
            widgets.estimate(name.replace("_", " ").capitalize(), getattr(flow, name), unit)
    st.caption(
        f"{flow.regime.capitalize()} flow of {flow.name} ({flow.cas}): Knudsen number {flow.knudsen:.3g},"
        f" Reynolds number {flow.reynolds:.4g}. Method: {flow.conductance.method}."
    )


@np.errstate(all="ignore")
def _charts(tube: Tube, conditions: Mapping[str, Any], flow: Flow | None, against: str) -> dict[str, float]:
    """Both charts raise the two pressures together. Returns the state in the terms of `flow_rate`."""
    gas, T = conditions["gas"], conditions["T"]
    lower, upstream = sorted((conditions["P1"], conditions["P2"]))
    if lower < 0:
        return {}
    ratio = lower / upstream if upstream else 1.0
    at_one_pascal = tube.reduced(gas=gas, T=T, P1=1.0, P2=ratio, outside="nan")
    p, l, delta_per_pascal = at_one_pascal.p, at_one_pascal.l, at_one_pascal.delta
    if not np.isfinite(delta_per_pascal):
        return {}

    def flow_at(P: Any, outside: Any) -> Flow:
        return tube.flow(gas=gas, P1=P, P2=P * ratio, T=T, outside=outside)

    def conductance(P: Floats) -> list[Floats]:
        return widgets.in_unit(flow_at(P, "nan").conductance, "L/s")

    span = _DELTAS[0] / delta_per_pascal, min(_DELTAS[1] / delta_per_pascal, 1.1 * MAX_PRESSURE)
    curve = curves.trace(conductance, (min(span[0], upstream or np.inf), max(span[1], upstream)), log=True)
    per_pascal = convert(1.0, "Pa", "mbar") if against == "pressure" else delta_per_pascal
    x = curve.x * per_pascal
    axis = Axis(
        "Upstream pressure (mbar)"
        if against == "pressure"
        else widgets.label(catalog["flow_rate"].inputs[-1]),
        log=True,
    )
    # The Knudsen number goes as one over the pressure.
    zones = {"molecular": 0.0} | {
        regime: float(at_one_pascal.knudsen) / knudsen * per_pascal
        for regime, knudsen in (("transitional", MOLECULAR_KNUDSEN), ("viscous", VISCOUS_KNUDSEN))
    }

    own = catalog["flow_rate"]
    W = own.with_interval(p, l, curve.x * delta_per_pascal, outside="nan")
    printed = {e.name: e(p, l, curve.x * delta_per_pascal, outside="nan") for e in curves.alternatives(own)}
    rates = [Series(own.name, x, *W), *(Series(name, x, values) for name, values in printed.items())]
    conductances = [Series(own.name, x, *curve.columns)]
    conductances += [Series(name, x, curve.columns[0] * values / W[0]) for name, values in printed.items()]
    state = {"p": p, "l": l, "delta": upstream * delta_per_pascal}
    if flow:
        here = upstream * per_pascal
        rates.append(Series("this state", here, own(**state), mark="marker"))
        conductances.append(
            Series("this state", here, convert(flow.conductance.value, "m³/s", "L/s"), mark="marker")
        )
    plot(
        f"Conductance at a pressure ratio of {ratio:.3g}",
        axis,
        Axis("Conductance (L/s)", True),
        conductances,
        zones,
    )
    plot(
        "Reduced flow rate of a monatomic gas",
        axis,
        Axis("W: flow over a free-molecular orifice's", curves.spans_decades(W[0])),
        rates,
        zones,
    )

    reasons = curves.refusals_at("P1", curve.edges, lambda P: flow_at(P, "raise"))
    for equation in curves.alternatives(own):
        along = curves.along(equation, state, "delta", _DELTAS, log=True)
        reasons += curves.stops(equation, state, "delta", along)
    widgets.notice("Why the curves stop", reasons)
    return state
