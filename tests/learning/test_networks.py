import hashlib
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import equations
from equations import DomainError, catalog
from fitting.dataset import HELD_OUT, Dataset
from fitting.networks import Training, fit_network
from fitting.networks.network import Network
from fitting.networks.training import Problem, train
from fitting.networks.tuning import tune
from fitting.papers import reference as published
from fitting.papers.entropy import residual_entropy
from fitting.papers.mie_networks import MieModel, architecture, mie_dataset
from fitting.search.guards import probe_points

QUANTITIES = ["diffusion", "viscosity", "conductivity"]
SMALL = Training(depth=1, width=8, epochs=600, batch=32, rate=0.02)


@pytest.fixture
def ann():
    for module in ("jax", "optax", "optuna"):
        pytest.importorskip(module)


def test_a_tables_network_becomes_an_equation(ann, law, tmp_path):
    table = pd.DataFrame({"nx0": 10 ** (3 * law["a"]), "b": law["b"] * 1e-9, "y": law["y"] * 1e-7})
    record = fit_network(Dataset.of(table, "y"), SMALL)
    record.write(tmp_path / "network.json")
    value = equations.load(tmp_path / "network.json")(10**4.5, 2e-9)
    assert value == pytest.approx(2.5e-7 * 1.5**1.7 * np.exp(-0.4), rel=0.03)
    assert record.accuracy[HELD_OUT]["aard"] < 0.03


def test_the_penalties_remove_a_dip_and_the_anchor_holds(ann):
    x = np.linspace(0, 1, 128)[:, None]
    wavy = 2 * x[:, 0] + 0.3 * np.sin(9 * x[:, 0])
    free, held = (np.exp(train(Problem(x, wavy, anchor=0, convex_in=c), SMALL)(x)) for c in (None, 0))
    assert free[0] == held[0] == 1
    assert np.diff(free).min() < 0 < np.diff(held).min()
    assert np.diff(held, 2).min() > 0.05 * np.diff(free, 2).min()


def test_tuning_improves_on_a_poor_start(ann):
    x = np.linspace(-1, 1, 100)[:, None]
    problem, poor = Problem(x, x[:, 0] ** 2), Training(depth=1, width=1, epochs=100, batch=20, rate=1e-4)
    errors = [np.std(train(problem, t)(x) - problem.targets) for t in (poor, tune(problem, poor, trials=3))]
    assert errors[1] < errors[0] / 2


def test_residual_entropy_of_lennard_jones():
    pytest.importorskip("teqp")
    # In a thin gas −s/ρ = B + T dB/dT, here by quadrature.
    r, T = np.linspace(1e-3, 30, 60001), 2.0
    energy = 4 * (r**-12 - r**-6) / T
    virial = -2 * np.pi * np.trapezoid((np.exp(-energy) * (1 + energy) - 1) * r**2, r)
    assert residual_entropy(1e-4, T, 12) / -1e-4 == pytest.approx(virial, rel=0.05)


@pytest.mark.parametrize("output", ["plain", "log", "density", "scaled"])
def test_each_output_transform_is_undone(ann, output):
    if output == "scaled":
        pytest.importorskip("teqp")
    states, values = pd.DataFrame({"rho": [0.6], "T": [2.0], "lambda_r": [12]}), np.array([0.25])
    problem = (model := MieModel("diffusion", output)).problem(states, values)
    assert problem.features[0, 0] == pytest.approx(8 / 9)
    constant = Network(((np.zeros((problem.features.shape[1], 1)), problem.targets),))
    assert model.predict(constant, states) == pytest.approx(values)


def test_the_missing_extra_is_named(law, monkeypatch):
    monkeypatch.setitem(sys.modules, "jax", None)
    with pytest.raises(ImportError, match=r"jax is not installed.*pip install .*\[ann\]"):
        fit_network(Dataset.of(law, "y"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "paper"),
    [
        (MieModel("diffusion", "density"), 0.0056),
        (MieModel("viscosity", "log"), 0.0554),
        (MieModel("conductivity", "log"), 0.0612),
    ],
    ids=str,
)
def test_the_papers_best_models(ann, reference, model, paper):
    rows = published.mie(model.quantity)
    dataset = mie_dataset(rows)
    problem = model.problem(rows, dataset.sample.target)[~dataset.held_out]
    network = train(problem, architecture(model.quantity))
    assert dataset.accuracy(model.predict(network, rows))[HELD_OUT]["aard"] < 1.1 * paper


def test_shipped_networks_need_no_jax():
    script = "import sys, equations; equations.chaparro_diffusion(0.8, 1.0); sys.exit('jax' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_shipped_networks_reach_the_dilute_gas():
    assert equations.chaparro_viscosity(0, 2.0, 20) == pytest.approx(equations.dilute_viscosity(2.0, 20))
    assert equations.chaparro_conductivity(0, 2.0) == pytest.approx(equations.dilute_conductivity(2.0))
    assert equations.chaparro_diffusion(1e-7, 2.0) == pytest.approx(equations.dilute_diffusion(1e-7, 2.0))


@pytest.mark.parametrize("quantity", QUANTITIES)
def test_shipped_networks_are_positive_wherever_they_answer(quantity):
    equation = catalog[f"chaparro_{quantity}"]
    for state in ((1.0, 0.85), (0.3, 0.9), (0.8, 1.0, 6.5)):  # frozen, two-phase, beyond the data
        with pytest.raises(DomainError):
            equation(*state)
    box = {
        v.name: np.random.default_rng(k).uniform(*equation.domain.bounds(v.name), 500)
        for k, v in enumerate(equation.inputs)
    }
    inside = equation.domain.contains(box)
    values = equation.record.predict(probe_points(equation.domain, {n: x[inside] for n, x in box.items()}))
    assert values.min() > 0.01


@pytest.mark.parametrize(
    ("quantity", "paper"), [("diffusion", 0.0068), ("viscosity", 0.0607), ("conductivity", 0.0657)]
)
def test_shipped_networks_match_their_data(reference, quantity, paper):
    equation, rows = catalog[f"chaparro_{quantity}"], published.mie(quantity)
    assert equation.record.data_hash.endswith(
        hashlib.sha256(published.mie_path(quantity).read_bytes()).hexdigest()
    )
    rows = rows[mie_dataset(rows).held_out & rows["stable"]]
    states = {name: rows[name].to_numpy() for name in ("rho", "T", "lambda_r")}
    values = equation.record.predict(states)
    if quantity == "diffusion":
        values -= published.box_correction(rows, catalog["chaparro_viscosity"].record.predict(states))
    assert np.mean(np.abs(values / rows["value"] - 1)) < paper
    assert equation.domain.contains(states).mean() > 0.9
