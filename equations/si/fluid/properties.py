"""The transport properties that a fluid has."""

from typing import NamedTuple


class Property(NamedTuple):
    """`name` is that of `Fluid`'s method, and `equation` the Mie fluid's. CoolProp calls it `coolprop`."""

    name: str
    title: str
    symbol: str
    unit: str
    equation: str
    coolprop: str = ""


DIFFUSION = Property("diffusion", "self-diffusion", "D", "m²/s", "diffusion_bulk")
VISCOSITY = Property("viscosity", "viscosity", "eta", "Pa·s", "viscosity", "viscosity")
CONDUCTIVITY = Property(
    "thermal_conductivity", "thermal conductivity", "kappa", "W/(m·K)", "thermal_conductivity", "conductivity"
)
PROPERTIES = {each.name: each for each in (DIFFUSION, VISCOSITY, CONDUCTIVITY)}
# Those for which CoolProp and the handbooks have correlations.
CORRELATED = tuple(name for name, each in PROPERTIES.items() if each.coolprop)
