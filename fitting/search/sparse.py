"""Short sums of terms, picked from a large library by linear least squares."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, product

import numpy as np

from equations.model.tree import Floats
from fitting.search.expression import HALF, Expression, add, exp, log, mul, power, skeleton
from fitting.search.formula import complexity
from fitting.search.refine import SMOOTH_BELOW, STRAY_ABOVE, Objective, evaluate
from fitting.selection import select_columns

_RESTARTS = 4
_REWEIGHTINGS = 3
_WIDE = 30  # An input whose largest value is this many times its median spans decades.
_EXACT = 1e-9


def factors_of(name: str, column: Floats, operators: Sequence[str]) -> list[Expression]:
    """Simple functions of one input that have a value wherever it does."""
    exponents: list[Expression] = [1, 2, *(3, 4, 5, 6, 8) * ("pow" in operators)]
    exponents += [HALF] * ("sqrt" in operators and bool(column.min() >= 0))
    if column.min() > 0:
        exponents += [-exponent for exponent in exponents if exponent <= 3]
    factors = [power(name, exponent) for exponent in exponents]
    factors += [log(name)] * ("log" in operators and bool(column.min() > 0))
    factors += [exp(mul(-1 / float(np.abs(column).max() or 1), name))] * ("exp" in operators)
    if column.min() == 0 or (column.min() > 0 and column.max() > _WIDE * np.median(column)):
        for scale in np.quantile(column[column > 0], [0.25, 0.75]).tolist() if column.any() else ():
            shifted = add(scale, name)
            factors += [
                power(shifted, -1),
                mul(name, power(shifted, -1)),
                *[log(shifted)] * ("log" in operators),
            ]
    return factors


def library(
    groups: Iterable[list[Expression]], most: int, random: np.random.Generator, simple: bool
) -> list[Expression]:
    """The members of each group, and up to `most` products across groups. `simple` favours the short ones."""
    groups = [[(factor, complexity(factor)) for factor in group] for group in groups]
    counts = (2, 3) if len(groups) <= 3 else (2,)
    products = [parts for count in counts for some in combinations(groups, count) for parts in product(*some)]
    sizes = np.array([sum(size + 1 for _, size in parts) for parts in products])
    order = np.argsort(sizes + (1 if simple else 6) * random.random(len(products)))
    terms = [factor for group in groups for factor, _ in group]
    for index in order[:most]:
        with suppress(ArithmeticError, ValueError):
            terms.append(mul(*(factor for factor, _ in products[index])))
    return terms


def sparse_forms(
    objective: Objective,
    terms: Sequence[Expression],
    most: int,
    base: Expression = 1,
    is_anchored: bool = False,
) -> Iterator[Expression]:
    """`base` times the exponential of a sum, a sum, and one over a sum, each of one to `most` terms.

    An anchored sum has no constant term, so the form is `base` where all terms vanish.
    """
    ratio = objective.target / evaluate(base, objective.columns)
    rows = np.isfinite(ratio) & (ratio > 0)
    columns, ratio = {name: column[rows] for name, column in objective.columns.items()}, ratio[rows]
    terms, values = _usable([*[1] * (not is_anchored), *terms], columns)
    if len(ratio) < 3 or len(terms) < 2:
        return
    # The exponential comes first: its errors show which rows no form follows.
    doubt = np.zeros(len(ratio))
    for exponent in (0, 1, -1):
        for chosen, coefficients, errors in _sums(values, ratio, exponent, most, is_anchored, doubt):
            doubt = errors if exponent == 0 else doubt
            with suppress(ArithmeticError, ValueError):
                total = add(*(mul(c, terms[k]) for c, k in zip(coefficients, chosen, strict=True)))
                yield mul(base, power(add(int(is_anchored), total), exponent) if exponent else exp(total))


def _usable(terms: Sequence[Expression], columns: Mapping[str, Floats]) -> tuple[list[Expression], Floats]:
    """The terms with a value in every row, shortest first, and those values."""
    values = {term: evaluate(term, columns) for term in sorted(dict.fromkeys(terms), key=_rank)}
    kept = [term for term, column in values.items() if 0 < np.abs(column).max(initial=0) < 1e100]
    return kept, np.transpose([values[term] for term in kept])


def _rank(term: Expression) -> tuple[bool, int, str]:
    return term != 1, complexity(term), skeleton(term)


@np.errstate(all="ignore")
def _fit(
    values: Floats, ratio: Floats, exponent: int, is_anchored: bool, errors: Floats
) -> tuple[Floats, Floats]:
    """The coefficients that make the sum ratio^exponent, or ln(ratio) for 0, and each row's error then."""
    for _ in range(_REWEIGHTINGS):
        design, wanted = _weighted(values, ratio, exponent, is_anchored, errors)
        lengths = np.linalg.norm(design, axis=0)
        coefficients = np.linalg.lstsq(design / lengths, wanted)[0] / lengths
        total = values @ coefficients
        errors = np.log((total + is_anchored) / ratio**exponent) if exponent else total - np.log(ratio)
        errors = np.clip(np.nan_to_num(errors, nan=-3.0), -3, 10)
    return coefficients, errors


def _weighted(
    values: Floats, ratio: Floats, exponent: int, is_anchored: bool, errors: Floats
) -> tuple[Floats, Floats]:
    """Rows whose squared residuals add up to about the sum of the relative errors, near the last `errors`."""
    weights = (np.maximum(np.abs(errors), SMOOTH_BELOW) * (1 + np.abs(errors) / STRAY_ABOVE)) ** -0.5
    if exponent:
        weights /= ratio**exponent * np.exp(np.maximum(errors, 0))
    return values * weights[:, None], weights * (ratio**exponent - is_anchored if exponent else np.log(ratio))


def _sums(
    values: Floats, ratio: Floats, exponent: int, most: int, is_anchored: bool, doubt: Floats
) -> Iterator[tuple[list[int], list[float], Floats]]:
    always, errors = [0] * (not is_anchored), np.abs(doubt)
    picked: tuple[int, ...] = ()
    for size in range(1, min(most, len(ratio) // 3) + 1):
        design, wanted = _weighted(values, ratio, exponent, is_anchored, errors)
        # Two terms that fit together may each fit badly alone, and pairs are cheap to try.
        restarts = _RESTARTS if size == 2 else 0
        picked = select_columns(
            design, wanted, always=always, start=picked, size=size, restarts=restarts
        ).columns
        if len(picked) < size:
            return
        chosen = [*always, *picked]
        coefficients, errors = _fit(values[:, chosen], ratio, exponent, is_anchored, errors)
        yield chosen, coefficients.tolist(), errors
        if np.abs(errors).max() < _EXACT:
            return
