"""The known part of an equation, on top of which a search looks for a factor."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from equations.model import tree
from equations.model.domain import Limit
from equations.model.form import Form
from equations.model.tree import Floats, Tree
from equations.registry import catalog, find
from fitting.dataset import Dataset, unused
from fitting.search.formula import parse, written_size

KNOWN = "known"


@dataclass(frozen=True)
class Known:
    """A form in the table's inputs. `label` stands for it in formulas; `complexity` includes the ×."""

    form: Form
    label: Tree = 1
    complexity: int = 0
    coefficients: Mapping[str, float] = field(default_factory=dict)
    limits: tuple[Limit, ...] = ()

    @classmethod
    def of(cls, text: str | None, dataset: Dataset) -> Self:
        """From nothing, a formula, the name of a shipped equation or the path of a record."""
        if text is None:
            return cls(Form(dataset.inputs, dataset.output, 1))
        if not names_an_equation(text):
            formula = in_inputs(text, dataset)
            return cls(Form(dataset.inputs, dataset.output, formula), formula, written_size(formula) + 1)

        record = find(text).record
        if record.domain.selector:
            raise ValueError(f"{record.name} takes a name as an input, so it cannot be the known part")
        form, present = record.form, dataset.sample.inputs
        folded = {name.casefold() for name in present}
        renamed: dict[str, Tree] = {}
        for variable in form.inputs:
            if variable.name.casefold() in folded:
                renamed[variable.name] = dataset.name_of(variable.name)
            elif variable.default is not None:
                renamed[variable.name] = variable.default
            else:
                raise ValueError(f"{record.name} needs an input called {variable.name}")
        inner = [*form.coefficient_names, *dict(form.steps)]
        names = {name: unused(name, {*present, *inner}) if name in present else name for name in inner}
        renamed |= names
        return cls(
            Form(
                dataset.inputs,
                dataset.output,
                tree.substitute(form.result, renamed),
                tuple((names[name], tree.substitute(step, renamed)) for name, step in form.steps),
                fixed=tuple(names[name] for name in form.coefficient_names),
            ),
            label=record.name,
            complexity=2,
            coefficients={names[name]: value for name, value in record.coefficients.items()},
            limits=tuple(
                replace(limit, input=name, bound=tree.substitute(limit.bound, renamed))
                for limit in record.domain.limits
                if isinstance(name := renamed[limit.input], str)
            ),
        )

    def __call__(self, columns: Mapping[str, Floats]) -> Floats:
        shape = np.broadcast_shapes(*map(np.shape, columns.values()))
        return np.broadcast_to(self.form.evaluate({**self.coefficients, **columns}), shape)

    @property
    def names(self) -> set[str]:
        return {*self.form.input_names, *self.coefficients, *dict(self.form.steps)}

    def times(self, factor: Tree, labelled: bool = False) -> Tree:
        return ["*", self.label if labelled else self.form.result, factor] if self.complexity else factor


def names_an_equation(text: str) -> bool:
    """Whether it is a shipped equation or the path of a record, and not a formula."""
    return text in catalog or text.endswith(".json")


def in_inputs(text: str, dataset: Dataset, *others: str) -> Tree:
    """The tree of a formula whose names are inputs, in any letter case, or among `others`."""
    formula = parse(text)
    return tree.substitute(formula, {n: dataset.name_of(n) for n in tree.names(formula) if n not in others})
