"""Candidate formulas as nested tuples, kept in a normal form with no redundant constants.

A `float` is a constant to be fitted, a `Fraction` or `int` is exact, a `str` is an input, and
`(operator, *arguments)` is anything else. A search rewrites thousands of these, which sympy would do
slowly and with constants multiplied out into longer forms.
"""

import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

Expression = Any
HALF = Fraction(1, 2)


def is_number(expression: Expression) -> bool:
    return not isinstance(expression, str | tuple)


def is_a(operator: str, expression: Expression) -> bool:
    return isinstance(expression, tuple) and expression[0] == operator


def add(*terms: Expression) -> Expression:
    collected: dict[Expression, Any] = {}
    for term in _terms(terms):
        coefficient, rest = _split_coefficient(term)
        collected[rest] = collected.get(rest, 0) + coefficient
    return _join("add", [mul(c, rest) for rest, c in collected.items() if c != 0], empty=0)


def mul(*factors: Expression) -> Expression:
    coefficient: Any = 1
    exponents: dict[Expression, Any] = {}
    exponentials = []
    for factor in _flatten("mul", factors):
        if is_number(factor):
            coefficient *= factor
        elif is_a("exp", factor):
            exponentials.append(factor[1])
        else:
            base, exponent = factor[1:] if is_a("pow", factor) and is_number(factor[2]) else (factor, 1)
            exponents[base] = exponents.get(base, 0) + exponent
    if coefficient == 0:
        return 0
    rest = [base if _is_exactly(1, e) else ("pow", base, e) for base, e in exponents.items() if e != 0]
    if exponentials and (argument := add(*exponentials)) != 0:
        rest.append(("exp", argument))
    if _is_exactly(1, coefficient):
        return _join("mul", rest, empty=1)
    for index, factor in enumerate(rest):
        if (absorbed := _absorb(coefficient, factor)) is not None:
            return _join("mul", [*rest[:index], absorbed, *rest[index + 1 :]], empty=1)
    return _join("mul", [coefficient, *rest], empty=1)


def power(base: Expression, exponent: Expression) -> Expression:
    if is_a("exp", base):
        return exp(mul(base[1], exponent))
    if not is_number(exponent):
        return exp(mul(log(base), exponent)) if is_number(base) else ("pow", base, exponent)
    if exponent == 0 or _is_exactly(1, base):
        return 1
    if _is_exactly(1, exponent):
        return base
    if is_number(base):
        if isinstance(exponent, int) and not isinstance(base, float) and abs(exponent) < 10:
            return Fraction(base) ** exponent
        return math.pow(base, exponent)
    if is_a("mul", base) and _is_exactly(-1, exponent):
        return mul(*(power(factor, -1) for factor in base[1:]))
    coefficient, rest = _split_coefficient(base)
    if coefficient < 0 and exponent % 2 == 0:
        return power(mul(-coefficient, rest), exponent)
    if abs(coefficient) != 1:
        return mul(
            power(abs(coefficient), exponent), power(mul(1 if coefficient > 0 else -1, rest), exponent)
        )
    # (x²)^½ is not x, but a fractional inner power already needs x ≥ 0.
    if is_a("pow", base) and is_number(base[2]) and (exponent % 1 == 0 or base[2] % 2 != 0):
        return power(base[1], base[2] * exponent)
    return ("pow", base, exponent)


def exp(argument: Expression) -> Expression:
    factors, kept = [], []
    for term in _terms([argument]):
        coefficient, rest = _split_coefficient(term)
        if is_number(term):
            factors.append(1 if term == 0 else math.exp(term))
        elif is_a("log", rest):
            factors.append(power(rest[1], coefficient))
        else:
            kept.append(term)
    return mul(*factors, *([("exp", add(*kept))] if kept else []))


def log(argument: Expression) -> Expression:
    if is_number(argument):
        return 0 if argument == 1 else math.log(argument)
    if is_a("exp", argument):
        return argument[1]
    coefficient, rest = _split_coefficient(argument)
    if abs(coefficient) != 1:
        return add(math.log(abs(coefficient)), log(mul(1 if coefficient > 0 else -1, rest)))
    if is_a("pow", argument) and is_number(argument[2]) and argument[2] % 2 != 0:
        return mul(argument[2], log(argument[1]))
    return ("log", argument)


def absolute(argument: Expression) -> Expression:
    return abs(argument) if is_number(argument) else ("abs", argument)


def walk(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, tuple):
        for argument in expression[1:]:
            yield from walk(argument)


def constant_count(expression: Expression) -> int:
    return sum(isinstance(part, float) for part in walk(expression))


def skeleton(expression: Expression) -> str:
    """Text that is the same for two formulas that differ only in their fitted constants."""
    if isinstance(expression, tuple):
        return f"{expression[0]}({','.join(map(skeleton, expression[1:]))})"
    return "#" if isinstance(expression, float) else str(expression)


def _is_exactly(number: Any, expression: Expression) -> bool:
    return not isinstance(expression, float) and expression == number


def is_subtracted(term: Expression) -> bool:
    return is_a("mul", term) and _is_exactly(-1, term[1])


def is_divisor(factor: Expression) -> bool:
    return is_a("pow", factor) and _is_exactly(-1, factor[2])


def _flatten(operator: str, arguments: Iterable[Expression]) -> Iterator[Expression]:
    for argument in arguments:
        yield from _flatten(operator, argument[1:]) if is_a(operator, argument) else [argument]


def _terms(parts: Iterable[Expression]) -> Iterator[Expression]:
    """The terms of a sum. A multiple of a sum is multiplied out where that takes no further constant."""
    for term in _flatten("add", parts):
        coefficient, rest = _split_coefficient(term)
        if is_a("add", rest) and (coefficient == -1 or _bare_terms(rest) <= 1):
            yield from _terms([mul(coefficient, inner) for inner in rest[1:]])
        else:
            yield term


def _bare_terms(total: Expression) -> int:
    """How many terms have no constant that could take a factor."""
    return sum(not is_number(t) and not isinstance(_split_coefficient(t)[0], float) for t in total[1:])


def _join(operator: str, arguments: list[Expression], empty: int) -> Expression:
    if len(arguments) < 2:
        return arguments[0] if arguments else empty
    return (operator, *sorted(_flatten(operator, arguments), key=lambda a: (not is_number(a), skeleton(a))))


def _split_coefficient(term: Expression) -> tuple[Any, Expression]:
    if is_number(term):
        return term, 1
    if is_a("mul", term) and is_number(term[1]):
        return term[1], term[2] if len(term) == 3 else ("mul", *term[2:])
    return 1, term


def _absorb(coefficient: Any, factor: Expression) -> Expression | None:
    """`coefficient × factor` without a new constant, if the factor is (a power of) a sum that can take it."""
    base, exponent = factor[1:] if is_a("pow", factor) else (factor, 1)
    if not is_a("add", base) or not is_number(exponent) or (coefficient < 0 and abs(exponent) != 1):
        return None
    if abs(exponent) < 0.25 or _bare_terms(base) or not isinstance(coefficient, float):
        return None
    scale = math.copysign(abs(coefficient) ** (1 / exponent), coefficient)
    scaled = add(*(mul(scale, term) for term in base[1:]))
    return scaled if factor is base else ("pow", scaled, exponent)
