"""The measurements behind the MD engine's defaults and constants.

Run: python -m benchmarks.md_settings [aliasing] [phases] [felt] [paired]

aliasing: how much sampling the fluxes less often adds to their integrals. phases: the phase diagram's
constants, from the tables in the folder FLUXFORMS_REFERENCE. felt: the viscosity that the slit's correction
infers from D. paired: the runs of data/next/settings.toml, each against the default at its state.
"""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import least_squares
from scipy.signal import welch

from benchmarks.timing import run_parts
from simulate import md
from simulate.md import defaults, potential
from simulate.md import phases as diagram
from simulate.md.corrections import felt_viscosity

DATA = Path(__file__).parents[1] / "data"
STATES = [
    (0.1, 2, 12),
    (0.3, 1.5, 12),
    (0.6, 2, 12),
    (0.85, 0.72, 12),
    (1.2, 8, 12),
    (0.9, 1, 7),
    (0.8, 1, 30),
    (0.5, 8, 30),
]


def aliasing() -> None:
    """A sampled flux's integral also holds its spectrum at each multiple of the sampling frequency."""
    intervals = (4, defaults.STEPS_PER_SAMPLE, 8)
    print(f"rho, T, lambda_r; per cent added to viscosity, then conductivity, every {intervals}")
    for rho, T, lambda_r in STATES:
        dt = defaults.time_step(T, lambda_r)
        system = md.System(rho, T, lambda_r=lambda_r, cutoff=2.5, dt=dt, device="cpu")
        system.equilibrate(3000)
        samples, added = system.run(60_000, sample_every=1, thermostat="nose-hoover", tau=2), []
        for flux in (samples.pressure_tensor[:, 3:], samples.heat_flux):
            spectrum = welch(flux, nperseg=2400, detrend=False, return_onesided=False, axis=0)[1].mean(axis=1)
            aliases = [
                np.arange(1, every)[:, None] * (2400 // every) + np.arange(-5, 6) for every in intervals
            ]
            added += [100 * spectrum[at].mean(axis=1).sum() / spectrum[:3].mean() for at in aliases]
        print(f"{rho:5g}{T:6g}{lambda_r:4g}", *(f"{share:7.3f}" for share in added), flush=True)


def phases() -> None:
    folder = Path(os.environ["FLUXFORMS_REFERENCE"], "mie")
    critical, boiling, freezing = (
        pd.read_csv(folder / f"mieparticle-{n}.csv") for n in ("crit", "vle", "sle")
    )
    attraction = critical.lr.map(potential.van_der_waals)
    for name, variable, column in (("DENSITY", attraction**-2, "rhoc*"), ("TEMPERATURE", attraction, "Tc*")):
        line = np.polynomial.Polynomial.fit(variable, critical[column], 1).convert()
        print(
            name,
            line.coef.round(4),
            f"largest error {np.abs(line(variable) / critical[column] - 1).max():.1%}",
        )

    def misfit(constants: np.ndarray) -> np.ndarray:
        vapour, liquid = diagram.coexistence(
            1 - boiling.Tr, boiling.lr, tuple(constants[:5]), tuple(constants[5:])
        )
        centre = boiling["rhoc*"]
        return np.concatenate(
            [np.log(centre * vapour / boiling["rhov*"]), centre * liquid - boiling["rhol*"]]
        )

    fit = least_squares(misfit, np.ones(9))
    vapour, liquid = fit.fun.reshape(2, -1).std(axis=1)
    print(
        f"VAPOUR {fit.x[:5].round(4)} scatter {vapour:.1%}; LIQUID {fit.x[5:].round(4)} scatter {liquid:.4f}"
    )
    errors = diagram.freezing_density(freezing["T*"], freezing.lr) - freezing["rhol*"]
    print(f"freezing density: scatter {errors.std():.4f}, largest error {errors.abs().max():.4f}")


def felt() -> None:
    rows = pd.read_csv(DATA / "mie.csv").query("status == 'ok' and lambda_r == 12 and T < 3")
    ratios = np.vectorize(felt_viscosity)(rows.rho, rows["T"], rows.diffusion) / rows.viscosity
    print(
        ratios.groupby(pd.cut(rows.rho, [0, 0.2, 0.5, 0.7, 0.85, 1.3]), observed=True).agg(
            ["median", "count"]
        )
    )


def paired() -> None:
    rows = pd.read_csv(DATA / "next" / "settings.csv").query("status == 'ok'")
    print("per cent above the default's result, with the two runs' stated errors combined")
    for (rho, T, lambda_r), runs in rows.groupby(["rho", "T", "lambda_r"]):
        for _, default in runs[runs.region == "default"].iterrows():
            for _, run in runs[runs.region != "default"].iterrows():
                cells = [
                    f"{100 * (run[name] / default[name] - 1):+6.2f} ± "
                    f"{100 * np.hypot(run[f'{name}_stderr'], default[f'{name}_stderr']) / default[name]:.2f}"
                    for name in ("diffusion", "viscosity", "conductivity")
                ]
                print(f"{rho:5g}{T:6g}{lambda_r:4g} {run.region:<12}", *cells, sep="  ")


if __name__ == "__main__":
    run_parts(__doc__, aliasing, phases, felt, paired)
