"""The project's rows as each default sees them, and how well its band covers them."""

import numpy as np
import pandas as pd

from equations import forms
from equations.model.band import normal_score
from equations.model.record import Record
from fitting.defaults.data import Data, usable
from fitting.sample import Sample

# For each default: its table in data/, and the columns of the value and of its error.
COLUMNS = {
    "diffusion_bulk": ("mie", "diffusion", "diffusion_stderr"),
    "viscosity": ("mie", "viscosity", "viscosity_stderr"),
    "thermal_conductivity": ("mie", "conductivity", "conductivity_stderr"),
    "diffusion_confined": ("slit", "diffusion", "diffusion_stderr"),
    "flow_rate": ("tube", "W", "W_error"),
}


def sample_of(name: str, split: str, data: Data | None = None) -> Sample:
    """The "train" or "test" rows of a default equation, with their standard errors."""
    table, value, error = COLUMNS[name]
    rows = usable((data or Data()).rows(table), split).dropna(subset=[value, error])
    return Sample.of(forms.builders()[name]().inputs, rows, rows[value], rows[error])


def coverage(record: Record, sample: Sample, level: float = 0.95) -> pd.DataFrame:
    """By regime and over all: the rows inside the domain, their AARD, the share covered and the half-width.

    A row is covered if it lies within the band widened, in quadrature, by its own standard error.
    """
    sample = sample[record.domain.contains(sample.inputs)]
    value = record.predict(sample.inputs)
    values = {**sample.inputs, "value": value}
    low, high = record.band.interval(values, level)
    residual = np.log(sample.target / value)
    reach = np.where(residual > 0, np.log(high / value), np.log(value / low))
    labels = [regime.label for regime in record.band.regimes]
    rows = pd.DataFrame(
        {
            "regime": pd.Categorical.from_codes(record.band.regime_index(values), labels),
            "error": np.abs(value / sample.target - 1),
            "covered": np.abs(residual) <= np.hypot(reach, normal_score(level) * sample.relative_stderr),
            "half_width": (high - low) / (2 * value),
        }
    )
    summary = {
        "rows": ("error", "size"),
        "aard": ("error", "mean"),
        "covered": ("covered", "mean"),
        "half_width": ("half_width", "median"),
    }
    groups = (rows.groupby("regime", observed=True), rows.assign(regime="all").groupby("regime"))
    return pd.concat([group.agg(**summary) for group in groups])
