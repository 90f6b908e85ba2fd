"""The campaign solver TRACER: a solute's diffusion, extrapolated to infinite dilution.

A case has four runs. The pure solvent gives its pressure and D. A pilot gives the volume that each solute
must be allowed for the pressure to stay. Two concentrations at that pressure then give the solute's D over
the solvent's, whose logarithm is extrapolated: that ratio depends far less on the concentration than D does.
"""

import math
from collections.abc import Generator, Sequence
from dataclasses import replace

from simulate.campaign.solver import Curation, Row, Solver

from ..checks import check_range
from . import defaults
from .case import OVERRUN, SECONDS_PER_EFFORT, columns, resolve_state
from .cpu import step_seconds
from .drive import transport_many
from .protocols import Request, make_plan
from .results import Measured, SimulationError, Transport
from .species import Solute

_RATIOS = ("size_ratio", "energy_ratio", "mass_ratio")
_DILUTE = 0.04  # the lower mole fraction of a solute that disturbs no more than a solvent particle
_TIMES = 3  # the higher concentration over the lower
_FEWEST, _LARGEST_BOX = 4, 4000  # solutes at the lower concentration, and particles
_SHARES = {"solvent": 0.05, "dilute": 0.65, "concentrated": 0.3}  # of the effort

# A case yields the runs that it needs next, is sent their results, and returns its row.
Case = Generator[list[Request], list[Transport], Row]


def _solute(inputs: Row, fraction: float = _DILUTE) -> Solute:
    return Solute(fraction, repulsive=True, **{name: inputs[name] for name in _RATIOS})


def _guessed_volume(inputs: Row) -> float:
    """A solute's volume over a solvent particle's: that of its cavity in a liquid, and 1 in a gas."""
    cavity = ((1 + inputs["size_ratio"]) / 2 - 0.33) ** 3 / 0.67**3
    return float(1 + (cavity - 1) * min(inputs["rho"] / 0.6, 1))


def _disturbance(inputs: Row, volume: float) -> float:
    """How much more than a solvent particle a solute changes its surroundings and hinders other solutes."""
    size, contact = inputs["size_ratio"], (1 + inputs["size_ratio"]) / 2
    collisions = math.sqrt(inputs["mass_ratio"]) * (size / contact) ** 2 * max(1 - inputs["rho"] / 0.7, 0)
    attraction = contact**3 * math.sqrt(inputs["energy_ratio"]) / max(inputs["T"], 1)
    return float(max(1, abs(volume), 0.7 * contact**3, 0.7 * collisions, 0.5 * attraction))


def _counts(inputs: Row, volume: float) -> tuple[int, int]:
    """The particles in a box, and the solutes among them at the lower concentration."""
    rho, T, lambda_r = inputs["rho"], inputs["T"], inputs["lambda_r"]
    cutoff = defaults.cutoff(rho, T, lambda_r, solute=_solute(inputs))
    fraction = _DILUTE / _disturbance(inputs, volume)
    # A heavy solute needs a box that it does not set recoiling. The margin is for solutes that shrink the
    # box.
    wanted = min(max(_FEWEST / fraction, 25 * inputs["mass_ratio"]), _LARGEST_BOX)
    size = max(defaults.n_particles(rho, T, lambda_r, 1.1 * cutoff), round(wanted))
    return size, max(round(fraction * size), 1)


def _mixture(inputs: Row, volume: float, size: int, solutes: int, seed: int) -> Request:
    rho, T, lambda_r = inputs["rho"], inputs["T"], inputs["lambda_r"]
    solute = _solute(inputs, solutes / size)
    cutoff = defaults.cutoff(rho, T, lambda_r, solute=solute)
    density = rho / (1 + solute.fraction * (volume - 1))
    return Request(density, T, lambda_r, n_particles=size, cutoff=cutoff, solute=solute, seed=seed)


def _lasting(request: Request, seconds: float) -> Request:
    """Run for about this long, or on until there is an estimate."""
    request = replace(request, replicas=1, remelt=True, target_error=0.2)
    plan = make_plan(request)
    steps = math.ceil(seconds / step_seconds(plan.setup))
    # A heavy solute in a gas needs many of its own long flights, whatever the effort.
    flight = max(0.15 / request.rho, 1) * plan.setup.masses.max() / math.sqrt(request.T)
    return replace(request, min_steps=steps, steps=max(OVERRUN * steps, round(1500 * flight / plan.setup.dt)))


def cost(inputs: Row) -> float:
    """Core-seconds. Rare or light solutes get more time, though not enough to make up for it."""
    state = inputs["T"], inputs["lambda_r"]
    slower = defaults.time_step(*state) / defaults.time_step(*state, solute=_solute(inputs))
    harder = _disturbance(inputs, _guessed_volume(inputs)) * max(slower, 1) * (inputs["lambda_r"] + 4) / 16
    return float(SECONDS_PER_EFFORT * inputs["effort"] * math.sqrt(harder))


