"""Why a candidate is unfit for use anywhere in its domain, however well it matches the rows."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from equations.model import tree
from equations.model.domain import Domain
from equations.model.tree import Floats
from fitting.dataset import Dataset
from fitting.search.expression import Expression, add, is_a, is_number, mul, walk
from fitting.search.formula import from_tree
from fitting.search.known import KNOWN, Known, in_inputs, names_an_equation
from fitting.search.refine import evaluate
from fitting.search.settings import Asymptote, Settings

Columns = Mapping[str, Floats]

_PROBES = 2000
_HIGHEST_PEAK = 10.0  # times the largest row: anything higher is a pole in all but name
_LIMIT_TOLERANCE = 0.02
_VANISHING = 1e-3  # of a term's largest value on the rows
_NEAR = 1e-9  # of an input's range


def probe_points(domain: Domain, rows: Columns, seed: int = 0) -> dict[str, Floats]:
    """Points throughout a domain that holds `rows`, many of them on its boundary."""
    random = np.random.default_rng(seed)
    anchors = random.integers(len(next(iter(rows.values()))), size=_PROBES)
    inner = {name: column[anchors] for name, column in rows.items()}
    outer: dict[str, Floats] = {}
    for name, column in rows.items():
        low, high = domain.bounds(name)
        # Quantiles follow an input that spans decades; the ends reach the faces and corners.
        draws: list[Any] = [
            random.uniform(low, high, _PROBES),
            np.quantile(column, random.random(_PROBES)),
            low,
            high,
        ]
        outer[name] = np.choose(random.choice(4, _PROBES, p=[0.3, 0.3, 0.2, 0.2]), draws)

    def towards(share: Floats) -> dict[str, Floats]:
        return {name: (1 - share) * inner[name] + share * outer[name] for name in rows}

    reach = domain.contains(outer).astype(float)
    for step in 0.5 ** np.arange(1, 30):
        reach += step * ((reach < 1) & domain.contains(towards(reach + step)))
    parts = (inner, towards(reach), towards(reach * random.random(_PROBES)))
    points = {name: np.concatenate([part[name] for part in parts]) for name in rows}
    return _select(points, domain.contains(points))


class Target(NamedTuple):
    """What the factor must be, within `tolerance`, at points close to a declared limit.

    `base` is a factor that meets the limit. If it `is_anchor`, it must stand alone there; else it is 0 there.
    """

    label: str
    points: Columns
    factor: Floats
    tolerance: Floats
    base: Expression | None = None
    is_anchor: bool = True

    def harmless(self, terms: Iterable[Expression], rows: Columns) -> list[Expression]:
        """The terms of a sum with which `base` still meets the limit: they vanish there, or stay finite."""
        most = _VANISHING if self.is_anchor else _HIGHEST_PEAK
        return [
            term
            for term in terms
            if np.abs(evaluate(term, self.points)).max() <= most * np.abs(evaluate(term, rows)).max()
        ]


class Guards:
    """Checks factors on `known` at probe points in the domain."""

    def __init__(self, dataset: Dataset, domain: Domain, known: Known, settings: Settings) -> None:
        rows = dataset.sample.inputs
        probes = probe_points(domain, rows)
        # Rounded outwards, the domain may just reach a zero of the known part, such as that of 1 - p.
        self.points = _select(probes, known(probes) != 0)
        values = known(self.points)
        if not (np.isfinite(values) & (values > 0)).all():
            raise ValueError(f"the known part {settings.known} is not positive everywhere between the rows")
        self.peak = _HIGHEST_PEAK * (dataset.sample.target / known(rows)).max()
        self.slopes = []
        for sign, headings in ((1, settings.increasing), (-1, settings.decreasing)):
            for name in map(dataset.name_of, headings):
                moved = self.points | {name: self.points[name] + 1e-6 * np.ptp(rows[name])}
                inside = domain.contains(moved)
                ratio = known(moved) / values
                self.slopes.append((name, sign, inside, _select(moved, inside), ratio[inside]))
        self.targets = [self._target(limit, dataset, known) for limit in settings.limits]

    def _target(self, limit: Asymptote, dataset: Dataset, known: Known) -> Target:
        name = dataset.name_of(limit.input)
        column = dataset.sample.inputs[name]
        if np.isinf(limit.at):
            near = np.sign(limit.at) * np.abs(column).max() / _NEAR
        else:
            near = limit.at + np.copysign(_NEAR * np.ptp(column), column.mean() - limit.at)
        points = _select(self.points, slice(200))  # the first probes are rows
        points[name] = np.full_like(points[name], near)
        label = f"{name} → {limit.at:g}"
        with np.errstate(all="ignore"):
            base = known(points)
            formula = None if names_an_equation(limit.value) else in_inputs(limit.value, dataset, KNOWN)
            value = (
                Known.of(limit.value, dataset)(points)
                if formula is None
                else tree.evaluate(formula, {KNOWN: base, **points})
            )
            size = np.where(value == 0, dataset.sample.target.min(), np.abs(value))
            target = Target(label, points, value / base, _LIMIT_TOLERANCE * size / np.abs(base))
        if not np.isfinite(target.factor).all():
            raise ValueError(f"the limit {limit.value} has no finite value as {label}")
        if not np.any(value) and np.isfinite(limit.at):
            sign = 1 if near > limit.at else -1
            at = int(limit.at) if limit.at % 1 == 0 else limit.at
            # A known part that vanishes there meets the limit already.
            vanishes = np.abs(base).max() <= np.min(target.tolerance * np.abs(base))
            return (
                target
                if vanishes
                else target._replace(base=add(mul(sign, name), -sign * at), is_anchor=False)
            )
        if np.allclose(target.factor, 1):
            return target._replace(base=1, tolerance=np.full_like(target.factor, _VANISHING))
        if (
            formula is not None
            and not known.complexity
            and np.all(value)
            and KNOWN not in tree.names(formula)
        ):
            with suppress(KeyError, ArithmeticError, ValueError):  # The search has no min, max or tanh.
                return target._replace(base=from_tree(formula))
        return target

    def fault(self, factor: Expression) -> str | None:
        for part in _singular_at_zero(factor):
            values = evaluate(part, self.points)
            if values.min() <= 0 <= values.max():
                return "has a pole"
        values = evaluate(factor, self.points)
        if np.isnan(values).any():
            return "is undefined somewhere"
        if values.max() > self.peak:
            return "has a pole"
        if values.min() <= 0:
            return "goes negative"
        for name, sign, inside, moved, ratio in self.slopes:
            if not (sign * (ratio * evaluate(factor, moved) / values[inside] - 1) > -1e-12).all():
                return f"is not {'increasing' if sign > 0 else 'decreasing'} in {name}"
        for target in self.targets:
            if not (np.abs(evaluate(factor, target.points) - target.factor) <= target.tolerance).all():
                return f"misses the limit {target.label}"
        return None


def _singular_at_zero(expression: Expression) -> Iterator[Expression]:
    """Divisors and arguments of logarithms, by factor, so that even a square's zero is a sign change."""
    for part in walk(expression):
        if is_a("log", part) or (is_a("pow", part) and not (is_number(part[2]) and part[2] > 0)):
            yield from _factors(part[1])


def _factors(expression: Expression) -> Iterator[Expression]:
    if is_a("mul", expression):
        for factor in expression[1:]:
            yield from _factors(factor)
    elif is_a("pow", expression) or is_a("abs", expression):
        yield from _factors(expression[1])
    elif not is_number(expression):
        yield expression


def _select(points: Columns, chosen: Any) -> dict[str, Floats]:
    return {name: column[chosen] for name, column in points.items()}
