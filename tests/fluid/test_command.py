import io
import json

import numpy as np
import pandas as pd
import pytest

from equations import Fluid
from fluxforms.cli.main import main


@pytest.fixture
def run(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda words: (main(["fluid", *words.split()]), *capfd.readouterr())


def test_one_state(run):
    status, out, _ = run("toluene --T 25C --P 1atm --units cm2/s,cP")
    assert status == 0 and "liquid at 298.15 K, 1 atm" in out and "e-05 cm2/s" in out and "0.552" in out


def test_json_is_in_si_units(run, fluid):
    fields = json.loads(run("toluene --T 25C --density 9.4mol/L --json")[1])
    expected = fluid("toluene").diffusion(T=298.15, molar_density=9400).value
    assert fields["diffusion"]["value"] == pytest.approx(expected) and fields["phase"] == "liquid"


def test_a_range(run, fluid):
    status, out, _ = run("toluene --T 250K --to 380K --P 1atm --property diffusion")
    table, expected = (
        pd.read_csv(io.StringIO(out)),
        fluid("toluene").diffusion(T=np.arange(250, 381, 10), P=101325),
    )
    assert status == 0 and table["T (K)"].tolist() == list(range(250, 381, 10))
    np.testing.assert_allclose(table["diffusion_high (m²/s)"], expected.high, rtol=1e-5)


def test_binary_diffusion_and_a_slit(run):
    assert "cm2/s" in run("CO2 --in air --T 20C --P 1atm --units cm2/s")[1]
    assert "graphene" in run("hexane --T 300K --P 1bar --width 5nm")[1]


def test_a_refused_property_sets_the_status(run):
    status, out, _ = run("water --T 700K --P 50MPa")
    assert status == 1 and "refused: it forms hydrogen bonds" in out and "CoolProp" in out


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("note,T (°C),P (bar)\na,25,1.5\nb,-200,1.5\n", ""),
        ("My runs\n\nnote;temperature [°C];Pressure/MPa\na;25;0,15\n\nb;-200;0,15\n", ""),
        ("note\tT_K\tP_kPa\tT_wall\trho_mol_m3\na\t298.15\t150\t1\t9360\nb\t-3\t150\t1\t9\n", ""),
        ("note,T,P\n,deg C,Bar\na,25,1.5\nb,-200,1.5\n", ""),
        ("# note t (s) Temp (K) P (barg)\na 1 298.15 0.48675\nb 2 73 0.48675\n", ""),
        ("note;T (K);P (kPa)\na;298.150;150.000\nb;73.150;150.000\n", ""),
        ("note,t (°c),P/(N/m2)\na,25,150000\nb,-200,150000\n", ""),
        ("note,Temp. (C),Press. (bar)\na,25,1.5\nb,-200,1.5\n", ""),
        ("note,t,p\na,25,1.5\nb,-200,1.5\n", "--unit T=degC --unit P=bar"),
        ("note,bath temp (F)\na,77\nb,-400\n", "--column T=bath_temp_(F) --P 1.5bar"),
    ],
)
def test_tables_as_people_head_them(run, fluid, tmp_path, text, options):
    (tmp_path / "in.csv").write_text(text, encoding="utf-8")
    status, _, err = run(f"toluene --input in.csv --output out.xlsx {options}")
    table = pd.read_excel(tmp_path / "out.xlsx")
    assert status == 1 and "1 of 2 rows" in err and table["note"].tolist() == ["a", "b"]
    expected = fluid("toluene").diffusion(T=298.15, P=1.5e5).value
    assert table["diffusion (m²/s)"][0] == pytest.approx(expected, rel=1e-5)
    assert np.isnan(table["viscosity (Pa·s)"][1]) and table["viscosity_status"][1].startswith("T = ")


ISOBAR = """Temperature (K)\tPressure (MPa)\tDensity (kg/m3)\tViscosity (uPa*s)\tPhase
360.00\t0.10000\t967.40\t325.86\tliquid
372.76\t0.10000\t958.63\t282.75\tliquid
372.76\t0.10000\t0.59034\t12.218\tvapor
380.00\t0.10000\t0.57824\t12.498\tvapor
"""
BOILING = """Temperature (K)\tPressure (MPa)\tDensity (l, kg/m3)\tDensity (v, kg/m3)\tViscosity (uPa*s)
360.00\t0.062194\t967.39\t0.37858\t325.85
"""


