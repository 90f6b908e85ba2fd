"""What to simulate and how: a request, the presets, and the plan that they resolve to."""

import math
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ..checks import check_range
from ..cores import cores
from . import defaults
from .backend import RECENTRE_EVERY, Order, Setup, Thermostat
from .checks import check_solute, check_state
from .cpu import step_seconds
from .species import Solute
from .start import MAX_PARTICLES, STEP_LIMITS, make_setup
from .walls import Slit, as_slit


class Stage(NamedTuple):
    """Part of the preparation, during which the bath goes from `hot[0]` to `hot[1]` times the state's T."""

    duration: float
    kind: Literal["nose-hoover", "langevin"]
    tau: float
    hot: tuple[float, float] = (1.0, 1.0)


@dataclass(frozen=True)
class Preset:
    """A published protocol, with its times in reduced units."""

    n_particles: int | None
    cutoff: float | None
    dt: float
    stages: tuple[Stage, ...]
    production: Literal["none", "nose-hoover"]
    tau: float
    steps: int
    sample_every: int


# Angelis et al. work in femtoseconds; this is 1 fs for their n-hexane. They give no size, cutoff or melting
# temperature, so those are the engine's own.
_FS = 3.65e-4
PRESETS = {
    "chaparro": Preset(4096, 5.0, 0.002, (Stage(2000, "nose-hoover", 0.2),), "none", 0.2, 2_900_000, 5),
    "angelis": Preset(
        None,
        None,
        _FS,
        (Stage(1e5 * _FS, "langevin", 100 * _FS, (2, 2)), Stage(1e5 * _FS, "langevin", 100 * _FS, (2, 1))),
        "nose-hoover",
        100 * _FS,
        1_000_000,
        100,
    ),
}


@dataclass(frozen=True)
class Request:
    """One state to simulate, in reduced units. What is None is chosen to suit the state, or by the preset.

    The run stops at the first of `steps`, `target_error` and `max_seconds`. With none of them it stops at a
    preset's length, or else at a target error of 0.5 % or after ten minutes.

    Attributes:
        slit: A `Slit`, or its width H for the default walls; None is bulk.
        protocol: "auto", or a paper's: "chaparro" or "angelis".
        start: "random", "lattice" or an array of positions.
        cutoff: If given, the fluid is the one cut there. By default it is the one cut at 5.
        thermostat: During production: "nose-hoover" or "none".
        steps: Production steps per replica.
        target_error: Relative standard error of D. Viscosity and conductivity get six times as much.
        min_steps: The target error is not looked at before this many steps.
        max_seconds: Wall time, preparation included; the kernels' one-off compilation is not.
        replicas: Independent copies, which run on separate cores; by default one per core, up to 8.
        green_kubo: Also find D from the velocities, at a tenth more time.
        remelt: Follow a supercooled liquid: when it freezes, discard the last stretch, melt it and go on.
        solute: A second species; `rho` then counts both.
        split: Let the far attractions act only on the sampled steps, which is about twice as fast.
    """

    rho: float
    T: float
    lambda_r: float = 12.0
    slit: Slit | float | None = None
    protocol: str = "auto"
    n_particles: int | None = None
    cutoff: float | None = None
    dt: float | None = None
    start: Any = "random"
    thermostat: Literal["nose-hoover", "none"] | None = None
    steps: int | None = None
    target_error: float | None = None
    min_steps: int | None = None
    max_seconds: float | None = None
    replicas: int | None = None
    seed: int = 0
    green_kubo: bool = False
    remelt: bool = False
    solute: Solute | None = None
    split: bool = True


@dataclass(frozen=True)
class Plan:
    """A checked request with every choice made."""

    request: Request
    setup: Setup
    stages: tuple[Stage, ...]
    chunk: Order  # production is this order, over and over
    full_cutoff: float
    steps: int | None
    target_error: float | None
    max_seconds: float
    replicas: int


def _check(request: Request) -> None:
    check_state(rho=request.rho, T=request.T, lambda_r=request.lambda_r)
    check_solute(request.solute)
    if request.replicas is not None:
        check_range("replicas", request.replicas, 1, 4096, whole=True)
    check_range("seed", request.seed, 0, 2**64, whole=True)
    for name, steps in {"min_steps": request.min_steps, "steps": request.steps}.items():
        if steps is not None:
            check_range(name, steps, 1, 10**12, whole=True)
    if request.target_error is not None:
        check_range("target_error", request.target_error, 1e-5, 0.2)
    if request.max_seconds is not None:
        check_range("max_seconds", request.max_seconds, 0.01, 1e8)
    if request.protocol not in ("auto", *PRESETS):
        raise ValueError(f"protocol must be one of auto, {', '.join(PRESETS)}, not {request.protocol!r}")
    if request.thermostat not in (None, "nose-hoover", "none"):
        # A Langevin bath damps momentum, and so changes every transport coefficient.
        raise ValueError(
            f"thermostat must be 'nose-hoover' or 'none' in production, not {request.thermostat!r}"
        )


