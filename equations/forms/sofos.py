"""Eq. 1, and eqs. 2 to 4, of Sofos et al., with the coefficients numbered in their printed order."""

import sympy as sp

from equations.forms.variables import FLOW_RATE, TUBE, delta, l, p
from equations.model.form import Form
from equations.model.symbolic import Steps, make_form


def sofos() -> Form:
    a1, a2, a3, a4, a5, a6, a7, a8, a9, a10 = sp.symbols("a1:11")
    steps = Steps()
    x = steps("x", delta / 100)
    rise = (1 - (a4 + a5 * l) ** x) * (a6 * a7**x + a8**p + p * l + l) / (a9 + a10**l)
    return make_form(TUBE, FLOW_RATE, (1 - p) * (a1 - sp.exp(-a2 / (a3 + l))) * (1 + rise), steps)


def sofos_piecewise() -> Form:
    pieces = sp.Piecewise((_rarefied(), delta <= 10), (_transitional(), delta <= 100), (_viscous(), True))
    return make_form(TUBE, FLOW_RATE, pieces)


def _rarefied() -> sp.Expr:
    a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13 = sp.symbols("a1:14")
    first = a4 * a5**l - a6 ** (delta * (1 - p))
    second = a7 * a8**l - a9 * (p + l + a10) ** (p - a11)
    return (1 - p) * (a1 + a2 * l) / (a3 + l) * (1 - delta * (first * second - a12 * p - a13))


def _transitional() -> sp.Expr:
    b1, b2, b3, b4, b5, b6, b7, b8, b9, b10, b11 = sp.symbols("b1:12")
    bracket = (
        -b2 * l
        + b3 * (1 - p**2) * sp.exp(p**2)
        - b4 * (l * (1 - p) - b5) * sp.exp(-l * (1 - p))
        + b6 * (1 - b7 * l * sp.exp(-b8 * delta)) ** 2
        - b9
    )
    return (p + b1) ** (p**6) * bracket * sp.exp(-(b10 * p**2 + b11 * l) / delta)


def _viscous() -> sp.Expr:
    c1, c2, c3, c4, c5, c6, c7, c8, c9 = sp.symbols("c1:10")
    # The paper prints "e" times this fraction; only exp(fraction) gives its stated error.
    fraction = (c4 * l - l**2) / delta - c6 / (1 - c5 * l) ** 2
    decay = -p * (p + p**c7) * (c8 - c9**p + p**5) - c4 * l / delta
    return (c1 + (c2 + c3 * p**10) * sp.exp(fraction)) * sp.exp(decay)
