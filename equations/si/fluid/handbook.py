"""Constants and correlations from CoolProp, chemicals and thermo, which take seconds to load."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from equations.si.fluid.constants import GAS_CONSTANT, LIQUID_FRACTION, Constants
from equations.si.substances import AIR, Substance

_NON_METALS = {"H", "D", "B", "C", "N", "O", "F", "Si", "P", "S", "Cl", "Ge", "As", "Se", "Br", "I"}
# Effective classical Tc (K) and Vc (cm³/mol) of the quantum fluids, by Gunn, Chueh and Prausnitz (1966).
_CLASSICAL = {
    "Helium": (10.47, 37.5),
    "Neon": (45.5, 40.3),
    "Hydrogen": (43.6, 51.5),
    "Deuterium": (43.6, 51.5),
}
_LIQUID_OVER_CRITICAL = 2.4
_ESTIMATORS = ("JOBACK", "WILSON_JASPERSON", "FEDORS")
_TABLES = ("DIPPR_PERRY_8E", "VDI_PPDS")
# thermo's class for each kind of curve, and those of its methods that rest on measurements, best first.
_CURVES = {
    "liquid density": ("VolumeLiquid", ("HEOS_FIT", *_TABLES, "VDI_TABULAR", "HTCOSTALDFIT", "RACKETTFIT")),
    "gas viscosity": ("ViscosityGas", (*_TABLES, "REFPROP_FIT")),
    "liquid viscosity": (
        "ViscosityLiquid",
        (
            *reversed(_TABLES),
            "REFPROP_FIT",
            "VISWANATH_NATARAJAN_3",
            "DUTT_PRASAD",
            "VISWANATH_NATARAJAN_2",
            "VISWANATH_NATARAJAN_2E",
        ),
    ),
    "gas thermal_conductivity": ("ThermalConductivityGas", (*_TABLES, "REFPROP_FIT")),
    "liquid thermal_conductivity": ("ThermalConductivityLiquid", (*_TABLES, "REFPROP_FIT")),
    "heat capacity": (
        "HeatCapacityGas",
        ("HEOS_FIT", "TRCIG", "WEBBOOK_SHOMATE", "POLING_POLY", "JOBACK", "LASTOVKA_SHAW"),
    ),
}


@dataclass(frozen=True)
class Correlation:
    """A property against temperature, in SI units; a liquid's is at saturation and a gas's is dilute."""

    at: Callable[[float], float]
    coldest: float
    hottest: float
    method: str


@cache
def curve(kind: str, cas: str, molar_mass: float, Tc: float, Pc: float, omega: float) -> Correlation | None:
    """thermo's best correlation of this kind, if it has one."""
    if not re.fullmatch(r"\d+-\d\d-\d", cas):
        return None
    import chemicals
    import thermo

    name, methods = _CURVES[kind]
    given = {"Tc": Tc, "Pc": Pc, "omega": omega} if name == "VolumeLiquid" else {}
    if name == "HeatCapacityGas":
        atoms = chemicals.simple_formula_parser(chemicals.search_chemical(cas).formula)
        given["similarity_variable"] = chemicals.similarity_variable(atoms)
    source = getattr(thermo, name)(CASRN=cas, MW=1000 * molar_mass, **given)
    method = next((method for method in methods if method in source.all_methods), None)
    if method is None:
        return None
    coldest, hottest = source.T_limits[method]
    return Correlation(lambda T: source.calculate(float(T), method), coldest, hottest, method)


def curve_of(kind: str, constants: Constants) -> Correlation | None:
    return curve(kind, constants.cas, constants.molar_mass, constants.Tc, constants.Pc, constants.omega)


