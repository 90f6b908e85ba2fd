"""A fluid's equation of state, one state at a time. A state that it cannot give raises ValueError."""

import math
import threading
from abc import ABC, abstractmethod
from functools import cached_property, lru_cache

import numpy as np

from equations.si.elementwise import Values
from equations.si.fluid.constants import GAS_CONSTANT, HEAT_CAPACITY_NODES, Constants
from equations.si.fluid.properties import CORRELATED, PROPERTIES

# A measured or rounded density may fall this far inside the two-phase region and still mean one phase.
_SATURATION_SLACK = 0.01
# 0 °C is a hundredth of a kelvin below water's triple point.
MELTING_SLACK = 0.05
_COLDEST_GAS = 0.25  # Of Tc: about where the Mie fluid's domain ends.
_FUSION_ENTROPY = 56.0  # J/(mol·K), by Walden's rule.


class EquationOfState(ABC):
    """`at_pressure`, `at_density` and `saturated` return the pressure and the molar density.

    The liquid reaches down to `coldest`, and the vapor over the solid to `coldest_gas`. The published
    equation holds up to `trusted_T` and `trusted_pressure`, and is extrapolated beyond.
    """

    source: str
    coldest: float
    hottest: float
    max_pressure: float
    trusted_T = trusted_pressure = math.inf
    critical_density: float

    def __init__(self, constants: Constants) -> None:
        self.constants, self.molar_mass = constants, constants.molar_mass
        self.composition = {constants.name: 1.0}

    @abstractmethod
    def at_pressure(self, T: float, P: float) -> tuple[float, float]: ...

    @abstractmethod
    def at_density(self, T: float, density: float) -> tuple[float, float]: ...

    @abstractmethod
    def at_gas_density(self, T: float, density: float) -> tuple[float, float]:
        """Taken for a gas, even if it would condense."""

    @abstractmethod
    def second_virial(self, T: float) -> float: ...

    @abstractmethod
    def saturated(self, T: float, quality: float) -> tuple[float, float]: ...

    @abstractmethod
    def heat_capacities(self, T: np.ndarray) -> list[float]:
        """Those of the ideal gas, in J/(mol·K)."""

    @property
    def coldest_gas(self) -> float:
        return min(self.coldest, _COLDEST_GAS * self.constants.mapping_T)

    def condensing_pressure(self, T: float) -> float:
        """The highest pressure of the gas: infinite above Tc, and the solid's below the melting point."""
        constants = self.constants
        if self.coldest <= T:
            return self._vapor_pressure(T) if constants.Tc > T else math.inf
        # Clausius and Clapeyron, with the heat of fusion added to that of vaporisation.
        pressure, slope = self._coldest_vapor
        fusion = (constants.fusion_heat or _FUSION_ENTROPY * constants.melting_T) / GAS_CONSTANT
        return pressure * math.exp(
            slope * (1 / T - 1 / self.coldest) - fusion * max(1 / T - 1 / constants.melting_T, 0)
        )

    def _vapor_pressure(self, T: float) -> float:
        return self.saturated(T, 1)[0]

    @cached_property
    def _coldest_vapor(self) -> tuple[float, float]:
        pressure, warmer = (self._vapor_pressure(x * self.coldest) for x in (1.0, 1.02))
        return pressure, math.log(warmer / pressure) * self.coldest / (1 / 1.02 - 1)

    def _check_vapor(self, T: float, P: float) -> None:
        """Below `coldest`, refuse all but the vapor."""
        if (highest := self.condensing_pressure(T)) < P:
            vapor, melting = f"its vapor is covered up to about {highest:.3g} Pa", self.constants.melting_T
            if melting > T:
                raise ValueError(f"it is solid at {T:g} K, below its melting point, {melting:.5g} K; {vapor}")
            raise ValueError(
                f"CoolProp's equation for its liquid ends at {self.coldest:.5g} K; at {T:g} K {vapor}"
            )

    def _cold_vapor(self, T: float, density: float) -> tuple[float, float]:
        self._check_vapor(T, 0.95 * density * GAS_CONSTANT * T)
        return self.at_gas_density(T, density)

    def melting_T(self, P: Values) -> Values:
        """Simon's law with the constants of a typical molecular solid."""
        return self.constants.melting_T * (1 + P / 5e8) ** 0.42

    def reference(self, quantity: str) -> str:
        """The citation key of the reference correlation for this quantity, if there is one."""
        return ""

    def read(self, quantity: str) -> float:
        """The reference correlation's value at the state that this thread last asked for, or NaN."""
        raise ValueError(f"{self.constants.name} has no reference correlation for {quantity}")

    def internal_heat(self, T: Values) -> Values:
        """The heat capacity of rotation and vibration, over R."""
        return np.interp(T, *self._internal_heat_table)

    @cached_property
    def _internal_heat_table(self) -> tuple[np.ndarray, np.ndarray]:
        """Fits of the heat capacity run wild beyond their range, where the true one levels off."""
        constants, T = self.constants, np.geomspace(self.coldest_gas, self.hottest, 80)
        internal = np.array(self.heat_capacities(T)) / GAS_CONSTANT - 2.5
        if constants.smiles and constants.heavy_atoms > 1:
            middle = np.searchsorted(T, 300.0)
            internal[:middle] = np.minimum.accumulate(internal[:middle][::-1])[::-1]
            classical = 3 * (constants.heavy_atoms + constants.hydrogen_atoms) - 3.5
            internal = np.minimum(np.maximum.accumulate(internal), classical)
        return T, np.maximum(internal, 0)

    def _between_phases(self, T: float, density: float) -> tuple[float, float]:
        """A density at or between the saturated ones: the nearer phase if it is close, or else an error."""
        vapor, liquid = self.saturated(T, 1)[1], self.saturated(T, 0)[1]
        if density >= (1 - _SATURATION_SLACK) * liquid:
            return self.saturated(T, 0)[0], density
        if density <= (1 + _SATURATION_SLACK) * vapor:
            return self.saturated(T, 1)[0], density
        M = self.constants.molar_mass
        raise ValueError(
            f"{density * M:.5g} kg/m³ ({density:.5g} mol/m³) at {T:g} K is in the two-phase region, "
            f"between the vapor at {vapor * M:.4g} and the liquid at {liquid * M:.4g} kg/m³"
        )


