"""A liquid's viscosity from its molecule and boiling point, for the many that no handbook has.

A few small networks each give the level, slope and curvature of ln η against Tb / T. Their mean is the
answer, and their spread widens its band.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from equations.model.tree import Floats
from equations.si.elementwise import Json
from equations.si.fluid.constants import Constants
from equations.si.molecule import read_smiles


class Network(NamedTuple):
    """One hidden layer, beside a direct linear path."""

    hidden: Floats
    output: Floats
    direct: Floats

    def coefficients(self, features: Floats) -> Floats:
        return np.tanh(features @ self.hidden) @ self.output + features @ self.direct


def features(constants: Constants) -> Floats:
    """The counts of groups, and numbers of order 1 for size, attraction, packing and shape."""
    molecule, size, boiling_T = read_smiles(constants.smiles), constants.heavy_atoms, constants.boiling_T
    room_density = constants.liquid_density * (1.56 - 0.8 * min(298 / constants.Tc, 0.7))
    others = [
        math.log(size),
        3 * math.log(boiling_T / 450),
        2 * math.log(constants.molar_mass / size / 0.016),
        10 * (boiling_T / constants.Tc - 0.7),
        np.clip(6 * (molecule.volume * room_density - 0.85), -1.5, 1.5) * constants.density_measured,
        2 * molecule.extent - 1.4,
        constants.hydrogen_atoms / size - 1.5,
        min(constants.hydrogen_bonds, 3) / 2,
        constants.hydrogen_bonds / math.sqrt(size),
        np.clip(5 * (constants.melting_T / boiling_T - 0.5), -2, 2),
    ]
    # Shares and capped counts, so that a long chain lies near shorter ones.
    groups = np.array(molecule.groups)
    return np.array([1.0, *3 * groups / size, *np.sqrt(np.minimum(groups, 6)) / 2, *others])


def temperature_terms(constants: Constants, T: Floats) -> tuple[Floats, float]:
    """What the three coefficients multiply, and the ln η that is added: its scale by corresponding states."""
    cold = constants.boiling_T / T - 1
    momentum = math.sqrt(constants.molar_mass / 0.1 * constants.boiling_T / 400)
    scale = 2.5e-4 * momentum * (constants.liquid_density / 8000) ** (2 / 3)
    return np.column_stack([cold**0, cold, cold * np.abs(cold)]), math.log(scale)


@dataclass(frozen=True)
class ViscosityNetworks:
    """`band` weighs the `doubts`, which add in quadrature to the half-width of the 95 % band."""

    networks: Sequence[Network]
    band: Sequence[float] = (0.15, 1.5, 0.2, 0.2, 0.2)

    def predict(self, constants: Constants, T: Floats) -> tuple[Floats, Floats]:
        """ln η along the saturated liquid, and a column for each ground of doubt."""
        (terms, scale), own = temperature_terms(constants, T), features(constants)
        each = scale + np.array([terms @ network.coefficients(own) for network in self.networks])
        mean = each.mean(axis=0)
        thickness = np.maximum(mean - math.log(1e-3), 0)
        obscure, bonds = not constants.density_measured, min(constants.hydrogen_bonds, 2)
        return mean, np.column_stack(
            np.broadcast_arrays(1.0, np.sqrt(each.std(axis=0)), thickness, obscure, bonds)
        )

    def spread(self, doubts: Floats) -> Floats:
        return np.linalg.norm(doubts * self.band, axis=1)

    def to_json(self) -> dict[str, Json]:
        rounded = [
            {name: x.round(4).tolist() for name, x in each._asdict().items()} for each in self.networks
        ]
        return {"band": list(self.band), "networks": rounded}

    @classmethod
    def from_json(cls, fields: Mapping[str, Json]) -> Self:
        networks = [Network(**{name: np.array(x) for name, x in each.items()}) for each in fields["networks"]]
        return cls(networks, fields["band"])
