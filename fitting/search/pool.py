"""The candidates of all runs on one range of rows: refined, screened, counted and ranked."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

import numpy as np

from equations.model.syntax import python_source
from fitting.dataset import HELD_OUT, TRAINING, Dataset
from fitting.metrics import significant
from fitting.search.expression import Expression, constant_count, is_a, is_number, mul, skeleton, walk
from fitting.search.formula import complexity, to_tree
from fitting.search.growth import grown
from fitting.search.guards import Guards
from fitting.search.known import Known
from fitting.search.refine import Objective, evaluate
from fitting.search.result import Candidate, Piece
from fitting.search.settings import Settings
from fitting.search.sparse import factors_of, library, sparse_forms

_MOST_SCORED_ROWS = 20_000
_ROWS_PER_RUN = 500
_MOST_RECURRING = 10
_MOST_CORRECTED = 3
_NODES_OF_A_CORRECTION = 7
_MOST_PARTS = 60
_MOST_PRODUCTS = 400
_OVERSIZE = 1.5  # times the largest complexity: a form that pruning may yet bring under it
_MOST_GROWN = 30
_GROWN_WITHIN = 1.1  # times the front's error
_PRUNED_UP_TO = 2.0  # times the error before pruning
_NEAR_FRONT = 1.25  # times the front's error at the same complexity
_RIVAL = 2.5  # times the chosen form's error
_EXACT = 1e-7  # engines work in single precision, so smaller errors are all alike


class Pool:
    """Keeps the best constants for each form. Held-out rows have no say, except against a threshold."""

    def __init__(self, dataset: Dataset, known: Known, guards: Guards, settings: Settings) -> None:
        self.dataset, self.known, self.guards, self.settings = dataset, known, guards, settings
        rows = np.random.default_rng(settings.seed).permutation(np.flatnonzero(~dataset.held_out))
        training = dataset.sample[rows[:_MOST_SCORED_ROWS]]
        base = known(training.inputs)
        scale = training.target.mean() if settings.loss == "squared" else training.target
        self.objective = Objective(training.inputs, training.target / base, scale / base, settings.loss)
        self.best: dict[str, tuple[int, float, Expression]] = {}
        self.found_in: defaultdict[str, set[int]] = defaultdict(set)
        self.faults: dict[str, str] = {}
        self.runs = 0

    def steered(self, objective: Objective) -> Objective:
        """With a tenth more rows at each declared limit, which a form rarely meets by chance."""
        for target in self.guards.targets:
            rows = np.flatnonzero(target.factor > 0)[: max(5, len(objective.target) // 10)]
            factor = target.factor[rows]
            objective = Objective(
                {name: np.append(c, target.points[name][rows]) for name, c in objective.columns.items()},
                np.append(objective.target, factor),
                np.append(objective.scale, factor),
                objective.loss,
            )
        return objective

    def sample(self, random: np.random.Generator, without_strays: bool = False) -> Objective:
        """Training rows for one run, since a small random sample serves as well as all."""
        rows = random.permutation(len(self.objective.target))
        if without_strays and self.best and self.settings.loss == "relative":
            best = min(self.best.values(), key=lambda entry: entry[1])[2]
            rows = rows[~self.objective.strays(best)[rows]]
        return self.steered(self.objective.rows(rows[:_ROWS_PER_RUN]))

    def add_run(self, expressions: Iterable[Expression], objective: Objective) -> None:
        """Refit and prune one run's forms on the rows that it saw."""
        self.runs += 1
        for expression in expressions:
            self._refine(expression, objective, {self.runs}, _PRUNED_UP_TO)

    def recombine(self, deadline: float, random: np.random.Generator) -> None:
        """Sparse sums of simple terms and of the parts of the best forms, alone and as a factor on a base."""
        objective, operators = self.sample(random), self.settings.operators
        simple = [factors_of(name, column, operators) for name, column in self.objective.columns.items()]
        best = [self.best[form][2] for form in self._near_front(_GROWN_WITHIN)]
        parts = [*dict.fromkeys(part for form in best[::-1] for part in _parts(form))][:_MOST_PARTS]
        everywhere = [factor for group in simple for factor in group if complexity(factor) <= 3]
        terms = library(simple, _MOST_PRODUCTS, random, simple=False)
        mixed = terms[: len(terms) - _MOST_PRODUCTS // 2] + library(
            [parts, everywhere], _MOST_PRODUCTS, random, simple=False
        )
        most = self.settings.most_terms
        proposals = [sparse_forms(objective, terms, most), sparse_forms(objective, mixed, most)]
        for target in self.guards.targets:
            if target.base is not None:
                own = target.harmless(terms + parts, self.objective.columns)
                proposals.insert(0, sparse_forms(objective, own, most, target.base, target.is_anchor))
        for form in self._worth_correcting():
            room = (self.settings.max_complexity - self.best[form][0]) // _NODES_OF_A_CORRECTION
            corrected = sparse_forms(objective, terms, min(room, 2), self.best[form][2], is_anchored=True)
            proposals.append(variant for each in corrected for variant in (each, _with_free_exponents(each)))
        for proposal in chain(*proposals):
            if complexity(proposal) + self.known.complexity <= _OVERSIZE * self.settings.max_complexity:
                self._refine(proposal, objective, {0}, _PRUNED_UP_TO)
            if time.monotonic() > deadline:
                return

    def _worth_correcting(self) -> list[str]:
        """The best forms that leave room for a further term, of well-spaced sizes."""
        forms: list[str] = []
        largest = self.settings.max_complexity - _NODES_OF_A_CORRECTION
        for form in reversed(self._near_front(1.0)):
            if self.best[form][0] <= largest:
                forms.append(form)
                largest = self.best[form][0] - 3
        return forms[:_MOST_CORRECTED]

    def grow(self, deadline: float) -> None:
        """Add constants to the forms on the front and prune others away, while that moves the front."""
        objective = self.sample(np.random.default_rng(self.settings.seed))
        tried: set[str] = set()
        while len(tried) < _MOST_GROWN and time.monotonic() < deadline:
            waiting = [form for form in self._near_front(_GROWN_WITHIN) if form not in tried]
            if not waiting:
                return
            tried.add(form := min(waiting, key=lambda form: self.best[form][1]))
            with suppress(ArithmeticError, ValueError):
                for trial in grown(self.best[form][2], objective, "pow" in self.settings.operators):
                    self._refine(trial, objective, {min(self.found_in[form])}, _GROWN_WITHIN)

    def _refine(self, expression: Expression, objective: Objective, runs: set[int], slack: float) -> None:
        # Constants that overflow, or nesting beyond what a record takes, end that form's line.
        with suppress(ArithmeticError, ValueError):
            refitted = objective.refit(expression)
            limit = slack * max(objective.error(refitted), 1e-3)
            if math.isinf(limit):
                return
            if not self._offer(refitted, runs):
                self._offer(expression, runs)
            for simpler in objective.prune(
                refitted, bool(self.settings.max_constants or self.settings.limits)
            ):
                self._offer(simpler, runs)
                if objective.error(simpler) > limit:
                    return

    def _offer(self, expression: Expression, runs: set[int]) -> bool:
        size, form = complexity(expression) + self.known.complexity, skeleton(expression)
        if size > self.settings.max_complexity or constant_count(expression) > (
            self.settings.max_constants or math.inf
        ):
            return False
        if fault := self.guards.fault(expression):
            self.faults[form] = fault
            return False
        error = self.objective.error(expression)
        if error < (self.best[form][1] if form in self.best else math.inf):
            self.best[form] = (size, error, expression)
        self.found_in[form] |= runs
        return True

    def _near_front(self, slack: float) -> list[str]:
        forms, lowest = [], math.inf
        for form, (_, error, _) in sorted(self.best.items(), key=lambda item: item[1][:2]):
            if error < slack * lowest and lowest > _EXACT:
                forms.append(form)
            lowest = min(lowest, error)
        return forms

    def _polish(self, form: str) -> None:
        """Refit on all training rows. Norms of rising order close in on the largest error."""
        objective, expression = self.steered(self.objective), self.best[form][2]
        for order in (8, 32) if self.settings.loss == "max" else (2,):
            expression = objective.refit(expression, order=order)
            self._offer(expression, self.found_in[form])

    def finish(self, label: str) -> Piece:
        for form in self._near_front(1.0):
            self._polish(form)
        rejected = Counter(fault for form, fault in self.faults.items() if form not in self.best)
        if not self.best:
            reasons = "".join(f"; {count} {fault}" for fault, count in rejected.items())
            raise RuntimeError(f"no form passed{reasons}. Allow more time or complexity, or declare less")
        front = tuple(map(self._candidate, self._near_front(1.0)))
        chosen = choose(front, self.settings.threshold)
        # Trivial forms recur in every run, so only those that rival the chosen one are ranked.
        worst = _RIVAL * max(chosen.error, _EXACT)
        near = [form for form in self._near_front(_NEAR_FRONT) if self.best[form][1] <= worst]
        near.sort(key=lambda form: (-len(self.found_in[form]), self.best[form][1]))
        recurring = tuple(map(self._candidate, near[:_MOST_RECURRING]))
        return Piece(label, self.runs, front, recurring, chosen, dict(rejected.most_common()))

    def _candidate(self, form: str) -> Candidate:
        size, error, factor = self.best[form]
        rows = self.dataset.sample.inputs
        accuracy = self.dataset.accuracy(self.known(rows) * evaluate(factor, rows))
        shown = self.known.times(to_tree(factor, lambda constant: significant(constant, 4)), labelled=True)
        recurrence = max(1, len(self.found_in[form] - {0}))
        return Candidate(
            python_source(shown), size, error, recurrence, accuracy[TRAINING], accuracy[HELD_OUT], factor
        )


