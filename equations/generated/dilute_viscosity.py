"""Generated from the record and the form of dilute_viscosity. Do not edit: run `python -m equations.generate`."""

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
    Omega_V = exp(-0.4700424093687574 + x * (6.804964776391915 + x * (-54.50500086555148 + x * (294.31255237652925 + x * (-972.0618210220119 + x * (1882.9770289461367 + x * (-1878.6977113165333 + 736.5202650258409 * x)))))) + y * (0.050338274186782744 + x * (2.266744896325545 + x * (-17.9504143845055 + x * (79.98195436628797 + x * (-203.23740161637542 + x * (274.6011713006099 - 146.1121862331041 * x))))) + y * (0.20919733022021436 + x * (-1.3548566899493983 + x * (3.7069370727389783 + x * (-2.4695337264081965 + x * (-8.28196522955082 + 10.743001214882955 * x)))) + y * (-0.015349463228081695 + 0.034218091856242853 * x))) + z * (0.16960587960301834 + 0.23156851919946386 * y))
    return 0.3125 * s / (1.7724538509055159 * Omega_V)


def at_defaults(T: float) -> float:
    if not (
        T >= 0.3
        and T <= 400.0
    ):
        return nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    Omega_V = exp(-0.4700424093687574 + x * (6.804964776391915 + x * (-54.50500086555148 + x * (294.31255237652925 + x * (-972.0618210220119 + x * (1882.9770289461367 + x * (-1878.6977113165333 + 736.5202650258409 * x)))))) + z * 0.16960587960301834)
    return 0.3125 * s / (1.7724538509055159 * Omega_V)


_kernel = Kernel("dilute_viscosity", formula, at_defaults, calls_before_compiling=172413)


def dilute_viscosity(T: Any, lambda_r: Any = 12, outside: Outside = "raise") -> Any:
    """Viscosity of the dilute Mie gas.

    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    y = 12.0 / lambda_r - 1.0
    Omega_V = exp(oV_00 + x * (oV_01 + x * (oV_02 + x * (oV_03 + x * (oV_04 + x * (oV_05 + x * (oV_06 + oV_07
        * x)))))) + y * (oV_10 + x * (oV_11 + x * (oV_12 + x * (oV_13 + x * (oV_14 + x * (oV_15 + oV_16 *
        x))))) + y * (oV_20 + x * (oV_21 + x * (oV_22 + x * (oV_23 + x * (oV_24 + oV_25 * x)))) + y * (oV_30 +
        oV_31 * x))) + z * (nV_0 + nV_1 * y))
    eta = 0.3125 * s / (sqrt(3.141592653589793) * Omega_V)

    T: reduced temperature, kT / ε
    lambda_r: repulsive exponent of the Mie (λr, 6) potential
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns eta: reduced shear viscosity, η σ² / √(mε)

    Domain:
      T from 0.3 to 400
      lambda_r from 6.5 to 50

    Accuracy:
      test rows (200): AARD 0.04%, largest error 0.22%

    Source: fluxforms: Chapman–Enskog theory (Kihara's second order) with Mie collision integrals by
        quadrature

    >>> round(dilute_viscosity(12.0, 12.0), 5)
    0.76737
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
