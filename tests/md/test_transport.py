"""`md.transport` from end to end, its command, and its place in a campaign."""

import json
import pickle

import numpy as np
import pytest

from fluxforms.cli.main import main
from simulate import md
from simulate.campaign.solver import SkipPoint
from simulate.collision import collision_integrals
from simulate.md import case, phases
from simulate.md.protocols import make_plan
from simulate.md.tracer import TRACER

CPU = {"device": "cpu", "replicas": 2}


def agrees(measured, value, slack=0.0):
    return abs(measured.value - value) < 3.5 * measured.stderr + slack * abs(value)


@pytest.fixture(scope="module")
def liquid():
    return md.transport(0.8, 1.5, steps=40_000, green_kubo=True, **CPU)


def test_a_liquid_matches_the_published_state(liquid):
    # Chaparro and Müller (2024), smoothed; D includes the correction for their 4,096 particles.
    assert agrees(liquid.diffusion, 0.1197)
    assert agrees(liquid.viscosity, 1.92)
    assert agrees(liquid.conductivity, 6.92)
    assert agrees(liquid.pressure, 3.36, slack=0.005)
    assert liquid.temperature.value == pytest.approx(1.5, rel=2e-3)
    assert liquid.diffusion.stderr < 0.012 * liquid.diffusion.value


def test_einstein_and_green_kubo_agree(liquid):
    assert liquid.diffusion_green_kubo.value == pytest.approx(liquid.diffusion_box.value, rel=0.01)


def test_the_curves_give_the_numbers(liquid):
    t, msd, (start, end) = liquid.msd
    slope = (np.interp(end, t, msd) - np.interp(start, t, msd)) / (end - start)
    assert slope / 6 == pytest.approx(liquid.diffusion_box.value, rel=1e-3)
    t, integral, (start, end) = liquid.running["viscosity"]
    assert integral[(t > start) & (t < end)].mean() == pytest.approx(liquid.viscosity.value, rel=0.01)
    r, g, _ = liquid.pair_correlation
    energy = 2 * np.pi * 0.8 * np.sum(4 * (r**-12 - r**-6) * g * r**2) * (r[1] - r[0])
    assert energy == pytest.approx(liquid.energy.value, rel=0.015)


def test_a_dilute_gas_follows_kinetic_theory():
    result = md.transport(0.02, 3.0, target_error=0.012, **CPU)
    integrals, root = collision_integrals(3.0, 12), np.sqrt(3.0 / np.pi)
    assert result.stopped_by == "error"
    assert result.diffusion.stderr <= 0.012 * result.diffusion.value
    assert agrees(result.diffusion, 3 / 8 * root / integrals.omega11 / 0.02, slack=0.01)
    assert agrees(result.viscosity, 5 / 16 * root / integrals.omega22, slack=0.02)
    assert agrees(result.conductivity, 75 / 64 * root / integrals.omega22, slack=0.04)


def test_seed_and_step_count_fix_the_result_whatever_stopped_the_run():
    reports = []
    first = md.transport(0.7, 2.0, target_error=0.03, seed=3, progress=reports.append, **CPU)
    again = md.transport(0.7, 2.0, steps=first.steps, seed=3, threads=1, **CPU)
    assert (again.diffusion, again.viscosity, again.conductivity) == (
        first.diffusion,
        first.viscosity,
        first.conductivity,
    )
    fractions = [report.fraction for report in reports]
    assert fractions == sorted(fractions)
    assert (reports[0].stage, reports[-1].stage, fractions[-1]) == ("equilibrating", "sampling", 1)


