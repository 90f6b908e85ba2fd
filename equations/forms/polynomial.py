"""Polynomials with named coefficients, nested so that each term costs one product and one sum.

A fit chooses the terms of a `Family` among its candidates. Each term is known by the
name of its coefficient, so an equation's record says which were chosen.
"""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, product
from typing import TypeAlias

import sympy as sp

# In the last variable: the number of terms. In each earlier one: a list with an entry per power.
Shape: TypeAlias = int | Sequence["Shape"]
Terms: TypeAlias = Container[str]


def polynomial(prefix: str, variables: Sequence[sp.Expr], shape: Shape, only: Terms | None = None) -> sp.Expr:
    """With variables (y, x) and shape [3, 1]: a00 + x (a01 + x a02) + y a10, for the prefix "a"."""
    if isinstance(shape, int):
        names = (f"{prefix}{power}" for power in range(shape))
        terms = [sp.Symbol(name) if only is None or name in only else 0 for name in names]
    else:
        terms = [polynomial(f"{prefix}{k}", variables[1:], inner, only) for k, inner in enumerate(shape)]
    total = sp.S.Zero
    for term in reversed(terms):
        total = term + variables[0] * total
    return total


@dataclass(frozen=True)
class PowerSeries:
    """Terms as in `polynomial`, up to the `highest` power of each variable, which is 9 at most.

    A term comes only with all lower ones, which keeps the sum smooth where there are few data.
    """

    prefix: str
    highest: tuple[int, ...]

    @property
    def candidates(self) -> dict[str, list[str]]:
        """Each with the terms that it needs."""

        def name(powers: Sequence[int]) -> str:
            return self.prefix + "".join(map(str, powers))

        return {
            name(powers): [
                name((*powers[:k], own - 1, *powers[k + 1 :])) for k, own in enumerate(powers) if own
            ]
            for powers in product(*(range(most + 1) for most in self.highest))
        }

    def of(self, variables: Sequence[sp.Expr], terms: Terms) -> sp.Expr:
        shape: Shape = self.highest[-1] + 1
        for most in reversed(self.highest[:-1]):
            shape = [shape] * (most + 1)
        return polynomial(self.prefix, variables, shape, terms)


@dataclass(frozen=True)
class Products:
    """Products of up to `degree` variables, each named by one of `letters`: c_1 + p (c_p + a c_pa).

    A term has a factor from each group in `holding`, so that it vanishes where a limit is known.
    """

    prefix: str
    letters: str
    degree: int
    holding: tuple[str, ...] = ()

    @property
    def candidates(self) -> dict[str, list[str]]:
        """Each with the terms that it needs: none."""
        return {name: [] for name in self._factors()}

    def of(self, variables: Mapping[str, sp.Expr], terms: Terms) -> sp.Expr:
        def nested(remaining: Mapping[str, str]) -> sp.Expr:
            counts = Counter(letter for factors in remaining.values() for letter in dict.fromkeys(factors))
            if not counts:
                return sp.Add(*map(sp.Symbol, remaining))
            ((common, _),) = counts.most_common(1)
            inner = {name: left.replace(common, "", 1) for name, left in remaining.items() if common in left}
            others = {name: left for name, left in remaining.items() if name not in inner}
            return variables[common] * nested(inner) + nested(others)

        return nested({name: factors for name, factors in self._factors().items() if name in terms})

    def _factors(self) -> dict[str, str]:
        words = (
            "".join(letters)
            for count in range(self.degree + 1)
            for letters in combinations_with_replacement(self.letters, count)
        )
        vanishing = (word for word in words if all({*word} & {*group} for group in self.holding))
        return {f"{self.prefix}_{word or 1}": word for word in vanishing}


@dataclass(frozen=True)
class Functions:
    """A plain sum of any functions, each under the name of its coefficient."""

    functions: Mapping[str, sp.Expr]

    @property
    def candidates(self) -> dict[str, list[str]]:
        return {name: [] for name in self.functions}

    def of(self, terms: Terms) -> sp.Expr:
        return sp.Add(*(sp.Symbol(name) * each for name, each in self.functions.items() if name in terms))


Family: TypeAlias = PowerSeries | Products | Functions