def coolprop_constants(coolprop_name: str, name: str) -> Constants:
    """The constants of one of CoolProp's fluids."""
    import chemicals
    import CoolProp

    state = CoolProp.AbstractState("HEOS", coolprop_name)
    cas = AIR.cas if coolprop_name == "Air" else state.fluid_param_string("CAS")
    Tc, molar_mass, melting_T = state.T_critical(), state.molar_mass(), state.Ttriple()
    T = max(LIQUID_FRACTION * Tc, melting_T)
    state.update(CoolProp.QT_INPUTS, 0, T)
    # Carbon dioxide is solid at 0.7 Tc; Rackett's law carries its density there.
    critical, stretch = state.rhomolar_critical(), ((1 - LIQUID_FRACTION) / (1 - T / Tc)) ** (2 / 7)
    mapping_T, density = Tc, critical * (state.rhomolar() / critical) ** stretch
    if classical := _CLASSICAL.get(re.sub("^(Para|Ortho)", "", coolprop_name)):
        mapping_T, density = classical[0], _LIQUID_OVER_CRITICAL * 1e6 / classical[1]
    molecule: dict[str, Any] = {"heavy_atoms": max(1, round(molar_mass / 0.016))}  # A blend has no structure.
    with suppress(ValueError):
        molecule = _molecule(cas)
        # Some equations of state stop well above the triple point.
        if (measured := chemicals.Tm(cas) or math.inf) < melting_T - 10:
            melting_T = measured
    return Constants(
        *(name, cas, molar_mass, Tc, state.p_critical(), state.acentric_factor(), melting_T),
        *(mapping_T, density),
        coolprop=coolprop_name,
        **molecule,
    )


def handbook_constants(substance: Substance) -> Constants:
    """The constants of a fluid that CoolProp lacks."""
    import chemicals
    from chemicals.identifiers import search_chemical

    name, cas = substance.name, substance.cas
    elements = set(chemicals.simple_formula_parser(substance.formula))
    if elements - _NON_METALS or re.search(r"\.|^\[\w+[+-]\d?\]$", search_chemical(cas).smiles or ""):
        raise ValueError(f"{name} is a metal, a salt or a mixture: the models are for pure molecular fluids")
    found = {"Tc": chemicals.Tc(cas), "Pc": chemicals.Pc(cas), "melting point": chemicals.Tm(cas)}
    found["boiling point"] = chemicals.Tb(cas)
    if missing := [key for key, value in found.items() if not value]:
        raise ValueError(f"chemicals has no {' or '.join(missing)} for {name}; give them to Fluid.define")
    Tc, Pc, melting_T, boiling_T = found.values()
    if boiling_T >= Tc:
        raise ValueError(f"chemicals' constants for {name} contradict each other; use Fluid.define")
    omega, molecule = chemicals.LK_omega(boiling_T, Tc, Pc), _molecule(cas)
    # No large molecule has so small a factor: its boiling point was taken under vacuum.
    if molecule["heavy_atoms"] > 5 and omega < 0.013 * molecule["heavy_atoms"]:
        omega = 0.04 * molecule["heavy_atoms"]
    known = _measured_densities(cas, substance.molar_mass, Tc, Pc, omega, melting_T)
    return liquid_constants(name, cas, substance.molar_mass, Tc, Pc, omega, melting_T, known, **molecule)


def weigh(formula: str) -> tuple[float, dict[str, Any]]:
    """The molar mass in kg/mol, and the counts of atoms that `Constants` takes."""
    import chemicals

    try:
        atoms = chemicals.nested_formula_parser(formula)
        molar_mass = chemicals.molecular_weight(atoms) / 1000
    except (ValueError, IndexError, TypeError, AttributeError) as error:
        raise ValueError(f"{formula!r:.60} is not a formula such as C7H8") from error
    hydrogens = round(atoms.pop("H", 0))
    return molar_mass, {"heavy_atoms": max(1, round(sum(atoms.values()))), "hydrogen_atoms": hydrogens}


def melting_is_measured(cas: str) -> bool:
    import chemicals

    return any(method not in _ESTIMATORS for method in chemicals.Tm_methods(cas))


