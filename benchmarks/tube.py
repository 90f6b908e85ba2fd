"""`Tube.flow` beside the CoolProp calls for the viscosity and heat capacity that it would otherwise need.

Run: python -m benchmarks.tube
"""

from collections.abc import Callable
from typing import Any

from CoolProp.CoolProp import PropsSI

from benchmarks.timing import best_seconds, fresh_random
from equations.si.vacuum.tube import Tube

_MOST_FOR_COOLPROP = 10_000  # Its time per state no longer changes.


def compare(size: int) -> None:
    rng = fresh_random()
    P1, T = 10 ** rng.uniform(-3, 2, size), rng.uniform(250, 400, size)
    P2, few = P1 * rng.random(size), slice(_MOST_FOR_COOLPROP)
    ours: Any = (P1, P2, T) if size > 1 else (P1.item(), P2.item(), T.item())
    theirs: Any = (P1[few], T[few]) if size > 1 else (ours[0], ours[2])
    tube, number = Tube(length=2, diameter=0.025), max(1, 100_000 // (size + 200))
    own = best_seconds(lambda: tube.flow(gas="N2", P1=ours[0], P2=ours[1], T=ours[2]), number) / size
    peer = best_seconds(
        lambda: PropsSI(["V", "Cp0molar"], "P", theirs[0], "T", theirs[1], "Nitrogen"), number
    )
    peer /= min(size, _MOST_FOR_COOLPROP)
    print(f"{size:>10,} {1e6 * own:>14.3g} {1e6 * peer:>12.3g} {peer / own:>6.1f}")


def main() -> None:
    print(f"{'states':>10} {'Tube.flow µs':>14} {'CoolProp µs':>12} {'ratio':>6}   (per state)")
    for size in (1, 1000, 100_000, 1_000_000):
        compare(size)
    line = Tube(length=0.3, diameter=0.016) + Tube(length=2, diameter=0.04)
    chamber: dict[str, Any] = {"gas": "air", "P1": 10, "pump_speed": 0.01}
    jobs: dict[str, Callable[[], Any]] = {
        "a diameter": lambda: Tube.diameter_for(length=2, effective_speed=0.008, **chamber),
        "flow through two tubes": lambda: line.flow(gas="air", P1=10, P2=1),
        "pumping speed through two tubes": lambda: line.effective_speed(**chamber),
    }
    for name, job in jobs.items():
        print(f"{name}: {1000 * best_seconds(job):.1f} ms")


if __name__ == "__main__":
    main()
