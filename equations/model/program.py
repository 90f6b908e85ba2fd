"""A record made ready for code: its coefficients worked in, and any inputs whose values are known.

Python, numpy and machine code round differently, so they could disagree about a state on a curved limit.
The quick ones therefore answer only where the case is clear, and mark the rest as UNDECIDED for numpy.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from equations.model import tree
from equations.model.domain import IS_SOUND
from equations.model.record import Record
from equations.model.tree import Tree

UNDECIDED = -math.inf
# Flags by which a loop over arrays says what it wrote.
HAS_NAN, HAS_UNDECIDED = 1, 2
# A relative distance that rounding never bridges.
_CLEAR = 1e-11


@dataclass(frozen=True)
class Program:
    """`inside` tests that a state is clearly in the domain, and `near` that it is not clearly outside.

    `negligible` is the size below which the result's sign may be due to rounding, unless the state passes
    `vanishes`: it lies on a limit where the result is exactly 0, as a flow is at p = 1.
    `guard` is a test of the inputs and the result ("value"), and what to give where it fails.
    """

    input_names: tuple[str, ...]
    steps: tuple[tuple[str, Tree], ...]
    result: Tree
    inside: Tree
    near: Tree
    negligible: float = 0.0
    vanishes: Tree = field(default_factory=lambda: tree.FALSE)
    is_large: bool = False
    guard: tuple[Tree, Tree] | None = None

    @classmethod
    def of(cls, record: Record, fixed: Mapping[str, float] | None = None) -> Self:
        """`fixed` gives inputs that never vary. For Lennard-Jones, half of a Mie form's terms then vanish."""
        form, known = record.form, {**record.coefficients, **(fixed or {})}
        steps = []
        for name, step in form.steps:
            if isinstance(expression := tree.simplified(step, known), int | float):
                known[name] = expression
            else:
                steps.append((name, expression))
        zeros = (
            ["==", limit.input, limit.bound]
            for limit in record.domain.limits
            if limit.is_constant and record.predict({**record.example, limit.input: limit.bound}) == 0
        )
        return cls(
            input_names=tuple(name for name in form.input_names if name not in known),
            steps=tuple(steps),
            result=tree.simplified(form.result, known),
            inside=tree.simplified(record.domain.test(slack=-_CLEAR), known),
            near=tree.simplified(record.domain.test(slack=_CLEAR), known),
            negligible=_CLEAR * abs(float(record.predict(record.example))),
            vanishes=tree.simplified(["or", *zeros], known),
            is_large=form.is_large,
        )

    def checking_state(self) -> Self:
        """NaN outside the domain, and UNDECIDED at its edge."""
        return replace(self, guard=(self.inside, ["where", self.near, UNDECIDED, math.nan]))

    def checking_all(self) -> Self:
        """Likewise, and also where the result is not sound or its sign is in doubt."""
        clear = ["and", self.inside, IS_SOUND, ["or", [">", "value", self.negligible], self.vanishes]]
        in_doubt = ["and", self.near, [">=", "value", -self.negligible]]
        return replace(self, guard=(clear, ["where", in_doubt, UNDECIDED, math.nan]))

    def deciding_all(self) -> Self:
        """For code that cannot ask numpy. It refuses no state that numpy finds inside the domain."""
        return replace(self, guard=(["and", self.near, IS_SOUND], math.nan))


def worth_fixing(record: Record, values: Mapping[str, object]) -> dict[str, float]:
    """Those of these inputs that are at their default or name one choice: few values, and each common."""
    return {
        variable.name: float(value)
        for variable in record.form.inputs
        if isinstance(value := values.get(variable.name), int | float)
        and (value == variable.default or value in range(len(variable.choices)))
    }


def scalar_programs(record: Record) -> dict[str, Program]:
    """The functions of floats behind a scalar call, by name."""
    programs = {"formula": Program.of(record)}
    if record.form.defaults and not record.form.is_large:
        programs["at_defaults"] = Program.of(record, record.form.defaults)
    return programs
