"""One state's run, as a script of orders to its replicas. It knows nothing of the device."""

import math
from collections.abc import Generator
from time import monotonic

import numpy as np

from .backend import KINETIC, POTENTIAL, Block, Order, Replica, Setup, Thermostat
from .correlate import Correlator
from .estimate import Estimates, Estimator
from .phases import stability
from .protocols import Plan, Stage, settling_stages
from .results import Progress, SimulationError, Transport
from .sampling import NOTHING, SERIES, Batches, Sampler, Tally, intervals
from .start import make_replica
from .structure import Structure, check_one_phase

# A script yields one order for all replicas, or one each, and is sent the blocks of those that ran.
Orders = Order | list[Order | None]
Script = Generator[Orders, list[Block], None]

FLUX_ERROR_RATIO = 6
_MIXED = 2.0  # mean squared displacement after which a liquid has forgotten its start
_PATIENCE = 300.0  # time allowed for that, at T = 1
_SHORTEST_LIFE = 3  # chunks that a supercooled liquid must last, on average


def check_sound(block: Block, setup: Setup) -> None:
    """Raise if the integration failed, or a wall did not hold."""
    if block.blew_up:
        raise SimulationError(
            "blew up", f"the simulation blew up: the time step {setup.dt:g} is too long for this state"
        )
    if setup.slit and np.any(np.abs(block.frames[-1:, :, 2] / setup.slit.gap - 0.5) > 0.5):
        raise SimulationError(
            "leaked", "the fluid passed through a wall: its lattice is too open for this state"
        )


