"""A record made ready for code: its coefficients worked in, and any inputs whose values are known."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from equations.model import tree
from equations.model.record import Record
from equations.model.tree import Tree


@dataclass(frozen=True)
class Program:
    """Each of `conditions` is a comparison that must hold, after None or the one that says where it must."""

    input_names: tuple[str, ...]
    steps: tuple[tuple[str, Tree], ...]
    result: Tree
    conditions: tuple[tuple[Tree | None, Tree], ...]
    is_large: bool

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
        conditions = []
        for selected, condition in _conditions(record):
            selected = selected and tree.simplified(selected, known)
            condition = tree.simplified(condition, known)
            if _truth(condition) is not True and (selected is None or _truth(selected) is not False):
                conditions.append((None if selected is None or _truth(selected) else selected, condition))
        result = tree.simplified(form.result, known)
        free = tuple(name for name in form.input_names if name not in known)
        return cls(free, tuple(steps), result, tuple(conditions), form.is_large)


def worth_fixing(record: Record, values: Mapping[str, object]) -> dict[str, float]:
    """Those of these inputs that are at their default or name one choice: few values, and each common."""
    return {
        variable.name: float(value)
        for variable in record.form.inputs
        if isinstance(value := values.get(variable.name), int | float)
        and (value == variable.default or value in range(len(variable.choices)))
    }


def _truth(comparison: Tree) -> bool | None:
    """Whether it holds, or None if that depends on an input."""
    return None if tree.names(comparison) else bool(tree.evaluate(comparison, {}))


def _conditions(record: Record) -> list[tuple[Tree | None, Tree]]:
    domain = record.domain
    conditions: list[tuple[Tree | None, Tree]] = []
    for variable in domain.inputs:
        # A comparison with a constant already refuses NaN and the infinity on that side.
        low, high = domain.bounds(variable.name)
        conditions += [(None, [">", variable.name, -math.inf])] * (low == -math.inf)
        conditions += [(None, ["<", variable.name, math.inf])] * (high == math.inf)
    for limit in domain.limits:
        chosen = domain.selector and limit.choice is not None
        selected = ["==", domain.selector.name, limit.choice] if domain.selector and chosen else None
        conditions.append((selected, [limit.relation, limit.input, limit.bound]))
    return conditions
