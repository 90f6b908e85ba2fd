"""Chaparro and Müller's residual networks (their eq. 19): the dilute gas plus N(α, ρ, 1/T) − N(α, 0, 1/T)."""

from collections.abc import Callable

import sympy as sp

from equations.forms.dilute import gas_conductivity, gas_diffusion, gas_viscosity
from equations.forms.neurons import Step, network_steps
from equations.forms.variables import CONDUCTIVITY, DIFFUSION, MIE, VISCOSITY, T, lambda_r, rho
from equations.model.form import Form, Variable
from equations.model.symbolic import Steps, to_tree

# The hidden layers of each network, by the letter that begins its names.
WIDTHS = {"D": (20,) * 3, "V": (20,) * 4, "K": (30,) * 3}

_PREFACTOR = lambda_r / (lambda_r - 6) * (lambda_r / 6) ** (6 / (lambda_r - 6))
VAN_DER_WAALS = _PREFACTOR * (sp.Rational(1, 3) - 1 / (lambda_r - 3))


def _residual_form(output: Variable, letters: str, result: Callable[..., sp.Expr]) -> Form:
    """`result(steps, *residuals)` combines the networks that `letters` name."""
    steps = Steps()
    alpha, beta = str(steps("alpha", VAN_DER_WAALS)), str(steps("beta", 1 / T))
    expression = result(steps, *(sp.Symbol(f"{letter}_residual") for letter in letters))
    definitions: list[Step] = [(name, to_tree(step)) for name, step in steps.definitions.items()]
    without_networks = Form(MIE, output, to_tree(expression), tuple(definitions))
    for letter in letters:
        dense, at_rho = network_steps(letter, f"{letter}h", [alpha, "rho", beta], WIDTHS[letter])
        empty, at_zero = network_steps(letter, f"{letter}g", [alpha, 0, beta], WIDTHS[letter])
        definitions += [*dense, *empty, (f"{letter}_residual", ["-", at_rho, at_zero])]
    form = Form(MIE, output, to_tree(expression), tuple(definitions))
    return form.borrowing(without_networks)


def chaparro_diffusion() -> Form:
    """The network learns ρD in a box of `particles`; the paper's eq. 17 then removes the box."""

    def infinite_size(steps: Steps, residual: sp.Symbol, log_viscosity: sp.Symbol) -> sp.Expr:
        xi, particles = sp.symbols("xi particles")
        viscosity = gas_viscosity(steps) * sp.exp(log_viscosity)
        inverse_box = (rho / particles) ** sp.Rational(1, 3)
        return gas_diffusion(steps) + residual / rho + xi * T * inverse_box / (6 * sp.pi * viscosity)

    return _residual_form(DIFFUSION, "DV", infinite_size)


def chaparro_viscosity() -> Form:
    return _residual_form(VISCOSITY, "V", lambda steps, residual: gas_viscosity(steps) * sp.exp(residual))


def chaparro_conductivity() -> Form:
    return _residual_form(
        CONDUCTIVITY, "K", lambda steps, residual: gas_conductivity(steps) * sp.exp(residual)
    )
