from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from equations import ANGELIS_SCALE, DomainError, catalog, load
from equations.model.form import Variable
from fitting.calibration import conformal_band
from fitting.defaults.data import Data
from fitting.hull import domain_without_gaps, supported_domain
from fitting.least_squares import fit_coefficients
from fitting.metrics import metrics
from fitting.papers import reference as published
from fitting.sample import Sample
from fluxforms.cli.main import main

RUNS = Path(__file__).parents[2] / "examples" / "runs.csv"
XY = (Variable("x"), Variable("y"))


def test_metrics_by_hand():
    errors = metrics([1.0, 2.0, 6.0], [1.0, 4.0, 4.0])
    assert errors == pytest.approx(
        {"rows": 3, "r2": 1 - 8 / 6, "aad": 4 / 3, "mse": 8 / 3, "aard": 1 / 3, "median": 0.5, "max": 0.5}
    )


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("angelis_fluid", published.bulk),
        ("angelis_bulk", published.bulk),
        ("angelis_confined", published.confined),
    ],
)
def test_a_refit_beats_the_printed_coefficients(reference, name, table):
    record, rows = catalog[name].record, table()
    sample = Sample.of(record.form.inputs, rows, rows["D"])
    fitted = fit_coefficients(record.form, record.coefficients, sample)
    before = metrics(record.predict(sample.inputs), sample.target)
    after = metrics(record.form.evaluate({**fitted, **sample.inputs}), sample.target)
    assert after["aard"] < before["aard"]
    assert after["median"] < before["median"]


@settings(max_examples=40)
@given(seed=st.integers(0, 10**6), rows=st.integers(1, 50), scale=st.sampled_from([1e-9, 1.0, 1e7]))
def test_the_domain_holds_every_row(seed, rows, scale):
    random = np.random.default_rng(seed)
    x = random.normal(size=rows)
    columns = {
        "x": scale * x + random.choice([0, 300]),
        "y": x + random.choice([0, 0.3]) * random.normal(size=rows),
    }
    assert domain_without_gaps(XY, Sample(columns, np.ones(rows))).contains(columns).all()


def test_the_domain_leaves_out_empty_corners():
    x, y = np.random.default_rng(0).random((2, 500))
    domain = supported_domain(XY, Sample({"x": x, "y": y}, x)[x + y < 1])
    assert domain.contains({"x": 0.4, "y": 0.4}) and not domain.contains({"x": 0.6, "y": 0.6})


def grid(xs, ys):
    return [(x, y) for x in xs for y in ys]


GAS, LIQUID, COLD = [0.01, 0.02, 0.03, 0.04], [0.7, 0.75, 0.8, 0.85], [0.9, 0.95, 1.0, 1.05, 1.1]
JITTER = np.random.default_rng(0).normal(size=40)


@pytest.mark.parametrize(
    ("states", "inside", "outside"),
    [
        (grid(GAS + LIQUID, COLD), [(0.025, 1), (0.72, 1)], [(0.35, 1), (0.1, 0.9)]),
        (grid([0.01, *LIQUID], COLD), [(0.72, 1)], [(0.35, 1)]),
        (grid([0.001, 0.01, 0.1, *LIQUID], COLD), [(0.05, 1)], [(0.35, 1)]),
        (grid([1e-3, 2e-3, 5e-3, 10, 30, 100, 300, 1000], COLD), [(500, 1)], [(0.5, 1)]),
        (grid([-9, -8, -7, 0, 1, 2, 9, 10], COLD), [(0.5, 1)], [(-4, 1), (5, 1)]),
        # Around the two-phase region, over supercritical isotherms.
        (
            grid(GAS + LIQUID, COLD) + grid(np.linspace(0.01, 0.85, 15), [1.5, 2, 2.5]),
            [(0.35, 1.8), (0.8, 1.3)],
            [(0.35, 1), (0.35, 1.3)],
        ),
        # Coarse, geometric and measured grids are meant to be interpolated.
        (grid([0, 0.1, 1, 10, 100, 1000], [1, 2]), [(500, 1.5), (0.05, 1.5)], []),
        (grid([3.4, 5.1, 6.8, 10.2, 15.3], [1, 1.5, 4]), [(13, 3)], []),
        (grid(np.repeat([1, 2], 20) + 0.003 * JITTER, COLD), [(1.5, 1)], []),
    ],
)
def test_the_domain_leaves_out_wide_gaps_only(states, inside, outside):
    x, y = np.transpose(states)
    domain = domain_without_gaps(XY, Sample({"x": x, "y": y}, np.ones(len(x))))
    assert domain.contains({"x": x, "y": y}).all()
    assert [
        state for state in inside + outside if domain.contains(dict(zip("xy", state, strict=True)))
    ] == inside


def test_scattered_rows_seldom_leave_a_gap():
    random, lost = np.random.default_rng(0), []
    for _ in range(100):
        x, y = random.random((2, 60))
        sample, new = Sample({"x": x, "y": 10 ** (3 * y)}, x), random.random((2, 500))
        states = {"x": new[0], "y": 10 ** (3 * new[1])}
        kept = [make(XY, sample).contains(states).sum() for make in (domain_without_gaps, supported_domain)]
        lost.append(1 - kept[0] / kept[1])
    assert np.mean(lost) < 0.01


def test_a_fit_to_a_gas_and_a_liquid_refuses_the_states_between(tmp_path):
    rho, T = np.transpose(grid(GAS + LIQUID, COLD))
    pd.DataFrame({"rho": rho, "T": T, "D": 0.1 * T / rho}).to_csv(tmp_path / "runs.csv", index=False)
    assert main(["fit", "papastamatiou", "--input", str(tmp_path / "runs.csv"), "--out", str(tmp_path)]) == 0
    equation = load(tmp_path / "papastamatiou.json")
    with pytest.raises(DomainError, match=r"no rows with rho between 0\.04 and 0\.7"):
        equation(0.35, 1)
    values = equation(np.tile([0.04, 0.35, 0.7], 10_000), 1, outside="nan")
    np.testing.assert_allclose(values[:3], [2.5, np.nan, 1 / 7], rtol=1e-4)


