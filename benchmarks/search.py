"""What the search finds: known laws from noisy rows, and one-line forms from data/ alone.

Run: python -m benchmarks.search [laws] [compact]. Every part is seeded and of fixed effort.
"""

import time

import numpy as np

from benchmarks.timing import run_parts
from equations.model import tree
from fitting.defaults.data import FOLDER
from fitting.search import Dataset, Settings, search
from fitting.search.formula import complexity, from_tree, parse
from fluxforms.cli.main import main

_ROWS, _NOISE = 200, 0.01
# Each law, and the range of each of its inputs.
LAWS: dict[str, tuple[str, dict[str, tuple[float, float]]]] = {
    "Sutherland": ("1.458e-6 * T^1.5 / (T + 110.4)", {"T": (100, 2000)}),
    "Vogel–Fulcher": ("2.4e-5 * exp(570.0 / (T - 140.0))", {"T": (250, 400)}),
    "Arrhenius": ("300.0 * T^0.7 * exp(-4000.0 / T)", {"T": (400, 1500)}),
    "Langmuir": ("4.2 * P / (0.8 + P)", {"P": (0.05, 10)}),
    "Planck": ("x^3 / (exp(1.44 * x / T) - 1)", {"x": (0.5, 6), "T": (1, 4)}),
    "van der Waals": ("2.67 * T / (v - 0.333) - 3.0 / v^2", {"T": (1.1, 3), "v": (0.5, 6)}),
    "Ranz–Marshall": ("2.0 + 0.6 * sqrt(Re) * Sc^0.333", {"Re": (1, 200), "Sc": (0.6, 10)}),
    "Ergun": ("(1 - e) / e^3 * (1.75 + 150.0 * (1 - e) / Re)", {"e": (0.3, 0.6), "Re": (5, 300)}),
    "Carreau": ("12.0 * (1 + (t * g)^2)^(-0.3)", {"t": (0.2, 2), "g": (0.1, 20)}),
    "Cunningham": ("1 + K * (1.257 + 0.4 * exp(-1.1 / K))", {"K": (0.02, 5)}),
    "Bosanquet": (
        "1 / (P / (0.02 * T^1.75) + 1 / (r * sqrt(T)))",
        {"P": (1, 10), "T": (300, 900), "r": (1, 20)},
    ),
    "Wilke–Chang": (
        "7.4e-8 * T * sqrt(M) / (mu * V^0.6)",
        {"T": (280, 360), "M": (18, 150), "mu": (0.3, 3), "V": (20, 300)},
    ),
}
COMPACT = (
    "slit.csv --target diffusion --known diffusion_bulk --limit H=inf:known"
    " --max-constants 5 --max-complexity 40",
    "mie.csv --rows lambda_r=12 --rows T=0.7:10 --target diffusion --known sqrt(T)/rho"
    " --max-constants 8 --max-complexity 55",
)


def laws() -> None:
    """The error is against the law itself, at fresh states within the form's domain."""
    for name, (text, ranges) in LAWS.items():
        random, law = np.random.default_rng(0), parse(text)
        rows, fresh = (
            {x: random.uniform(low, high, count) for x, (low, high) in ranges.items()}
            for count in (_ROWS, 2000)
        )
        measured = tree.evaluate(law, rows) * random.lognormal(0, _NOISE, _ROWS)
        started = time.process_time()
        found = search(Dataset.of({**rows, "y": measured}, "y"), Settings(runs=2, generations=20))
        chosen, record = found.pieces[0].chosen, found.record()
        errors = np.abs(record.predict(fresh) / tree.evaluate(law, fresh) - 1)[record.domain.contains(fresh)]
        print(
            f"{name:14}{time.process_time() - started:3.0f} s  complexity {chosen.complexity:2} "
            f"(law {complexity(from_tree(law)):2})  mean {errors.mean():.2%}  "
            f"largest {errors.max():.1%}  {chosen.formula}",
            flush=True,
        )


def compact() -> None:
    for command in COMPACT:
        table, *options = command.split()
        print(f"\nfluxforms search data/{command} --runs 2 --generations 20", flush=True)
        main(["search", str(FOLDER / table), *options, "--runs", "2", "--generations", "20"])


if __name__ == "__main__":
    run_parts(__doc__, laws, compact)
