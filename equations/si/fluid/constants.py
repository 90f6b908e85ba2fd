"""What the routes need to know about a substance."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Self

import numpy as np

from equations.si.elementwise import Json
from equations.si.molecule import read_smiles

AVOGADRO = 6.02214076e23
BOLTZMANN = 1.380649e-23
GAS_CONSTANT = 8.314462618
PLANCK = 6.62607015e-34
# The acentric factor is defined at this fraction of Tc, and so is the liquid density that sets σ.
LIQUID_FRACTION = 0.7
HEAT_CAPACITY_NODES = np.geomspace(100, 2500, 20)


@dataclass(frozen=True, slots=True)
class Constants:
    """In SI units, with densities in mol/m³.

    `mapping_T` and `liquid_density` set the Mie scales: they are Tc and the liquid's density at 0.7 Tc,
    or a quantum fluid's classical equivalents. A fluid has either a `coolprop` name or a `density_curve`,
    the coefficients of ln ρ = a + b τ^(2/7) + c τ for the saturated liquid, with τ = 1 − T/Tc.
    `hydrogen_bonds` counts the N, O and F atoms that carry hydrogen. The `dipole` is in debye.
    Without CoolProp, the ideal gas has one `heat_capacity`, or `heat_capacities` at HEAT_CAPACITY_NODES.
    """

    name: str
    cas: str
    molar_mass: float
    Tc: float
    Pc: float
    omega: float
    melting_T: float
    mapping_T: float
    liquid_density: float
    heavy_atoms: int
    rings: int = 0
    hydrogen_atoms: int = 0
    double_bonds: int = 0
    hydrogen_bonds: int = 0
    dipole: float = 0.0
    coolprop: str = ""
    density_curve: tuple[float, ...] = ()
    density_measured: bool = True
    heat_capacity: float = 0.0
    heat_capacities: tuple[float, ...] = ()
    fusion_heat: float = 0.0
    smiles: str = ""

    def __post_init__(self) -> None:
        if not all(isinstance(text, str) for text in (self.name, self.cas, self.coolprop, self.smiles)):
            raise ValueError("a fluid's name and CAS number must be text")
        for name, (low, high, unit) in _PLAUSIBLE.items():
            if not low <= (value := getattr(self, name)) <= high:
                raise ValueError(f"{name} = {value:g} must lie between {low:g} and {high:g} {unit}".strip())
        if self.melting_T >= 0.95 * self.Tc:
            raise ValueError(f"{self.name} melts at {self.melting_T:g} K, too near Tc = {self.Tc:g} K")
        if not self.coolprop and (len(self.density_curve) != 3 or not math.isfinite(sum(self.density_curve))):
            raise ValueError("a fluid needs a CoolProp name or the three coefficients of its density")
        if len(self.heat_capacities) not in (0, len(HEAT_CAPACITY_NODES)):
            raise ValueError(f"a fluid has {len(HEAT_CAPACITY_NODES)} heat capacities, or none")
        if self.smiles:
            read_smiles(self.smiles)

    def to_json(self) -> dict[str, Json]:
        return asdict(self)

    @classmethod
    def from_json(cls, fields: Mapping[str, Json]) -> Self:
        tuples = {name: tuple(map(float, x)) for name, x in fields.items() if isinstance(x, list)}
        return cls(**{**fields, **tuples})

    @property
    def boiling_T(self) -> float:
        """At one atmosphere, by Edmister's relation."""
        return self.Tc / (1 + 3 / 7 * math.log10(max(self.Pc / 101325, 1.5)) / (1 + self.omega))

    @property
    def nonsphericity(self) -> float:
        """0 for the noble gases, methane and nitrogen, and 1 from about propane on."""
        return min(max((self.omega - 0.04) / 0.12, 0.0), 1.0)

    def descriptors(self) -> list[float]:
        """What the predictive routes regress on. Each is of order 1.

        They are held to the range of the training fluids, beyond which a straight line means nothing.
        """
        volume = 2.5e6 / self.liquid_density  # About Vc, in cm³/mol.
        polarity = 131.3 * self.dipole / math.sqrt(volume * self.Tc)
        return [
            1.0,
            min(max(self.omega, 0.0), 1.6),
            math.log(min(self.heavy_atoms, 45)) / 3,
            min(self.rings, 2) / 2,
            min(polarity, 2.0) ** 2 / 2,
            2 * (min(max(self.melting_T / self.Tc, 0.3), 0.65) - 0.55),
            min(self.hydrogen_bonds, 3) / math.sqrt(self.heavy_atoms),
            min(max(math.log(25 * self.molar_mass / self.heavy_atoms), -1.3), 1.0) / 2,
            min(self.hydrogen_atoms / self.heavy_atoms, 3) / 3,
            min(self.double_bonds / self.heavy_atoms, 0.5) * 2,
            min(max(math.log(5e4 / (self.liquid_density * self.heavy_atoms)), -0.4), 0.7),
        ]


_PLAUSIBLE = {
    "molar_mass": (0.002, 3.0, "kg/mol"),
    "Tc": (3.0, 1500.0, "K"),
    "Pc": (5e4, 1e8, "Pa"),
    "omega": (-0.5, 3.0, ""),
    "melting_T": (1.0, 1500.0, "K"),
    "mapping_T": (3.0, 1500.0, "K"),
    "liquid_density": (100.0, 1e5, "mol/m³"),
    "heavy_atoms": (1, 300, ""),
    "rings": (0, 100, ""),
    "hydrogen_atoms": (0, 600, ""),
    "double_bonds": (0, 300, ""),
    "hydrogen_bonds": (0, 100, ""),
    "dipole": (0.0, 20.0, "debye"),
    "heat_capacity": (0.0, 1e4, "J/(mol·K)"),
    "fusion_heat": (0.0, 1e7, "J/mol"),
}
