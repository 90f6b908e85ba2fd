"""Generated from the record and the form of viscosity. Do not edit: run `python -m equations.generate`."""

from math import exp, inf, log, nan, sqrt
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(rho: float, T: float, lambda_r: float) -> float:
    if not (
        rho >= 0.0
        and lambda_r >= 7.0
        and lambda_r <= 34.0
        and T >= 0.3
        and T <= 400.0
        and rho <= 2.2
        and 0.99999999999 * T >= ((0.7392 + (2.7492 + 41.886 / lambda_r) / lambda_r) * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= (0.6 if T > 10.0 else 2.2)
        and 1.00000000001 * rho <= 1.0079846083111428 * exp((0.083911 + 6.6135 / lambda_r) / lambda_r + (0.016574 + 2.0357 / lambda_r) * log(T))
        and T >= (0.5 if rho > 0.02 else 0.3)
    ):
        return -inf if (
        rho >= 0.0
        and lambda_r >= 7.0
        and lambda_r <= 34.0
        and T >= 0.3
        and T <= 400.0
        and rho <= 2.2
        and 1.00000000001 * T >= ((0.7392 + (2.7492 + 41.886 / lambda_r) / lambda_r) * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= (0.6 if T > 10.0 else 2.2)
        and 0.99999999999 * rho <= 1.0079846083111428 * exp((0.083911 + 6.6135 / lambda_r) / lambda_r + (0.016574 + 2.0357 / lambda_r) * log(T))
        and T >= (0.5 if rho > 0.02 else 0.3)
    ) else nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    y = 12.0 / lambda_r - 1.0
    Omega_V = exp(-0.4700424093687574 + x * (6.804964776391915 + x * (-54.50500086555148 + x * (294.31255237652925 + x * (-972.0618210220119 + x * (1882.9770289461367 + x * (-1878.6977113165333 + 736.5202650258409 * x)))))) + y * (0.050338274186782744 + x * (2.266744896325545 + x * (-17.9504143845055 + x * (79.98195436628797 + x * (-203.23740161637542 + x * (274.6011713006099 - 146.1121862331041 * x))))) + y * (0.20919733022021436 + x * (-1.3548566899493983 + x * (3.7069370727389783 + x * (-2.4695337264081965 + x * (-8.28196522955082 + 10.743001214882955 * x)))) + y * (-0.015349463228081695 + 0.034218091856242853 * x))) + z * (0.16960587960301834 + 0.23156851919946386 * y))
    phi = rho * exp(0.4939447299562065 * y + z * (0.7215213440670486 + 0.69811613817499 * y))
    u = 1.0 / s
    B = phi * (0.4850811790074092 + phi * (25.663852290999714 + phi * (-70.38165106729954 + phi * (226.0343631242282 + phi * (-394.4236563834853 + 279.9168292423976 * phi)))) + u * (-4.063111358169338 - 13.527125421292732 * phi + u * (12.37451291195884 + 6.37455844125688 * phi + u * (-8.092410018678992 + 1.4449789306287355 * u))) + y * (1.3920565400937788 + phi * (0.42336091193752456 + phi * (-13.069090237727524 + phi * (65.14539605654086 - 83.66931382563 * phi))) + u * (-0.8116822467715242 + u * (-5.838692847551274 + u * (8.060383645348463 - 2.932578928866132 * u))) + y * (0.857450179339562 - 0.33340821899792833 * phi - 0.9446423462145719 * u)))
    return 0.3125 * s * exp(B) / (1.7724538509055159 * Omega_V)


def at_defaults(rho: float, T: float) -> float:
    if not (
        rho >= 0.0
        and T >= 0.3
        and T <= 400.0
        and rho <= 2.2
        and 0.99999999999 * T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= (0.6 if T > 10.0 else 2.2)
        and 1.00000000001 * rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
        and T >= (0.5 if rho > 0.02 else 0.3)
    ):
        return -inf if (
        rho >= 0.0
        and T >= 0.3
        and T <= 400.0
        and rho <= 2.2
        and 1.00000000001 * T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= (0.6 if T > 10.0 else 2.2)
        and 0.99999999999 * rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
        and T >= (0.5 if rho > 0.02 else 0.3)
    ) else nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    Omega_V = exp(-0.4700424093687574 + x * (6.804964776391915 + x * (-54.50500086555148 + x * (294.31255237652925 + x * (-972.0618210220119 + x * (1882.9770289461367 + x * (-1878.6977113165333 + 736.5202650258409 * x)))))) + z * 0.16960587960301834)
    phi = rho * exp(z * 0.7215213440670486)
    u = 1.0 / s
    B = phi * (0.4850811790074092 + phi * (25.663852290999714 + phi * (-70.38165106729954 + phi * (226.0343631242282 + phi * (-394.4236563834853 + 279.9168292423976 * phi)))) + u * (-4.063111358169338 - 13.527125421292732 * phi + u * (12.37451291195884 + 6.37455844125688 * phi + u * (-8.092410018678992 + 1.4449789306287355 * u))))
    return 0.3125 * s * exp(B) / (1.7724538509055159 * Omega_V)


_kernel = Kernel("viscosity", formula, at_defaults, calls_before_compiling=89686)


def viscosity(rho: Any, T: Any, lambda_r: Any = 12, outside: Outside = "raise") -> Any:
    """Shear viscosity of the Mie fluid.

    The formula, with 52 coefficients: catalog['viscosity'].latex

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    lambda_r: repulsive exponent of the Mie (λr, 6) potential
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns eta: reduced shear viscosity, η σ² / √(mε)

    Domain:
      rho from 0 to 2.2
      T from 0.3 to 400
      lambda_r from 7 to 34
      T >= a function of rho, lambda_r (below it the fluid splits into two phases)
      rho <= (0.6 if T > 10.0 else 2.2) (the simulations end there)
      rho <= a function of lambda_r, T (beyond it the fluid freezes into a solid)
      T >= (0.5 if rho > 0.02 else 0.3) (no liquid was simulated below it)

    Accuracy:
      training rows (in-sample) (1,087): AARD 4.16%, largest error 24.40%
      test rows (106): AARD 2.85%, largest error 15.50%

    Source: fluxforms: fitted to its own molecular dynamics (cutoff 5 σ, infinite size), data/mie.csv

    >>> round(viscosity(0.76, 3.1, 12.0), 5)
    1.61223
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
