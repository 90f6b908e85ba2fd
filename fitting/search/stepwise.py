"""Forms built term by term by linear least squares: an engine that needs only numpy.

It proposes sums of simple terms. The refits, pruning and growth that follow any engine then free their
exponents and merge them.
"""

from collections.abc import Generator, Iterable, Iterator
from itertools import combinations

import numpy as np

from equations.model import tree
from equations.model.tree import Floats, Tree
from fitting.search.settings import Job, Settings

_MOST_CANDIDATES = 2000
_NODES_PER_TERM = 4  # at the least: a sign, a constant, a product and an input


def run_stepwise(jobs: Iterable[Job], settings: Settings) -> Generator[list[Tree], None, None]:
    """Each run's sums of one, two and more terms, for the target, its logarithm and its inverse."""
    for index, job in enumerate(jobs):
        random = np.random.default_rng(job.seed)
        columns = {f"x{k}": column for k, column in enumerate(job.inputs.T)}
        # Products, and then any term, may hide a simpler form: so not every run sees them all.
        terms = _terms(columns, settings.operators, with_products=index > 0)
        count = min(len(terms) // 2 + 1 if index > 1 else len(terms), _MOST_CANDIDATES)
        terms = [terms[k] for k in random.permutation(len(terms))[:count]]
        with np.errstate(all="ignore"):
            values = np.column_stack([tree.evaluate(term, columns) for term in terms])
        usable = np.flatnonzero(np.abs(values).max(axis=0) < 1e100)
        terms, values = [terms[k] for k in usable], values[:, usable]
        most, y = settings.max_complexity // _NODES_PER_TERM, job.target
        # Each weight makes the residual a relative error of the target.
        yield [
            *_sums(terms, values, y, 1 / y, most),
            *(["exp", total] for total in _sums(terms, values, np.log(y), np.ones(len(y)), most)),
            *(["/", 1, total] for total in _sums(terms, values, 1 / y, y, most)),
        ]


def _terms(columns: dict[str, Floats], operators: tuple[str, ...], with_products: bool) -> list[Tree]:
    """Functions of one input, and perhaps their products in pairs."""
    singles: list[tuple[str, Tree]] = []
    for name, column in columns.items():
        own: list[Tree] = [name, ["*", name, name]]
        own += [["exp", ["*", -1 / float(np.abs(column).max() or 1), name]]] * ("exp" in operators)
        if column.min() >= 0:
            own += [["sqrt", name]] * ("sqrt" in operators)
        if column.min() > 0:
            own += [["/", 1, term] for term in own] + [["log", name]] * ("log" in operators)
        singles += [(name, term) for term in own]
    pairs: Iterator[Tree] = (
        ["*", a, b] for (first, a), (second, b) in combinations(singles, 2) if first != second
    )
    return [*(term for _, term in singles), *(pairs if with_products else ())]


def _sums(terms: list[Tree], values: Floats, target: Floats, weight: Floats, most: int) -> Iterator[Tree]:
    """A constant plus ever more terms. After each addition, any term gives way to one that fits better."""
    design, wanted = np.column_stack([weight, values * weight[:, None]]), target * weight
    design /= (norms := np.linalg.norm(design, axis=0) + 1e-300)

    def best_beside(kept: list[int]) -> int:
        basis = np.linalg.qr(design[:, kept])[0]
        new = design - basis @ (basis.T @ design)
        sizes = np.sum(new**2, axis=0)
        return int(np.argmax(np.where(sizes > 1e-12, (wanted @ new) ** 2 / np.maximum(sizes, 1e-12), -1)))

    chosen = [0]
    for _ in range(min(max(most, 1), len(terms))):
        chosen.append(best_beside(chosen))
        for position in range(1, len(chosen)):
            chosen[position] = best_beside(chosen[:position] + chosen[position + 1 :])
        if 0 in chosen[1:]:  # No term adds anything new.
            return
        constant, *factors = (np.linalg.lstsq(design[:, chosen], wanted)[0] / norms[chosen]).tolist()
        yield ["+", constant, *(["*", c, terms[k - 1]] for c, k in zip(factors, chosen[1:], strict=True))]
