"""The MD engine's accuracy. Run: python -m benchmarks.md_accuracy [PART ...]

coverage: how often the error bars of many seeds cover their mean, in a gas, a liquid and near freezing.
lammps: a mixture's D against LAMMPS's. walls: a slit's corrected D in a small and a large box. published: 20
states of Chaparro and Müller's tables, in their box of 4,096. data: data/mie.csv against their tables, by
regime. The tables are read from the folder FLUXFORMS_REFERENCE.
"""

import os
import sys
from itertools import combinations_with_replacement
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.md_peers import lammps_diffusion
from benchmarks.timing import run_parts
from simulate import md
from simulate.md.finite_size import cube_correction

PROPERTIES = ("diffusion", "viscosity", "conductivity")
TABLES = {
    "diffusion": ("diff", "self_diffusivity"),
    "viscosity": ("visc", "shear_viscosity"),
    "conductivity": ("tcond", "thermal_conductivity"),
}
STATE = ["rho*", "T*", "lr"]
# The nearest state that all three tables hold is run.
WANTED = [
    *[(0.9, 2, 8), (0.05, 4, 12), (0.85, 1.3, 30), (0.1, 6, 20), (0.5, 6, 8), (0.9, 1.3, 12), (0.06, 3, 30)],
    *[(0.3, 6, 12), (1.0, 4, 10), (0.85, 2, 20), (0.1, 3, 8), (0.7, 3, 12), (0.9, 3, 26), (0.15, 4, 16)],
    *[(1.1, 8, 12), (0.8, 1.2, 16), (0.04, 8, 8), (0.2, 8, 24), (0.95, 5, 14), (0.75, 1.5, 22)],
]
_SEEDS = 120
SLITS = [
    (0.75, 1.5, md.Slit(6)),
    (0.75, 1.5, md.Slit(6, bond=0.6, epsilon_wall=1)),
    (0.75, 1.5, md.Slit(16, bond=0.6, epsilon_wall=1)),
    (0.83, 0.8, md.Slit(10, bond=0.45, epsilon_wall=0.3)),
    (0.83, 0.75, md.Slit(10)),
]


def _tables() -> dict[str, pd.DataFrame]:
    """The stable rows, with the columns `value` and `std`."""
    if "FLUXFORMS_REFERENCE" not in os.environ:
        sys.exit("FLUXFORMS_REFERENCE does not name the folder of published data")
    folder = Path(os.environ["FLUXFORMS_REFERENCE"], "mie")
    stable = pd.read_csv(folder / "stable-states.csv").round(6)
    return {
        name: pd.read_csv(folder / f"miefluid-{file}.csv")
        .round(dict.fromkeys(STATE, 6))
        .merge(stable)
        .rename(columns={column: "value", f"{column}_std": "std"})
        .set_index(STATE)
        for name, (file, column) in TABLES.items()
    }


def _shortest(rho: float, T: float, lambda_r: float) -> md.Transport:
    """Run until there is an estimate at all, in the published box."""
    return md.transport(rho, T, lambda_r, target_error=0.2, replicas=1, device="cpu", n_particles=4096)


def _compare(ours: md.Measured, theirs: md.Measured) -> tuple[str, float]:
    error = float(np.hypot(ours.stderr, theirs.stderr))
    difference = f"{100 * (ours.value / theirs.value - 1):+6.1f} ±{100 * error / theirs.value:4.1f} %"
    text = f"{ours.value:9.4g}{theirs.value:9.4g}{difference}"
    return text, (ours.value - theirs.value) / error


def coverage() -> None:
    for rho, T, steps in ((0.1, 2, 150_000), (0.8, 1.5, 32_000), (0.85, 0.72, 48_000)):
        print(f"rho {rho}, T {T}")
        results = [
            md.transport(rho, T, steps=steps, replicas=1, seed=seed, device="cpu") for seed in range(_SEEDS)
        ]
        for name in (*PROPERTIES, "diffusion_box", "pressure", "energy"):
            values, errors = np.transpose([getattr(result, name) for result in results])
            covered = np.sum(np.abs(values - values.mean()) < 1.96 * errors)
            ratio = values.std(ddof=1) / np.sqrt(np.mean(errors**2))
            print(
                f"  {name:<14} covered in {covered} of {_SEEDS}; scatter / stated error {ratio:.2f}",
                flush=True,
            )


def lammps() -> None:
    state: Any = {
        "n_particles": 500,
        "cutoff": 3.0,
        "dt": 0.004,
        "solute": md.Solute(0.3, 1.3, 0.6, 3),
        "device": "cpu",
    }
    system = md.System(0.55, 1.6, **state)
    system.equilibrate(5000)
    ours = md.transport(0.55, 1.6, steps=600_000, replicas=1, **state)
    theirs = lammps_diffusion(system, lag=4, duration=1000)
    for name, expected in zip(("diffusion_box", "diffusion_solute_box"), theirs, strict=True):
        print(f"{name:<22}", _compare(getattr(ours, name), expected)[0])


