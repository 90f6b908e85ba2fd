"""A campaign file for the states at which a default equation is least certain."""

from dataclasses import replace

import numpy as np

from equations.model.domain import Limit
from equations.model.record import Record
from fitting.defaults.calibrated import error_modes
from fitting.defaults.data import FORMAT, Data
from fitting.defaults.scoring import COLUMNS, sample_of
from fitting.hull import REASON, spread_over
from fitting.least_squares import noise_scale

MOST_CASES = 2000
_CANDIDATES = 2 * MOST_CASES


def follow_up_campaign(record: Record, data: Data, count: int) -> str:
    """Each case is where the fit is least certain once the cases before it have been run."""
    if record.name not in COLUMNS:
        raise ValueError(f"a further campaign can be planned for {', '.join(COLUMNS)}, not for {record.name}")
    if not 1 <= count <= MOST_CASES:
        raise ValueError(f"a further campaign has 1 to {MOST_CASES:,} cases, not {count:,}")
    train = sample_of(record.name, "train", data)
    # The domain reaches limits, such as a vacuum, that the solver cannot.
    solved = [
        Limit(name, relation, float(edge(column)), REASON)
        for name, column in train.inputs.items()
        for relation, edge in ((">=", np.min), ("<=", np.max))
    ]
    states = spread_over(replace(record.domain, limits=(*record.domain.limits, *solved)), _CANDIDATES)
    modes = error_modes(record.form, record.coefficients, train, states)
    noise = float(np.median(noise_scale(train)))
    cases = []
    for _ in range(count):
        row = int(np.argmax(np.sum(modes**2, axis=1)))
        cases.append(", ".join(f"{name} = {column[row]:.6g}" for name, column in states.items()))
        # A run there leaves, of the error along this direction, about what its own noise is.
        size = float(np.linalg.norm(modes[row]))
        direction = modes[row] / size
        modes -= (1 - noise / np.hypot(noise, size)) * np.outer(modes @ direction, direction)
        modes[row] = 0
    solver = data.rows(COLUMNS[record.name][0])["solver"].iloc[0]
    return (
        f"# The states at which {record.name} is least certain, the least certain first.\n"
        f'format = {FORMAT}\nsolver = "{solver}"\nseed = 1\n\n[regions.least_certain]\ncases = [\n'
        + "".join(f"    {{ {case} }},\n" for case in cases)
        + "]\n"
    )
