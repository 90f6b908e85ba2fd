"""The solver's public functions, and the choice of method."""

from collections.abc import Callable

import numpy as np

from ..checks import check_range
from .long_tube import long_tube
from .poiseuille import poiseuille_flow
from .problem import ConvergenceError, Problem, make_problem
from .refinement import LEVELS, refine
from .result import Iteration, Result

METHODS = ("auto", "kinetic", "navier-stokes", "long-tube")
SHORTEST_LONG_TUBE, LONGEST_MESH = 20, 20_000
LEAST_CONTINUUM_DELTA = 100


def check_options(problem: Problem, method: str, tolerance: float, level: int | None) -> None:
    l, delta = problem.l, problem.delta
    check_range("tolerance (the relative error of W)", tolerance, 0.002, 0.5)
    if method not in METHODS:
        raise ValueError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
    if level is not None and level not in LEVELS[1:]:
        raise ValueError(f"level must be one of {', '.join(map(str, LEVELS[1:]))}, not {level!r}")
    if method == "navier-stokes" and delta < LEAST_CONTINUUM_DELTA:
        raise ValueError(f"the navier-stokes method needs delta >= {LEAST_CONTINUUM_DELTA}, not {delta}")
    if method == "long-tube" and l < SHORTEST_LONG_TUBE:
        raise ValueError(f"the long-tube method needs l >= {SHORTEST_LONG_TUBE}, not {l}")
    if method in ("kinetic", "navier-stokes") and l > LONGEST_MESH:
        raise ValueError(f"the {method} method needs l <= {LONGEST_MESH}, not {l}")


def solve(
    p: float,
    l: float,
    delta: float,
    *,
    model: str = "shakhov",
    omega: float = 0.5,
    accommodation: float = 1.0,
    method: str = "auto",
    tolerance: float = 0.01,
    level: int | None = None,
    start: Result | None = None,
    progress: Callable[[Iteration], None] | None = None,
) -> Result:
    """Steady flow of a monatomic gas through a tube between two reservoirs at the wall's temperature.

    Args:
        p: Downstream over upstream pressure, 0 <= p < 1.
        l: Length over radius; 0 is an orifice.
        delta: Rarefaction parameter R P1 / (mu v0), from 0 to 1000.
        model: The collision model, "shakhov" or "bgk".
        omega: Viscosity goes as T**omega: 0.5 for hard spheres, 1 for Maxwell molecules.
        accommodation: The share of molecules that a wall reflects diffusely; the rest are mirrored.
        method: "kinetic", "navier-stokes" (with slip) or "long-tube". "auto" takes long-tube theory
            where its error is within half the tolerance, and the kinetic solver elsewhere.
        tolerance: The mesh is refined until the relative error of W is below this.
        level: Instead, refine exactly to this mesh: 3 (quickest), 4, 6, 8 or 12.
        start: The result of a nearby case, to start from.
        progress: Called after each iteration. An exception that it raises stops the run.

    Raises:
        ValueError: An input is out of range, or the method does not apply to it.
        ConvergenceError: No steady flow was found, or the tolerance cannot be met.
    """
    problem = make_problem(p, l, delta, model, omega, accommodation)
    check_options(problem, method, tolerance, level)
    if start is not None and not isinstance(start, Result):
        raise ValueError(f"start must be the result of an earlier solve, not {type(start).__name__}")

    if method == "long-tube" or (method == "auto" and l > SHORTEST_LONG_TUBE):
        result = long_tube(problem)
        if method == "auto" and (result.error <= tolerance / 2 * result.W or l > LONGEST_MESH):
            return result
        if method == "long-tube":
            if result.error > max(tolerance, 0.05) * result.W:
                raise ConvergenceError(
                    f"long-tube theory would be off by about {result.error / result.W:.0%}: the tube is too "
                    "short for its Reynolds number or its wall. Use the kinetic method"
                )
            return result
    return refine(problem, "kinetic" if method == "auto" else method, tolerance, level, start, progress)


def poiseuille_coefficient(delta: float, *, model: str = "shakhov", accommodation: float = 1.0) -> float:
    """G(delta) of an infinite tube, for which W = sqrt(pi) G (1 - p) / l as p nears 1.

    >>> round(poiseuille_coefficient(1, model="bgk"), 4)
    1.4583
    """
    problem = make_problem(0, 0, delta, model, 0.5, accommodation)
    return poiseuille_flow(problem.delta, problem.prandtl, problem.accommodation, np.zeros(0))[0]