def walls() -> None:
    print(
        "rho, T, H, bond, epsilon_wall; D in boxes 9 and 18 wide and their difference, as found and corrected"
    )
    for rho, T, slit in SLITS:
        small, large = (
            md.transport(
                rho,
                T,
                slit=slit,
                n_particles=round(rho * slit.H * side**2),
                steps=steps,
                replicas=1,
                device="cpu",
            )
            for side, steps in ((9, round(2e6 / slit.H)), (18, 150_000))
        )
        columns = (
            _compare(getattr(small, name), getattr(large, name))[0] for name in ("diffusion_box", "diffusion")
        )
        print(f"{rho:5g}{T:5g}{slit.H:4g}{slit.bond:5g}{slit.epsilon_wall:5g}", *columns, flush=True)


def _coordinates(states: Any) -> np.ndarray:
    """Scaled so that the properties vary about as fast along each axis."""
    rho, T, lambda_r = np.transpose(list(states))
    return np.column_stack([rho / 0.12, np.log(T) / 0.35, 12 / lambda_r / 0.35])


def published() -> None:
    tables, scores = _tables(), []
    common = (
        tables["diffusion"]
        .index.intersection(tables["viscosity"].index)
        .intersection(tables["conductivity"].index)
    )
    print(
        "rho, T, lambda_r; then ours, theirs and the difference for D in the box, viscosity and conductivity"
    )
    for wanted in _coordinates(WANTED):
        state = common[np.argmin(np.linalg.norm(_coordinates(common) - wanted, axis=1))]
        result = _shortest(*state)
        ours = (getattr(result, name) for name in ("diffusion_box", *PROPERTIES[1:]))
        theirs = (md.Measured(*tables[name].loc[state, ["value", "std"]]) for name in PROPERTIES)
        texts, row = zip(*map(_compare, ours, theirs), strict=True)
        scores.append(row)
        print("{:5g}{:6g}{:4g}".format(*state), *texts, flush=True)
    for name, column in zip(PROPERTIES, np.transpose(scores), strict=True):
        within = [int(np.sum(np.abs(column) < k)) for k in (2, 3)]
        print(f"{name}: {within} of {len(column)} within 2 and 3 errors; mean {column.mean():+.2f} errors")


def _smoothed(table: pd.DataFrame, states: np.ndarray, neighbours: int, degree: int) -> np.ndarray:
    """A local polynomial through the logarithms of the table's `value`; NaN where it would extrapolate."""
    known, values, smooth = _coordinates(table.index), np.log(table["value"].to_numpy()), []
    terms = [
        list(term) for order in range(degree + 1) for term in combinations_with_replacement(range(3), order)
    ]
    for point in _coordinates(states):
        distance2 = np.sum((known - point) ** 2, axis=1)
        near = np.argsort(distance2)[:neighbours]
        weights = np.exp(-distance2[near] / distance2[near].max())
        basis = np.column_stack([np.prod((known[near] - point)[:, term], axis=1) for term in terms])
        shares = np.linalg.pinv(basis * weights[:, None])[0]
        supported = distance2.min() < 0.6 and np.linalg.norm(shares) < 0.7
        smooth.append(np.exp(shares @ (weights * values[near])) if supported else np.nan)
    return np.array(smooth)


def data() -> None:
    tables = _tables()
    rows = pd.read_csv(Path(__file__).parents[1] / "data" / "mie.csv").query("status == 'ok'")
    states = rows[["rho", "T", "lambda_r"]].to_numpy()
    tables["diffusion"]["value"] *= tables["diffusion"].index.get_level_values(
        "rho*"
    )  # rho D is smooth in a gas
    theirs: dict[str, Any] = {name: _smoothed(tables[name], states, 300, 2) for name in PROPERTIES[1:]}
    box = _smoothed(tables["diffusion"], states, 160, 3) / rows.rho
    theirs["diffusion"] = box + cube_correction(rows.rho, rows["T"], 4096, box, theirs["viscosity"])
    deviations = pd.DataFrame({name: 100 * (rows[name] / theirs[name] - 1) for name in PROPERTIES})
    groups = deviations.groupby(pd.cut(rows.rho, [0, 0.1, 0.3, 0.6, 0.85, 1.3]), observed=True)
    print("mean deviation from the smoothed tables, in per cent, by density")
    print(
        groups.agg(["mean", "sem", "count"]).round(2).to_string(),
        deviations.agg(["mean", "sem", "count"]).round(2),
        sep="\n",
    )


if __name__ == "__main__":
    run_parts(__doc__, coverage, lammps, walls, published, data)
