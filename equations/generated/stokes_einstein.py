"""Generated from the record and the form of stokes_einstein. Do not edit: run `python -m equations.generate`."""

from math import inf, nan
from typing import Any

from equations.runtime.dispatch import MODES, REAL, Outside
from equations.runtime.kernel import Kernel


def formula(T: float, eta: float, radius: float) -> float:
    if not (
        (-inf < T < inf)
        and (-inf < eta < inf)
        and (-inf < radius < inf)
        and T > 0.0
        and eta > 0.0
        and radius > 0.0
    ):
        return nan
    return 0.16666666666666666 * T / (3.141592653589793 * eta * radius)


_kernel = Kernel("stokes_einstein", formula)


def stokes_einstein(T: Any, eta: Any, radius: Any, outside: Outside = "raise") -> Any:
    """Diffusion of a sphere in a viscous liquid.

    D = 0.16666666666666666 * T / (3.141592653589793 * eta * radius)

    T: reduced temperature, kT / ε
    eta: reduced shear viscosity, η σ² / √(mε)
    radius: reduced hydrodynamic radius, R / σ
    outside: "raise" a DomainError outside the domain, give "nan" there, or "extrapolate"
    Returns D: reduced self-diffusion coefficient, D √(m/ε) / σ

    Domain:
      T from 0 to inf
      eta from 0 to inf
      radius from 0 to inf

    Accuracy:
      its data (329): AARD 31.40%, largest error 46.39%

    Source: Stokes and Einstein, as printed in Angelis et al. (2025), Int. J. Mol. Sci., eq. 11

    >>> round(stokes_einstein(2.0, 2.3, 0.5), 5)
    0.09226
    """
    if type(T) in REAL and type(eta) in REAL and type(radius) in REAL and outside in MODES:
        try:
            value = _kernel.formula(float(T), float(eta), float(radius))
            if value >= 0.0 and (-inf < value < inf):
                return value
            if outside == "nan" and value != -inf:
                return nan
        except (ArithmeticError, ValueError):
            pass
    return _kernel.evaluator.evaluate((T, eta, radius,), outside)
