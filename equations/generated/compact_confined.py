"""Generated from the record and the form of compact_confined. Do not edit: run `python -m equations.generate`."""

from math import exp, inf, log, nan, pow, sqrt
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(rho: float, T: float, H: float) -> float:
    if not (
        (-inf < H < inf)
        and T >= 0.7
        and 1.00000000001 * rho <= 0.93 * pow(T, 0.21)
        and H >= 4.0
        and 0.99999999999 * T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and 1.00000000001 * rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
        and rho >= 0.287
        and rho <= 1.06
        and T <= 2.3
        and 0.99999999999 * rho >= -0.6092 * T + 1.1778
        and 1.00000000001 * rho <= 0.08932 * T + 0.87716
        and 1.00000000001 * rho <= 0.939343548818877 * pow(T, 0.15007) * exp(0.16869 / H)
    ):
        return -inf if (
        (-inf < H < inf)
        and T >= 0.7
        and 0.99999999999 * rho <= 0.93 * pow(T, 0.21)
        and H >= 4.0
        and 1.00000000001 * T >= (1.259175 * (1.0 / (1.0 + 0.1551 * log(3.356831151393085 * rho) ** 2) if rho < 0.2979 else 1.0 - 3.076 * (rho - 0.2979) ** 2) if rho > 0.0 else 0.0)
        and 0.99999999999 * rho <= 1.0079846083111428 * exp(0.05291966666666666 + 0.18621566666666667 * log(T))
        and rho >= 0.287
        and rho <= 1.06
        and T <= 2.3
        and 1.00000000001 * rho >= -0.6092 * T + 1.1778
        and 0.99999999999 * rho <= 0.08932 * T + 0.87716
        and 0.99999999999 * rho <= 0.939343548818877 * pow(T, 0.15007) * exp(0.16869 / H)
    ) else nan
    D_bulk = 0.375 * sqrt(T) * exp(-0.3593 / T + 0.1497 * log(T) + T * -0.003359 * rho ** 4 - 0.3083 * rho * log(T) + 0.3818 * (rho * rho) / (T * T) + 0.3019 * (rho * rho) * log(T) - 2.093 * (rho * rho * rho) / sqrt(T) - 0.4439 * rho ** 7 / sqrt(T) ** 5) / (1.7724538509055159 * rho)
    return D_bulk * exp(((3.675 + rho * (-38.07 + rho * (84.26 + rho * -52.62)) / T) / T + 9.788 * (rho * rho * rho) / (H * H)) / H)


_kernel = Kernel("compact_confined", formula, calls_before_compiling=210526)


def compact_confined(rho: Any, T: Any, H: Any, outside: Outside = "raise") -> Any:
    """Self-diffusion between graphene sheets, in one line.

    D_bulk = 0.375 * sqrt(T) * exp(a0_2 / T + a0_ln * log(T) + T * a4_m2 * rho ** 4 + a1_ln * rho * log(T) +
        a2_4 * (rho * rho) / (T * T) + a2_ln * (rho * rho) * log(T) + a3_1 * (rho * rho * rho) / sqrt(T) +
        a7_5 * rho ** 7 / sqrt(T) ** 5) / (sqrt(3.141592653589793) * rho)
    D = D_bulk * exp(((w_b + rho * (w_rbb + rho * (w_rrbb + rho * w_rrrbb)) / T) / T + w_rrrhh * (rho * rho *
        rho) / (H * H)) / H)

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    H: reduced slit width, H / σ
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns D: reduced self-diffusion coefficient, D √(m/ε) / σ

    Domain:
      rho from 0.287 to 1.06
      T from 0.7 to 2.3
      H from 4 to inf
      rho <= 0.93 * pow(T, 0.21) (beyond it the stable phase is the solid)
      T >= a function of rho (below it the fluid splits into two phases)
      rho <= a function of T (beyond it the fluid freezes into a solid)
      rho >= -0.6092 * T + 1.1778 (the data end there)
      rho <= 0.08932 * T + 0.87716 (the data end there)
      rho <= 0.939343548818877 * pow(T, 0.15007) * exp(0.16869 / H) (beyond it the fluid in the slit freezes)

    Accuracy:
      values of diffusion_confined (in-sample) (535): AARD 0.81%, largest error 7.90%
      test rows (34): AARD 2.94%, largest error 15.65%

    Source: fluxforms: 5 terms chosen and fitted to follow diffusion_confined

    >>> round(compact_confined(0.55, 1.6, 350.0), 5)
    0.31911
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
