"""A table that was opened, annotated and saved again in a spreadsheet."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from simulate import campaign
from simulate.campaign import runner
from simulate.campaign.store import make_record


def finished(bench, count):
    plan = bench.design(count)
    store = campaign.Store(plan)
    bench.cases.mkdir()
    for case in plan.cases:
        store.save(make_record(plan, case, {"square": case.inputs["x"] ** 2 * 1e-3, "seconds": 0.5}))
    store.collect()
    return store


def resave(bench, style="%.2f"):
    rows = bench.rows().astype({"format": float, "seed": float}).assign(note="20 °C, µ")
    rows.to_csv(bench.table, index=False, float_format=style, encoding="cp1252")


@pytest.mark.parametrize("style", ["%.2f", "%.0f", "%.3g"])
@pytest.mark.parametrize("is_fresh_checkout", [False, True])
def test_exact_numbers_return_and_notes_stay(bench, style, is_fresh_checkout):
    store = finished(bench, 4)
    exact = bench.rows().assign(note="20 °C, µ")
    if is_fresh_checkout:
        shutil.rmtree(bench.cases)
        store.collect()
    resave(bench, style)
    assert campaign.Store(bench.design(2)).collect(prune=True) == 2
    assert store.collect() == 4
    pd.testing.assert_frame_equal(bench.rows(), exact, check_like=True)


def test_an_edit_is_not_a_rounding(bench):
    store = finished(bench, 2)
    bench.rows().assign(status="suspect", square=7.5).to_csv(bench.table, index=False)
    store.collect()
    assert bench.rows()[["status", "square"]].to_numpy().tolist() == [["suspect", 7.5]] * 2


def test_rounded_rows_with_no_exact_copy_are_refused(bench):
    store = finished(bench, 4)
    shutil.rmtree(bench.cases)
    resave(bench)
    with pytest.raises(ValueError, match="was saved with rounded numbers"):
        store.collect()


def test_a_run_carries_on_while_its_table_is_locked(bench, monkeypatch, caplog):
    replace = Path.replace

    def as_on_windows(draft, target):
        if target == bench.table:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    plan = bench.design(4)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", as_on_windows)
        patch.setattr(runner, "REFRESH_SECONDS", 0)
        assert campaign.run(plan, workers=1) == 4
    assert "toy.csv is not up to date" in caplog.text
    assert campaign.run(plan) == 0 and len(bench.rows()) == 4
