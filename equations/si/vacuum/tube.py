"""Gas flow through circular tubes in SI units, from molecular to laminar and choked flow.

Every method takes keywords only: `gas` by name, `T` in K, pressures in Pa, throughput in Pa·m³/s at T,
mass flow in kg/s, and conductances and pumping speeds in m³/s. Numbers, arrays and Series broadcast.
A state that the model does not cover raises DomainError, or gives NaN with outside="nan".
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from equations.si.elementwise import element, larger, where
from equations.si.estimate import Estimate
from equations.si.inputs import si_batch
from equations.si.vacuum.conductance import Series, Shape
from equations.si.vacuum.tube_problem import Problem

ROOM_TEMPERATURE = 293.15
MOLECULAR_KNUDSEN = 0.5
VISCOUS_KNUDSEN = 0.01

_REGIMES = np.array(["viscous", "transitional", "molecular"], dtype=object)
_LN_RADII = (np.log(1e-9), np.log(50.0))
_LN_DROPS = (np.log(1e-25), np.log(1e8))
_LN_RATIOS = (-40.0, 40.0)

Refusal = Literal["raise", "nan"]


@dataclass(frozen=True, slots=True)
class Flow:
    """The flow from end 1 to end 2; `mass_flow` and `throughput` are negative where it runs the other way.

    In a line of tubes, `knudsen` and `regime` are those of the tube that resists most, `reynolds` is the
    highest, and `joint_pressures` lists the pressure at each change of diameter.
    """

    mass_flow: Estimate
    throughput: Estimate
    conductance: Estimate
    knudsen: Any
    reynolds: Any
    regime: Any
    joint_pressures: tuple[Any, ...]


class Line:
    """Tubes joined end to end, from end 1 to end 2. `tube + tube` makes one too."""

    def __init__(self, tubes: Iterable["Line"]) -> None:
        self.shapes: list[Shape] = []
        for tube in tubes:
            if not isinstance(tube, Line):
                raise TypeError(f"a line is made of tubes, not of {tube!r:.60}")
            for length, radius in tube.shapes:
                # Two tubes of one bore are one tube, for which the kinetic data needs no joint.
                if self.shapes and np.allclose(self.shapes[-1].radius, radius, rtol=1e-9, atol=0):
                    length = np.add(length, self.shapes.pop().length)
                self.shapes.append(Shape(length, radius))
        if not self.shapes:
            raise ValueError("a line needs at least one tube")

    def __add__(self, other: "Line") -> "Line":
        return Line([self, other])

    def __repr__(self) -> str:
        return " + ".join(f"Tube(length={length}, radius={radius})" for length, radius in self.shapes)

    @np.errstate(all="ignore")
    def flow(
        self,
        *,
        gas: str,
        P1: Any,
        P2: Any,
        T: Any = ROOM_TEMPERATURE,
        level: float = 0.95,
        outside: Refusal = "raise",
    ) -> Flow:
        """The flow between the pressures in the vessels at the two ends. Either may be the higher, or 0."""
        problem = Problem(self.shapes, gas, {"P1": P1, "P2": P2, "T": T}, level, outside)
        P1, P2 = problem.values["P1"], problem.values["P2"]
        series = problem.series(P1, P2)
        problem.check(series)
        conductances = [series.conductance * factor for factor in (1.0, *problem.factors(series))]
        drop, density = P1 - P2, 2 / problem.state.speed**2
        knudsen, reynolds, resistance = series.passages[0].knudsen, series.passages[0].reynolds, 0.0
        for passage, own in zip(series.passages, series.resistances, strict=True):
            knudsen = where(own > resistance, passage.knudsen, knudsen)
            reynolds, resistance = larger(reynolds, passage.reynolds), larger(resistance, own)
        regime = _REGIMES[1 * (knudsen >= VISCOUS_KNUDSEN) + (knudsen > MOLECULAR_KNUDSEN)]
        return Flow(
            mass_flow=problem.estimate("mass_flow", "kg/s", *(c * (drop * density) for c in conductances)),
            throughput=problem.estimate("throughput", "Pa·m³/s", *(c * drop for c in conductances)),
            conductance=problem.estimate("conductance", "m³/s", *conductances),
            knudsen=problem.shaped(knudsen, "knudsen"),
            reynolds=problem.shaped(reynolds, "reynolds"),
            regime=problem.shaped(regime, "regime", missing="refused"),
            joint_pressures=tuple(problem.shaped(P, "pressure") for P in series.pressures[1:-1]),
        )

    @np.errstate(all="ignore")
    def upstream_pressure(
        self,
        *,
        gas: str,
        P2: Any,
        throughput: Any = None,
        mass_flow: Any = None,
        T: Any = ROOM_TEMPERATURE,
        level: float = 0.95,
        outside: Refusal = "raise",
    ) -> Estimate:
        """The pressure P1 that drives this throughput or mass flow to P2."""
        given = _one_of(throughput=throughput, mass_flow=mass_flow)
        problem = Problem(self.shapes, gas, {"P2": P2, "T": T, **given}, level, outside)
        P2, flow = problem.values["P2"], problem.throughput()

        def trial(ln_drop: Any) -> tuple[Series, Any]:
            return problem.series(P2 + np.exp(ln_drop), P2), flow / np.exp(ln_drop)

        roots = problem.solve(trial, _LN_DROPS, lambda _: "no upstream pressure gives this flow")
        return problem.estimate("P1", "Pa", *(P2 + np.exp(x) for x in roots))

    @np.errstate(all="ignore")
    def downstream_pressure(
        self,
        *,
        gas: str,
        P1: Any,
        throughput: Any = None,
        mass_flow: Any = None,
        T: Any = ROOM_TEMPERATURE,
        level: float = 0.95,
        outside: Refusal = "raise",
    ) -> Estimate:
        """The pressure P2 that draws this flow from P1. Near choking the band reaches down to 0."""
        given = _one_of(throughput=throughput, mass_flow=mass_flow)
        problem = Problem(self.shapes, gas, {"P1": P1, "T": T, **given}, level, outside)
        P1, flow = problem.values["P1"], problem.throughput()

        def unreachable(i: int) -> str:
            most = element(P1 * problem.series(P1, 0 * P1).conductance, i)
            return (
                f"from P1 = {element(P1, i):.4g} Pa at most {most:.4g} Pa·m³/s can flow, even into a perfect "
                f"vacuum; the flow asked for is {element(flow, i):.4g} Pa·m³/s"
            )

        problem.refuse(P1 == 0, unreachable)
        roots = problem.solve(
            lambda x: (problem.series(P1, P1 * _share(-x)), flow / (P1 * _share(x))), _LN_RATIOS, unreachable
        )
        return problem.estimate("P2", "Pa", *(P1 * _share(-x) for x in roots))

    @np.errstate(all="ignore")
    def effective_speed(
        self,
        *,
        gas: str,
        pump_speed: Any,
        P1: Any,
        T: Any = ROOM_TEMPERATURE,
        level: float = 0.95,
        outside: Refusal = "raise",
    ) -> Estimate:
        """The pumping speed left at a chamber at P1, when a pump of this speed stands at end 2."""
        problem = Problem(self.shapes, gas, {"pump_speed": pump_speed, "P1": P1, "T": T}, level, outside)
        P1, speed = problem.values["P1"], problem.values["pump_speed"]
        # x is ln(pump speed / conductance), which sets the pressure at the pump.
        roots = problem.solve(
            lambda x: (problem.series(P1, P1 * _share(-x)), speed * np.exp(-x)),
            _LN_RATIOS,
            lambda _: "the pump's speed and the line's conductance are too far apart",
        )
        return problem.estimate("effective_speed", "m³/s", *(speed * _share(-x) for x in roots))


class Tube(Line):
    """A circular tube of this length and inner radius or diameter, in metres. Length 0 is an orifice."""

    def __init__(self, *, length: Any, radius: Any = None, diameter: Any = None) -> None:
        si_batch({"length": length, **_one_of(radius=radius, diameter=diameter)}, may_be_zero=["length"])
        self.length = length
        self.radius = np.divide(diameter, 2) if radius is None else radius
        self.diameter = np.multiply(self.radius, 2)
        self.shapes = [Shape(self.length, self.radius)]

    @staticmethod
    @np.errstate(all="ignore")
    def diameter_for(
        *,
        length: Any,
        gas: str,
        P1: Any,
        P2: Any = None,
        throughput: Any = None,
        mass_flow: Any = None,
        conductance: Any = None,
        pump_speed: Any = None,
        effective_speed: Any = None,
        T: Any = ROOM_TEMPERATURE,
        level: float = 0.95,
        outside: Refusal = "raise",
    ) -> Estimate:
        """The inner diameter that gives a throughput, mass flow or conductance between P1 and P2.

        Or, without P2, the one that leaves `effective_speed` of a pump's `pump_speed` at a chamber at P1.
        """
        goal = _one_of(
            throughput=throughput,
            mass_flow=mass_flow,
            conductance=conductance,
            effective_speed=effective_speed,
        )
        far_end = _one_of(P2=P2, pump_speed=pump_speed)
        if (pump_speed is None) != (effective_speed is None):
            raise TypeError("pump_speed and effective_speed go together")
        problem = Problem([], gas, {"length": length, "P1": P1, "T": T, **far_end, **goal}, level, outside)
        values, P1 = problem.values, problem.values["P1"]
        if pump_speed is not None:
            kept = values["effective_speed"] / values["pump_speed"]
            problem.refuse(kept >= 1, lambda _: "the effective speed must be below the pump's own")
            P2, needed = kept * P1, values["effective_speed"] / (1 - kept)
        elif conductance is not None:
            P2, needed = values["P2"], values["conductance"]
        else:
            P2 = values["P2"]
            problem.refuse(P1 <= P2, lambda _: "P1 must be above P2 for gas to flow from end 1 to end 2")
            needed = problem.throughput() / (P1 - P2)
        roots = problem.solve(
            lambda x: (problem.series(P1, P2, [Shape(values["length"], np.exp(x))]), needed),
            _LN_RADII,
            lambda _: "no diameter between 2 nm and 100 m gives this flow",
        )
        return problem.estimate("diameter", "m", *(2 * np.exp(x) for x in roots))


def _share(x: Any) -> Any:
    """Maps all numbers onto 0 to 1, so that a solver resolves pressure ratios near either end."""
    return 1 / (1 + np.exp(-x))


def _one_of(**alternatives: Any) -> dict[str, Any]:
    given = {name: value for name, value in alternatives.items() if value is not None}
    if len(given) != 1:
        raise TypeError(f"give exactly one of {', '.join(alternatives)}")
    return given
