"""An equation's formula, source, domain, band and downloads."""

from collections.abc import Mapping
from functools import partial

import pandas as pd
import streamlit as st

from equations.export import SUFFIXES
from equations.runtime.equation import Equation
from fitting.metrics import COLUMNS
from fluxforms.explorer import typeset
from fluxforms.explorer.widgets import notice

# A network has thousands of terms: too many to read, and seconds to typeset.
LARGEST_TYPESET = 900


def formula(equation: Equation) -> None:
    record = equation.record
    if record.form.size > LARGEST_TYPESET:
        st.caption(f"With {len(record.coefficients):,} coefficients it is too long to typeset; download it.")
        return
    # The lines hold only validated names and numbers, none of a user's text.
    st.container(border=True, key="formula").markdown(
        "\n\n".join(f"$\\displaystyle {line}$" for line in typeset.lines(equation))
    )
    if record.coefficients:
        st.expander("Coefficients").code(
            "\n".join(f"{name} = {value!r}" for name, value in record.coefficients.items()), language=None
        )


def provenance(equation: Equation) -> None:
    notice("Source", [equation.source])
    notice("Domain", equation.domain.describe())
    notice("95 % band", [f"From {equation.band.basis}:", *equation.band.describe()])


def accuracy(metrics: Mapping[str, Mapping[str, float]]) -> None:
    table = {
        heading: [errors.get(key, float("nan")) * (100 if percent else 1) for errors in metrics.values()]
        for key, heading, percent in COLUMNS
    }
    figures(pd.DataFrame({"measured on": list(metrics), **table}))


def figures(table: pd.DataFrame) -> None:
    """A table with its numbers to four digits."""
    digits = st.column_config.NumberColumn(format="%.4g")
    st.dataframe(table, hide_index=True, column_config=dict.fromkeys(table.select_dtypes("float"), digits))


def downloads(equation: Equation) -> None:
    """The record and the exported code, each made when its button is pressed."""
    files = {"Record": (".json", equation.record.dumps)}
    for language, suffix in SUFFIXES.items():
        files[language.capitalize().replace("tex", "TeX")] = suffix, partial(equation.export, language)
    row = st.container(horizontal=True)
    for caption, (suffix, content) in files.items():
        row.download_button(
            caption,
            content,
            equation.name + suffix,
            "text/plain",
            on_click="ignore",
            icon=":material/download:",
        )
