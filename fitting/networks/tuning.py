"""Choosing a network's size and learning rate with Optuna's tree-structured Parzen estimator."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from equations.extras import require
from fitting.networks.training import Problem, Training, train


def tune(
    problem: Problem, base: Training, trials: int, progress: Callable[[int, int], object] | None = None
) -> Training:
    """`base`, which is tried first, with the depth, width and rate that do best on a fifth of the rows."""
    optuna = require("optuna", "ann")
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    count = len(problem.targets)
    aside = np.random.default_rng(base.seed).permutation(count) < count // 5
    fitted, checked = problem[~aside], problem[aside]

    def validation_error(trial: Any) -> float:
        training = replace(
            base,
            depth=trial.suggest_int("depth", 1, max(4, base.depth)),
            width=trial.suggest_int("width", min(4, base.width), max(40, base.width), log=True),
            rate=trial.suggest_float("rate", min(3e-4, base.rate), max(2e-2, base.rate), log=True),
        )
        predicted = checked.offset + train(fitted, training)(checked.features)
        if progress:
            progress(trial.number + 1, trials)
        return float(np.mean(((predicted - checked.targets) / checked.scales) ** 2))

    sampler = optuna.samplers.TPESampler(seed=base.seed, n_startup_trials=min(10, max(2, trials // 3)))
    study = optuna.create_study(sampler=sampler)
    study.enqueue_trial({"depth": base.depth, "width": base.width, "rate": base.rate})
    study.optimize(validation_error, n_trials=trials)
    return replace(base, **study.best_params)
