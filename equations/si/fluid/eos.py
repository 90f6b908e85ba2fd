"""A fluid's equation of state, one state at a time. A state that it cannot give raises ValueError."""

import math
import threading
from abc import ABC, abstractmethod
from functools import cached_property, lru_cache

import numpy as np

from equations.si.elementwise import Values
from equations.si.fluid.constants import GAS_CONSTANT, Constants
from equations.si.fluid.handbook import curve_of
from equations.si.fluid.properties import CORRELATED, PROPERTIES

# A measured or rounded density may fall this far inside the two-phase region and still mean one phase.
_SATURATION_SLACK = 0.01


class EquationOfState(ABC):
    """`at_pressure`, `at_density` and `saturated` return the pressure and the molar density."""

    source: str
    coldest: float
    hottest: float
    max_pressure: float
    trusted_pressure = math.inf
    critical_density: float

    def __init__(self, constants: Constants) -> None:
        self.constants, self.molar_mass = constants, constants.molar_mass
        self.composition = {constants.name: 1.0}

    @abstractmethod
    def at_pressure(self, T: float, P: float) -> tuple[float, float]: ...

    @abstractmethod
    def at_density(self, T: float, density: float) -> tuple[float, float]: ...

    @abstractmethod
    def saturated(self, T: float, quality: float) -> tuple[float, float]: ...

    @abstractmethod
    def _heat_capacities(self, T: np.ndarray) -> list[float]: ...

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
        T = np.geomspace(self.coldest, self.hottest, 80)
        return T, np.maximum(np.array(self._heat_capacities(T)) / GAS_CONSTANT - 2.5, 0)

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
        self._two_phase = CoolProp.iphase_twophase
        self._stiffness = CoolProp.iP, CoolProp.iDmolar, CoolProp.iT
        state = self._own.state
        self.source = "CoolProp"
        self._references = {
            name: str(state.fluid_param_string(f"BibTeX-{PROPERTIES[name].coolprop.upper()}"))
            for name in CORRELATED
        }
        self.coldest, self.trusted_pressure = state.Tmin(), state.pmax()
        # The equations of state are made to extrapolate, and many stop at states that users go beyond.
        self.hottest = max(1.5 * state.Tmax(), min(1000.0, 8 * constants.Tc))
        self.max_pressure = max(state.pmax(), 3e8)
        self.critical_density = state.rhomolar_critical()
        self._dense, self._hot = 2.5 * self.critical_density, 0.9 * constants.Tc
        self._melting_line = self._tabulate_melting() if state.has_melting_line() else None

    def at_pressure(self, T: float, P: float) -> tuple[float, float]:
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
        state = self._own.state
        state.update(self._DT, density, max(T, self.coldest))
        if state.phase() == self._two_phase:
            return self._between_phases(T, density)
        return state.p(), density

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
        except ValueError:  # Its corresponding-states models do not always converge.
            return math.nan
        return value if 0 < value < math.inf else math.nan

    def _heat_capacities(self, T: np.ndarray) -> list[float]:
        capacities = []
        for temperature in T.tolist():
            self.at_density(temperature, 1e-12)
            capacities.append(self._own.state.cp0molar())
        return capacities


class CorrelatedEquation(EquationOfState):
    """A density curve with COSTALD's compression for the liquid, and a second virial for the gas."""

    _HOTTEST_LIQUID = 0.93
    _MOST_NON_IDEAL = 0.25

    def __init__(self, constants: Constants) -> None:
        from chemicals import BVirial_Abbott, COSTALD_compressed, Lee_Kesler

        super().__init__(constants)
        self._virial, self._compressed, self._vapor_pressure = BVirial_Abbott, COSTALD_compressed, Lee_Kesler
        self._critical = constants.Tc, constants.Pc, constants.omega
        self.source = "a correlation" if constants.density_measured else "an estimate"
        self.coldest, self.hottest, self.max_pressure = constants.melting_T, 3 * constants.Tc, 1e8
        self.critical_density = math.exp(constants.density_curve[0])

    def at_pressure(self, T: float, P: float) -> tuple[float, float]:
        if self.constants.Tc > T and (boiling := self._vapor_pressure(T, *self._critical)) <= P:
            # COSTALD's constants were fitted to acentric factors up to about 0.7.
            Tc, Pc, omega = self._critical
            return P, 1 / self._compressed(T, P, boiling, Tc, Pc, min(omega, 1.0), 1 / self._liquid(T))
        return P, self._gas(T, P)

    def at_density(self, T: float, density: float) -> tuple[float, float]:
        from scipy.optimize import brentq

        subcritical = self.constants.Tc > T
        if density < self.critical_density:
            P = density * GAS_CONSTANT * T / max(1 - self._virial(T, *self._critical) * density, 1e-3)
            if subcritical and self._vapor_pressure(T, *self._critical) < P:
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
        P = self._vapor_pressure(min(T, self.constants.Tc), *self._critical)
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
        excess = self._virial(T, *self._critical) * ideal
        if abs(excess) > self._MOST_NON_IDEAL or ideal > 0.4 * self.critical_density:
            raise ValueError(
                f"at {T:g} K and {P:g} Pa it is a dense gas, which needs an equation of state in CoolProp"
            )
        return ideal / (1 + excess)

    def _heat_capacities(self, T: np.ndarray) -> list[float]:
        if self.constants.heat_capacity:
            return [self.constants.heat_capacity] * len(T)
        if (curve := curve_of("heat capacity", self.constants)) is None:
            raise ValueError(
                f"the conductivity of {self.constants.name} needs its ideal-gas heat capacity, which thermo "
                "lacks: give heat_capacity to Fluid.define"
            )
        return [curve.at(x) for x in np.clip(T, curve.coldest, curve.hottest)]


@lru_cache(maxsize=1024)
def eos_of(constants: Constants) -> EquationOfState:
    return CoolPropEquation(constants) if constants.coolprop else CorrelatedEquation(constants)
