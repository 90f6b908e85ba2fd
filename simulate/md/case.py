"""The engine as a campaign's solver: BULK and SLIT."""

import math
from collections.abc import Sequence

from simulate.campaign.solver import Curation, Row, SkipPoint, Solver

from ..checks import check_range, one_of
from . import defaults, potential
from .checks import check_state
from .cpu import step_seconds
from .drive import transport_many
from .phases import freezing_density
from .protocols import Request, make_plan
from .results import Measured, SimulationError, Transport
from .walls import Slit

SECONDS_PER_EFFORT = 4.0
# A case that has not reached the diffusive regime after `min_steps` may take this many times as long.
OVERRUN = 5
_WALL = ("H", "bond", "sigma_wall", "epsilon_wall")
_SETTINGS = ("n_particles", "cutoff", "dt", "min_steps", "replicas")
_COLUMNS = (
    *("diffusion", "diffusion_box", "viscosity", "conductivity", "wall_friction"),
    *("pressure", "energy", "density_fluctuation"),
)


def _coexistence(T: float, lambda_r: float) -> tuple[float, float]:
    """Rougher than `phases.coexistence`, but it decides which points a stored design has, so it stays."""
    below = max(1 - T / defaults.critical_temperature(lambda_r), 0)
    vapour = 0.32 * math.exp(-1.62 * below**0.4 - (5.3 - 10.07 / lambda_r) * below / (1 - below))
    return vapour, 0.32 + (0.983 - 2.24 / lambda_r) * below**0.496


def _one_of(**values: float | None) -> tuple[str, float]:
    name, value = one_of(**values)
    check_range(name, value, 0, 1000)
    return name, value


def _request(inputs: Row, seed: int = 0) -> Request:
    slit = Slit(*(inputs[name] for name in _WALL)) if "H" in inputs else None
    settings = {name: inputs[name] for name in ("rho", "T", "lambda_r", *_SETTINGS)}
    settings["split"] = inputs.get("split_forces", True)
    steps = inputs["min_steps"] and OVERRUN * inputs["min_steps"]
    # The target is so loose that it only asks for an estimate to exist.
    return Request(**settings, slit=slit, seed=seed, steps=steps, target_error=0.05, remelt=not slit)


def _complete(state: Row, settings: tuple[float | None, ...], effort: float) -> Row:
    """Fill in the settings that are None."""
    inputs: Row = state | dict(zip(_SETTINGS, settings, strict=True))
    check_range("effort", effort, 0.01, 1e6)
    plan = make_plan(_request(inputs))
    setup = plan.setup
    # Steep potentials need short steps; they get more time, though not enough to make up for it.
    seconds = effort * SECONDS_PER_EFFORT * math.sqrt((setup.lambda_r + 4) / 20)
    steps = int(float(f"{seconds / step_seconds(setup) / inputs['replicas']:.2g}"))
    chosen = {
        "n_particles": setup.n_particles,
        "cutoff": setup.cutoff,
        "dt": setup.dt,
        "min_steps": max(steps, 1),
    }
    return inputs | {name: value for name, value in chosen.items() if inputs[name] is None}


def resolve_state(
    lambda_r: float,
    rho: float | None,
    freezing_fraction: float | None,
    T: float | None,
    critical_fraction: float | None,
    phase: str,
) -> Row:
    """rho, T and lambda_r, from the coordinates that `prepare_bulk` takes."""
    check_state(lambda_r=lambda_r)
    name, T = _one_of(T=T, critical_fraction=critical_fraction)
    if name != "T":
        T = round(T * defaults.critical_temperature(lambda_r), 4)
    check_state(T=T)
    name, rho = _one_of(rho=rho, freezing_fraction=freezing_fraction)
    if name != "rho":
        rho = round(rho * freezing_density(T, lambda_r), 4)
    if phase not in ("any", "one", "two"):
        raise ValueError(f"phase must be 'any', 'one' or 'two', not {phase!r}")
    vapour, liquid = _coexistence(T, lambda_r)
    # "One" reaches somewhat into the metastable states on either side.
    split = 1.3 * vapour < rho < 0.86 * min(liquid, 1.05 * freezing_density(T, lambda_r))
    if phase == ("one" if split else "two"):
        raise SkipPoint(f"rho = {rho:g}, T = {T:g} is not expected to have {phase} phase(s)")
    return {"rho": rho, "T": T, "lambda_r": lambda_r}