def liquid_constants(
    name: str,
    cas: str,
    molar_mass: float,
    Tc: float,
    Pc: float,
    omega: float,
    melting_T: float,
    densities: list[tuple[float, float]],
    **molecule: Any,
) -> Constants:
    """Constants with a density curve through the pairs of T and molar density.

    A single pair sets the level of Yamada and Gunn's estimate, which stands alone if there is none.
    """

    def terms(T: Any) -> Any:
        return np.array([T**0, (1 - T / Tc) ** (2 / 7), 1 - T / Tc]).T

    compressibility = max(0.29056 - 0.08775 * omega, 0.2)
    coefficients = np.array(
        [math.log(Pc / (GAS_CONSTANT * Tc * compressibility)), -math.log(compressibility), 0]
    )
    if densities:
        T, density = np.array(densities).T
        residuals = np.log(density) - terms(T) @ coefficients
        if len(densities) == 1:
            coefficients[0] += residuals[0]
        else:
            # The ridge keeps the estimate's shape beyond a short range of temperatures.
            ridge = 0.01 * np.eye(3)[1:]
            coefficients += np.linalg.lstsq(np.vstack([terms(T), ridge]), np.append(residuals, [0, 0]))[0]
    return Constants(
        *(name, cas, molar_mass, Tc, Pc, omega, melting_T, Tc),
        liquid_density=math.exp(terms(LIQUID_FRACTION * Tc) @ coefficients),
        density_curve=tuple(coefficients.tolist()),
        density_measured=bool(densities),
        **molecule,
    )


def _measured_densities(
    cas: str, molar_mass: float, Tc: float, Pc: float, omega: float, melting_T: float
) -> list[tuple[float, float]]:
    from chemicals.miscdata import CRC_organic_data

    if volume := curve("liquid density", cas, molar_mass, Tc, Pc, omega):
        coldest, hottest = max(volume.coldest, melting_T), min(volume.hottest, 0.9 * Tc)
        if coldest < hottest:
            return [(T, 1 / volume.at(T)) for T in np.linspace(coldest, hottest, 12)]
    # The CRC table's densities are at about 20 °C, so that of a solid or a gas is of no use.
    if melting_T < 293.15 < 0.7 * Tc and (density := CRC_organic_data["rho"].get(cas, math.nan)) > 0:
        return [(293.15, density / molar_mass)]
    return []


def _molecule(cas: str) -> dict[str, Any]:
    """The size, rings, hydrogen-bond donors and dipole, from the InChI and SMILES in `chemicals`."""
    import chemicals
    from chemicals.identifiers import search_chemical

    if cas == AIR.cas or not re.fullmatch(r"\d+-\d\d-\d", cas):
        raise ValueError(f"{cas} is not a pure substance")
    entry = search_chemical(cas)
    formula, *layers = entry.InChI.split("/")
    # InChI numbers the atoms other than hydrogen in the order of its formula.
    counts = re.findall(r"([A-Z][a-z]?)(\d*)", formula)
    atoms = [element for element, count in counts if element != "H" for _ in range(int(count or 1))]
    hydrogens = next((layer[1:] for layer in layers if layer.startswith("h")), "")
    donors = hydrogens.count("(H")  # Mobile hydrogen, as in acids and amides.
    for first, last in re.findall(r"(?<![H\d])(\d+)(?:-(\d+))?", re.sub(r"\(.*?\)", "", hydrogens)):
        donors += sum(element in ("N", "O", "F") for element in atoms[int(first) - 1 : int(last or first)])
    ring_ends = re.findall(r"%\d\d|\d", re.sub(r"\[.*?\]", "", entry.smiles))
    return {
        **weigh(formula)[1],
        "rings": len(ring_ends) // 2,
        "double_bonds": entry.smiles.count("=") + 2 * entry.smiles.count("#"),
        "hydrogen_bonds": donors,
        "dipole": chemicals.dipole_moment(cas) or 0.0,
    }
