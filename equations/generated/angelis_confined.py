"""Generated from the record and the form of angelis_confined. Do not edit: run `python -m equations.generate`."""

from math import inf, log, nan, pow
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(rho: float, T: float, H: float) -> float:
    if not (
        rho >= 0.308
        and rho <= 0.996
        and T >= 0.57
        and T <= 2.29
        and H >= 5.06
        and H <= 36.7
        and 0.99999999999 * rho >= 0.3324 * T - 0.081187
        and 0.99999999999 * rho >= -0.9299 * T + 1.3955
        and 1.00000000001 * rho <= -0.3798 * T + 1.5817
        and 1.00000000001 * rho <= 0.07992 * T + 0.87732
        and 0.99999999999 * rho >= 0.01497 * H - 0.099931
        and 1.00000000001 * rho <= -0.007145 * H + 1.1869
        and 1.00000000001 * T <= -0.08612 * H + 4.5832
        and 0.99999999999 * T >= 0.01632 * H + 0.12463
    ):
        return -inf if (
        rho >= 0.308
        and rho <= 0.996
        and T >= 0.57
        and T <= 2.29
        and H >= 5.06
        and H <= 36.7
        and 1.00000000001 * rho >= 0.3324 * T - 0.081187
        and 1.00000000001 * rho >= -0.9299 * T + 1.3955
        and 0.99999999999 * rho <= -0.3798 * T + 1.5817
        and 0.99999999999 * rho <= 0.07992 * T + 0.87732
        and 1.00000000001 * rho >= 0.01497 * H - 0.099931
        and 0.99999999999 * rho <= -0.007145 * H + 1.1869
        and 0.99999999999 * T <= -0.08612 * H + 4.5832
        and 1.00000000001 * T >= 0.01632 * H + 0.12463
    ) else nan
    D_printed = 11.04 + pow(rho, -0.77) * (62.8 * pow(T, 0.53) + 2.29 * pow(T, 0.98) * log(H)) - 78.81 * pow(T, 0.35)
    return 0.004888828050139821 * D_printed


_kernel = Kernel("angelis_confined", formula)


def angelis_confined(rho: Any, T: Any, H: Any, outside: Outside = "raise") -> Any:
    """Self-diffusion of coarse-grained liquids between carbon plates.

    D_printed = a8 + pow(rho, -a5) * (a3 * pow(T, a4) + a1 * pow(T, a2) * log(H)) - a6 * pow(T, a7)
    D = 0.004888828050139821 * D_printed

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    H: reduced slit width, H / σ
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns D: reduced self-diffusion coefficient, D √(m/ε) / σ

    Domain:
      rho from 0.308 to 0.996
      T from 0.57 to 2.29
      H from 5.06 to 36.7
      rho >= 0.3324 * T - 0.081187 (the data end there)
      rho >= -0.9299 * T + 1.3955 (the data end there)
      rho <= -0.3798 * T + 1.5817 (the data end there)
      rho <= 0.07992 * T + 0.87732 (the data end there)
      rho >= 0.01497 * H - 0.099931 (the data end there)
      rho <= -0.007145 * H + 1.1869 (the data end there)
      T <= -0.08612 * H + 4.5832 (the data end there)
      T >= 0.01632 * H + 0.12463 (the data end there)

    Accuracy:
      its data (640): AARD 141.01%, largest error 65263.00%

    Source: Angelis et al. (2025), Int. J. Mol. Sci., eq. 5

    >>> round(angelis_confined(0.83, 0.83, 12.0), 5)
    0.04082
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
