"""The particle solvers. Run: python -m benchmarks.particles [speed] [published]

speed: wall hits a second, and the time to 1 % in W. published: DSMC against published values.
"""

import time

from benchmarks.timing import fresh_random, run_parts
from simulate.particles import Elbow, Part, Rectangle, Round, bellows, flow, transmission

# p, l, delta and W of Varoutis, Valougeorgis, Sazhin and Sharipov (2008, 2009); not checked against the
# originals.
PUBLISHED = [(0, 0, 1, 1.129), (0, 1, 1, 0.754), (0, 1, 10, 1.062), (0.5, 0, 1, 0.613), (0.5, 1, 1, 0.405)]


def speed() -> None:
    lines: dict[str, Part | list[Round]] = {
        "tube, l = 1": Round(1, 1),
        "tube, l = 30": Round(30, 1),
        "cone": Round(5, 1, 0.6),
        "annulus": Round(10, 1, core=0.7),
        "rectangle": Rectangle(10, 4, 1),
        "elbow": Elbow(1, 3, 3),
        "bellows": bellows(1, 1.5, 0.25, 20),
    }
    seed = int(fresh_random().integers(2**32))
    transmission(Round(1, 1), max_hits=1)
    for name, line in lines.items():
        start = time.process_time()
        hits = transmission(line, target_error=1e-5, max_hits=10**7, seed=seed).hits
        print(
            f"{name:<14}{hits / (time.process_time() - start) / 1e6:5.1f} million hits a second", flush=True
        )
    flow(Round(1, 1), 0.5, 1, max_steps=1)
    start = time.process_time()
    result = flow(Round(1, 1), 0.5, 1, seed=seed)
    print(f"W(0.5, 1, 1) = {result.W:.4f} ± {result.stderr:.4f} in {time.process_time() - start:.1f} s")


def published() -> None:
    for p, l, delta, expected in PUBLISHED:
        W, stderr, *_ = flow(Round(l, 1), p, delta, target_error=0.005 if p else 0.003, seed=5)
        print(
            f"p {p}, l {l}, delta {delta}: {W:.4f} ± {stderr:.4f}, {W / expected - 1:+.1%} from {expected}",
            flush=True,
        )


if __name__ == "__main__":
    run_parts(__doc__, speed, published)
