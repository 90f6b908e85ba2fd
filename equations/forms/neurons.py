"""Dense tanh networks as steps of a form, one step to a neuron."""

from collections.abc import Sequence
from typing import Any

from equations.model.tree import Tree

Step = tuple[str, Tree]


def network_steps(
    weights: str, neurons: str, features: Sequence[Tree], widths: Sequence[int]
) -> tuple[list[Step], Tree]:
    """The hidden neurons' steps, and the output neuron without its bias.

    `weights` and `neurons` begin the names, so that one network can be evaluated at two states.
    """

    def terms(layer: int, neuron: int, below: Sequence[Tree]) -> list[Tree]:
        return [["*", _weight(weights, layer, neuron, index), value] for index, value in enumerate(below)]

    steps: list[Step] = []
    below = features
    for layer, width in enumerate(widths):
        steps += [
            (f"{neurons}{layer}_{k}", ["tanh", ["+", _bias(weights, layer, k), *terms(layer, k, below)]])
            for k in range(width)
        ]
        below = [name for name, _ in steps[-width:]]
    output = terms(len(widths), 0, below)
    return steps, ["+", *output] if len(output) > 1 else output[0]


def network_coefficients(weights: str, layers: Sequence[tuple[Any, Any]]) -> dict[str, float]:
    """The values of the names in `network_steps`, from each layer's matrix (inputs by neurons) and biases."""
    coefficients = {}
    for layer, (matrix, biases) in enumerate(layers):
        for k, column in enumerate(matrix.T):
            if layer < len(layers) - 1:
                coefficients[_bias(weights, layer, k)] = float(biases[k])
            coefficients |= {_weight(weights, layer, k, index): float(w) for index, w in enumerate(column)}
    return coefficients


def _weight(prefix: str, layer: int, neuron: int, source: int) -> str:
    return f"{prefix}w{layer}_{neuron}_{source}"


def _bias(prefix: str, layer: int, neuron: int) -> str:
    return f"{prefix}b{layer}_{neuron}"
