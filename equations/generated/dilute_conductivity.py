"""Generated from the record and the form of dilute_conductivity. Do not edit: run `python -m equations.generate`."""

from math import exp, inf, log, nan, sqrt
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(T: float, lambda_r: float) -> float:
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
    Omega_K = exp(-0.42075581872227336 + x * (6.280060867599537 + x * (-50.14806072196137 + x * (270.52126873490135 + x * (-894.2753876932088 + x * (1738.8035078734424 + x * (-1739.5659878476642 + 682.2383748064345 * x)))))) + y * (-0.001138512659794132 + x * (2.718167705353913 + x * (-20.88782595337777 + x * (91.63476916350885 + x * (-228.84840012033573 + x * (303.06590383974793 - 158.53089102363978 * x))))) + y * (0.2076551625894968 + x * (-1.3454020635410486 + x * (3.6087644457566146 + x * (-1.9729927286667637 + x * (-9.350951534144285 + 11.531280179312333 * x)))) + y * (-0.015065342859558762 + 0.03368428587585801 * x))) + z * (0.18139998263468013 + 0.21886571500129262 * y))
    return 1.171875 * s / (1.7724538509055159 * Omega_K)


def at_defaults(T: float) -> float:
    if not (
        T >= 0.3
        and T <= 400.0
    ):
        return nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    Omega_K = exp(-0.42075581872227336 + x * (6.280060867599537 + x * (-50.14806072196137 + x * (270.52126873490135 + x * (-894.2753876932088 + x * (1738.8035078734424 + x * (-1739.5659878476642 + 682.2383748064345 * x)))))) + z * 0.18139998263468013)
    return 1.171875 * s / (1.7724538509055159 * Omega_K)


_kernel = Kernel("dilute_conductivity", formula, at_defaults, calls_before_compiling=172413)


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
            value = _kernel.at_defaults(float(T)) if lambda_r == 12 else _kernel.formula(float(T), float(lambda_r))
            if value >= 0.0 and (-inf < value < inf):
                return value
            if outside == "nan" and value != -inf:
                return nan
        except (ArithmeticError, ValueError):
            pass
    return _kernel.evaluator.evaluate((T, lambda_r,), outside)
