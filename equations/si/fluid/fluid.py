"""A real fluid, by name."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TypedDict, Unpack

import numpy as np

from equations.si.call import Call, Outside
from equations.si.elementwise import Given, Shaped, Values, element
from equations.si.estimate import Estimate
from equations.si.fluid import binary, handbook, library, mapping, saved, slit
from equations.si.fluid.eos import EquationOfState, eos_of
from equations.si.fluid.library import Entry
from equations.si.fluid.model import Model
from equations.si.fluid.properties import DIFFUSION, PROPERTIES
from equations.si.fluid.regression import Rows
from equations.si.fluid.routes import Routes
from equations.si.fluid.state import PHASES, State, locate, phase_of

METHODS = ("auto", "reference", "mie", "fitted", "correlated", "predicted")
_PLACES = "P, mass_density, molar_density and saturated"


class Place(TypedDict, total=False):
    """What fixes a state beside T: one of these."""

    P: Given
    mass_density: Given
    molar_density: Given
    saturated: str | None


class Options(Place, total=False):
    method: str
    level: float
    outside: Outside


@dataclass(frozen=True, slots=True)
class FluidEstimate(Estimate):
    """`phase` is "liquid", "gas" or "supercritical", or "" for a refused state."""

    phase: Shaped = ""

    def __str__(self) -> str:
        return Estimate.__str__(self) + (f", {self.phase or self.reason}" if type(self.phase) is str else "")


class Fluid:
    """A pure fluid, or air, by name, alias, formula or CAS number. Inputs and results are in SI units.

    A state is `T` with one of `P`, `mass_density`, `molar_density` and `saturated` ("liquid" or "vapor").
    Each may be a number, list, array or Series. A state that is solid, has two phases or lies beyond
    the models raises DomainError, or with `outside="nan"` gives NaN and a `reason`.
    `method` picks a route (see docs/fluids.md), and `level` is that of the band.

    >>> d = Fluid("n-hexane").diffusion(T=298.15, P=101325)
    >>> d.low < 4.18e-9 < d.high, d.phase
    (True, 'liquid')
    """

    def __init__(self, name: str) -> None:
        self._begin(library.find_entry(name), {})

    def _begin(self, entry: Entry, measurements: dict[str, Rows]) -> None:
        self._entry, self._measurements = entry, measurements
        self.constants = constants = entry.constants
        self.name, self.cas, self.molar_mass = constants.name, constants.cas, constants.molar_mass

    @classmethod
    def _of(cls, entry: Entry, measurements: dict[str, Rows]) -> "Fluid":
        fluid = cls.__new__(cls)
        fluid._begin(entry, measurements)
        return fluid

    def __repr__(self) -> str:
        return f"Fluid({self.name!r})"

    def __reduce__(self) -> tuple[Callable[..., "Fluid"], tuple[Entry, dict[str, Rows]]]:
        return self._of, (self._entry, self._measurements)

    @staticmethod
    def names(*, fitted: bool = False) -> list[str]:
        """The fluids that come with parameters, or only those fitted to measured diffusion."""
        return library.names(fitted)

    @cached_property
    def _eos(self) -> EquationOfState:
        return eos_of(self.constants)

    @cached_property
    def _routes(self) -> Routes:
        return Routes(self._eos, library.calibration())

    def state(self, *, T: Given, outside: Outside = "raise", **place: Unpack[Place]) -> State:
        """The pressure, density and phase that the other methods use."""
        call, eos = self._call({"T": T}, place, outside), self._eos
        state = locate(call, eos, place.get("saturated"))[0]
        numbers = ("T", "P", "molar_density", "mass_density")
        return State(
            reason=call.reasons(),
            **{name: call.shaped(getattr(state, name), name) for name in numbers},
            composition=dict(state.composition),
            phase=call.labelled(phase_of(eos, state), PHASES, "phase"),
            method=f"density from {eos.source}",
        )

    def diffusion(self, *, T: Given, width: Given = None, **options: Unpack[Options]) -> FluidEstimate:
        """The self-diffusion coefficient in m²/s; with `width`, that of a liquid along a slit."""
        given = {"T": T} if width is None else {"T": T, "width": width}
        return self._estimates(("diffusion",), given, **options)[0]

    def viscosity(self, *, T: Given, **options: Unpack[Options]) -> FluidEstimate:
        """The dynamic viscosity in Pa·s."""
        return self._estimates(("viscosity",), {"T": T}, **options)[0]

    def thermal_conductivity(self, *, T: Given, **options: Unpack[Options]) -> FluidEstimate:
        """The thermal conductivity in W/(m·K)."""
        return self._estimates(("thermal_conductivity",), {"T": T}, **options)[0]

    def transport(self, *quantities: str, T: Given, **options: Unpack[Options]) -> dict[str, FluidEstimate]:
        """The results of the three methods above, or of those named, from one solution of each state."""
        quantities = quantities or tuple(PROPERTIES)
        return dict(zip(quantities, self._estimates(quantities, {"T": T}, **options), strict=True))

    @np.errstate(all="ignore")
    def diffusion_in(
        self, other: "str | Fluid", *, T: Given, P: Given, level: float = 0.95, outside: Outside = "raise"
    ) -> FluidEstimate:
        """Binary diffusion in m²/s of this gas or vapor in another dilute gas, such as "air"."""
        other = other if isinstance(other, Fluid) else Fluid(other)
        call = Call(f"{self.name} in {other.name}", {"T": T, "P": P}, outside, level)
        first, second = ((fluid.constants, fluid.model("diffusion")) for fluid in (self, other))
        answer = *binary.binary_diffusion(call, first, second), binary.METHOD
        return self._estimate(call, "binary_diffusion", DIFFUSION.unit, 0, *answer)

    def _call(self, given: dict[str, Given], place: Place, outside: Outside, level: float = 0.95) -> Call:
        for name, x in place.items():
            if name not in Place.__optional_keys__:
                raise TypeError(f"unknown keyword {name!r}; a state is T with one of {_PLACES}")
            if x is not None and name != "saturated":
                given[name] = x
        return Call(self.name, given, outside, level)

    @np.errstate(all="ignore")  # Refused states travel on as NaN.
    def _estimates(
        self,
        quantities: tuple[str, ...],
        given: dict[str, Given],
        method: str = "auto",
        level: float = 0.95,
        outside: Outside = "raise",
        **place: Unpack[Place],
    ) -> list[FluidEstimate]:
        call, eos = self._call(given, place, outside, level), self._eos
        models = [self._choose(name, method) for name in quantities]
        references = [name for name, model in zip(quantities, models, strict=True) if model is None]
        state, readings = locate(call, eos, place.get("saturated"), references)
        phase, found = phase_of(eos, state), []
        for name, model in zip(quantities, models, strict=True):
            own = call.branch() if len(models) > 1 else call
            if model:
                answer = self._by_model(own, state, model)
            else:
                answer = self._by_reference(own, state, name, readings.pop(0))
            found.append(self._estimate(own, name, PROPERTIES[name].unit, phase, *answer))
        return found

    def _estimate(
        self, call: Call, name: str, unit: str, phase: Values, value: Values, spread: Values, method: str
    ) -> FluidEstimate:
        """The answer, whose 95 % band reaches `spread` either way in the logarithm."""
        reason, factor = call.reasons(), math.e ** (call.kept(spread) * call.stretch)
        band = call.banded(name, value, value / factor, value * factor)
        return FluidEstimate(*band, unit, method, call.level, reason, call.labelled(phase, PHASES, "phase"))

    def _by_model(self, call: Call, state: State, model: Model) -> tuple[Values, Values, str]:
        value, spread = model.evaluate(call, self._eos, state)
        text = f"{model.method}; density from {self._eos.source}"
        if "width" not in call.values:
            return value, spread, text
        ratio, own = slit.slit_factor(call, self.constants, state, model)
        return value * ratio, np.hypot(spread, own), text + slit.METHOD

    def _by_reference(self, call: Call, state: State, name: str, value: Values) -> tuple[Values, Values, str]:
        call.refuse(
            value != value,
            lambda i: (
                f"CoolProp's correlation fails at {element(state.T, i):g} K and {element(state.P, i):g} Pa; "
                "try the method mie"
            ),
        )
        eos, pooled = self._eos, library.calibration().errors[f"{name} reference"]
        share = mapping.dense_share(self.constants, state.molar_density)
        spread = self._entry.reference_errors.get(name, pooled).by_zone(share)
        spread = pooled.widened(spread, share, 0.0, mapping.positive(state.P - eos.trusted_pressure) / 1e8)
        return value, spread, f"reference: CoolProp's correlation ({eos.reference(name)})"

    def model(self, quantity: str, method: str = "mie") -> Model:
        """The Mie model of "diffusion", "viscosity" or "thermal_conductivity", with its `parameters`."""
        if (model := self._choose(quantity, method)) is None:
            raise ValueError(f"method {method!r} gives CoolProp's correlation, which has no Mie parameters")
        return model

    def _choose(self, quantity: str, method: str) -> Model | None:
        """The model that `method` asks for, or None for the reference correlation."""
        if quantity not in PROPERTIES:
            raise ValueError(f"the quantity must be one of {', '.join(PROPERTIES)}, not {quantity!r}")
        if method not in METHODS:
            raise ValueError(f"method must be one of {', '.join(map(repr, METHODS))}, not {method!r}")
        if (quantity, method) not in (chosen := self._entry.chosen):
            chosen[quantity, method] = self._build(quantity, method)
        return chosen[quantity, method]

    def _build(self, quantity: str, method: str) -> Model | None:
        own = self._entry.models.get(quantity)
        if own and method in ("auto", "mie", own.route) and method != "predicted":
            return own
        if method in ("auto", "reference") and self._eos.reference(quantity):
            return None
        if method == "predicted":
            return self._routes.predicted(quantity)
        if method == "auto":
            return self._choose(quantity, "mie")
        if method in ("mie", "correlated") and (model := self._routes.correlated(quantity)):
            return model
        if method == "mie":
            return self._routes.predicted(quantity)
        raise ValueError(f"{self.name} has no {method} {quantity.replace('_', ' ')}; leave out the method")

    def fit(
        self,
        *,
        T: Given,
        diffusion: Given = None,
        viscosity: Given = None,
        thermal_conductivity: Given = None,
        **place: Unpack[Place],
    ) -> "Fluid":
        """A new fluid whose σ, ε and λr, for each quantity given, are fitted to these measurements.

        They replace any earlier measurements of that quantity. One is enough to set the level.
        """
        given = dict(zip(PROPERTIES, (diffusion, viscosity, thermal_conductivity), strict=True))
        measured = {}
        for quantity, values in given.items():
            if values is not None:
                call = self._call({"T": T, quantity: values}, place, "raise")
                if not 0 < call.size <= saved.MAX_ROWS:
                    raise ValueError(f"a fit takes 1 to {saved.MAX_ROWS:,} measurements, not {call.size:,}")
                state = locate(call, self._eos, place.get("saturated"))[0]
                call.reasons()
                columns = state.T, state.P, state.molar_density, call.kept(call.values[quantity])
                measured[quantity] = Rows(*np.atleast_1d(*columns))
        if not measured:
            raise TypeError("give measurements as diffusion=, viscosity= or thermal_conductivity=")
        return self._refitted(self._measurements | measured)

    def _refitted(self, measurements: dict[str, Rows]) -> "Fluid":
        """Every fit starts from what the project ships, so that it does not depend on earlier fits."""
        shipped = library.shipped_entry(self.constants)
        plain, models = self._of(shipped, {}), dict(shipped.models)
        for quantity, rows in measurements.items():
            base = plain.model(quantity)
            self._routes.check_plausible(base, rows)
            models[quantity] = self._routes.fitted(base, rows, "of your measurements")
        fluid = self._of(replace(shipped, models=models), measurements)
        for quantity, rows in measurements.items():
            call = Call(f"the fit of {self.name} fails", {"T": rows.T})
            models[quantity].evaluate(call, self._eos, State.of(self._eos, rows.T, rows.P, rows.density))
            call.reasons()
        return fluid

    def save(self, path: str | PathLike[str]) -> None:
        """Write the constants, parameters and measurements as JSON. Only a saved fluid is overwritten."""
        saved.write(Path(path), self._entry, self._measurements)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Fluid":
        """A saved fluid. If the equations have changed since, it is fitted again to its measurements."""
        entry, measurements, current = saved.FORMAT.read(Path(path), saved.parse)
        fluid = cls._of(entry, measurements)
        return fluid if current else fluid._refitted(measurements)

    @classmethod
    def define(
        cls,
        name: str,
        *,
        formula: str,
        Tc: float,
        Pc: float,
        omega: float,
        melting_T: float,
        liquid_density: tuple[float, float] | None = None,
        heat_capacity: float = 0.0,
        hydrogen_bonds: int = 0,
        rings: int = 0,
        double_bonds: int = 0,
        dipole: float = 0.0,
    ) -> "Fluid":
        """A fluid that no database has. `liquid_density` is a pair: a temperature, and kg/m³ there.

        The conductivity needs the ideal gas's `heat_capacity` in J/(mol·K). The `dipole` is in debye.
        """
        molar_mass, atoms = handbook.weigh(formula)
        if not all(0 < x < math.inf for x in (Tc, Pc, *(liquid_density or ()))):
            raise ValueError("Tc, Pc and liquid_density must be finite and above 0")
        if liquid_density and liquid_density[0] >= Tc:
            raise ValueError(f"liquid_density is (T, kg/m³), with T below Tc; got {liquid_density}")
        constants = handbook.liquid_constants(
            *(name, "", molar_mass, float(Tc), float(Pc), float(omega), float(melting_T)),
            [(liquid_density[0], liquid_density[1] / molar_mass)] if liquid_density else [],
            **atoms,
            double_bonds=double_bonds,
            rings=rings,
            hydrogen_bonds=hydrogen_bonds,
            dipole=dipole,
            heat_capacity=heat_capacity,
        )
        return cls._of(Entry(constants), {})
