"""From a user's table to the rows that a form is fitted to, or that a search learns from."""

import inspect
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from equations.model.form import Form
from fitting.dataset import Dataset, default_inputs
from fitting.headings import error_columns, folded, split_unit
from fitting.sample import Sample
from fluxforms.tables.cells import matching
from fluxforms.tables.errors import TableError
from fluxforms.tables.table import Table
from fluxforms.tables.wanted import Wanted
from simulate.campaign.solver import SOLVERS, find_solver
from simulate.campaign.table import LEADING_COLUMNS, TRAILING_COLUMNS

# Inputs of a solver that set its accuracy, and not the physical case.
_NUMERICAL_SETTINGS = {"tolerance", "level", "nodes"}


def wanted_by(form: Form) -> list[Wanted]:
    """The columns that a fit of this form reads."""
    return [*map(Wanted.of, (*form.inputs, form.output)), Wanted(_stderr(form), "optional", None)]


def locate_sample(table: Table, form: Form, mapping: Mapping[str, str]) -> dict[str, str]:
    """The heading of each of those. The standard error may be named after the table's own measured column."""
    found = table.locate(wanted_by(form), mapping)
    name, unit = split_unit(found[form.output.name])
    for heading in table.unused(found):
        if folded(split_unit(heading)[0]) == folded(f"{name}_stderr"):
            found.setdefault(_stderr(form), heading)
    if (error := found.get(_stderr(form))) and split_unit(error)[1] not in ("", unit):
        raise TableError(
            f"{table.source}: {error!r} is not in the unit of {found[form.output.name]!r}. "
            f"Convert it, or give {table.wording('ignore', error)}"
        )
    return found


def read_sample(table: Table, form: Form, found: Mapping[str, str], scale: float = 1.0) -> Sample:
    """`found` gives each quantity's heading, and `scale` is the measured column over the true value."""
    by_name = {v.name for v in form.inputs if v.choices}
    columns = {name: (table.text if name in by_name else table.numbers)(own) for name, own in found.items()}
    measured, stderr = (
        np.divide(columns[key], scale) if key in columns else None
        for key in (form.output.name, _stderr(form))
    )
    return Sample.of(form.inputs, columns, measured, stderr, row_numbers=table.rows)


def _stderr(form: Form) -> str:
    return f"{form.output.name}_stderr"


def _is_campaign(table: Table) -> bool:
    return all(name in table for name in ("format", "case", "split", "status", "solver"))


def with_results(table: Table) -> Table:
    """A campaign's table without its flagged and failed rows; any other table whole."""
    if not _is_campaign(table):
        return table
    if not (kept := np.array(table.text("status")) == "ok").any():
        raise TableError(f"{table.source} has no row whose status is ok")
    return table.where(kept)


def read_runs(table: Table) -> pd.DataFrame:
    """A campaign's table as pandas reads one that nobody has saved again. Results may be empty."""
    numeric, columns = table.numeric_names(), {}
    for name in table.unused({}):
        cells = pd.Series(table.text(name))
        if name in numeric and name != "solver_version":
            filled = (cells != "").to_numpy()
            columns[name] = pd.Series(table.where(filled).numbers(name), cells.index[filled])
        elif cells.str.lower().isin(["true", "false"]).all():
            columns[name] = cells.str.lower() == "true"
        else:
            columns[name] = cells.where(cells != "")
    return pd.DataFrame(columns, index=range(len(table)))


def likely_target(table: Table) -> str | None:
    """The last column with a number that is not an error. A campaign has too many results to say."""
    errors = error_columns(table.names)
    numbered = (
        name
        for index, name in reversed(list(enumerate(table.names)))
        if name and name not in errors and matching(table.trimmed(index), r"^\W*[0-9]").any()
    )
    return None if _is_campaign(table) else next(numbered, None)


def likely_inputs(table: Table, target: str) -> list[str]:
    """The numeric columns that vary and are not errors; of a campaign, only its physical inputs."""
    names = table.numeric_names()
    if _is_campaign(table):
        names = [name for name in names if name not in LEADING_COLUMNS + TRAILING_COLUMNS]
        if (solver_name := table.text("solver")[0]) in SOLVERS:
            solver = find_solver(solver_name)
            physical = (
                solver.curation.coordinates
                if solver.curation
                else inspect.signature(solver.prepare).parameters
            )
            names = [name for name in names if name in physical and name not in _NUMERICAL_SETTINGS]
    return default_inputs({name: table.values(table.names.index(name)) for name in (*names, target)}, target)


def read_dataset(
    table: Table, target: str, inputs: Sequence[str], names: Mapping[str, str] | None = None, seed: int = 0
) -> Dataset:
    """`target` and `inputs` are headings, and `names` gives any of them another name in the formula."""
    columns = {heading: table.numbers(heading) for heading in (target, *inputs)}
    return Dataset.of(columns, target, inputs, names=names, seed=seed, row_numbers=table.rows)
