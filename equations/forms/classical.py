"""The classical relations for self-diffusion, as Angelis et al. print them (their eqs. 9 to 13)."""

import sympy as sp

from equations.forms.variables import BULK, DIFFUSION, TEMPERATURE, VISCOSITY, T, rho
from equations.model.form import Form, Variable
from equations.model.symbolic import make_form

_HARD_SPHERE_GAS = 3 * sp.sqrt(T) / (8 * sp.sqrt(sp.pi) * rho)


def chapman_enskog() -> Form:
    return make_form(BULK, DIFFUSION, _HARD_SPHERE_GAS)


def speedy() -> Form:
    rho_0, a, b = sp.symbols("rho_0 a b")
    return make_form(BULK, DIFFUSION, _HARD_SPHERE_GAS * (1 - rho / rho_0) * (1 + rho**2 * (a - b * rho**2)))


def stokes_einstein() -> Form:
    eta, radius = sp.symbols("eta radius")
    inputs = (TEMPERATURE, VISCOSITY, Variable("radius", "reduced hydrodynamic radius, R / σ"))
    return make_form(inputs, DIFFUSION, T / (6 * sp.pi * eta * radius))


def zhu() -> Form:
    """With the square that the print has probably lost."""
    return _zhu(sp.exp(-(rho**2) / (2 * T)))


def zhu_printed() -> Form:
    return _zhu(sp.exp(-rho / (2 * T)))


def _zhu(attraction: sp.Expr) -> Form:
    a, b, c, P1, P2, P3, P4, P5 = sp.symbols("a b c P1:6")
    crowding = P1 * (rho - 1) / (P2 * (rho - 1) + T ** (P3 + P4 * rho)) + P5
    density_factor = (1 - rho / (a * T**b)) * (1 + rho**c * crowding)
    return make_form(BULK, DIFFUSION, _HARD_SPHERE_GAS * density_factor * attraction)


def papastamatiou() -> Form:
    return make_form(BULK, DIFFUSION, sp.Symbol("a") * T / rho)
