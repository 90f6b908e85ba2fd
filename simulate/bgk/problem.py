"""The inputs of one flow, in the solver's units.

Lengths are in tube radii, speeds in the most probable molecular speed at the wall temperature, and
density, pressure and temperature in their upstream values. The momentum flux of gas at rest is P / 2.
"""

from typing import NamedTuple

from ..checks import check_range

PRANDTL = {"shakhov": 2 / 3, "bgk": 1.0}

# Columns of a state array. Logarithms keep pressure and temperature positive in a jet into vacuum.
LOG_P, U_Z, U_R, LOG_T = range(4)
# Columns of a flux or a residual.
MASS, MOMENTUM_Z, MOMENTUM_R, ENERGY = range(4)


class Problem(NamedTuple):
    """A tuple of floats, so that compiled kernels take it as it is."""

    p: float
    l: float
    delta: float
    prandtl: float
    omega: float
    accommodation: float


def make_problem(p: float, l: float, delta: float, model: str, omega: float, accommodation: float) -> Problem:
    """Check a user's inputs."""
    if not isinstance(model, str) or model.lower() not in PRANDTL:
        raise ValueError(f"model must be {' or '.join(PRANDTL)}, not {model!r}")
    problem = Problem(
        check_range("p (downstream over upstream pressure)", p, 0, 1),
        check_range("l (length over radius)", l, 0, 1e9),
        check_range("delta (the rarefaction parameter)", delta, 0, 1000),
        PRANDTL[model.lower()],
        check_range("omega (the viscosity exponent)", omega, 0.5, 1),
        check_range("accommodation (the diffusely reflected share)", accommodation, 0.1, 1),
    )
    if problem.p == 1:
        raise ValueError("p (downstream over upstream pressure) must be below 1: nothing flows at 1")
    return problem


class ConvergenceError(RuntimeError):
    """The iteration did not reach a steady flow."""
