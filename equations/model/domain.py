"""The region in which an equation holds, and why a point lies outside it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from equations.model import tree
from equations.model.form import Variable
from equations.model.syntax import python_source
from equations.model.tree import Floats, Tree

_WORDS = {"<": "below", "<=": "at most", ">": "above", ">=": "at least"}
_LONGEST_PRINTED_BOUND = 60


@dataclass(frozen=True)
class Limit:
    """`input relation bound` must hold. The bound may depend on the other inputs.

    With `choice`, the limit applies only where the equation's input with choices has that index.
    """

    input: str
    relation: str
    bound: Tree
    reason: str
    choice: int | None = None

    def __post_init__(self) -> None:
        tree.check_name(self.input)
        tree.check(self.bound)
        if self.relation not in _WORDS:
            raise ValueError(f"a limit's relation is one of {', '.join(_WORDS)}, not {self.relation!r:.80}")
        if not isinstance(self.reason, str) or not isinstance(self.choice, int | None):
            raise ValueError("a limit's reason must be text, and its choice an index")

    @property
    def is_constant(self) -> bool:
        return isinstance(self.bound, int | float)

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Domain:
    """The points that are finite and keep every limit. The methods take one array per input name."""

    inputs: tuple[Variable, ...]
    limits: tuple[Limit, ...]

    def __post_init__(self) -> None:
        known = {variable.name for variable in self.inputs}
        choices = self.selector.choices if self.selector else ()
        for limit in self.limits:
            if unknown := {limit.input, *tree.names(limit.bound)} - known:
                raise ValueError(f"a limit uses {min(unknown)}, which is not an input")
            if limit.choice is not None and not 0 <= limit.choice < len(choices):
                raise ValueError(f"a limit applies to choice {limit.choice}, which no input has")

    @cached_property
    def selector(self) -> Variable | None:
        """The input that is given by name, if there is one."""
        return next((variable for variable in self.inputs if variable.choices), None)

    def bounds(self, name: str, choice: int | None = None) -> tuple[float, float]:
        """The constant limits of one input, for one choice or over all. The domain lies within them."""
        if choice is None and self.selector:
            lows, highs = zip(*(self.bounds(name, k) for k in range(len(self.selector.choices))), strict=True)
            return min(lows), max(highs)
        low, high = -math.inf, math.inf
        for limit in self.limits:
            if (
                limit.input == name
                and isinstance(limit.bound, int | float)
                and limit.choice in (None, choice)
            ):
                if limit.relation.startswith(">"):
                    low = max(low, limit.bound)
                else:
                    high = min(high, limit.bound)
        return low, high

    def contains(self, values: Mapping[str, Any]) -> NDArray[np.bool_]:
        inside = np.ones(np.broadcast_shapes(*map(np.shape, values.values())), dtype=bool)
        for variable in self.inputs:
            inside &= np.isfinite(values[variable.name])
        for limit in self.limits:
            inside &= self._check(limit, values)[0]
        return inside

    def reasons(self, values: Mapping[str, Floats]) -> list[str]:
        """For 1-D arrays of one length, why each point is outside; "" for one that is inside."""
        reasons = np.full(len(values[self.inputs[0].name]), "", dtype=object)
        open_rows = np.ones(len(reasons), dtype=bool)
        for variable in self.inputs:
            given = values[variable.name]
            rows = np.flatnonzero(open_rows & ~np.isfinite(given))
            if variable.choices:
                reasons[rows] = f"{variable.name} must be one of: {', '.join(variable.choices)}"
            else:
                reasons[rows] = [
                    f"{variable.name} = {x} is not a finite number" for x in given[rows].tolist()
                ]
            open_rows[rows] = False
        for limit in self.limits:
            kept, bound = self._check(limit, values)
            rows = np.flatnonzero(open_rows & ~kept)
            ending = f"{'' if limit.is_constant else ' at this state'}: {limit.reason}"
            broken = zip(
                values[limit.input][rows].tolist(),
                np.broadcast_to(bound, kept.shape)[rows].tolist(),
                strict=True,
            )
            reasons[rows] = [
                f"{limit.input} = {x:.10g} must be {_WORDS[limit.relation]} {edge:.6g}{ending}"
                for x, edge in broken
            ]
            open_rows[rows] = False
        return list(reasons)

    def _check(self, limit: Limit, values: Mapping[str, Any]) -> tuple[Any, Any]:
        with np.errstate(all="ignore"):
            bound = tree.evaluate(limit.bound, values)
        kept = tree.COMPARISONS[limit.relation](values[limit.input], bound)
        if limit.choice is not None and self.selector:
            kept = kept | (values[self.selector.name] != limit.choice)
        return kept, bound

    def describe(self) -> list[str]:
        """A line per input's range, then a line per kind of limit that cuts into that box."""
        lines = []
        for variable in self.inputs:
            low, high = self.bounds(variable.name)
            if variable.choices:
                lines.append(f"{variable.name}: {', '.join(variable.choices)}; each has its own limits")
            else:
                lines.append(f"{variable.name} from {low:g} to {high:g}")
        for limit in self.limits:
            if not limit.is_constant and limit.choice is None:
                bound = python_source(limit.bound)
                if len(bound) > _LONGEST_PRINTED_BOUND:
                    bound = f"a function of {', '.join(tree.names(limit.bound))}"
                lines.append(f"{limit.input} {limit.relation} {bound} ({limit.reason})")
        return lines

    def __str__(self) -> str:
        return "\n".join(self.describe())

    def to_json(self) -> list[dict[str, Any]]:
        return [limit.to_json() for limit in self.limits]

    @classmethod
    def from_json(cls, inputs: tuple[Variable, ...], limits: list[dict[str, Any]]) -> Self:
        return cls(inputs, tuple(Limit(**limit) for limit in limits))
