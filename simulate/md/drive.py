"""Running requests on a device."""

from collections.abc import Callable, Sequence
from itertools import chain, islice
from typing import Any

from .backend import Backend
from .devices import open_backend
from .protocols import Plan, Request, expected_steps, make_plan
from .results import Progress, SimulationError, Transport
from .run import Orders, Run, check_sound


def transport_many(
    requests: Sequence[Request],
    device: str = "auto",
    threads: int | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> list[Transport | SimulationError]:
    """Run many states side by side, as a GPU needs. A state that fails gives its error in its place."""
    prepared = [_prepared(plan) for plan in [make_plan(request) for request in requests]]
    runs = [run for run in prepared if isinstance(run, Run)]
    replicas = [replica for run in runs for replica in run.replicas]
    steps = [expected_steps(run.plan) for run in runs for _ in run.replicas]
    outcomes = iter(_drive(runs, open_backend(replicas, steps, device, threads), progress) if runs else ())
    return [next(outcomes) if isinstance(run, Run) else run for run in prepared]


def _prepared(plan: Plan) -> Run | SimulationError:
    try:
        return Run(plan)
    except SimulationError as error:
        return error


def _drive(
    runs: Sequence[Run], backend: Backend, progress: Callable[[Progress], None] | None
) -> list[Transport | SimulationError]:
    scripts = [run.script() for run in runs]
    orders: list[Orders | None] = [next(script) for script in scripts]
    outcomes: dict[int, Transport | SimulationError] = {}
    while len(outcomes) < len(runs):
        each = [
            o if isinstance(o, list) else [o] * len(run.replicas) for run, o in zip(runs, orders, strict=True)
        ]
        blocks = iter(backend.advance(list(chain.from_iterable(each))))
        for index, run in enumerate(runs):
            own = [block for block in islice(blocks, len(run.replicas)) if block]
            if index in outcomes:
                continue
            orders[index] = None
            try:
                for block in own:
                    check_sound(block, run.plan.setup)
                try:
                    orders[index] = scripts[index].send(own)
                except StopIteration:
                    outcomes[index] = run.result(backend.device)
            except SimulationError as error:
                error.steps = run.progress.steps
                outcomes[index] = error
        if progress:
            running = [run.progress for index, run in enumerate(runs) if index not in outcomes]
            progress(min(running, default=runs[0].progress._replace(fraction=1.0)))
    return [outcomes[index] for index in range(len(runs))]


def transport(
    rho: float,
    T: float,
    lambda_r: float = 12.0,
    *,
    device: str = "auto",
    threads: int | None = None,
    progress: Callable[[Progress], None] | None = None,
    **options: Any,
) -> Transport:
    """Self-diffusion, viscosity and thermal conductivity of the Mie (lambda_r, 6) fluid, in reduced units.

    `options` are the fields of `Request`, such as `seed`, `max_seconds`, `target_error` and `slit`.
    `progress` is called a few times a second; an exception from it ends the run. Raises `SimulationError` if
    the state is unstable, or the box froze, split into two phases, blew up or never became diffusive.
    """
    (outcome,) = transport_many([Request(rho, T, lambda_r, **options)], device, threads, progress)
    if isinstance(outcome, SimulationError):
        raise outcome
    return outcome
