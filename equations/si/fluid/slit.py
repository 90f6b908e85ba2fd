"""How much a slit slows a real liquid: as much as it slows the Lennard-Jones liquid in the mapped state."""

import math
from typing import Any

import numpy as np

from equations import generated
from equations.si.elementwise import element
from equations.si.fluid import mapping
from equations.si.fluid.constants import Constants
from equations.si.fluid.model import LIQUID_SHARE, Model, equation_named
from equations.si.fluid.query import Query
from equations.si.fluid.regression import nearest_inside

METHOD = "; slowed by diffusion_confined / diffusion_bulk, for graphene walls"
# No experiment checks the mapping in a slit, so the band allows for half of the slowing to be wrong.
_MAPPING_SHARE = 0.5


def slit_factor(query: Query, constants: Constants, model: Model) -> tuple[Any, Any]:
    """D in the slit over D in the bulk, and the half-width of its 95 % band in the logarithm."""
    share, width = mapping.dense_share(constants, query.density), query.values["width"]
    query.refuse(
        share < LIQUID_SHARE,
        lambda _: (
            "a slit is filled at the bulk density, which holds for a liquid; adsorption is not modelled"
        ),
    )
    query.refuse(
        bool(constants.hydrogen_bonds), lambda _: "it forms hydrogen bonds, which the slit's model lacks"
    )
    confined = equation_named("diffusion_confined")
    sigma, _, (rho, T, _) = mapping.mie_state(model.parameters, query.T, query.density, share)
    narrowest, widest = confined.domain.bounds("H")
    H = width / sigma
    query.refuse(
        (narrowest > H) | (widest < H),
        lambda i: (
            f"width = {element(width, i):.4g} m is {element(H, i):.3g} molecular diameters; "
            f"it must be at least {narrowest * element(sigma, i):.3g} m"
            + (f" and at most {widest * element(sigma, i):.3g} m" if widest < math.inf else "")
        ),
    )
    # The slit runs span fewer states than the bulk runs, and the ratio changes slowly with the state.
    state, moved = nearest_inside(confined.name, (rho, T, H), margin=1e-9)
    state, further = nearest_inside("diffusion_bulk", (state["rho"], state["T"], mapping.GAS_EXPONENT), 1e-9)
    rho, T = state["rho"], state["T"]
    value, low, high = confined.with_interval(rho, T, H, outside="nan")
    ratio = value / generated.diffusion_bulk(rho, T, outside="nan")
    query.refuse(np.isnan(ratio), lambda _: "the state maps outside the domain of diffusion_confined")
    unknown = (_MAPPING_SHARE + moved + further) * np.log(ratio)
    return ratio, np.hypot(np.log(high / low) / 2, unknown)
