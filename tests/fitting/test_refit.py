import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from equations import ANGELIS_SCALE, catalog, load
from equations.model.form import Variable
from fitting.calibration import conformal_band
from fitting.hull import supported_domain
from fitting.least_squares import fit_coefficients
from fitting.metrics import metrics
from fitting.papers import reference as published
from fitting.sample import Sample
from fluxforms.cli.main import main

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
    assert supported_domain(XY, Sample(columns, np.ones(rows))).contains(columns).all()


def test_the_domain_leaves_out_empty_corners():
    x, y = np.random.default_rng(0).random((2, 500))
    domain = supported_domain(XY, Sample({"x": x, "y": y}, x)[x + y < 1])
    assert domain.contains({"x": 0.4, "y": 0.4}) and not domain.contains({"x": 0.6, "y": 0.6})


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


def test_list_shows_every_equation_and_describes_one(capsys):
    assert main(["list"]) == 0
    assert [line.split("(")[0] for line in capsys.readouterr().out.splitlines()] == list(catalog)
    assert main(["list", "zhu"]) == 0
    assert "not checked against the original" in capsys.readouterr().out
