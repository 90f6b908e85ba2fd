"""A table that can be learnt from, and the record of what was learnt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from equations.model.domain import Domain
from equations.model.form import MAX_INPUTS, Form, Variable
from equations.model.record import Record
from equations.model.tree import Floats
from fitting.headings import error_columns, folded, split_unit, variable_names
from fitting.hull import domain_without_gaps
from fitting.metrics import metrics
from fitting.refit import TEST_SHARE, make_record
from fitting.sample import Sample

FEWEST_STATES = 25
TRAINING, HELD_OUT = "training rows", "held-out rows"

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Dataset:
    """Checked rows; those `held_out` only ever test a model. A variable's meaning is its heading."""

    inputs: tuple[Variable, ...]
    output: Variable
    sample: Sample
    held_out: Mask

    @classmethod
    def of(
        cls,
        table: Any,
        target: str,
        inputs: Sequence[str] | None = None,
        *,
        names: Mapping[str, str] | None = None,
        seed: int = 0,
        test_share: float = TEST_SHARE,
        row_numbers: Any = None,
    ) -> Self:
        """From a DataFrame or a dict of arrays. The inputs default to `default_inputs`.

        A formula calls the column "ρ (kg/m³)" rho, unless `names` has another name for that heading.
        """
        headings = default_inputs(table, target) if inputs is None else list(inputs)
        if inputs is None and not headings:
            raise ValueError("too few rows or columns: none besides the target varies")
        if not 1 <= len(headings) <= MAX_INPUTS:
            raise ValueError(f"give 1 to {MAX_INPUTS} input columns besides the target, not {len(headings)}")
        if len({*headings, target}) <= len(headings):
            raise ValueError("a column can be named only once among the inputs and the target")
        if not 0 < test_share < 1 or seed < 0:
            raise ValueError("the test share must lie between 0 and 1, and the seed cannot be negative")
        variables: dict[str, Variable] = {}
        called = variable_names([str((names or {}).get(heading, heading)) for heading in (*headings, target)])
        for heading, name in zip((*headings, target), called, strict=True):
            if heading not in table:
                raise ValueError(f"there is no column {heading!r}; there are {', '.join(map(str, table))}")
            name = unused(name, variables)
            variables[name] = Variable(name, str(heading))
        *given, output = variables.values()
        columns = {variable.name: table[heading] for variable, heading in zip(given, headings, strict=True)}
        sample = Sample.of(given, columns, table[target], row_numbers=row_numbers)

        # Repeats of a state stay together, or the test rows would have been trained on.
        states, state_of_row = np.unique(_matrix(sample), axis=0, return_inverse=True)
        if len(states) < FEWEST_STATES:
            raise ValueError(
                f"too few rows: {len(states)} have distinct inputs, and learning needs {FEWEST_STATES}"
            )
        for variable, values in zip(
            variables.values(), (*sample.inputs.values(), sample.target), strict=True
        ):
            if not np.ptp(values):
                raise ValueError(
                    f"the column {variable.meaning!r} is constant: it is {values[0]:g} in every row"
                )
        held_out = np.random.default_rng(seed).permutation(len(states)) < test_share * len(states)
        return cls(tuple(given), output, sample, held_out[state_of_row])

    def __getitem__(self, rows: Mask) -> Self:
        return replace(self, sample=self.sample[rows], held_out=self.held_out[rows])

    @property
    def matrix(self) -> Floats:
        """A column per input."""
        return _matrix(self.sample)

    def name_of(self, heading: str) -> str:
        """The name of the input with this name or heading."""
        for fold in (str, str.casefold):
            found = [v.name for v in self.inputs if fold(heading) in (fold(v.name), fold(v.meaning))]
            if len(found) == 1:
                return found[0]
        raise ValueError(f"{heading!r} is not one of the inputs: {', '.join(self.sample.inputs)}")

    def accuracy(self, prediction: Floats) -> dict[str, dict[str, float]]:
        """The metrics of a prediction for every row, on the training rows and on the others."""
        parts = {TRAINING: ~self.held_out, HELD_OUT: self.held_out}
        return {part: metrics(prediction[rows], self.sample.target[rows]) for part, rows in parts.items()}

    def record(
        self,
        name: str,
        source: str,
        form: Form,
        coefficients: Mapping[str, float],
        domain: Domain | None = None,
    ) -> Record:
        """The record of a form learnt from the training rows. Its band comes from the held-out rows alone."""
        prediction = np.broadcast_to(form.evaluate({**coefficients, **self.sample.inputs}), len(self.sample))
        return make_record(
            name,
            f"{self.output.meaning} from {', '.join(variable.meaning for variable in self.inputs)}",
            source,
            form,
            coefficients,
            self.sample,
            held_out=np.where(self.held_out, prediction, np.nan),
            basis=f"its residuals on {np.count_nonzero(self.held_out):,} held-out rows, their noise included",
            domain=domain or domain_without_gaps(self.inputs, self.sample),
            accuracy=self.accuracy(prediction),
        )


def default_inputs(table: Any, target: str) -> list[Any]:
    """Every other column that varies, but for errors, which would give the target away."""
    errors = error_columns(map(str, table))
    own = folded(split_unit(str(target))[0])

    def is_input(heading: Any) -> bool:
        is_error = str(heading) in errors or folded(split_unit(str(heading))[0]) in (f"d{own}", f"delta{own}")
        values = np.asarray(table[heading])
        return heading != target and not is_error and bool((values != values[:1]).any())

    return list(filter(is_input, table))


def unused(name: str, taken: Any) -> str:
    """`name`, lengthened until it is not among those `taken`."""
    while name in taken:
        name += "_"
    return name


def _matrix(sample: Sample) -> Floats:
    return np.column_stack(list(sample.inputs.values()))
