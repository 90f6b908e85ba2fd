"""A substance's constants, from CoolProp and from the tables in `chemicals`, checked against each other."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import median_high, median_low

import numpy as np

from equations.extras import require
from equations.model.tree import Floats
from equations.si.elementwise import Json, Values
from equations.si.fluid import correlations
from equations.si.fluid.constants import GAS_CONSTANT, HEAT_CAPACITY_NODES, LIQUID_FRACTION, Constants
from equations.si.molecule import ATOMIC_MASSES, atom_counts, read_smiles
from equations.si.substances import CAS_NUMBER, Substance, look_up

# Effective classical Tc (K) and Vc (cm³/mol) of the quantum fluids, by Gunn, Chueh and Prausnitz (1966).
_CLASSICAL = {
    "Helium": (10.47, 37.5),
    "Neon": (45.5, 40.3),
    "Hydrogen": (43.6, 51.5),
    "Deuterium": (43.6, 51.5),
}
_LIQUID_OVER_CRITICAL = 2.4
_ESTIMATOR = "JOBACK"
_SAME_MELTING = 12.0  # K
# Joback's estimate is seldom further than this below a true melting point, in K.
_MOST_ABOVE_ESTIMATE = 25.0
# It grows without limit along a chain, whereas chains with branches or ether links melt at about this of Tc.
_CHAIN_MELTING = 0.33


def coolprop_constants(coolprop_name: str, substance: Substance) -> Constants:
    """The constants of one of CoolProp's fluids."""
    import CoolProp

    chemicals, cas = require("chemicals"), substance.cas
    state = CoolProp.AbstractState("HEOS", coolprop_name)
    Tc, molar_mass, melting_T = state.T_critical(), state.molar_mass(), state.Ttriple()
    T = max(LIQUID_FRACTION * Tc, melting_T)
    state.update(CoolProp.QT_INPUTS, 0, T)
    # Carbon dioxide is solid at 0.7 Tc; Rackett's law carries its density there.
    critical, stretch = state.rhomolar_critical(), ((1 - LIQUID_FRACTION) / (1 - T / Tc)) ** (2 / 7)
    mapping_T, density = Tc, critical * (state.rhomolar() / critical) ** stretch
    if classical := _CLASSICAL.get(re.sub("^(Para|Ortho)", "", coolprop_name)):
        mapping_T, density = classical[0], _LIQUID_OVER_CRITICAL * 1e6 / classical[1]
    molecule: dict[str, Json] = {
        "heavy_atoms": max(1, round(molar_mass / 0.016))
    }  # A blend has no structure.
    database = require("chemicals.identifiers").get_pubchem_db()
    if compound := CAS_NUMBER.fullmatch(cas) and coolprop_name != "Air" and database.search_CAS(cas):
        molecule = _molecule(cas, compound.formula, compound.smiles)
        # Some equations of state stop well above the triple point.
        if (measured := chemicals.Tm(cas) or math.inf) < melting_T - 10:
            melting_T = measured
    return Constants(
        name=substance.name,
        cas=cas,
        molar_mass=molar_mass,
        Tc=Tc,
        Pc=state.p_critical(),
        omega=state.acentric_factor(),
        melting_T=melting_T,
        mapping_T=mapping_T,
        liquid_density=density,
        coolprop=coolprop_name,
        **molecule,
    )


def handbook_constants(substance: Substance) -> Constants:
    """The constants of a fluid that CoolProp lacks."""
    (name, cas), chemicals, compound = substance, require("chemicals"), look_up(substance.cas)
    atoms = atom_counts(compound.formula)
    if not atoms or atoms.keys() - ATOMIC_MASSES.keys() or "." in compound.smiles:
        raise ValueError(f"{name} is a metal, a salt, an ion or a mixture, not a pure molecular fluid")
    Tc, Pc = chemicals.Tc(cas), chemicals.Pc(cas)
    if not Tc or not Pc:
        raise ValueError(f"chemicals has no critical point for {name}; give one to Fluid.define")
    molecule = _molecule(cas, compound.formula, compound.smiles)
    boiling = {method: chemicals.Tb(cas, method=method) for method in chemicals.Tb_methods(cas)}
    measured = [T for method, T in boiling.items() if method != _ESTIMATOR]
    boiling_T, size = median_high(measured or boiling.values() or [Tc]), molecule["heavy_atoms"]
    omega = chemicals.LK_omega(boiling_T, Tc, Pc) if boiling_T < Tc else math.inf
    # No molecule has such a factor: the boiling point was taken under vacuum, or Tc is a poor estimate.
    if omega > 0.9 + 0.05 * size or (size > 5 and omega < 0.013 * size):
        omega = min(0.04 * size + 0.15 * molecule["hydrogen_bonds"], 2.0)
    molar_mass, melting_T = compound.MW / 1000, _melting_point(cas, Tc, boiling_T, molecule["rings"])
    constants = liquid_constants(substance, molar_mass, Tc, Pc, omega, melting_T, [], **molecule)
    constants = with_densities(constants, _measured_densities(constants))
    return replace(constants, heat_capacities=correlations.heat_capacities(constants, HEAT_CAPACITY_NODES))


