"""Generated from the record and the form of diffusion_bulk. Do not edit: run `python -m equations.generate`."""

from itertools import count
from math import exp, inf, log, nan, sqrt
from typing import Any

from equations.dispatch import MODES, REAL, Outside, compile_scalars, evaluate

_calls_left = count(58823, -1).__next__


def formula(rho: float, T: float, lambda_r: float) -> float:
    if not _calls_left():
        compile_scalars("diffusion_bulk")
    if not (
        rho > 0.0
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
    Omega_D = exp(-0.24418022932647868 + x * (3.430929051730072 + x * (-26.01575246608089 + x * (139.69478623238118 + x * (-457.6000313480201 + x * (892.0369075531638 + x * (-883.6278703983103 + 337.8638244024605 * x)))))) + y * (0.08016980897780858 + x * (1.3333120348548744 + x * (-10.481393293040794 + x * (45.81927888876571 + x * (-113.7427722400103 + x * (154.78638525821862 - 83.15268934320093 * x))))) + y * (0.24612089231916934 + x * (-1.3737339558791826 + x * (3.9197478962161743 + x * (-4.585257315762861 + x * (-2.942029198048062 + 6.517213555276639 * x)))) + y * (-0.022282536387635166 + 0.03196717753511174 * x))) + z * (0.25010495114122366 + 0.2593455339440961 * y))
    phi = rho * exp(0.4939447020360702 * y + z * (0.7215213399163435 + 0.698116138330963 * y))
    u = 1.0 / s
    A = phi * (-4.039408834286757 + phi * (34.46102962122057 + phi * (-305.7755250293047 + phi * (1756.866836804688 + phi * (-7447.791408525001 + phi * (20191.204763341728 + phi * (-32852.53758007535 + phi * (29392.482193604556 - 11243.027886584683 * phi))))))) + u * (9.24270959897382 + phi * (-53.44486689515585 + phi * (412.54967358803714 + phi * (-839.5767580762357 + phi * (627.580877007799 - 55.470400960810586 * phi)))) + u * (-23.051106898152792 + phi * (2.5778988885687215 + phi * (-510.0901036414681 + phi * (1426.214464768585 + phi * (-1605.3735285048647 + 651.0313960886226 * phi)))) + u * (52.85348684736165 + phi * (96.78173980139971 - 80.20563265276313 * phi) + u * (-63.743070992309015 + phi * (-28.98788062907134 + 28.037812616736485 * phi) + u * (32.79525413010065 - 6.236192811834145 * u))))) + y * (-1.7067356872786505 + phi * (31.996708252541943 + phi * (-498.5009159010379 + phi * (3809.9333780706957 + phi * (-16263.320374540473 + phi * (40223.064363505575 + phi * (-56791.24809333768 + phi * (42035.6704837476 - 12365.323457881914 * phi))))))) + u * (3.819115668543822 + u * (-4.734486580394126 + u * (3.3822921222733515 - 0.895488477267399 * u))) + y * (0.05264784876639202 + 0.40197814750497335 * u + phi * (-8.27273761421779 + phi * (75.5723034316352 + phi * (-306.46522330405423 + phi * (567.7174428893283 - 386.67926791239415 * phi)))) + y * (0.2726197067719024 - 0.194099039439304 * u + phi * (-2.8890774966467454 + phi * (13.258194311140072 - 17.358978396226536 * phi))))))
    return 0.375 * s * exp(A) / (1.7724538509055159 * Omega_D * rho)


def at_defaults(rho: float, T: float) -> float:
    if not _calls_left():
        compile_scalars("diffusion_bulk")
    if not (
        rho > 0.0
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
    Omega_D = exp(-0.24418022932647868 + x * (3.430929051730072 + x * (-26.01575246608089 + x * (139.69478623238118 + x * (-457.6000313480201 + x * (892.0369075531638 + x * (-883.6278703983103 + 337.8638244024605 * x)))))) + z * 0.25010495114122366)
    phi = rho * exp(z * 0.7215213399163435)
    u = 1.0 / s
    A = phi * (-4.039408834286757 + phi * (34.46102962122057 + phi * (-305.7755250293047 + phi * (1756.866836804688 + phi * (-7447.791408525001 + phi * (20191.204763341728 + phi * (-32852.53758007535 + phi * (29392.482193604556 - 11243.027886584683 * phi))))))) + u * (9.24270959897382 + phi * (-53.44486689515585 + phi * (412.54967358803714 + phi * (-839.5767580762357 + phi * (627.580877007799 - 55.470400960810586 * phi)))) + u * (-23.051106898152792 + phi * (2.5778988885687215 + phi * (-510.0901036414681 + phi * (1426.214464768585 + phi * (-1605.3735285048647 + 651.0313960886226 * phi)))) + u * (52.85348684736165 + phi * (96.78173980139971 - 80.20563265276313 * phi) + u * (-63.743070992309015 + phi * (-28.98788062907134 + 28.037812616736485 * phi) + u * (32.79525413010065 - 6.236192811834145 * u))))))
    return 0.375 * s * exp(A) / (1.7724538509055159 * Omega_D * rho)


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
            value = at_defaults(float(rho), float(T)) if lambda_r == 12 else formula(float(rho), float(T), float(lambda_r))
            if 0.0 <= value < inf:
                return value
            if outside == "nan":
                return nan
        except (ArithmeticError, ValueError):
            pass
    return evaluate("diffusion_bulk", (rho, T, lambda_r,), outside)
