"""Generated from the record and the form of dilute_viscosity. Do not edit: run `python -m equations.generate`."""

from itertools import count
from math import exp, inf, log, nan, sqrt
from typing import Any

from equations.dispatch import MODES, REAL, Outside, compile_scalars, evaluate

_calls_left = count(172413, -1).__next__


def formula(T: float, lambda_r: float) -> float:
    if not _calls_left():
        compile_scalars("dilute_viscosity")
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
    Omega_V = exp(-0.47004248822090533 + x * (6.804965477214308 + x * (-54.50500598492311 + x * (294.31257694753674 + x * (-972.0618927383874 + x * (1882.9771515033724 + x * (-1878.6978237024023 + 736.5203076285096 * x)))))) + y * (0.0503382721094311 + x * (2.2667449119228427 + x * (-17.95041447141624 + x * (79.98195466626984 + x * (-203.23740219789505 + x * (274.60117187989533 - 146.11218646265644 * x))))) + y * (0.20919733006015306 + x * (-1.3548566865378864 + x * (3.706937048862322 + x * (-2.469533654605524 + x * (-8.281965324250592 + 10.743001258808132 * x)))) + y * (-0.015349463209424393 + 0.034218091756452886 * x))) + z * (0.1696058615807779 + 0.23156851870572912 * y))
    return 0.3125 * s / (1.7724538509055159 * Omega_V)


def at_defaults(T: float) -> float:
    if not _calls_left():
        compile_scalars("dilute_viscosity")
    if not (
        T >= 0.3
        and T <= 400.0
    ):
        return nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    Omega_V = exp(-0.47004248822090533 + x * (6.804965477214308 + x * (-54.50500598492311 + x * (294.31257694753674 + x * (-972.0618927383874 + x * (1882.9771515033724 + x * (-1878.6978237024023 + 736.5203076285096 * x)))))) + z * 0.1696058615807779)
    return 0.3125 * s / (1.7724538509055159 * Omega_V)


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
            value = at_defaults(float(T)) if lambda_r == 12 else formula(float(T), float(lambda_r))
            if 0.0 <= value < inf:
                return value
            if outside == "nan":
                return nan
        except (ArithmeticError, ValueError):
            pass
    return evaluate("dilute_viscosity", (T, lambda_r,), outside)
