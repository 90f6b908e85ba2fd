"""Self-diffusion from viscosity at any density, by Stokes and Einstein's relation as the Mie fluid has it.

The Lennard-Jones fluid with the molecule's Tc and liquid density gives D, and that is all for a sphere.
Where another molecule's fluid is thicker than that one, D is lower by the same factor in the liquid, by a
part of it in the dense gas, and not at all in the dilute gas. A factor for its shape acts likewise.
"""

import math

import numpy as np

from equations.model.tree import Floats
from equations.si.elementwise import Values
from equations.si.fluid.constants import AVOGADRO, BOLTZMANN, Constants
from equations.si.fluid.mapping import Parameters, corresponding_states
from equations.si.fluid.model import Model
from equations.si.fluid.regression import Rows
from equations.si.fluid.shaping import Shaper
from equations.si.molecule import GROUPS, read_smiles

# D η / (k T n^⅓) of the Lennard-Jones liquid.
_LIQUID_RATIO = 0.15
# The share of Tc below which a liquid maps outside the Lennard-Jones fluid's domain, and the ramp to it.
_COLDEST, _RAMP = 0.36, 0.1
# These take the corresponding Lennard-Jones fluid to the usual ones of argon and methane.
_SIGMA, _EPSILON = 1.0065, 1.025


def shape_terms(constants: Constants, T: Floats, log_viscosity: Floats, doubt: float) -> Floats:
    """What the logarithm of the shape's factor is regressed on: a row for each state.

    The general terms come again times the `doubt` of the viscosity, and so take up the bias of a guessed one.
    """
    size, bonds = constants.heavy_atoms, constants.hydrogen_bonds
    molecule = read_smiles(constants.smiles) if constants.smiles else None
    groups = dict(zip(GROUPS, molecule.groups if molecule else [0] * len(GROUPS), strict=True))
    thickness = np.clip(log_viscosity - math.log(1e-3), -1.5, 5)
    terms: list[Values] = [
        1.0,
        math.log(min(size, 45)) / 3,
        math.log(max(constants.Tc, 480) / 550),
        bonds == 1,
        bonds > 1,
        groups["acid"] > 0,
        min(constants.rings, 2) / 2,
        (molecule.extent - 0.7 if molecule else 0.0) * math.log(size),
        math.log(constants.molar_mass / size / 0.016) / 2,
        thickness / 4,
        np.maximum(thickness, 0) ** 2 / 20,
        np.clip(0.55 * constants.Tc / T - 1, -0.4, 0.8) / 2,
    ]
    terms += [*(doubt * term for term in terms), *(1.5 * count / size for count in groups.values())]
    return constants.nonsphericity * np.column_stack(np.broadcast_arrays(*terms))


def spherical_diffusion(shaper: Shaper, viscosity: Model, rows: Rows) -> tuple[Floats, Floats]:
    """ln D without the shape's factor, and that factor's terms."""
    constants, own = shaper.grid.eos.constants, viscosity.parameters
    dense = corresponding_states(constants)
    one_fluid = dense._replace(
        sigma=_SIGMA * dense.sigma,
        epsilon=_EPSILON * dense.epsilon,
        gas_sigma=own.gas_sigma,
        gas_epsilon=own.gas_epsilon,
    )
    diffusion, thickness = (shaper.mie(name, one_fluid, rows)[0] for name in ("diffusion", "viscosity"))
    real, shares = shaper.course(viscosity, rows).log_value, shaper.grid.shares(rows)
    # In the gas, D and η rise together.
    gas_shift = (1 - shares) * viscosity.gas.at(rows.T)[0]
    found = diffusion + gas_shift + constants.nonsphericity * shares * (thickness + gas_shift - real)
    frozen = shares * np.clip((_COLDEST - rows.T / constants.Tc) / _RAMP + 1, 0, 1)
    plain = np.log(_LIQUID_RATIO * BOLTZMANN * rows.T * (AVOGADRO * rows.density) ** (1 / 3)) - real
    doubt = min(viscosity.liquid.at(0.5 * constants.Tc)[1] / 0.5, 2.0)
    return found + frozen * (plain - found), shares[:, None] * shape_terms(constants, rows.T, real, doubt)


def inverted(viscosity: Parameters) -> Parameters:
    """Where a fit of the diffusion starts: the viscosity's Mie fluid, with the opposite multiplier."""
    opposite = {name: -getattr(viscosity, name) for name in ("activation", "curvature", "packing")}
    return viscosity._replace(factor=1 / viscosity.factor, bulge=0.0, **opposite)
