"""Generated from the record and the form of flow_rate. Do not edit: run `python -m equations.generate`."""

from math import exp, inf, log, nan, sqrt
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
    a = l / (2.0 + l)
    b = l / (30.0 + l)
    j = m / (0.4 + m)
    k = m / (5.0 + m)
    n = 1.0 - k
    E_0 = 1.0 + 0.255996997368959 * log(1.0 + l * (0.48828697713138464 + 0.20959337030696476 * l / (1.0 + 2.2353890344668237 * l)))
    E = exp(j * (a * (-0.1538482225458271 + a * (a * -0.2846437034298218 + 0.35826050136897764 * j)) + b * (-2.4230430013714344 + j * (3.0791005716263795 - 0.2482537306473557 * j) + p * (-2.5105192497026128 * n + 2.663290028395097 * p)) - 0.047209035406511765 * n) + k * p * (n * (0.12058443103637259 + a * -0.5742322982061862) + b * -3.040115405940122 * p)) / (1.0 / E_0 + 0.6666666666666666 * m / 1.7724538509055159)
    G = 1.5045055561273502 + 0.1251978947361111 * (1.0 / ((1.0 + delta * 0.1396344183968747) * (1.0 + delta * 0.1396344183968747 * p)) - 1.0) + 0.3139888216986112 * (2.0 / (sqrt(1.0 + delta * 7.957675610878557) + sqrt(1.0 + delta * 7.957675610878557 * p)) - 1.0) + 0.0534724407187766 * (2.0 / (sqrt(1.0 + delta * 137.2780092509067) + sqrt(1.0 + delta * 137.2780092509067 * p)) - 1.0) + 0.125 * delta * (1.0 + p)
    R = E + l / (1.7724538509055159 * G)
    W_0 = (1.0 - p) / R
    q = E / R
    r = W_0 * delta / (100.0 + W_0 * delta)
    X = W_0 * delta * exp(9.488617963296743 + a * -9.154157765629437 + k * (1.391812842769428 + k * -0.7519915811062895 + a * q * -7.9300485566539525) + p * (-0.03018835187738792 + k * (a * -0.6410923193318679 + k * 0.29382975422989477) + p * (b * -0.030508413387075065 + p * 0.19747975743571103) - 0.11932781101973895 * (r * r)) + q * -10.309857870228695 - 0.06212384109727867 * (r * r * r) + b * b * (0.33859002815587314 + r * -0.31859564185431116)) / (R * (4.0 + delta) * (2.3 + 2.3 * p * (1.0 + p)))
    w = 2.0 / (1.0 + sqrt(1.0 + 4.0 * X))
    i = 1.0 - w
    s = W_0 * delta * w / (100.0 + W_0 * delta * w)
    return W_0 * w * exp(i * (p * (1.9211131231223262 + i * (-1.5340447040308849 + i * 1.0478869227037044) + k * -1.5976390621068493 + q * (a * -1.774455540743568 + i * -0.9361180930747038 + k * 2.55216087919139 + q * -1.4697330986202404) + a * p * 0.5307860800626887 + b * s * -0.38631242370210406) + s * (i * (a * 0.4580155895530682 + k * -0.17250151017384352) + 0.049882154852271515 * (s * s))))


_kernel = Kernel("flow_rate", formula, calls_before_compiling=53333)


def flow_rate(p: Any, l: Any, delta: Any, outside: Outside = "raise") -> Any:
    """Gas flow through a tube.

    The formula, with 49 coefficients: catalog['flow_rate'].latex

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
      training rows (in-sample) (372): AARD 0.45%, largest error 4.58%
      test rows (90): AARD 0.47%, largest error 1.96%

    Source: fluxforms: fitted to its own kinetic solutions (Shakhov, hard spheres, diffuse walls),
        data/tube.csv

    >>> round(flow_rate(0.55, 3.5, 22.0), 5)
    0.69289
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
