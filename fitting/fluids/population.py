"""The fluids that the routes learn from and are tested on, with what is published of each."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

import chemicals
import CoolProp
import numpy as np
import pandas as pd
from chemicals import viscosity as handbooks

from equations.si.fluid import handbook, samples
from equations.si.fluid.constants import Constants
from equations.si.fluid.correlations import Side
from equations.si.fluid.eos import EquationOfState, eos_of
from equations.si.fluid.properties import CORRELATED
from equations.si.fluid.regression import Rows
from equations.si.fluid.samples import SIDES, Grid, Published
from equations.si.substances import Substance, find_substance, shipped_names
from fitting.papers import reference

FOLDS = 5
_AIR = "132259-10-0"
# Where the table of diffusion has a blank CAS number, or that of another substance.
_CAS = {
    "n-octanenitrile": "124-12-9",
    "n-dodecanenitrile": "2437-25-4",
    "N-methyl-2-pyrrolidone": "872-50-4",
    "n-heptanethiol": "1639-09-4",
    "γ-butyrolactone": "96-48-0",
    "γ-valerolactone": "108-29-2",
    "diglycole dimethyl ether": "111-96-6",
    "monoamine ethanol": "141-43-5",
    "α-picoline": "109-06-8",
    "tetrametoxy silane": "681-84-5",
    "hexamethylcyclotrixilosane": "541-05-9",
}


@dataclass(eq=False)
class Member:
    """`diffusion` holds each laboratory's measurements, and `viscosity` the liquid's."""

    constants: Constants
    diffusion: list[Rows] = field(default_factory=list)
    viscosity: Rows = field(default_factory=lambda: Rows.of([]))
    fold: int = 0

    @cached_property
    def eos(self) -> EquationOfState:
        return eos_of(self.constants)

    @property
    def shipped(self) -> bool:
        return self.constants.cas in shipped_names()

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.eos)

    @cached_property
    def published(self) -> dict[str, dict[Side, list[Published]]]:
        return {quantity: self.grid.published(quantity) for quantity in CORRELATED}

    @cached_property
    def medians(self) -> dict[str, dict[Side, Rows]]:
        return {
            quantity: {side: self.grid.median(side, sources[side]) for side in SIDES}
            for quantity, sources in self.published.items()
        }


@cache
def _in_coolprop() -> dict[str, str]:
    named = {CoolProp.CoolProp.get_fluid_param_string(name, "CAS"): name for name in CoolProp.__fluids__}
    return named | {_AIR: "Air"}


def member_of(substance: Substance, liquid_at: float = np.inf) -> Member:
    """A liquid measured at a temperature is better evidence than an estimated melting point."""
    if substance.cas in _in_coolprop():
        return Member(handbook.coolprop_constants(_in_coolprop()[substance.cas], substance))
    constants = handbook.handbook_constants(substance)
    if set(chemicals.Tm_methods(substance.cas)) <= {"JOBACK"}:
        constants = replace(constants, melting_T=min(constants.melting_T, liquid_at))
    return Member(constants)


def members_of(names: Iterable[str]) -> Iterator[Member]:
    """Those that have constants."""
    for name in names:
        with suppress(ValueError):
            yield member_of(find_substance(name))


def public_members(liquid_at: dict[str, float]) -> list[Member]:
    """The shipped fluids, and those with correlations for both gas and liquid in the larger handbooks."""
    listed = shipped_names().items()
    shipped = [member_of(Substance(names[0], cas), liquid_at.get(cas, np.inf)) for cas, names in listed]
    others = {*handbooks.mu_data_Perrys_8E_2_313.index, *handbooks.mu_data_VDI_PPDS_7.index}
    return [*shipped, *members_of(sorted(others - shipped_names().keys()))]


def table(name: str) -> pd.DataFrame:
    return pd.read_csv(reference.folder() / "experiment" / f"{name}.csv")


def diffusion_table() -> pd.DataFrame:
    """With a CAS number in `cas` wherever there is one to find."""
    rows = table("self-diffusion")
    numbers = {}
    for name, listed in rows.groupby("fluid")["CAS"].first().items():
        with suppress(ValueError):
            numbers[name] = find_substance(_CAS.get(name, listed if isinstance(listed, str) else name)).cas
    return rows.assign(cas=rows["fluid"].map(numbers))


def measured_members() -> list[Member]:
    """The public members and every other liquid of the handbooks and tables, with measurements and folds."""
    diffusion, viscosity = diffusion_table(), table("liquid-viscosity")
    public = public_members(diffusion.groupby("cas")["T_K"].min().to_dict())
    members = {member.constants.cas: member for member in public}
    small = handbooks.mu_data_VN2, handbooks.mu_data_VN3, handbooks.mu_data_Dutt_Prasad
    others = {*viscosity["cas"], *table("dense-transport")["cas"].dropna()}.union(*(x.index for x in small))
    members |= {each.constants.cas: each for each in members_of(sorted(others - members.keys()))}
    for cas, rows in diffusion[diffusion["cas"].isin(shipped_names())].groupby("cas"):
        laboratories = (_located(members[cas].eos, own) for _, own in rows.groupby("source", sort=False))
        members[cas].diffusion = [own for own in laboratories if len(own)]
    for cas, rows in viscosity[viscosity["cas"].isin(members)].groupby("cas"):
        members[cas].viscosity = _located(members[cas].eos, rows.rename(columns={"eta_Pa_s": "value"}))
    # Dealt out in order of Tc, so that each fold has every kind of fluid.
    ordered = sorted(members.values(), key=lambda member: (member.constants.Tc, member.constants.cas))
    for position, member in enumerate(ordered):
        member.fold = position % FOLDS
    return ordered


def _located(eos: EquationOfState, rows: pd.DataFrame) -> Rows:
    """Most rows have no pressure of their own: they are of the liquid at 1 atm, or at its boiling point."""
    found = [Rows.of([])]
    for row in rows.rename(columns={"D_m2_s": "value"}).itertuples():
        point: samples.Point = (row.T_K, eos.at_pressure, getattr(row, "P_Pa", 101325.0))
        if getattr(row, "dataset", "Zeng2022") == "Zeng2022":
            boiling: samples.Point = (row.T_K, eos.saturated, 0.0)
            boils = (samples.rows_at(eos, [boiling]).P > 1e5).any()
            point = boiling if boils else (row.T_K, eos.at_pressure, 101325.0)
        located = samples.rows_at(eos, [point])
        found.append(replace(located, value=np.full(len(located), row.value)))
    return Rows.join(*found)
