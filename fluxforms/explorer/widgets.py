"""Inputs that live in the URL, and the ways in which a page shows an answer or a refusal."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from equations.model.form import Variable
from equations.si.estimate import Estimate
from fluxforms.quantities import convert, parse_quantity

_SYMBOLS = {
    "rho": "ρ*",
    "T": "T*",
    "H": "H*",
    "D": "D*",
    "eta": "η*",
    "kappa": "κ*",
    "lambda_r": "λr",
    "delta": "δ",
}


def symbol(name: str) -> str:
    """How a reduced quantity is written."""
    return _SYMBOLS.get(name, name)


def label(variable: Variable) -> str:
    """An axis title. The meaning of a reduced quantity states its unit."""
    return f"{symbol(variable.name)}: {variable.meaning}"


def layout(title: str, purpose: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """The page's heading, then its column of inputs and its column of results."""
    with st.container(gap=None):
        st.subheader(title, anchor=False)
        st.caption(purpose)
    inputs, results = st.columns([1, 3.4], gap="medium")
    return inputs.container(border=True), results


def number(caption: str, key: str, default: float, step: float, help: str | None = None) -> float:
    return st.number_input(
        caption, value=float(default), step=float(step), format="%g", help=help, key=key, bind="query-params"
    )


def choice(caption: str, key: str, options: Iterable[str], default: str | None = None) -> str:
    listed = list(options)
    index = listed.index(default) if default else 0
    return st.selectbox(caption, listed, index, key=key, bind="query-params")


def switch(caption: str, key: str, options: Iterable[str]) -> str:
    """A choice among a few options that are all in view."""
    listed = list(options)
    return st.radio(caption, listed, horizontal=len(listed) == 2, key=key, bind="query-params")


def text(caption: str, key: str, default: str, help: str | None = None) -> str:
    return st.text_input(caption, default, max_chars=100, help=help, key=key, bind="query-params")


class Quantity:
    """A field for a number with any unit. It is read after the form is drawn, so a typo hides no field."""

    def __init__(self, caption: str, key: str, default: str, unit: str, examples: str) -> None:
        self.typed = text(caption, key, default, help=f"With a unit, as in {examples}")
        self._context = caption, unit, examples

    def read(self) -> float:
        """The value in the SI unit, without the conversion's rounding error."""
        return float(f"{parse_quantity(self.typed, *self._context):.12g}")


def metric(name: str, value: str, uncertainty: str) -> None:
    st.metric(name, value, uncertainty, delta_color="off", delta_arrow="off", border=True)


def answer(name: str, value: float, low: float, high: float, unit: str = "") -> None:
    metric(name, f"{value:.4g} {unit}".rstrip(), f"95 % band: {low:.4g} to {high:.4g}")


def in_unit(found: Estimate, unit: str) -> list[Any]:
    """The value and its band's edges in a unit that has the same zero."""
    factor = convert(1.0, found.unit, unit)
    return [factor * x for x in (found.value, found.low, found.high)]


def estimate(name: str, found: Estimate, unit: str) -> None:
    value, low, high = in_unit(found, unit)
    answer(name, value, low, high, unit)


def call(function: str, arguments: Mapping[str, Any]) -> str:
    return f"{function}({', '.join(f'{name}={value!r}' for name, value in arguments.items())})"


def python(*lines: str) -> None:
    """The code that gives the page's number."""
    st.code("\n".join(lines), language="python")


def notice(heading: str, lines: Iterable[str], colour: Any = "gray") -> None:
    """The lines may quote a user's text, so they are never read as Markdown."""
    if body := "\n".join(lines):
        with st.container(border=True, gap="xsmall"):
            st.badge(heading, color=colour)
            st.text(body)


@contextmanager
def refusals() -> Iterator[None]:
    """Show the library's reason for refusing an input, and go on with the rest of the page."""
    try:
        yield
    except (ValueError, ArithmeticError, RuntimeError, ImportError) as error:
        notice("No answer", [str(error)], "red")
