"""The Mie fluid from dilute gas to supercooled liquid.

Each property is its dilute-gas value times the exponential of a polynomial that vanishes with the density.
The density enters as phi = rho d³, where the diameter d shrinks as collisions grow harder, which takes up
most of the dependence on T and lambda_r. The polynomials' terms are chosen by leave-one-out error.
"""

import sympy as sp

from equations.forms import dilute
from equations.forms.polynomial import PowerSeries, Terms, polynomial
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

# In y, 1/√T and phi.
DIFFUSION_TERMS = PowerSeries("a", highest=(4, 7, 9))
VISCOSITY_TERMS = PowerSeries("b", highest=(3, 5, 7))
CONDUCTIVITY_TERMS = PowerSeries("c", highest=(3, 5, 7))
# Fitted with the diffusion, and shared by all three properties.
DIAMETER = ("d1", "d2", "d3")
# A polynomial in y, from the equation of state.
CRITICAL_TEMPERATURE = ("t0", "t1", "t2")


def _crowding(steps: Steps, series: PowerSeries, terms: Terms) -> sp.Expr:
    root, _, log_x, y = dilute.mie_variables(steps)
    d1, d2, d3 = sp.symbols(DIAMETER)
    phi = steps("phi", rho * sp.exp(d1 * y + (d2 + d3 * y) * log_x))
    return steps(series.prefix.upper(), phi * series.of((y, steps("u", 1 / root), phi), terms))


def dense_diffusion(steps: Steps, terms: Terms) -> sp.Expr:
    return dilute.gas_diffusion(steps) * sp.exp(_crowding(steps, DIFFUSION_TERMS, terms))


def dense_viscosity(steps: Steps, terms: Terms) -> sp.Expr:
    return dilute.gas_viscosity(steps) * sp.exp(_crowding(steps, VISCOSITY_TERMS, terms))


def diffusion_bulk(terms: Terms) -> Form:
    steps = Steps()
    return make_form(MIE, DIFFUSION, dense_diffusion(steps, terms), steps).borrowing(
        dilute.dilute_diffusion()
    )


def viscosity(terms: Terms) -> Form:
    steps = Steps()
    form = make_form(MIE, VISCOSITY, dense_viscosity(steps, terms), steps)
    return form.borrowing(dilute.dilute_viscosity(), others=DIAMETER)


def thermal_conductivity(terms: Terms) -> Form:
    steps = Steps()
    gas, crowding = dilute.gas_conductivity(steps), _crowding(steps, CONDUCTIVITY_TERMS, terms)
    critical = steps(
        "T_c", polynomial("t", (dilute.mie_variables(steps).softness,), len(CRITICAL_TEMPERATURE))
    )
    k1, k2, k3, k4 = sp.symbols("k1:5")
    rise = steps("rise", k1 * rho**2 * sp.exp(-k2 * rho**2) / sp.sqrt(k3**2 + (T / critical - k4) ** 2))
    form = make_form(MIE, CONDUCTIVITY, gas * sp.exp(crowding + rise), steps)
    return form.borrowing(dilute.dilute_conductivity(), others=(*DIAMETER, *CRITICAL_TEMPERATURE))


def finite_size_correction(terms: Terms) -> Form:
    """Shear waves relax at (eta / rho + D) k² as a particle sees them; Yeh and Hummer, for liquids, omit D.

    Two thirds of the last term is the centre of mass, which a box holds still; the rest is measured.
    """
    steps, count = Steps(), sp.Symbol("n_particles")
    D, eta = steps("D", dense_diffusion(steps, terms)), steps("eta", dense_viscosity(steps, terms))
    waves = YEH_HUMMER * T * (rho / count) ** sp.Rational(1, 3) / (6 * sp.pi * (eta + rho * D))
    inputs = (DENSITY, TEMPERATURE, Variable("n_particles", "number of particles in the cubic box"), EXPONENT)
    output = Variable("Delta_D", "the infinite system's reduced D less the box's")
    return make_form(inputs, output, waves + 1.5 * D / (count - 1), steps).borrowing(
        diffusion_bulk(terms), viscosity(terms)
    )
