"""Generated from the record and the form of papastamatiou. Do not edit: run `python -m equations.generate`."""

from math import inf, nan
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
    return T * 0.0705 / rho


_kernel = Kernel("papastamatiou", formula)


def papastamatiou(rho: Any, T: Any, outside: Outside = "raise") -> Any:
    """Self-diffusion of the Lennard-Jones fluid, proportional to T / rho.

    D = T * a / rho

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
      its data (590): AARD 52.00%, largest error 641.80%

    Source: Papastamatiou et al., as printed in Angelis et al. (2025), Int. J. Mol. Sci., eq. 13, which gives
        no constant: it is fitted here to Lennard-Jones simulations

    >>> round(papastamatiou(0.65, 2.4), 5)
    0.26031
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
