"""A substance's published correlations against temperature, from `thermo` and `chemicals`."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias
from xml.etree import ElementTree

import numpy as np

from equations.extras import require
from equations.model.tree import Floats
from equations.si.fluid.constants import Constants
from equations.si.fluid.properties import PROPERTIES
from equations.si.substances import CAS_NUMBER

Side: TypeAlias = Literal["gas", "liquid"]

# thermo's methods that rest on measurements, with the name of each and its usual error in the logarithm.
_METHODS = {
    "REFPROP_FIT": ("REFPROP", 0.017),
    "DIPPR_PERRY_8E": ("Perry", 0.035),
    "VDI_PPDS": ("VDI", 0.04),
    "Fit 2023": ("thermo", 0.03),
    "VISWANATH_NATARAJAN_3": ("Viswanath", 0.05),
    "DUTT_PRASAD": ("Dutt", 0.05),
}
_VOLUMES = ("HEOS_FIT", "DIPPR_PERRY_8E", "VDI_PPDS", "VDI_TABULAR", "HTCOSTALDFIT", "RACKETTFIT")
_HEAT_CAPACITIES = ("HEOS_FIT", "TRCIG", "WEBBOOK_SHOMATE", "POLING_POLY", "JOBACK", "LASTOVKA_SHAW")
# ChemSep's equations by number.
_CHEMSEP: dict[int, Callable[..., float]] = {
    16: lambda T, A, B, C, D, E: A + math.exp(B / T + C + D * T + E * T * T),
    101: lambda T, A, B, C, D, E: math.exp(A + B / T + C * math.log(T) + D * T**E),
    102: lambda T, A, B, C, D, E: A * T**B / (1 + C / T + D / T**2),
    105: lambda T, A, B, C, D, E: 1e-3 * B ** (1 + (1 - T / C) ** D) / A,  # As a molar volume.
}


class Correlation(NamedTuple):
    """In SI units; a liquid's is at saturation and a gas's is dilute. `error` is its usual one."""

    at: Callable[[float], float]
    coldest: float
    hottest: float
    source: str
    error: float = 0.04


def published(constants: Constants, quantity: str, side: Side) -> list[Correlation]:
    """Every handbook's correlation of the viscosity or conductivity."""
    if not CAS_NUMBER.fullmatch(constants.cas):
        return []
    name = PROPERTIES[quantity].title.title().replace(" ", "")
    found = [
        correlation._replace(source=_METHODS[method][0], error=_METHODS[method][1])
        for method, correlation in _in_thermo(name + side.title(), constants).items()
        # thermo's own fits for CoolProp's fluids are fits to CoolProp.
        if method in _METHODS and not (method == "Fit 2023" and constants.coolprop)
    ]
    found += _in_chemsep(constants.cas, side.title().replace("Gas", "Vapor") + name)
    if (quantity, side) == ("viscosity", "liquid"):
        found += _two_term(constants.cas)
    return found


def liquid_volume(constants: Constants) -> Correlation | None:
    methods = _in_thermo("VolumeLiquid", constants, Tc=constants.Tc, Pc=constants.Pc, omega=constants.omega)
    found = [methods[method] for method in _VOLUMES if method in methods]
    return next(iter([*found[:1], *_in_chemsep(constants.cas, "LiquidDensity")]), None)


def heat_capacities(constants: Constants, T: Floats) -> tuple[float, ...]:
    """Those of the ideal gas, in J/(mol·K)."""
    atoms_per_gram = (constants.heavy_atoms + constants.hydrogen_atoms) / (1000 * constants.molar_mass)
    methods = _in_thermo("HeatCapacityGas", constants, similarity_variable=atoms_per_gram)
    best = next(methods[method] for method in _HEAT_CAPACITIES if method in methods)
    hottest = min(best.hottest, 1000.0) if best.source == "JOBACK" else best.hottest
    return tuple(round(best.at(x), 2) for x in np.clip(T, best.coldest, hottest))


def coldest_liquid(cas: str) -> float:
    """The lowest temperature at which a handbook gives the liquid's viscosity."""
    tables = require("chemicals.viscosity")
    listed = tables.mu_data_Perrys_8E_2_313, tables.mu_data_VN3, tables.mu_data_VN2
    lowest = [table["Tmin"].get(cas, math.inf) for table in listed]
    return float(min(*lowest, *(found.coldest for found in _in_chemsep(cas, "LiquidViscosity"))))


def _in_thermo(kind: str, constants: Constants, **inputs: float) -> dict[str, Correlation]:
    source = getattr(require("thermo"), kind)(CASRN=constants.cas, MW=1000 * constants.molar_mass, **inputs)
    return {
        method: Correlation(partial(source.calculate, method=method), coldest, hottest, method)
        for method, (coldest, hottest) in sorted(source.T_limits.items())
        if method in source.all_methods
    }


def _two_term(cas: str) -> Iterator[Correlation]:
    """Viswanath and Natarajan's table holds log10 of Pa·s, which thermo 0.6 reads as a natural logarithm."""
    table = require("chemicals.viscosity").mu_data_VN2
    if cas in table.index:
        A, B, coldest, hottest = table.loc[cas, ["A", "B", "Tmin", "Tmax"]]
        yield Correlation(lambda T: 10 ** (A + B / T), coldest, hottest, "Viswanath", 0.05)


def _in_chemsep(cas: str, tag: str) -> Iterator[Correlation]:
    compound = _chemsep().get(cas)
    listed = compound.find(tag) if compound is not None else None
    fields = {} if listed is None else {field.tag: float(field.attrib["value"]) for field in listed}
    if equation := _CHEMSEP.get(int(fields.get("eqno", 0))):
        coefficients = {name: fields.get(name, 0.0) for name in "ABCDE"}
        yield Correlation(partial(equation, **coefficients), fields["Tmin"], fields["Tmax"], "ChemSep")


@cache
def _chemsep() -> dict[str, ElementTree.Element]:
    """ChemSep's pure-component library, which `chemicals` carries but has no reader for."""
    files = (Path(require("chemicals").__path__[0]) / "Misc").glob("ChemSep*.xml")
    compounds = (compound for path in files for compound in ElementTree.parse(path).getroot())
    return {cas.attrib["value"]: compound for compound in compounds for cas in compound.findall("CAS")}
