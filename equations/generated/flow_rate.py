"""Generated from the record and the form of flow_rate. Do not edit: run `python -m equations.generate`."""

from itertools import count
from math import exp, inf, log, nan, sqrt
from typing import Any

from equations.dispatch import MODES, REAL, Outside, compile_scalars, evaluate

_calls_left = count(53333, -1).__next__


def formula(p: float, l: float, delta: float) -> float:
    if not _calls_left():
        compile_scalars("flow_rate")
    if not (
        p >= 0.0
        and p <= 1.0
        and l >= 0.0
        and l <= 1000000000000.0
        and delta >= 0.0
        and delta <= 1000000000.0
        and l >= (max(20.0, 0.00010869565217391305 * (delta * delta) * (1.0 - p * p) - 108.69565217391305) if delta > 1000.0 else 0.0)
    ):
        return nan
    m = 0.5 * delta * (1.0 + p)
    a = l / (2.0 + l)
    b = l / (30.0 + l)
    j = m / (0.4 + m)
    k = m / (5.0 + m)
    n = 1.0 - k
    E_0 = 1.0 + 0.255996997368959 * log(1.0 + l * (0.48828697713138464 + 0.20959337030696432 * l / (1.0 + 2.2353890344668166 * l)))
    E = exp(j * (a * (-0.15384822254583091 + a * (a * -0.2846437034298569 + 0.358260501368994 * j)) + b * (-2.4230430013712847 + j * (3.0791005716259234 - 0.24825373064687783 * j) + p * (-2.510519249702611 * n + 2.663290028395242 * p)) - 0.0472090354065123 * n) + k * p * (n * (0.12058443103636257 + a * -0.5742322982062578) + b * -3.040115405940394 * p)) / (1.0 / E_0 + 0.6666666666666666 * m / 1.7724538509055159)
    G = 1.5045055561273502 + 0.12519789473611068 * (1.0 / ((1.0 + delta * 0.13963441839687574) * (1.0 + delta * 0.13963441839687574 * p)) - 1.0) + 0.31398882169861075 * (2.0 / (sqrt(1.0 + delta * 7.957675610878527) + sqrt(1.0 + delta * 7.957675610878527 * p)) - 1.0) + 0.053472440718777124 * (2.0 / (sqrt(1.0 + delta * 137.27800925090412) + sqrt(1.0 + delta * 137.27800925090412 * p)) - 1.0) + 0.125 * delta * (1.0 + p)
    R = E + l / (1.7724538509055159 * G)
    W_0 = (1.0 - p) / R
    e = E / R
    r = W_0 * delta / (100.0 + W_0 * delta)
    X = W_0 * delta * exp(9.488617963296361 + a * -9.154157765629007 + e * -10.30985787022831 + k * (1.3918128427693617 + k * -0.7519915811061841 + a * e * -7.930048556653758) + p * (-0.0301883518776137 + k * (a * -0.6410923193317797 + k * 0.29382975423007707) + p * (b * -0.030508413386859088 + p * 0.19747975743574664) - 0.119327811019722 * (r * r)) - 0.062123841097303165 * (r * r * r) + b * b * (0.33859002815565 + r * -0.318595641854177)) / (R * (4.0 + delta) * (2.3 + 2.3 * p * (1.0 + p)))
    w = 2.0 / (1.0 + sqrt(1.0 + 4.0 * X))
    i = 1.0 - w
    s = W_0 * delta * w / (100.0 + W_0 * delta * w)
    return W_0 * w * exp(i * (p * (1.9211131231222873 + e * (a * -1.7744555407442644 + e * -1.4697330986205763 + i * -0.9361180930747429 + k * 2.5521608791917214) + i * (-1.5340447040307528 + i * 1.0478869227036063) + k * -1.5976390621067995 + a * p * 0.5307860800628146 + b * s * -0.38631242370221547) + s * (i * (a * 0.45801558955305854 + k * -0.17250151017383367) + 0.049882154852268976 * (s * s))))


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
            value = formula(float(p), float(l), float(delta))
            if 0.0 <= value < inf:
                return value
            if outside == "nan":
                return nan
        except (ArithmeticError, ValueError):
            pass
    return evaluate("flow_rate", (p, l, delta,), outside)