def _melting_point(cas: str, Tc: float, boiling_T: float, rings: int) -> float:
    """Two tables that agree settle it. A lone value may be a boiling point, or a solid derivative's."""
    chemicals = require("chemicals")
    listed = {method: chemicals.Tm(cas, method=method) for method in chemicals.Tm_methods(cas)}
    estimate = listed.pop(_ESTIMATOR, 0.4 * Tc)
    if "OPEN_NTBKM" in listed:  # Wikidata copies it.
        listed.pop("WIKIDATA", None)
    values = sorted(T for T in listed.values() if 0.9 * Tc > T)
    if agreed := [T for T in values if sum(abs(T - other) < _SAME_MELTING for other in values) > 1]:
        return float(median_low(agreed))
    # The CAS registry's melting point of a liquid is often that of a derivative.
    if listed.keys() == {"COMMON_CHEMISTRY"} and not rings:
        values = [T for T in values if estimate + _MOST_ABOVE_ESTIMATE >= T]
    values = [T for T in values if boiling_T - _SAME_MELTING > T]
    melting_T = values[0] if values else estimate if rings else min(estimate, _CHAIN_MELTING * Tc)
    # A liquid's refractive index or viscosity was measured at these.
    liquid = [chemicals.RI(cas)[1] or math.inf, correlations.coldest_liquid(cas)]
    if melting_T > min(liquid) + _SAME_MELTING or not values:
        melting_T = min(melting_T, *liquid, estimate)
    return float(min(melting_T, 0.9 * Tc))


def describe(formula: str, smiles: str = "") -> dict[str, Json]:
    """The fields of `Constants` that follow from a formula and, if there is one, a SMILES string."""
    atoms = atom_counts(formula)
    hydrogens = atoms.pop("H", 0)
    fields: dict[str, Json] = {"heavy_atoms": max(1, atoms.total()), "hydrogen_atoms": hydrogens}
    if smiles:
        molecule = read_smiles(smiles)
        fields |= {name: getattr(molecule, name) for name in ("rings", "double_bonds", "hydrogen_bonds")}
    return fields | {"smiles": smiles}


def _molecule(cas: str, formula: str, smiles: str) -> dict[str, Json]:
    chemicals = require("chemicals")
    fields = describe(formula.replace("D", "H"), smiles.replace("[2H]O[2H]", "O"))
    return fields | {"dipole": chemicals.dipole_moment(cas) or 0.0, "fusion_heat": chemicals.Hfus(cas) or 0.0}


def liquid_constants(
    substance: Substance,
    molar_mass: float,
    Tc: float,
    Pc: float,
    omega: float,
    melting_T: float,
    densities: Sequence[tuple[float, float]],
    **molecule: Json,
) -> Constants:
    """Constants with Yamada and Gunn's estimate of the density, moved onto the `densities`."""
    compressibility = max(0.29056 - 0.08775 * omega, 0.2)
    curve = math.log(Pc / (GAS_CONSTANT * Tc * compressibility)), -math.log(compressibility), 0.0
    constants = Constants(
        **substance._asdict(),
        molar_mass=molar_mass,
        Tc=Tc,
        Pc=Pc,
        omega=omega,
        melting_T=melting_T,
        mapping_T=Tc,
        liquid_density=math.exp(_density_terms(LIQUID_FRACTION) @ curve),
        density_curve=curve,
        density_measured=False,
        **molecule,
    )
    return with_densities(constants, densities)


def _density_terms(reduced_T: Values) -> Floats:
    return np.array([reduced_T**0, (1 - reduced_T) ** (2 / 7), 1 - reduced_T]).T


def with_densities(constants: Constants, densities: Sequence[tuple[float, float]]) -> Constants:
    """With the density curve through these pairs of T and molar density. One pair sets its level."""
    if not densities:
        return constants
    (T, density), curve = np.array(densities).T, np.array(constants.density_curve)
    terms = _density_terms(T / constants.Tc)
    # The ridge keeps the estimate's shape beyond a short range of temperatures.
    ridged = np.vstack([terms, 0.01 * np.eye(3)[1:]])
    curve += np.linalg.lstsq(ridged, np.append(np.log(density) - terms @ curve, [0, 0]))[0]
    level = math.exp(_density_terms(LIQUID_FRACTION) @ curve)
    return replace(
        constants, liquid_density=level, density_curve=tuple(curve.tolist()), density_measured=True
    )


def _measured_densities(constants: Constants) -> list[tuple[float, float]]:
    if volume := correlations.liquid_volume(constants):
        coldest, hottest = max(volume.coldest, constants.melting_T), min(volume.hottest, 0.9 * constants.Tc)
        if coldest < hottest:
            return [(T, 1 / volume.at(T)) for T in np.linspace(coldest, hottest, 12)]
    # The CRC table's densities are at about 20 °C, so that of a solid or a gas is of no use.
    density = require("chemicals.miscdata").CRC_organic_data["rho"].get(constants.cas, math.nan)
    is_liquid = constants.melting_T <= 298.15 < 0.7 * constants.Tc
    return [(293.15, density / constants.molar_mass)] if is_liquid and density > 0 else []
