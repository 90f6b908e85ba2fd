"""The dilute Mie gas by Chapman–Enskog theory, in its second approximation.

Each Omega is a reduced collision integral, (1,1) for diffusion and (2,2) otherwise, divided by
Kihara's second-order factor for that property, which lies between 1 and 1.025.
"""

from typing import NamedTuple

import sympy as sp

from equations.forms.polynomial import polynomial
from equations.forms.variables import (
    CONDUCTIVITY,
    DIFFUSION,
    EXPONENT,
    MIE,
    TEMPERATURE,
    VISCOSITY,
    T,
    lambda_r,
    rho,
)
from equations.model.form import Form
from equations.model.symbolic import Steps, make_form

_SHAPE = [8, 7, 6, 2]


class MieVariables(NamedTuple):
    root: sp.Symbol  # √T
    coldness: sp.Symbol  # x, which falls from 1 to 0 as the gas warms
    log_coldness: sp.Symbol
    softness: sp.Symbol  # y, which is 0 for Lennard-Jones


def mie_variables(steps: Steps) -> MieVariables:
    root = steps("s", sp.sqrt(T))
    x = steps("x", 1 / (1 + root))
    return MieVariables(root, x, steps("z", sp.log(x)), steps("y", 12 / lambda_r - 1))


def _thermal_over_omega(steps: Steps, subscript: str) -> sp.Expr:
    """√(T/π) / Omega. The terms in ln x give the power law of a hot gas, which feels only the repulsion."""
    root, x, log_x, y = mie_variables(steps)
    exponent = polynomial(f"o{subscript}_", (y, x), _SHAPE) + log_x * polynomial(f"n{subscript}_", (y,), 2)
    return root / (sp.sqrt(sp.pi) * steps(f"Omega_{subscript}", sp.exp(exponent)))


def gas_diffusion(steps: Steps) -> sp.Expr:
    return 3 * _thermal_over_omega(steps, "D") / (8 * rho)


def gas_viscosity(steps: Steps) -> sp.Expr:
    return 5 * _thermal_over_omega(steps, "V") / 16


def gas_conductivity(steps: Steps) -> sp.Expr:
    return 75 * _thermal_over_omega(steps, "K") / 64


def dilute_diffusion() -> Form:
    steps = Steps()
    return make_form(MIE, DIFFUSION, gas_diffusion(steps), steps)


def dilute_viscosity() -> Form:
    steps = Steps()
    return make_form((TEMPERATURE, EXPONENT), VISCOSITY, gas_viscosity(steps), steps)


def dilute_conductivity() -> Form:
    steps = Steps()
    return make_form((TEMPERATURE, EXPONENT), CONDUCTIVITY, gas_conductivity(steps), steps)
