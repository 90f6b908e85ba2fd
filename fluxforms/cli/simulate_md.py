"""`fluxforms simulate md`: transport properties of one state by molecular dynamics."""

import argparse
import dataclasses
import json
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm

from simulate import md

WALL = ("bond", "sigma_wall", "epsilon_wall")
RATIOS = {"size_ratio": "sigma", "energy_ratio": "epsilon", "mass_ratio": "mass"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    state = parser.add_argument_group("state, in reduced units")
    state.add_argument("--rho", type=float, required=True, help="number density")
    state.add_argument("--T", type=float, required=True, help="temperature")
    state.add_argument("--lambda-r", type=float, default=12.0, help="repulsive exponent (12, Lennard-Jones)")
    state.add_argument("--H", type=float, help="width of a slit; leave out for bulk")
    for name in WALL:
        state.add_argument(
            f"--{name.replace('_', '-')}", type=float, help=f"of the walls ({getattr(md.Slit, name)})"
        )
    solute = parser.add_argument_group("a second species; --rho then counts both")
    solute.add_argument("--solute-fraction", type=float, help="its mole fraction")
    for name, meaning in RATIOS.items():
        solute.add_argument(
            f"--{name.replace('_', '-')}", type=float, help=f"its {meaning} over the solvent's (1)"
        )
    solute.add_argument(
        "--repulsive", action="store_true", default=None, help="solutes only repel each other"
    )
    stop = parser.add_argument_group("stop at the first of (default: an error of 0.005, or ten minutes)")
    stop.add_argument(
        "--target-error", type=float, help="relative error of D; six times as much for the others"
    )
    stop.add_argument("--max-seconds", type=float, help="wall time")
    stop.add_argument("--steps", type=int, help="production steps per replica")
    method = parser.add_argument_group("method (the defaults suit the state)")
    method.add_argument("--protocol", type=str.lower, choices=["auto", *md.PRESETS], default="auto")
    method.add_argument("--n-particles", type=int)
    method.add_argument("--cutoff", type=float)
    method.add_argument("--dt", type=float, help="time step")
    method.add_argument(
        "--thermostat", type=str.lower, choices=["nose-hoover", "none"], help="during production"
    )
    method.add_argument(
        "--no-split", dest="split", action="store_false", help="find all forces on every step"
    )
    method.add_argument("--green-kubo", action="store_true", help="also find D from the velocities")
    method.add_argument("--remelt", action="store_true", help="melt a supercooled liquid again if it freezes")
    method.add_argument("--replicas", type=int, help="independent copies (one per core, up to 8)")
    method.add_argument("--threads", type=int, help="most cores to use")
    method.add_argument("--seed", type=int, default=0)
    method.add_argument("--device", type=str.lower, choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--json", action="store_true", help="print everything, curves included, as JSON")


def _given(args: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def _slit(args: argparse.Namespace) -> md.Slit | None:
    wall = _given(args, WALL)
    if args.H is None and wall:
        raise ValueError("the walls' options need a slit: give its width with --H")
    return None if args.H is None else md.Slit(args.H, **wall)


def _solute(args: argparse.Namespace) -> md.Solute | None:
    options = _given(args, [*RATIOS, "repulsive"])
    if args.solute_fraction is None and options:
        raise ValueError("the solute's options need its mole fraction: give it with --solute-fraction")
    return None if args.solute_fraction is None else md.Solute(args.solute_fraction, **options)


def _plain(value: object) -> object:
    if isinstance(value, md.Measured | md.Curve):
        value = value._asdict()
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return value.tolist() if hasattr(value, "tolist") else value


def run(args: argparse.Namespace) -> int:
    options = {f.name: getattr(args, f.name) for f in dataclasses.fields(md.Request) if hasattr(args, f.name)}
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    with tqdm(total=1.0, desc="starting", bar_format=layout, leave=False, disable=None) as bar:

        def show(progress: md.Progress) -> None:
            bar.set_description_str(f"{progress.stage}, {progress.steps:,} steps", refresh=False)
            bar.update(progress.fraction - bar.n)

        bar.miniters = 0  # redraw by time, even while the fraction stands still
        result = md.transport(
            **options,
            slit=_slit(args),
            solute=_solute(args),
            device=args.device,
            threads=args.threads,
            progress=show,
        )
    if args.json:
        print(json.dumps({"format": 1, "rho": args.rho, "T": args.T} | _plain(dataclasses.asdict(result))))  # type: ignore[operator]
        return 0
    for name, value in vars(result).items():
        if isinstance(value, md.Measured):
            print(f"{name:<22}{value}")
    print(f"{'stability':<22}{result.stability}")
    setup = result.setup
    print(
        f"{result.replicas} x {setup.n_particles:,} particles, cutoff {setup.cutoff:g}, "
        f"{result.steps:,} steps of {setup.dt:g}, seed {result.seed}, {result.device}; "
        f"stopped by {result.stopped_by}"
    )
    return 0
