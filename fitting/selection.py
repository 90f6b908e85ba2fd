"""Which of many candidate terms a linear model should keep, by its leave-one-out error."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import orth

from equations.model.tree import Floats

# What a term must gain, in twice the log-likelihood of the rows left out: the best of many gains by luck.
_PRICE_OF_A_TERM = 3.0
# Terms that gain nothing may open the way to one that does.
_PATIENCE = 12
# A column of length 1 that leaves less than this beyond the others adds nothing but rounding.
_DEPENDENT = 1e-7


@dataclass(frozen=True)
class Selection:
    """The chosen `columns`, without those that are always in, and the mean loss of a row that is left out."""

    columns: tuple[int, ...]
    error: float


def select_columns(
    columns: Floats,
    target: Floats,
    *,
    always: Sequence[int] = (),
    start: Sequence[int] = (),
    size: int | None = None,
    restarts: int = 24,
    most: int | None = None,
    needs: Mapping[int, Collection[int]] | None = None,
    knee: float = math.inf,
) -> Selection:
    """Add, drop and swap terms, from `start`, until no single change pays: `size` of them, or up to `most`.

    `columns` has a row per value of `target`, both already weighted. A column in `needs` is kept only with
    those that it lists. The loss is the squared residual, and turns linear beyond `knee`.
    With `size`, the search is repeated `restarts` times from seeded random places.
    """
    if not (np.isfinite(columns).all() and np.isfinite(target).all()):
        raise ValueError("terms can be chosen only on finite numbers")
    needs = needs or {}
    search = _Search(columns, target, always, needs, knee)
    if size:
        # A few alike terms have many local optima. So keep some of the best so far, and add one at random.
        random, best = np.random.default_rng(0), search.improved(start, size, size)
        firsts = [k for k in range(columns.shape[1]) if k not in always and not needs.get(k)]
        for _ in range(restarts if firsts else 0):
            kept = random.permutation([k for k in best.columns if k in firsts])[: random.integers(size)]
            other = search.improved(sorted({*kept.tolist(), int(random.choice(firsts))}), size, size)
            best = min(best, other, key=search.cost)
        return best
    # Some terms pay only together, so a limit is best approached from above.
    best = search.improved(start, 0, len(target) // 2)
    return search.improved(best.columns, 0, most) if most and len(best.columns) > most else best


class _Search:
    def __init__(
        self,
        columns: Floats,
        target: Floats,
        always: Sequence[int],
        needs: Mapping[int, Collection[int]],
        knee: float,
    ) -> None:
        lengths = np.linalg.norm(columns, axis=0)
        self._columns = columns / np.where(lengths > 0, lengths, 1)
        self._target, self._always, self._needs, self._knee = target, always, needs, knee
        # Below this an error is rounding, and a further term only seems to lessen it.
        self._exact = 1e-20 * float(np.mean(target**2)) + np.finfo(float).tiny

    def cost(self, selection: Selection) -> float:
        price = _PRICE_OF_A_TERM * len(selection.columns)
        return len(self._target) * math.log(selection.error + self._exact) + price

    def improved(self, start: Sequence[int], fewest: int, most: int) -> Selection:
        best = self.scored(start)
        while len(best.columns) > most:
            best = min(map(self.scored, self.without_one(best)), key=self.cost)
        best = self.grown(best, fewest, most)
        while True:
            smaller = [self.scored(rest) for rest in self.without_one(best)]
            options = [swapped for each in smaller if (swapped := self.with_one_more(each))]
            options += [*smaller, self.grown(best, fewest, most)] if fewest < most else []
            better = min(options, key=self.cost, default=best)
            if self.cost(better) > self.cost(best) - 1e-6:
                return best
            best = better

    def scored(self, chosen: Sequence[int]) -> Selection:
        _, residuals, leverages = self._fitted(chosen)
        return Selection(tuple(sorted(chosen)), float(self._left_out(residuals, leverages)))

    def grown(self, selection: Selection, fewest: int, most: int) -> Selection:
        """The best on a path of single additions."""
        best = selection
        while len(selection.columns) < most and (larger := self.with_one_more(selection)):
            selection = larger
            if len(best.columns) < fewest or self.cost(selection) < self.cost(best):
                best = selection
            elif len(selection.columns) >= len(best.columns) + _PATIENCE:
                break
        return best

    def with_one_more(self, selection: Selection) -> Selection | None:
        taken = {*self._always, *selection.columns}
        free = [
            k for k in range(self._columns.shape[1]) if k not in taken and taken >= {*self._needs.get(k, ())}
        ]
        basis, residuals, leverages = self._fitted(selection.columns)
        new = self._columns[:, free].T
        new = new - new @ basis @ basis.T
        lengths = np.linalg.norm(new, axis=1)
        if not (independent := np.flatnonzero(lengths > _DEPENDENT)).size:
            return None
        new = new[independent] / lengths[independent, None]
        errors = self._left_out(residuals - (new @ residuals)[:, None] * new, leverages + new**2)
        # Of terms that are the same on these rows, the first is taken, whatever the rounding.
        best = int(np.argmax(errors <= errors.min() * (1 + 1e-9)))
        return Selection(tuple(sorted([*selection.columns, free[independent[best]]])), float(errors[best]))

    def without_one(self, selection: Selection) -> list[list[int]]:
        needed = {parent for k in selection.columns for parent in self._needs.get(k, ())}
        return [
            [k for k in selection.columns if k != gone] for gone in selection.columns if gone not in needed
        ]

    def _fitted(self, chosen: Sequence[int]) -> tuple[Floats, Floats, Floats]:
        """An orthonormal basis of the model, its residuals, and each row's pull on its own prediction."""
        own = self._columns[:, [*self._always, *chosen]]
        basis = orth(own, rcond=1e-12) if own.size else own
        return basis, self._target - basis @ (self._target @ basis), np.sum(basis**2, axis=1)

    def _left_out(self, residuals: Floats, leverages: Floats) -> Floats:
        squares = (residuals / np.maximum(1 - leverages, 1e-6)) ** 2
        return np.mean(2 * squares / (1 + np.sqrt(1 + squares / self._knee**2)), axis=-1)
