"""The shape of an equation, without the values of its coefficients."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from equations.model import tree
from equations.model.tree import Tree

MAX_INPUTS = 20
_MOST_NODES, _MOST_COMPILED_NODES = 2000, 50_000


@dataclass(frozen=True)
class Variable:
    """An input or the output. One with `choices` is given by name and enters the form as its index."""

    name: str
    meaning: str = ""
    default: float | None = None
    choices: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        tree.check_name(self.name)
        if self.default is not None:
            tree.check_number(self.default)
        if not all(isinstance(text, str) for text in (self.meaning, *self.choices)):
            raise ValueError(f"the meaning and choices of {self.name} must be text")

    def argument(self, number: float) -> float | str:
        """What a caller passes for this number: itself, or the choice with that index."""
        return self.choices[int(number)] if self.choices else float(number)

    def index(self, choice: object) -> float:
        """The number of this choice, whatever its letter case; NaN for an unknown one."""
        wanted = str(choice).strip().casefold()
        return next((float(k) for k, own in enumerate(self.choices) if own.casefold() == wanted), np.nan)

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value not in (None, "", ())}

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        return cls(**{**fields, "choices": tuple(fields.get("choices", ()))})


@dataclass(frozen=True)
class Form:
    """Named steps that lead from the inputs to the result. Every other name is a coefficient.

    `fixed` lists the coefficients that belong to another equation, which a refit leaves alone.
    """

    inputs: tuple[Variable, ...]
    output: Variable
    result: Tree
    steps: tuple[tuple[str, Tree], ...] = ()
    fixed: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 1 <= len(self.inputs) <= MAX_INPUTS:
            raise ValueError(f"an equation takes 1 to {MAX_INPUTS} inputs, not {len(self.inputs)}")
        has_default = [variable.default is not None for variable in self.inputs]
        if has_default != sorted(has_default):
            raise ValueError("inputs with a default must come last")
        defined = [*self.input_names, *(tree.check_name(name) for name, _ in self.steps)]
        if len(set(defined)) < len(defined):
            raise ValueError("two inputs or steps have the same name")
        later = {name for name, _ in self.steps}
        for name, expression in (*self.steps, ("", self.result)):
            tree.check(expression)
            if early := later.intersection(tree.names(expression)):
                raise ValueError(f"the step {min(early)} is used before it is defined")
            later.discard(name)

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.inputs)

    @cached_property
    def defaults(self) -> dict[str, float]:
        return {variable.name: variable.default for variable in self.inputs if variable.default is not None}

    @cached_property
    def trees(self) -> tuple[Tree, ...]:
        """The steps' expressions, then the result."""
        return (*(expression for _, expression in self.steps), self.result)

    @cached_property
    def coefficient_names(self) -> tuple[str, ...]:
        """In order of first use."""
        defined = {*self.input_names, *(name for name, _ in self.steps)}
        used = (name for expression in self.trees for name in tree.names(expression))
        return tuple(dict.fromkeys(name for name in used if name not in defined))

    @cached_property
    def size(self) -> int:
        """The number of operators, names and numbers."""
        return sum(1 for expression in self.trees for _ in tree.nodes(expression))

    @property
    def is_large(self) -> bool:
        """Whether it is too large to expand or typeset, as a network of 10,000 nodes is."""
        return self.size > _MOST_NODES

    @property
    def is_compilable(self) -> bool:
        """Whether machine code for it takes no more than seconds to make."""
        return self.size <= _MOST_COMPILED_NODES

    def borrowing(self, *lenders: "Form", others: Collection[str] = ()) -> Self:
        """The same form, in which the coefficients of `lenders`, and these `others`, are `fixed`."""
        borrowed = {*others, *(name for lender in lenders for name in lender.coefficient_names)}
        return replace(self, fixed=tuple(name for name in self.coefficient_names if name in borrowed))

    def call(self, name: str) -> str:
        """The signature of a function of this form, such as "viscosity(rho, T, lambda_r=12)"."""
        parameters = (v.name if v.default is None else f"{v.name}={v.default:g}" for v in self.inputs)
        return f"{name}({', '.join(parameters)})"

    def evaluate(self, values: Mapping[str, Any]) -> Any:
        """The result, unchecked, for a number or an array per input and coefficient."""
        known = dict(values)
        with np.errstate(all="ignore"):
            for name, expression in self.steps:
                known[name] = tree.evaluate(expression, known)
            return tree.evaluate(self.result, known)

    def to_json(self) -> dict[str, Any]:
        return {
            "inputs": [variable.to_json() for variable in self.inputs],
            "output": self.output.to_json(),
            "steps": [list(step) for step in self.steps],
            "result": self.result,
            "fixed": list(self.fixed),
        }

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        return cls(
            inputs=tuple(Variable.from_json(variable) for variable in fields["inputs"]),
            output=Variable.from_json(fields["output"]),
            result=fields["result"],
            steps=tuple((name, expression) for name, expression in fields["steps"]),
            fixed=tuple(fields["fixed"]),
        )
