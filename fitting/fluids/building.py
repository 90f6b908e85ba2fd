"""A fluid's entry as it is shipped, and the summary of its measured diffusion that outlives a refit."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from equations.si.elementwise import Json
from equations.si.fluid.correlations import Side
from equations.si.fluid.library import Entry
from equations.si.fluid.model import Model
from equations.si.fluid.properties import CORRELATED
from equations.si.fluid.regression import Rows
from equations.si.fluid.routes import Calibration, Routes
from equations.si.fluid.samples import REFERENCES, SIDES, Published
from equations.si.fluid.shaping import Course
from equations.si.table import TemperatureTable
from fitting.fluids import soundness
from fitting.fluids.population import Member


@dataclass(frozen=True)
class Measured:
    """Smooth curves of ln D through the measurements, on the sides that have any. They need no Mie form."""

    basis: str
    coldest: float
    hottest: float
    max_pressure: float
    curves: Mapping[Side, TemperatureTable]

    @classmethod
    def of(cls, member: Member, routes: Routes, base: Model) -> Self:
        model = routes.fitted(base, member.diffusion, "published measurements")
        rows, curves = Rows.join(*member.diffusion), {}
        for side, course in routes.shaper.courses(model).items():
            if routes.lie_on(side, rows).any():
                T = member.grid.at_nodes[side].T
                curves[side] = TemperatureTable(T[0], T[-1], **course._asdict())
        return cls(model.basis, float(rows.T.min()), float(rows.T.max()), model.reach.max_pressure, curves)

    def model(self, routes: Routes, base: Model) -> Model:
        courses = routes.shaper.courses(base)
        courses |= {
            side: Course(*curve.at(routes.grid.at_nodes[side].T)) for side, curve in self.curves.items()
        }
        reach = base.reach._replace(max_pressure=self.max_pressure)
        return routes.shaper.moved(replace(base, route="fitted", basis=self.basis, reach=reach), courses)

    def rows(self, member: Member) -> Rows:
        """The liquid's curve over the measured temperatures."""
        if "liquid" not in self.curves:
            return Rows.of([])
        count = 1 + round(min((self.hottest - self.coldest) / 10, 5))
        rows = member.grid.along("liquid", np.linspace(self.coldest, self.hottest, count))
        # ln D is nearly straight in 1 / T, where the table is straight in ln T.
        nodes = member.grid.at_nodes["liquid"].T
        logarithm = np.interp(-1 / rows.T, -1 / nodes, self.curves["liquid"].at(nodes)[0])
        return replace(rows, value=np.exp(logarithm))

    def to_json(self) -> dict[str, Json]:
        return vars(self) | {"curves": {side: curve.to_json() for side, curve in self.curves.items()}}

    @classmethod
    def from_json(cls, fields: Mapping[str, Json]) -> Self:
        curves = {
            side: TemperatureTable.from_json(x, *Course._fields) for side, x in fields["curves"].items()
        }
        return cls(**{**fields, "curves": curves})


def published_model(member: Member, calibration: Calibration, quantity: str) -> Model:
    routes = Routes(member.grid, calibration)
    dense = soundness.sound_rows(member, quantity, member.grid.dense_points)
    return routes.correlated(routes.predicted(quantity), member.published[quantity], dense)


def published_entry(
    member: Member, calibration: Calibration, quantities: tuple[str, ...] = CORRELATED
) -> Entry:
    """The entry without diffusion."""
    models = {quantity: published_model(member, calibration, quantity) for quantity in quantities}
    trusts = {name: soundness.trust_of(member, x) for name, x in models.items() if member.eos.reference(name)}
    return Entry(member.constants, models, trusts)


def without_references(member: Member, quantity: str) -> dict[Side, list[Published]]:
    """The handbooks' correlations that are not CoolProp's or fits to the like."""
    sources = member.published[quantity]
    return {side: [x for x in sources[side] if x.source not in REFERENCES] for side in SIDES}
