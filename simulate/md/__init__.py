"""Molecular dynamics of Lennard-Jones and Mie fluids, in bulk and in a slit. See docs/md.md."""

from .drive import transport, transport_many
from .protocols import PRESETS, Request
from .results import Curve, Measured, Progress, SimulationError, Transport
from .species import Solute
from .system import Samples, System
from .walls import Slit

__all__ = [
    "PRESETS",
    "Curve",
    "Measured",
    "Progress",
    "Request",
    "Samples",
    "SimulationError",
    "Slit",
    "Solute",
    "System",
    "Transport",
    "transport",
    "transport_many",
]
