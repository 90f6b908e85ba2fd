"""Generated from the record and the form of diffusion_confined. Do not edit: run `python -m equations.generate`."""

from math import exp, inf, log, nan, pow, sqrt
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(rho: float, T: float, H: float) -> float:
    if not (
        (-inf < H < inf)
        and H >= 4.0
        and 0.99999999999 * T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and 1.00000000001 * rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
        and rho >= 0.287
        and rho <= 1.06
        and T >= 0.559
        and T <= 2.3
        and 0.99999999999 * rho >= -0.6092 * T + 1.1778
        and 1.00000000001 * rho <= 0.08932 * T + 0.87716
        and 1.00000000001 * rho <= 0.939343548818877 * pow(T, 0.15007) * exp(0.16869 / H)
    ):
        return -inf if (
        (-inf < H < inf)
        and H >= 4.0
        and 1.00000000001 * T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and 0.99999999999 * rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
        and rho >= 0.287
        and rho <= 1.06
        and T >= 0.559
        and T <= 2.3
        and 1.00000000001 * rho >= -0.6092 * T + 1.1778
        and 0.99999999999 * rho <= 0.08932 * T + 0.87716
        and 0.99999999999 * rho <= 0.939343548818877 * pow(T, 0.15007) * exp(0.16869 / H)
    ) else nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    Omega_D = exp(-0.2441802274696376 + 0.250104951566519 * z + x * (3.430929035505146 + x * (-26.015752349401915 + x * (139.69478566849065 + x * (-457.6000296485654 + x * (892.0369044935736 + x * (-883.6278674027221 + 337.86382318081945 * x)))))))
    phi = rho * exp(0.7215213440670486 * z)
    u = 1.0 / s
    A = phi * (-4.039408896287516 + phi * (34.46103069947265 + phi * (-305.7755365173304 + phi * (1756.8669010756437 + phi * (-7447.791547335311 + phi * (20191.2047447258 + phi * (-32852.537085914475 + phi * (29392.481477393245 - 11243.027544548146 * phi))))))) + u * (9.242709832347792 + phi * (-53.444868851490455 + phi * (412.5496742602665 + phi * (-839.5767825101389 + phi * (627.5809909292275 - 55.47049794635787 * phi)))) + u * (-23.05110735644268 + phi * (2.5779065234275076 + phi * (-510.09010601401286 + phi * (1426.214442496668 + phi * (-1605.3735515517114 + 651.0314333647138 * phi)))) + u * (52.85348655496168 + phi * (96.78172918451335 - 80.20561393046653 * phi) + u * (-63.74306940636821 + phi * (-28.98787739038969 + 28.03780716244031 * phi) + u * (32.79525287176293 - 6.236192505614844 * u))))))
    D_bulk = 0.375 * s * exp(A) / (1.7724538509055159 * Omega_D * rho)
    return D_bulk * exp((4.738708686053939 + rho * -8.233785208425479 + 13.665297749600388 / (H * H * H) + (-4.516981134358134 + A * (22.633064639991677 - 9.066291416223681 / T) + rho * (rho * 45.794499409630035 - 12.853186376579455 / T)) / T) / H)


_kernel = Kernel("diffusion_confined", formula, calls_before_compiling=96618)


def diffusion_confined(rho: Any, T: Any, H: Any, outside: Outside = "raise") -> Any:
    """In-plane self-diffusion of the Lennard-Jones fluid between graphene sheets.

    The formula, with 47 coefficients: catalog['diffusion_confined'].latex

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    H: reduced slit width, H / σ
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns D: reduced self-diffusion coefficient, D √(m/ε) / σ

    Domain:
      rho from 0.287 to 1.06
      T from 0.559 to 2.3
      H from 4 to inf
      T >= a function of rho (below it the fluid splits into two phases)
      rho <= a function of T (beyond it the fluid freezes into a solid)
      rho >= -0.6092 * T + 1.1778 (the data end there)
      rho <= 0.08932 * T + 0.87716 (the data end there)
      rho <= 0.939343548818877 * pow(T, 0.15007) * exp(0.16869 / H) (beyond it the fluid in the slit freezes)

    Accuracy:
      training rows (in-sample) (152): AARD 2.93%, largest error 28.76%
      test rows (36): AARD 2.96%, largest error 9.24%

    Source: fluxforms: fitted to its own molecular dynamics (laterally infinite slit), data/slit.csv

    >>> round(diffusion_confined(0.81, 1.2, 14.0), 5)
    0.09222
    """
    if type(rho) in REAL and type(T) in REAL and type(H) in REAL and outside in MODES:
        try:
            value = _kernel.formula(float(rho), float(T), float(H))
            if value >= 0.0 and (-inf < value < inf):
                return value
            if outside == "nan" and value != -inf:
                return nan
        except (ArithmeticError, ValueError):
            pass
    return _kernel.evaluator.evaluate((rho, T, H,), outside)