def test_a_time_budget_stops_the_run(monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr("simulate.md.run.monotonic", lambda: next(ticks))
    result = md.transport(0.8, 1.5, max_seconds=25, **CPU)
    assert result.stopped_by == "time"
    assert 0 < result.steps < 25 * make_plan(md.Request(0.8, 1.5)).chunk.steps


def test_production_without_a_thermostat_keeps_its_temperature():
    result = md.transport(0.7, 2.0, n_particles=150, thermostat="none", steps=40_000, **CPU)
    assert result.temperature.value == pytest.approx(2.0, rel=0.012)


def test_a_slit():
    result = md.transport(0.75, 1.5, slit=6, steps=30_000, **CPU)
    # From a box with four times the area, whose own D is 0.142 against 0.134 here.
    assert agrees(result.diffusion, 0.1704, slack=0.01)
    assert result.conductivity is None
    assert result.wall_friction.value == pytest.approx(0.0012, rel=0.4)
    z, density, _ = result.density_profile
    assert density.sum() * (z[1] - z[0]) == pytest.approx(0.75 * 6, rel=5e-3)
    assert min(z[density.argmax()], 6.8 - z[density.argmax()]) == pytest.approx(0.8, abs=0.06)


@pytest.mark.parametrize(
    ("reason", "rho", "T", "options"),
    [
        ("frozen", 1.1, 0.7, {}),
        ("frozen", 1.1, 0.9, {"remelt": True}),
        ("never melted", 1.0, 0.7, {"start": "lattice", "n_particles": 500}),
        ("two-phase", 0.3, 0.9, {"n_particles": 600, "cutoff": 3}),
        ("two-phase", 0.6, 0.7, {"n_particles": 600, "cutoff": 3}),
        ("two-phase", 0.3, 1.2, {}),
        ("two-phase", 0.03, 0.55, {"n_particles": 256, "cutoff": 3}),
        ("two-phase", 0.7, 0.75, {"solute": md.Solute(0.5, energy_ratio=0.02), "cutoff": 3}),
        ("leaked", 0.9, 9.0, {"slit": md.Slit(4, bond=0.7, epsilon_wall=0.001)}),
        ("two-phase", 0.05, 0.6, {"n_particles": 256, "cutoff": 3}),
        ("blew up", 0.8, 5.0, {"dt": 0.03}),
        ("not diffusive", 0.005, 2.0, {"steps": 2000}),
        ("not diffusive", 0.8, 1.5, {"steps": 10}),
    ],
)
def test_a_state_without_transport_coefficients_says_why(reason, rho, T, options):
    with pytest.raises(md.SimulationError) as caught:
        md.transport(rho, T, **({"steps": 200_000, "device": "cpu", "replicas": 1} | options))
    assert pickle.loads(pickle.dumps(caught.value)).reason == reason


@pytest.mark.parametrize(
    ("rho", "T", "lambda_r", "stability"),
    [
        # Chaparro and Müller's Lennard-Jones fluid coexists at 0.046 and 0.660 at T = 1.05, and freezes at
        # 0.92.
        (0.04, 1.05, 12, "stable"),
        (0.06, 1.05, 12, "metastable: supersaturated vapour"),
        (0.63, 1.05, 12, "metastable: superheated liquid"),
        (0.68, 1.05, 12, "stable"),
        (0.91, 1.05, 12, "stable"),
        (0.95, 1.05, 12, "metastable: supercooled liquid"),
        (0.3, 1.35, 12, "stable"),
        (0.3, 0.9, 34, "stable"),
        (0.83, 0.9, 7, "metastable: superheated liquid"),
    ],
)
def test_states_are_placed_in_the_phase_diagram(rho, T, lambda_r, stability):
    assert phases.stability(make_plan(md.Request(rho, T, lambda_r)).setup, T, 5) == stability


def test_a_shorter_cutoff_lowers_the_critical_point_as_published():
    # Cut and shifted at 2.5: Vrabec et al., Mol. Phys. 104, 1509 (2006); not checked against the original.
    assert phases.critical_point(12, 2.5)[1] == pytest.approx(1.078, rel=0.03)


def test_a_metastable_result_says_so(liquid):
    stretched = md.transport(0.66, 1.0, steps=30_000, **CPU)
    assert (stretched.metastable, stretched.stability) == (True, "metastable: superheated liquid")
    assert (liquid.metastable, liquid.stability) == (False, "stable")


def test_a_solute_like_the_solvent_diffuses_as_it_does(liquid):
    result = md.transport(0.8, 1.5, steps=40_000, solute=md.Solute(0.4), **CPU)
    assert agrees(result.diffusion_solute, liquid.diffusion.value, slack=0.01)
    assert agrees(result.diffusion, liquid.diffusion.value, slack=0.01)
    assert agrees(result.viscosity, 1.92)
    assert result.conductivity is liquid.diffusion_solute is None


def test_a_dilute_mixture_follows_kinetic_theory():
    solute, rho, T = md.Solute(0.4, size_ratio=1.3, energy_ratio=2.0, mass_ratio=3.0), 0.012, 4.0
    result = md.transport(rho, T, solute=solute, target_error=0.015, **CPU)

    def friction(sigma, epsilon, reduced_mass):
        return (
            16
            / 3
            * rho
            * sigma**2
            * collision_integrals(T / epsilon, 12).omega11
            * np.sqrt(np.pi * reduced_mass / (2 * T))
        )

    unlike = friction(1.15, 2**0.5, 0.75)
    assert agrees(result.diffusion, 1 / (0.6 * friction(1, 1, 0.5) + 0.4 * unlike), slack=0.02)
    assert agrees(result.diffusion_solute, 1 / (0.4 * friction(1.3, 2, 1.5) + 0.6 * unlike), slack=0.02)


def test_a_tracer_case_of_a_solute_that_differs_only_in_repelling_its_like():
    inputs = TRACER.prepare(rho=0.7, T=2.5, size_ratio=1, energy_ratio=1, mass_ratio=1, effort=1)
    assert TRACER.prepare(**inputs) == inputs
    row = TRACER.run(inputs, 1, "cpu")
    assert abs(row["ratio"] - 1) < 3.5 * row["ratio_stderr"] < 0.2
    assert row["diffusion"] == pytest.approx(row["ratio"] * row["solvent_diffusion"], rel=1e-4)
    assert row["concentrated_pressure"] == pytest.approx(row["solvent_pressure"], rel=0.03)
    assert TRACER.run(inputs | {"rho": 0.3, "T": 1.0}, 1, "cpu") == {"status": "two-phase"}


def test_states_in_a_batch_do_not_affect_each_other():
    good = md.Request(0.7, 2.0, n_particles=150, steps=40_000, replicas=2)
    failed, result = md.transport_many([md.Request(0.8, 5.0, dt=0.03, replicas=3), good], "cpu")
    assert failed.reason == "blew up"
    assert result.diffusion == md.transport_many([good], "cpu")[0].diffusion


def test_the_mie_papers_protocol():
    plan = make_plan(md.Request(0.8, 1.5, protocol="chaparro"))
    assert (plan.setup.n_particles, plan.setup.cutoff, plan.setup.dt, plan.steps) == (
        4096,
        5,
        0.002,
        2_900_000,
    )
    assert plan.stages[0].duration / plan.setup.dt == 10**6
    assert (plan.chunk.thermostat.kind, plan.chunk.sample_every) == ("none", 5)


@pytest.mark.parametrize("protocol", md.PRESETS)
def test_the_papers_protocols_run_in_a_small_box(protocol):
    small = {"n_particles": 64, "cutoff": 2.1, "steps": 400_000, "replicas": 1, "device": "cpu"}
    ours, theirs = (md.transport(0.7, 2.0, protocol=name, **small) for name in ("auto", protocol))
    assert agrees(theirs.diffusion_box, ours.diffusion_box.value, slack=0.02)


def test_a_campaign_case():
    inputs = case.BULK.prepare(freezing_fraction=0.7, critical_fraction=1.5, effort=0.1, n_particles=200)
    assert case.BULK.prepare(**inputs) == inputs
    row = case.BULK.run(inputs, 1, "cpu")
    assert row["steps"] >= inputs["min_steps"]
    assert row["diffusion"] > row["diffusion_box"] > 30 * row["diffusion_box_stderr"] > 0
    assert case.BULK.run(case.BULK.prepare(rho=1.1, T=0.7), 1, "cpu")["status"] == "frozen"
    with pytest.raises(SkipPoint):
        case.SLIT.prepare(rho=0.3, T=0.8, H=10, phase="one")


def test_the_command(capsys):
    words = ["simulate", "md", "--rho", "0.7", "--T", "2", "--steps", "40000", "--n-particles", "150"]
    words += ["--replicas", "2", "--device", "cpu"]
    assert main([*words, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (
        printed["viscosity"] == md.transport(0.7, 2, steps=40_000, n_particles=150, **CPU).viscosity._asdict()
    )
    assert len(printed["msd"]["x"]) == len(printed["msd"]["y"]) > 8
    assert main(words) == 0
    assert f"{printed['diffusion']['value']:.5g} ±" in capsys.readouterr().out
    assert main([*words, "--solute-fraction", "0.3", "--mass-ratio", "2", "--json"]) == 0
    mixed = json.loads(capsys.readouterr().out)
    assert mixed["diffusion_solute"]["value"] < mixed["diffusion"]["value"] < printed["diffusion"]["value"]
    assert main([*words, "--size-ratio", "2"]) == 2
    assert "--solute-fraction" in capsys.readouterr().err
    assert main([*words, "--cutoff", "9"]) == 2
    assert "beyond half the box" in capsys.readouterr().err
