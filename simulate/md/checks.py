"""The range of states that the engine takes."""

from ..checks import check_range
from .species import Solute

_LIMITS = {"rho": (1e-4, 2.5), "T": (0.01, 1000.0), "lambda_r": (6.1, 100.0), "cutoff": (1.0, 50.0)}


def check_state(**values: float) -> None:
    """Check any of rho, T, lambda_r and cutoff."""
    for name, value in values.items():
        check_range(name, value, *_LIMITS[name])


def check_solute(solute: object) -> None:
    """A `Solute` checks its own fields."""
    if not isinstance(solute, Solute | None):
        raise ValueError(f"solute must be an md.Solute, not {solute!r}")
