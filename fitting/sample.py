"""The rows that an equation is fitted to."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from equations.model.form import Variable
from equations.model.tree import Floats
from equations.runtime.arrays import as_floats, choice_indices

MAX_ROWS = 200_000


@dataclass(frozen=True)
class Sample:
    """A 1-D array per input, the measured values and, if known, their standard errors."""

    inputs: Mapping[str, Floats]
    target: Floats
    stderr: Floats | None = None

    @classmethod
    def of(
        cls,
        variables: Sequence[Variable],
        table: Any,
        target: Any,
        stderr: Any = None,
        row_numbers: Any = None,
    ) -> Self:
        """Checked rows. `table` is a DataFrame or mapping with a column per input that has no default.

        Errors name a row by its entry in `row_numbers`, or else count from 1.
        """

        def require(good: Any, name: str, given: Any, wanted: str) -> None:
            if not good.all():
                row = int(np.argmin(good))
                raise ValueError(
                    f"{name} must be {wanted}, but is {np.broadcast_to(given, good.shape)[row]}"
                    f" in row {row + 1 if row_numbers is None else row_numbers[row]}"
                    f" ({np.count_nonzero(~good):,} of {good.size:,} rows are like this)"
                )

        measured = as_floats("the target", target)
        if measured.size > MAX_ROWS:
            raise ValueError(f"a fit takes at most {MAX_ROWS:,} rows, not {measured.size:,}")
        require(np.isfinite(measured) & (measured > 0), "the target", measured, "positive")
        inputs = {}
        for variable in variables:
            if variable.name not in table and variable.default is None:
                raise ValueError(f"the table has no column {variable.name}")
            given = table.get(variable.name, variable.default)
            column = choice_indices(variable, given) if variable.choices else as_floats(variable.name, given)
            inputs[variable.name] = np.broadcast_to(column, measured.shape)
            wanted = f"one of: {', '.join(variable.choices)}" if variable.choices else "a finite number"
            require(np.isfinite(inputs[variable.name]), variable.name, np.asarray(given), wanted)
        if stderr is not None:
            stderr = as_floats("the standard error", stderr)
            require(np.isfinite(stderr) & (stderr >= 0), "the standard error", stderr, "at least 0")
        return cls(inputs, measured, stderr)

    @property
    def relative_stderr(self) -> Floats:
        return np.zeros(len(self)) if self.stderr is None else self.stderr / self.target

    def __len__(self) -> int:
        return len(self.target)

    def __getitem__(self, rows: Any) -> Self:
        inputs = {name: column[rows] for name, column in self.inputs.items()}
        return type(self)(inputs, self.target[rows], None if self.stderr is None else self.stderr[rows])

    def hash(self) -> str:
        """SHA-256 of the numbers to 10 digits, so that it does not depend on the file's format."""
        table = np.column_stack([*self.inputs.values(), self.target])
        return "sha256:" + hashlib.sha256(" ".join(f"{x:.10g}" for x in table.flat).encode()).hexdigest()
