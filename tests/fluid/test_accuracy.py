"""Accuracy, computed here. The quick tests use what is shipped; the slow one holds out whole liquids."""

import json
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

from equations import Fluid
from equations.si.fluid import library
from fitting.fluids import __main__ as command
from fitting.fluids import learning, population, report


def as_shipped(table):
    parts = []
    for (cas, _), rows in table.groupby(["cas", "property"]):
        fluid = None
        with suppress(ValueError):
            fluid = Fluid(cas)
        parts.append(report.against_table(fluid, rows))
    return pd.concat(parts)


def test_liquid_viscosities(reference):
    """In-sample for the networks and the bands, though not for the handbooks and CoolProp.

    The limits guard what is reached; docs/validation/fluids.md has the held-out figures.
    """
    figures = report.summary(as_shipped(report.liquid_viscosities()))
    assert figures["answered"] >= 0.92 and figures["error"] <= 0.032 and figures["gross"] <= 0.027
    assert figures["coverage"] >= 0.92 and figures["half_width"] <= 0.18


def test_dense_fluids(reference):
    """No number is fitted to this table."""
    rows = as_shipped(population.table("dense-transport"))
    figures, pressed = report.summary(rows), report.summary(rows[rows["P"] > 5e7])
    assert figures["values"] > 800 and figures["error"] < 0.02 and figures["coverage"] >= 0.9
    assert pressed["values"] > 50 and pressed["error"] < 0.08 and pressed["gross"] == 0


def test_self_diffusion(reference):
    """The fits hold out temperatures. The other figure is in-sample for the shape's factor."""
    members = [member for member in population.measured_members() if member.diffusion]
    sets = report.diffusion_sets(members, [library.calibration()] * population.FOLDS)
    fitted = report.summary(sets["`fitted`, all"])
    assert fitted["fluids"] >= 168 and fitted["aard"] <= 0.04
    assert report.summary(sets["… with the measurements' own scatter added to the band"])["coverage"] >= 0.92
    unmeasured = report.summary(sets["`auto` without measurements, no hydrogen bonds"])
    assert unmeasured["fluids"] >= 159 and unmeasured["aard"] <= 0.09 and unmeasured["coverage"] >= 0.9


@pytest.mark.parametrize(("quantity", "predicted"), [("viscosity", 0.06), ("thermal_conductivity", 0.07)])
def test_small_molecules_against_coolprop(quantity, predicted):
    errors = {"mie": [], "predicted": []}
    names = ["argon", "krypton", "xenon", "nitrogen", "oxygen", "methane", "ethane", "propane", "CO2"]
    for member in population.members_of(names):
        rows = learning.coolprop_rows(member, quantity)
        for method, found in errors.items():
            compared = learning.compare(member, Fluid(member.constants.cas).model(quantity, method), rows)
            found.append(compared["error"].abs().mean())
    assert np.nanmedian(errors["mie"]) < 0.02 and np.nanmedian(errors["predicted"]) < predicted


def test_one_command_makes_the_shipped_fluids_again_without_the_tables(monkeypatch, tmp_path):
    monkeypatch.delenv("FLUXFORMS_REFERENCE", raising=False)
    shipped = library.content()["fluids"]
    monkeypatch.setattr(library, "FITTED", tmp_path / "parameters.json")
    monkeypatch.setattr(command.gas, "STORED", tmp_path / "gases.json")
    command.refit()
    remade, gaps = json.loads(library.FITTED.read_bytes())["fluids"], []
    assert remade.keys() == shipped.keys()
    for cas in shipped:
        old, new = (Fluid._of(library.Entry.from_json(x[cas]), {}) for x in (shipped, remade))
        state = {
            "T": old.constants.Tc * np.array([0.6, 0.8, 1.5]),
            "P": 1e6,
            "outside": "nan",
            "method": "mie",
        }
        gaps += [
            x.value / y.value
            for x, y in zip(*(f.transport(**state).values() for f in (old, new)), strict=True)
        ]
    assert np.nanquantile(np.abs(np.log(gaps)), 0.99) < 0.01


@pytest.mark.slow
def test_held_out_figures(reference):
    members = population.measured_members()
    by_fold = learning.Learner(members).learn()
    liquids = report.summary(report.measured_sets(members, by_fold)["Viscosity of liquids at 1 atm"])
    assert liquids["answered"] >= 0.92 and liquids["error"] <= 0.032
    assert 0.92 <= liquids["coverage"] <= 0.97 and liquids["half_width"] <= 0.18
