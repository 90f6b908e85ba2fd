"""Generated from the record and the form of sofos. Do not edit: run `python -m equations.generate`."""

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
    x = 0.01 * delta
    return (1.0 - p) * (1.0 + (1.0 - pow(0.00137 + 0.0352 * l, x)) * (l + pow(22.4, p) + 4.95 * pow(0.0107, x) + l * p) / (1.81 + pow(0.226, l))) * (1.04 - exp(-(1.73 / (0.667 + l))))


_kernel = Kernel("sofos", formula, calls_before_compiling=425531)


def sofos(p: Any, l: Any, delta: Any, outside: Outside = "raise") -> Any:
    """Gas flow through a short tube, one equation.

    x = 0.01 * delta
    W = (1.0 - p) * (1.0 + (1.0 - pow(a4 + a5 * l, x)) * (l + pow(a8, p) + a6 * pow(a7, x) + l * p) / (a9 +
        pow(a10, l))) * (a1 - exp(-(a2 / (a3 + l))))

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
      its data (22,344): AARD 4.42%, largest error 16.69%

    Source: Sofos et al. (2023), doi:10.1007/s10404-023-02689-6, eq. 1

    >>> round(sofos(0.45, 0.9, 12.0), 5)
    0.90919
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
