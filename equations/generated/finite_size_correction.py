"""Generated from the record and the form of finite_size_correction. Do not edit: run `python -m equations.generate`."""

from math import exp, inf, log, nan, pow, sqrt
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(rho: float, T: float, n_particles: float, lambda_r: float) -> float:
    if not (
        (-inf < n_particles < inf)
        and rho > 0.0
        and lambda_r >= 7.0
        and lambda_r <= 34.0
        and T >= 0.3
        and T <= 400.0
        and rho <= 2.2
        and 0.99999999999 * T >= ((0.7392 + (2.7492 + 41.886 / lambda_r) / lambda_r) * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= (0.6 if T > 10.0 else 2.2)
        and 1.00000000001 * rho <= 1.0079846083111428 * exp((0.083911 + 6.6135 / lambda_r) / lambda_r + (0.016574 + 2.0357 / lambda_r) * log(T))
        and T >= (0.5 if rho > 0.02 else 0.3)
        and n_particles >= 100.0
    ):
        return -inf if (
        (-inf < n_particles < inf)
        and rho > 0.0
        and lambda_r >= 7.0
        and lambda_r <= 34.0
        and T >= 0.3
        and T <= 400.0
        and rho <= 2.2
        and 1.00000000001 * T >= ((0.7392 + (2.7492 + 41.886 / lambda_r) / lambda_r) * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= (0.6 if T > 10.0 else 2.2)
        and 0.99999999999 * rho <= 1.0079846083111428 * exp((0.083911 + 6.6135 / lambda_r) / lambda_r + (0.016574 + 2.0357 / lambda_r) * log(T))
        and T >= (0.5 if rho > 0.02 else 0.3)
        and n_particles >= 100.0
    ) else nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    y = 12.0 / lambda_r - 1.0
    Omega_D = exp(-0.2441802274696376 + x * (3.430929035505146 + x * (-26.015752349401915 + x * (139.69478566849065 + x * (-457.6000296485654 + x * (892.0369044935736 + x * (-883.6278674027221 + 337.86382318081945 * x)))))) + y * (0.08016980884802714 + x * (1.333312037784361 + x * (-10.4813933206642 + x * (45.819279017632624 + x * (-113.74277255512578 + x * (154.78638564239006 - 83.15268952712006 * x))))) + y * (0.24612089217555883 + x * (-1.3737339525774421 + x * (3.9197478703154984 + x * (-4.5852572246484256 + x * (-2.9420293454010427 + 6.517213643800345 * x)))) + y * (-0.022282536418527208 + 0.03196717764565633 * x))) + z * (0.250104951566519 + 0.25934553393347504 * y))
    phi = rho * exp(0.4939447299562065 * y + z * (0.7215213440670486 + 0.69811613817499 * y))
    u = 1.0 / s
    A = phi * (-4.039408896287516 + phi * (34.46103069947265 + phi * (-305.7755365173304 + phi * (1756.8669010756437 + phi * (-7447.791547335311 + phi * (20191.2047447258 + phi * (-32852.537085914475 + phi * (29392.481477393245 - 11243.027544548146 * phi))))))) + u * (9.242709832347792 + phi * (-53.444868851490455 + phi * (412.5496742602665 + phi * (-839.5767825101389 + phi * (627.5809909292275 - 55.47049794635787 * phi)))) + u * (-23.05110735644268 + phi * (2.5779065234275076 + phi * (-510.09010601401286 + phi * (1426.214442496668 + phi * (-1605.3735515517114 + 651.0314333647138 * phi)))) + u * (52.85348655496168 + phi * (96.78172918451335 - 80.20561393046653 * phi) + u * (-63.74306940636821 + phi * (-28.98787739038969 + 28.03780716244031 * phi) + u * (32.79525287176293 - 6.236192505614844 * u))))) + y * (-1.7067355070362513 + phi * (31.996705316441478 + phi * (-498.5008923974422 + phi * (3809.933278772011 + phi * (-16263.32014221468 + phi * (40223.064205209186 + phi * (-56791.24847766424 + phi * (42035.67123049479 - 12365.323797334824 * phi))))))) + u * (3.8191157016044137 + u * (-4.734486854041713 + u * (3.3822924400122796 - 0.8954885832477038 * u))) + y * (0.05264789285705085 + 0.4019781318064955 * u + phi * (-8.272738884575057 + phi * (75.57231809012129 + phi * (-306.4652937315745 + phi * (567.7175926923114 - 386.6793858748082 * phi)))) + y * (0.27261946118151886 - 0.194099052822121 * u + phi * (-2.8890738925465995 + phi * (13.258180887892381 - 17.358964061423425 * phi))))))
    D = 0.375 * s * exp(A) / (1.7724538509055159 * Omega_D * rho)
    Omega_V = exp(-0.4700424093687574 + x * (6.804964776391915 + x * (-54.50500086555148 + x * (294.31255237652925 + x * (-972.0618210220119 + x * (1882.9770289461367 + x * (-1878.6977113165333 + 736.5202650258409 * x)))))) + y * (0.050338274186782744 + x * (2.266744896325545 + x * (-17.9504143845055 + x * (79.98195436628797 + x * (-203.23740161637542 + x * (274.6011713006099 - 146.1121862331041 * x))))) + y * (0.20919733022021436 + x * (-1.3548566899493983 + x * (3.7069370727389783 + x * (-2.4695337264081965 + x * (-8.28196522955082 + 10.743001214882955 * x)))) + y * (-0.015349463228081695 + 0.034218091856242853 * x))) + z * (0.16960587960301834 + 0.23156851919946386 * y))
    B = phi * (0.4850811790074092 + phi * (25.663852290999714 + phi * (-70.38165106729954 + phi * (226.0343631242282 + phi * (-394.4236563834853 + 279.9168292423976 * phi)))) + u * (-4.063111358169338 - 13.527125421292732 * phi + u * (12.37451291195884 + 6.37455844125688 * phi + u * (-8.092410018678992 + 1.4449789306287355 * u))) + y * (1.3920565400937788 + phi * (0.42336091193752456 + phi * (-13.069090237727524 + phi * (65.14539605654086 - 83.66931382563 * phi))) + u * (-0.8116822467715242 + u * (-5.838692847551274 + u * (8.060383645348463 - 2.932578928866132 * u))) + y * (0.857450179339562 - 0.33340821899792833 * phi - 0.9446423462145719 * u)))
    eta = 0.3125 * s * exp(B) / (1.7724538509055159 * Omega_V)
    return 1.5 * D / (n_particles - 1.0) + 0.472883 * T * pow(rho / n_particles, 0.3333333333333333) / (3.141592653589793 * (eta + D * rho))


def at_defaults(rho: float, T: float, n_particles: float) -> float:
    if not (
        (-inf < n_particles < inf)
        and rho > 0.0
        and T >= 0.3
        and T <= 400.0
        and rho <= 2.2
        and 0.99999999999 * T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= (0.6 if T > 10.0 else 2.2)
        and 1.00000000001 * rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
        and T >= (0.5 if rho > 0.02 else 0.3)
        and n_particles >= 100.0
    ):
        return -inf if (
        (-inf < n_particles < inf)
        and rho > 0.0
        and T >= 0.3
        and T <= 400.0
        and rho <= 2.2
        and 1.00000000001 * T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= (0.6 if T > 10.0 else 2.2)
        and 0.99999999999 * rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
        and T >= (0.5 if rho > 0.02 else 0.3)
        and n_particles >= 100.0
    ) else nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    Omega_D = exp(-0.2441802274696376 + x * (3.430929035505146 + x * (-26.015752349401915 + x * (139.69478566849065 + x * (-457.6000296485654 + x * (892.0369044935736 + x * (-883.6278674027221 + 337.86382318081945 * x)))))) + z * 0.250104951566519)
    phi = rho * exp(z * 0.7215213440670486)
    u = 1.0 / s
    A = phi * (-4.039408896287516 + phi * (34.46103069947265 + phi * (-305.7755365173304 + phi * (1756.8669010756437 + phi * (-7447.791547335311 + phi * (20191.2047447258 + phi * (-32852.537085914475 + phi * (29392.481477393245 - 11243.027544548146 * phi))))))) + u * (9.242709832347792 + phi * (-53.444868851490455 + phi * (412.5496742602665 + phi * (-839.5767825101389 + phi * (627.5809909292275 - 55.47049794635787 * phi)))) + u * (-23.05110735644268 + phi * (2.5779065234275076 + phi * (-510.09010601401286 + phi * (1426.214442496668 + phi * (-1605.3735515517114 + 651.0314333647138 * phi)))) + u * (52.85348655496168 + phi * (96.78172918451335 - 80.20561393046653 * phi) + u * (-63.74306940636821 + phi * (-28.98787739038969 + 28.03780716244031 * phi) + u * (32.79525287176293 - 6.236192505614844 * u))))))
    D = 0.375 * s * exp(A) / (1.7724538509055159 * Omega_D * rho)
    Omega_V = exp(-0.4700424093687574 + x * (6.804964776391915 + x * (-54.50500086555148 + x * (294.31255237652925 + x * (-972.0618210220119 + x * (1882.9770289461367 + x * (-1878.6977113165333 + 736.5202650258409 * x)))))) + z * 0.16960587960301834)
    B = phi * (0.4850811790074092 + phi * (25.663852290999714 + phi * (-70.38165106729954 + phi * (226.0343631242282 + phi * (-394.4236563834853 + 279.9168292423976 * phi)))) + u * (-4.063111358169338 - 13.527125421292732 * phi + u * (12.37451291195884 + 6.37455844125688 * phi + u * (-8.092410018678992 + 1.4449789306287355 * u))))
    eta = 0.3125 * s * exp(B) / (1.7724538509055159 * Omega_V)
    return 1.5 * D / (n_particles - 1.0) + 0.472883 * T * pow(rho / n_particles, 0.3333333333333333) / (3.141592653589793 * (eta + D * rho))


_kernel = Kernel("finite_size_correction", formula, at_defaults, calls_before_compiling=35971)


def finite_size_correction(rho: Any, T: Any, n_particles: Any, lambda_r: Any = 12, outside: Outside = "raise") -> Any:
    """What the self-diffusion in a periodic box lacks.

    The formula, with 131 coefficients: catalog['finite_size_correction'].latex

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    n_particles: number of particles in the cubic box
    lambda_r: repulsive exponent of the Mie (λr, 6) potential
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns Delta_D: the infinite system's reduced D less the box's

    Domain:
      rho from 0 to 2.2
      T from 0.3 to 400
      n_particles from 100 to inf
      lambda_r from 7 to 34
      T >= a function of rho, lambda_r (below it the fluid splits into two phases)
      rho <= (0.6 if T > 10.0 else 2.2) (the simulations end there)
      rho <= a function of lambda_r, T (beyond it the fluid freezes into a solid)
      T >= (0.5 if rho > 0.02 else 0.3) (no liquid was simulated below it)

    Accuracy:

    Source: Yeh and Hummer (2004), J. Phys. Chem. B 108, 15873, extended to gases, with our eta and D

    >>> round(finite_size_correction(0.76, 3.1, 4096.0, 12.0), 5)
    0.01463
    """
    if type(rho) in REAL and type(T) in REAL and type(n_particles) in REAL and type(lambda_r) in REAL and outside in MODES:
        try:
            value = _kernel.at_defaults(float(rho), float(T), float(n_particles)) if lambda_r == 12 else _kernel.formula(float(rho), float(T), float(n_particles), float(lambda_r))
            if value >= 0.0 and (-inf < value < inf):
                return value
            if outside == "nan" and value != -inf:
                return nan
        except (ArithmeticError, ValueError):
            pass
    return _kernel.evaluator.evaluate((rho, T, n_particles, lambda_r,), outside)
