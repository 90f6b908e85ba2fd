"""A short molecular-dynamics run, beside the equations' prediction."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import streamlit as st

from equations import catalog
from fluxforms.explorer import curves, live, mie, widgets
from fluxforms.explorer.charts import Axis, Series, plot

if TYPE_CHECKING:
    from simulate.md import Curve, Progress, Transport

LONGEST_RUN = 60
_LARGEST_SEED = 2**31 - 1
_MOST_POINTS = 150
_TIME = "Time, t √(ε/m) / σ"


def show() -> None:
    inputs, results = widgets.layout("Simulate", "Test the equations against molecular dynamics, run now.")
    with inputs:
        state = mie.state_inputs()
        seconds = st.slider("Seconds to run", 2, LONGEST_RUN, 10, key="seconds", bind="query-params")
        seed = st.number_input("Seed", 0, _LARGEST_SEED, 1, key="seed", bind="query-params")
    options = {"seed": seed, "max_seconds": seconds}

    def job(report: live.Report) -> "Transport":
        from simulate import md

        def progress(now: "Progress") -> None:
            report(now.fraction, f"{now.stage.capitalize()}, {now.steps:,} steps")

        return md.transport(
            state["rho"], state["T"], state["lambda_r"], seed=seed, max_seconds=seconds, progress=progress
        )

    with results:
        st.caption(f"A run lasts at most {LONGEST_RUN} s. Its errors fall as the square root of its length.")
        run = None
        with widgets.refusals():
            run = live.on_demand("Run", (*state.values(), *options.values()), job, 2 * LONGEST_RUN)
        if run and run.metastable:
            st.info(f"This state is {run.stability}. A real sample would not stay in it.")
        _compare(state, run)
        if run:
            _charts(run)
        widgets.python(
            "from simulate import md", widgets.call("md.transport", state | options) + ".diffusion"
        )


def _compare(state: Mapping[str, float], run: "Transport | None") -> None:
    for column, (quantity, name) in zip(st.columns(len(mie.EQUATIONS)), mie.EQUATIONS.items(), strict=True):
        equation = catalog[name]
        symbol = widgets.symbol(equation.output.name)
        with column, widgets.refusals():
            if run:
                value, stderr = getattr(run, quantity)
                widgets.metric(f"{symbol}, simulated", f"{value:.4g}", f"standard error: {stderr:.2g}")
            predicted = equation.with_interval(**curves.arguments(equation, state))
            widgets.answer(f"{symbol} from `{name}`", *predicted)
            if run:
                gap, error = (100 * x / predicted[0] for x in (value - predicted[0], stderr))
                st.caption(f"The run is {gap:+.1f} ± {error:.1f} % from it.")


def _charts(run: "Transport") -> None:
    st.caption(
        f"{run.steps:,} steps of {run.setup.n_particles:,} particles on the {run.device.upper()}. The values"
        f" above are corrected to an infinite system. The curves are those of the box,"
        f" whose D* is {run.diffusion_box}."
    )
    places = [column for _ in range(2) for column in st.columns(2, gap="medium")]
    with places[0]:
        plot(
            "Mean squared displacement",
            Axis(_TIME, log=True),
            Axis("MSD / σ²", log=True),
            _series(run.msd),
            height=390,
        )
    for place, (quantity, name) in zip(places[1:], mie.EQUATIONS.items(), strict=True):
        with place:
            axis = Axis(widgets.label(catalog[name].output))
            plot(
                f"Running integral of {quantity}",
                Axis(_TIME),
                axis,
                _series(run.running[quantity]),
                height=390,
            )


def _series(curve: "Curve") -> list[Series]:
    # Dense at short times, where the curves bend.
    last = np.searchsorted(curve.x, 2 * curve.window[1]) if curve.window else len(curve.x)
    rows = np.unique(np.geomspace(1, max(last, 1), _MOST_POINTS).astype(int)) - 1
    x, y = curve.x[rows], curve.y[rows]
    series = [Series("this run", x, y)]
    if curve.window:
        averaged = (curve.window[0] <= x) & (x <= curve.window[1])
        series.append(Series("averaged here", x[averaged], y[averaged], mark="points"))
    return series
