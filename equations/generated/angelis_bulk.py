"""Generated from the record and the form of angelis_bulk. Do not edit: run `python -m equations.generate`."""

from math import inf, nan, pow
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(rho: float, T: float) -> float:
    if not (
        rho >= 0.308
        and rho <= 1.1
        and T >= 0.504
        and T <= 2.25
        and 0.99999999999 * rho >= 0.4635 * T - 0.2346
        and 1.00000000001 * rho <= 0.1438 * T + 0.88385
        and 0.99999999999 * rho >= -0.2731 * T + 0.6271
        and 1.00000000001 * rho <= -0.1117 * T + 1.2584
    ):
        return -inf if (
        rho >= 0.308
        and rho <= 1.1
        and T >= 0.504
        and T <= 2.25
        and 1.00000000001 * rho >= 0.4635 * T - 0.2346
        and 0.99999999999 * rho <= 0.1438 * T + 0.88385
        and 1.00000000001 * rho >= -0.2731 * T + 0.6271
        and 0.99999999999 * rho <= -0.1117 * T + 1.2584
    ) else nan
    D_printed = (48.34 * pow(T, 0.97) - 9.9) / rho - 34.12 * pow(T, 1.13)
    return 0.004888828050139821 * D_printed


_kernel = Kernel("angelis_bulk", formula)


def angelis_bulk(rho: Any, T: Any, outside: Outside = "raise") -> Any:
    """Self-diffusion of coarse-grained liquids, one fit for all.

    D_printed = (a1 * pow(T, a2) - a3) / rho - a4 * pow(T, a5)
    D = 0.004888828050139821 * D_printed

    rho: reduced number density, N σ³ / V
    T: reduced temperature, kT / ε
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns D: reduced self-diffusion coefficient, D √(m/ε) / σ

    Domain:
      rho from 0.308 to 1.1
      T from 0.504 to 2.25
      rho >= 0.4635 * T - 0.2346 (the data end there)
      rho <= 0.1438 * T + 0.88385 (the data end there)
      rho >= -0.2731 * T + 0.6271 (the data end there)
      rho <= -0.1117 * T + 1.2584 (the data end there)

    Accuracy:
      its data (382): AARD 17.27%, largest error 1493.10%

    Source: Angelis et al. (2025), Int. J. Mol. Sci., eq. 4

    >>> round(angelis_bulk(0.84, 0.83), 5)
    0.04207
    """
    if type(rho) in REAL and type(T) in REAL and outside in MODES:
        try:
            value = _kernel.formula(float(rho), float(T))
            if value >= 0.0 and (-inf < value < inf):
                return value
            if outside == "nan" and value != -inf:
                return nan
        except (ArithmeticError, ValueError):
            pass
    return _kernel.evaluator.evaluate((rho, T,), outside)
