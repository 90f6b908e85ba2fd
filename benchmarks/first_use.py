"""From a fresh process to a first result: cold, with no compiled code on disk, and warm.

Each peer is the script that a user would write instead. Run: python -m benchmarks.first_use
"""

import shlex
import tempfile

from benchmarks.timing import python_process

_STATES = (
    "import numpy as np; rho, T = np.random.default_rng(0).uniform([.6, 1.5], [.8, 3], (10**6, 2)).T.copy()\n"
)
_OURS = "from equations import diffusion_bulk as f\n"
_LAMBDIFY = """import sympy, equations
f = sympy.lambdify(sympy.symbols("rho T lambda_r"), equations.catalog["diffusion_bulk"].expr, "{}", cse=True)
"""
_LOOP = "from numba import njit\n{}njit(lambda T: sum([f(0.8, T + i / 100, 12.0) for i in range(100)]))(1.5)"
_COOLPROP = "from CoolProp.CoolProp import PropsSI; PropsSI('V', 'T', 300, 'P', 1e5, '{}')"

# Our Python code or command, then the peer's name and code.
JOBS = {
    "a scalar": (_OURS + "f(0.8, 1.0)", "import numpy", "import numpy"),
    "a million points": (
        _STATES + _OURS + "f(rho, T)",
        "lambdify",
        _STATES + _LAMBDIFY.format("numpy") + "f(rho, T, 12.0)",
    ),
    "an @njit loop": (
        _OURS + _LOOP.format(""),
        "lambdify, njit",
        _LAMBDIFY.format("math") + _LOOP.format("f = njit(f)\n"),
    ),
    "Fluid": (
        "from equations import Fluid; Fluid('toluene').viscosity(T=300, P=1e5)",
        "CoolProp",
        _COOLPROP.format("Toluene"),
    ),
    "Tube": (
        "from equations import Tube; Tube(length=1, radius=0.01).flow(gas='N2', P1=10, P2=1)",
        "CoolProp",
        _COOLPROP.format("Nitrogen"),
    ),
}
COMMANDS = (
    "list",
    "eval diffusion_bulk rho=0.8 T=1",
    "export flow_rate c",
    "fluid toluene --T 25C --P 1atm",
    "tube --length 2m --P1 0.1mbar --pump-speed 10L/s --keep 80%",
    "fit",
    "simulate md --rho 0.8 --T 1.5 --steps 40000 --replicas 1 --device cpu",
    "simulate tube --p 0.5 --l 1 --delta 1",
)


def cold_and_warm(*arguments: str) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as cache:
        cold, *warm = (
            python_process(*arguments, environment={"NUMBA_CACHE_DIR": cache})[0] for _ in range(3)
        )
    return cold, min(warm)


def main() -> None:
    print(f"{'CPU seconds':28}{'cold':>7}{'warm':>7}  {'peer':16}{'':>6}{'ratio':>7}")
    for name, (ours, peer, theirs) in JOBS.items():
        (cold, warm), other = cold_and_warm("-c", ours), min(cold_and_warm("-c", theirs))
        print(f"{name:28}{cold:7.2f}{warm:7.2f}  {peer:16}{other:6.2f}{other / warm:7.1f}", flush=True)
    for command in COMMANDS:
        words = shlex.split(command)
        cold, warm = cold_and_warm("-m", "fluxforms", *words)
        name = " ".join(["fluxforms", *words[: 2 if words[0] == "simulate" else 1]])
        print(f"{name:28}{cold:7.2f}{warm:7.2f}", flush=True)


if __name__ == "__main__":
    main()
