"""The tube solvers as campaigns see them."""

from simulate.campaign.solver import Row, Solver

from ..checks import one_of
from .clausing import clausing_factor
from .problem import make_problem
from .solver import check_options, poiseuille_coefficient, solve


def prepare_tube(
    *,
    delta: float,
    p: float | None = None,
    drop: float | None = None,
    l: float | None = None,
    one_plus_l: float | None = None,
    model: str = "shakhov",
    omega: float = 0.5,
    accommodation: float = 1.0,
    tolerance: float = 0.005,
    level: int = 6,
) -> Row:
    """`drop` is 1 - p. It and `one_plus_l` let a logarithmic range crowd points towards p = 1 and l = 0."""
    name, given = one_of(p=p, drop=drop)
    p = given if name == "p" else 1 - given
    name, given = one_of(l=l, one_plus_l=one_plus_l)
    l = given if name == "l" else given - 1
    problem = make_problem(p, l, delta, model, omega, accommodation)
    check_options(problem, "auto", tolerance, level)
    return {
        "p": problem.p, "l": problem.l, "delta": problem.delta, "model": model.lower(),
        "omega": problem.omega, "accommodation": problem.accommodation,
        "tolerance": float(tolerance), "level": int(level),
    }  # fmt: skip


def tube_cost(inputs: Row) -> float:
    return 0.1 * inputs["level"] ** 2 * (1 + min(inputs["l"], 100) / 100)


def run_tube(inputs: Row, seed: int, device: str) -> Row:
    result = solve(**inputs)
    return {
        "W": result.W,
        "W_error": result.error,
        "method": result.method,
        "reynolds": result.reynolds,
        "mass_residual": result.mass_residual,
        "iterations": len(result.history),
        "device": "cpu",
    }


def prepare_long_tube(*, delta: float, accommodation: float = 1.0) -> Row:
    problem = make_problem(0, 0, delta, "shakhov", 0.5, accommodation)
    return {"delta": problem.delta, "accommodation": problem.accommodation}


def run_long_tube(inputs: Row, seed: int, device: str) -> Row:
    """G is for Shakhov's model, like the rest of the data."""
    return {
        "G": poiseuille_coefficient(**inputs),
        "G_bgk": poiseuille_coefficient(**inputs, model="bgk"),
        "device": "cpu",
    }


def prepare_clausing(*, l: float) -> Row:
    return {"l": make_problem(0, l, 0, "bgk", 0.5, 1).l}


def run_clausing(inputs: Row, seed: int, device: str) -> Row:
    return {"clausing": clausing_factor(inputs["l"]), "device": "cpu"}


def small_cost(inputs: Row) -> float:
    return 0.03


TUBE = Solver("1", prepare_tube, tube_cost, run_tube)
LONG_TUBE = Solver("1", prepare_long_tube, small_cost, run_long_tube)
CLAUSING = Solver("1", prepare_clausing, small_cost, run_clausing)
