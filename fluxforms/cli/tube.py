"""`fluxforms tube`: flow through a vacuum line, solving for whichever quantity is left out."""

import argparse
import dataclasses
import json
import sys
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from equations.si.estimate import Estimate
from equations.si.fluid.constants import GAS_CONSTANT
from equations.si.vacuum.gas import find_gas
from equations.si.vacuum.tube import Line, Pump, Tube
from fluxforms import quantities

_THROUGHPUT, _SPEED = "Pa·m³/s", "m³/s"
_SHOWN_UNITS = ("mm", "mbar", "L/s", "mbar·L/s", "g/s", "sccm")
_EXAMPLES = """examples:
  flow:      --length 2m --diameter 25mm --P1 1mbar --P2 0.1mbar
  pressure:  --length 2m --diameter 25mm --P2 0.1mbar --flow 50sccm --gas Ar
  speed:     --length 2m --diameter 25mm --P1 0.1mbar --pump-speed 10L/s
  diameter:  --length 2m --P1 0.1mbar --pump-speed 10L/s --keep 80%
  in series: --length 0.3m --diameter 16mm --length 2m --diameter 40mm --P1 1Torr --P2 0"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.formatter_class, parser.epilog = argparse.RawDescriptionHelpFormatter, _EXAMPLES
    add = parser.add_argument
    add("--gas", default="air", help="a name, formula or CAS number (default: air)")
    add("--length", action="append", required=True, help="0 for an orifice; repeat it for tubes in series")
    for size in ("diameter", "radius"):
        # One list for both keeps the order in which they were typed.
        add(
            f"--{size}",
            dest="bores",
            action="append",
            default=[],
            type=partial(_tagged, size),
            metavar=size.upper(),
            help=f"inner {size}, one for each length",
        )
    add("--P1", "--p1", help="the pressure at the first end: the chamber")
    add("--P2", "--p2", help="the pressure at the other end")
    add("--T", "-T", "--temperature", default="20 °C", help="of the gas and the walls (default: 20 °C)")
    add("--flow", help="a throughput (mbar*L/s), a mass flow (g/s) or a molar flow (sccm)")
    add("--conductance", help="the conductance to find a diameter for")
    add("--pump-speed", help="of a pump at the other end, in place of --P2")
    add("--keep", help="the share of the pump's speed (80%%), or the speed, to find a diameter for")
    add("--units", default="", help="for the results, as in Torr,inch,cfm (default: follow the inputs)")
    add("--level", type=float, default=0.95, help="of the bands (default: 0.95)")
    add("--json", action="store_true", help="print every result in SI units as JSON")


def _tagged(size: str, text: str) -> tuple[str, str]:
    return size, text


@dataclass
class _Case:
    """What is known so far, in SI units. `solved` holds the estimates of what was left out."""

    conditions: dict[str, Any]
    lengths: list[float]
    radii: list[float]
    P1: float | None
    P2: float | None
    throughput: float | None
    pump_speed: float | None
    solved: dict[str, Estimate] = field(default_factory=dict)

    @property
    def line(self) -> Line:
        return Line(Tube(length=x, radius=radius) for x, radius in zip(self.lengths, self.radii, strict=True))

    def found(self, name: str, estimate: Estimate) -> float:
        self.solved[name] = estimate
        return float(estimate)


def run(args: argparse.Namespace) -> int:
    case, units = _read(args), _units(args)
    for note in quantities.gauge_notes(args.P1, args.P2):
        print(f"fluxforms tube: {note}", file=sys.stderr)
    if case.radii:
        _find_pressures(case, args)
    else:
        _find_diameter(case, args)
    flow = case.line.flow(P1=case.P1, P2=case.P2, **case.conditions)
    results: dict[str, Any] = {
        "gas": flow.name,
        "T": case.conditions["T"],
        "lengths": case.lengths,
        "diameters": [2 * radius for radius in case.radii],
        "P1": case.P1,
        "P2": case.P2,
    }
    results |= case.solved | {name.name: getattr(flow, name.name) for name in dataclasses.fields(flow)}
    if case.solved:
        # The solved quantity carries the band; a second one on the flow would count the error twice.
        results |= {name: results[name].value for name in ("throughput", "mass_flow")}
    if args.json:
        results["knudsen"] = flow.knudsen if flow.knudsen < float("inf") else None
        print(json.dumps(results, default=dataclasses.asdict, indent=1))
    else:
        _print(results, units, args.T)
    return 0


def _read(args: argparse.Namespace) -> _Case:
    def read(text: str | None, option: str, unit: str, example: str) -> Any:
        return None if text is None else quantities.parse_quantity(text, option, unit, example)

    T = read(args.T, "--T", "K", "20degC")
    throughput = None
    if args.flow is not None:
        per_throughput = {_THROUGHPUT: 1.0, "mol/s": GAS_CONSTANT * T}
        per_throughput["kg/s"] = GAS_CONSTANT * T / find_gas(args.gas).molar_mass
        amount, unit = quantities.parse_any(
            args.flow, "--flow", list(per_throughput), "'2 mbar*L/s' or 50sccm"
        )
        throughput = amount * per_throughput[unit]
    if len(args.bores) != len(args.length) and (args.bores or len(args.length) > 1):
        raise ValueError("give one --diameter or --radius for each --length; only a lone tube's can be found")
    return _Case(
        conditions={"gas": args.gas, "T": T, "level": args.level},
        lengths=[read(text, "--length", "m", "2m") for text in args.length],
        radii=[
            read(text, f"--{size}", "m", "25mm") / (1 + (size == "diameter")) for size, text in args.bores
        ],
        P1=read(args.P1, "--P1", "Pa", "0.1mbar"),
        P2=read(args.P2, "--P2", "Pa", "0.1mbar"),
        throughput=throughput,
        pump_speed=read(args.pump_speed, "--pump-speed", _SPEED, "10L/s or 36m3/h"),
    )


def _given(args: argparse.Namespace) -> set[str]:
    options = ("P1", "P2", "flow", "conductance", "pump_speed", "keep")
    return {name for name in options if getattr(args, name) is not None}


def _find_pressures(case: _Case, args: argparse.Namespace) -> None:
    given, line, conditions = _given(args), case.line, case.conditions
    if given == {"flow", "pump_speed"}:
        case.P2 = Pump(case.pump_speed).inlet_pressure(case.throughput)
    if given in ({"flow", "P2"}, {"flow", "pump_speed"}):
        case.P1 = case.found(
            "P1", line.upstream_pressure(P2=case.P2, throughput=case.throughput, **conditions)
        )
    elif given == {"flow", "P1"}:
        case.P2 = case.found(
            "P2", line.downstream_pressure(P1=case.P1, throughput=case.throughput, **conditions)
        )
    elif given == {"P1", "pump_speed"} and case.P1 is not None and case.pump_speed is not None:
        speed = line.effective_speed(pump_speed=case.pump_speed, P1=case.P1, **conditions)
        case.P2 = Pump(case.pump_speed).inlet_pressure(case.P1 * case.found("effective_speed", speed))
    elif given != {"P1", "P2"}:
        raise ValueError(
            "with a diameter, give two of --P1, --P2 and --flow, or --pump-speed with one of --P1 and --flow"
        )


def _find_diameter(case: _Case, args: argparse.Namespace) -> None:
    given = _given(args)
    goal: dict[str, Any]
    if given == {"P1", "pump_speed", "flow"}:
        case.P2 = Pump(case.pump_speed).inlet_pressure(case.throughput)
    if given in ({"P1", "P2", "flow"}, {"P1", "pump_speed", "flow"}):
        goal = {"P2": case.P2, "throughput": case.throughput}
    elif given == {"P1", "P2", "conductance"}:
        conductance = quantities.parse_quantity(args.conductance, "--conductance", _SPEED, "40L/s")
        goal = {"P2": case.P2, "conductance": conductance}
    elif given == {"P1", "pump_speed", "keep"} and case.P1 is not None and case.pump_speed:
        amount, unit = quantities.parse_any(args.keep, "--keep", ["%", _SPEED], "80% or 8L/s")
        speed = amount if unit == _SPEED else amount / 100 * case.pump_speed
        goal = {"pump_speed": case.pump_speed, "effective_speed": speed}
        case.P2 = Pump(case.pump_speed).inlet_pressure(case.P1 * speed)
    else:
        raise ValueError(
            "give a --diameter or --radius; or, to find one, --P1 and --P2 with --flow or --conductance, "
            "or --P1 and --pump-speed with --keep or --flow"
        )
    diameter = Tube.diameter_for(length=case.lengths[0], P1=case.P1, **goal, **case.conditions)
    case.radii = [case.found("diameter", diameter) / 2]


def _units(args: argparse.Namespace) -> list[str]:
    """The units for results, best first: those asked for, those typed, then the usual ones."""
    asked = [unit.strip() for unit in args.units.split(",") if unit.strip()]
    for unit in asked:
        if not any(quantities.measures(unit, shown) for shown in _SHOWN_UNITS):
            raise ValueError(f"--units: no result is measured in {unit}")
    texts = (
        args.P1,
        args.P2,
        args.flow,
        args.pump_speed,
        args.conductance,
        *(text for _, text in args.bores),
    )
    typed = [quantities.split(text, "")[1] for text in texts if text is not None]
    units = [*asked, *filter(None, typed)]
    pressure = quantities.preferred("Pa", [*units, "mbar"])
    return [*units, _THROUGHPUT if pressure == "Pa" else f"{pressure}·L/s", *_SHOWN_UNITS]


def _print(results: dict[str, Any], units: list[str], temperature: str) -> None:
    def text(quantity: Estimate | float, unit: str) -> str:
        shown = quantities.preferred(unit, units)
        if isinstance(quantity, Estimate):
            return quantities.format_estimate(quantity, shown)
        return quantities.format_quantity(quantity, unit, shown)

    lines = [("gas", f"{results['gas']} ({results['cas']}) at {temperature}")]
    for length, diameter in zip(results["lengths"], results["diameters"], strict=True):
        lines.append(("tube", f"{length:.4g} m long, {text(diameter, 'm')} inner diameter"))
    rows = {"diameter": "m", "effective_speed": _SPEED, "P1": "Pa", "P2": "Pa", "conductance": _SPEED}
    rows |= {"throughput": _THROUGHPUT, "mass_flow": "kg/s"}
    lines += [(name.replace("_", " "), text(results[name], rows[name])) for name in rows if name in results]
    lines.append(("molar flow", text(float(results["throughput"]) / (GAS_CONSTANT * results["T"]), "mol/s")))
    lines += [("joint pressure", text(pressure, "Pa")) for pressure in results["joint_pressures"]]
    lines.append(
        ("regime", f"{results['regime']} (Kn = {results['knudsen']:.3g}, Re = {results['reynolds']:.4g})")
    )
    lines.append(("method", results["conductance"].method))
    for label, content in lines:
        print(f"{label:<16}{content}")
