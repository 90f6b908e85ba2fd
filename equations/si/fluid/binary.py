"""Binary diffusion in a dilute gas, by Chapman–Enskog theory with the Lorentz–Berthelot rules."""

import math

import numpy as np

from equations.si.call import Call
from equations.si.elementwise import Values, any_of, element
from equations.si.fluid import mapping
from equations.si.fluid.constants import AVOGADRO, BOLTZMANN, Constants
from equations.si.fluid.eos import eos_of
from equations.si.fluid.model import Model, reduced_value
from equations.si.fluid.state import PHASES, locate, phase_of

METHOD = "Chapman–Enskog for a dilute gas, with the Lorentz–Berthelot rules"
_RULES_ERROR = 0.09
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
    _check_gas(call, second[0])
    call.refuse(
        density > _MOST_DENSE,
        lambda i: (
            f"the gas is not dilute at {element(T, i):g} K and {element(P, i):.4g} Pa: the limit is "
            f"{element(P, i) * _MOST_DENSE / element(density, i):.3g} Pa"
        ),
    )
    reduced = reduced_value(call, "dilute_diffusion", (call.kept(density), T / epsilon, mapping.GAS_EXPONENT))
    (shift_1, error_1), (shift_2, error_2) = first[1].gas.at(T), second[1].gas.at(T)
    # A shift goes with the gas's own σ and ε.
    shift_1, shift_2 = (
        shift_1 * (sigma_1 == first[1].parameters.gas_sigma),
        shift_2 * (sigma_2 == second[1].parameters.gas_sigma),
    )
    reduced, own_errors = reduced * math.e ** ((shift_1 + shift_2) / 2), (error_1 + error_2) / 2
    spread = (own_errors**2 + _RULES_ERROR**2 + 4 * density * density) ** 0.5
    return reduced * sigma * math.sqrt(BOLTZMANN * epsilon / mass), spread


def _potential(component: Component, partner: Constants) -> tuple[float, float]:
    constants, model = component
    if constants.cas in _AMONG_NONPOLAR and partner.dipole < 1:
        return _AMONG_NONPOLAR[constants.cas]
    return model.parameters.gas_sigma, model.parameters.gas_epsilon


def _check_gas(call: Call, solvent: Constants) -> None:
    """Refuse a solvent that is not a gas. Above Tc that needs no equation of state, which is slow to load."""
    T, P = call.values["T"], call.values["P"]
    if not any_of(cold := solvent.Tc > T):
        return
    own, eos = call.branch(raises=False), eos_of(solvent)
    own.refuse(np.logical_not(cold), lambda _: "")
    own.refuse(
        PHASES.index("gas") != phase_of(eos, locate(own, eos)[0]),
        lambda i: (
            f"{solvent.name} condenses at {element(T, i):g} K and {element(P, i):.4g} Pa, "
            "and the theory is for diffusion in a gas"
        ),
    )
    call.adopt(own, cold)