class Run:
    """Prepares a state's replicas, samples them until the plan says stop, and watches them throughout."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        request, setup = plan.request, plan.setup
        self._stability = stability(setup, request.T, plan.full_cutoff)
        seeds = np.random.SeedSequence(request.seed).spawn(plan.replicas)
        self.replicas: list[Replica] = [make_replica(setup, request.T, seed, request.start) for seed in seeds]
        self.progress = Progress(0.0, "equilibrating", 0)
        self._estimator = Estimator(setup, intervals(setup, plan.chunk), plan.full_cutoff)
        self._structure = Structure(setup)
        self._batches = [Batches() for _ in seeds]
        self._held: list[Tally] = []  # the newest chunk, kept apart in case a crystal is growing in it
        self._chunks = self._remelts = self._next_look = 0
        self._stopped_by = ""
        self._began = 0.0

    def _report(self, fraction: float, stage: str, steps: int) -> None:
        self.progress = Progress(min(max(self.progress.fraction, fraction), 1.0), stage, steps)

    def _time_used(self) -> float:
        return (monotonic() - self._began) / self.plan.max_seconds

    def _hold(self, stage: Stage) -> Generator[Orders, list[Block], list[Block]]:
        """Run a stage chunk by chunk; return the last blocks, each with one frame of the final positions."""
        plan = self.plan
        # Whole cycles of the far force, so that production samples on the steps that have it.
        cycle = plan.setup.far_every
        left = total = cycle * math.ceil(stage.duration / (cycle * plan.setup.dt))
        longest = plan.chunk.steps if stage.hot[0] == stage.hot[1] else math.ceil(total / 20)
        while left:
            steps = min(left, longest)
            left -= steps
            hot = stage.hot[1] + (stage.hot[0] - stage.hot[1]) * left / total
            blocks = yield Order(
                steps, Thermostat(stage.kind, hot * plan.request.T, stage.tau), frame_every=steps
            )
            self._report(self._time_used(), "equilibrating", self.progress.steps)
            if self._time_used() >= 1 and not self._chunks:
                raise SimulationError(
                    "not diffusive", "the time ran out during equilibration; allow more seconds"
                )
        return blocks

    def _prepare(self, stages: tuple[Stage, ...]) -> Script:
        """Run the stages, and go on until the particles have mixed."""
        plan, waited = self.plan, 0.0
        thermal = 1 / math.sqrt(plan.request.T)
        for stage in stages[:-1]:
            yield from self._hold(stage)
        origins = yield from self._hold(
            stages[-1]._replace(duration=plan.setup.dt, hot=(stages[-1].hot[0],) * 2)
        )
        blocks = yield from self._hold(stages[-1])
        while True:
            if any(Structure(plan.setup).is_crystal(block.frames) for block in blocks):
                if str(plan.request.start) == "lattice" and not self._remelts:
                    raise SimulationError(
                        "never melted", "the starting lattice never melted; try start='random'"
                    )
                raise SimulationError("frozen", "the box froze during equilibration")
            moved = (
                np.var((b.frames - a.frames)[0, :, :2], axis=0) for a, b in zip(origins, blocks, strict=True)
            )
            if min(3 * variances.mean() for variances in moved) > _MIXED:
                return
            if waited > _PATIENCE * thermal:
                raise SimulationError(
                    "not diffusive", "the particles hardly move: the state is a glass or a solid"
                )
            waited += 5 * thermal
            blocks = yield from self._hold(stages[-1]._replace(duration=5 * thermal, hot=(1.0, 1.0)))

    def _land_on_mean_energy(self) -> Script:
        """Stop each replica as its energy passes the mean, so that it keeps its T without a thermostat."""
        plan, thermal = self.plan, 1 / math.sqrt(self.plan.request.T)
        bath = Thermostat("nose-hoover", plan.request.T, 0.5 * thermal)
        energies = []
        for _ in range(math.ceil(60 * thermal / (plan.chunk.steps * plan.setup.dt))):
            blocks = yield Order(plan.chunk.steps, bath, plan.chunk.sample_every)
            energies += [block.samples[:, KINETIC] + block.samples[:, POTENTIAL] for block in blocks]
        mean = np.mean(energies)
        above = {index: last[-1] > mean for index, last in enumerate(energies[-plan.replicas :])}
        look = Order(plan.setup.far_every, bath, plan.setup.far_every)
        while above:
            blocks = yield [look if index in above else None for index in range(plan.replicas)]
            for index, block in zip(list(above), blocks, strict=True):
                if (block.samples[0, KINETIC] + block.samples[0, POTENTIAL] > mean) != above[index]:
                    del above[index]

    def _remelt(self) -> Script:
        request = self.plan.request
        self._held, self._remelts = [], self._remelts + 1
        if not request.remelt or self._remelts > 2 + self._chunks / _SHORTEST_LIFE:
            raise SimulationError("frozen", "the box froze")
        for _ in range(5):
            blocks = yield from self._hold(Stage(3.0, "langevin", 0.2, (3.5, 3.5)))
            if not any(Structure(self.plan.setup).is_crystal(block.frames) for block in blocks):
                break
        yield from self._hold(Stage(3.0, "langevin", 0.2, (3.5, 3.5)))
        try:
            yield from self._prepare(settling_stages(self.plan.setup, request.T))
        except SimulationError as error:
            if error.reason != "frozen":
                raise
            yield from self._remelt()

    def _tallies(self) -> list[Tally]:
        held = [[tally] for tally in self._held] or [[]] * len(self._batches)
        return [
            tally
            for batches, last in zip(self._batches, held, strict=True)
            for tally in batches.tallies + last
        ]

    def _check_phase(self, margin: float) -> None:
        tallies = self._tallies()
        if tallies:
            means = sum(tallies, NOTHING).means
            check_one_phase(
                self.plan.setup, means.density_fluctuation / margin, means.solute_fluctuation / margin
            )

    def _error_progress(self) -> float:
        """How far the run is towards its target error. It looks rarely, since each look can stop by luck."""
        too_soon = self._chunks < self._next_look or self.progress.steps < (self.plan.request.min_steps or 0)
        if too_soon or not self.plan.target_error:
            return 0.0
        try:
            estimates = self._estimator(self._tallies())
        except SimulationError:
            self._next_look = math.ceil(1.15 * self._chunks)
            return 0.0
        fluxes = () if self.plan.setup.slit else ("viscosity", "conductivity")
        ratios = {"diffusion": 1, "diffusion_solute": 1} | dict.fromkeys(fluxes, FLUX_ERROR_RATIO)
        target, worst = self.plan.target_error, 0.0
        for name in ratios.keys() & estimates.values.keys():
            (value, stderr), noise = estimates.values[name], estimates.noise[name]
            # No length of run removes the systematic part, so it may take up only half of the target.
            error = min(stderr / abs(value), math.hypot(noise, ratios[name] * target / 2))
            worst = max(worst, error / ratios[name])
        share = (target / worst) ** 2 if worst > 0 else 0.0
        self._next_look = math.ceil(self._chunks * min(max(1.1 / max(share, 0.1), 1.15), 2))
        return share

    def script(self) -> Script:
        """The orders, from the start to the stop."""
        plan, steps = self.plan, 0
        # Compile the analysis before the clock starts.
        Correlator().add(np.zeros((1, 1)))
        Structure(plan.setup).is_crystal(self.replicas[0].positions[None, :8])
        self._began = monotonic()
        yield from self._prepare(plan.stages)
        samplers: list[Sampler] = []
        while not self._stopped_by:
            if not samplers:
                if plan.chunk.thermostat.kind == "none":
                    yield from self._land_on_mean_energy()
                samplers = [Sampler(plan.setup, plan.chunk) for _ in self.replicas]
            order = plan.chunk
            if plan.steps:
                left = math.ceil((plan.steps - steps) / order.frame_every) * order.frame_every
                order = order._replace(steps=min(order.steps, left))
            blocks = yield order
            steps, self._chunks = steps + order.steps, self._chunks + 1
            self._report(0, "sampling", steps)
            if sum(self._structure.is_crystal(block.frames) for block in blocks):  # all must be seen
                samplers = []
                yield from self._remelt()
            else:
                for batches, tally in zip(self._batches, self._held, strict=False):
                    batches.add(tally)
                self._held = [
                    sampler.tally(block, order.steps) for sampler, block in zip(samplers, blocks, strict=True)
                ]
            if self._chunks % 8 == 0:
                self._check_phase(margin=1 + 4 / self._chunks)
            shares = {
                "steps": steps / (plan.steps or math.inf),
                "error": self._error_progress(),
                "time": self._time_used(),
            }
            self._report(max(shares.values()), "sampling", steps)
            self._stopped_by = next((name for name, share in shares.items() if share >= 1), "")

    def result(self, device: str) -> Transport:
        """The estimates, once the script has ended."""
        self._check_phase(margin=1)
        try:
            estimates: Estimates = self._estimator(self._tallies())
        except SimulationError as error:
            raise (
                SimulationError("frozen", "the box froze too often to sample the liquid")
                if self._remelts
                else error
            ) from None
        return Transport(
            **(dict.fromkeys((*SERIES, "diffusion_solute_box")) | estimates.values),  # type: ignore[arg-type]
            msd=estimates.msd,
            running=estimates.running,
            pair_correlation=self._structure.pair_correlation(),
            density_profile=self._structure.density_profile(),
            setup=self.plan.setup,
            steps=self.progress.steps,
            replicas=len(self.replicas),
            seed=self.plan.request.seed,
            device=device,
            stopped_by=self._stopped_by,
            remelts=self._remelts,
            stability=self._stability,
        )
