"""Transport properties of real fluids: their states, mapped onto the Mie fluid's closed forms."""

from equations.si.fluid.fluid import Fluid, FluidEstimate
from equations.si.fluid.library import METHODS
from equations.si.fluid.properties import PROPERTIES
from equations.si.fluid.state import State

__all__ = ["METHODS", "PROPERTIES", "Fluid", "FluidEstimate", "State"]
