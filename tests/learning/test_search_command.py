import numpy as np
import pytest

import equations
from fitting.defaults.data import FOLDER, Data
from fluxforms.cli.main import main


@pytest.fixture
def table(law, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    law.assign(note="run").to_csv("law.csv", index=False, sep=";", decimal=",")
    return "law.csv"


def test_a_spreadsheets_table_becomes_an_equation(table, proposing, capsys):
    proposing(["2.0 * x^1.5 * exp(-0.5 / x1)"])
    assert main(["search", table, "--target", "Y", "--runs", "2", "--out", "my law.json"]) == 0
    assert "Y = 2.5 * exp(-0.8 / b) * pow(a, 1.7)" in capsys.readouterr().out
    assert equations.load("my law.json")(a=1.5, b=2) == pytest.approx(2.5 * 1.5**1.7 * np.exp(-0.4))
    assert main(["search", table, "--target", "y", "--out", "my law.json"]) == 2
    assert "--overwrite" in capsys.readouterr().err


def test_a_threshold_that_is_missed_fails_but_keeps_the_result(table, proposing, capsys):
    proposing(["2.0 * x"])
    words = ["--threshold", "5%", "--max-complexity", "6", "--runs", "1", "--out", "best.json"]
    assert main(["search", table, "--target", "y", *words]) == 1
    assert "No form stays below 5.0%" in capsys.readouterr().err
    assert equations.load("best.json").record.accuracy["training rows"]["max"] > 0.05


def test_the_forest_and_the_network(table, capsys):
    assert main(["search", table, "--target", "y", "--method", "forest"]) == 0
    assert "Importance: a 8" in capsys.readouterr().out
    pytest.importorskip("jax")
    words = ["--method", "network", "--depth", "1", "--column", "size=a", "--out", "net.json"]
    assert main(["search", table, "--target", "y", *words]) == 0
    assert equations.load("net.json")(size=1.5, b=2) == pytest.approx(2.5 * 1.5**1.7 * np.exp(-0.4), rel=0.03)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--trees", "5"], "--trees belongs to --method forest"),
        (["--method", "forest", "--limit", "a=0:0"], "--limit belongs to --method symbolic"),
        (["--method", "forest", "--out", "f.json"], "no formula"),
        (["--out", "law.csv"], "names a .json file"),
        (["--out", "nowhere/f.json"], "no folder nowhere"),
        (["--inputs", "a", "Y"], "only once"),
        (["--inputs", "note"], "'run' is not a finite number"),
        (["--engine", "operon", "--operators", "ln1"], "choose the engine pysr"),
    ],
)
def test_mistakes_are_named(table, capsys, words, message):
    assert main(["search", table, "--target", "y", *words]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("error", ["y_stderr", "Y error", "sd_y"])
def test_the_targets_error_is_no_input(error, law, tmp_path, capsys):
    law.assign(**{error: law["y"] / 100}).to_csv(tmp_path / "law.csv", index=False)
    assert main(["search", str(tmp_path / "law.csv"), "--target", "y", "--method", "forest"]) == 0
    assert "Inputs: a, b (" in capsys.readouterr().err


def test_a_campaigns_flagged_rows_are_left_out(capsys):
    flagged = (Data().rows("slit")["status"] != "ok").sum()
    words = ["search", str(FOLDER / "slit.csv"), "--target", "diffusion", "--inputs", "rho", "T", "H"]
    assert main([*words, "--method", "forest"]) == 0
    assert f"Left out {flagged} rows" in capsys.readouterr().err
