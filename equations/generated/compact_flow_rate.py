"""Generated from the record and the form of compact_flow_rate. Do not edit: run `python -m equations.generate`."""

from math import exp, inf, nan, sqrt
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(p: float, l: float, delta: float) -> float:
    if not (
        p >= 0.0
        and p <= 1.0
        and l >= 0.0
        and l <= 1000000000000.0
        and delta >= 0.0
        and delta <= 1000000000.0
        and 0.99999999999 * l >= (max(20.0, 0.00010869565217391305 * (delta * delta) * (1.0 - p * p) - 108.69565217391305) if delta > 1000.0 else 0.0)
    ):
        return -inf if (
        p >= 0.0
        and p <= 1.0
        and l >= 0.0
        and l <= 1000000000000.0
        and delta >= 0.0
        and delta <= 1000000000.0
        and 1.00000000001 * l >= (max(20.0, 0.00010869565217391305 * (delta * delta) * (1.0 - p * p) - 108.69565217391305) if delta > 1000.0 else 0.0)
    ) else nan
    m = 0.5 * delta * (1.0 + p)
    R = 1.0 / (1.0 + 0.6666666666666666 * m / 1.7724538509055159) + l / (2.6666666666666665 + 0.25 * m * 1.7724538509055159)
    w = 2.0 / (1.0 + sqrt(1.0 + delta * 4.166 * (1.0 - p) / (R * R * (1.0 + p) ** 2 * (delta + 5.308))))
    b = l / (8.0 + l)
    k = m / (8.0 + m)
    i = 1.0 - w
    n = 1.0 / (1.0 + m)
    o = 1.0 / (1.0 + l)
    return w * (1.0 - p) * exp(b * (1.005 * (o * o) + n * (-0.2434 - 1.914 * k + 0.2227 * n - 1.889 * o)) + i * (0.3888 * (i * i) + o * (1.132 - 1.068 * i - 0.2832 * p) + p * (-0.3094 * i + 0.3398 * p))) / R


_kernel = Kernel("compact_flow_rate", formula, calls_before_compiling=151515)


def compact_flow_rate(p: Any, l: Any, delta: Any, outside: Outside = "raise") -> Any:
    """Gas flow through a tube, in one line.

    The formula, with 13 coefficients: catalog['compact_flow_rate'].latex

    p: downstream over upstream pressure
    l: tube length over radius
    delta: upstream rarefaction, R P / (μ v), with v = √(2kT/m)
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns W: mass flow over that of a free-molecular orifice into vacuum, √π R² P / v

    Domain:
      p from 0 to 1
      l from 0 to 1e+12
      delta from 0 to 1e+09
      l >= a function of delta, p (above delta = 1000 only laminar flow in long tubes is covered)

    Accuracy:
      values of flow_rate (in-sample) (772): AARD 0.77%, largest error 5.63%
      test rows (90): AARD 1.25%, largest error 4.38%

    Source: fluxforms: 11 terms chosen and fitted to follow flow_rate

    >>> round(compact_flow_rate(0.4, 120.0, 110.0), 5)
    0.17333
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
