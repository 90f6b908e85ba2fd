"""The accuracy tables of docs/validation/fluids.md, measured with each fluid's fold held out."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from equations.si.fluid import Fluid
from equations.si.fluid.model import Model
from equations.si.fluid.properties import CORRELATED, PROPERTIES
from equations.si.fluid.regression import Rows
from equations.si.fluid.routes import Calibration, Routes
from fitting.fluids import building, learning, population
from fitting.fluids.population import Member

_HEADINGS: tuple[str, ...] = (
    "Fluids",
    "Values",
    "Answered",
    "Median AARD",
    "Median error",
    "Off by over 50 %",
)
_HEADINGS += ("Band covers", "Median half-width")


def summary(rows: pd.DataFrame) -> dict[str, float]:
    """`answered` is a share of the fluids and `aard` a median over them; the rest are over the answers."""
    answered = rows.dropna(subset="error")
    relative = np.abs(np.expm1(answered["error"]))
    return {
        "fluids": rows["fluid"].nunique(),
        "values": len(answered),
        "answered": answered["fluid"].nunique() / rows["fluid"].nunique(),
        "aard": relative.groupby(answered["fluid"]).mean().median(),
        "error": relative.median(),
        "gross": (relative > 0.5).mean(),
        "coverage": (answered["error"].abs() <= answered["own"]).mean(),
        "half_width": np.sinh(answered["own"]).median(),
    }


def against_table(fluid: Fluid | None, rows: pd.DataFrame) -> pd.DataFrame:
    """What a user gets for rows of one substance and property, by pressure or else by density."""
    found = pd.DataFrame(
        {"fluid": rows["cas"], "P": rows["P_Pa"], "error": np.nan, "own": np.nan, "route": ""}
    )
    for by_density, own in rows.groupby(rows["P_Pa"].isna()) if fluid else ():
        place = {"mass_density": own["rho_kg_m3"]} if by_density else {"P": own["P_Pa"]}
        answer = getattr(fluid, own["property"].iloc[0])(T=own["T_K"], **place, outside="nan")
        # A liquid that boils a little below the row's temperature is not an answer for that row.
        error = np.log(answer.value / own["value"]).where(
            (own["phase"] != "Liquid") | (answer.phase != "gas")
        )
        found.loc[own.index, ["error", "own"]] = np.column_stack([error, np.log(answer.high / answer.value)])
        found.loc[own.index, "route"] = answer.method.partition(":")[0]
        if "groups" in answer.method:
            found.loc[own.index, "route"] = "predicted"
    return found


def liquid_viscosities() -> pd.DataFrame:
    rows = population.table("liquid-viscosity").rename(columns={"eta_Pa_s": "value"})
    return rows.assign(P_Pa=101325.0, property="viscosity", phase="Liquid")


def _by_table(members: Sequence[Member], by_fold: Sequence[Calibration], table: pd.DataFrame) -> pd.DataFrame:
    by_cas, parts = {member.constants.cas: member for member in members}, []
    for (cas, quantity), rows in table.groupby(["cas", "property"]):
        member = by_cas.get(cas)
        entry = building.published_entry(member, by_fold[member.fold], (quantity,)) if member else None
        parts.append(against_table(Fluid._of(entry, {}) if entry else None, rows).assign(property=quantity))
    return pd.concat(parts)


def measured_sets(members: Sequence[Member], by_fold: Sequence[Calibration]) -> dict[str, pd.DataFrame]:
    liquids = _by_table(members, by_fold, liquid_viscosities())
    dense = _by_table(members, by_fold, population.table("dense-transport"))
    # Metals and ionic liquids are not molecular fluids.
    dense = dense[dense["fluid"].isin([member.constants.cas for member in members])]
    viscous = dense["property"] == "viscosity"
    return {
        "Viscosity of liquids at 1 atm": liquids,
        "… by CoolProp": liquids[liquids["route"] == "reference"],
        "… by handbooks": liquids[liquids["route"] == "correlated"],
        "… from the molecule alone": liquids[liquids["route"] == "predicted"],
        "Viscosity, ThermoML": dense[viscous],
        "… above 50 MPa": dense[viscous & (dense["P"] > 5e7)],
        "Thermal conductivity, ThermoML": dense[~viscous],
    }


def diffusion_sets(members: Sequence[Member], by_fold: Sequence[Calibration]) -> dict[str, pd.DataFrame]:
    def predicted(member: Member, routes: Routes) -> Iterator[tuple[Model, Rows]]:
        if member.diffusion:
            yield routes.predicted("diffusion"), Rows.join(*member.diffusion)

    trials = learning.by_blocks, learning.without_measurements, predicted
    fitted, unmeasured, guessed = (learning.held_out(members, by_fold, each) for each in trials)
    bonded = "hydrogen bonds"
    return {
        "`fitted`, all": fitted,
        "… with the measurements' own scatter added to the band": fitted.assign(
            own=np.hypot(fitted["own"], fitted["scatter"])
        ),
        "… with hydrogen bonds": fitted[fitted["family"] == bonded],
        "… water": fitted[fitted["fluid"] == "water"],
        "`auto` without measurements, no hydrogen bonds": unmeasured[unmeasured["family"] != bonded],
        "… above 10 MPa": unmeasured[unmeasured["P"] > 1e7],
        "`auto` without measurements, hydrogen bonds": unmeasured[unmeasured["family"] == bonded],
        "`predicted`, no hydrogen bonds": guessed[guessed["family"] != bonded],
    }


def coolprop_sets(
    members: Sequence[Member], by_fold: Sequence[Calibration], quantity: str
) -> dict[str, pd.DataFrame]:
    def fitted(member: Member, routes: Routes) -> Iterator[tuple[Model, Rows]]:
        yield (
            building.published_model(member, routes.calibration, quantity),
            learning.coolprop_rows(member, quantity),
        )

    def predicted(member: Member, routes: Routes) -> Iterator[tuple[Model, Rows]]:
        yield routes.predicted(quantity), learning.coolprop_rows(member, quantity)

    members = [member for member in members if member.eos.reference(quantity)]
    trials = fitted, partial(learning.from_handbooks, quantity=quantity), predicted
    to_all, to_handbooks, guessed = (learning.held_out(members, by_fold, each) for each in trials)
    return {
        "`correlated`, with CoolProp among its sources": to_all,
        "`correlated`, by the handbooks alone": to_handbooks,
        "`predicted`, small molecules": guessed[guessed["family"] == "small"],
        "`predicted`, larger molecules": guessed[guessed["family"] == "other"],
    }


def all_sets(members: Sequence[Member], by_fold: Sequence[Calibration]) -> dict[str, dict[str, pd.DataFrame]]:
    """The rows behind each line of each table."""
    sets = {
        "Against measurements": measured_sets(members, by_fold),
        "Self-diffusion": diffusion_sets(members, by_fold),
    }
    for quantity in CORRELATED:
        sets[f"{PROPERTIES[quantity].title.capitalize()} against CoolProp"] = coolprop_sets(
            members, by_fold, quantity
        )
    return sets


def markdown(sets: Mapping[str, Mapping[str, pd.DataFrame]]) -> str:
    tables = []
    for title, lines in sets.items():
        table = [f"| {title} | {' | '.join(_HEADINGS)} |", "|---|" + "--:|" * len(_HEADINGS)]
        for label, rows in lines.items():
            fluids, values, *shares = summary(rows).values()
            table.append(
                f"| {label} | {fluids} | {values:,} | {' | '.join(f'{100 * x:.1f} %' for x in shares)} |"
            )
        tables.append("\n".join(table))
    return "\n\n".join(tables)
