"""Generated from the record and the form of viscosity. Do not edit: run `python -m equations.generate`."""

from itertools import count
from math import exp, inf, log, nan, sqrt
from typing import Any

from equations.dispatch import MODES, REAL, Outside, compile_scalars, evaluate

_calls_left = count(89686, -1).__next__


def formula(rho: float, T: float, lambda_r: float) -> float:
    if not _calls_left():
        compile_scalars("viscosity")
    if not (
        rho >= 0.0
        and lambda_r >= 7.0
        and lambda_r <= 34.0
        and T >= 0.3
        and T <= 400.0
        and rho <= 2.2
        and T >= ((0.7392 + (2.7492 + 41.886 / lambda_r) / lambda_r) * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= (0.6 if T > 10.0 else 2.2)
        and rho <= 1.0079846083111428 * exp((0.083911 + 6.6135 / lambda_r) / lambda_r + (0.016574 + 2.0357 / lambda_r) * log(T))
        and T >= (0.5 if rho > 0.02 else 0.3)
    ):
        return nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    y = 12.0 / lambda_r - 1.0
    Omega_V = exp(-0.47004248822090533 + x * (6.804965477214308 + x * (-54.50500598492311 + x * (294.31257694753674 + x * (-972.0618927383874 + x * (1882.9771515033724 + x * (-1878.6978237024023 + 736.5203076285096 * x)))))) + y * (0.0503382721094311 + x * (2.2667449119228427 + x * (-17.95041447141624 + x * (79.98195466626984 + x * (-203.23740219789505 + x * (274.60117187989533 - 146.11218646265644 * x))))) + y * (0.20919733006015306 + x * (-1.3548566865378864 + x * (3.706937048862322 + x * (-2.469533654605524 + x * (-8.281965324250592 + 10.743001258808132 * x)))) + y * (-0.015349463209424393 + 0.034218091756452886 * x))) + z * (0.1696058615807779 + 0.23156851870572912 * y))
    phi = rho * exp(0.4939447020360702 * y + z * (0.7215213399163435 + 0.698116138330963 * y))
    u = 1.0 / s
    B = phi * (0.4850810537987628 + phi * (25.663853959808907 + phi * (-70.38166586082846 + phi * (226.03441517398366 + phi * (-394.423737179145 + 279.9168739562618 * phi)))) + u * (-4.063111198192387 - 13.527125126255111 * phi + u * (12.374512605629707 + 6.3745584315366335 * phi + u * (-8.092409890915214 + 1.4449789169790554 * u))) + y * (1.392056529749503 + phi * (0.42336420130648056 + phi * (-13.069104950178017 + phi * (65.14542183014026 - 83.66932634812841 * phi))) + u * (-0.8116824812356543 + u * (-5.83869256547388 + u * (8.060383377938356 - 2.932578817558517 * u))) + y * (0.8574504602985139 - 0.33340894446697406 * phi - 0.9446423964196059 * u)))
    return 0.3125 * s * exp(B) / (1.7724538509055159 * Omega_V)


def at_defaults(rho: float, T: float) -> float:
    if not _calls_left():
        compile_scalars("viscosity")
    if not (
        rho >= 0.0
        and T >= 0.3
        and T <= 400.0
        and rho <= 2.2
        and T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= (0.6 if T > 10.0 else 2.2)
        and rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
        and T >= (0.5 if rho > 0.02 else 0.3)
    ):
        return nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    Omega_V = exp(-0.47004248822090533 + x * (6.804965477214308 + x * (-54.50500598492311 + x * (294.31257694753674 + x * (-972.0618927383874 + x * (1882.9771515033724 + x * (-1878.6978237024023 + 736.5203076285096 * x)))))) + z * 0.1696058615807779)
    phi = rho * exp(z * 0.7215213399163435)
    u = 1.0 / s
    B = phi * (0.4850810537987628 + phi * (25.663853959808907 + phi * (-70.38166586082846 + phi * (226.03441517398366 + phi * (-394.423737179145 + 279.9168739562618 * phi)))) + u * (-4.063111198192387 - 13.527125126255111 * phi + u * (12.374512605629707 + 6.3745584315366335 * phi + u * (-8.092409890915214 + 1.4449789169790554 * u))))
    return 0.3125 * s * exp(B) / (1.7724538509055159 * Omega_V)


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
            value = at_defaults(float(rho), float(T)) if lambda_r == 12 else formula(float(rho), float(T), float(lambda_r))
            if 0.0 <= value < inf:
                return value
            if outside == "nan":
                return nan
        except (ArithmeticError, ValueError):
            pass
    return evaluate("viscosity", (rho, T, lambda_r,), outside)
