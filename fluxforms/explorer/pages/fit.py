"""Refit a form to an uploaded table, or search for a new one."""

import math
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from equations import catalog
from equations.model.form import Form
from equations.model.record import Record
from equations.model.tree import Floats
from equations.runtime.equation import Equation
from fitting.refit import Refit, refit
from fitting.sample import MAX_ROWS, Sample
from fitting.search import Candidate, Search, Settings, search
from fluxforms.explorer import describe, live, residuals, widgets
from fluxforms.explorer.charts import Axis, Series, plot
from fluxforms.tables import Table, TableError, Wanted, read_table
from fluxforms.tables.samples import (
    likely_inputs,
    likely_target,
    locate_sample,
    read_dataset,
    read_sample,
    wanted_by,
    with_results,
)

LONGEST_SEARCH = 60
LIMIT_SECONDS = 180
_READING = "How to read it"
_FIELDS = {
    "sheet": "Sheet",
    "header_row": "Header row",
    "decimal": "Decimal mark",
    "encoding": "Encoding",
    "ignore": "Column to ignore",
}
_PREVIEW_ROWS = 100
_PREVIEW_COLUMNS = 50


class Upload(NamedTuple):
    """`identity` changes with the file and with the way it is read."""

    table: Table
    identity: Hashable


def show() -> None:
    inputs, results = widgets.layout("Fit", "Refit an equation to your own table, or search for a new one.")
    with inputs:
        searching = widgets.switch("Method", "method", ["refit", "search"]) == "search"
        if searching:
            seconds = st.slider(
                "Seconds to search", 2, LONGEST_SEARCH, 10, key="seconds", bind="query-params"
            )
        else:
            small = [
                name for name, each in catalog.items() if each.record.form.size <= describe.LARGEST_TYPESET
            ]
            equation = catalog[widgets.choice("Form", "form", small, "angelis_bulk")]
    with results, widgets.refusals():
        upload = _upload([] if searching else wanted_by(equation.record.form))
        if upload and searching:
            _search(upload, seconds, inputs)
        elif upload:
            _refit(upload, equation, inputs)


def _as_field(option: str, value: str) -> str:
    """The reader's options are fields here."""
    return (
        f"“{_FIELDS[option]}” {value!r} (under “{_READING}”)" if option in _FIELDS else "its box on the left"
    )


def _upload(wanted: Sequence[Wanted]) -> Upload | None:
    file = st.file_uploader("Your table", type=["csv", "tsv", "txt", "dat", "xvg", "xlsx"])
    st.caption(
        f"At most {st.get_option('server.maxUploadSize')} MB and {MAX_ROWS:,} rows, and {LIMIT_SECONDS} s for"
        " a fit. The table stays in this browser session's memory and is not part of the URL."
    )
    if file is None:
        return None
    with st.expander(_READING).container(horizontal=True):
        options: dict[str, Any] = {
            "sheet": st.text_input(_FIELDS["sheet"], placeholder="found") or None,
            "header_row": st.number_input(
                _FIELDS["header_row"], min_value=1, value=None, placeholder="found"
            ),
            "decimal": st.selectbox(_FIELDS["decimal"], [".", ","], None, placeholder="found"),
            "encoding": st.text_input(_FIELDS["encoding"], placeholder="found") or None,
            "ignore": tuple(filter(None, [st.text_input(_FIELDS["ignore"], placeholder="none")])),
        }
    identity = file.file_id, *options.values(), *wanted
    # Session state, not a cache: a cache is shared by all visitors.
    if "upload" not in st.session_state or st.session_state["upload"].identity != identity:
        st.session_state["upload"] = Upload(
            with_results(
                read_table(file.getvalue(), name=file.name, expect=wanted, wording=_as_field, **options)
            ),
            identity,
        )
    table = st.session_state["upload"].table
    if len(table) > MAX_ROWS:
        raise ValueError(f"a fit takes at most {MAX_ROWS:,} rows, and {table.source} has {len(table):,}")
    shown = zip(table.names[:_PREVIEW_COLUMNS], table.columns, strict=False)
    preview = {f"{i}: {name}": cells[:_PREVIEW_ROWS].to_pylist() for i, (name, cells) in enumerate(shown, 1)}
    st.expander(f"The first of its {len(table):,} rows").dataframe(pd.DataFrame(preview), hide_index=True)
    return st.session_state["upload"]


def _preselected(table: Table, form: Form) -> dict[str, str]:
    """The columns that are beyond doubt."""
    with suppress(TableError):
        return locate_sample(table, form, {})
    found: dict[str, str] = {}
    for quantity in wanted_by(form):
        with suppress(TableError):
            found |= table.locate([replace(quantity, need="optional")])
    return found


def _column(upload: Upload, quantity: Wanted, preselected: str | None) -> str | None:
    names = [name for name in upload.table.names if name]
    return st.selectbox(
        f"Column for `{quantity.name}`",
        names,
        None if preselected is None else names.index(preselected),
        placeholder="choose" if quantity.need == "required" else "none",
        key=f"column {quantity.name} {upload.identity}",
    )


