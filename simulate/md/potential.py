"""The Mie (lambda_r, 6) pair potential, u = C (r**-lambda_r - r**-6).

The kernel functions use arithmetic only and hold no float literal, so one text serves Python floats, numpy
arrays, float32 scalars on a GPU and the CPU's vectors.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable


def prefactor(lambda_r: float) -> float:
    """C, which makes the well one unit deep."""
    return lambda_r / (lambda_r - 6) * (lambda_r / 6) ** (6 / (lambda_r - 6))


def energy(r: Any, lambda_r: float) -> Any:
    """u(r), neither cut nor shifted."""
    return prefactor(lambda_r) * (r**-lambda_r - r**-6.0)


def tail(rho: float, lambda_r: float, start: float, end: float) -> tuple[float, float]:
    """Energy per particle and pressure from pairs between two distances, where g(r) = 1."""
    repulsive, attractive = ((start ** (3 - n) - end ** (3 - n)) / (n - 3) for n in (lambda_r, 6))
    scale = 2 * math.pi * rho * prefactor(lambda_r)
    return scale * (repulsive - attractive), scale * rho / 3 * (lambda_r * repulsive - 6 * attractive)


def van_der_waals(lambda_r: float, cutoff: float = math.inf) -> float:
    """The integral of -u r**2 from r = 1 on, with u shifted to zero at the cutoff."""
    attractive, repulsive = (
        (1 - cutoff ** (3 - n)) / (n - 3) - (cutoff ** (3 - n) - cutoff**-n) / 3 for n in (6, lambda_r)
    )
    return prefactor(lambda_r) * (attractive - repulsive)


class Exponent(NamedTuple):
    """How to raise 1/r**2 to (lambda_r - 6) / 2. numba compiles each pattern of None on its own."""

    whole: int | None  # by squaring; with `real` also None, the potential is 12-6
    root: bool | None  # and one square root
    real: np.float32 | None  # any power

    @classmethod
    def of(cls, lambda_r: float) -> "Exponent":
        """The cheapest way for this exponent."""
        if lambda_r == 12:
            return cls(None, None, None)
        if lambda_r == int(lambda_r) and lambda_r < 38:
            whole, odd = divmod(int(lambda_r) - 6, 2)
            return cls(whole, True if odd else None, None)
        return cls(None, None, np.float32((lambda_r - 6) / 2))


@register_jitable(forceinline=True)
def _times_power(product: Any, base: Any, whole: int) -> Any:
    if whole & 1:
        product = product * base
    square = base * base
    if whole & 2:
        product = product * square
    fourth = square * square
    if whole & 4:
        product = product * fourth
    if whole & 8:
        product = product * (fourth * fourth)
    return product


@register_jitable(forceinline=True)
def excess(inverse: Any, ratio: Any, whole: Any, root: Any, real: Any) -> Any:
    """That of `species.Coefficients`, from the fields of an `Exponent`."""
    if real is not None:
        return inverse**real - ratio
    if whole is None:
        return inverse * inverse * inverse - ratio
    if root is not None:
        return _times_power(math.sqrt(inverse), inverse, whole) - ratio
    return _times_power(inverse, inverse, whole - 1) - ratio


@register_jitable(forceinline=True)
def force_factor(inverse: Any, excess: Any) -> Any:
    """g of `species.Coefficients`; 0 where the inverse is."""
    square = inverse * inverse
    return excess * (square * square)


@register_jitable(forceinline=True)
def shifted_energy(inverse: Any, excess: Any, depth: Any, pull: Any, shift: Any) -> Any:
    """u / C of `species.Coefficients`."""
    # It shares no cube with `excess`, whose rounding would then depend on whether the step is sampled.
    return (depth * excess - pull) * inverse * (inverse * inverse) - shift
