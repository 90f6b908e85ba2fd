import numpy as np
import pandas as pd
import pytest

import equations
from equations import DomainError
from fitting.dataset import HELD_OUT
from fitting.search import Asymptote, Dataset, Settings, search
from fitting.search.expression import constant_count

QUICK = {"runs": 2, "generations": 8, "max_complexity": 16}
X = np.linspace(1, 3, 60)


def curve(y, x=X):
    return Dataset.of({"x": x, "y": y}, "y")


def loaded(found, folder):
    found.record().write(folder / "found.json")
    return equations.load(folder / "found.json")


@pytest.fixture(params=["operon", "stepwise"])
def quick(request):
    if request.param == "operon":
        pytest.importorskip("pyoperon")
    return Settings(**QUICK, engine=request.param)


def test_a_law_is_recovered_to_double_precision(quick, law, tmp_path):
    calls = []
    found = search(Dataset.of(law, "y"), quick, lambda *call: calls.append(call))
    equation = loaded(found, tmp_path)
    assert equation(1.5, 2.0) == pytest.approx(2.5 * 1.5**1.7 * np.exp(-0.4), rel=1e-8)
    with pytest.raises(DomainError):
        equation(5.0, 2.0)
    front = found.pieces[0].front
    assert (np.diff([c.complexity for c in front]) > 0).all()
    assert (np.diff([c.error for c in front]) < 0).all()
    assert calls == [(0, 3), (1, 3), (2, 3), (3, 3)]
    assert search(Dataset.of(law, "y"), quick).pieces == found.pieces


def test_units_do_not_matter(quick, law):
    si = pd.DataFrame({"width (m)": law["a"] * 1e-9, "n": law["b"] * 1e25, "D": law["a"] / law["b"] * 1e-11})
    assert search(Dataset.of(si, "D"), quick).pieces[0].chosen.worst < 1e-6


def test_the_band_covers_new_noisy_rows(proposing, tmp_path):
    proposing(["1.1 * x^1.4"])
    random = np.random.default_rng(1)
    x, fresh = random.uniform(1, 3, (2, 2000))
    found = search(curve(x**1.5 * random.lognormal(0, 0.05, 2000), x), Settings(runs=1))
    low, high = loaded(found, tmp_path).interval(fresh, level=0.9, outside="extrapolate")
    truth = fresh**1.5 * random.lognormal(0, 0.05, 2000)
    assert np.mean((low < truth) & (truth < high)) == pytest.approx(0.9, abs=0.04)


def test_held_out_rows_do_not_shape_the_form(proposing):
    proposing(["1.1 * x^1.4 + 0.2"])
    clean = curve(X**1.5)
    spoiled = curve(np.where(clean.held_out, 1.5, 1) * X**1.5)
    first, second = (search(dataset, Settings(runs=1)) for dataset in (clean, spoiled))
    assert first.record().coefficients == second.record().coefficients
    assert second.record().accuracy[HELD_OUT]["aard"] == pytest.approx(1 / 3, rel=1e-3)


def test_forms_are_ranked_by_the_runs_that_found_them(proposing):
    proposing(["0.9 * x^1.4", "x + 0.3"], ["2.0 * x^1.7"], ["1.3 * x^1.2"])
    best = search(curve(2 * X**1.5), Settings(runs=3)).pieces[0].recurring[0]
    assert (best.formula, best.recurrence) == ("2.0 * pow(x, 1.5)", 3)


def test_the_threshold_picks_the_simplest_form_under_it(proposing):
    proposing(["2.0 * x + 0.5"])
    dataset = curve(2 * X + 0.5)
    loose, tight = (search(dataset, Settings(runs=1, loss="max", threshold=t)).pieces[0] for t in (0.1, 0.01))
    assert (loose.chosen.complexity, tight.chosen.complexity) == (3, 5)


def test_a_missing_constant_is_grown(proposing):
    proposing(["2.0 * x"])
    chosen = search(curve(2 * X**1.5 + 0.7), Settings(runs=1)).pieces[0].chosen
    assert chosen.complexity == 7
    assert chosen.worst < 1e-9


GAP = np.r_[np.linspace(1, 1.7, 30), np.linspace(2.3, 3, 30)]


@pytest.mark.parametrize(
    ("formula", "values", "fault"),
    [
        ("3 + 1 / (x - 2)", 5 + 1 / (GAP - 2), "has a pole"),
        ("1 / (x - 2)^2", 1 / (GAP - 2) ** 2, "has a pole"),
        ("(x - 2)^2 - 1/20", (GAP - 2) ** 2 - 0.05, "goes negative"),
        ("sqrt((x - 2)^2 - 1/20)", np.sqrt((GAP - 2) ** 2 - 0.05), "is undefined somewhere"),
    ],
)
def test_faults_between_the_rows_reject_a_form(proposing, formula, values, fault):
    proposing([formula])
    with pytest.raises(RuntimeError, match=f"no form passed.*{fault}"):
        search(curve(values, GAP), Settings(runs=1))


def test_declared_monotonicity_rejects_the_better_fit(proposing):
    proposing(["1.0 + (x - 1.2)^2", "0.9 * x^1.3"])
    dataset = curve(1 + (X - 1.2) ** 2)
    assert search(dataset, Settings(runs=1)).pieces[0].chosen.worst < 1e-9
    rising = search(dataset, Settings(runs=1, increasing=("X",)))
    assert "is not increasing in x" in rising.pieces[0].rejected
    assert (np.diff(rising.record().predict({"x": X})) >= 0).all()


