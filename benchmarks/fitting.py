"""Refits and searches on made-up tables of the usual size and of ten times that.

Run: python -m benchmarks.fitting [refits] [searches]
"""

import time
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import sympy as sp
from scipy.optimize import least_squares
from sklearn.model_selection import RepeatedKFold, train_test_split

from benchmarks.equations import states_inside
from benchmarks.timing import fresh_random, run_parts
from equations import catalog
from equations.model.symbolic import expand_steps
from fitting.dataset import HELD_OUT, Dataset
from fitting.least_squares import free_names
from fitting.refit import Validation, refit
from fitting.sample import Sample
from fitting.search import Settings, search
from fitting.search.settings import OPERATORS, Engine

ROWS = (1000, 10_000)
NOISE = 0.02
SEARCH_SECONDS = 10
_SCIPY_OPTIONS = {"loss": "soft_l1", "f_scale": 0.002, "x_scale": "jac", "ftol": 1e-6}


def noisy_sample(name: str, rows: int) -> Sample:
    equation = catalog[name]
    inputs = dict(zip(equation.record.form.input_names, states_inside(equation, rows), strict=True))
    return Sample(inputs, equation(**inputs) * fresh_random().lognormal(0, NOISE, rows))


def scipy_refit(name: str, start: dict[str, float], sample: Sample) -> float:
    """As many fits as `refit` makes, to the same loss, with no domain or band. Returns the first's AARD."""
    record = catalog[name].record
    free = free_names(record.form)
    fixed = {key: value for key, value in record.coefficients.items() if key not in free}
    function = sp.lambdify(sp.symbols([*sample.inputs, *free]), expand_steps(record.form, fixed), cse=True)

    def errors(coefficients: Any, part: Sample) -> Any:
        return function(*part.inputs.values(), *coefficients) / part.target - 1

    rows = np.arange(len(sample))
    folds = RepeatedKFold(n_splits=Validation.folds, n_repeats=Validation.repeats, random_state=0).split(rows)
    fits = [
        least_squares(errors, [start[key] for key in free], args=(sample[train],), **_SCIPY_OPTIONS)
        for train in (rows, train_test_split(rows, random_state=0)[0], *(train for train, _ in folds))
    ]
    return float(np.abs(fits[0].fun).mean())


def our_refit(name: str, start: dict[str, float], sample: Sample) -> float:
    record = refit(name, "", "", catalog[name].record.form, start, sample).record
    return record.accuracy["all rows (in-sample)"]["aard"]


def refits() -> None:
    print(f"{'':20}{'rows':>8}{'refit s':>9}{'AARD':>8}{'SciPy s':>9}{'AARD':>8}{'ratio':>7}")
    for name in ("angelis_confined", "viscosity"):
        record, random = catalog[name].record, fresh_random()
        start = {**record.coefficients}
        start |= {key: start[key] * random.uniform(0.99, 1.01) for key in free_names(record.form)}
        for rows in ROWS:
            sample, cells, times = noisy_sample(name, rows), "", []
            for method in (our_refit, scipy_refit):
                started = time.process_time()
                with np.errstate(all="ignore"):
                    error = method(name, start, sample)
                times.append(time.process_time() - started)
                cells += f"{times[-1]:9.2f}{error:8.2%}"
            print(f"{name:20}{rows:8,}{cells}{times[1] / times[0]:7.1f}", flush=True)


def plain_operon(dataset: Dataset) -> tuple[int, float]:
    """The size and held-out error of Operon's own choice, with the same operators and time."""
    from pyoperon.sklearn import SymbolicRegressor

    model = SymbolicRegressor(
        allowed_symbols=",".join(["add", "sub", "mul", "div", "constant", "variable", *OPERATORS]),
        objectives=["r2", "length"],
        optimizer_iterations=3,
        max_evaluations=10**15,
        generations=10**9,
        max_time=SEARCH_SECONDS,
        random_state=0,
    )
    with np.errstate(all="ignore"):
        model.fit(dataset.matrix[~dataset.held_out], dataset.sample.target[~dataset.held_out])
    return int(model.stats_["model_complexity"]), dataset.accuracy(model.predict(dataset.matrix))[HELD_OUT][
        "aard"
    ]


def searches() -> None:
    def ours(engine: Engine, dataset: Dataset) -> tuple[int, float]:
        chosen = search(dataset, Settings(seconds=SEARCH_SECONDS, engine=engine)).pieces[0].chosen
        return chosen.complexity, chosen.held_out["aard"]

    methods: dict[str, Any] = {"search, stepwise": partial(ours, "stepwise")}
    if find_spec("pyoperon"):
        methods |= {"search, operon": partial(ours, "operon"), "Operon alone": plain_operon}
    print(f"\nA form for the conductivity, of which noise alone is {NOISE * np.sqrt(2 / np.pi):.1%} AARD")
    print(f"{'':20}{'rows':>8}{'CPU s':>8}{'complexity':>12}{'held-out AARD':>15}")
    for rows in ROWS:
        sample = noisy_sample("thermal_conductivity", rows)
        dataset = Dataset.of({**sample.inputs, "kappa": sample.target}, "kappa")
        for name, method in methods.items():
            started = time.process_time()
            size, error = method(dataset)
            print(f"{name:20}{rows:8,}{time.process_time() - started:8.1f}{size:12}{error:15.1%}", flush=True)


if __name__ == "__main__":
    run_parts(__doc__, refits, searches)
