"""The process boundary, against a stand-in for each PySR interface; and real PySR, opt-in."""

import os
import shlex
import sys

import pytest

from equations import angelis_bulk
from fitting.dataset import HELD_OUT
from fitting.papers import reference as published
from fitting.search import Dataset, Settings, search
from fitting.search.settings import CUSTOM_OPERATORS

COMMON = """binary_operators, unary_operators, complexity_of_operators, maxsize, niterations,
    timeout_in_seconds, constraints, nested_constraints, extra_sympy_mappings, random_state, deterministic,
    update, progress, verbosity"""
STAND_IN = """
import numpy

class PySRRegressor:
    def __init__(self, *, {arguments}):
        assert "lin(a) = 1 - a" in unary_operators and "exp1" in extra_sympy_mappings
        assert constraints["^"] == (9, 9) and nested_constraints["exp"] == {{"exp": 0}}

    def fit(self, X, y):
        print("chatter without an end of line", end="")
        self.equations_ = {{"equation": numpy.array(["(x0 * Inf)", "((x0 ^ 1.6) * exp1(-1.4, (0.9 / x1)))"])}}
"""
TUBE_PAPER = {"engine": "pysr", "operators": ("pow", "exp", "log", *CUSTOM_OPERATORS), "nesting_limit": 9}


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    return (tmp_path / "pysr.py").write_text


@pytest.mark.parametrize(
    "own",
    ["loss, procs, multithreading, equation_file", "elementwise_loss, parallelism, output_directory"],
    ids=["0.16", "2.7"],
)
def test_either_interface_is_driven_and_its_formulas_refitted(law, stand_in, own):
    stand_in(STAND_IN.format(arguments=f"{COMMON}, {own}"))
    found = search(Dataset.of(law, "y"), Settings(runs=2, python=(sys.executable,), **TUBE_PAPER))
    chosen = found.pieces[0].chosen
    assert (chosen.formula, chosen.recurrence) == ("2.5 * exp(-0.8 / b) * pow(a, 1.7)", 2)


def test_a_failure_shows_pysrs_last_words(law, stand_in):
    stand_in("raise SystemExit('Julia is out of order')")
    with pytest.raises(RuntimeError, match="Julia is out of order"):
        search(Dataset.of(law, "y"), Settings(engine="pysr", python=(sys.executable,)))


def test_the_missing_extra_is_named(law, monkeypatch):
    monkeypatch.setitem(sys.modules, "pysr", None)
    with pytest.raises(ImportError, match=r"pip install .*\[pysr\]"):
        search(Dataset.of(law, "y"), Settings(engine="pysr"))


@pytest.mark.slow
@pytest.mark.skipif("FLUXFORMS_PYSR" not in os.environ, reason="FLUXFORMS_PYSR names no Python with PySR")
def test_real_pysr_beats_the_printed_bulk_equation(reference):
    python = tuple(shlex.split(os.environ["FLUXFORMS_PYSR"]))
    dataset = Dataset.of(published.bulk(), "D", ["rho", "T"])
    settings = Settings(runs=1, generations=25, max_complexity=15, python=python, **TUBE_PAPER)
    chosen = search(dataset, settings).pieces[0].chosen
    print(chosen.complexity, chosen.formula, chosen.held_out)
    printed = dataset.accuracy(angelis_bulk(*dataset.matrix.T))[HELD_OUT]
    assert chosen.held_out["median"] < printed["median"]
    assert chosen.held_out["aard"] < printed["aard"]
