"""The search: many seeded runs of an engine, each on its own sample of the training rows."""

import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from equations.model import tree
from equations.model.domain import Domain, Limit
from equations.model.tree import Floats, Tree
from fitting.dataset import FEWEST_STATES, Dataset
from fitting.hull import domain_without_gaps, supported_domain
from fitting.search.expression import Expression
from fitting.search.formula import from_tree
from fitting.search.guards import Guards
from fitting.search.known import Known
from fitting.search.operon import run_operon
from fitting.search.pool import Pool
from fitting.search.pysr import run_pysr
from fitting.search.result import Search
from fitting.search.settings import Job, Settings
from fitting.search.stepwise import run_stepwise

_ROUNDS = 2
# Shares of the time, beside the engine's.
_SPARSE_SHARE, _GROWTH_SHARE = 0.2, 0.2


def search(
    dataset: Dataset, settings: Settings | None = None, progress: Callable[[int, int], object] | None = None
) -> Search:
    """Find closed forms for a table. `progress(done, total)` is called as runs finish."""
    settings = settings or Settings()
    known = Known.of(settings.known, dataset)
    rows = dataset.sample.inputs
    if settings.max_complexity <= known.complexity:
        raise ValueError(f"the known part alone has complexity {known.complexity}: raise the limit")
    if unusable := np.count_nonzero(~(np.isfinite(base := known(rows)) & (base > 0))):
        raise ValueError(f"the known part {settings.known} is not a positive number in {unusable} rows")
    if reasons := [reason for reason in Domain(dataset.inputs, known.limits).reasons(rows) if reason]:
        raise ValueError(f"{len(reasons)} rows lie outside the domain of {settings.known}: {reasons[0]}")
    spanned, domain = (
        Domain(dataset.inputs, (*make(dataset.inputs, dataset.sample).limits, *known.limits))
        for make in (supported_domain, domain_without_gaps)
    )
    # A form that breaks down in a gap between the rows is suspect beside it too.
    pools = dict(_pools(dataset, spanned, known, settings))

    shared = replace(settings, seconds=settings.seconds / len(pools))
    random = np.random.default_rng(settings.seed)

    def deadline(share: float) -> float:
        return math.inf if settings.generations else time.monotonic() + share * shared.seconds / _ROUNDS

    for pool in pools.values():
        pool.recombine(deadline(_SPARSE_SHARE), random)
    runs = [_Run(pool, random) for pool in pools.values() for _ in range(shared.run_count)]
    engine = {"operon": run_operon, "stepwise": run_stepwise, "pysr": run_pysr}[settings.engine]
    report = progress or (lambda done, total: None)
    total = len(runs) + 1
    report(0, total)
    budget = replace(
        settings,
        seconds=max((1 - _SPARSE_SHARE - _GROWTH_SHARE) * settings.seconds, len(runs)),
        runs=len(runs),
        max_complexity=max(3, settings.max_complexity - known.complexity),
    )
    with closing(engine([run.job for run in runs], budget)) as fronts:
        for index, front in enumerate(fronts):
            runs[index].collect(front)
            report(index + 1, total)

    for pool in pools.values():
        for _ in range(_ROUNDS):
            pool.recombine(deadline(_SPARSE_SHARE), random)
            pool.grow(deadline(_GROWTH_SHARE))
    pieces = tuple(pool.finish(label) for label, pool in pools.items())
    report(total, total)
    return Search(dataset, settings, known, domain, pieces)


def _pools(dataset: Dataset, domain: Domain, known: Known, settings: Settings) -> Iterator[tuple[str, Pool]]:
    """One per range of the split input. Rows on an edge belong to both sides, which keeps the step small."""
    heading, edges = settings.split or (dataset.inputs[0].name, ())
    name = dataset.name_of(heading)
    column = dataset.sample.inputs[name]
    if len(set(edges)) < len(edges) or not all(column.min() < edge < column.max() for edge in edges):
        raise ValueError(f"split {name} at distinct values between {column.min():g} and {column.max():g}")
    for low, high in pairwise([-math.inf, *sorted(edges), math.inf]):
        label = f"{max(low, column.min()):g} ≤ {name} ≤ {min(high, column.max()):g}" if edges else ""
        part = dataset[(low <= column) & (column <= high)]
        if len(part.sample) < FEWEST_STATES or not part.held_out.any():
            raise ValueError(f"too few rows: {label} has only {len(part.sample)}")
        cuts = [
            Limit(name, sign, edge, "") for sign, edge in ((">=", low), ("<=", high)) if math.isfinite(edge)
        ]
        limits = [x for x in settings.limits if dataset.name_of(x.input) != name or low <= x.at <= high]
        own = replace(settings, limits=tuple(limits))
        guards = Guards(part, Domain(dataset.inputs, (*domain.limits, *cuts)), known, own)
        yield label, Pool(part, known, guards, own)


class _Run:
    """A sample of rows for an engine, in units that suit its single-precision constants of order one."""

    def __init__(self, pool: Pool, random: np.random.Generator) -> None:
        self.pool = pool
        # The engines minimise squares, which a few stray rows would rule.
        self.objective = pool.sample(random, without_strays=True)
        self.units = {name: _unit(column) for name, column in pool.objective.columns.items()}
        self.target_unit = _unit(pool.objective.target)
        inputs = np.column_stack([self.objective.columns[name] / unit for name, unit in self.units.items()])
        self.job = Job(inputs, self.objective.target / self.target_unit, int(random.integers(2**31)))

    def collect(self, front: list[Tree]) -> None:
        names: Mapping[str, Tree] = {
            f"x{index}": ["/", name, unit] for index, (name, unit) in enumerate(self.units.items())
        }
        expressions: list[Expression] = []
        for member in front:
            with suppress(ArithmeticError, ValueError):
                expressions.append(from_tree(["*", self.target_unit, tree.substitute(member, names)]))
        self.pool.add_run(expressions, self.objective)


def _unit(column: Floats) -> float:
    """A power of ten near the typical size, or an exact 1 if that size is ordinary."""
    sizes = np.abs(column[column != 0])
    decade = round(math.log10(np.median(sizes))) if len(sizes) else 0
    return 10.0**decade if abs(decade) > 1 else 1
