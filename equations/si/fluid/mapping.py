"""From a real state to a state of the Mie fluid, and from the Mie fluid's property back to SI units.

No one Mie potential suits both the gas and the liquid of a real molecule, so the parameters pass
smoothly from a gas set to a dense set as the density rises. A fit to liquid data moves only the dense set.
Every function takes floats or arrays.
"""

import math
from typing import NamedTuple

from equations import generated
from equations.si.elementwise import Values
from equations.si.fluid.constants import AVOGADRO, BOLTZMANN, LIQUID_FRACTION, Constants

GAS_EXPONENT = 12.0
COLDEST_GAS = 0.3
# The Lennard-Jones fluid's critical temperature, and its liquid's density at 0.7 of it.
_CRITICAL_T, _LIQUID_DENSITY = 1.31, 0.743


class Parameters(NamedTuple):
    """The dense set, then the gas's Lennard-Jones set. Lengths are in metres and energies in kelvin.

    What a sphere lacks of a molecule goes into the dense fluid's multiplier,
    factor × exp(activation × x + curvature × x³ + packing × y), with x = 0.7 Tc / T − 1
    and y = ((ρ / liquid_density)³ − 1) / 3.
    `bulge` acts only between gas and liquid.
    `eucken` weighs the heat that rotation and vibration carry.
    """

    sigma: Values
    epsilon: Values
    lambda_r: Values
    factor: Values
    activation: Values
    curvature: Values
    packing: Values
    bulge: Values
    gas_sigma: Values
    gas_epsilon: Values
    eucken: Values


SIGNED = ("activation", "curvature", "packing", "bulge")
ZEROS = Parameters._make([0.0] * len(Parameters._fields))


def corresponding_states(constants: Constants) -> Parameters:
    """The Lennard-Jones fluid with this Tc and liquid density."""
    sigma = (_LIQUID_DENSITY / (AVOGADRO * constants.liquid_density)) ** (1 / 3)
    epsilon = constants.mapping_T / _CRITICAL_T
    dense = ZEROS._replace(sigma=sigma, epsilon=epsilon, lambda_r=GAS_EXPONENT, factor=1.0)
    return dense._replace(gas_sigma=sigma, gas_epsilon=epsilon, eucken=1.0)


def positive(x: Values) -> Values:
    """max(x, 0), for a float as fast as for an array."""
    return (x + abs(x)) / 2


def dense_share(constants: Constants, density: Values) -> Values:
    """0 in the dilute gas, about 0.4 at the critical density, and 1 in the liquid below its boiling point."""
    x = 1 - positive(1 - density / (0.95 * constants.liquid_density))
    return x * x * (3 - 2 * x)


def mie_state(p: Parameters, T: Values, density: Values, share: Values) -> tuple[Values, Values, Values]:
    """The reduced state: rho, T and lambda_r."""
    sigma = blended_sigma(p, share)
    epsilon = p.gas_epsilon + share * (p.epsilon - p.gas_epsilon)
    lambda_r = GAS_EXPONENT + share * (p.lambda_r - GAS_EXPONENT)
    return AVOGADRO * density * sigma * sigma * sigma, T / epsilon, lambda_r


def blended_sigma(p: Parameters, share: Values) -> Values:
    return p.gas_sigma + share * (p.sigma - p.gas_sigma)


def si_unit(
    quantity: str, p: Parameters, constants: Constants, T: Values, density: Values, share: Values
) -> Values:
    """What the reduced property is multiplied by."""
    sigma, epsilon = blended_sigma(p, share), p.gas_epsilon + share * (p.epsilon - p.gas_epsilon)
    mass = constants.molar_mass / AVOGADRO
    cold = LIQUID_FRACTION * constants.mapping_T / T - 1
    packed = density / constants.liquid_density
    compression = (packed * packed * packed - 1) / 3
    exponent = cold * (p.activation + p.curvature * cold * cold) + p.packing * compression
    multiplier = p.factor**share * math.e ** (share * exponent + p.bulge * share**0.5 * (1 - share))
    speed = multiplier * (BOLTZMANN * epsilon / mass) ** 0.5
    if quantity == "diffusion":
        return speed * sigma
    return speed * (mass if quantity == "viscosity" else BOLTZMANN) / (sigma * sigma)


def internal_conductivity(p: Parameters, constants: Constants, T: Values, internal_heat: Values) -> Values:
    """Eucken's term: the dilute gas's ρD times the heat capacity of rotation and vibration."""
    reduced_T = COLDEST_GAS + positive(T / p.gas_epsilon - COLDEST_GAS)
    flux = generated.dilute_diffusion(1.0, reduced_T, GAS_EXPONENT, "extrapolate")
    speed = (BOLTZMANN * AVOGADRO * p.gas_epsilon / constants.molar_mass) ** 0.5
    return p.eucken * flux * speed * BOLTZMANN * internal_heat / p.gas_sigma**2
