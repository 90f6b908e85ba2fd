"""Generated from the record and the form of thermal_conductivity. Do not edit: run `python -m equations.generate`."""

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
    Omega_K = exp(-0.42075581872227336 + x * (6.280060867599537 + x * (-50.14806072196137 + x * (270.52126873490135 + x * (-894.2753876932088 + x * (1738.8035078734424 + x * (-1739.5659878476642 + 682.2383748064345 * x)))))) + y * (-0.001138512659794132 + x * (2.718167705353913 + x * (-20.88782595337777 + x * (91.63476916350885 + x * (-228.84840012033573 + x * (303.06590383974793 - 158.53089102363978 * x))))) + y * (0.2076551625894968 + x * (-1.3454020635410486 + x * (3.6087644457566146 + x * (-1.9729927286667637 + x * (-9.350951534144285 + 11.531280179312333 * x)))) + y * (-0.015065342859558762 + 0.03368428587585801 * x))) + z * (0.18139998263468013 + 0.21886571500129262 * y))
    phi = rho * exp(0.4939447299562065 * y + z * (0.7215213440670486 + 0.69811613817499 * y))
    u = 1.0 / s
    C = phi * (3.595053731324701 + phi * (12.04497445482858 + phi * (-6.59209986740007 - 10.016855663885819 * phi)) + u * (-7.4709265731702805 + phi * (-7.418474069879158 + 13.844741571596568 * phi) + u * (14.790202107902365 - 4.548420436995641 * phi + u * (-7.731258488239578 + 1.8096457466525238 * u))) + y * (1.8459679223913976 + phi * (7.953562874895481 + phi * (-23.625259041155488 + 15.487307237445531 * phi)) + u * (-6.5874865852347195 + 2.341370140137363 * phi + u * (5.165043924819336 - 1.6384233875104126 * u)) + y * (0.5480417290764854 - 0.43410220614463313 * u)))
    T_c = 1.2981170816987413 + y * (0.835923111522397 + 0.29986815601479533 * y)
    rise = 1.3422765708402278 * (rho * rho) * exp(-(13.2632785575483 * (rho * rho))) / sqrt(0.01386392573568031 + (T / T_c - 0.9320988544612429) ** 2)
    return 1.171875 * s * exp(C + rise) / (1.7724538509055159 * Omega_K)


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
    Omega_K = exp(-0.42075581872227336 + x * (6.280060867599537 + x * (-50.14806072196137 + x * (270.52126873490135 + x * (-894.2753876932088 + x * (1738.8035078734424 + x * (-1739.5659878476642 + 682.2383748064345 * x)))))) + z * 0.18139998263468013)
    phi = rho * exp(z * 0.7215213440670486)
    u = 1.0 / s
    C = phi * (3.595053731324701 + phi * (12.04497445482858 + phi * (-6.59209986740007 - 10.016855663885819 * phi)) + u * (-7.4709265731702805 + phi * (-7.418474069879158 + 13.844741571596568 * phi) + u * (14.790202107902365 - 4.548420436995641 * phi + u * (-7.731258488239578 + 1.8096457466525238 * u))))
    rise = 1.3422765708402278 * (rho * rho) * exp(-(13.2632785575483 * (rho * rho))) / sqrt(0.01386392573568031 + (T / 1.2981170816987413 - 0.9320988544612429) ** 2)
    return 1.171875 * s * exp(C + rise) / (1.7724538509055159 * Omega_K)


_kernel = Kernel("thermal_conductivity", formula, at_defaults, calls_before_compiling=80971)


def thermal_conductivity(rho: Any, T: Any, lambda_r: Any = 12, outside: Outside = "raise") -> Any:
    """Thermal conductivity of the Mie fluid.

    The formula, with 56 coefficients: catalog['thermal_conductivity'].latex

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    lambda_r: repulsive exponent of the Mie (λr, 6) potential
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns kappa: reduced thermal conductivity, κ σ² √(m/ε) / k

    Domain:
      rho from 0 to 2.2
      T from 0.3 to 400
      lambda_r from 7 to 34
      T >= a function of rho, lambda_r (below it the fluid splits into two phases)
      rho <= (0.6 if T > 10.0 else 2.2) (the simulations end there)
      rho <= a function of lambda_r, T (beyond it the fluid freezes into a solid)
      T >= (0.5 if rho > 0.02 else 0.3) (no liquid was simulated below it)

    Accuracy:
      training rows (in-sample) (1,087): AARD 4.70%, largest error 41.82%
      test rows (106): AARD 2.46%, largest error 10.43%

    Source: fluxforms: fitted to its own molecular dynamics (cutoff 5 σ, infinite size), data/mie.csv

    >>> round(thermal_conductivity(0.76, 3.1, 12.0), 5)
    6.81252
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
