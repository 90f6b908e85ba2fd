import argparse

import numpy as np
import pandas as pd
import pytest

import equations
from fitting.defaults.data import FOLDER, Data
from fluxforms.cli import search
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


def test_rows_can_be_chosen_by_their_values(table, law, capsys):
    assert (
        main(["search", table, "--target", "y", "--method", "forest", "--rows", "a=1:", "--rows", "b=:2.5"])
        == 0
    )
    assert f"read {len(law.query('a >= 1 and b <= 2.5'))} rows" in capsys.readouterr().err


def test_a_result_that_does_not_follow_the_data_is_not_saved(law, tmp_path, proposing, capsys):
    law.assign(y=law["y"].to_numpy()[::-1]).to_csv(tmp_path / "law.csv", index=False)
    proposing(["2.0 * x + 1.0"])
    assert (
        main(
            [
                "search",
                str(tmp_path / "law.csv"),
                "--target",
                "y",
                "--seconds",
                "1",
                "--out",
                str(tmp_path / "y.json"),
            ]
        )
        == 2
    )
    assert "the fit failed" in capsys.readouterr().err and not (tmp_path / "y.json").exists()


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


@pytest.mark.parametrize(
    "error", ["y_stderr", "Y error", "sd_y", "y_err (m2/s)", "u(y)", "σ_y", "dy", "±", "y (SD)"]
)
def test_the_targets_error_is_no_input(error, law, tmp_path, capsys):
    law.assign(**{error: law["y"] / 100}).to_csv(tmp_path / "law.csv", index=False)
    assert main(["search", str(tmp_path / "law.csv"), "--target", "y", "--method", "forest"]) == 0
    assert "Inputs: a, b (" in capsys.readouterr().err


def test_a_record_evaluates_on_the_table_that_it_came_from(law, tmp_path, monkeypatch, proposing, capsys):
    monkeypatch.chdir(tmp_path)
    table = law.rename(columns={"a": "ρ (kg/m³)", "b": "T [°C]", "y": "D (m2/s)"})
    table.assign(N=500).to_csv("law.csv", index=False)
    proposing(["2.0 * x^1.5 * exp(-0.5 / x1)"])
    assert main(["search", "law.csv", "--target", "D", "--runs", "1", "--out", "D.json"]) == 0
    assert equations.load("D.json")(rho=1.5, T=2) == pytest.approx(2.5 * 1.5**1.7 * np.exp(-0.4))
    assert main(["eval", "D.json", "-i", "law.csv", "-o", "out.csv"]) == 0
    np.testing.assert_allclose(pd.read_csv("out.csv")["D"], law["y"])
    table.rename(columns={"T [°C]": "T (K)"}).to_csv("law.csv", index=False)
    assert main(["eval", "D.json", "-i", "law.csv"]) == 2
    assert "'T (K)' is not in °C" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r"C:\Users\me\python.exe", [r"C:\Users\me\python.exe"]),
        (r'"C:\Program Files\python.exe" -I', [r"C:\Program Files\python.exe", "-I"]),
        ("micromamba run -p '/my envs/a' python", ["micromamba", "run", "-p", "/my envs/a", "python"]),
    ],
)
def test_an_interpreters_path_keeps_its_backslashes(command, words):
    search.add_arguments(parser := argparse.ArgumentParser())
    assert parser.parse_args(["t.csv", "--target", "y", "--python", command]).python == words


def test_a_campaign_gives_its_physical_inputs_and_its_sound_rows(capsys):
    flagged = (Data().rows("slit")["status"] != "ok").sum()
    words = ["search", str(FOLDER / "slit.csv"), "--target", "diffusion"]
    assert main([*words, "--method", "forest"]) == 0
    err = capsys.readouterr().err
    assert f"Left out {flagged} rows" in err
    inputs = set(err.partition("Inputs: ")[2].partition(" (")[0].split(", "))
    assert {"rho", "T", "H"} <= inputs and inputs.isdisjoint({"seed", "n_particles", "pressure", "viscosity"})
