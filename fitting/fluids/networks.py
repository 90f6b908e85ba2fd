"""Training the networks that give a liquid's viscosity from its molecule."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from equations.model.tree import Floats
from equations.si.fluid import structure
from equations.si.fluid.constants import AVOGADRO, BOLTZMANN
from equations.si.fluid.regression import Rows
from equations.si.fluid.structure import Network
from fitting.fluids.population import Member

_NETWORKS, _HIDDEN, _STEPS = 10, 12, 500
_DECAY = 1.0
_USUAL_RATIO = 0.18  # D η / (k T n^⅓) of large molecules.
_ROUNDING = 0.05  # The loss is the absolute error, rounded off at this size.


def train(members: Sequence[Member]) -> list[Network]:
    """On the handbooks' median and the measurements. Each of the two counts once for a liquid."""
    members = [member for member in members if member.constants.smiles and member.constants.Tc > 250]
    features = np.array([structure.features(member.constants) for member in members])
    parts = []
    for index, member in enumerate(members):
        published = member.medians["viscosity"]["liquid"]
        for rows, total in ((published[published.value < 5], 1.5), (member.viscosity, 1.0)):
            parts.append(_columns(member, index, rows, total))
        if member.diffusion and not len(published):
            parts.append(_columns(member, index, _implied(Rows.join(*member.diffusion)), 1.5))
    index, target, weight, *terms = np.vstack(parts).T
    data = index.astype(int), np.column_stack(terms), target, weight
    return [_train_one(features, *data, seed) for seed in range(_NETWORKS)]


def _implied(diffusion: Rows) -> Rows:
    """The viscosity by Stokes–Einstein, which is all that is known of many long chains and rings."""
    spacing = (AVOGADRO * diffusion.density) ** (-1 / 3)
    return replace(diffusion, value=_USUAL_RATIO * BOLTZMANN * diffusion.T / (spacing * diffusion.value))


def _columns(member: Member, index: int, rows: Rows, total: float) -> Floats:
    terms, scale = structure.temperature_terms(member.constants, rows.T)
    each = np.ones(len(rows))
    return np.column_stack(
        [index * each, np.log(rows.value) - scale, total * each / max(len(rows), 1), terms]
    )


def _train_one(
    features: Floats, index: np.ndarray, terms: Floats, target: Floats, weight: Floats, seed: int
) -> Network:
    inputs, outputs = features.shape[1], terms.shape[1]
    shapes = (inputs, _HIDDEN), (_HIDDEN, outputs), (inputs, outputs)
    ends = np.cumsum([rows * columns for rows, columns in shapes])

    def unpack(x: Floats) -> Network:
        return Network(*map(np.reshape, np.split(x, ends[:-1]), shapes))

    def loss(x: Floats) -> tuple[float, Floats]:
        network = unpack(x)
        misses = np.sum(network.coefficients(features)[index] * terms, axis=1) - target
        sizes, hidden = np.hypot(misses, _ROUNDING), np.tanh(features @ network.hidden)
        pull = np.column_stack(
            [np.bincount(index, weight * misses / sizes * x, len(features)) for x in terms.T]
        )
        slopes = features.T @ (pull @ network.output.T * (1 - hidden**2)), hidden.T @ pull, features.T @ pull
        gradient: Floats = np.concatenate([*map(np.ravel, slopes)])
        return weight @ sizes + _DECAY * x @ x / 2, gradient + _DECAY * x

    start = np.random.default_rng(seed).normal(scale=0.2, size=ends[-1])
    return unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x)
