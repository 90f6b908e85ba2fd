"""Generated from the record and the form of angelis_fluid. Do not edit: run `python -m equations.generate`."""

from itertools import count
from math import inf, nan, pow
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside, compile_scalars, evaluate

CHOICES = {'carbon disulfide': 0.0, 'cyclohexane': 1.0, 'ethane': 2.0, 'n-hexane': 3.0, 'n-heptane': 4.0, 'n-octane': 5.0, 'n-nonane': 6.0, 'n-decane': 7.0, 'toluene': 8.0}

_calls_left = count(112359, -1).__next__


def formula(rho: float, T: float, fluid: float) -> float:
    if not _calls_left():
        compile_scalars("angelis_fluid")
    if not (
        fluid > -inf
        and fluid < inf
        and (not fluid == 0.0 or (rho >= 0.785 and rho <= 0.932 and T >= 0.712 and T <= 0.832 and rho >= -0.2581 * T + 0.99987 and rho <= -1.315 * T + 1.9665))
        and (not fluid == 1.0 or (rho >= 0.719 and rho <= 1.1 and T >= 1.25 and T <= 2.25 and rho <= -0.1117 * T + 1.258 and rho >= -1.256 * T + 2.5729 and rho >= 0.1159 * T + 0.5254))
        and (not fluid == 2.0 or (rho >= 0.449 and rho <= 0.853 and T >= 0.724 and T <= 1.43 and rho <= -2.402 * T + 3.9687 and rho >= -7.064 * T + 5.9659 and rho >= -0.2418 * T + 0.68759))
        and (not fluid == 3.0 or (rho >= 0.308 and rho <= 0.878 and T >= 0.516 and T <= 1.17 and rho >= -0.2731 * T + 0.62731 and rho <= -0.4856 * T + 1.264 and rho <= 6.973 * T - 3.1139 and rho <= -8.883 * T + 10.701))
        and (not fluid == 4.0 or (rho >= 0.738 and rho <= 0.937 and T >= 0.543 and T <= 0.993 and rho <= -2.53 * T + 3.2493 and rho >= -4.63 * T + 3.4122))
        and (not fluid == 5.0 or (rho >= 0.735 and rho <= 0.912 and T >= 0.504 and T <= 0.867 and rho <= -1.505 * T + 2.0533 and rho >= -0.7489 * T + 1.2238 and rho >= -0.1142 * T + 0.83299 and rho <= -0.3504 * T + 1.1449))
        and (not fluid == 6.0 or (rho >= 0.714 and rho <= 0.931 and T >= 0.519 and T <= 0.92 and rho >= -1.025 * T + 1.4075 and rho <= -1.703 * T + 2.3331 and rho >= 0.1054 * T + 0.63954))
        and (not fluid == 7.0 or (rho >= 0.687 and rho <= 0.967 and T >= 0.623 and T <= 1.19 and rho >= -0.3057 * T + 0.95046 and rho <= 5.289 * T - 2.5354 and rho >= 0.1519 * T + 0.53999))
        and (not fluid == 8.0 or (rho >= 0.687 and rho <= 1.01 and T >= 0.628 and T <= 1.41 and rho <= -1.215 * T + 2.5024 and rho <= 7.331 * T - 3.8988 and rho >= -0.01516 * T + 0.70874 and rho <= -0.04748 * T + 1.0422))
    ):
        return nan
    alpha1 = (12.83 if fluid == 0.0 else 13.05 if fluid == 1.0 else 22.59 if fluid == 2.0 else 23.81 if fluid == 3.0 else 12.63 if fluid == 4.0 else 9.34 if fluid == 5.0 else 11.11 if fluid == 6.0 else 18.84 if fluid == 7.0 else 12.37)
    alpha2 = (0.63 if fluid == 0.0 else 0.82 if fluid == 1.0 else 0.91 if fluid == 2.0 else 1.26 if fluid == 3.0 else 0.68 if fluid == 4.0 else 0.78 if fluid == 5.0 else 0.74 if fluid == 6.0 else 0.55 if fluid == 7.0 else 0.79)
    alpha3 = (2.58 if fluid == 0.0 else 2.59 if fluid == 1.0 else 1.38 if fluid == 2.0 else 1.19 if fluid == 3.0 else 2.62 if fluid == 4.0 else 3.17 if fluid == 5.0 else 2.84 if fluid == 6.0 else 1.95 if fluid == 7.0 else 2.55)
    alpha4 = (9.507 if fluid == 0.0 else 10.91 if fluid == 1.0 else 15.605 if fluid == 2.0 else 12.14 if fluid == 3.0 else 9.32 if fluid == 4.0 else 6.05 if fluid == 5.0 else 7.72 if fluid == 6.0 else 15.605 if fluid == 7.0 else 8.731)
    D_printed = alpha1 * pow(T, alpha2) * pow(rho, -alpha3) - alpha4
    return 0.004888828050139821 * D_printed


def angelis_fluid(rho: Any, T: Any, fluid: Any, outside: Outside = "raise") -> Any:
    """Self-diffusion of nine coarse-grained liquids, one fit per fluid.

    The formula, with 36 coefficients: catalog['angelis_fluid'].latex

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    fluid: one of the paper's nine fluids
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns D: reduced self-diffusion coefficient, D √(m/ε) / σ

    Domain:
      rho from 0.308 to 1.1
      T from 0.504 to 2.25
      fluid: carbon disulfide, cyclohexane, ethane, n-hexane, n-heptane, n-octane, n-nonane, n-decane,
        toluene; each has its own limits

    Accuracy:
      its data (382): AARD 8.77%, largest error 634.02%

    Source: Angelis et al. (2025), Int. J. Mol. Sci., eq. 3 and Table 1

    >>> round(angelis_fluid(0.85, 0.81, 'n-heptane'), 5)
    0.03634
    """
    if type(rho) in REAL and type(T) in REAL and type(fluid) is str and fluid in CHOICES and outside in MODES:
        try:
            value = formula(float(rho), float(T), CHOICES[fluid])
            if 0.0 <= value < inf:
                return value
            if outside == "nan":
                return nan
        except (ArithmeticError, ValueError):
            pass
    return evaluate("angelis_fluid", (rho, T, fluid,), outside)
