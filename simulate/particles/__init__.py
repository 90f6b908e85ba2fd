"""Rarefied gas flow by particles: test particles in any line of parts, and DSMC in round ones."""

from .collisional import Flow, flow
from .molecular import Transmission, transmission
from .parts import Elbow, Part, Rectangle, Round, bellows

__all__ = ["Elbow", "Flow", "Part", "Rectangle", "Round", "Transmission", "bellows", "flow", "transmission"]
