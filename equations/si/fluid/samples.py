"""States that span a fluid's range, and published correlations' values at them."""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy as np

from equations.si.fluid import mapping
from equations.si.fluid.eos import EquationOfState
from equations.si.fluid.handbook import curve_of
from equations.si.fluid.regression import Rows

HOTTEST_LIQUID = 0.85
# A fluid with hydrogen bonds responds to pressure unlike any Mie fluid.
BONDED_PRESSURE = 1e7
_COMPRESSED = (3e7, 1e8)
_GLASSY = 2.0  # Pa·s. Handbook correlations of a thicker liquid can be out by powers of ten.
_DILUTE = 1e-3  # mol/m³

Point = tuple[float, Callable[[float, float], tuple[float, float]], float]


def rows_at(eos: EquationOfState, points: Iterable[Point], value: Callable[[float], float]) -> Rows:
    """`value(T)`, called just after each state is found. States that the fluid does not have are left out."""
    rows = []
    for T, solve, second in points:
        with suppress(ValueError):
            P, density = solve(float(T), second)
            fluid = eos.melting_T(P) <= T + 0.1 <= eos.hottest and eos.max_pressure >= P
            if fluid and 0 < (found := value(T)) < math.inf:
                rows.append((T, P, density, found))
    return Rows.of(rows)


def gas_points(eos: EquationOfState, coldest: float = 0.0, hottest: float = math.inf) -> list[Point]:
    """From the boiling point up, but not far from room temperature if the gas is never used there."""
    constants = eos.constants
    low = max(coldest, eos.coldest, 0.6 * constants.Tc, 150 * (constants.mapping_T != constants.Tc))
    high = min(hottest, eos.hottest / 1.5, max(1.5 * constants.Tc, 700))
    return [(T, eos.at_density, _DILUTE) for T in np.geomspace(low, high, 8 * (low < high))]


def liquid_points(
    eos: EquationOfState, coldest: float = 0.0, hottest: float = math.inf, *, compressed: bool = False
) -> list[Point]:
    """Along the saturation line, evenly in 1/T."""
    constants = eos.constants
    low = max(coldest, eos.coldest, 0.3 * constants.Tc)
    high = min(hottest, HOTTEST_LIQUID * constants.Tc)
    if low >= high or constants.mapping_T > 1.1 * constants.Tc:
        return []
    temperatures = 1 / np.linspace(1 / low, 1 / high, 12)
    points: list[Point] = [(T, eos.saturated, 0.0) for T in temperatures]
    if compressed and not constants.hydrogen_bonds:
        points += [(T, eos.at_pressure, P) for T in temperatures[5::2] for P in _COMPRESSED]
    return points


def fluid_points(eos: EquationOfState) -> list[Point]:
    """Around and above the critical point, away from the conductivity's peak."""
    constants, critical = eos.constants, eos.critical_density
    if constants.hydrogen_bonds or not constants.coolprop:
        return []
    Tc = max(constants.Tc, 150 * (constants.mapping_T != constants.Tc))
    points: list[Point] = [(x * constants.Tc, eos.saturated, q) for x in (0.9, 0.95) for q in (0.0, 1.0)]
    points = points if Tc == constants.Tc else []
    temperatures = [x * Tc for x in (1.06, 1.25, 1.8, 2.6) if x * Tc < max(eos.hottest / 1.5, 1.07 * Tc)]
    return points + [(T, eos.at_density, x * critical) for T in temperatures for x in (0.4, 0.9, 1.4, 1.9)]


def critical_points(eos: EquationOfState) -> list[Point]:
    """Along the critical isotherm, which must map outside the Mie fluid's two-phase region."""
    constants = eos.constants
    if constants.hydrogen_bonds or not constants.coolprop or constants.mapping_T > 1.1 * constants.Tc:
        return []
    return [(1.001 * constants.Tc, eos.at_density, x * eos.critical_density) for x in (0.7, 1, 1.3)]


def anchors(eos: EquationOfState) -> Rows:
    """The states that a fit should keep inside the domain, whether or not it has data there."""
    points = liquid_points(eos, compressed=True) + fluid_points(eos) + critical_points(eos)
    return rows_at(eos, points, lambda T: 1.0)


def reference_rows(eos: EquationOfState, quantity: str) -> Rows:
    """CoolProp's correlation over the gas, the liquid and the supercritical fluid, up to 100 MPa."""
    points = gas_points(eos) + liquid_points(eos, compressed=True) + fluid_points(eos)
    rows = rows_at(eos, points if eos.reference(quantity) else [], lambda T: eos.read(quantity))
    return rows[1.001 * min(_COMPRESSED[-1], max(eos.trusted_pressure, _COMPRESSED[0])) >= rows.P]


def handbook_rows(eos: EquationOfState, quantity: str) -> tuple[Rows, str]:
    """thermo's correlations for the dilute gas and the saturated liquid, and their names."""
    parts, methods = [Rows.of([])], []
    for phase, points in (("gas", gas_points), ("liquid", liquid_points)):
        if curve := curve_of(f"{phase} {quantity}", eos.constants):
            rows = rows_at(eos, points(eos, curve.coldest, curve.hottest), curve.at)
            parts.append(rows[rows.value < _GLASSY])
            methods += [curve.method] * bool(len(parts[-1]))
    return Rows.join(*parts), ", ".join(dict.fromkeys(methods))


def published_rows(eos: EquationOfState, quantity: str) -> tuple[Rows, str]:
    """The best published correlation of the viscosity or conductivity, and its source."""
    if len(rows := reference_rows(eos, quantity)):
        return rows, "CoolProp"
    rows, methods = handbook_rows(eos, quantity)
    return rows, f"thermo ({methods})"


def shares(eos: EquationOfState, rows: Rows) -> np.ndarray:
    return np.asarray(mapping.dense_share(eos.constants, rows.density))
