"""Generated from the record and the form of diffusion_confined. Do not edit: run `python -m equations.generate`."""

from itertools import count
from math import exp, inf, log, nan, pow, sqrt
from typing import Any

from equations.dispatch import MODES, REAL, Outside, compile_scalars, evaluate

_calls_left = count(96618, -1).__next__


def formula(rho: float, T: float, H: float) -> float:
    if not _calls_left():
        compile_scalars("diffusion_confined")
    if not (
        H < inf
        and H >= 4.0
        and T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
        and rho >= 0.287
        and rho <= 1.06
        and T >= 0.559
        and T <= 2.3
        and rho >= -0.6092 * T + 1.1778
        and rho <= 0.08932 * T + 0.87716
        and rho <= 0.939343548818877 * pow(T, 0.15007) * exp(0.16869 / H)
    ):
        return nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    Omega_D = exp(-0.24418022932647868 + 0.25010495114122366 * z + x * (3.430929051730072 + x * (-26.01575246608089 + x * (139.69478623238118 + x * (-457.6000313480201 + x * (892.0369075531638 + x * (-883.6278703983103 + 337.8638244024605 * x)))))))
    phi = rho * exp(0.7215213399163435 * z)
    u = 1.0 / s
    A = phi * (-4.039408834286757 + phi * (34.46102962122057 + phi * (-305.7755250293047 + phi * (1756.866836804688 + phi * (-7447.791408525001 + phi * (20191.204763341728 + phi * (-32852.53758007535 + phi * (29392.482193604556 - 11243.027886584683 * phi))))))) + u * (9.24270959897382 + phi * (-53.44486689515585 + phi * (412.54967358803714 + phi * (-839.5767580762357 + phi * (627.580877007799 - 55.470400960810586 * phi)))) + u * (-23.051106898152792 + phi * (2.5778988885687215 + phi * (-510.0901036414681 + phi * (1426.214464768585 + phi * (-1605.3735285048647 + 651.0313960886226 * phi)))) + u * (52.85348684736165 + phi * (96.78173980139971 - 80.20563265276313 * phi) + u * (-63.743070992309015 + phi * (-28.98788062907134 + 28.037812616736485 * phi) + u * (32.79525413010065 - 6.236192811834145 * u))))))
    D_bulk = 0.375 * s * exp(A) / (1.7724538509055159 * Omega_D * rho)
    return D_bulk * exp((4.738708576217371 + rho * -8.23378498383963 + 13.6652978467904 / (H * H * H) + (-4.51698103676529 + A * (22.633064125625545 - 9.066291183293544 / T) + rho * (rho * 45.794498324429284 - 12.853186053848935 / T)) / T) / H)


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
            value = formula(float(rho), float(T), float(H))
            if 0.0 <= value < inf:
                return value
            if outside == "nan":
                return nan
        except (ArithmeticError, ValueError):
            pass
    return evaluate("diffusion_confined", (rho, T, H,), outside)
