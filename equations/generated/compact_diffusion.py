"""Generated from the record and the form of compact_diffusion. Do not edit: run `python -m equations.generate`."""

from math import exp, inf, log, nan, pow, sqrt
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(rho: float, T: float) -> float:
    if not (
        T >= 0.7
        and T <= 10.0
        and rho <= 1.51
        and 1.00000000001 * rho <= 0.93 * pow(T, 0.21)
        and rho > 0.0
        and 0.99999999999 * T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and 1.00000000001 * rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
    ):
        return -inf if (
        T >= 0.7
        and T <= 10.0
        and rho <= 1.51
        and 0.99999999999 * rho <= 0.93 * pow(T, 0.21)
        and rho > 0.0
        and 1.00000000001 * T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and 0.99999999999 * rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
    ) else nan
    return 0.375 * sqrt(T) * exp(-0.3593 / T + 0.1497 * log(T) + T * -0.003359 * rho ** 4 - 0.3083 * rho * log(T) + 0.3818 * (rho * rho) / (T * T) + 0.3019 * (rho * rho) * log(T) - 2.093 * (rho * rho * rho) / sqrt(T) - 0.4439 * rho ** 7 / sqrt(T) ** 5) / (1.7724538509055159 * rho)


_kernel = Kernel("compact_diffusion", formula, calls_before_compiling=317460)


def compact_diffusion(rho: Any, T: Any, outside: Outside = "raise") -> Any:
    """Self-diffusion of the Lennard-Jones fluid, in one line.

    D = 0.375 * sqrt(T) * exp(a0_2 / T + a0_ln * log(T) + T * a4_m2 * rho ** 4 + a1_ln * rho * log(T) + a2_4 *
        (rho * rho) / (T * T) + a2_ln * (rho * rho) * log(T) + a3_1 * (rho * rho * rho) / sqrt(T) + a7_5 * rho
        ** 7 / sqrt(T) ** 5) / (sqrt(3.141592653589793) * rho)

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns D: reduced self-diffusion coefficient, D √(m/ε) / σ

    Domain:
      rho from 0 to 1.51
      T from 0.7 to 10
      rho <= 0.93 * pow(T, 0.21) (beyond it the stable phase is the solid)
      T >= a function of rho (below it the fluid splits into two phases)
      rho <= a function of T (beyond it the fluid freezes into a solid)

    Accuracy:
      values of diffusion_bulk (in-sample) (1,176): AARD 0.57%, largest error 4.04%
      test rows (23): AARD 0.52%, largest error 2.03%

    Source: fluxforms: 8 terms chosen and fitted to follow diffusion_bulk

    >>> round(compact_diffusion(0.5, 2.9), 5)
    0.59506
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
