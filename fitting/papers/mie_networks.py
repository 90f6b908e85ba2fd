"""Chaparro and Müller's networks for the Mie fluid (J. Phys. Chem. B 128, 551, 2024)."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from equations.forms.chaparro import VAN_DER_WAALS, WIDTHS
from equations.model import tree
from equations.model.symbolic import to_tree
from equations.model.tree import Floats
from fitting.dataset import Dataset
from fitting.networks.network import Network
from fitting.networks.training import Problem, Training
from fitting.papers.entropy import residual_entropy

Quantity = Literal["diffusion", "viscosity", "conductivity"]

_SYMBOLS = {"diffusion": "D", "viscosity": "η", "conductivity": "κ"}
_LETTERS = {"diffusion": "D", "viscosity": "V", "conductivity": "K"}
_DENSITY_COLUMN = 1


def architecture(quantity: Quantity) -> Training:
    """The layers that the paper's tuning chose."""
    widths = WIDTHS[_LETTERS[quantity]]
    return Training(depth=len(widths), width=widths[0])


def mie_dataset(rows: pd.DataFrame) -> Dataset:
    """A table of `reference.mie`, split 90 to 10 as in the paper."""
    return Dataset.of(rows, "value", ["rho", "T", "lambda_r"], test_share=0.1)


@dataclass(frozen=True)
class MieModel:
    """One way to pose a transport property to a network. States are tables with `rho`, `T` and `lambda_r`.

    The network learns the property itself, its logarithm, its product with ρ*, or Rosenfeld's scaled
    value as a function of residual entropy. `penalised` adds the paper's eq. 16.
    """

    quantity: Quantity
    output: Literal["plain", "log", "density", "scaled"]
    inverse_temperature: bool = True
    penalised: bool = False

    def __post_init__(self) -> None:
        if self.penalised and self.output != "log":
            raise ValueError("the density penalties apply to a network that learns the logarithm")

    @property
    def letter(self) -> str:
        """What begins the names of this network's weights in a shipped form."""
        return _LETTERS[self.quantity]

    def __str__(self) -> str:
        output = {"plain": "{}", "log": "ln {}", "density": "ρ{}", "scaled": "scaled {}"}[self.output]
        inputs = "−s" if self.output == "scaled" else "ρ, 1/T" if self.inverse_temperature else "ρ, T"
        return f"{output.format(_SYMBOLS[self.quantity])} (α, {inputs})" + self.penalised * ", penalised"

    def problem(self, states: pd.DataFrame, values: Floats, dilute: Floats | None = None) -> Problem:
        """The training problem; given the `dilute` values, that of the residual form (the paper's eq. 19)."""
        problem = Problem(
            self._features(states),
            self._encode(states, values),
            softplus=self.output == "scaled" or (self.output == "plain" and self.quantity != "diffusion"),
            convex_in=_DENSITY_COLUMN if self.penalised else None,
        )
        if dilute is None:
            return problem
        if self.output not in ("log", "density"):
            raise ValueError("the residual form needs a network that learns the logarithm or ρD")
        return replace(problem, offset=self._encode(states, dilute), anchor=_DENSITY_COLUMN)

    def predict(self, network: Network, states: pd.DataFrame, dilute: Floats | None = None) -> Floats:
        output = network(self._features(states))
        if dilute is not None:
            output += self._encode(states, dilute)
        return np.exp(output) if self.output == "log" else output / self._factor(states)

    def _features(self, states: pd.DataFrame) -> Floats:
        rho, T, lambda_r = states[["rho", "T", "lambda_r"]].to_numpy(float).T
        alpha = tree.evaluate(to_tree(VAN_DER_WAALS), {"lambda_r": lambda_r})
        if self.output == "scaled":
            return np.column_stack([alpha, -residual_entropy(rho, T, lambda_r)])
        return np.column_stack([alpha, rho, 1 / T if self.inverse_temperature else T])

    def _encode(self, states: pd.DataFrame, values: Floats) -> Floats:
        return np.log(values) if self.output == "log" else values * self._factor(states)

    def _factor(self, states: pd.DataFrame) -> Floats:
        rho, T = states[["rho", "T"]].to_numpy(float).T
        if self.output == "scaled":
            return rho ** (1 / 3 if self.quantity == "diffusion" else -2 / 3) / np.sqrt(T)
        return rho if self.output == "density" else np.ones_like(rho)


RESIDUAL_MODELS: dict[Quantity, MieModel] = {
    "diffusion": MieModel("diffusion", "density"),
    "viscosity": MieModel("viscosity", "log", penalised=True),
    "conductivity": MieModel("conductivity", "log"),
}
