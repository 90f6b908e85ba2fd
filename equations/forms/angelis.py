"""Eqs. 3 to 5 of Angelis et al. The coefficients keep the paper's unit; the results are true D*."""

import sympy as sp

from equations.forms.variables import BULK, DIFFUSION, SLIT, H, T, rho
from equations.model.constants import ANGELIS_SCALE
from equations.model.form import Form, Variable
from equations.model.symbolic import Steps, make_form
from equations.model.tree import safe_name

FLUID = Variable(
    "fluid",
    "one of the paper's nine fluids",
    choices=(
        "carbon disulfide",
        "cyclohexane",
        "ethane",
        "n-hexane",
        "n-heptane",
        "n-octane",
        "n-nonane",
        "n-decane",
        "toluene",
    ),
)


def _in_true_unit(inputs: tuple[Variable, ...], printed: sp.Expr, steps: Steps) -> Form:
    return make_form(inputs, DIFFUSION, steps("D_printed", printed) / ANGELIS_SCALE, steps)


def angelis_fluid() -> Form:
    steps = Steps()

    def per_fluid(name: str) -> sp.Symbol:
        *others, last = (sp.Symbol(safe_name(f"{name} {choice}")) for choice in FLUID.choices)
        branches = ((symbol, sp.Eq(sp.Symbol("fluid"), index)) for index, symbol in enumerate(others))
        return steps(name, sp.Piecewise(*branches, (last, True)))

    a1, a2, a3, a4 = (per_fluid(f"alpha{k}") for k in range(1, 5))
    return _in_true_unit((*BULK, FLUID), a1 * T**a2 * rho**-a3 - a4, steps)


def angelis_bulk() -> Form:
    a1, a2, a3, a4, a5 = sp.symbols("a1:6")
    return _in_true_unit(BULK, (a1 * T**a2 - a3) / rho - a4 * T**a5, Steps())


def angelis_confined() -> Form:
    a1, a2, a3, a4, a5, a6, a7, a8 = sp.symbols("a1:9")
    printed = (a1 * T**a2 * sp.log(H) + a3 * T**a4) / rho**a5 - a6 * T**a7 + a8
    return _in_true_unit(SLIT, printed, Steps())
