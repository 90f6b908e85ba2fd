"""Generated from the records. Do not edit: run `python -m equations.generate`."""

from equations.generated.angelis_bulk import angelis_bulk
from equations.generated.angelis_confined import angelis_confined
from equations.generated.angelis_fluid import angelis_fluid
from equations.generated.chaparro_conductivity import chaparro_conductivity
from equations.generated.chaparro_diffusion import chaparro_diffusion
from equations.generated.chaparro_viscosity import chaparro_viscosity
from equations.generated.chapman_enskog import chapman_enskog
from equations.generated.compact_conductivity import compact_conductivity
from equations.generated.compact_confined import compact_confined
from equations.generated.compact_diffusion import compact_diffusion
from equations.generated.compact_flow_rate import compact_flow_rate
from equations.generated.compact_viscosity import compact_viscosity
from equations.generated.diffusion_bulk import diffusion_bulk
from equations.generated.diffusion_confined import diffusion_confined
from equations.generated.dilute_conductivity import dilute_conductivity
from equations.generated.dilute_diffusion import dilute_diffusion
from equations.generated.dilute_viscosity import dilute_viscosity
from equations.generated.finite_size_correction import finite_size_correction
from equations.generated.flow_rate import flow_rate
from equations.generated.papastamatiou import papastamatiou
from equations.generated.sofos import sofos
from equations.generated.sofos_piecewise import sofos_piecewise
from equations.generated.speedy import speedy
from equations.generated.stokes_einstein import stokes_einstein
from equations.generated.thermal_conductivity import thermal_conductivity
from equations.generated.viscosity import viscosity
from equations.generated.zhu import zhu
from equations.generated.zhu_printed import zhu_printed

__all__ = [
    "angelis_bulk",
    "angelis_confined",
    "angelis_fluid",
    "chaparro_conductivity",
    "chaparro_diffusion",
    "chaparro_viscosity",
    "chapman_enskog",
    "compact_conductivity",
    "compact_confined",
    "compact_diffusion",
    "compact_flow_rate",
    "compact_viscosity",
    "diffusion_bulk",
    "diffusion_confined",
    "dilute_conductivity",
    "dilute_diffusion",
    "dilute_viscosity",
    "finite_size_correction",
    "flow_rate",
    "papastamatiou",
    "sofos",
    "sofos_piecewise",
    "speedy",
    "stokes_einstein",
    "thermal_conductivity",
    "viscosity",
    "zhu",
    "zhu_printed",
]
