"""A random forest as in Sofos et al.: a yardstick for closed forms, and a view of which inputs matter."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from equations.model.tree import Floats
from fitting.dataset import Dataset, Mask
from fitting.metrics import metrics

TREES = 30
MAX_TREES = 1000


@dataclass(frozen=True)
class Forest:
    """`model.predict` takes a column per input. `accuracy` holds the metrics of the random split.

    `unseen_values` holds, for each input whose values repeat, those of a forest that never saw every fifth
    value. On a grid a random split flatters a forest, since each test row has its neighbours in training.
    """

    model: Any
    accuracy: Mapping[str, Mapping[str, float]]
    unseen_values: Mapping[str, Mapping[str, float]]
    importances: Mapping[str, float]
    correlations: pd.DataFrame

    @property
    def report(self) -> dict[str, Mapping[str, float]]:
        """All the metrics, by the rows that they were measured on."""
        return {**self.accuracy, **{f"unseen values of {n}": e for n, e in self.unseen_values.items()}}


def fit_forest(
    dataset: Dataset, trees: int = TREES, seed: int = 0, progress: Callable[[int, int], object] | None = None
) -> Forest:
    if not 1 <= trees <= MAX_TREES:
        raise ValueError(f"a forest has 1 to {MAX_TREES:,} trees, not {trees}")
    inputs, matrix, target = dataset.sample.inputs, dataset.matrix, dataset.sample.target
    gaps = {name: gap for name, column in inputs.items() if (gap := _every_fifth_value(column)).any()}

    def grown(left_out: Mask, done: int) -> Any:
        # Trees take differences below 1e-7 for none, which would flatten a table in SI units.
        forest = make_pipeline(StandardScaler(), RandomForestRegressor(trees, random_state=seed))
        model = TransformedTargetRegressor(forest, transformer=StandardScaler())
        model.fit(matrix[~left_out], target[~left_out])
        if progress:
            progress(done, len(gaps) + 1)
        return model

    model = grown(dataset.held_out, 1)
    return Forest(
        model,
        dataset.accuracy(model.predict(matrix)),
        {
            name: metrics(grown(gap, done).predict(matrix[gap]), target[gap])
            for done, (name, gap) in enumerate(gaps.items(), 2)
        },
        dict(zip(inputs, model.regressor_[-1].feature_importances_.tolist(), strict=True)),
        pd.DataFrame({**inputs, dataset.output.name: target}).corr(),
    )


def _every_fifth_value(column: Floats) -> Mask:
    """Never the lowest or highest, which would test extrapolation; none if the values hardly repeat."""
    values = np.unique(column)
    return np.isin(column, values[1:-1][::5] if 2 * len(values) <= len(column) else [])
