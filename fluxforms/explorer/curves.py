"""Curves that end at a domain's edge, with the reason why they end."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from equations import catalog
from equations.model.tree import Floats
from equations.runtime.equation import Equation
from fluxforms.explorer.charts import Series

_POINTS = 100
_EDGE_POINTS = 12
_LOG_RATIO = 50

Span = tuple[float, float]


@dataclass(frozen=True)
class Curve:
    """`columns` are the value, its band's edges and any more. `edges` are the nearest refused x."""

    x: Floats
    columns: tuple[Any, ...]
    edges: tuple[float, ...]

    def series(self, name: str, band: bool = True) -> Series:
        return Series(name, self.x, *self.columns[: 3 if band else 1])


def trace(evaluate: Callable[[Floats], Sequence[Any]], span: Span, log: bool) -> Curve:
    """Sample a function, more finely where its first column turns NaN or a fourth one, a label, changes."""
    x = (np.geomspace if log else np.linspace)(*span, _POINTS)
    columns = tuple(evaluate(x))
    kinds = columns[3] if len(columns) > 3 else np.isnan(columns[0])
    if len(steps := np.flatnonzero(kinds[1:] != kinds[:-1])):
        finer = np.linspace(x[steps], x[steps + 1], _EDGE_POINTS)[1:-1].ravel()
        x, order = np.unique(np.concatenate([x, finer]), return_index=True)
        columns = tuple(np.concatenate(pair)[order] for pair in zip(columns, evaluate(finer), strict=True))
    refused = np.isnan(columns[0])
    steps = np.flatnonzero(np.diff(refused))
    edges = [len(x) // 2] if refused.all() else np.where(refused[steps], steps, steps + 1)
    return Curve(x, columns, tuple(x[edges].tolist()))


def along(equation: Equation, state: Mapping[str, Any], name: str, span: Span, log: bool = False) -> Curve:
    """An equation and its band along one input, with the others as in `state`."""
    return trace(
        lambda x: equation.with_interval(**arguments(equation, {**state, name: x}), outside="nan"), span, log
    )


def marker(equation: Equation, state: Mapping[str, Any], name: str) -> Series:
    """The visitor's state on a curve along `name`; it is not drawn where the equation refuses it."""
    return Series(
        "this state", state[name], equation(**arguments(equation, state), outside="nan"), mark="marker"
    )


def stops(equation: Equation, state: Mapping[str, Any], name: str, curve: Curve) -> list[str]:
    """Why the curve from `along` ends where it does."""
    return refusals_at(name, curve.edges, lambda x: equation(**arguments(equation, {**state, name: x})))


def refusals_at(name: str, edges: Sequence[float], evaluate: Callable[[float], object]) -> list[str]:
    """The library's own reason at each edge, for as round a number as it refuses there."""
    reasons = []
    for edge in edges:
        try:
            for digits in (3, 4, 5, 17):
                evaluate(x := float(f"{edge:.{digits}g}"))
        except ValueError as error:
            reasons.append(str(error) if f" {name} = " in str(error) else f"{error} (at {name} = {x:g})")
    return list(dict.fromkeys(reasons))


def alternatives(equation: Equation) -> list[Equation]:
    """The catalog's other equations for the same quantity, from the same inputs or fewer."""
    names = set(equation.record.form.input_names)
    return [
        other
        for other in catalog.values()
        if other is not equation
        and other.output.name == equation.output.name
        and names.issuperset(other.record.form.input_names)
    ]


def arguments(equation: Equation, state: Mapping[str, Any]) -> dict[str, Any]:
    """The part of `state` that the equation takes."""
    return {name: state[name] for name in equation.record.form.input_names}


def natural_span(equation: Equation, name: str) -> tuple[Span, bool]:
    """A range just past the input's limits, so that the curve meets them, and whether it is logarithmic."""
    low, high = equation.domain.bounds(name)
    typical = abs(equation.record.example[name]) or 1.0
    high = high if math.isfinite(high) else 1000 * typical
    low = low if math.isfinite(low) else -high
    if low >= 0 and high > _LOG_RATIO * (low or typical) and high > 10:
        return ((low or typical / 1000) / 1.02, high * 1.02), True
    margin = (high - low) / 100
    if low == 0:
        # Nothing needs to say that a negative value is refused, and a pole at 0 would flatten the rest.
        at_zero = equation.domain.contains({**equation.record.example, name: 0.0})
        return (0.0 if at_zero else margin, high + margin), False
    return (low - margin, high + margin), False


def spans_decades(values: Any) -> bool:
    """Whether these values read better on a logarithmic axis."""
    positive = np.asarray(values)[np.asarray(values) > 0]
    return bool(positive.size) and bool(positive.max() > _LOG_RATIO * np.percentile(positive, 10))
