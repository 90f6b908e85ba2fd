"""What is learned from the published tables: the networks and every band, with and without each fold."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd
from tqdm import tqdm

from equations.si.call import Call
from equations.si.fluid.model import Model
from equations.si.fluid.properties import CORRELATED
from equations.si.fluid.regression import Rows
from equations.si.fluid.routes import Calibration, Errors, Routes, family, has_network
from equations.si.fluid.state import State
from equations.si.fluid.structure import ViscosityNetworks
from fitting.fluids import bands, building, networks, priors, soundness
from fitting.fluids.population import FOLDS, Member

BLOCKS = 4
# A band is for the true value. A measurement has an error of its own, so fewer of them need lie inside.
_LEVEL, _OF_VISCOSITIES, _OF_DIFFUSION = 0.95, 0.94, 0.91
# Few tests reach 100 MPa, so `per_P` stays at this allowance.
_START = Errors(gas=0.05, middle=0.15, liquid=0.1, per_T=0.2, hot=0.05, per_P=0.16)
_FREE = [name for name in Errors._fields if name != "per_P"]
# Correlations that agree may share their data, so none is taken to be better than this.
_REFERENCE = {
    "viscosity": Errors(gas=0.015, liquid=0.03, per_T=0.03),
    "thermal_conductivity": Errors(gas=0.025, liquid=0.025, per_T=0.02),
}
# Few data here test the diffusion of a gas or a dense gas. These allow for the step from η to D.
_STEPS = {
    "small": Errors(gas=0.04, middle=0.06, hot=0.03, per_P=0.05),
    "other": Errors(gas=0.05, middle=0.15, hot=0.1, per_P=0.1),
    "hydrogen bonds": Errors(gas=0.2, middle=0.2, hot=0.1, per_P=0.1),
}

# Laboratories calibrate on each other, so no number of them makes a fit better than this.
_FITTED = Errors(gas=0.03, liquid=0.06, per_T=0.06)

Trials: TypeAlias = Callable[[Member, Routes], Iterable[tuple[Model, Rows]]]


def scatter_of(member: Member) -> float:
    """The half-width that holds 95 % of the measured diffusion about a parabola in 1 / T, were it normal."""
    rows = Rows.join(*member.diffusion)
    rows = rows[rows.P < 1e7]
    if len(np.unique(rows.T)) < 4:
        return 0.0
    misses = np.polyval(np.polyfit(300 / rows.T, np.log(rows.value), 2), 300 / rows.T) - np.log(rows.value)
    return (
        float(2.45 * np.abs(misses).mean() * (len(rows) / (len(rows) - 3)) ** 0.5) * member.grid.is_classical
    )


def compare(member: Member, model: Model, rows: Rows) -> pd.DataFrame:
    """`error` is in the logarithm, NaN where the model refuses, and `own` is the model's half-width."""
    call, state = Call("", {"T": rows.T}, "nan"), State.of(member.eos, rows.T, rows.P, rows.density)
    with np.errstate(all="ignore"):
        value, spread = model.evaluate(call, member.eos, state)
    columns = {
        "fluid": member.constants.name,
        "family": family(member.constants),
        "fold": member.fold,
        "route": model.route,
        "P": rows.P,
        "share": member.grid.shares(rows),
        "reduced_T": rows.T / member.constants.Tc,
        "harder": np.maximum(rows.P - model.reach.max_pressure, 0) / 1e8,
        "own": spread,
        "scatter": scatter_of(member) if model.quantity == "diffusion" else 0.0,
        "error": np.log(call.kept(value) / rows.value),
    }
    return pd.DataFrame(columns)


def held_out(members: Sequence[Member], by_fold: Sequence[Calibration], trials: Trials) -> pd.DataFrame:
    """Each member's trials, with the calibration that lacks its fold."""
    parts = (
        compare(member, model, rows)
        for member in tqdm(members, "held-out tests", leave=False, disable=None)
        for model, rows in trials(member, Routes(member.grid, by_fold[member.fold]))
        if len(rows)
    )
    return pd.concat(parts, ignore_index=True)


def coolprop_rows(member: Member, quantity: str) -> Rows:
    points = soundness.test_points(member.eos) if member.eos.reference(quantity) else []
    return soundness.sound_rows(member, quantity, points)


def from_handbooks(member: Member, routes: Routes, quantity: str) -> Iterator[tuple[Model, Rows]]:
    """A fit to the handbooks alone, against CoolProp."""
    sources = building.without_references(member, quantity)
    if all(sources.values()) and len(rows := coolprop_rows(member, quantity)):
        yield routes.correlated(routes.predicted(quantity), sources), rows


def unmeasured_diffusion(member: Member, routes: Routes) -> Model:
    return routes.diffusion_from(building.published_model(member, routes.calibration, "viscosity"))


def without_measurements(member: Member, routes: Routes) -> Iterator[tuple[Model, Rows]]:
    if member.diffusion:
        yield unmeasured_diffusion(member, routes), Rows.join(*member.diffusion)


def by_blocks(member: Member, routes: Routes) -> Iterator[tuple[Model, Rows]]:
    """A fit without each quarter of the temperatures. Repeats stay together; the ends are extrapolated."""
    for base, rows in without_measurements(member, routes):
        temperatures = np.unique(rows.T.round())
        for block in np.array_split(temperatures, BLOCKS) if len(temperatures) >= BLOCKS else ():
            kept = [own[~np.isin(own.T.round(), block)] for own in member.diffusion]
            yield routes.fitted(base, kept, ""), rows[np.isin(rows.T.round(), block)]


