"""What a solver offers so that a campaign can run it."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

Row = dict[str, Any]
"""Column names and their values: numbers, booleans or one-line strings."""

# Imported on demand, because a tube campaign should not wait for the MD engine to load.
SOLVERS = {
    "bulk": ("simulate.md.case", "BULK"),
    "slit": ("simulate.md.case", "SLIT"),
    "tracer": ("simulate.md.tracer", "TRACER"),
    "tube": ("simulate.bgk.case", "TUBE"),
    "long_tube": ("simulate.bgk.case", "LONG_TUBE"),
    "clausing": ("simulate.bgk.case", "CLAUSING"),
    "molecular": ("simulate.particles.case", "MOLECULAR"),
    "dsmc": ("simulate.particles.case", "DSMC"),
    "collision": ("simulate.collision", "COLLISION"),
}


class SkipPoint(ValueError):
    """Raised by `Solver.prepare` for a point not worth running: a design draws another in its place."""


@dataclass(frozen=True)
class Curation:
    """The columns that the curation flags look at.

    Each of `values` needs a `<value>_stderr` column, and the table a `replicas` column.
    """

    coordinates: tuple[str, ...]
    values: tuple[str, ...]


@dataclass(frozen=True)
class Solver:
    """A solver as campaigns see it. The functions are module-level, so that workers can import them.

    Attributes:
        version: Part of every case's key: raise it when results change, and all cases run again.
        prepare: Takes one point of the file as keyword arguments, so its signature says which names a
            file may use. It checks them (`ValueError`), resolves derived coordinates, fills in defaults
            and returns the complete inputs. It is quick and deterministic.
        cost: Estimated seconds on one core for those inputs.
        run: `run(inputs, seed, device)` returns the output columns. It may include `status`, which is
            "ok" or the reason why the values are not to be used, and the `device` that it ran on.
        run_batch: `run_batch(inputs, seeds, device)` runs many cases at once on a GPU. It returns one
            row for each, or the exception that stopped that case.
        curation: The columns to flag, if the results are statistical.
    """

    version: str
    prepare: Callable[..., Row]
    cost: Callable[[Row], float]
    run: Callable[[Row, int, str], Row]
    run_batch: Callable[[Sequence[Row], Sequence[int], str], Sequence[Row | Exception]] | None = None
    curation: Curation | None = None


def find_solver(name: object) -> Solver:
    """The built-in solver that a campaign file names."""
    if not isinstance(name, str) or name not in SOLVERS:
        raise ValueError(f"solver must be one of {', '.join(SOLVERS)}, not {name!r}")
    module, attribute = SOLVERS[name]
    return getattr(importlib.import_module(module), attribute)
