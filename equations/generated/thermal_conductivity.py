"""Generated from the record and the form of thermal_conductivity. Do not edit: run `python -m equations.generate`."""

from itertools import count
from math import exp, inf, log, nan, sqrt
from typing import Any

from equations.dispatch import MODES, REAL, Outside, compile_scalars, evaluate

_calls_left = count(80971, -1).__next__


def formula(rho: float, T: float, lambda_r: float) -> float:
    if not _calls_left():
        compile_scalars("thermal_conductivity")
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
    Omega_K = exp(-0.4207558416398636 + x * (6.2800610774981145 + x * (-50.1480623205249 + x * (270.521276818677 + x * (-894.275412825757 + x * (1738.803553988386 + x * (-1739.5660334569889 + 682.2383934833248 * x)))))) + y * (-0.001138513720472072 + x * (2.7181677017698256 + x * (-20.887825851887158 + x * (91.63476853299302 + x * (-228.8483982700569 + x * (303.0659012480157 - 158.53088963371482 * x))))) + y * (0.2076551634651996 + x * (-1.3454020845260586 + x * (3.608764614623955 + x * (-1.9729933366535177 + x * (-9.350950527240355 + 11.531279558720598 * x)))) + y * (-0.015065342398341376 + 0.033684283466575156 * x))) + z * (0.18139997745098932 + 0.21886571466927518 * y))
    phi = rho * exp(0.4939447020360702 * y + z * (0.7215213399163435 + 0.698116138330963 * y))
    u = 1.0 / s
    C = phi * (3.595053698242156 + phi * (12.044974418970858 + phi * (-6.59210015586661 - 10.016855044587818 * phi)) + u * (-7.470926464568548 + phi * (-7.418473894143719 + 13.844741113161389 * phi) + u * (14.790201911084248 - 4.548420277216018 * phi + u * (-7.731258394772282 + 1.8096457173829852 * u))) + y * (1.8459680917678272 + phi * (7.953563104436975 + phi * (-23.625259056982454 + 15.487306172503207 * phi)) + u * (-6.587486800140125 + 2.3413705523534762 * phi + u * (5.16504398672024 - 1.6384234286639157 * u)) + y * (0.5480416850392262 - 0.43410218290507935 * u)))
    T_c = 1.2981170816987413 + y * (0.835923111522397 + 0.29986815601479533 * y)
    rise = 1.3422765687678448 * (rho * rho) * exp(-(13.263278575597443 * (rho * rho))) / sqrt(0.013863925693832477 + (T / T_c - 0.9320988544326626) ** 2)
    return 1.171875 * s * exp(C + rise) / (1.7724538509055159 * Omega_K)


def at_defaults(rho: float, T: float) -> float:
    if not _calls_left():
        compile_scalars("thermal_conductivity")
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
    Omega_K = exp(-0.4207558416398636 + x * (6.2800610774981145 + x * (-50.1480623205249 + x * (270.521276818677 + x * (-894.275412825757 + x * (1738.803553988386 + x * (-1739.5660334569889 + 682.2383934833248 * x)))))) + z * 0.18139997745098932)
    phi = rho * exp(z * 0.7215213399163435)
    u = 1.0 / s
    C = phi * (3.595053698242156 + phi * (12.044974418970858 + phi * (-6.59210015586661 - 10.016855044587818 * phi)) + u * (-7.470926464568548 + phi * (-7.418473894143719 + 13.844741113161389 * phi) + u * (14.790201911084248 - 4.548420277216018 * phi + u * (-7.731258394772282 + 1.8096457173829852 * u))))
    rise = 1.3422765687678448 * (rho * rho) * exp(-(13.263278575597443 * (rho * rho))) / sqrt(0.013863925693832477 + (T / 1.2981170816987413 - 0.9320988544326626) ** 2)
    return 1.171875 * s * exp(C + rise) / (1.7724538509055159 * Omega_K)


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
            value = at_defaults(float(rho), float(T)) if lambda_r == 12 else formula(float(rho), float(T), float(lambda_r))
            if 0.0 <= value < inf:
                return value
            if outside == "nan":
                return nan
        except (ArithmeticError, ValueError):
            pass
    return evaluate("thermal_conductivity", (rho, T, lambda_r,), outside)
