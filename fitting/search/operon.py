"""Runs of Operon, a genetic-programming library that needs no Julia."""

import time
from collections.abc import Generator, Iterable
from typing import Any

import numpy as np

from equations.model.tree import Tree
from fitting.search.settings import Job, Settings

_SHARE_OF_TIME = 0.85  # the rest is for refitting and pruning
_UNLIMITED = 10**15


def run_operon(jobs: Iterable[Job], settings: Settings) -> Generator[list[Tree], None, None]:
    """Each run's Pareto front.

    Operon takes no row weights, so every other run fits the target's logarithm, whose error is relative.
    """
    try:
        from pyoperon.sklearn import SymbolicRegressor
    except ModuleNotFoundError as error:
        raise ImportError(
            "Operon is not installed. It exists for Linux x86-64 and Apple silicon up to Python 3.14: "
            "choose the engine stepwise or pysr"
        ) from error

    deadline = time.monotonic() + settings.seconds
    for index, job in enumerate(jobs):
        left = deadline - time.monotonic()
        seconds = max(1, int(_SHARE_OF_TIME * left / (settings.run_count - index)))
        logarithmic = index % 2 == 0
        model = SymbolicRegressor(
            allowed_symbols=",".join(
                ["add", "sub", "mul", "div", "constant", "variable", *settings.operators]
            ),
            objectives=["r2", "length"],
            # Operon counts a weighted input as one node; pruning removes about half of those weights.
            max_length=int(0.6 * settings.max_complexity) + 6,
            optimizer_iterations=3,
            tournament_size=3,
            generations=settings.generations or _UNLIMITED,
            max_evaluations=_UNLIMITED,
            max_time=None if settings.generations else seconds,
            random_state=job.seed,
        )
        with np.errstate(all="ignore"):
            model.fit(job.inputs, np.log(job.target) if logarithmic else job.target)
        names = {key: f"x{column}" for column, key in enumerate(model.variables_)}
        trees = [_tree(member["tree"].Nodes, names) for member in model.pareto_front_]
        yield [["exp", tree] for tree in trees] if logarithmic else trees


def _tree(nodes: list[Any], names: dict[int, str]) -> Tree:
    """Operon lists nodes children first, and a node's first operand last."""
    stack: list[Tree] = []
    for node in nodes:
        if node.IsLeaf:
            stack.append(["*", node.Value, names[node.HashValue]] if node.IsVariable else node.Value)
        else:
            operands = [stack.pop() for _ in range(node.Arity)]
            stack.append(["pow", *operands, 2] if node.Name == "square" else [node.Name, *operands])
    return stack[0]
