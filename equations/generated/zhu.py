"""Generated from the record and the form of zhu. Do not edit: run `python -m equations.generate`."""

from math import exp, inf, nan, pow, sqrt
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
    return 0.375 * sqrt(T) * (1.0 + pow(rho, 0.126978) * (0.68856 + 0.596103 * (rho - 1.0) / (pow(T, 0.400152 - 0.41054 * rho) + 0.539292 * (rho - 1.0)))) * (1.0 - rho * pow(T, -0.165377) / 1.029079) * exp(-0.5 * (rho * rho) / T) / (1.7724538509055159 * rho)


_kernel = Kernel("zhu", formula, calls_before_compiling=370370)


def zhu(rho: Any, T: Any, outside: Outside = "raise") -> Any:
    """Self-diffusion of the Lennard-Jones fluid, semi-empirical.

    D = 0.375 * sqrt(T) * (1.0 + pow(rho, c) * (P5 + P1 * (rho - 1.0) / (pow(T, P3 + P4 * rho) + P2 * (rho -
        1.0)))) * (1.0 - rho * pow(T, -b) / a) * exp(-0.5 * (rho * rho) / T) / (sqrt(3.141592653589793) * rho)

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
      its data (587): AARD 10.88%, largest error 89.70%

    Source: Zhu et al., from Angelis et al. (2025), Int. J. Mol. Sci., eq. 12, with the density in its last
        factor squared. That square and the constants, which are recalled, are not checked against the
        original

    >>> round(zhu(0.65, 2.4), 5)
    0.30169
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
