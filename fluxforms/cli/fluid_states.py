"""The states that `fluxforms fluid` is given as options, in SI units."""

import argparse
from typing import Any, NamedTuple

from fluxforms import quantities
from fluxforms.cli.table_options import tell


class Input(NamedTuple):
    units: tuple[str, ...]
    example: str


DENSITIES = {"kg/m³": "mass_density", "mol/m³": "molar_density"}
STATE = {
    "T": Input(("K",), "25degC"),
    "P": Input(("Pa",), "1bar"),
    "density": Input(tuple(DENSITIES), "'862 kg/m3' or '9.4 mol/L'"),
    "width": Input(("m",), "5nm"),
}


def from_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords of a `Fluid`'s methods."""
    state: dict[str, Any] = {"saturated": args.saturated} if args.saturated else {}
    for name, given in STATE.items():
        if (text := getattr(args, name)) is not None:
            value, unit = quantities.parse_any(text, f"--{name}", *given)
            state[DENSITIES.get(unit, name)] = value
    for note in quantities.gauge_notes(args.P):
        tell(args, note)
    return state


def check_state(state: dict[str, Any], args: argparse.Namespace) -> None:
    second = state.keys() & {"P", "saturated", *DENSITIES.values()}
    if "T" not in state or len(second) != 1 or (args.bath and second != {"P"}):
        others = "--P" if args.bath else "exactly one of --P, --density and --saturated"
        raise ValueError(
            f"give --T and {others}" + ", as options or as columns" * bool(args.input or args.fit)
        )
    if "width" in state and args.fit:
        raise ValueError("a fit takes measurements in the bulk, not in a slit")
