"""The three papers' learning results beside ours: `python -m benchmarks.papers PART`.

It needs the published data (FLUXFORMS_REFERENCE). Every part is seeded and of fixed effort.
"""

import time
from dataclasses import replace

import numpy as np

from benchmarks.papers_networks import residual_networks, table_2, tuning
from benchmarks.timing import run_parts
from equations import catalog
from fitting.dataset import HELD_OUT, Dataset
from fitting.forest import fit_forest
from fitting.metrics import accuracy_table, metrics
from fitting.papers import reference
from fitting.search import Search, Settings, search
from fitting.search.settings import Engine

# Operators, constants and inputs, counted in the printed equations.
ANGELIS_COMPLEXITY, SOFOS_COMPLEXITY = 15, 50
TUBE_SEARCH = Settings(known="1 - p", loss="max", max_complexity=SOFOS_COMPLEXITY, runs=6, generations=60)
# The states from which the rest of the tube table was interpolated.
TUBE_NODES = {
    "p": [0, 0.1, 0.3, 0.5, 0.7, 0.9],
    "l": [0, 0.1, 0.5, 1, 2, 5],
    "delta": [0, 0.1, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000],
}


def _timed(dataset: Dataset, settings: Settings) -> Search:
    started = time.process_time()
    found = search(dataset, settings)
    print(f"\nseed {settings.seed}: {time.process_time() - started:.0f} CPU-seconds")
    return found


def _compare(found: Search, printed: str) -> None:
    """The chosen forms and a printed equation, which was fitted without our split, on the same rows."""
    dataset = found.dataset
    rows = {}
    for name, record in (("ours", found.record()), (printed, catalog[printed].record)):
        prediction = record.predict(dataset.sample.inputs)
        rows[f"{name}, held out"] = dataset.accuracy(prediction)[HELD_OUT]
        rows[f"{name}, all"] = metrics(prediction, dataset.sample.target)
    for piece in found.pieces:
        chosen = piece.chosen
        print(
            f"{piece.label} complexity {chosen.complexity}, max {chosen.worst:.1%}: {chosen.formula}".strip()
        )
    print(accuracy_table("", rows))


def bulk(engine: Engine = "operon") -> None:
    for seed in range(5):
        dataset = Dataset.of(reference.bulk(), "D", ["rho", "T"], seed=seed)
        settings = Settings(
            max_complexity=ANGELIS_COMPLEXITY, runs=6, generations=30, seed=seed, engine=engine
        )
        _compare(_timed(dataset, settings), "angelis_bulk")


def stepwise() -> None:
    bulk("stepwise")
    _compare(_timed(Dataset.of(reference.tube(), "W"), replace(TUBE_SEARCH, engine="stepwise")), "sofos")


def confined() -> None:
    dataset = Dataset.of(reference.confined(), "D", ["rho", "T", "H"])
    _compare(_timed(dataset, Settings(max_complexity=26, runs=4, generations=30)), "angelis_confined")


def tube() -> None:
    found = _timed(Dataset.of(reference.tube(), "W"), TUBE_SEARCH)
    _compare(found, "sofos")
    for candidate in found.pieces[0].front:
        print(f"complexity {candidate.complexity}, max {candidate.worst:.1%}: {candidate.formula}")


def ranges() -> None:
    settings = replace(TUBE_SEARCH, runs=2, split=("delta", (10, 100)))
    found = _timed(Dataset.of(reference.tube(), "W"), settings)
    _compare(found, "sofos_piecewise")
    print("jumps:", *(f"{jump:.1%}" for jump in found.jumps()))


def forest() -> None:
    table = reference.tube()
    nodes = np.all([table[name].isin(values) for name, values in TUBE_NODES.items()], axis=0)
    for title, rows in (("whole table", table), ("solved nodes alone", table[nodes])):
        dataset = Dataset.of(rows, "W")
        grown = fit_forest(dataset)
        print(accuracy_table(title, grown.report))
        residuals = grown.model.predict(dataset.matrix) - dataset.sample.target
        print(f"largest residual {np.abs(residuals).max():.3f}")
        print("importance", *(f"{name} {share:.1%}" for name, share in grown.importances.items()))
        print(grown.correlations.round(2), end="\n\n")


if __name__ == "__main__":
    run_parts(__doc__, bulk, stepwise, confined, tube, ranges, forest, table_2, residual_networks, tuning)
    print(f"{time.process_time():.0f} CPU-seconds in this process")
