"""Generated from the record and the form of angelis_fluid. Do not edit: run `python -m equations.generate`."""

from math import inf, nan, pow
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel

CHOICES = {'carbon disulfide': 0.0, 'cyclohexane': 1.0, 'ethane': 2.0, 'n-hexane': 3.0, 'n-heptane': 4.0, 'n-octane': 5.0, 'n-nonane': 6.0, 'n-decane': 7.0, 'toluene': 8.0}


def formula(rho: float, T: float, fluid: float) -> float:
    if not (
        (fluid == 0.0 or fluid == 1.0 or fluid == 2.0 or fluid == 3.0 or fluid == 4.0 or fluid == 5.0 or fluid == 6.0 or fluid == 7.0 or fluid == 8.0)
        and (fluid != 0.0 or rho >= 0.785)
        and (fluid != 0.0 or rho <= 0.932)
        and (fluid != 0.0 or T >= 0.712)
        and (fluid != 0.0 or T <= 0.832)
        and (fluid != 0.0 or 0.99999999999 * rho >= -0.2581 * T + 0.99987)
        and (fluid != 0.0 or 1.00000000001 * rho <= -1.315 * T + 1.9665)
        and (fluid != 1.0 or rho >= 0.719)
        and (fluid != 1.0 or rho <= 1.1)
        and (fluid != 1.0 or T >= 1.25)
        and (fluid != 1.0 or T <= 2.25)
        and (fluid != 1.0 or 1.00000000001 * rho <= -0.1117 * T + 1.258)
        and (fluid != 1.0 or 0.99999999999 * rho >= -1.256 * T + 2.5729)
        and (fluid != 1.0 or 0.99999999999 * rho >= 0.1159 * T + 0.5254)
        and (fluid != 2.0 or rho >= 0.449)
        and (fluid != 2.0 or rho <= 0.853)
        and (fluid != 2.0 or T >= 0.724)
        and (fluid != 2.0 or T <= 1.43)
        and (fluid != 2.0 or 1.00000000001 * rho <= -2.402 * T + 3.9687)
        and (fluid != 2.0 or 0.99999999999 * rho >= -7.064 * T + 5.9659)
        and (fluid != 2.0 or 0.99999999999 * rho >= -0.2418 * T + 0.68759)
        and (fluid != 3.0 or rho >= 0.308)
        and (fluid != 3.0 or rho <= 0.878)
        and (fluid != 3.0 or T >= 0.516)
        and (fluid != 3.0 or T <= 1.17)
        and (fluid != 3.0 or 0.99999999999 * rho >= -0.2731 * T + 0.62731)
        and (fluid != 3.0 or 1.00000000001 * rho <= -0.4856 * T + 1.264)
        and (fluid != 3.0 or 1.00000000001 * rho <= 6.973 * T - 3.1139)
        and (fluid != 3.0 or 1.00000000001 * rho <= -8.883 * T + 10.701)
        and (fluid != 4.0 or rho >= 0.738)
        and (fluid != 4.0 or rho <= 0.937)
        and (fluid != 4.0 or T >= 0.543)
        and (fluid != 4.0 or T <= 0.993)
        and (fluid != 4.0 or 1.00000000001 * rho <= -2.53 * T + 3.2493)
        and (fluid != 4.0 or 0.99999999999 * rho >= -4.63 * T + 3.4122)
        and (fluid != 5.0 or rho >= 0.735)
        and (fluid != 5.0 or rho <= 0.912)
        and (fluid != 5.0 or T >= 0.504)
        and (fluid != 5.0 or T <= 0.867)
        and (fluid != 5.0 or 1.00000000001 * rho <= -1.505 * T + 2.0533)
        and (fluid != 5.0 or 0.99999999999 * rho >= -0.7489 * T + 1.2238)
        and (fluid != 5.0 or 0.99999999999 * rho >= -0.1142 * T + 0.83299)
        and (fluid != 5.0 or 1.00000000001 * rho <= -0.3504 * T + 1.1449)
        and (fluid != 6.0 or rho >= 0.714)
        and (fluid != 6.0 or rho <= 0.931)
        and (fluid != 6.0 or T >= 0.519)
        and (fluid != 6.0 or T <= 0.92)
        and (fluid != 6.0 or 0.99999999999 * rho >= -1.025 * T + 1.4075)
        and (fluid != 6.0 or 1.00000000001 * rho <= -1.703 * T + 2.3331)
        and (fluid != 6.0 or 0.99999999999 * rho >= 0.1054 * T + 0.63954)
        and (fluid != 7.0 or rho >= 0.687)
        and (fluid != 7.0 or rho <= 0.967)
        and (fluid != 7.0 or T >= 0.623)
        and (fluid != 7.0 or T <= 1.19)
        and (fluid != 7.0 or 0.99999999999 * rho >= -0.3057 * T + 0.95046)
        and (fluid != 7.0 or 1.00000000001 * rho <= 5.289 * T - 2.5354)
        and (fluid != 7.0 or 0.99999999999 * rho >= 0.1519 * T + 0.53999)
        and (fluid != 8.0 or rho >= 0.687)
        and (fluid != 8.0 or rho <= 1.01)
        and (fluid != 8.0 or T >= 0.628)
        and (fluid != 8.0 or T <= 1.41)
        and (fluid != 8.0 or 1.00000000001 * rho <= -1.215 * T + 2.5024)
        and (fluid != 8.0 or 1.00000000001 * rho <= 7.331 * T - 3.8988)
        and (fluid != 8.0 or 0.99999999999 * rho >= -0.01516 * T + 0.70874)
        and (fluid != 8.0 or 1.00000000001 * rho <= -0.04748 * T + 1.0422)
    ):
        return -inf if (
        (fluid == 0.0 or fluid == 1.0 or fluid == 2.0 or fluid == 3.0 or fluid == 4.0 or fluid == 5.0 or fluid == 6.0 or fluid == 7.0 or fluid == 8.0)
        and (fluid != 0.0 or rho >= 0.785)
        and (fluid != 0.0 or rho <= 0.932)
        and (fluid != 0.0 or T >= 0.712)
        and (fluid != 0.0 or T <= 0.832)
        and (fluid != 0.0 or 1.00000000001 * rho >= -0.2581 * T + 0.99987)
        and (fluid != 0.0 or 0.99999999999 * rho <= -1.315 * T + 1.9665)
        and (fluid != 1.0 or rho >= 0.719)
        and (fluid != 1.0 or rho <= 1.1)
        and (fluid != 1.0 or T >= 1.25)
        and (fluid != 1.0 or T <= 2.25)
        and (fluid != 1.0 or 0.99999999999 * rho <= -0.1117 * T + 1.258)
        and (fluid != 1.0 or 1.00000000001 * rho >= -1.256 * T + 2.5729)
        and (fluid != 1.0 or 1.00000000001 * rho >= 0.1159 * T + 0.5254)
        and (fluid != 2.0 or rho >= 0.449)
        and (fluid != 2.0 or rho <= 0.853)
        and (fluid != 2.0 or T >= 0.724)
        and (fluid != 2.0 or T <= 1.43)
        and (fluid != 2.0 or 0.99999999999 * rho <= -2.402 * T + 3.9687)
        and (fluid != 2.0 or 1.00000000001 * rho >= -7.064 * T + 5.9659)
        and (fluid != 2.0 or 1.00000000001 * rho >= -0.2418 * T + 0.68759)
        and (fluid != 3.0 or rho >= 0.308)
        and (fluid != 3.0 or rho <= 0.878)
        and (fluid != 3.0 or T >= 0.516)
        and (fluid != 3.0 or T <= 1.17)
        and (fluid != 3.0 or 1.00000000001 * rho >= -0.2731 * T + 0.62731)
        and (fluid != 3.0 or 0.99999999999 * rho <= -0.4856 * T + 1.264)
        and (fluid != 3.0 or 0.99999999999 * rho <= 6.973 * T - 3.1139)
        and (fluid != 3.0 or 0.99999999999 * rho <= -8.883 * T + 10.701)
        and (fluid != 4.0 or rho >= 0.738)
        and (fluid != 4.0 or rho <= 0.937)
        and (fluid != 4.0 or T >= 0.543)
        and (fluid != 4.0 or T <= 0.993)
        and (fluid != 4.0 or 0.99999999999 * rho <= -2.53 * T + 3.2493)
        and (fluid != 4.0 or 1.00000000001 * rho >= -4.63 * T + 3.4122)
        and (fluid != 5.0 or rho >= 0.735)
        and (fluid != 5.0 or rho <= 0.912)
        and (fluid != 5.0 or T >= 0.504)
        and (fluid != 5.0 or T <= 0.867)
        and (fluid != 5.0 or 0.99999999999 * rho <= -1.505 * T + 2.0533)
        and (fluid != 5.0 or 1.00000000001 * rho >= -0.7489 * T + 1.2238)
        and (fluid != 5.0 or 1.00000000001 * rho >= -0.1142 * T + 0.83299)
        and (fluid != 5.0 or 0.99999999999 * rho <= -0.3504 * T + 1.1449)
        and (fluid != 6.0 or rho >= 0.714)
        and (fluid != 6.0 or rho <= 0.931)
        and (fluid != 6.0 or T >= 0.519)
        and (fluid != 6.0 or T <= 0.92)
        and (fluid != 6.0 or 1.00000000001 * rho >= -1.025 * T + 1.4075)
        and (fluid != 6.0 or 0.99999999999 * rho <= -1.703 * T + 2.3331)
        and (fluid != 6.0 or 1.00000000001 * rho >= 0.1054 * T + 0.63954)
        and (fluid != 7.0 or rho >= 0.687)
        and (fluid != 7.0 or rho <= 0.967)
        and (fluid != 7.0 or T >= 0.623)
        and (fluid != 7.0 or T <= 1.19)
        and (fluid != 7.0 or 1.00000000001 * rho >= -0.3057 * T + 0.95046)
        and (fluid != 7.0 or 0.99999999999 * rho <= 5.289 * T - 2.5354)
        and (fluid != 7.0 or 1.00000000001 * rho >= 0.1519 * T + 0.53999)
        and (fluid != 8.0 or rho >= 0.687)
        and (fluid != 8.0 or rho <= 1.01)
        and (fluid != 8.0 or T >= 0.628)
        and (fluid != 8.0 or T <= 1.41)
        and (fluid != 8.0 or 0.99999999999 * rho <= -1.215 * T + 2.5024)
        and (fluid != 8.0 or 0.99999999999 * rho <= 7.331 * T - 3.8988)
        and (fluid != 8.0 or 1.00000000001 * rho >= -0.01516 * T + 0.70874)
        and (fluid != 8.0 or 0.99999999999 * rho <= -0.04748 * T + 1.0422)
    ) else nan
    alpha1 = (12.83 if fluid == 0.0 else (13.05 if fluid == 1.0 else (22.59 if fluid == 2.0 else (23.81 if fluid == 3.0 else (12.63 if fluid == 4.0 else (9.34 if fluid == 5.0 else (11.11 if fluid == 6.0 else (18.84 if fluid == 7.0 else 12.37))))))))
    alpha2 = (0.63 if fluid == 0.0 else (0.82 if fluid == 1.0 else (0.91 if fluid == 2.0 else (1.26 if fluid == 3.0 else (0.68 if fluid == 4.0 else (0.78 if fluid == 5.0 else (0.74 if fluid == 6.0 else (0.55 if fluid == 7.0 else 0.79))))))))
    alpha3 = (2.58 if fluid == 0.0 else (2.59 if fluid == 1.0 else (1.38 if fluid == 2.0 else (1.19 if fluid == 3.0 else (2.62 if fluid == 4.0 else (3.17 if fluid == 5.0 else (2.84 if fluid == 6.0 else (1.95 if fluid == 7.0 else 2.55))))))))
    alpha4 = (9.507 if fluid == 0.0 else (10.91 if fluid == 1.0 else (15.605 if fluid == 2.0 else (12.14 if fluid == 3.0 else (9.32 if fluid == 4.0 else (6.05 if fluid == 5.0 else (7.72 if fluid == 6.0 else (15.605 if fluid == 7.0 else 8.731))))))))
    D_printed = alpha1 * pow(T, alpha2) * pow(rho, -alpha3) - alpha4
    return 0.004888828050139821 * D_printed


_kernel = Kernel("angelis_fluid", formula, calls_before_compiling=112359)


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
            value = _kernel.formula(float(rho), float(T), CHOICES[fluid])
            if value >= 0.0 and (-inf < value < inf):
                return value
            if outside == "nan" and value != -inf:
                return nan
        except (ArithmeticError, ValueError):
            pass
    return _kernel.evaluator.evaluate((rho, T, fluid,), outside)
