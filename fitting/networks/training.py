"""Adam training of dense networks, a whole epoch to each compiled call."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from equations.extras import require
from equations.model.tree import Floats
from fitting.networks.network import Layer, Network, forward

# Any larger, and the network's record could not be loaded.
MAX_DEPTH, MAX_WIDTH = 6, 64
_PENALTY_WEIGHT = 1.0


@dataclass(frozen=True)
class Training:
    """Size of a network and how it is trained.

    Chaparro and Müller's schedule is `Training(batch=32, rate=1e-3, decay=False)`. Larger batches at a
    rate that decays to nothing cost less and end closer to the minimum.
    """

    depth: int = 3
    width: int = 20
    epochs: int = 1000
    batch: int = 128
    rate: float = 5e-3
    decay: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("depth", "width", "epochs", "batch", "rate"):
            if not getattr(self, name) > 0:
                raise ValueError(f"{name} must be positive, not {getattr(self, name)}")
        if self.depth > MAX_DEPTH or self.width > MAX_WIDTH:
            raise ValueError(f"a network has at most {MAX_DEPTH} hidden layers of {MAX_WIDTH} neurons")


@dataclass(frozen=True)
class Problem:
    """What a network should learn: `offset + network(features)` close to `targets`.

    `anchor` is the column at whose zero the network must vanish. `convex_in` is the column along which
    exp(prediction) should rise and be convex, by penalty. `scales` divides each row's error.
    """

    features: Floats
    targets: Floats
    offset: Floats | float = 0.0
    scales: Floats | float = 1.0
    softplus: bool = False
    anchor: int | None = None
    convex_in: int | None = None

    def __getitem__(self, rows: Any) -> "Problem":
        offset, scales = (np.broadcast_to(x, self.targets.shape)[rows] for x in (self.offset, self.scales))
        return replace(
            self, features=self.features[rows], targets=self.targets[rows], offset=offset, scales=scales
        )


def train(
    problem: Problem, training: Training, progress: Callable[[int, int], object] | None = None
) -> Network:
    """Minimise the mean squared error; `progress(done, total)` is called after each epoch."""
    jax, optax = require("jax", "ann"), require("optax", "ann")
    centre, spread = problem.features.mean(axis=0), problem.features.std(axis=0)
    spread[spread == 0] = 1.0
    count = len(problem.targets)
    columns = [
        (problem.features - centre) / spread,
        problem.targets - problem.offset,
        np.broadcast_to(problem.scales, count),
    ]
    data = [jax.numpy.asarray(column, dtype="float32") for column in columns]
    batch = min(training.batch, count)
    batches = count // batch
    rate = training.rate
    optimiser = optax.adam(
        optax.cosine_decay_schedule(rate, training.epochs * batches) if training.decay else rate
    )
    random = np.random.default_rng(training.seed)
    layers = _initial_layers([len(centre), *[training.width] * training.depth, 1], random)
    # One flat vector makes the optimiser's update a single fused loop.
    vector, unflatten = require("jax.flatten_util", "ann").ravel_pytree(layers)
    loss = _loss(problem, centre, spread)
    gradient = jax.grad(lambda vector, *rows: loss(unflatten(vector), *rows))

    def step(state: Any, rows: Any) -> tuple[Any, None]:
        vector, moments = state
        change, moments = optimiser.update(gradient(vector, *rows), moments)
        return (vector + change, moments), None

    @jax.jit
    def epoch(state: Any, order: Any, data: Any) -> Any:
        return jax.lax.scan(step, state, [column[order] for column in data])[0]

    state = (vector, optimiser.init(vector))
    for done in range(1, training.epochs + 1):
        order = random.permutation(count)[: batches * batch].reshape(batches, batch)
        state = jax.block_until_ready(epoch(state, order, data))
        if progress:
            progress(done, training.epochs)
    if not np.isfinite(state[0]).all():
        raise RuntimeError(f"the training diverged: try a rate below {training.rate}")

    (weights, biases), *rest = [(np.array(w, float), np.array(b, float)) for w, b in unflatten(state[0])]
    unscaled = (weights / spread[:, None], biases - (centre / spread) @ weights)
    return Network((unscaled, *rest), problem.softplus, problem.anchor)


def _initial_layers(sizes: list[int], random: np.random.Generator) -> list[Layer]:
    return [
        (random.normal(0, fan_in**-0.5, (fan_in, fan_out)).astype("f4"), np.zeros(fan_out, "f4"))
        for fan_in, fan_out in pairwise(sizes)
    ]


def _loss(problem: Problem, centre: Floats, spread: Floats) -> Callable[..., Any]:
    """The loss of one batch of standardised features."""
    jax = require("jax", "ann")
    jnp = jax.numpy

    def loss(layers: list[Layer], features: Any, targets: Any, scales: Any) -> Any:
        def output(rows: Any) -> Any:
            return forward(layers, rows, problem.softplus, jnp)

        penalty = 0.0
        if problem.convex_in is None:
            predicted = output(features)
        else:
            along = jnp.zeros_like(features).at[:, problem.convex_in].set(1.0)
            (predicted, slope), (_, bend) = jax.jvp(
                lambda rows: jax.jvp(output, (rows,), (along,)), (features,), (along,)
            )
            # The derivatives of exp(output), divided by it so that gases count as much as liquids.
            penalty = jnp.mean(jax.nn.relu(-slope) + jax.nn.relu(-(bend + slope**2)))
        if problem.anchor is not None:
            zero = -centre[problem.anchor] / spread[problem.anchor]
            predicted = predicted - output(features.at[:, problem.anchor].set(zero))
        return jnp.mean(((predicted - targets) / scales) ** 2) + _PENALTY_WEIGHT * penalty

    return loss
