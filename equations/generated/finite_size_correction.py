"""Generated from the record and the form of finite_size_correction. Do not edit: run `python -m equations.generate`."""

from itertools import count
from math import exp, inf, log, nan, pow, sqrt
from typing import Any

from equations.dispatch import MODES, REAL, Outside, compile_scalars, evaluate

_calls_left = count(35971, -1).__next__


def formula(rho: float, T: float, n_particles: float, lambda_r: float) -> float:
    if not _calls_left():
        compile_scalars("finite_size_correction")
    if not (
        n_particles < inf
        and rho > 0.0
        and lambda_r >= 7.0
        and lambda_r <= 34.0
        and T >= 0.3
        and T <= 400.0
        and rho <= 2.2
        and T >= ((0.7392 + (2.7492 + 41.886 / lambda_r) / lambda_r) * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= (0.6 if T > 10.0 else 2.2)
        and rho <= 1.0079846083111428 * exp((0.083911 + 6.6135 / lambda_r) / lambda_r + (0.016574 + 2.0357 / lambda_r) * log(T))
        and T >= (0.5 if rho > 0.02 else 0.3)
        and n_particles >= 100.0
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
    D = 0.375 * s * exp(A) / (1.7724538509055159 * Omega_D * rho)
    Omega_V = exp(-0.47004248822090533 + x * (6.804965477214308 + x * (-54.50500598492311 + x * (294.31257694753674 + x * (-972.0618927383874 + x * (1882.9771515033724 + x * (-1878.6978237024023 + 736.5203076285096 * x)))))) + y * (0.0503382721094311 + x * (2.2667449119228427 + x * (-17.95041447141624 + x * (79.98195466626984 + x * (-203.23740219789505 + x * (274.60117187989533 - 146.11218646265644 * x))))) + y * (0.20919733006015306 + x * (-1.3548566865378864 + x * (3.706937048862322 + x * (-2.469533654605524 + x * (-8.281965324250592 + 10.743001258808132 * x)))) + y * (-0.015349463209424393 + 0.034218091756452886 * x))) + z * (0.1696058615807779 + 0.23156851870572912 * y))
    B = phi * (0.4850810537987628 + phi * (25.663853959808907 + phi * (-70.38166586082846 + phi * (226.03441517398366 + phi * (-394.423737179145 + 279.9168739562618 * phi)))) + u * (-4.063111198192387 - 13.527125126255111 * phi + u * (12.374512605629707 + 6.3745584315366335 * phi + u * (-8.092409890915214 + 1.4449789169790554 * u))) + y * (1.392056529749503 + phi * (0.42336420130648056 + phi * (-13.069104950178017 + phi * (65.14542183014026 - 83.66932634812841 * phi))) + u * (-0.8116824812356543 + u * (-5.83869256547388 + u * (8.060383377938356 - 2.932578817558517 * u))) + y * (0.8574504602985139 - 0.33340894446697406 * phi - 0.9446423964196059 * u)))
    eta = 0.3125 * s * exp(B) / (1.7724538509055159 * Omega_V)
    return 1.5 * D / (n_particles - 1.0) + 0.472883 * T * pow(rho / n_particles, 0.3333333333333333) / (3.141592653589793 * (eta + D * rho))


def at_defaults(rho: float, T: float, n_particles: float) -> float:
    if not _calls_left():
        compile_scalars("finite_size_correction")
    if not (
        n_particles < inf
        and rho > 0.0
        and T >= 0.3
        and T <= 400.0
        and rho <= 2.2
        and T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and rho <= (0.6 if T > 10.0 else 2.2)
        and rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
        and T >= (0.5 if rho > 0.02 else 0.3)
        and n_particles >= 100.0
    ):
        return nan
    s = sqrt(T)
    x = 1.0 / (1.0 + s)
    z = log(x)
    Omega_D = exp(-0.24418022932647868 + x * (3.430929051730072 + x * (-26.01575246608089 + x * (139.69478623238118 + x * (-457.6000313480201 + x * (892.0369075531638 + x * (-883.6278703983103 + 337.8638244024605 * x)))))) + z * 0.25010495114122366)
    phi = rho * exp(z * 0.7215213399163435)
    u = 1.0 / s
    A = phi * (-4.039408834286757 + phi * (34.46102962122057 + phi * (-305.7755250293047 + phi * (1756.866836804688 + phi * (-7447.791408525001 + phi * (20191.204763341728 + phi * (-32852.53758007535 + phi * (29392.482193604556 - 11243.027886584683 * phi))))))) + u * (9.24270959897382 + phi * (-53.44486689515585 + phi * (412.54967358803714 + phi * (-839.5767580762357 + phi * (627.580877007799 - 55.470400960810586 * phi)))) + u * (-23.051106898152792 + phi * (2.5778988885687215 + phi * (-510.0901036414681 + phi * (1426.214464768585 + phi * (-1605.3735285048647 + 651.0313960886226 * phi)))) + u * (52.85348684736165 + phi * (96.78173980139971 - 80.20563265276313 * phi) + u * (-63.743070992309015 + phi * (-28.98788062907134 + 28.037812616736485 * phi) + u * (32.79525413010065 - 6.236192811834145 * u))))))
    D = 0.375 * s * exp(A) / (1.7724538509055159 * Omega_D * rho)
    Omega_V = exp(-0.47004248822090533 + x * (6.804965477214308 + x * (-54.50500598492311 + x * (294.31257694753674 + x * (-972.0618927383874 + x * (1882.9771515033724 + x * (-1878.6978237024023 + 736.5203076285096 * x)))))) + z * 0.1696058615807779)
    B = phi * (0.4850810537987628 + phi * (25.663853959808907 + phi * (-70.38166586082846 + phi * (226.03441517398366 + phi * (-394.423737179145 + 279.9168739562618 * phi)))) + u * (-4.063111198192387 - 13.527125126255111 * phi + u * (12.374512605629707 + 6.3745584315366335 * phi + u * (-8.092409890915214 + 1.4449789169790554 * u))))
    eta = 0.3125 * s * exp(B) / (1.7724538509055159 * Omega_V)
    return 1.5 * D / (n_particles - 1.0) + 0.472883 * T * pow(rho / n_particles, 0.3333333333333333) / (3.141592653589793 * (eta + D * rho))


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
            value = at_defaults(float(rho), float(T), float(n_particles)) if lambda_r == 12 else formula(float(rho), float(T), float(n_particles), float(lambda_r))
            if 0.0 <= value < inf:
                return value
            if outside == "nan":
                return nan
        except (ArithmeticError, ValueError):
            pass
    return evaluate("finite_size_correction", (rho, T, n_particles, lambda_r,), outside)
