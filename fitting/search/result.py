"""What a search found, and the record of the form that is chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from equations.model.domain import Domain
from equations.model.record import Record
from equations.model.tree import Tree
from fitting.dataset import Dataset
from fitting.search.expression import Expression
from fitting.search.formula import with_names
from fitting.search.known import Known
from fitting.search.refine import evaluate
from fitting.search.settings import Settings


@dataclass(frozen=True)
class Candidate:
    """`error` is the search's loss on the training rows, and `recurrence` the runs that found this form.

    `training` and `held_out` are metrics. `formula` shows the constants to four digits.
    """

    formula: str
    complexity: int
    error: float
    recurrence: int
    training: Mapping[str, float]
    held_out: Mapping[str, float]
    factor: Expression

    @property
    def worst(self) -> float:
        """The largest relative error over all rows."""
        return max(self.training["max"], self.held_out["max"])


@dataclass(frozen=True)
class Piece:
    """The outcome for one range of the split input, or for the whole table.

    `front` is the Pareto front of error against complexity, simplest first. `recurring` ranks the forms
    near it by recurrence. `rejected` counts the discarded forms by reason.
    """

    label: str
    runs: int
    front: tuple[Candidate, ...]
    recurring: tuple[Candidate, ...]
    chosen: Candidate
    rejected: Mapping[str, int]


@dataclass(frozen=True)
class Search:
    """One piece, or one per range of `settings.split`."""

    dataset: Dataset
    settings: Settings
    known: Known
    domain: Domain
    pieces: tuple[Piece, ...]

    def record(self, name: str = "found", choices: Sequence[Candidate] | None = None) -> Record:
        """The record of one candidate per piece; by default the chosen ones."""
        coefficients = dict(self.known.coefficients)
        trees = []
        for candidate in self._choices(choices):
            factor, constants = with_names(candidate.factor, {*self.known.names, *coefficients})
            trees.append(factor)
            coefficients |= constants
        result: Tree = trees.pop()
        for variable, edge in reversed(self._edges()):
            result = ["where", ["<=", variable, edge], trees.pop(), result]
        source = f"Symbolic regression (engine: {self.settings.engine}), seed {self.settings.seed}"
        form = replace(self.known.form, result=self.known.times(result))
        return self.dataset.record(name, source, form, coefficients, self.domain)

    def jumps(self, choices: Sequence[Candidate] | None = None) -> list[float]:
        """The largest relative step between neighbouring pieces, at each value where they meet."""
        factors = [candidate.factor for candidate in self._choices(choices)]
        rows, jumps = self.dataset.sample.inputs, []
        for (variable, edge), below, above in zip(self._edges(), factors, factors[1:], strict=False):
            points = {**rows, variable: np.full_like(rows[variable], edge)}
            steps = np.abs(evaluate(above, points) / evaluate(below, points) - 1)
            jumps.append(float(steps.max(where=self.domain.contains(points), initial=0)))
        return jumps

    def _choices(self, choices: Sequence[Candidate] | None) -> Sequence[Candidate]:
        if choices is not None and len(choices) != len(self.pieces):
            raise ValueError(f"choose one candidate for each of the {len(self.pieces)} pieces")
        return choices or [piece.chosen for piece in self.pieces]

    def _edges(self) -> list[tuple[str, float]]:
        heading, edges = self.settings.split or ("", ())
        return [(self.dataset.name_of(heading), edge) for edge in sorted(edges)]
