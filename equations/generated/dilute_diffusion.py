"""Generated from the record and the form of dilute_diffusion. Do not edit: run `python -m equations.generate`."""

from math import exp, inf, log, nan, sqrt
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(rho: float, T: float, lambda_r: float) -> float:
    if not (
        (-inf < rho < inf)
        and rho > 0.0
        and T >= 0.3
        and T <= 400.0
        and lambda_r >= 6.5
        and lambda_r <= 50.0
    ):
        return nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    y = 12.0 / lambda_r - 1.0
    Omega_D = exp(-0.2441802274696376 + x * (3.430929035505146 + x * (-26.015752349401915 + x * (139.69478566849065 + x * (-457.6000296485654 + x * (892.0369044935736 + x * (-883.6278674027221 + 337.86382318081945 * x)))))) + y * (0.08016980884802714 + x * (1.333312037784361 + x * (-10.4813933206642 + x * (45.819279017632624 + x * (-113.74277255512578 + x * (154.78638564239006 - 83.15268952712006 * x))))) + y * (0.24612089217555883 + x * (-1.3737339525774421 + x * (3.9197478703154984 + x * (-4.5852572246484256 + x * (-2.9420293454010427 + 6.517213643800345 * x)))) + y * (-0.022282536418527208 + 0.03196717764565633 * x))) + z * (0.250104951566519 + 0.25934553393347504 * y))
    return 0.375 * s / (1.7724538509055159 * Omega_D * rho)


def at_defaults(rho: float, T: float) -> float:
    if not (
        (-inf < rho < inf)
        and rho > 0.0
        and T >= 0.3
        and T <= 400.0
    ):
        return nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    Omega_D = exp(-0.2441802274696376 + x * (3.430929035505146 + x * (-26.015752349401915 + x * (139.69478566849065 + x * (-457.6000296485654 + x * (892.0369044935736 + x * (-883.6278674027221 + 337.86382318081945 * x)))))) + z * 0.250104951566519)
    return 0.375 * s / (1.7724538509055159 * Omega_D * rho)


_kernel = Kernel("dilute_diffusion", formula, at_defaults, calls_before_compiling=170940)


def dilute_diffusion(rho: Any, T: Any, lambda_r: Any = 12, outside: Outside = "raise") -> Any:
    """Self-diffusion of the dilute Mie gas.

    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    y = 12.0 / lambda_r - 1.0
    Omega_D = exp(oD_00 + x * (oD_01 + x * (oD_02 + x * (oD_03 + x * (oD_04 + x * (oD_05 + x * (oD_06 + oD_07
        * x)))))) + y * (oD_10 + x * (oD_11 + x * (oD_12 + x * (oD_13 + x * (oD_14 + x * (oD_15 + oD_16 *
        x))))) + y * (oD_20 + x * (oD_21 + x * (oD_22 + x * (oD_23 + x * (oD_24 + oD_25 * x)))) + y * (oD_30 +
        oD_31 * x))) + z * (nD_0 + nD_1 * y))
    D = 0.375 * s / (sqrt(3.141592653589793) * Omega_D * rho)

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    lambda_r: repulsive exponent of the Mie (λr, 6) potential
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns D: reduced self-diffusion coefficient, D √(m/ε) / σ

    Domain:
      rho from 0 to inf
      T from 0.3 to 400
      lambda_r from 6.5 to 50

    Accuracy:
      test rows (200): AARD 0.04%, largest error 0.14%

    Source: fluxforms: Chapman–Enskog theory (Kihara's second order) with Mie collision integrals by
        quadrature

    >>> round(dilute_diffusion(0.01, 12.0, 12.0), 5)
    102.57495
    """
    if type(rho) in REAL and type(T) in REAL and type(lambda_r) in REAL and outside in MODES:
        try:
            value = _kernel.at_defaults(float(rho), float(T)) if lambda_r == 12 else _kernel.formula(float(rho), float(T), float(lambda_r))
            if value >= 0.0 and (-inf < value < inf):
                return value
            if outside == "nan" and value != -inf:
                return nan
        except (ArithmeticError, ValueError):
            pass
    return _kernel.evaluator.evaluate((rho, T, lambda_r,), outside)
