"""From a user's table to the rows that a form is fitted to."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from equations.model.form import Form
from fitting.sample import Sample
from fluxforms.tables.table import Table, TableError


def quantities(form: Form) -> tuple[list[str], list[str]]:
    """The columns that a fit of this form needs, and those that it uses if they are there."""
    output = form.output.name
    required = [*(v.name for v in form.inputs if v.default is None), output]
    return required, [*(v.name for v in form.inputs if v.default is not None), f"{output}_stderr"]


def with_results(table: Table) -> Table:
    """A campaign's table without its flagged and failed rows; any other table whole."""
    if not {"format", "case", "split", "status", "solver"} <= {*table.names}:
        return table
    if not (kept := np.array(table.text("status")) == "ok").any():
        raise TableError(f"{table.source} has no row whose status is ok")
    return replace(
        table, columns=tuple(column.filter(kept) for column in table.columns), rows=table.rows[kept]
    )


def read_sample(
    table: Table, form: Form, mapping: Mapping[str, str], scale: float = 1.0, only_mapped: bool = False
) -> Sample:
    """`mapping` gives the table's own names, and `scale` is the measured column over the true value.

    An optional quantity that `mapping` lacks is looked up by its own name, unless `only_mapped`.
    """
    required, optional = quantities(form)
    optional = [name for name in optional if name in mapping or not only_mapped]
    own_error = f"{table.locate(required, mapping, optional)[form.output.name]}_stderr"
    if not only_mapped and own_error in table:
        mapping = {f"{form.output.name}_stderr": own_error, **mapping}
    by_name = {v.name for v in form.inputs if v.choices}
    columns = {
        quantity: table.text(column) if quantity in by_name else table.numbers(column)
        for quantity, column in table.locate(required, mapping, optional).items()
    }
    measured, stderr = (
        np.divide(columns[key], scale) if key in columns else None
        for key in (form.output.name, f"{form.output.name}_stderr")
    )
    return Sample.of(form.inputs, columns, measured, stderr, row_numbers=table.rows)
