import csv
import io
import re
import sys

import numpy as np
import pytest

from equations import ANGELIS_SCALE, catalog, diffusion_bulk, dilute_viscosity
from fluxforms.cli.main import main
from fluxforms.tables import read_table


@pytest.fixture
def evaluate(capsys, tmp_path):
    def run(*words, table=None):
        if table is not None:
            (tmp_path / "states.csv").write_text(table, "utf-8")
            words = (*words, "--input", tmp_path / "states.csv")
        return main(["eval", *map(str, words)]), *capsys.readouterr()

    return run


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_one_state(evaluate):
    low, high = catalog["diffusion_bulk"].interval(0.8, 1.0, level=0.9)
    line = f"D = {diffusion_bulk(0.8, 1.0):.6g}   (90 % band: {low:.4g} to {high:.4g})\n"
    assert evaluate("diffusion_bulk", "t=1", "rho=0,8", "--level", 0.9) == (0, line, "")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("difusion_bulk", "did you mean diffusion_bulk"),
        ("diffusion_bulk rho=0.8", "needs T=..."),
        ("diffusion_bulk rho=0.8 T=1 T=2", "T is given twice"),
        ("diffusion_bulk rho=0.8 T=300K", "not a plain number"),
        ("diffusion_bulk rho=0.8 T=nan", "not a finite number"),
        ("diffusion_bulk density=0.8 T=1", "no input 'density'"),
        ("diffusion_bulk rho=5 T=1", "rho = 5 must be"),
        ("flow_rate p=0 l=1 delta=1,000", "ambiguous"),
        ("diffusion_bulk rho=0.8 T=1 --scale 0", "--scale must be"),
        ("diffusion_bulk -i nowhere.csv", "nowhere.csv"),
    ],
)
def test_bad_input_is_one_line(evaluate, words, message):
    status, out, err = evaluate(*words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_rows_outside_are_kept_marked_and_set_the_status(evaluate):
    status, out, err = evaluate("diffusion_bulk", table="case,rho,T\na,0.8,1\n\nb,5,1\n")
    inside, outside = rows(out)
    assert status == 1
    assert float(inside["diffusion_bulk"]) == pytest.approx(diffusion_bulk(0.8, 1.0), rel=1e-13)
    assert float(inside["diffusion_bulk_low"]) < float(inside["diffusion_bulk_high"])
    assert (inside["case"], inside["diffusion_bulk_status"]) == ("a", "ok")
    assert (outside["case"], outside["diffusion_bulk"], outside["diffusion_bulk_low"]) == ("b", "", "")
    assert outside["diffusion_bulk_status"].startswith("rho = 5 must be")
    assert "1 of 2 rows are outside the domain and have no value; the first is row 4" in err


def test_an_input_comes_from_a_column_the_command_line_or_its_default(evaluate):
    def value(*words, table):
        status, out, err = evaluate("dilute_viscosity", *words, table=table)
        assert status == 0
        return pytest.approx(float(rows(out)[0]["dilute_viscosity"]), rel=1e-13), err

    assert value(table="T,Lambda_R\n2,20\n")[0] == dilute_viscosity(2, 20)
    assert value("lambda_r=20", table="T\n2\n")[0] == dilute_viscosity(2, 20)
    assert value("--column", "lambda_r=lambda", table="T,lambda\n2,20\n")[0] == dilute_viscosity(2, 20)
    by_default, note = value("--ignore", "lambda", table="T,lambda\n2,20\n")
    assert by_default == dilute_viscosity(2, 12)
    assert "using lambda_r = 12" in note
    assert "both on the command line" in evaluate("dilute_viscosity", "T=1", table="T\n2\n")[2]


@pytest.mark.parametrize(
    ("words", "table", "message"),
    [
        ("flow_rate", "P,L,R,delta\n0.5,2,0.02,10\n", "'P' differs in letter case.*--column p=NAME"),
        ("flow_rate", "p,L,R,delta\n0.5,2,0.02,10\n", "'L' differs in letter case"),
        ("diffusion_confined", "rho,T,h,x\n0.8,1,12,3\n", "'h' differs in letter case"),
        *(
            ("diffusion_bulk", f"rho,T,{name}\n0.8,1.5,20\n", f"'{name}' may be lambda_r.*--ignore")
            for name in ("lambda", "λ", "lr", "lamda_r", "Lambda_rep", "Mie exponent")
        ),
        ("diffusion_bulk rho=0.8", "Rho,T\n0.7,1.5\n", "rho is given both.*--ignore Rho"),
        ("diffusion_bulk rho=0.8", "ρ*,T\n0.7,1.5\n", "rho is given both"),
        ("diffusion_bulk lambda_r=12", "rho,T,λr\n0.7,1.5,20\n", "lambda_r is given both"),
        ("diffusion_bulk", "rho,T (K)\n0.7,1.5\n", "not in reduced units"),
        ("diffusion_bulk", "rho,T,T*\n0.7,3,1.5\n", "several columns that could be T"),
        ("diffusion_bulk", "rho;T\n1;1.250\n", "ambiguous.*--decimal '.'"),
    ],
)
def test_a_column_in_doubt_is_refused(evaluate, words, table, message):
    status, out, err = evaluate(*words.split(), table=table)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert re.search(message, err)


def test_one_line_says_what_was_read(evaluate):
    _, out, err = evaluate("diffusion_bulk", table="Run 4\nt,rho,Temp\n1.0,0.8,2.5\n\n2.0,0.8,2.5\n")
    assert float(rows(out)[0]["diffusion_bulk"]) == pytest.approx(diffusion_bulk(0.8, 2.5))
    assert err.endswith(
        "states.csv, headed by row 2, skipping 2; rho is 'rho', T is 'Temp'; not used: 't'; "
        "using lambda_r = 12\n"
    )


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_an_output_replaces_only_its_own_kind(evaluate, tmp_path, name):
    out = tmp_path / name
    assert evaluate("diffusion_bulk", "-o", out, table="rho,T\n0.8,1\n")[0] == 0
    assert evaluate("diffusion_bulk", "-o", out, table="rho,T\n0.8,2\n")[0] == 0
    own = out.read_bytes()
    assert main(["export", "diffusion_bulk", "excel", "-o", str(out)]) == 2
    assert out.read_bytes() == own
    assert main(["export", "diffusion_bulk", "excel", "-o", str(out), "--overwrite"]) == 0
    assert main(["export", "viscosity", "excel", "-o", str(out)]) == 0
    other = out.read_bytes()
    status, _, err = evaluate("diffusion_bulk", "-o", out, table="rho,T\n0.8,1\n")
    assert status == 2 and "add --overwrite" in err and out.read_bytes() == other
    assert evaluate("diffusion_bulk", "-o", out, "--overwrite", table="rho,T\n0.8,1\n")[0] == 0


def test_files_and_standard_input(evaluate, tmp_path, monkeypatch):
    text = "rho;T\n0,8;1\n"
    assert evaluate("diffusion_bulk", "-o", tmp_path / "out.xlsx", table=text)[:2] == (0, "")
    assert read_table(tmp_path / "out.xlsx").numbers("diffusion_bulk") == pytest.approx(
        diffusion_bulk(0.8, 1)
    )
    assert evaluate("diffusion_bulk", "-o", tmp_path / "states.csv", table=text)[0] == 2
    assert (tmp_path / "states.csv").read_text() == text
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert "\n0,8;1;0,0" in evaluate("diffusion_bulk", "-i", "-")[1]


def test_the_published_table_with_its_own_names_and_unit(evaluate, reference):
    columns = "--column", "rho=Rho_reduced", "--column", "T=Temp_reduced"
    table = reference / "molecular" / "Bulk.csv"
    status, out, _ = evaluate("angelis_fluid", "-i", table, *columns, "--scale", ANGELIS_SCALE)
    errors = [abs(float(row["angelis_fluid"]) / float(row["D_reduced"]) - 1) for row in rows(out)]
    assert (status, len(errors)) == (0, 382)
    assert np.median(errors) == pytest.approx(0.032, abs=0.001)
