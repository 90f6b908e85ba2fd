"""The defaults on the published sets, which their fits never saw.

Each function gives a set's rows with `error`, prediction / data - 1, which is NaN where the equation refuses.
"""

import pandas as pd

from equations import catalog, diffusion_bulk, diffusion_confined, finite_size_correction, flow_rate
from fitting.papers import reference

# Angelis et al. do not state their box. This size is a guess, the same for every row.
BULK_PARTICLES = 1000

_QUANTITIES = {
    "diffusion_bulk": "diffusion",
    "viscosity": "viscosity",
    "thermal_conductivity": "conductivity",
}


def _in_a_box(rows: pd.DataFrame, particles: int) -> pd.Series:
    rho, T, lambda_r = rows["rho"], rows["T"], rows.get("lambda_r", 12)
    correction = finite_size_correction(rho, T, particles, lambda_r, outside="nan")
    return diffusion_bulk(rho, T, lambda_r, outside="nan") - correction


def mie_errors(name: str) -> pd.DataFrame:
    """On the stable rows of Chaparro and Müller; D is compared at their box size."""
    rows = reference.mie(_QUANTITIES[name]).query("stable")
    if name == "diffusion_bulk":
        prediction = _in_a_box(rows, reference.MIE_PARTICLES)
    else:
        prediction = catalog[name](rows["rho"], rows["T"], rows["lambda_r"], outside="nan")
    return rows.assign(error=prediction / rows["value"] - 1)


def bulk_errors() -> pd.DataFrame:
    rows = reference.bulk()
    return rows.assign(error=_in_a_box(rows, BULK_PARTICLES) / rows["D"] - 1)


def confined_errors() -> pd.DataFrame:
    rows = reference.confined()
    return rows.assign(
        error=diffusion_confined(rows["rho"], rows["T"], rows["H"], outside="nan") / rows["D"] - 1
    )


def tube_errors() -> pd.DataFrame:
    rows = reference.tube()
    return rows.assign(error=flow_rate(rows["p"], rows["l"], rows["delta"]) / rows["W"] - 1)
