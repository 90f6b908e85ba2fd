"""What a search is asked to do."""

import importlib.util
import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from equations.model.tree import Floats
from fitting.search.refine import Loss

Engine = Literal["operon", "stepwise", "pysr"]

OPERATORS = ("pow", "exp", "log", "sqrt", "square")  # besides + − × ÷
# Sofos et al.'s further operators, as formulas in their arguments.
CUSTOM_OPERATORS = {
    "cube": "a^3",
    "lin": "1 - a",
    "ln1": "log(abs(a + 1))",
    "ln2": "log(abs((a - 1) / 100 + 1))",
    "exp1": "(1 - a) * exp(-b)",
}
MAX_COMPLEXITY = 100
MAX_RUNS = 1000
_MOST_TERMS = 12


def default_engine() -> Engine:
    return "operon" if importlib.util.find_spec("pyoperon") else "stepwise"


class Asymptote(NamedTuple):
    """As `input` goes to `at`, which may be infinite, the result goes to the formula `value`."""

    input: str
    at: float
    value: str


@dataclass(frozen=True)
class Settings:
    """A search lasts about `seconds`, shared among `runs` seeds; with `generations` it is repeatable instead.

    `max_constants` counts the fitted numbers, but not exact ones such as the 2 of a square.
    `known` is a formula, a shipped equation or a record, and the search is for the factor on it.
    With `threshold`, the simplest form whose relative error stays below it on every row is chosen.
    `split` names an input and the values at which one form hands over to the next.
    `nesting_limit` caps the complexity of a function's argument and keeps a function out of itself.
    `python` is the command that starts an interpreter with PySR.
    """

    seconds: float = 60.0
    runs: int | None = None
    generations: int | None = None
    seed: int = 0
    max_complexity: int = 30
    max_constants: int | None = None
    loss: Loss = "relative"
    threshold: float | None = None
    known: str | None = None
    limits: tuple[Asymptote, ...] = ()
    increasing: tuple[str, ...] = ()
    decreasing: tuple[str, ...] = ()
    split: tuple[str, tuple[float, ...]] | None = None
    operators: tuple[str, ...] = OPERATORS
    engine: Engine = field(default_factory=default_engine)
    nesting_limit: int | None = None
    python: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in ("seconds", "runs", "generations", "max_constants", "threshold", "nesting_limit"):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                raise ValueError(f"{name} must be a positive number, not {value}")
        if self.run_count > MAX_RUNS:
            raise ValueError(f"a search makes at most {MAX_RUNS:,} runs")
        if self.runs and self.runs > self.seconds and not self.generations:
            raise ValueError(
                f"a run takes a second or more: {self.runs} do not fit in {self.seconds:g} seconds"
            )
        if not 0 <= self.seed < 2**31:
            raise ValueError(f"the seed must lie between 0 and {2**31 - 1}, not {self.seed}")
        if not 3 <= self.max_complexity <= MAX_COMPLEXITY:
            raise ValueError(f"the complexity limit must be 3 to {MAX_COMPLEXITY}, not {self.max_complexity}")
        for kind, given, allowed in (
            ("loss", [self.loss], get_args(Loss)),
            ("engine", [self.engine], get_args(Engine)),
            ("operator", self.operators, (*OPERATORS, *CUSTOM_OPERATORS)),
        ):
            if unknown := [name for name in given if name not in allowed]:
                raise ValueError(f"the {kind} {unknown[0]!r} is not one of {', '.join(allowed)}")
        pysr_only = [f"the operator {name}" for name in self.operators if name in CUSTOM_OPERATORS]
        pysr_only += ["a nesting limit"] * bool(self.nesting_limit) + ["another Python"] * bool(self.python)
        if pysr_only and self.engine != "pysr":
            raise ValueError(
                f"the engine {self.engine} does not support {pysr_only[0]}: choose the engine pysr"
            )

    @property
    def most_terms(self) -> int:
        """Of a sum. Each takes a constant, and at the least a sign, a product and an input besides."""
        return max(1, min(self.max_complexity // 4, self.max_constants or _MOST_TERMS))

    @property
    def run_count(self) -> int:
        """More time buys both more runs and longer ones. PySR needs longer to get anywhere."""
        return self.runs or max(1, round(math.sqrt(self.seconds / (16 if self.engine == "pysr" else 1))))


class Job(NamedTuple):
    """One run of an engine, on inputs that it calls x0, x1, …"""

    inputs: Floats
    target: Floats
    seed: int
