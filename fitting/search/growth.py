"""Where one more constant would help a form most. Genetic programming seldom finds these small steps."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count

import numpy as np

from equations.model import tree
from equations.model.form import Form, Variable
from equations.model.tree import Floats, Tree
from fitting.jacobian import jacobian
from fitting.search.expression import Expression, skeleton
from fitting.search.formula import from_tree, with_names
from fitting.search.refine import Objective

_TRIALS = 3
_SMALL = 1e-6  # how much a new constant may change its part before the refit


@np.errstate(all="ignore")
def grown(expression: Expression, objective: Objective, powers: bool) -> list[Expression]:
    """The most promising forms with one more constant, each starting next to `expression`."""
    result, constants = with_names(expression, objective.columns)
    known = {**objective.columns, **constants}
    parts = list(tree.nodes(result))
    # A zero added to every part gives the derivative by each in one pass.
    names = (name for number in count() if (name := f"z{number}") not in known)
    zeros = {next(names): 0.0 for _ in parts}
    labels = list(zeros)
    probed = _edited(result, lambda index, part: ["+", part, labels[index]])
    form = Form(tuple(map(Variable, objective.columns)), Variable("y"), probed)
    predicted, slopes = jacobian(form, known | zeros, [*constants, *zeros])
    residuals, gain = objective.shaped(predicted)
    slopes = np.nan_to_num(slopes * gain[:, None], posinf=0, neginf=0)
    fitted = np.linalg.qr(slopes[:, : len(constants)])[0]

    ranked = []
    for index, part in enumerate(parts):
        for change, effect in _changes(part, tree.evaluate(part, known), objective, powers):
            column = slopes[:, len(constants) + index] * effect
            # Only what the present constants cannot do counts.
            new = column - fitted @ (fitted.T @ column)
            if new @ new > 1e-10 * (column @ column):
                ranked.append(((new @ residuals) ** 2 / (new @ new), index, change))
    trials: dict[str, Expression] = {}
    for _, index, change in sorted(ranked, key=lambda entry: -entry[0]):
        with suppress(ArithmeticError, ValueError):
            trial = from_tree(tree.substitute(_replaced(result, index, change), constants))
            trials.setdefault(skeleton(trial), trial)
        if len(trials) == _TRIALS:
            break
    return list(trials.values())


def _changes(
    part: Tree, value: Floats, objective: Objective, powers: bool
) -> Iterator[tuple[Tree, Floats | float]]:
    """Each way to give a part a constant, with the part's derivative by it."""
    step = _SMALL * float(np.mean(np.abs(value)))
    yield ["+", part, step], 1.0
    yield ["*", part, 1 + _SMALL], value
    if powers:
        yield ["pow", part, 1 + _SMALL], value * np.log(value)
    for name, column in objective.columns.items():
        size = float(np.abs(column).max()) or 1.0
        yield ["+", part, ["*", step / size, name]], column
        if powers:
            yield ["*", part, ["pow", name, _SMALL]], value * np.log(column)


def _replaced(root: Tree, position: int, change: Tree) -> Tree:
    return _edited(root, lambda index, part: change if index == position else part)


def _edited(root: Tree, edit: Callable[[int, Tree], Tree]) -> Tree:
    """`root` with `edit` applied to each part and its index in `tree.nodes`."""
    indices = count()

    def visit(part: Tree) -> Tree:
        index = next(indices)
        return edit(index, [part[0], *map(visit, part[1:])] if isinstance(part, list) else part)

    return visit(root)
