"""Generated from the record and the form of dilute_conductivity. Do not edit: run `python -m equations.generate`."""

from itertools import count
from math import exp, inf, log, nan, sqrt
from typing import Any

from equations.dispatch import MODES, REAL, Outside, compile_scalars, evaluate

_calls_left = count(172413, -1).__next__


def formula(T: float, lambda_r: float) -> float:
    if not _calls_left():
        compile_scalars("dilute_conductivity")
    if not (
        T >= 0.3
        and T <= 400.0
        and lambda_r >= 6.5
        and lambda_r <= 50.0
    ):
        return nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    y = 12.0 / lambda_r - 1.0
    Omega_K = exp(-0.4207558416398636 + x * (6.2800610774981145 + x * (-50.1480623205249 + x * (270.521276818677 + x * (-894.275412825757 + x * (1738.803553988386 + x * (-1739.5660334569889 + 682.2383934833248 * x)))))) + y * (-0.001138513720472072 + x * (2.7181677017698256 + x * (-20.887825851887158 + x * (91.63476853299302 + x * (-228.8483982700569 + x * (303.0659012480157 - 158.53088963371482 * x))))) + y * (0.2076551634651996 + x * (-1.3454020845260586 + x * (3.608764614623955 + x * (-1.9729933366535177 + x * (-9.350950527240355 + 11.531279558720598 * x)))) + y * (-0.015065342398341376 + 0.033684283466575156 * x))) + z * (0.18139997745098932 + 0.21886571466927518 * y))
    return 1.171875 * s / (1.7724538509055159 * Omega_K)


def at_defaults(T: float) -> float:
    if not _calls_left():
        compile_scalars("dilute_conductivity")
    if not (
        T >= 0.3
        and T <= 400.0
    ):
        return nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    Omega_K = exp(-0.4207558416398636 + x * (6.2800610774981145 + x * (-50.1480623205249 + x * (270.521276818677 + x * (-894.275412825757 + x * (1738.803553988386 + x * (-1739.5660334569889 + 682.2383934833248 * x)))))) + z * 0.18139997745098932)
    return 1.171875 * s / (1.7724538509055159 * Omega_K)


def dilute_conductivity(T: Any, lambda_r: Any = 12, outside: Outside = "raise") -> Any:
    """Thermal conductivity of the dilute Mie gas.

    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    y = 12.0 / lambda_r - 1.0
    Omega_K = exp(oK_00 + x * (oK_01 + x * (oK_02 + x * (oK_03 + x * (oK_04 + x * (oK_05 + x * (oK_06 + oK_07
        * x)))))) + y * (oK_10 + x * (oK_11 + x * (oK_12 + x * (oK_13 + x * (oK_14 + x * (oK_15 + oK_16 *
        x))))) + y * (oK_20 + x * (oK_21 + x * (oK_22 + x * (oK_23 + x * (oK_24 + oK_25 * x)))) + y * (oK_30 +
        oK_31 * x))) + z * (nK_0 + nK_1 * y))
    kappa = 1.171875 * s / (sqrt(3.141592653589793) * Omega_K)

    T: reduced temperature, kT / ε
    lambda_r: repulsive exponent of the Mie (λr, 6) potential
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns kappa: reduced thermal conductivity, κ σ² √(m/ε) / k

    Domain:
      T from 0.3 to 400
      lambda_r from 6.5 to 50

    Accuracy:
      test rows (200): AARD 0.04%, largest error 0.23%

    Source: fluxforms: Chapman–Enskog theory (Kihara's second order) with Mie collision integrals by
        quadrature

    >>> round(dilute_conductivity(12.0, 12.0), 5)
    2.88961
    """
    if type(T) in REAL and type(lambda_r) in REAL and outside in MODES:
        try:
            value = at_defaults(float(T)) if lambda_r == 12 else formula(float(T), float(lambda_r))
            if 0.0 <= value < inf:
                return value
            if outside == "nan":
                return nan
        except (ArithmeticError, ValueError):
            pass
    return evaluate("dilute_conductivity", (T, lambda_r,), outside)