class _PerThread(threading.local):
    """CoolProp's state object remembers its last state, so threads must not share one."""

    def __init__(self, name: str) -> None:
        import CoolProp

        self.state = CoolProp.AbstractState("HEOS", name)


class CoolPropEquation(EquationOfState):
    def __init__(self, constants: Constants) -> None:
        import CoolProp

        super().__init__(constants)
        self._own = _PerThread(constants.coolprop)
        self._PT, self._DT, self._QT = CoolProp.PT_INPUTS, CoolProp.DmolarT_INPUTS, CoolProp.QT_INPUTS
        self._two_phase, self._gas = CoolProp.iphase_twophase, CoolProp.iphase_gas
        self._stiffness = CoolProp.iP, CoolProp.iDmolar, CoolProp.iT
        state = self._own.state
        self.source = "CoolProp"
        self._references = {
            name: str(state.fluid_param_string(f"BibTeX-{PROPERTIES[name].coolprop.upper()}"))
            for name in CORRELATED
        }
        self.coldest, self.trusted_T, self.trusted_pressure = state.Tmin(), state.Tmax(), state.pmax()
        # The equations of state are made to extrapolate, and many stop at states that users go beyond.
        self.hottest = max(1.5 * state.Tmax(), min(1000.0, 8 * constants.Tc))
        self.max_pressure = max(state.pmax(), 4e8)
        self.critical_density = state.rhomolar_critical()
        self._dense, self._hot = 2.5 * self.critical_density, 0.9 * constants.Tc
        self._melting_line = self._tabulate_melting() if state.has_melting_line() else None

    def at_pressure(self, T: float, P: float) -> tuple[float, float]:
        if self.coldest - MELTING_SLACK > T:
            self._check_vapor(T, P)
            return P, self.at_gas_density(T, _virial_density(T, P, self.second_virial(T)))[1]
        state = self._own.state
        try:
            state.update(self._PT, P, T)
        except ValueError as error:
            self._explain(T, P, error)
        density = state.rhomolar()
        # Just above Tc, CoolProp can land on an unstable root of its equation, denser than any liquid.
        if density > self._dense and self._hot < T and state.first_partial_deriv(*self._stiffness) < 0:
            return P, self._stable_density(T, P)
        return P, density

    def _stable_density(self, T: float, P: float) -> float:
        from scipy.optimize import brentq

        return self.at_density(T, brentq(lambda n: self.at_density(T, n)[0] - P, 1e-12, self._dense))[1]

    def _explain(self, T: float, P: float, error: ValueError) -> None:
        """Say why CoolProp gave no state, unless the state is within rounding of the melting point."""
        lowest = max(self.coldest, float(self.melting_T(P))) + 0.01
        if lowest > T:
            self._own.state.update(self._PT, P, lowest)
        elif (
            self.constants.Tc > T and 0.999 * self.saturated(T, 1)[0] <= P <= 1.001 * self.saturated(T, 0)[0]
        ):
            raise ValueError(f"it boils at {T:g} K and {P:g} Pa: ask for the saturated liquid or vapor")
        else:
            raise ValueError(f"CoolProp finds no state at {T:g} K and {P:g} Pa: {error}")

    def at_density(self, T: float, density: float) -> tuple[float, float]:
        if self.coldest - MELTING_SLACK > T:
            return self._cold_vapor(T, density)
        state = self._own.state
        state.update(self._DT, density, max(T, self.coldest))
        if state.phase() == self._two_phase:
            return self._between_phases(T, density)
        return state.p(), density

    def at_gas_density(self, T: float, density: float) -> tuple[float, float]:
        state = self._own.state
        state.specify_phase(self._gas)
        try:
            state.update(self._DT, density, T)
            return state.p(), density
        finally:
            state.unspecify_phase()

    def second_virial(self, T: float) -> float:
        self.at_gas_density(T, 1e-12)
        return float(self._own.state.Bvirial())

    def saturated(self, T: float, quality: float) -> tuple[float, float]:
        state = self._own.state
        state.update(self._QT, quality, max(T, self.coldest))
        return state.p(), state.rhomolar()

    def melting_T(self, P: Values) -> Values:
        return super().melting_T(P) if self._melting_line is None else np.interp(P, *self._melting_line)

    def _tabulate_melting(self) -> tuple[np.ndarray, np.ndarray] | None:
        import CoolProp

        points = []
        for P in np.geomspace(1e5, self.max_pressure, 120):
            try:
                points.append((P, self._own.state.melting_line(CoolProp.iT, CoolProp.iP, P)))
            except ValueError:  # Below the triple point's pressure, or beyond the measurements.
                continue
        if not points:
            return None
        pressures, temperatures = np.array(points).T
        return np.append(0.0, pressures), np.append(min(self.coldest, temperatures[0]), temperatures)

    def reference(self, quantity: str) -> str:
        return self._references.get(quantity, "")

    def read(self, quantity: str) -> float:
        try:
            value: float = getattr(self._own.state, PROPERTIES[quantity].coolprop)()
        except (ValueError, RuntimeError):  # Its corresponding-states models do not always converge.
            return math.nan
        return value if 0 < value < math.inf else math.nan

    def heat_capacities(self, T: np.ndarray) -> list[float]:
        capacities = []
        for temperature in T.tolist():
            self.at_gas_density(temperature, 1e-12)
            capacities.append(self._own.state.cp0molar())
        return capacities


