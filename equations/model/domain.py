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

# What every result must be, under the name "value".
NOT_NEGATIVE: Tree = [">=", "value", 0]
IS_SOUND: Tree = ["and", NOT_NEGATIVE, ["finite", "value"]]
SOUND_IN_WORDS = "finite and at least 0"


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

    @property
    def is_rounded(self) -> bool:
        """Whether the bound takes arithmetic, and is not just a number or a choice between numbers."""
        operators = {node[0] for node in tree.nodes(self.bound) if isinstance(node, list)}
        return not operators <= {"where", "min", "max", *tree.COMPARISONS}

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Condition:
    """A test that a point must pass, with its words. It comes from a limit, or from the input's kind."""

    variable: Variable
    test: Tree
    limit: Limit | None = None

    @property
    def requirement(self) -> str:
        name, limit = self.variable.name, self.limit
        if limit:
            edge = f"{limit.bound:g}" if limit.is_constant else "its limit at this state"
            return f"{name} must be {limit.relation} {edge}: {limit.reason}"
        if self.variable.choices:
            return f"{name} must be one of: {', '.join(self.variable.choices)}"
        return f"{name} must be a finite number"

    def faults(self, points: Mapping[str, Floats]) -> list[str]:
        """What is wrong with each of these points, which fail the test."""
        name, limit = self.variable.name, self.limit
        given = points[name].tolist()
        if not limit:
            return [
                self.requirement if self.variable.choices else f"{name} = {x} is not a finite number"
                for x in given
            ]
        edges = np.broadcast_to(_quietly(limit.bound, points), len(given)).tolist()
        ending = f"{'' if limit.is_constant else ' at this state'}: {limit.reason}"
        return [
            f"{name} = {x:.10g} must be {_WORDS[limit.relation]} {edge:.6g}{ending}"
            for x, edge in zip(given, edges, strict=True)
        ]


@np.errstate(all="ignore")
def _quietly(expression: Tree, values: Mapping[str, Any]) -> Any:
    return tree.evaluate(expression, values)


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

    def conditions(self, slack: float = 0.0) -> list[Condition]:
        """The domain as tests, from which every way to check it is made.

        `slack` moves each limit whose bound is rounded outwards, by that share of its input.
        """
        conditions = []
        for variable in self.inputs:
            choices = [["==", variable.name, index] for index in range(len(variable.choices))]
            conditions.append(Condition(variable, ["or", *choices] if choices else ["finite", variable.name]))
        variables = {variable.name: variable for variable in self.inputs}
        for limit in self.limits:
            given: Tree = limit.input
            if slack and limit.is_rounded:
                shift = slack if limit.relation.startswith(">") else -slack
                is_signed = self.bounds(limit.input)[0] < 0
                given = ["+", given, ["*", shift, ["abs", given]]] if is_signed else ["*", 1 + shift, given]
            test: Tree = [limit.relation, given, limit.bound]
            if self.selector and limit.choice is not None:
                test = ["or", ["!=", self.selector.name, limit.choice], test]
            conditions.append(Condition(variables[limit.input], test, limit))
        return conditions

    def test(self, slack: float = 0.0) -> Tree:
        """All conditions in one, less the needless: between two constant limits all numbers are finite."""
        bounded = [["finite", v.name] for v in self.inputs if np.isfinite(self.bounds(v.name)).all()]
        return ["and", tree.TRUE, *(each.test for each in self.conditions(slack) if each.test not in bounded)]

    @cached_property
    def _exact_test(self) -> Tree:
        return self.test()

    def contains(self, values: Mapping[str, Any]) -> NDArray[np.bool_]:
        everywhere = np.ones(np.broadcast_shapes(*map(np.shape, values.values())), dtype=bool)
        return np.asarray(everywhere & _quietly(self._exact_test, values))

    def reasons(self, values: Mapping[str, Floats]) -> list[str]:
        """For 1-D arrays of one length, why each point is outside; "" for one that is inside."""
        reasons = np.full(len(values[self.inputs[0].name]), "", dtype=object)
        open_rows = np.ones(len(reasons), dtype=bool)
        for condition in self.conditions():
            if len(rows := np.flatnonzero(open_rows & ~_quietly(condition.test, values))):
                reasons[rows] = condition.faults({v.name: values[v.name][rows] for v in self.inputs})
                open_rows[rows] = False
        return list(reasons)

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
