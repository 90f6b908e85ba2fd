"""Generated from the record and the form of dilute_diffusion. Do not edit: run `python -m equations.generate`."""

from itertools import count
from math import exp, inf, log, nan, sqrt
from typing import Any

from equations.dispatch import MODES, REAL, Outside, compile_scalars, evaluate

_calls_left = count(170940, -1).__next__


def formula(rho: float, T: float, lambda_r: float) -> float:
    if not _calls_left():
        compile_scalars("dilute_diffusion")
    if not (
        rho < inf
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
    Omega_D = exp(-0.24418022932647868 + x * (3.430929051730072 + x * (-26.01575246608089 + x * (139.69478623238118 + x * (-457.6000313480201 + x * (892.0369075531638 + x * (-883.6278703983103 + 337.8638244024605 * x)))))) + y * (0.08016980897780858 + x * (1.3333120348548744 + x * (-10.481393293040794 + x * (45.81927888876571 + x * (-113.7427722400103 + x * (154.78638525821862 - 83.15268934320093 * x))))) + y * (0.24612089231916934 + x * (-1.3737339558791826 + x * (3.9197478962161743 + x * (-4.585257315762861 + x * (-2.942029198048062 + 6.517213555276639 * x)))) + y * (-0.022282536387635166 + 0.03196717753511174 * x))) + z * (0.25010495114122366 + 0.2593455339440961 * y))
    return 0.375 * s / (1.7724538509055159 * Omega_D * rho)


def at_defaults(rho: float, T: float) -> float:
    if not _calls_left():
        compile_scalars("dilute_diffusion")
    if not (
        rho < inf
        and rho > 0.0
        and T >= 0.3
        and T <= 400.0
    ):
        return nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    Omega_D = exp(-0.24418022932647868 + x * (3.430929051730072 + x * (-26.01575246608089 + x * (139.69478623238118 + x * (-457.6000313480201 + x * (892.0369075531638 + x * (-883.6278703983103 + 337.8638244024605 * x)))))) + z * 0.25010495114122366)
    return 0.375 * s / (1.7724538509055159 * Omega_D * rho)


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
            value = at_defaults(float(rho), float(T)) if lambda_r == 12 else formula(float(rho), float(T), float(lambda_r))
            if 0.0 <= value < inf:
                return value
            if outside == "nan":
                return nan
        except (ArithmeticError, ValueError):
            pass
    return evaluate("dilute_diffusion", (rho, T, lambda_r,), outside)
