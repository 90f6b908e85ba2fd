"""A real fluid, by name."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np

from equations.si.elementwise import element
from equations.si.fluid import binary, handbook, library, mapping, saved, slit
from equations.si.fluid.library import Entry
from equations.si.fluid.model import Model
from equations.si.fluid.query import Query
from equations.si.fluid.regression import Rows
from equations.si.fluid.results import FluidEstimate, State
from equations.si.fluid.routes import Routes
from equations.si.fluid.states import States, states_of

METHODS = ("auto", "reference", "mie", "fitted", "correlated", "predicted")
Outside = Literal["raise", "nan"]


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
        self.constants = entry.constants
        self.name, self.cas, self.molar_mass = (
            entry.constants.name,
            entry.constants.cas,
            entry.constants.molar_mass,
        )

    @classmethod
    def _of(cls, entry: Entry, measurements: dict[str, Rows]) -> "Fluid":
        fluid = cls.__new__(cls)
        fluid._begin(entry, measurements)
        return fluid

    def __repr__(self) -> str:
        return f"Fluid({self.name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of, (self._entry, self._measurements)

    @staticmethod
    def names(*, fitted: bool = False) -> list[str]:
        """The fluids that come with parameters, or only those fitted to measured diffusion."""
        return library.names(fitted)

    @cached_property
    def _states(self) -> States:
        return states_of(self.constants)

    @cached_property
    def _routes(self) -> Routes:
        return Routes(self._states, library.calibration())

    def state(
        self,
        *,
        T: Any,
        P: Any = None,
        mass_density: Any = None,
        molar_density: Any = None,
        saturated: str | None = None,
        outside: Outside = "raise",
    ) -> State:
        """The pressure, density and phase that the other methods use."""
        query = self._query(T, P, mass_density, molar_density, outside)
        return query.answered(lambda: self._state(query, saturated))

    def _state(self, query: Query, saturated: str | None) -> State:
        query.locate(self._states, saturated)
        phase, reason = query.finish()
        found = {"T": query.T, "P": query.P, "molar_density": query.density}
        found["mass_density"] = query.density * self.molar_mass
        shaped = {name: query.shaped(values, name) for name, values in found.items()}
        return State(**shaped, phase=phase, reason=reason, method=f"density from {self._states.source}")

    def diffusion(
        self,
        *,
        T: Any,
        P: Any = None,
        mass_density: Any = None,
        molar_density: Any = None,
        saturated: str | None = None,
        width: Any = None,
        method: str = "auto",
        level: float = 0.95,
        outside: Outside = "raise",
    ) -> FluidEstimate:
        """The self-diffusion coefficient in m²/s; with `width`, that of a liquid along a slit."""
        query = self._query(T, P, mass_density, molar_density, outside, width)
        return self._estimates(["diffusion"], query, saturated, method, level)["diffusion"]

    def viscosity(
        self,
        *,
        T: Any,
        P: Any = None,
        mass_density: Any = None,
        molar_density: Any = None,
        saturated: str | None = None,
        method: str = "auto",
        level: float = 0.95,
        outside: Outside = "raise",
    ) -> FluidEstimate:
        """The dynamic viscosity in Pa·s."""
        query = self._query(T, P, mass_density, molar_density, outside)
        return self._estimates(["viscosity"], query, saturated, method, level)["viscosity"]

    def thermal_conductivity(
        self,
        *,
        T: Any,
        P: Any = None,
        mass_density: Any = None,
        molar_density: Any = None,
        saturated: str | None = None,
        method: str = "auto",
        level: float = 0.95,
        outside: Outside = "raise",
    ) -> FluidEstimate:
        """The thermal conductivity in W/(m·K)."""
        query = self._query(T, P, mass_density, molar_density, outside)
        return self._estimates(["thermal_conductivity"], query, saturated, method, level)[
            "thermal_conductivity"
        ]

    def transport(
        self,
        *quantities: str,
        T: Any,
        P: Any = None,
        mass_density: Any = None,
        molar_density: Any = None,
        saturated: str | None = None,
        method: str = "auto",
        level: float = 0.95,
        outside: Outside = "raise",
    ) -> dict[str, FluidEstimate]:
        """The results of the three methods above, or of those named, from one solution of each state."""
        query = self._query(T, P, mass_density, molar_density, outside)
        return self._estimates(quantities or list(mapping.EQUATIONS), query, saturated, method, level)

    def diffusion_in(
        self, other: "str | Fluid", *, T: Any, P: Any, level: float = 0.95, outside: Outside = "raise"
    ) -> FluidEstimate:
        """Binary diffusion in m²/s of this gas or vapor in another dilute gas, such as "air"."""
        other = other if isinstance(other, Fluid) else Fluid(other)
        query = Query(f"{self.name} in {other.name}", {"T": T, "P": P}, outside)
        first, second = ((fluid.constants, fluid.model("diffusion")) for fluid in (self, other))

        def estimate() -> FluidEstimate:
            value, spread = binary.binary_diffusion(query, first, second)
            return query.estimate(
                value, spread, "binary_diffusion", mapping.UNITS["diffusion"], binary.METHOD, level
            )

        return query.answered(estimate)

    def _query(self, T: Any, P: Any, mass: Any, molar: Any, outside: str, width: Any = None) -> Query:
        given = {"T": T}
        for name, value in (("P", P), ("mass_density", mass), ("molar_density", molar), ("width", width)):
            if value is not None:
                given[name] = value
        return Query(self.name, given, outside)

    def _estimates(
        self, quantities: Sequence[str], query: Query, saturated: str | None, method: str, level: float
    ) -> dict[str, FluidEstimate]:
        states, models = self._states, {name: self._choose(name, method) for name in quantities}
        references = [name for name, model in models.items() if model is None]

        def estimates() -> dict[str, FluidEstimate]:
            readings, found = iter(query.locate(states, saturated, references)), {}
            for name, model in models.items():
                own = query.branch()
                value, spread, text = (
                    self._by_model(model, own) if model else self._by_reference(name, next(readings), own)
                )
                found[name] = own.estimate(value, spread, name, mapping.UNITS[name], text, level)
            return found

        return query.answered(estimates)

    def _by_model(self, model: Model, query: Query) -> tuple[Any, Any, str]:
        value, spread = model.evaluate(query, self._states)
        text = f"{model.method}; density from {self._states.source}"
        if "width" not in query.values:
            return value, spread, text
        ratio, own = slit.slit_factor(query, self.constants, model)
        return value * ratio, np.hypot(spread, own), text + slit.METHOD

    def _by_reference(self, quantity: str, value: Any, query: Query) -> tuple[Any, Any, str]:
        query.refuse(
            value != value,
            lambda i: (
                f"CoolProp's correlation fails at {element(query.T, i):g} K and {element(query.P, i):g} Pa; "
                "try the method mie"
            ),
        )
        states, pooled = self._states, library.calibration().errors[f"{quantity} reference"]
        share = mapping.dense_share(self.constants, query.density)
        spread = self._entry.reference_errors.get(quantity, pooled).by_zone(share)
        spread = pooled.widened(spread, share, 0.0, mapping.positive(query.P - states.trusted_pressure) / 1e8)
        return value, spread, f"reference: CoolProp's correlation ({states.reference(quantity)})"

    def model(self, quantity: str, method: str = "mie") -> Model:
        """The Mie model of "diffusion", "viscosity" or "thermal_conductivity", with its `parameters`."""
        if (model := self._choose(quantity, method)) is None:
            raise ValueError(f"method {method!r} gives CoolProp's correlation, which has no Mie parameters")
        return model

    def _choose(self, quantity: str, method: str) -> Model | None:
        """The model that `method` asks for, or None for the reference correlation."""
        if quantity not in mapping.EQUATIONS:
            raise ValueError(f"the quantity must be one of {', '.join(mapping.EQUATIONS)}, not {quantity!r}")
        if method not in METHODS:
            raise ValueError(f"method must be one of {', '.join(map(repr, METHODS))}, not {method!r}")
        if (quantity, method) not in (chosen := self._entry.chosen):
            chosen[quantity, method] = self._build(quantity, method)
        return chosen[quantity, method]

    def _build(self, quantity: str, method: str) -> Model | None:
        own = self._entry.models.get(quantity)
        if own and method in ("auto", "mie", own.route) and method != "predicted":
            return own
        if method in ("auto", "reference") and self._states.reference(quantity):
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
        T: Any,
        P: Any = None,
        mass_density: Any = None,
        molar_density: Any = None,
        saturated: str | None = None,
        diffusion: Any = None,
        viscosity: Any = None,
        thermal_conductivity: Any = None,
    ) -> "Fluid":
        """A new fluid whose σ, ε and λr, for each quantity given, are fitted to these measurements.

        They replace any earlier measurements of that quantity. One is enough to set the level.
        """
        given = dict(zip(mapping.EQUATIONS, (diffusion, viscosity, thermal_conductivity), strict=True))
        place = {"T": T, "P": P, "mass_density": mass_density, "molar_density": molar_density}
        measured = {}
        for quantity, values in given.items():
            if values is not None:
                query = Query(
                    self.name, {k: x for k, x in place.items() if x is not None} | {quantity: values}, "raise"
                )
                if not 0 < np.size(query.T) <= saved.MAX_ROWS:
                    raise ValueError(
                        f"a fit takes 1 to {saved.MAX_ROWS:,} measurements, not {np.size(query.T):,}"
                    )
                query.locate(self._states, saturated)
                query.finish()
                measured[quantity] = Rows(
                    *np.atleast_1d(query.T, query.P, query.density, query.values[quantity])
                )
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
            query = Query(f"the fit of {self.name} fails", {"T": rows.T}, "raise")
            query.P, query.density, query.phase = rows.P, rows.density, 0
            models[quantity].evaluate(query, self._states)
            query.finish()
        return fluid

    def save(self, path: str | PathLike[str]) -> None:
        """Write the constants, parameters and measurements as JSON. Only a saved fluid is overwritten."""
        saved.write(Path(path), self._entry, self._measurements)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Fluid":
        """A saved fluid. If the equations have changed since, it is fitted again to its measurements."""
        entry, measurements, current = saved.read(Path(path))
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
