"""Binary diffusion in a dilute gas, by Chapman–Enskog theory with the Lorentz–Berthelot rules."""

import math

from equations.si.call import Call
from equations.si.elementwise import Values, element
from equations.si.fluid import mapping
from equations.si.fluid.constants import AVOGADRO, BOLTZMANN, Constants
from equations.si.fluid.model import Model, reduced_value

METHOD = "Chapman–Enskog for a dilute gas, with the Lorentz–Berthelot rules"
_RULES_ERROR = 0.04
# n σ³ at which a third molecule shortens the free path by about 3 %.
_MOST_DENSE = 0.03
# Water's viscosity reflects its dipole, which a partner without one does not feel. This σ and ε reproduce
# Marrero and Mason's (1972) water in air from 293 to 673 K.
_AMONG_NONPOLAR = {"7732-18-5": (2.53e-10, 400.0)}

Component = tuple[Constants, Model]


def binary_diffusion(call: Call, first: Component, second: Component) -> tuple[Values, Values]:
    """The coefficient of the first in the second, and the half-width of its 95 % band in the logarithm."""
    T, P = call.values["T"], call.values["P"]
    (sigma_1, epsilon_1), (sigma_2, epsilon_2) = _potential(first, second[0]), _potential(second, first[0])
    sigma, epsilon = (sigma_1 + sigma_2) / 2, math.sqrt(epsilon_1 * epsilon_2)
    mass = 2 / (1 / first[0].molar_mass + 1 / second[0].molar_mass) / AVOGADRO
    density = P / (BOLTZMANN * T) * sigma**3
    call.refuse(
        _vapor_pressure(second[0], T) < P,
        lambda i: (
            f"{second[0].name} condenses at {element(T, i):g} K and {element(P, i):.4g} Pa, "
            "and the theory is for diffusion in a gas"
        ),
    )
    call.refuse(
        density > _MOST_DENSE,
        lambda i: (
            f"the gas is not dilute at {element(T, i):g} K and {element(P, i):.4g} Pa: the limit is "
            f"{element(P, i) * _MOST_DENSE / element(density, i):.3g} Pa"
        ),
    )
    density = call.kept(density)
    reduced = reduced_value(call, "dilute_diffusion", (density, T / epsilon, mapping.GAS_EXPONENT))
    own_errors = (first[1].errors.gas + second[1].errors.gas) / 2
    spread = (own_errors**2 + _RULES_ERROR**2 + (2 * density) ** 2) ** 0.5
    return reduced * sigma * math.sqrt(BOLTZMANN * epsilon / mass), spread


def _potential(component: Component, partner: Constants) -> tuple[float, float]:
    constants, model = component
    if constants.cas in _AMONG_NONPOLAR and partner.dipole < 1:
        return _AMONG_NONPOLAR[constants.cas]
    return model.parameters.gas_sigma, model.parameters.gas_epsilon


def _vapor_pressure(constants: Constants, T: Values) -> Values:
    """Wilson's estimate. Above Tc it exceeds any pressure at which a gas is dilute."""
    return constants.Pc * math.e ** (5.373 * (1 + constants.omega) * (1 - constants.Tc / T))
