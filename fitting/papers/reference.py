"""The published data sets, in our names and units. They are not shipped; see docs/validation/accuracy.md."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from equations import ANGELIS_SCALE
from equations.model.constants import YEH_HUMMER

VARIABLE = "FLUXFORMS_REFERENCE"
MIE_PARTICLES = 4096

_MIE_TABLES = {
    "diffusion": ("diff", "self_diffusivity"),
    "viscosity": ("visc", "shear_viscosity"),
    "conductivity": ("tcond", "thermal_conductivity"),
}
_MIE_STATE = {"rho*": "rho", "T*": "T", "lr": "lambda_r"}


def folder() -> Path:
    if not os.environ.get(VARIABLE):
        raise ValueError(f"set {VARIABLE} to the folder of published data (see docs/validation/accuracy.md)")
    return Path(os.environ[VARIABLE])


def _molecular(name: str) -> pd.DataFrame:
    names = {"Rho_reduced": "rho", "Temp_reduced": "T", "H_reduced": "H"}
    table = pd.read_csv(folder() / "molecular" / name).rename(columns=names)
    return table.assign(fluid=table["Fluid"].str.lower(), D=table["D_reduced"] / ANGELIS_SCALE)


def bulk() -> pd.DataFrame:
    """Angelis et al.: fluid, rho, T and the true D."""
    return _molecular("Bulk.csv")


def confined() -> pd.DataFrame:
    """Angelis et al.: fluid, rho, T, H and the true D."""
    return _molecular("Confined.csv")


def tube() -> pd.DataFrame:
    """Sofos et al.: p, l, delta and W."""
    return pd.read_csv(folder() / "tube" / "ShortTubeData.csv").rename(columns={"d": "delta"})


def mie_path(quantity: str) -> Path:
    return folder() / "mie" / f"miefluid-{_MIE_TABLES[quantity][0]}.csv"


def mie(quantity: str) -> pd.DataFrame:
    """Chaparro and Müller: rho, T, lambda_r, value, std and stable. D is that of a box of 4,096 particles.

    `quantity` is "diffusion", "viscosity" or "conductivity".
    """
    table, column = pd.read_csv(mie_path(quantity)), _MIE_TABLES[quantity][1]
    rows = table[list(_MIE_STATE)].rename(columns=_MIE_STATE).round(6)
    stable = pd.read_csv(folder() / "mie" / "stable-states.csv").rename(columns=_MIE_STATE).round(6)
    is_stable = pd.MultiIndex.from_frame(rows).isin(pd.MultiIndex.from_frame(stable[list(rows)]))
    return rows.assign(value=table[column], std=table[f"{column}_std"], stable=is_stable)


def box_correction(rows: pd.DataFrame, eta: ArrayLike) -> pd.Series:
    """What the D of each row of the Mie table lacks of the infinite system's, by Yeh and Hummer."""
    box = (MIE_PARTICLES / rows["rho"]) ** (1 / 3)
    return YEH_HUMMER * rows["T"] / (6 * np.pi * box * eta)


def lennard_jones() -> pd.DataFrame:
    """The stable 12-6 states that have both a D and a viscosity: rho, T, eta and the infinite-size D."""
    state = list(_MIE_STATE.values())
    rows = mie("diffusion").merge(mie("viscosity"), on=[*state, "stable"], suffixes=("", "_eta"))
    rows = rows[rows["stable"] & (rows["lambda_r"] == 12)].rename(columns={"value_eta": "eta"})
    return rows[["rho", "T", "eta"]].assign(D=rows["value"] + box_correction(rows, rows["eta"]))
