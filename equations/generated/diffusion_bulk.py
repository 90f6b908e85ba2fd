"""Generated from the record and the form of diffusion_bulk. Do not edit: run `python -m equations.generate`."""

from math import exp, inf, log, nan, sqrt
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(rho: float, T: float, lambda_r: float) -> float:
    if not (
        rho > 0.0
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
        rho > 0.0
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
    Omega_D = exp(-0.2441802274696376 + x * (3.430929035505146 + x * (-26.015752349401915 + x * (139.69478566849065 + x * (-457.6000296485654 + x * (892.0369044935736 + x * (-883.6278674027221 + 337.86382318081945 * x)))))) + y * (0.08016980884802714 + x * (1.333312037784361 + x * (-10.4813933206642 + x * (45.819279017632624 + x * (-113.74277255512578 + x * (154.78638564239006 - 83.15268952712006 * x))))) + y * (0.24612089217555883 + x * (-1.3737339525774421 + x * (3.9197478703154984 + x * (-4.5852572246484256 + x * (-2.9420293454010427 + 6.517213643800345 * x)))) + y * (-0.022282536418527208 + 0.03196717764565633 * x))) + z * (0.250104951566519 + 0.25934553393347504 * y))
    phi = rho * exp(0.4939447299562065 * y + z * (0.7215213440670486 + 0.69811613817499 * y))
    u = 1.0 / s
    A = phi * (-4.039408896287516 + phi * (34.46103069947265 + phi * (-305.7755365173304 + phi * (1756.8669010756437 + phi * (-7447.791547335311 + phi * (20191.2047447258 + phi * (-32852.537085914475 + phi * (29392.481477393245 - 11243.027544548146 * phi))))))) + u * (9.242709832347792 + phi * (-53.444868851490455 + phi * (412.5496742602665 + phi * (-839.5767825101389 + phi * (627.5809909292275 - 55.47049794635787 * phi)))) + u * (-23.05110735644268 + phi * (2.5779065234275076 + phi * (-510.09010601401286 + phi * (1426.214442496668 + phi * (-1605.3735515517114 + 651.0314333647138 * phi)))) + u * (52.85348655496168 + phi * (96.78172918451335 - 80.20561393046653 * phi) + u * (-63.74306940636821 + phi * (-28.98787739038969 + 28.03780716244031 * phi) + u * (32.79525287176293 - 6.236192505614844 * u))))) + y * (-1.7067355070362513 + phi * (31.996705316441478 + phi * (-498.5008923974422 + phi * (3809.933278772011 + phi * (-16263.32014221468 + phi * (40223.064205209186 + phi * (-56791.24847766424 + phi * (42035.67123049479 - 12365.323797334824 * phi))))))) + u * (3.8191157016044137 + u * (-4.734486854041713 + u * (3.3822924400122796 - 0.8954885832477038 * u))) + y * (0.05264789285705085 + 0.4019781318064955 * u + phi * (-8.272738884575057 + phi * (75.57231809012129 + phi * (-306.4652937315745 + phi * (567.7175926923114 - 386.6793858748082 * phi)))) + y * (0.27261946118151886 - 0.194099052822121 * u + phi * (-2.8890738925465995 + phi * (13.258180887892381 - 17.358964061423425 * phi))))))
    return 0.375 * s * exp(A) / (1.7724538509055159 * Omega_D * rho)


def at_defaults(rho: float, T: float) -> float:
    if not (
        rho > 0.0
        and T >= 0.3
        and T <= 400.0
        and rho <= 2.2
        and 0.99999999999 * T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= (0.6 if T > 10.0 else 2.2)
        and 1.00000000001 * rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
        and T >= (0.5 if rho > 0.02 else 0.3)
    ):
        return -inf if (
        rho > 0.0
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
    Omega_D = exp(-0.2441802274696376 + x * (3.430929035505146 + x * (-26.015752349401915 + x * (139.69478566849065 + x * (-457.6000296485654 + x * (892.0369044935736 + x * (-883.6278674027221 + 337.86382318081945 * x)))))) + z * 0.250104951566519)
    phi = rho * exp(z * 0.7215213440670486)
    u = 1.0 / s
    A = phi * (-4.039408896287516 + phi * (34.46103069947265 + phi * (-305.7755365173304 + phi * (1756.8669010756437 + phi * (-7447.791547335311 + phi * (20191.2047447258 + phi * (-32852.537085914475 + phi * (29392.481477393245 - 11243.027544548146 * phi))))))) + u * (9.242709832347792 + phi * (-53.444868851490455 + phi * (412.5496742602665 + phi * (-839.5767825101389 + phi * (627.5809909292275 - 55.47049794635787 * phi)))) + u * (-23.05110735644268 + phi * (2.5779065234275076 + phi * (-510.09010601401286 + phi * (1426.214442496668 + phi * (-1605.3735515517114 + 651.0314333647138 * phi)))) + u * (52.85348655496168 + phi * (96.78172918451335 - 80.20561393046653 * phi) + u * (-63.74306940636821 + phi * (-28.98787739038969 + 28.03780716244031 * phi) + u * (32.79525287176293 - 6.236192505614844 * u))))))
    return 0.375 * s * exp(A) / (1.7724538509055159 * Omega_D * rho)


_kernel = Kernel("diffusion_bulk", formula, at_defaults, calls_before_compiling=58823)


def diffusion_bulk(rho: Any, T: Any, lambda_r: Any = 12, outside: Outside = "raise") -> Any:
    """Self-diffusion of the Mie fluid.

    The formula, with 82 coefficients: catalog['diffusion_bulk'].latex

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    lambda_r: repulsive exponent of the Mie (λr, 6) potential
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns D: reduced self-diffusion coefficient, D √(m/ε) / σ

    Domain:
      rho from 0 to 2.2
      T from 0.3 to 400
      lambda_r from 7 to 34
      T >= a function of rho, lambda_r (below it the fluid splits into two phases)
      rho <= (0.6 if T > 10.0 else 2.2) (the simulations end there)
      rho <= a function of lambda_r, T (beyond it the fluid freezes into a solid)
      T >= (0.5 if rho > 0.02 else 0.3) (no liquid was simulated below it)

    Accuracy:
      training rows (in-sample) (1,087): AARD 0.68%, largest error 8.52%
      test rows (106): AARD 0.46%, largest error 3.80%

    Source: fluxforms: fitted to its own molecular dynamics (cutoff 5 σ, infinite size), data/mie.csv

    >>> round(diffusion_bulk(0.76, 3.1, 12.0), 5)
    0.28921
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