class CorrelatedEquation(EquationOfState):
    """A density curve with COSTALD's compression for the liquid, and a second virial for the gas."""

    _HOTTEST_LIQUID = 0.93
    _MOST_NON_IDEAL = 0.25

    def __init__(self, constants: Constants) -> None:
        super().__init__(constants)
        self.source = "a correlation" if constants.density_measured else "an estimate"
        self.coldest, self.hottest, self.max_pressure = constants.melting_T, 3 * constants.Tc, 1e8
        self.critical_density = math.exp(constants.density_curve[0])

    def at_pressure(self, T: float, P: float) -> tuple[float, float]:
        if self.coldest - MELTING_SLACK > T:
            self._check_vapor(T, P)
        elif self.constants.Tc > T and (boiling := self._vapor_pressure(T)) <= P:
            return P, self._liquid(T) / self._compression(T, P, boiling)
        return P, self._gas(T, P)

    def at_gas_density(self, T: float, density: float) -> tuple[float, float]:
        return density * GAS_CONSTANT * T / max(1 - self.second_virial(T) * density, 1e-3), density

    def second_virial(self, T: float) -> float:
        """By Abbott's correlation."""
        constants, x = self.constants, self.constants.Tc / T
        reduced = 0.083 - 0.422 * x**1.6 + constants.omega * (0.139 - 0.172 * x**4.2)
        return reduced * GAS_CONSTANT * constants.Tc / constants.Pc

    def _vapor_pressure(self, T: float) -> float:
        """By Lee and Kesler's correlation."""
        x = T / self.constants.Tc
        simple = 5.92714 - 6.09648 / x - 1.28862 * math.log(x) + 0.169347 * x**6
        acentric = 15.2518 - 15.6875 / x - 13.4721 * math.log(x) + 0.43577 * x**6
        return self.constants.Pc * math.exp(simple + self.constants.omega * acentric)

    def _compression(self, T: float, P: float, boiling: float) -> float:
        """The liquid's volume over its saturated one, by Tait's equation with COSTALD's constants."""
        omega = min(self.constants.omega, 1.0)  # They were fitted to acentric factors up to about 0.7.
        x = (1 - T / self.constants.Tc) ** (1 / 3)
        last = math.exp(4.79594 + omega * (0.250047 + 1.14188 * omega))
        stiffness = self.constants.Pc * (x * (-9.070217 + x * (62.45326 + x * (-135.1102 + x * last))) - 1)
        return 1 - (0.0861488 + 0.0344483 * omega) * math.log((stiffness + P) / (stiffness + boiling))

    def at_density(self, T: float, density: float) -> tuple[float, float]:
        from scipy.optimize import brentq

        if self.coldest - MELTING_SLACK > T:
            return self._cold_vapor(T, density)
        if density < self.critical_density:
            P = self.at_gas_density(T, density)[0]
            if self.constants.Tc > T and self._vapor_pressure(T) < P:
                return self._between_phases(T, density)
            return P, self._gas(T, P)
        boiling, liquid = self.saturated(T, 0)
        if not self.constants.density_measured:
            raise ValueError("its liquid density is only estimated, so a true one would mislead: give P")
        if density <= liquid:
            return self._between_phases(T, density)
        if density > self.at_pressure(T, self.max_pressure)[1]:
            raise ValueError(f"{density:g} mol/m³ at {T:g} K takes more than {self.max_pressure / 1e6:g} MPa")
        return brentq(lambda P: self.at_pressure(T, P)[1] - density, boiling, self.max_pressure), density

    def saturated(self, T: float, quality: float) -> tuple[float, float]:
        P = self._vapor_pressure(min(T, self.constants.Tc))
        return P, self._gas(T, P) if quality else self._liquid(T)

    def _liquid(self, T: float) -> float:
        tau = 1 - T / self.constants.Tc
        if tau < 1 - self._HOTTEST_LIQUID:
            raise ValueError(
                f"without an equation of state in CoolProp, its liquid is covered only up to "
                f"{self._HOTTEST_LIQUID * self.constants.Tc:.0f} K"
            )
        a, b, c = self.constants.density_curve
        return math.exp(a + b * tau ** (2 / 7) + c * tau)

    def _gas(self, T: float, P: float) -> float:
        ideal = P / (GAS_CONSTANT * T)
        excess = self.second_virial(T) * ideal
        if abs(excess) > self._MOST_NON_IDEAL or ideal > 0.4 * self.critical_density:
            raise ValueError(
                f"at {T:g} K and {P:g} Pa it is a dense gas, which needs an equation of state in CoolProp"
            )
        return ideal / (1 + excess)

    def heat_capacities(self, T: np.ndarray) -> list[float]:
        if self.constants.heat_capacity:
            return [self.constants.heat_capacity] * len(T)
        if not self.constants.heat_capacities:
            raise ValueError(
                f"the conductivity of {self.constants.name} needs its ideal-gas heat capacity: "
                "give heat_capacity to Fluid.define"
            )
        return list(np.interp(T, HEAT_CAPACITY_NODES, self.constants.heat_capacities))


def _virial_density(T: float, P: float, virial: float) -> float:
    ideal = P / (GAS_CONSTANT * T)
    return 2 * ideal / (1 + math.sqrt(1 + 4 * virial * ideal))


@lru_cache(maxsize=1024)
def eos_of(constants: Constants) -> EquationOfState:
    return CoolPropEquation(constants) if constants.coolprop else CorrelatedEquation(constants)
