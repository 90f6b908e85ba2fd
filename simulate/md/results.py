"""What a run returns, or raises."""

from dataclasses import dataclass
from typing import NamedTuple

from .backend import Array, Setup


class SimulationError(RuntimeError):
    """The run has no transport coefficient to give.

    `reason` is "frozen", "never melted", "two-phase", "blew up", "leaked" or "not diffusive".
    """

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.steps = 0  # production steps per replica when it stopped

    def __str__(self) -> str:
        return str(self.args[1])


class Measured(NamedTuple):
    """A value and its standard error."""

    value: float
    stderr: float

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        return f"{self.value:.5g} ± {self.stderr:.2g}"


class Curve(NamedTuple):
    """y against x. For a running integral, `window` is the range of x over which it was averaged."""

    x: Array
    y: Array
    window: tuple[float, float] | None = None


@dataclass(frozen=True)
class Transport:
    """Properties in reduced units; what does not apply is None. In a slit, D is along the walls.

    `diffusion`, `diffusion_solute`, `viscosity` and `conductivity` are those of an infinite system and a
    vanishing time step, and their errors include what those corrections may miss.
    """

    diffusion: Measured  # in a mixture, the solvent's
    diffusion_box: Measured  # as measured in the periodic box
    diffusion_green_kubo: Measured | None  # in the box too, from the velocities; needs green_kubo=True
    diffusion_solute: Measured | None
    diffusion_solute_box: Measured | None
    viscosity: Measured  # in a slit, for shear within the plane of the walls
    conductivity: Measured | None  # of one species in bulk
    wall_friction: Measured | None  # in a slit: force per wall area and sliding speed
    pressure: Measured  # in a slit, along the walls
    energy: Measured  # potential, per particle, not shifted
    temperature: Measured
    density_fluctuation: Measured  # S(k) at the box's longest wave
    msd: Curve  # mean squared displacement against time
    running: dict[str, Curve]  # running integrals against time, by the name of their property; not corrected
    pair_correlation: Curve | None
    density_profile: Curve | None
    setup: Setup
    steps: int  # production steps per replica
    replicas: int
    seed: int
    device: str
    stopped_by: str  # "steps", "error" or "time"
    remelts: int
    stability: str  # "stable", "metastable: " and how, or "unknown" in a slit or a mixture

    @property
    def metastable(self) -> bool:
        """Whether a real sample in this state would, in time, boil, condense or freeze."""
        return self.stability.startswith("metastable")


class Progress(NamedTuple):
    """Passed to a `progress` callback a few times a second."""

    fraction: float  # 0 to 1, never falling
    stage: str  # "equilibrating" or "sampling"
    steps: int  # production steps per replica so far
