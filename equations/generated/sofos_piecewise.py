"""Generated from the record and the form of sofos_piecewise. Do not edit: run `python -m equations.generate`."""

from math import exp, inf, nan, pow
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(p: float, l: float, delta: float) -> float:
    if not (
        p >= 0.0
        and p <= 0.9
        and l >= 0.0
        and l <= 5.0
        and delta >= 0.0
        and delta <= 1000.0
    ):
        return nan
    return ((1.0 - p) * (1.0 - delta * ((0.3 * pow(0.675, l) - pow(0.775, delta * (1.0 - p))) * (0.28 * pow(0.65, l) - 0.0653 * pow(0.4 + l + p, p - 1.012)) - (0.074 + 0.165 * p))) * (1.92 + 0.0479 * l) / (1.932 + l) if delta <= 10.0 else (pow(0.124 + p, p ** 6) * (0.217 * (1.0 - 0.417 * l * exp(-(0.0254 * delta))) ** 2 + 1.27 * (1.0 - p * p) * exp(p * p) - (0.0377 + 0.0377 * l + 0.143 * (l * (1.0 - p) - 0.334) * exp(-(l * (1.0 - p))))) * exp(-(7.55 * (p * p) + 1.58 * l) / delta) if delta <= 100.0 else (1.285 + (0.195 + 2.103 * p ** 10) * exp((4.676 * l - l * l) / delta - 0.151 / (1.0 - 0.16 * l) ** 2)) * exp(-(4.676 * l / delta + p * (p + pow(p, 0.308)) * (0.0419 + p ** 5 - pow(0.0002089, p))))))


_kernel = Kernel("sofos_piecewise", formula, calls_before_compiling=108108)


def sofos_piecewise(p: Any, l: Any, delta: Any, outside: Outside = "raise") -> Any:
    """Gas flow through a short tube, in three pieces that jump at delta = 10 and 100.

    The formula, with 33 coefficients: catalog['sofos_piecewise'].latex

    p: downstream over upstream pressure
    l: tube length over radius
    delta: upstream rarefaction, R P / (μ v), with v = √(2kT/m)
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns W: mass flow over that of a free-molecular orifice into vacuum, √π R² P / v

    Domain:
      p from 0 to 0.9
      l from 0 to 5
      delta from 0 to 1000

    Accuracy:
      its data (22,344): AARD 1.12%, largest error 8.98%

    Source: Sofos et al. (2023), doi:10.1007/s10404-023-02689-6, eqs. 2 to 4

    >>> round(sofos_piecewise(0.45, 0.9, 12.0), 5)
    0.98703
    """
    if type(p) in REAL and type(l) in REAL and type(delta) in REAL and outside in MODES:
        try:
            value = _kernel.formula(float(p), float(l), float(delta))
            if value >= 0.0 and (-inf < value < inf):
                return value
            if outside == "nan" and value != -inf:
                return nan
        except (ArithmeticError, ValueError):
            pass
    return _kernel.evaluator.evaluate((p, l, delta,), outside)