def _with_free_exponents(form: Expression) -> Expression:
    """Powers from 3 up become fitted ones: the library's steepest terms stand for steeper ones."""
    if not isinstance(form, tuple):
        return form
    operator, *arguments = form
    if operator == "pow" and isinstance(arguments[1], int) and abs(arguments[1]) >= 3:
        arguments[1] = float(arguments[1])
    return (operator, *map(_with_free_exponents, arguments))


def _parts(form: Expression) -> Iterator[Expression]:
    """What could be a term of another sum: each part with an input, less its coefficient."""
    for part in walk(form):
        if isinstance(part, tuple):
            yield (
                mul(*(factor for factor in part[1:] if not is_number(factor))) if is_a("mul", part) else part
            )


def choose(front: tuple[Candidate, ...], threshold: float | None) -> Candidate:
    """The simplest form under the threshold, or the closest; without one, error is traded for size."""
    if threshold:
        under = (candidate for candidate in front if candidate.worst <= threshold)
        return next(under, min(front, key=lambda candidate: candidate.worst))
    # Each node must cut the error by 0.3 %, or by what the Bayesian information criterion asks of few rows.
    rows = front[0].training["rows"]
    price = max(0.003, math.log(rows) / (2 * rows))
    return min(front, key=lambda c: math.log(max(c.error, _EXACT)) + price * c.complexity)