def prepare_bulk(
    *,
    rho: float | None = None,
    freezing_fraction: float | None = None,
    T: float | None = None,
    critical_fraction: float | None = None,
    lambda_r: float = 12,
    phase: str = "any",
    effort: float = 1.0,
    n_particles: int | None = None,
    cutoff: float | None = None,
    dt: float | None = None,
    min_steps: int | None = None,
    replicas: int = 1,
    split_forces: bool = True,
) -> Row:
    """Complete one state's inputs.

    The density may be given as a fraction of that at freezing, and T as a fraction of the critical one.
    `phase` skips points that are not expected to have "one" or "two" phases. `effort` sets `min_steps`: 1 is
    about four core-seconds, and the errors fall as its square root. `split_forces` is `Request.split`.
    """
    state = resolve_state(lambda_r, rho, freezing_fraction, T, critical_fraction, phase)
    if not split_forces:
        state["split_forces"] = False
    return _complete(state, (n_particles, cutoff, dt, min_steps, replicas), effort)


def prepare_slit(
    *,
    H: float,
    rho: float | None = None,
    freezing_fraction: float | None = None,
    T: float,
    lambda_r: float = 12,
    bond: float = Slit.bond,
    sigma_wall: float = Slit.sigma_wall,
    epsilon_wall: float = Slit.epsilon_wall,
    deepest_well: float | None = None,
    phase: str = "any",
    effort: float = 1.0,
    n_particles: int | None = None,
    cutoff: float | None = None,
    dt: float | None = None,
    min_steps: int | None = None,
    replicas: int = 1,
) -> Row:
    """As `prepare_bulk`, whose phase boundaries it uses, with the fields of a `Slit`.

    `deepest_well` skips walls whose `Slit.well_depth` is beyond it.
    """
    state = resolve_state(lambda_r, rho, freezing_fraction, T, None, phase)
    wall = dict(zip(_WALL, (H, bond, sigma_wall, epsilon_wall), strict=True))
    if deepest_well is not None and (depth := Slit(**wall).well_depth) > deepest_well:
        raise SkipPoint(f"the walls' well is {depth:.3g} deep, beyond {deepest_well:g}")
    return _complete(state | wall, (n_particles, cutoff, dt, min_steps, replicas), effort)


def cost(inputs: Row) -> float:
    """Core-seconds, with a tenth for the preparation."""
    setup = make_plan(_request(inputs)).setup
    return float(1.1 * inputs["min_steps"] * inputs["replicas"] * step_seconds(setup))


def columns(name: str, measured: Measured) -> Row:
    """A value and its error, to as many digits as they mean."""
    return {name: float(f"{measured.value:.6g}"), f"{name}_stderr": float(f"{measured.stderr:.3g}")}


def _row(inputs: Row, outcome: Transport | SimulationError) -> Row:
    if isinstance(outcome, SimulationError):
        return {"status": outcome.reason, "steps": outcome.steps}
    setup, row = outcome.setup, dict[str, object]()
    # Whatever a case's cutoff, its pressure and energy are those of the fluid cut at 5.
    tails = (
        (0.0, 0.0)
        if setup.slit
        else potential.tail(inputs["rho"], setup.lambda_r, setup.cutoff, defaults.FULL_CUTOFF)
    )
    shifts = dict(zip(("energy", "pressure"), tails, strict=True))
    for name in _COLUMNS:
        measured: Measured | None = getattr(outcome, name)
        if measured:
            row |= columns(name, measured._replace(value=measured.value + shifts.get(name, 0)))
    if not setup.slit:
        row["stability"] = outcome.stability
    return row | {"steps": outcome.steps, "remelts": outcome.remelts, "device": outcome.device}


def run_batch(inputs: Sequence[Row], seeds: Sequence[int], device: str) -> list[Row]:
    """Run cases side by side. A campaign has a worker per core, so each takes one thread."""
    requests = [_request(case, seed) for case, seed in zip(inputs, seeds, strict=True)]
    return list(map(_row, inputs, transport_many(requests, device, threads=1)))


def run(inputs: Row, seed: int, device: str) -> Row:
    """Run one case."""
    return run_batch([inputs], [seed], device)[0]


BULK = Solver(
    "2",
    prepare_bulk,
    cost,
    run,
    run_batch,
    Curation(("lambda_r", "rho", "T"), ("diffusion", "viscosity", "conductivity")),
)
SLIT = Solver(
    "2",
    prepare_slit,
    cost,
    run,
    run_batch,
    Curation(("H", "rho", "T", "bond", "epsilon_wall"), ("diffusion",)),
)
