"""Generated from the record and the form of compact_conductivity. Do not edit: run `python -m equations.generate`."""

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
    return 1.171875 * sqrt(T) * exp(-0.4465 / T + 0.1095 * log(T) + 1.388 * (rho * rho) + 2.548 * rho / sqrt(T) - 0.1357 * (rho * rho * rho) * log(T) - 0.6771 * rho ** 5 / T + 19.72 * (rho * rho) * exp(-9.0 * (rho * rho)) / (T * T * T) - 26.82 * (rho * rho * rho) * exp(-9.0 * (rho * rho)) / (T * T * T)) / 1.7724538509055159


_kernel = Kernel("compact_conductivity", formula, calls_before_compiling=281690)


def compact_conductivity(rho: Any, T: Any, outside: Outside = "raise") -> Any:
    """Conductivity of the Lennard-Jones fluid, in one line.

    kappa = 1.171875 * sqrt(T) * exp(c0_2 / T + c0_ln * log(T) + c2_0 * (rho * rho) + c1_1 * rho / sqrt(T) +
        c3_ln * (rho * rho * rho) * log(T) + c5_2 * rho ** 5 / T + k2_3 * (rho * rho) * exp(-9.0 * (rho *
        rho)) / (T * T * T) + k3_3 * (rho * rho * rho) * exp(-9.0 * (rho * rho)) / (T * T * T)) /
        sqrt(3.141592653589793)

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns kappa: reduced thermal conductivity, κ σ² √(m/ε) / k

    Domain:
      rho from 0 to 1.51
      T from 0.7 to 10
      rho <= 0.93 * pow(T, 0.21) (beyond it the stable phase is the solid)
      T >= a function of rho (below it the fluid splits into two phases)
      rho <= a function of T (beyond it the fluid freezes into a solid)

    Accuracy:
      values of thermal_conductivity (in-sample) (1,176): AARD 0.70%, largest error 5.81%
      test rows (23): AARD 2.22%, largest error 5.81%

    Source: fluxforms: 8 terms chosen and fitted to follow thermal_conductivity

    >>> round(compact_conductivity(0.5, 2.9), 5)
    3.18291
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
