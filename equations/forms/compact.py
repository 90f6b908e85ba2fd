"""One-line forms: a known limit times the exponential of a few terms, which a fit chooses."""

import sympy as sp

from equations.forms.polynomial import Functions, Products, Terms
from equations.forms.variables import (
    BULK,
    CONDUCTIVITY,
    DIFFUSION,
    FLOW_RATE,
    SLIT,
    TUBE,
    VISCOSITY,
    H,
    T,
    delta,
    l,
    p,
    rho,
)
from equations.model.form import Form
from equations.model.symbolic import Steps, make_form

_THERMAL = sp.sqrt(T / sp.pi)


def _monomials(prefix: str) -> dict[str, sp.Expr]:
    """a3_1 multiplies rho³ / √T, a0_m2 multiplies T, and a1_ln multiplies rho ln T."""
    of_T = {str(j).replace("-", "m"): T ** sp.Rational(-j, 2) for j in (*range(7), -1, -2)} | {
        "ln": sp.log(T)
    }
    return {f"{prefix}{i}_{label}": rho**i * factor for i in range(9) for label, factor in of_T.items()}


DIFFUSION_TERMS = Functions(_monomials("a"))
VISCOSITY_TERMS = Functions(_monomials("b"))
# The further terms peak near the critical density.
CONDUCTIVITY_TERMS = Functions(
    _monomials("c")
    | {f"k{i}_{j}": rho**i * sp.exp(-9 * rho**2) / T**j for i in (1, 2, 3) for j in range(1, 7)}
)
WALL_TERMS = Products("w", "rbh", degree=5)
# i, n and o all vanish in laminar flow through a long tube.
FLOW_TERMS = Products("c", "pbkino", degree=3, holding=("ino",))


def _diffusion(terms: Terms) -> sp.Expr:
    return 3 * _THERMAL / (8 * rho) * sp.exp(DIFFUSION_TERMS.of(terms))


def compact_diffusion(terms: Terms) -> Form:
    return make_form(BULK, DIFFUSION, _diffusion(terms))


def compact_viscosity(terms: Terms) -> Form:
    return make_form(BULK, VISCOSITY, 5 * _THERMAL / 16 * sp.exp(VISCOSITY_TERMS.of(terms)))


def compact_conductivity(terms: Terms) -> Form:
    return make_form(BULK, CONDUCTIVITY, 75 * _THERMAL / 64 * sp.exp(CONDUCTIVITY_TERMS.of(terms)))


def compact_confined(terms: Terms) -> Form:
    steps = Steps()
    walls = WALL_TERMS.of({"r": rho, "b": 1 / T, "h": 1 / H}, terms) / H
    form = make_form(SLIT, DIFFUSION, steps("D_bulk", _diffusion(terms)) * sp.exp(walls), steps)
    return form.borrowing(compact_diffusion(terms))


def compact_flow_rate(terms: Terms) -> Form:
    """An orifice and a long tube in series, each exact when rarefied and when creeping; then the inertia."""
    steps, (x1, x2) = Steps(), sp.symbols("x1:3")
    root_pi = sp.sqrt(sp.pi)
    m = steps("m", delta * (1 + p) / 2)
    resistance = steps("R", 1 / (1 + 2 * m / (3 * root_pi)) + l / (sp.Rational(8, 3) + root_pi * m / 4))
    inertia = x1 * (1 - p) * delta / ((delta + x2) * (1 + p) ** 2 * resistance**2)
    share = steps("w", 2 / (1 + sp.sqrt(1 + inertia)))
    bounded = {"p": p, "b": l / (l + 8), "k": m / (m + 8), "i": 1 - share, "n": 1 / (1 + m), "o": 1 / (1 + l)}
    bounded |= {name: steps(name, variable) for name, variable in bounded.items() if name != "p"}
    return make_form(
        TUBE, FLOW_RATE, (1 - p) * share / resistance * sp.exp(FLOW_TERMS.of(bounded, terms)), steps
    )