@pytest.mark.parametrize(
    ("text", "options"),
    [(ISOBAR, ""), (ISOBAR, "--ignore Phase"), (ISOBAR, "--ignore Density"), (BOILING, "--saturated liquid")],
)
def test_on_the_boiling_line_the_table_says_which_phase(run, tmp_path, text, options):
    (tmp_path / "nist.tsv").write_text(text)
    status, out, _ = run(f"water -i nist.tsv --property viscosity {options}")
    table = pd.read_csv(io.StringIO(out), sep="\t")
    assert status == 0
    np.testing.assert_allclose(1e6 * table["viscosity (Pa·s)"], table["Viscosity (uPa*s)"], rtol=1e-3)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (BOILING, "-i", "both phases: say which with --saturated"),
        ("T (K),density (kg/m3)\n300,900\n", "--P 1bar -i", "twice, and row 2 disagrees"),
        ("T (K),P (bar)\n300,1\n", "--saturated liquid -i", "twice, and row 2 disagrees"),
        ("T (K),P (bar),phase\n300,1,vapor\n", "-i", "water is liquid"),
        ("T (K);P (Pa)\n298;101,325\n310;500,000\n", "-i", "'101,325' is ambiguous"),
        ("T (K),P (bar),Temp (C)\n300,1,20\n", "-i", "several columns that could be T"),
        ("T (K),P (mpa)\n300,1\n", "-i", "'P (mpa)' is not in a known unit"),
        ("T (K),P (bar)\n300,1\n", "--unit P=psi -i", "contradicts the heading"),
        ("T (K),P (bar),width (nm)\n300,1,5\n", "--property diffusion --property viscosity -i", "slit"),
        ("T (K),P (bar),eta (cP),k (W/mK)\n300,1,0.85,0.6\n", "--save x.json --fit", "may be kappa"),
        ("T (K),P (bar),eta (cP),D_exp\n300,1,0.85,2e-9\n", "--save x.json --fit", "may be D"),
    ],
)
def test_a_table_with_two_readings_is_refused(run, tmp_path, text, options, message):
    (tmp_path / "in.csv").write_text(text)
    status, out, err = run(f"water {options} in.csv")
    assert status == 2 and not out and message in err


def test_a_width_column_does_not_replace_the_property_asked_for(run, tmp_path):
    (tmp_path / "in.csv").write_text("T (K),P (psig),Width (mm)\n300,0,5\n")
    _, out, err = run("toluene -i in.csv --property viscosity")
    assert pd.read_csv(io.StringIO(out))["viscosity (Pa·s)"][0] == pytest.approx(0.54e-3, rel=0.01)
    assert "not used: 'Width (mm)'" in err and "toluene (108-88-3)" in err and "gauge pressure" in err


def test_a_second_fit_to_one_file_keeps_the_first(run, tmp_path):
    (tmp_path / "D.csv").write_text("T (K),P (bar),D_self (10^-9 m2/s),D_err (m2/s)\n298.15,1,3,1e-10\n")
    (tmp_path / "eta.csv").write_text("T (K),P (bar),eta (cp)\n298.15,1,0.6\n")
    assert [run(f"toluene --fit {name}.csv --save m.json")[0] for name in ("D", "eta", "eta")] == [0, 0, 0]
    both = Fluid.load(tmp_path / "m.json").transport(T=298.15, P=1e5)
    assert [both[name].value for name in ("diffusion", "viscosity")] == pytest.approx([3e-9, 6e-4], rel=0.02)
    saved = (tmp_path / "m.json").read_bytes()
    assert run("benzene --fit eta.csv --save m.json")[0] == 2
    assert (tmp_path / "m.json").read_bytes() == saved
    assert run("benzene --fit eta.csv --save m.json --overwrite")[0] == 0


def test_fit_save_and_use(run, tmp_path):
    (tmp_path / "runs.csv").write_text(
        "T (C),D (cm2/s),viscosity (cP)\n10,2.1e-5,0.70\n25,2.6e-5,0.58\n50,3.6e-5,0.44\n"
    )
    status, out, _ = run("toluene --fit runs.csv --P 1atm --save mine.json")
    assert status == 0 and "λr" in out
    assert Fluid.load(tmp_path / "mine.json").viscosity(T=298.15, P=1e5).value == pytest.approx(
        0.58e-3, rel=0.02
    )
    assert "3 of your measurements" in run("mine.json --T 25C --P 1atm")[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("tolune --T 25C --P 1atm", "did you mean 'toluene'"),
        ("toluene --T 298 --P 1atm", "needs a unit"),
        ("toluene --T 25C", "exactly one of --P"),
        ("benzene --T 0C --P 1atm", "melting point"),
        ("toluene --input bare.csv", "has no unit"),
        ("toluene --input bare.csv --unit T=K --unit P=bar --output bare.csv", "is the input"),
        ("toluene --input bare.csv --unit T=K --unit P=bar --T 300K", "both"),
        ("toluene --fit bare.csv --unit T=K --unit P=bar --save x.json", "no column D"),
        ("toluene --fit bare.csv", "go together"),
        ("toluene --T 25C --P 1atm --units kg", "no result"),
    ],
)
def test_errors(run, tmp_path, words, message):
    (tmp_path / "bare.csv").write_text("T,P\n300,1\n")
    status, out, err = run(words)
    assert status == 2 and not out and message in err


def test_list(run):
    assert len(run("--list")[1].splitlines()) == len(Fluid.names())
