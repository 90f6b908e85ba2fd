"""A network for any table, as a record that is evaluated without JAX."""

from collections.abc import Callable

import numpy as np

from equations.forms.neurons import network_coefficients, network_steps
from equations.model import tree
from equations.model.form import Form
from equations.model.record import Record
from equations.model.tree import Floats, Tree
from fitting.dataset import Dataset
from fitting.networks.training import Problem, Training, train
from fitting.networks.tuning import tune

_STEPS = 100_000  # of the optimiser, which take a few seconds


def default_epochs(dataset: Dataset) -> int:
    return int(np.clip(_STEPS * Training.batch / len(dataset.sample), 50, 2000))


def fit_network(
    dataset: Dataset,
    training: Training | None = None,
    *,
    name: str = "network",
    trials: int = 0,
    progress: Callable[[int, int], object] | None = None,
) -> Record:
    """Learn the target's logarithm from the training rows, after `trials` rounds of tuning."""
    tree.check_name(name)
    if trials < 0:
        raise ValueError(f"the number of trials cannot be negative, as {trials} is")
    rows = dataset.sample[~dataset.held_out]
    training = training or Training(epochs=default_epochs(dataset))
    # Every name of the network begins with this, and no input does.
    prefix = "n"
    while any(given.startswith(prefix) for given in rows.inputs):
        prefix += "n"
    features = {f"{prefix}x{k}": _feature(*item) for k, item in enumerate(dataset.sample.inputs.items())}
    logarithm = np.log(rows.target)
    centre, spread = logarithm.mean(), logarithm.std() or 1.0
    problem = Problem(
        np.column_stack([tree.evaluate(feature, rows.inputs) for feature in features.values()]),
        (logarithm - centre) / spread,
    )
    if trials:
        training = tune(problem, training, trials, progress)
    layers = train(problem, training, progress).layers

    steps, output = network_steps(prefix, f"{prefix}h", list(features), [training.width] * training.depth)
    scale, offset = f"{prefix}scale", f"{prefix}offset"
    result = ["exp", ["+", offset, ["*", scale, output]]]
    coefficients = network_coefficients(prefix, layers) | {
        scale: spread,
        offset: centre + spread * layers[-1][1][0],
    }
    source = (
        f"A neural network of {training.depth} × {training.width} tanh neurons, "
        f"{training.epochs} epochs at rate {training.rate:.2g}, seed {training.seed}"
    )
    form = Form(dataset.inputs, dataset.output, result, (*features.items(), *steps))
    return dataset.record(name, source, form, coefficients)


def _feature(name: str, column: Floats) -> Tree:
    """An input that spans decades enters by its logarithm, shifted if it reaches zero."""
    if column.min() < 0 or column.max() < 8 * np.median(column[column > 0]):
        return name
    return ["log", name if column.min() > 0 else ["+", name, float(np.quantile(column[column > 0], 0.25))]]