def _refit(upload: Upload, equation: Equation, inputs: DeltaGenerator) -> None:
    start, form = equation.record, equation.record.form
    wanted, preselected = wanted_by(form), _preselected(upload.table, form)
    with inputs:
        chosen = {each.name: _column(upload, each, preselected.get(each.name)) for each in wanted}
        scale = widgets.number(
            "Scale", "scale", 1, 1, help="The measured column over the value in reduced units"
        )
    mapping = {name: column for name, column in chosen.items() if column}
    widgets.notice("Read", [upload.table.account(mapping)])
    if missing := [each.name for each in wanted if each.need == "required" and each.name not in mapping]:
        st.info(f"Choose the column for `{'`, `'.join(missing)}`.")
        return
    if len(set(mapping.values())) < len(mapping):
        raise ValueError("each column can stand for only one quantity")
    if not 0 < scale < math.inf:
        raise ValueError(f"the scale must be a positive number, not {scale:g}")
    sample = read_sample(upload.table, form, mapping, scale)

    def job(report: live.Report) -> Refit:
        source = f"the form of {start.name}, fitted to {upload.table.source}"
        return refit(
            f"{start.name}_refit", start.title, source, form, start.coefficients, sample,
            example=start.example,
            progress=lambda done, total: report(done / total, f"Fit {done} of {total}"),
        )  # fmt: skip

    request = upload.identity, start.name, tuple(mapping.items()), scale
    if result := live.on_demand("Refit", request, job, LIMIT_SECONDS):
        describe.accuracy({"before the fit": result.before, **result.record.accuracy})
        st.caption("Each row below is predicted by a fit that did not see it.")
        titles = {variable.name: widgets.label(variable) for variable in form.inputs}
        _outcome(
            result.record, sample, result.held_out, titles, f"{widgets.symbol(form.output.name)} (reduced)"
        )


def _search(upload: Upload, seconds: int, inputs: DeltaGenerator) -> None:
    table = upload.table
    names, likely = table.unused({}), likely_target(table)
    with inputs:
        index = None if likely not in names else names.index(likely)
        target = st.selectbox("Column to predict", names, index, key=f"target {upload.identity}")
        others = [name for name in names if name != target]
        preselected = likely_inputs(table, target) if target else []
        given = st.multiselect(
            "From the columns", others, preselected, key=f"inputs {target} {upload.identity}"
        )
    if target is None:
        st.info("Choose the column to predict.")
        return
    dataset = read_dataset(table, target, given)
    widgets.notice("Read", [table.account({v.name: v.meaning for v in (*dataset.inputs, dataset.output)})])

    def job(report: live.Report) -> Search:
        settings = Settings(seconds=seconds)
        return search(dataset, settings, lambda done, total: report(done / total, f"Step {done} of {total}"))

    found = live.on_demand("Search", (upload.identity, target, tuple(given), seconds), job, LIMIT_SECONDS)
    if found:
        front, chosen = found.pieces[0].front, found.pieces[0].chosen
        forms = {f"complexity {c.complexity}:  {c.formula}": c for c in (*front, chosen)}
        chosen = forms[st.selectbox("Form", list(forms), list(forms.values()).index(chosen))]
        _pareto(front, chosen)
        record = found.record("found", [chosen])
        describe.accuracy(record.accuracy)
        titles = {variable.name: f"{variable.name} (the table's unit)" for variable in dataset.inputs}
        prediction = np.broadcast_to(record.predict(dataset.sample.inputs), len(dataset.sample))
        _outcome(record, dataset.sample, prediction, titles, f"{dataset.output.name} (the table's unit)")


def _pareto(front: Sequence[Candidate], chosen: Candidate) -> None:
    sizes, notes = [c.complexity for c in front], {"formula": [c.formula for c in front]}
    plot(
        "Pareto front",
        Axis("Complexity (operators, inputs and constants)"),
        Axis("Mean relative error (%)", log=True),
        [
            Series("training rows", sizes, [100 * c.training["aard"] for c in front], notes=notes),
            Series(
                "held-out rows", sizes, [100 * c.held_out["aard"] for c in front], mark="points", notes=notes
            ),
            Series("chosen", chosen.complexity, 100 * chosen.training["aard"], mark="marker"),
        ],
        height=320,
    )


def _outcome(
    record: Record, sample: Sample, prediction: Floats, titles: Mapping[str, str], output: str
) -> None:
    equation = Equation(record)
    name = st.radio("Residuals against", list(titles), horizontal=True)
    sample, prediction = residuals.thinned(sample, prediction)
    left, right = st.columns(2, gap="medium")
    with left:
        residuals.parity(sample, prediction, output)
    with right:
        residuals.against(sample, prediction, name, titles[name])
    describe.downloads(equation)
    example = {
        variable.name: variable.argument(record.example[variable.name]) for variable in equation.inputs
    }
    widgets.python(
        "from equations import load", widgets.call(f"load('{record.name}.json').with_interval", example)
    )
    describe.formula(equation)
    describe.provenance(equation)
