"""The Mie fluid from dilute gas to supercooled liquid.

Each property is its dilute-gas value times the exponential of a polynomial that vanishes with the density.
The density enters as phi = rho d³, where the diameter d shrinks as collisions grow harder, which takes up
most of the dependence on T and lambda_r. The polynomials' shapes are chosen by leave-one-out error.
"""

import sympy as sp

from equations.forms import dilute
from equations.forms.polynomial import Shape, polynomial
from equations.forms.variables import (
    CONDUCTIVITY,
    DENSITY,
    DIFFUSION,
    EXPONENT,
    MIE,
    TEMPERATURE,
    VISCOSITY,
    T,
    rho,
)
from equations.model.constants import YEH_HUMMER
from equations.model.form import Form, Variable
from equations.model.symbolic import Steps, make_form

DIFFUSION_SHAPE = [[9, 6, 6, 3, 3, 1, 1], [9, 1, 1, 1, 1], [6, 1], [4, 1]]
VISCOSITY_SHAPE = [[6, 2, 2, 1, 1], [5, 1, 1, 1, 1], [2, 1]]
CONDUCTIVITY_SHAPE = [[4, 3, 2, 1, 1], [4, 2, 1, 1], [1, 1]]

# Fitted with the diffusion, and shared by all three properties.
DIAMETER = ("d1", "d2", "d3")
# A polynomial in y, from the equation of state.
CRITICAL_TEMPERATURE = ("t0", "t1", "t2")


def _crowding(steps: Steps, prefix: str, shape: Shape) -> sp.Expr:
    root, _, log_x, y = dilute.mie_variables(steps)
    d1, d2, d3 = sp.symbols(DIAMETER)
    phi = steps("phi", rho * sp.exp(d1 * y + (d2 + d3 * y) * log_x))
    return steps(prefix.upper(), phi * polynomial(prefix, (y, steps("u", 1 / root), phi), shape))


def dense_diffusion(steps: Steps) -> sp.Expr:
    return dilute.gas_diffusion(steps) * sp.exp(_crowding(steps, "a", DIFFUSION_SHAPE))


def dense_viscosity(steps: Steps) -> sp.Expr:
    return dilute.gas_viscosity(steps) * sp.exp(_crowding(steps, "b", VISCOSITY_SHAPE))


def diffusion_bulk() -> Form:
    steps = Steps()
    return make_form(MIE, DIFFUSION, dense_diffusion(steps), steps).borrowing(dilute.dilute_diffusion())


def viscosity() -> Form:
    steps = Steps()
    form = make_form(MIE, VISCOSITY, dense_viscosity(steps), steps)
    return form.borrowing(dilute.dilute_viscosity(), others=DIAMETER)


def thermal_conductivity() -> Form:
    steps = Steps()
    gas, crowding = dilute.gas_conductivity(steps), _crowding(steps, "c", CONDUCTIVITY_SHAPE)
    critical = steps(
        "T_c", polynomial("t", (dilute.mie_variables(steps).softness,), len(CRITICAL_TEMPERATURE))
    )
    k1, k2, k3, k4 = sp.symbols("k1:5")
    rise = steps("rise", k1 * rho**2 * sp.exp(-k2 * rho**2) / sp.sqrt(k3**2 + (T / critical - k4) ** 2))
    form = make_form(MIE, CONDUCTIVITY, gas * sp.exp(crowding + rise), steps)
    return form.borrowing(dilute.dilute_conductivity(), others=(*DIAMETER, *CRITICAL_TEMPERATURE))


def finite_size_correction() -> Form:
    """Shear waves relax at (eta / rho + D) k² as a particle sees them; Yeh and Hummer, for liquids, omit D.

    Two thirds of the last term is the centre of mass, which a box holds still; the rest is measured.
    """
    steps, count = Steps(), sp.Symbol("n_particles")
    D, eta = steps("D", dense_diffusion(steps)), steps("eta", dense_viscosity(steps))
    waves = YEH_HUMMER * T * (rho / count) ** sp.Rational(1, 3) / (6 * sp.pi * (eta + rho * D))
    inputs = (DENSITY, TEMPERATURE, Variable("n_particles", "number of particles in the cubic box"), EXPONENT)
    output = Variable("Delta_D", "the infinite system's reduced D less the box's")
    return make_form(inputs, output, waves + 1.5 * D / (count - 1), steps).borrowing(
        diffusion_bulk(), viscosity()
    )
