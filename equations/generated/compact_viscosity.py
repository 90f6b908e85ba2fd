"""Generated from the record and the form of compact_viscosity. Do not edit: run `python -m equations.generate`."""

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
        and rho >= 0.0
        and 0.99999999999 * T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and 1.00000000001 * rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
    ):
        return -inf if (
        T >= 0.7
        and T <= 10.0
        and rho <= 1.51
        and 0.99999999999 * rho <= 0.93 * pow(T, 0.21)
        and rho >= 0.0
        and 1.00000000001 * T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and 0.99999999999 * rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
    ) else nan
    return 0.3125 * sqrt(T) * exp(0.6708 - 1.128 / sqrt(T) - 0.04978 * log(T) + 1.25 * rho / T + 6.424 * (rho * rho) / sqrt(T) - 6.36 * (rho * rho * rho) / T + 3.441 * rho ** 5 / sqrt(T) ** 3 - 0.2488 * rho ** 6 / (T * T * T)) / 1.7724538509055159


_kernel = Kernel("compact_viscosity", formula, calls_before_compiling=350877)


def compact_viscosity(rho: Any, T: Any, outside: Outside = "raise") -> Any:
    """Viscosity of the Lennard-Jones fluid, in one line.

    eta = 0.3125 * sqrt(T) * exp(b0_0 + b0_1 / sqrt(T) + b0_ln * log(T) + b1_2 * rho / T + b2_1 * (rho * rho)
        / sqrt(T) + b3_2 * (rho * rho * rho) / T + b5_3 * rho ** 5 / sqrt(T) ** 3 + b6_6 * rho ** 6 / (T * T *
        T)) / sqrt(3.141592653589793)

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns eta: reduced shear viscosity, η σ² / √(mε)

    Domain:
      rho from 0 to 1.51
      T from 0.7 to 10
      rho <= 0.93 * pow(T, 0.21) (beyond it the stable phase is the solid)
      T >= a function of rho (below it the fluid splits into two phases)
      rho <= a function of T (beyond it the fluid freezes into a solid)

    Accuracy:
      values of viscosity (in-sample) (1,176): AARD 0.47%, largest error 3.44%
      test rows (23): AARD 2.18%, largest error 8.23%

    Source: fluxforms: 8 terms chosen and fitted to follow viscosity

    >>> round(compact_viscosity(0.5, 2.9), 5)
    0.71058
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
