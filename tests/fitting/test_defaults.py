"""The defaults come from data/, and users can add to it."""

import tomllib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from equations import catalog, load, viscosity
from fitting.defaults import difference
from fitting.defaults.calibrated import Plan, fit_default
from fitting.defaults.data import Data, usable
from fitting.defaults.scoring import COLUMNS, coverage, sample_of
from fitting.least_squares import Guidance
from fitting.sample import Sample
from fluxforms.cli.main import main


def test_the_shipped_records_are_what_the_data_give(capsys):
    assert main(["fit", "--check"]) == 0, capsys.readouterr().out


def test_the_check_notices_a_changed_coefficient():
    record = catalog["viscosity"].record
    changed = replace(
        record, coefficients={**record.coefficients, "b000": record.coefficients["b000"] + 1e-3}
    )
    assert difference(record) is None
    assert "differs from its refit" in difference(changed)


@pytest.mark.parametrize("name", COLUMNS)
def test_bands_cover_the_test_rows(name):
    overall = coverage(catalog[name].record, sample_of(name, "test")).loc["all"]
    assert round(overall["covered"] * overall["rows"]) >= binom.ppf(0.005, overall["rows"], 0.95)


def test_a_band_bounds_the_truth_and_not_the_noise():
    record, random = catalog["viscosity"].record, np.random.default_rng(0)
    states = sample_of("viscosity", "train").inputs
    truth = record.predict(states)
    measured = truth * np.exp(0.1 * random.normal(size=len(truth)))
    noisy = Sample(states, measured, 0.1 * measured)
    plan = Plan("viscosity", "", "", record.coefficients, record.domain.limits, {"all": {}}, 0.0, Guidance())
    fitted = fit_default(plan, noisy, noisy)
    low, high = fitted.band.interval({**states, "value": fitted.predict(states)}, 0.95)
    assert ((low <= truth) & (truth <= high)).mean() > 0.88
    assert np.median(np.log(high / low)) / 2 < 0.6 * 1.96 * 0.1


def test_added_runs_move_the_fit_and_test_rows_do_not(tmp_path):
    rows = Data().rows("mie")
    more = rows.assign(case=rows["case"] + "x", viscosity=1.1 * rows["viscosity"])
    results = {}
    for split in ("train", "test"):
        more.assign(split=split).to_csv(tmp_path / "more.csv", index=False)
        assert (
            main(["fit", "viscosity", "--add", str(tmp_path / "more.csv"), "--out", str(tmp_path / split)])
            == 0
        )
        results[split] = load(tmp_path / split / "viscosity.json")(0.8, 1.5) / viscosity(0.8, 1.5)
    assert results["train"] == pytest.approx(1.05, abs=0.02)
    assert results["test"] == pytest.approx(1, abs=1e-4)


def test_runs_of_another_system_are_refused(tmp_path):
    Data().rows("tube").assign(case=lambda rows: rows["case"] + "x", model="bgk").to_csv(tmp_path / "bgk.csv")
    with pytest.raises(ValueError, match="model = shakhov"):
        Data.with_runs({"bgk.csv": pd.read_csv(tmp_path / "bgk.csv")}).rows("tube")
    pd.DataFrame({"rho": [1]}).to_csv(tmp_path / "plain.csv")
    with pytest.raises(ValueError, match="not a campaign's table"):
        Data.with_runs({"plain.csv": pd.read_csv(tmp_path / "plain.csv")})


def test_the_follow_up_campaign_is_valid_and_spread_out(tmp_path):
    path = tmp_path / "next.toml"
    assert main(["fit", "diffusion_bulk", "--next", str(path), "--cases", "20"]) == 0
    cases = pd.DataFrame(tomllib.loads(path.read_text())["regions"]["least_certain"]["cases"])
    assert len(cases.drop_duplicates()) == 20
    assert cases["rho"].std() > 0.1
    assert main(["campaign", str(path), "--dry-run"]) == 0


def test_added_runs_that_would_go_unused_are_refused(tmp_path, capsys):
    Data().rows("slit").assign(solver="mine").to_csv(tmp_path / "more.csv", index=False)
    assert main(["fit", "--add", str(tmp_path / "more.csv")]) == 2
    assert "the solver 'mine', on which no default rests" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["diffusion_bulk", "viscosity", "thermal_conductivity"])
def test_the_bands_hold_for_runs_in_larger_boxes(name):
    rows, record, (_, value, error) = (
        usable(Data().rows("large_box"), "test"),
        catalog[name].record,
        COLUMNS[name],
    )
    found = coverage(record, Sample.of(record.form.inputs, rows, rows[value], rows[error])).loc["all"]
    assert round(found["covered"] * found["rows"]) >= binom.ppf(0.025, found["rows"], 0.95)


def test_the_dilute_gas_has_a_band_that_holds_the_fluid():
    equation = catalog["dilute_diffusion"]
    found = coverage(equation.record, sample_of("diffusion_bulk", "test")).loc["all"]
    assert round(found["covered"] * found["rows"]) >= binom.ppf(0.005, found["rows"], 0.95)
    low, high = equation.interval(0.8, 1.0)
    assert low < catalog["diffusion_bulk"](0.8, 1.0) < high
    low, high = equation.interval(1e-6, 2.0)
    assert high / low < 1.01