@pytest.mark.parametrize("factors", [(1, 1, 1), (1, 1, 1e-8), (1, 1, 1e-20), (1, 1, 1e9), (1680, 120, 5e-8)])
def test_a_fit_is_as_good_in_any_unit(tmp_path, factors):
    (pd.read_csv(RUNS).iloc[:, :3] * factors).to_csv(tmp_path / "runs.csv", index=False)
    words = ["--input", str(tmp_path / "runs.csv"), "--out", str(tmp_path), "--repeats", "1"]
    assert main(["fit", "angelis_bulk", *words]) == 0
    assert load(tmp_path / "angelis_bulk.json").record.accuracy["all rows (in-sample)"]["aard"] < 0.015


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("chapman_enskog", lambda D: 1e-8 * D, "times the data"),
        ("angelis_bulk", lambda D: np.random.default_rng(0).permutation(D), "does not follow the data"),
    ],
)
def test_a_fit_that_fails_is_not_saved(tmp_path, capsys, name, change, message):
    pd.read_csv(RUNS).iloc[:, :3].assign(D=lambda runs: change(runs["D"])).to_csv(tmp_path / "runs.csv")
    assert main(["fit", name, "--input", str(tmp_path / "runs.csv"), "--out", str(tmp_path / "fits")]) == 2
    assert message in capsys.readouterr().err and not (tmp_path / "fits").exists()


def test_bands_follow_the_noise_and_cover_new_rows():
    random = np.random.default_rng(0)

    def draw(count):
        x = random.random(count)
        return Sample({"x": x}, np.exp(np.where(x < 0.5, 0.01, 0.2) * random.normal(size=count)))

    band = conformal_band(draw(2000), np.ones(2000), "")
    new = draw(20_000)
    low, high = band.interval({**new.inputs, "value": np.ones(len(new))}, 0.95)
    covered = (low <= new.target) & (new.target <= high)
    for part, sigma in ((new.inputs["x"] < 0.5, 0.01), (new.inputs["x"] >= 0.5, 0.2)):
        assert covered[part].mean() == pytest.approx(0.95, abs=0.02)
        assert np.median(np.log(high / low)[part]) == pytest.approx(2 * 1.96 * sigma, rel=0.2)


@pytest.fixture
def table(tmp_path):
    random = np.random.default_rng(1)
    rho, T = random.uniform(0.5, 0.9, 60), random.uniform(1, 2, 60)
    measured = ANGELIS_SCALE * 0.123 * T / rho * np.exp(0.01 * random.normal(size=60))
    path = tmp_path / "runs.csv"
    pd.DataFrame({"density": rho, "t": T, "result": measured}).to_csv(path, index=False)
    return path


def fit(table, *options):
    columns = ["--column", "rho=density", "--column", "D=result", "--scale", str(ANGELIS_SCALE)]
    return main(["fit", "papastamatiou", "--input", str(table), *columns, *map(str, options)])


def test_the_command_writes_a_working_equation(table, tmp_path, capsys):
    assert fit(table, "--out", tmp_path / "fits") == 0
    assert "held-out folds" in capsys.readouterr().out
    equation = load(tmp_path / "fits" / "papastamatiou.json")
    low, high = equation.interval(0.7, 1.5)
    assert equation(0.7, 1.5) == pytest.approx(0.123 * 1.5 / 0.7, rel=0.005)
    assert 1.02 < high / low < 1.08
    assert np.isnan(equation(0.2, 1.5, outside="nan"))


def test_the_command_loses_no_earlier_fit(table, tmp_path, capsys):
    assert fit(table) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["runs.csv"]
    assert fit(table, "--out", tmp_path) == fit(table, "--out", tmp_path) == 0
    first = (tmp_path / "papastamatiou.json").read_text()
    assert fit(table, "--out", tmp_path, "--seed", 5) == 2
    assert "--overwrite" in capsys.readouterr().err
    assert (tmp_path / "papastamatiou.json").read_text() == first


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["0.5,1,2"] * 3, "at least 10 rows"),
        (["0.5,1,2"] * 11 + ["0.6,1,0"], "must be positive, but is 0.0 in row 13"),
        (["0.5,1,2"] * 11 + ["0,1,2"], "no usable value at rho = 0"),
        (["0.5,1,2"] * 11 + ["0.6,,2"], "row 13, column 't'"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(table, capsys, lines, message):
    table.write_text("\n".join(["density,t,result", *lines]))
    assert fit(table) == 2
    assert message in capsys.readouterr().err


def test_added_runs_of_another_solver_version_are_named(tmp_path, capsys):
    runs = Data().rows("collision")[:5].assign(case=list("abcde"), solver_version=99)
    runs.to_csv(tmp_path / "more.csv", index=False, sep=";", decimal=",")
    assert main(["fit", "dilute_viscosity", "--add", str(tmp_path / "more.csv")]) == 0
    out, err = capsys.readouterr()
    assert "more.csv adds" in out and "solver_version 99 of collision, and the shipped rows have 1" in err


def test_list_shows_every_equation_and_describes_one(capsys):
    assert main(["list"]) == 0
    assert [line.split("(")[0] for line in capsys.readouterr().out.splitlines()] == list(catalog)
    assert main(["list", "zhu"]) == 0
    assert "not checked against the original" in capsys.readouterr().out
