"""Forms built term by term by linear least squares: an engine that needs only numpy.

It proposes sums of simple terms. The refits, pruning and growth that follow any engine then free their
exponents and merge them.
"""

from collections.abc import Generator, Iterable

import numpy as np

from equations.model.tree import Tree
from fitting.search.formula import to_tree
from fitting.search.refine import Objective
from fitting.search.settings import Job, Settings
from fitting.search.sparse import factors_of, library, sparse_forms

# Products may hide a simpler form, so not every run sees them all.
_PRODUCTS = (0, 400, 50, 150)


def run_stepwise(jobs: Iterable[Job], settings: Settings) -> Generator[list[Tree], None, None]:
    """Each run's sums of one, two and more terms, for the target, its logarithm and its inverse."""
    for index, job in enumerate(jobs):
        columns = {f"x{k}": column for k, column in enumerate(job.inputs.T)}
        groups = [factors_of(name, column, settings.operators) for name, column in columns.items()]
        products = _PRODUCTS[index % len(_PRODUCTS)]
        terms = library(groups, products, np.random.default_rng(job.seed), simple=index < len(_PRODUCTS))
        objective = Objective(columns, job.target, job.target, "relative")
        yield list(map(to_tree, sparse_forms(objective, terms, settings.most_terms)))
