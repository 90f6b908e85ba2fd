"""exp, log, pow and tanh as branch-free polynomials, which LLVM can vectorise where library calls block it.

They agree with the library to a few units in the last place and treat zero, infinities and NaN as numpy does.
"""

import math
from collections.abc import Sequence

from equations.runtime.native.arithmetic import Value

_LOG2_E = 1 / math.log(2)
# ln 2 in two parts, the first with enough trailing zeros that its multiples are exact.
_LN2_HIGH = float.fromhex("0x1.62e42feep-1")
_LN2_LOW = float.fromhex("0x1.a39ef35793c76p-33")
# Adding this rounds to an integer and leaves it in the low bits.
_ROUNDER = 1.5 * 2.0**52
_SMALLEST_NORMAL = 2.0**-1022

_EXP_SERIES = tuple(1 / math.factorial(k) for k in range(13))
_ATANH_SERIES = tuple(2 / k for k in range(1, 21, 2))
_TANH_SERIES = (1.0, -1 / 3, 2 / 15, -17 / 315, 62 / 2835)


def _polynomial(coefficients: Sequence[float], x: Value) -> Value:
    """Estrin's scheme, lowest power first: its short chains keep the processor busy where Horner's stall."""
    terms = [x.alike(coefficient) for coefficient in coefficients]
    while len(terms) > 1:
        paired = [low + high * x for low, high in zip(terms[::2], terms[1::2], strict=False)]
        terms, x = paired + terms[2 * len(paired) :], x * x
    return terms[0]


def exp(x: Value) -> Value:
    x = x.compared(">", 710.0).choose(710.0, x)
    x = x.compared("<", -746.0).choose(-746.0, x)
    rounded = x * _LOG2_E + _ROUNDER
    doublings = rounded - _ROUNDER
    remainder = (x - doublings * _LN2_HIGH) - doublings * _LN2_LOW
    exponent = rounded.reinterpreted() - x.alike(_ROUNDER).reinterpreted()
    # Two factors, so that each stays a normal number where the result overflows or underflows.
    half = exponent >> 1
    first, second = (((part + 1023) << 52).reinterpreted() for part in (half, exponent - half))
    return _polynomial(_EXP_SERIES, remainder) * first * second


def log(x: Value) -> Value:
    tiny = x.compared("<", _SMALLEST_NORMAL)
    bits = tiny.choose(x * 2.0**54, x).reinterpreted()
    exponent = (bits - x.alike(math.sqrt(0.5)).reinterpreted()) >> 52
    mantissa = (bits - (exponent << 52)).reinterpreted()
    shifted = (exponent + x.alike(_ROUNDER).reinterpreted()).reinterpreted()
    doublings = shifted - tiny.choose(_ROUNDER + 54.0, _ROUNDER)
    s = (mantissa - 1.0) / (mantissa + 1.0)
    result = doublings * _LN2_HIGH + (s * _polynomial(_ATANH_SERIES, s * s) + doublings * _LN2_LOW)
    result = x.compared("<", math.inf).choose(result, x)
    return x.compared(">", 0.0).choose(result, x.compared("==", 0.0).choose(-math.inf, math.nan))


def power(base: Value, exponent: Value) -> Value:
    """A negative base has a power only where the exponent is whole."""
    size = exp(exponent * log(base.library("fabs")))
    half = exponent * 0.5
    is_whole, is_even = (x.library("floor").compared("==", x) for x in (exponent, half))
    of_negative = is_whole.choose(is_even.choose(size, -size), math.nan)
    return exponent.compared("==", 0.0).choose(1.0, base.compared("<", 0.0).choose(of_negative, size))


def tanh(x: Value) -> Value:
    far = 1.0 - 2.0 / (exp(2.0 * x) + 1.0)
    near = x * _polynomial(_TANH_SERIES, x * x)
    return x.library("fabs").compared("<", 0.05).choose(near, far)