def _first(*choices: Any) -> Any:
    return next((choice for choice in choices if choice is not None), None)


def settling_stages(setup: Setup, T: float) -> tuple[Stage, ...]:
    """Take up the heat of the start, then let the density waves grow, which is slow near a critical point."""
    thermal = 1 / math.sqrt(T)
    fluctuation = defaults.fluctuation(setup.n_particles / setup.volume, T, setup.lambda_r)
    slow = max(8.0, 10 * fluctuation)
    if setup.slit:  # the walls draw fluid from right across the slit
        slow += 15 + 0.15 * setup.slit.H**2 * min(fluctuation, 1)
    if setup.solute:  # solutes must find their spacing, and gather their shells of solvent
        slow += 15 * math.sqrt(max(setup.solute.mass_ratio, 1))
    return Stage(thermal, "langevin", 0.1 * thermal), Stage(slow * thermal, "langevin", 1.5 * thermal)


def expected_steps(plan: Plan) -> float:
    """Roughly how many steps each replica will take, for choosing a device."""
    setup, limits = plan.setup, [plan.steps or math.inf, plan.max_seconds / step_seconds(plan.setup)]
    if plan.target_error:
        # In a liquid, the fluxes need this long. A gas needs as many free flights.
        duration = (
            0.06 / plan.target_error**2 * max(0.3 * setup.volume / setup.n_particles, 1) / plan.replicas
        )
        limits.append(max(duration / math.sqrt(plan.request.T) / setup.dt, plan.request.min_steps or 0))
    return min(limits) + sum(stage.duration for stage in plan.stages) / setup.dt


def make_plan(request: Request) -> Plan:
    """Check a request and fill in its choices."""
    _check(request)
    rho, T, lambda_r = request.rho, request.T, request.lambda_r
    preset = PRESETS.get(request.protocol)
    slit = as_slit(request.slit)
    kind = _first(request.thermostat, preset and preset.production, "nose-hoover")
    given_cutoff = _first(request.cutoff, preset and preset.cutoff)
    size = _first(request.n_particles, preset and preset.n_particles)
    solute = request.solute
    dt = _first(request.dt, preset and preset.dt, defaults.time_step(T, lambda_r, kind != "none", solute))
    check_range("dt", dt, *STEP_LIMITS)
    # Fluxes are sampled a little more than once in a collision, positions a few times in a free flight.
    between_samples = defaults.STEPS_PER_SAMPLE * defaults.time_step(T, lambda_r, solute=solute)
    sample_every = preset.sample_every if preset else max(1, round(between_samples / dt))
    setup = make_setup(
        rho, T, lambda_r, size, given_cutoff, dt, slit, solute, sample_every if request.split else 1
    )
    cutoff = setup.cutoff
    frame_every = sample_every * math.ceil(max(0.15, 0.03 / rho) / math.sqrt(T) / (sample_every * setup.dt))
    # A chunk is a twentieth of a second or so; the checks on it then cost little.
    work = max(setup.n_particles, 500) * max(rho * cutoff**3 / setup.far_every + 5 * rho, 3) / 9
    chunk_steps = frame_every * max(1, round(1.5e6 / work / frame_every))
    bath = Thermostat(kind, T, preset.tau if preset else 2 / math.sqrt(T))
    velocity_every = sample_every if request.green_kubo else 0
    # In a slit the fluid is left to slide, which shows the walls' friction; D is measured relative to it.
    recentre_every = 0 if slit else RECENTRE_EVERY
    steps = _first(request.steps, preset and preset.steps)
    open_ended = steps is None and request.max_seconds is None and request.target_error is None
    replicas = _first(request.replicas, min(cores(), 8))
    if replicas * setup.n_particles > MAX_PARTICLES:
        raise ValueError(
            f"{replicas} replicas of {setup.n_particles:,} pass the limit of {MAX_PARTICLES:,} particles"
        )
    return Plan(
        request,
        setup,
        preset.stages if preset else settling_stages(setup, T),
        Order(chunk_steps, bath, sample_every, frame_every, velocity_every, recentre_every),
        cutoff if given_cutoff or slit or solute else defaults.FULL_CUTOFF,
        steps,
        _first(request.target_error, 0.005 if open_ended else None),
        _first(request.max_seconds, 600.0 if open_ended else math.inf),
        replicas,
    )
