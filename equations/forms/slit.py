"""In-plane self-diffusion of the Lennard-Jones fluid between graphene sheets.

The walls are slippery, so flows along them carry a particle further than in the bulk. They also order the
layers next to them, which slows a crowded or cold liquid. Both effects fade as 1 / H.
"""

import sympy as sp

from equations.forms import mie
from equations.forms.polynomial import Products, Terms
from equations.forms.variables import DIFFUSION, SLIT, H, T, rho
from equations.model.form import Form
from equations.model.symbolic import Steps, make_form

WALL_TERMS = Products("w", "rbch", degree=3)


def diffusion_confined(terms: Terms) -> Form:
    steps = Steps()
    bulk = steps("D_bulk", mie.dense_diffusion(steps, terms))
    # Lennard-Jones is the Mie fluid with y = 0.
    steps.definitions = {name: step.subs("y", 0) for name, step in steps.definitions.items() if name != "y"}
    variables = {"r": rho, "b": 1 / T, "c": sp.Symbol("A"), "h": 1 / H}
    walls = WALL_TERMS.of(variables, terms) / H
    return make_form(SLIT, DIFFUSION, bulk * sp.exp(walls), steps).borrowing(mie.diffusion_bulk(terms))
