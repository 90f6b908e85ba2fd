"""The fluids that the routes learn from and are tested on: those with measurements or correlations."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import CoolProp
import numpy as np
import pandas as pd
from chemicals.viscosity import mu_data_Perrys_8E_2_313, mu_data_VDI_PPDS_7

from equations.si.fluid import handbook, samples
from equations.si.fluid.constants import Constants
from equations.si.fluid.eos import EquationOfState, eos_of
from equations.si.fluid.library import name_key
from equations.si.fluid.properties import CORRELATED
from equations.si.fluid.regression import Rows
from equations.si.substances import AIR, find_substance
from fitting.papers import reference

FOLDS = 5
# Where the table's CAS number is blank or belongs to another substance.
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
_NAMES = {"Air": AIR.name, "HydrogenChloride": "hydrogen chloride", "VinylChloride": "vinyl chloride"}
_TEST_STATES = 20


@dataclass
class Member:
    """`measured` is its diffusion. Fluids are held out by `fold`. One that is not `shipped` only teaches."""

    constants: Constants
    aliases: list[str] = field(default_factory=list)
    measured: Rows = field(default_factory=lambda: Rows.of([]))
    sources: np.ndarray = field(default_factory=lambda: np.zeros(0))
    fold: int = 0
    shipped: bool = True

    @cached_property
    def eos(self) -> EquationOfState:
        return eos_of(self.constants)

    @cached_property
    def anchors(self) -> Rows:
        return samples.anchors(self.eos)

    @cached_property
    def published(self) -> dict[str, tuple[Rows, str]]:
        return {quantity: samples.published_rows(self.eos, quantity) for quantity in CORRELATED}

    @cached_property
    def independent(self) -> dict[str, tuple[Rows, str]]:
        """The handbook correlations that are not fits to a reference correlation."""
        found = {quantity: samples.handbook_rows(self.eos, quantity) for quantity in CORRELATED}
        return {name: pair for name, pair in found.items() if len(pair[0]) and "REFPROP" not in pair[1]}

    @cached_property
    def tests(self) -> dict[str, Rows]:
        """CoolProp's correlations at random states, a third each liquid, gas and supercritical."""
        eos, Tc = self.eos, self.constants.Tc
        if not self.constants.coolprop:
            return {}
        rng, points = np.random.default_rng(0), list[samples.Point]()
        for u, v in rng.random((_TEST_STATES, 2)):
            T = eos.coldest + u * (0.95 * Tc - eos.coldest)
            squeeze = min(5e7, eos.trusted_pressure) * v**3
            points.append((T, eos.at_pressure, eos.saturated(T, 0)[0] * 1.01 + squeeze))
        if self.constants.mapping_T > 1.1 * Tc:  # Hydrogen and helium, where they are classical.
            Tc, points = 250.0, []
        hottest = max(min(2 * Tc, eos.hottest / 1.5), 1.1 * Tc)
        for u, v in rng.random((_TEST_STATES, 2)):
            T = max(eos.coldest, 0.6 * Tc) * (1 - u) + u * hottest
            limit = eos.saturated(T, 1)[0] if self.constants.Tc > T else self.constants.Pc
            points.append((T, eos.at_pressure, 0.95 * limit * 0.01**v))
        for u, v in rng.random((_TEST_STATES, 2)):
            points.append(
                (
                    1.05 * Tc * (1 - u) + u * hottest,
                    eos.at_density,
                    (0.3 + 1.9 * v) * eos.critical_density,
                )
            )
        return {
            quantity: samples.rows_at(eos, points, lambda T, name=quantity: eos.read(name))  # type: ignore[misc]
            for quantity in CORRELATED
            if eos.reference(quantity)
        }


def population() -> tuple[list[Member], dict[str, int]]:
    """The fluids, and how many of the table's rows were used or left out for each reason."""
    members = {member.constants.cas: member for member in _coolprop_members()}
    table = pd.read_csv(reference.folder() / "experiment" / "self-diffusion.csv")
    counts = {"used": 0, "no constants": 0, "solid or beyond the equation of state": 0}
    for name, rows in table.groupby("fluid", sort=False):
        cas = _CAS.get(str(name), rows["CAS"].iloc[0])
        try:
            member = members.get(cas) or _handbook_member(cas if isinstance(cas, str) else str(name), rows)
        except ValueError:
            counts["no constants"] += len(rows)
            continue
        _add_measurements(member, rows)
        if name not in _CAS and "(" not in str(name):
            member.aliases.append(member.constants.name)
            member.constants = replace(member.constants, name=str(name))
            vars(member).pop("eos")
        members[member.constants.cas] = member
        counts["used"] += len(member.measured)
        counts["solid or beyond the equation of state"] += len(rows) - len(member.measured)
    for cas in sorted({*mu_data_Perrys_8E_2_313.index, *mu_data_VDI_PPDS_7.index} - members.keys()):
        with suppress(ValueError):
            members[cas] = Member(handbook.handbook_constants(find_substance(cas)), shipped=False)
    # Dealt out in order of Tc, so that each fold has every kind of fluid.
    ordered = sorted(members.values(), key=lambda member: (member.constants.Tc, member.constants.cas))
    for position, member in enumerate(ordered):
        member.fold = position % FOLDS
    return ordered, counts


def _coolprop_members() -> Iterator[Member]:
    for own_name in sorted(CoolProp.__fluids__):
        state, name = CoolProp.AbstractState("HEOS", own_name), own_name
        if own_name in _NAMES:
            name = _NAMES[own_name]
        elif not re.match(r"RC?\d|[A-Z]{3}\d|Novec|Ortho|Para", own_name):
            with suppress(ValueError):
                name = find_substance(state.fluid_param_string("CAS")).name
        listed = CoolProp.CoolProp.get_aliases(own_name)
        # A formula with carbon and hydrogen may mean an isomer; the general look-up decides those.
        aliases = [alias for alias in (own_name, *listed) if not re.fullmatch(r"C\d+H\d+\w*", alias.upper())]
        yield Member(
            handbook.coolprop_constants(own_name, name), list({name_key(x): x for x in aliases}.values())
        )


def _handbook_member(query: str, rows: pd.DataFrame) -> Member:
    constants = handbook.handbook_constants(find_substance(query))
    # Liquid at a measured temperature is better evidence than an estimated melting point.
    if not handbook.melting_is_measured(constants.cas):
        constants = replace(constants, melting_T=min(constants.melting_T, float(rows["T_K"].min())))
    return Member(constants)


def _add_measurements(member: Member, table: pd.DataFrame) -> None:
    """The table gives no pressure for most rows: they are of the liquid at 1 atm, or at its boiling point."""
    eos, kept, sources = member.eos, [Rows.of([])], []
    for row in table.itertuples():
        point: samples.Point = (row.T_K, eos.at_pressure, row.P_Pa)
        if row.dataset == "Zeng2022":
            boils = samples.rows_at(eos, [(row.T_K, eos.saturated, 0.0)], lambda T: 1.0).P > 1e5
            point = (row.T_K, eos.saturated, 0.0) if boils.any() else (row.T_K, eos.at_pressure, 101325.0)
        kept.append(samples.rows_at(eos, [point], lambda T, D=row.D_m2_s: D))  # type: ignore[misc]
        sources += [row.source] * len(kept[-1])
    member.measured, member.sources = Rows.join(*kept), np.array(sources)