@pytest.mark.parametrize("limit", [Asymptote("x", np.inf, "4"), Asymptote("x", 0, "0")])
def test_a_declared_limit_holds(proposing, limit):
    proposing(["1.0 + 0.3 * x", "3.0 * x / (2.0 + x)"])
    y = 4 * X / (3 + X) * np.random.default_rng(0).lognormal(0, 0.02, 60)
    found = search(curve(y), Settings(runs=1, limits=(limit,)))
    assert any("misses the limit" in fault for fault in found.pieces[0].rejected)
    at = np.array([min(limit.at, 1e12)])
    assert found.record().predict({"x": at}) == pytest.approx(float(limit.value), rel=0.02)


def test_a_factor_on_a_shipped_equation(proposing, tmp_path):
    proposing(["exp(1.2 * x)"])
    rho, T = np.random.default_rng(0).uniform([0, 1], [0.5, 4], (80, 2)).T
    table = {"x": rho, "T": T, "eta": equations.dilute_viscosity(T) * np.exp(1.5 * rho)}
    settings = Settings(runs=1, known="dilute_viscosity", limits=(Asymptote("x", 0, "known"),))
    found = search(Dataset.of(table, "eta"), settings)
    assert found.pieces[0].chosen.formula == "dilute_viscosity * exp(1.5 * x)"
    assert loaded(found, tmp_path)(0.2, 2.0) == pytest.approx(equations.dilute_viscosity(2.0) * np.exp(0.3))


def test_terms_are_selected_on_a_limit_and_meet_it_exactly():
    rho, T = np.random.default_rng(0).uniform([0.05, 1], [0.9, 4], (120, 2)).T
    table = {"rho": rho, "T": T, "eta": equations.dilute_viscosity(T) * np.exp(1.3 * rho + 2.2 * rho**3 / T)}
    limit = Asymptote("rho", 0, "dilute_viscosity")
    settings = Settings(
        runs=1,
        generations=1,
        engine="stepwise",
        known="dilute_viscosity",
        limits=(limit,),
        max_constants=2,
        max_complexity=16,
    )
    found = search(Dataset.of(table, "eta"), settings)
    assert found.pieces[0].chosen.worst < 1e-6
    assert max(constant_count(candidate.factor) for candidate in found.pieces[0].front) == 2
    assert found.record().predict({"rho": 0.0, "T": 2.0}) == pytest.approx(equations.dilute_viscosity(2.0))


def test_a_few_stray_rows_do_not_bend_the_form():
    y = 2 * X**1.5 * np.where(np.arange(len(X)) % 10 == 3, 0.01, 1)
    found = search(curve(y), Settings(runs=1, generations=1, engine="stepwise", max_complexity=7))
    assert found.pieces[0].chosen.training["median"] < 0.002


def test_ranges_become_one_record(proposing, tmp_path):
    proposing(["1.5 * x^1.1"])
    x = np.linspace(1, 3, 120)
    found = search(curve(np.where(x <= 2, x**2, 2.2 * x), x), Settings(runs=1, split=("x", (2,))))
    assert loaded(found, tmp_path)(np.array([1.5, 2.5])) == pytest.approx([2.25, 5.5])
    assert found.jumps() == pytest.approx([0.1])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"operators": ("lin",)}, "engine .* does not support the operator lin"),
        ({"nesting_limit": 9}, "engine .* does not support a nesting limit"),
        ({"operators": ("sin",)}, "'sin' is not one of"),
        ({"seconds": float("nan")}, "seconds must be a positive number"),
        ({"runs": 100, "seconds": 10}, "100 do not fit in 10 seconds"),
        ({"known": "2 - x"}, "not a positive number in 30 rows"),
        ({"known": "1 - z"}, "'z' is not one of the inputs: x"),
        ({"known": "dilute_viscosity"}, "needs an input called T"),
        ({"split": ("x", (5,))}, "between 1 and 3"),
        ({"split": ("x", (1.1,))}, "too few rows"),
    ],
)
def test_bad_settings_are_refused_before_any_run(options, message):
    with pytest.raises(ValueError, match=message):
        search(curve(X), Settings(engine="operon", **options))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table[:10], "too few rows"),
        (lambda table: table[:0], "too few rows"),
        (lambda table: pd.concat([table[:5]] * 20), "too few rows"),
        (lambda table: table.assign(y=2.0), "'y' is constant"),
        (lambda table: table.assign(a=table["a"].mask(table.index == 4)), "a must be a finite number.*row 5"),
        (lambda table: table.assign(y=table["y"] - 1), "must be positive"),
        (lambda table: table.drop(columns="y"), "no column 'y'"),
    ],
)
def test_unusable_tables_are_refused(law, change, message):
    with pytest.raises(ValueError, match=message):
        Dataset.of(change(law), "y")


def test_repeats_of_a_state_stay_on_one_side(law):
    held_out = Dataset.of(pd.concat([law, law]), "y").held_out
    assert (held_out[:150] == held_out[150:]).all()
    assert held_out.mean() == 0.2


def test_it_beats_the_printed_bulk_equation(reference):
    pytest.importorskip("pyoperon")
    dataset = Dataset.of(
        pd.read_csv(reference / "molecular" / "Bulk.csv"), "D_reduced", ["Rho_reduced", "Temp_reduced"]
    )
    ours = search(dataset, Settings(max_complexity=15, runs=2, generations=25)).pieces[0].chosen.held_out
    printed = equations.ANGELIS_SCALE * equations.angelis_bulk(*dataset.matrix.T)
    theirs = dataset.accuracy(printed)[HELD_OUT]
    assert ours["median"] < theirs["median"]
    assert ours["aard"] < theirs["aard"]
