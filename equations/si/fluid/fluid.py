"""A real fluid, by name."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TypedDict, Unpack

import numpy as np

from equations.si.call import Call, Outside
from equations.si.elementwise import Given, Shaped, Values
from equations.si.estimate import Estimate
from equations.si.fluid import binary, handbook, library, saved, slit
from equations.si.fluid.eos import EquationOfState, eos_of
from equations.si.fluid.library import Entry
from equations.si.fluid.model import Model
from equations.si.fluid.properties import DIFFUSION, PROPERTIES
from equations.si.fluid.reference import Answer
from equations.si.fluid.regression import Rows
from equations.si.fluid.state import PHASES, State, locate, phase_of
from equations.si.molecule import is_same_molecule, molar_mass
from equations.si.substances import Substance, find_substance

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
    """`phase` is "liquid", "gas" or "supercritical", or "" for a refused state.

    For binary diffusion, `solvent` is the name and CAS number of the other substance.
    """

    phase: Shaped = ""
    solvent: str = ""

    def __str__(self) -> str:
        return Estimate.__str__(self) + (f", {self.phase or self.reason}" if type(self.phase) is str else "")


class Fluid:
    """A pure fluid, or air, by name, abbreviation, formula or CAS number. Inputs and results are in SI units.

    A state is `T` with one of `P`, `mass_density`, `molar_density` and `saturated` ("liquid" or "vapor").
    Each may be a number, list, array or Series. A state that is solid, has two phases or lies beyond
    the models raises DomainError, or with `outside="nan"` gives NaN and a `reason`.
    `method` picks a route (see docs/fluids.md), and `level` is that of the band. `label` is the name with
    the CAS number, and `measured` names the properties that `fit` was given.

    >>> d = Fluid("n-hexane").diffusion(T=298.15, P=101325)
    >>> d.low < 4.18e-9 < d.high, d.phase
    (True, 'liquid')
    """

    def __init__(self, name: str) -> None:
        self._begin(library.entry_of(find_substance(name)), {})

    def _begin(self, entry: Entry, measurements: dict[str, Rows]) -> None:
        self._entry, self._measurements = entry, measurements
        self.constants = constants = entry.constants
        self.name, self.cas, self.molar_mass = constants.name, constants.cas, constants.molar_mass
        self.label = str(Substance(self.name, self.cas))
        self.measured = tuple(measurements)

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
            name=self.name,
            cas=self.cas,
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
        answer = Answer(*binary.binary_diffusion(call, first, second), binary.METHOD)
        return self._estimate(call, "binary_diffusion", DIFFUSION.unit, 0, answer, other.label)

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
        choices = [self._entry.choose(name, method) for name in quantities]
        references = [choice.model.quantity for choice in choices if choice.trust]
        state, readings = locate(call, eos, place.get("saturated"), references)
        phase, found = phase_of(eos, state), []
        for name, choice in zip(quantities, choices, strict=True):
            own = call.branch() if len(choices) > 1 else call
            answer = choice.answer(own, eos, state, readings.pop(0) if choice.trust else None)
            if "width" in call.values:
                ratio, spread = slit.slit_factor(own, self.constants, state, choice.model)
                answer = Answer(
                    answer.value * ratio, np.hypot(answer.spread, spread), answer.method + slit.METHOD
                )
            found.append(self._estimate(own, name, PROPERTIES[name].unit, phase, answer))
        return found

    def _estimate(
        self, call: Call, name: str, unit: str, phase: Values, answer: Answer, solvent: str = ""
    ) -> FluidEstimate:
        reason, factor = call.reasons(), math.e ** (call.kept(answer.spread) * call.stretch)
        band = call.banded(name, answer.value, answer.value / factor, answer.value * factor)
        phase = call.labelled(phase, PHASES, "phase")
        return FluidEstimate(
            *band, unit, answer.method, call.level, reason, self.name, self.cas, phase, solvent
        )

    def model(self, quantity: str, method: str = "mie") -> Model:
        """The Mie model of "diffusion", "viscosity" or "thermal_conductivity", with its `parameters`."""
        if (choice := self._entry.choose(quantity, method)).trust:
            raise ValueError(f"method {method!r} gives CoolProp's correlation, which has no Mie parameters")
        return choice.model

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
        return self._fitted(self._entry.base or self._entry, self._measurements | measured)

    @classmethod
    def _fitted(cls, base: Entry, measurements: dict[str, Rows]) -> "Fluid":
        """Every fit starts from what the project ships, so that it does not depend on earlier fits."""
        models, eos = {}, eos_of(base.constants)
        for quantity, rows in measurements.items():
            start = base.choose(quantity, "mie").model
            base.routes.check_plausible(start, rows)
            models[quantity] = base.routes.fitted(start, [rows], "of your measurements")
            call = Call(f"the fit of {base.constants.name} fails", {"T": rows.T})
            models[quantity].evaluate(call, eos, State.of(eos, rows.T, rows.P, rows.density))
            call.reasons()
        return cls._of(Entry(base.constants, models, base=base), measurements)

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write the constants, fits and measurements as JSON.

        Without `overwrite`, a file is replaced only if it holds this fluid, and no property that this lacks.
        """
        models = {quantity: self._entry.models[quantity] for quantity in self.measured}
        saved.write(Path(path), saved.Saved(self.constants, self._measurements, models), overwrite)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Fluid":
        """A saved fluid. If the equations or its constants have changed since, it is fitted again."""
        constants, measurements, models = saved.read(Path(path))
        base = library.entry_like(constants, as_saved=models is not None)
        if models is None or base.constants != constants:
            return cls._fitted(base, dict(measurements))
        return cls._of(Entry(constants, models, base=base), dict(measurements))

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
        smiles: str = "",
    ) -> "Fluid":
        """A fluid that no database has. `liquid_density` is a pair: a temperature, and kg/m³ there.

        The conductivity needs the ideal gas's `heat_capacity` in J/(mol·K). The `dipole` is in debye.
        A `smiles` string gives a much better viscosity, and sets the three counts of bonds and rings.
        """
        mass = molar_mass(formula)
        if smiles and not is_same_molecule(formula, smiles):
            raise ValueError(f"smiles = {smiles!r:.60} does not have the formula {formula}")
        if not all(0 < x < math.inf for x in (Tc, Pc, *(liquid_density or ()))):
            raise ValueError("Tc, Pc and liquid_density must be finite and above 0")
        if liquid_density and liquid_density[0] >= Tc:
            raise ValueError(f"liquid_density is (T, kg/m³), with T below Tc; got {liquid_density}")
        counts = {"rings": rings, "double_bonds": double_bonds, "hydrogen_bonds": hydrogen_bonds}
        constants = handbook.liquid_constants(
            Substance(name, ""),
            mass,
            Tc=float(Tc),
            Pc=float(Pc),
            omega=float(omega),
            melting_T=float(melting_T),
            densities=[(liquid_density[0], liquid_density[1] / mass)] if liquid_density else [],
            dipole=dipole,
            heat_capacity=heat_capacity,
            **counts | handbook.describe(formula, smiles),
        )
        return cls._of(Entry(constants), {})