def _ratio(run: Transport) -> Measured:
    """The logarithm of the solute's D over the solvent's."""
    assert run.diffusion_solute
    (solute, solute_error), (solvent, solvent_error) = run.diffusion_solute, run.diffusion
    return Measured(math.log(solute / solvent), math.hypot(solute_error / solute, solvent_error / solvent))


def _exponential(logarithm: Measured) -> Measured:
    return Measured(math.exp(logarithm.value), math.exp(logarithm.value) * logarithm.stderr)


def _case(inputs: Row, seed: int) -> Case:
    rho, T, seconds, volume = inputs["rho"], inputs["T"], cost(inputs), _guessed_volume(inputs)
    size, solutes = _counts(inputs, volume)
    pilot = _mixture(inputs, volume, size, 2 * solutes, 4 * seed)
    pure = Request(rho, T, inputs["lambda_r"], cutoff=pilot.cutoff, seed=4 * seed + 1)
    solvent, trial = yield [_lasting(pure, _SHARES["solvent"] * seconds), _lasting(pilot, 0.01)]
    # dP / d ln rho is rho T / S(0).
    swelling = (trial.pressure.value - solvent.pressure.value) * solvent.density_fluctuation.value / (rho * T)
    volume += swelling * size / (2 * solutes)
    size, solutes = _counts(inputs, volume)
    counts = {"dilute": solutes, "concentrated": _TIMES * solutes}
    runs = yield [
        _lasting(_mixture(inputs, volume, size, count, 4 * seed + 2 + index), _SHARES[name] * seconds)
        for index, (name, count) in enumerate(counts.items())
    ]
    dilute, concentrated = map(_ratio, runs)
    # Solutes disturb the solvent by their number, and each other by one fewer.
    lever = (solutes - 0.5) / ((_TIMES - 1) * solutes)
    limit = Measured(
        (1 + lever) * dilute.value - lever * concentrated.value,
        math.hypot((1 + lever) * dilute.stderr, lever * concentrated.stderr),
    )
    own_error = solvent.diffusion.stderr / solvent.diffusion.value
    absolute = Measured(limit.value + math.log(solvent.diffusion.value), math.hypot(limit.stderr, own_error))
    row = columns("diffusion", _exponential(absolute)) | columns("ratio", _exponential(limit))
    row |= columns("solvent_diffusion", solvent.diffusion) | columns("solvent_pressure", solvent.pressure)
    for (name, count), run in zip(counts.items(), runs, strict=True):
        row |= {f"{name}_solutes": count, f"{name}_steps": run.steps} | columns(
            f"{name}_ratio", _exponential(_ratio(run))
        )
        row |= columns(f"{name}_solvent_diffusion", run.diffusion) | columns(f"{name}_pressure", run.pressure)
    setup = runs[0].setup
    settings = {
        "solute_volume": round(volume, 4),
        "n_particles": size,
        "cutoff": setup.cutoff,
        "dt": setup.dt,
    }
    return row | settings | {"replicas": 1, "device": runs[0].device}


def prepare_tracer(
    *,
    size_ratio: float,
    energy_ratio: float,
    mass_ratio: float,
    rho: float | None = None,
    freezing_fraction: float | None = None,
    T: float | None = None,
    critical_fraction: float | None = None,
    lambda_r: float = 12,
    phase: str = "any",
    effort: float = 1.0,
) -> Row:
    """The pure solvent's state as for `prepare_bulk`, and the solute's ratios as for `Solute`."""
    inputs = resolve_state(lambda_r, rho, freezing_fraction, T, critical_fraction, phase)
    inputs |= dict(zip(_RATIOS, (size_ratio, energy_ratio, mass_ratio), strict=True))
    _solute(inputs)
    return inputs | {"effort": check_range("effort", effort, 0.01, 1e6)}


def run_batch(inputs: Sequence[Row], seeds: Sequence[int], device: str) -> list[Row]:
    """Run cases side by side, a round at a time."""
    cases = [_case(case, seed) for case, seed in zip(inputs, seeds, strict=True)]
    waiting, rows = {index: next(case) for index, case in enumerate(cases)}, dict[int, Row]()
    while waiting:
        outcomes = iter(
            transport_many([r for requests in waiting.values() for r in requests], device, threads=1)
        )
        for index in list(waiting):
            own = [next(outcomes) for _ in waiting.pop(index)]
            if errors := [outcome for outcome in own if isinstance(outcome, SimulationError)]:
                rows[index] = {"status": errors[0].reason}
                continue
            try:
                waiting[index] = cases[index].send([run for run in own if isinstance(run, Transport)])
            except StopIteration as end:
                rows[index] = end.value
    return [rows[index] for index in range(len(cases))]


def run(inputs: Row, seed: int, device: str) -> Row:
    """Run one case."""
    return run_batch([inputs], [seed], device)[0]


TRACER = Solver(
    "1", prepare_tracer, cost, run, run_batch, Curation(("lambda_r", "rho", "T", *_RATIOS), ("diffusion",))
)