class Learner:
    """`calibrations[k]` has seen no fluid of fold k, and the last has seen all. The steps are in order."""

    def __init__(self, members: Sequence[Member]) -> None:
        self.members = members
        self.calibrations = [
            Calibration(priors.all_weights(seen), [], ViscosityNetworks(networks.train(seen)), {})
            for seen in tqdm(self._seen(), "regressions", leave=False, disable=None)
        ]

    def _seen(self) -> list[list[Member]]:
        return [[member for member in self.members if member.fold != fold] for fold in range(FOLDS + 1)]

    def learn(self) -> list[Calibration]:
        for quantity in CORRELATED:
            self.predicted_band(quantity)
        self.network_band()
        for quantity in CORRELATED:
            self.correlated_band(quantity)
        self.shapes()
        self.diffusion_bands()
        return self.calibrations

    def _add_bands(self, trials: Trials, calibrate: Callable[[pd.DataFrame], dict[str, Errors]]) -> None:
        rows = held_out(self.members, self.calibrations, trials)
        for fold, each in enumerate(self.calibrations):
            self.calibrations[fold] = replace(
                each, errors={**each.errors, **calibrate(rows[rows["fold"] != fold])}
            )

    def predicted_band(self, quantity: str) -> None:
        def trials(member: Member, routes: Routes) -> Iterator[tuple[Model, Rows]]:
            rows = coolprop_rows(member, quantity)
            # Among small molecules, the handbooks' errors would swamp the route's.
            if len(rows) or family(member.constants) != "small":
                yield routes.corresponding(quantity), rows or priors.training_rows(member, quantity)

        self._add_bands(
            trials, lambda rows: bands.calibrate(f"{quantity} predicted", rows, _START, _FREE, _LEVEL)
        )

    def network_band(self) -> None:
        """On the measured liquids that no handbook has, for which it is needed."""
        parts = []
        for member in self.members:
            rows, constants = member.viscosity, member.constants
            if len(rows) and has_network(constants) and not member.published["viscosity"]["liquid"]:
                log_value, doubts = self.calibrations[member.fold].networks.predict(constants, rows.T)
                columns = {
                    "fluid": constants.cas,
                    "fold": member.fold,
                    "error": log_value - np.log(rows.value),
                }
                parts.append(pd.DataFrame(columns).assign(doubts=list(doubts)))
        table = pd.concat(parts)
        for fold, each in enumerate(self.calibrations):
            seen = table[table["fold"] != fold]
            doubts, start = np.stack(seen["doubts"].tolist()), each.networks.band
            everything = np.ones(len(start)), np.ones(len(seen))
            spreads = lambda band, x=doubts: np.linalg.norm(x * band, axis=1)  # noqa: E731
            band = bands.fit_widths(spreads, start, seen, _OF_VISCOSITIES, [everything])
            self.calibrations[fold] = replace(each, networks=replace(each.networks, band=band.tolist()))

    def correlated_band(self, quantity: str) -> None:
        def trials(member: Member, routes: Routes) -> Iterator[tuple[Model, Rows]]:
            yield from from_handbooks(member, routes, quantity)
            sources = member.published[quantity]
            measured = quantity == "viscosity" and len(member.viscosity)
            if measured and sources["liquid"] and not member.eos.reference(quantity):
                yield routes.correlated(routes.predicted(quantity), sources), member.viscosity

        def calibrate(rows: pd.DataFrame) -> dict[str, Errors]:
            found = bands.calibrate(kind := f"{quantity} correlated", rows, start, _FREE, _OF_VISCOSITIES)
            floors = _REFERENCE[quantity]._replace(middle=found[kind].middle)
            return found | {f"{quantity} reference": floors}

        # The effect of pressure, with its band, is the predicted one.
        start = Errors(gas=0.03, middle=0.15, liquid=0.03, per_T=0.1, hot=0.1)
        self._add_bands(trials, calibrate)

    def shapes(self) -> None:
        """Each fluid's viscosity comes from the calibration without it, as that of a new fluid would."""
        evidence = {
            member.constants.cas: priors.shape_evidence(
                member,
                building.published_model(member, self.calibrations[member.fold], "viscosity"),
                Rows.join(*member.diffusion),
            )
            for member in self.members
            if member.diffusion
        }
        for fold, seen in enumerate(self._seen()):
            weights = priors.shape_weights([evidence[x.constants.cas] for x in seen if x.diffusion])
            self.calibrations[fold] = replace(self.calibrations[fold], shape_weights=weights)

    def diffusion_bands(self) -> None:
        def of_shapes(rows: pd.DataFrame) -> dict[str, Errors]:
            found = bands.calibrate(
                "", rows[rows["share"] > 0.8], _START._replace(hot=0.0), ("liquid", "per_T"), _OF_DIFFUSION
            )
            own = {name: found.get(f", {name}", found[""]) for name in _STEPS}
            return {"fitted": _FITTED} | {
                f"diffusion, {name}": steps._replace(liquid=own[name].liquid, per_T=own[name].per_T)
                for name, steps in _STEPS.items()
            }

        self._add_bands(without_measurements, of_shapes)
