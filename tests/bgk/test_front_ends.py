"""The command, the campaign adapters and the data they made."""

import argparse
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fluxforms.cli import simulate_tube
from simulate.bgk.case import CLAUSING, LONG_TUBE, TUBE

DATA = Path(__file__).parents[2] / "data"


def command(*words):
    parser = argparse.ArgumentParser()
    simulate_tube.add_arguments(parser)
    return simulate_tube.run(parser.parse_args(["--p", "0.5", "--l", "1", "--delta", "1", *map(str, words)]))


def test_command_prints_w_and_writes_the_fields(tmp_path, capsys):
    assert command("--model", "BGK", "--fields", tmp_path / "flow.csv") == 0
    assert float(capsys.readouterr().out.split()[1]) == pytest.approx(0.4175, rel=0.005)
    cells = pd.read_csv(tmp_path / "flow.csv")
    assert list(cells) == ["z", "r", "density", "velocity_z", "velocity_r", "temperature"]
    assert cells.query("0 < z < 1").r.max() < 1
    assert cells.density.between(0.45, 1.05).all()


def test_command_prints_json(capsys):
    command("--json")
    report = json.loads(capsys.readouterr().out)
    assert report["history"][-1]["W"] == pytest.approx(report["levels"]["3"])
    assert report["error"] < 0.01 * report["W"]


@pytest.mark.parametrize(("name", "message"), [("flow.xlsx", "ends in .csv"), ("no/flow.csv", "folder")])
def test_command_checks_the_destination_first(tmp_path, name, message):
    with pytest.raises(ValueError, match=message):
        command("--fields", tmp_path / name)


def test_prepare_resolves_coordinates_and_accepts_its_own_output():
    inputs = TUBE.prepare(drop=0.25, one_plus_l=3, delta=1)
    assert (inputs["p"], inputs["l"]) == (0.75, 2)
    assert TUBE.prepare(**inputs) == inputs
    with pytest.raises(ValueError, match="one of p and drop"):
        TUBE.prepare(p=0.5, drop=0.5, l=1, delta=1)


@pytest.mark.parametrize(
    ("name", "solver", "inputs", "output"),
    [
        ("tube", TUBE, ["p", "l", "delta", "level", "tolerance"], "W"),
        ("poiseuille", LONG_TUBE, ["delta"], "G"),
        ("clausing", CLAUSING, ["l"], "clausing"),
    ],
)
def test_a_stored_row_can_be_rerun(name, solver, inputs, output):
    row = pd.read_csv(DATA / f"{name}.csv").query("split == 'test'").to_dict("records")[0]
    again = solver.run(solver.prepare(**{key: row[key] for key in inputs}), row["seed"], "cpu")
    assert again[output] == pytest.approx(row[output], rel=2e-4)


def test_stored_flow_rates_are_converged():
    rows = pd.read_csv(DATA / "tube.csv").query("status == 'ok'")
    assert np.median(rows.W_error / rows.W) < 0.004
    assert rows.mass_residual.max() < 1e-4
