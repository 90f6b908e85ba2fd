"""Generated from the record and the form of speedy. Do not edit: run `python -m equations.generate`."""

from math import inf, nan, sqrt
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(rho: float, T: float) -> float:
    if not (
        rho > 0.0
        and rho <= 1.53
        and T >= 0.548
        and T <= 10.0
        and 1.00000000001 * rho <= 0.08986 * T + 0.94075
        and 1.00000000001 * rho <= -0.1081 * T + 2.4025
        and 0.99999999999 * T >= min(1.25, 0.5 + 15.0 * rho, 2.2 - 2.1 * rho)
    ):
        return -inf if (
        rho > 0.0
        and rho <= 1.53
        and T >= 0.548
        and T <= 10.0
        and 0.99999999999 * rho <= 0.08986 * T + 0.94075
        and 0.99999999999 * rho <= -0.1081 * T + 2.4025
        and 1.00000000001 * T >= min(1.25, 0.5 + 15.0 * rho, 2.2 - 2.1 * rho)
    ) else nan
    return 0.375 * sqrt(T) * (1.0 + rho * rho * (0.4 - 0.83 * (rho * rho))) * (1.0 - rho / 1.09) / (1.7724538509055159 * rho)


_kernel = Kernel("speedy", formula)


def speedy(rho: Any, T: Any, outside: Outside = "raise") -> Any:
    """Self-diffusion of a dense hard-sphere fluid.

    D = 0.375 * sqrt(T) * (1.0 + rho * rho * (a - b * (rho * rho))) * (1.0 - rho / rho_0) /
        (sqrt(3.141592653589793) * rho)

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns D: reduced self-diffusion coefficient, D √(m/ε) / σ

    Domain:
      rho from 0 to 1.53
      T from 0.548 to 10
      rho <= 0.08986 * T + 0.94075 (the data end there)
      rho <= -0.1081 * T + 2.4025 (the data end there)
      T >= min(1.25, 0.5 + 15.0 * rho, 2.2 - 2.1 * rho) (below it the fluid splits into two phases)

    Accuracy:
      its data (570): AARD 37.20%, largest error 686.38%

    Source: Speedy, as printed in Angelis et al. (2025), Int. J. Mol. Sci., eq. 10

    >>> round(speedy(0.65, 2.4), 5)
    0.20779
    """
    if type(rho) in REAL and type(T) in REAL and outside in MODES:
        try:
            value = _kernel.formula(float(rho), float(T))
            if value >= 0.0 and (-inf < value < inf):
                return value
            if outside == "nan" and value != -inf:
                return nan
        except (ArithmeticError, ValueError):
            pass
    return _kernel.evaluator.evaluate((rho, T,), outside)
