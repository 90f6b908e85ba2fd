import numpy as np
import pandas as pd
import pytest

from equations.model import tree


@pytest.fixture
def law():
    """y = 2.5 a^1.7 exp(−0.8 / b), without noise."""
    random = np.random.default_rng(0)
    a, b = random.uniform(0.5, 3, (2, 150))
    return pd.DataFrame({"a": a, "b": b, "y": 2.5 * a**1.7 * np.exp(-0.8 / b)})


@pytest.fixture
def proposing(monkeypatch):
    """Makes the given formulas in x the only proposals, one list to a run."""
    from fitting.search import procedure
    from fitting.search.formula import parse

    def install(*runs):
        def engine(jobs, settings):
            for index, _ in enumerate(jobs):
                yield [tree.substitute(parse(text), {"x": "x0"}) for text in runs[index % len(runs)]]

        for name in ("run_operon", "run_stepwise"):
            monkeypatch.setattr(procedure, name, engine)
        monkeypatch.setattr(procedure.Pool, "recombine", lambda *_: None)

    return install
