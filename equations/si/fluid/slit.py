"""How much a slit slows a real liquid: as much as it slows the Lennard-Jones liquid in the mapped state."""

import math

import numpy as np

from equations import generated
from equations.registry import catalog
from equations.si.call import Call
from equations.si.elementwise import Values, element
from equations.si.fluid import mapping
from equations.si.fluid.constants import Constants
from equations.si.fluid.model import LIQUID_SHARE, Model
from equations.si.fluid.regression import nearest_inside
from equations.si.fluid.state import State

METHOD = "; slowed by diffusion_confined / diffusion_bulk, for graphene walls"
# No experiment checks the mapping in a slit, so the band allows for half of the slowing to be wrong.
_MAPPING_SHARE = 0.5


def slit_factor(call: Call, constants: Constants, state: State, model: Model) -> tuple[Values, Values]:
    """D in the slit over D in the bulk, and the half-width of its 95 % band in the logarithm."""
    share, width = mapping.dense_share(constants, state.molar_density), call.values["width"]
    call.refuse(
        share < LIQUID_SHARE,
        lambda _: (
            "a slit is filled at the bulk density, which holds for a liquid; adsorption is not modelled"
        ),
    )
    call.refuse(
        bool(constants.hydrogen_bonds), lambda _: "it forms hydrogen bonds, which the slit's model lacks"
    )
    confined = catalog["diffusion_confined"]
    sigma = mapping.blended_sigma(model.parameters, share)
    rho, T, _ = mapping.mie_state(model.parameters, state.T, state.molar_density, share)
    narrowest, widest = confined.domain.bounds("H")
    H = width / sigma
    call.refuse(
        (narrowest > H) | (widest < H),
        lambda i: (
            f"width = {element(width, i):.4g} m is {element(H, i):.3g} molecular diameters; "
            f"it must be at least {narrowest * element(sigma, i):.3g} m"
            + (f" and at most {widest * element(sigma, i):.3g} m" if widest < math.inf else "")
        ),
    )
    # The slit runs span fewer states than the bulk runs, and the ratio changes slowly with the state.
    inside, moved = nearest_inside(confined.name, (rho, T, H), margin=1e-9)
    inside, further = nearest_inside(
        "diffusion_bulk", (inside["rho"], inside["T"], mapping.GAS_EXPONENT), 1e-9
    )
    rho, T = inside["rho"], inside["T"]
    value, low, high = confined.with_interval(rho, T, H, outside="nan")
    ratio = value / generated.diffusion_bulk(rho, T, outside="nan")
    call.refuse(np.isnan(ratio), lambda _: "the state maps outside the domain of diffusion_confined")
    unknown = (_MAPPING_SHARE + moved + further) * np.log(ratio)
    return ratio, np.hypot(np.log(high / low) / 2, unknown)
