"""The dashboard in Chromium: time to open a page and to redraw it, beside Streamlit's least page.

The clock runs until the last chart is drawn, and counts only on an idle machine.
The CPU time is the server's plus that of the page's main thread; it leaves out painting and the network.
"""

import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import psutil
from playwright.sync_api import Browser

from benchmarks.browser import AT_REST, chromium, server

# The page's path, the field to change and the values that it takes in turn.
CASES = {
    "Real fluid": ("", "Temperature", [f"{T} K" for T in range(300, 325, 5)]),
    "Model fluid": ("model_fluid", "Temperature T*", [f"{T / 10}" for T in range(16, 21)]),
    "Tube": ("tube", "Length", [f"{length} mm" for length in range(20, 40, 4)]),
    "Equations": ("equations", "T", [f"{T / 10}" for T in range(15, 20)]),
    "Accuracy": ("accuracy", "", []),
    "Fit": ("fit", "", []),
    "Simulate": ("simulate", "Temperature T*", [f"{T / 10}" for T in range(16, 21)]),
}
# These have no chart until a button is pressed, so any change in the page counts.
_WITHOUT_CHARTS = ("fit", "simulate")
_ONE_LINE = """
import altair as alt, numpy as np, pandas as pd, streamlit as st
x = np.linspace(0, 1, 100)
rows = pd.DataFrame({"x": x, "y": x ** st.number_input("T", value=1.0)})
st.altair_chart(alt.Chart(rows).mark_line().encode(x="x", y="y"))
"""
# Notes the last key press, and the last change in any chart, whether it is drawn as SVG or on a canvas.
_WATCH = """
window.pressed = window.drawn = 0;
addEventListener("keydown", event => { window.pressed = event.timeStamp; window.drawn = 0 }, true);
new MutationObserver(changes => {
    const watched = change => change.target.parentElement?.closest("WATCHED");
    if (changes.some(watched)) window.drawn = performance.now();
}).observe(document, {
    subtree: true, childList: true, characterData: true, attributeFilter: ["d", "transform"],
});
const clear = CanvasRenderingContext2D.prototype.clearRect;
CanvasRenderingContext2D.prototype.clearRect = function (...box) {
    queueMicrotask(() => { window.drawn = performance.now() });
    return clear.apply(this, box);
};
"""


def server_seconds() -> float:
    """The CPU time that the running server has used."""
    (process,) = (child for child in psutil.Process().children() if "python" in child.name())
    return sum(process.cpu_times()[:2])


def measure(browser: Browser, url: str, path: str, field: str, values: list[str]) -> list[float]:
    """Clock and CPU time to open a page with an empty browser cache, then their medians for a new input."""

    def cpu_seconds() -> float:
        metrics = {each["name"]: each["value"] for each in devtools.send("Performance.getMetrics")["metrics"]}
        return server_seconds() + metrics["TaskDuration"]

    def timed(action: Callable[[], object]) -> tuple[float, float]:
        before = cpu_seconds()
        action()
        page.wait_for_function(f"drawn > 0 && performance.now() > drawn + 1000 && {AT_REST}", polling=250)
        return page.evaluate("drawn - pressed") / 1000, cpu_seconds() - before

    with browser.new_context(viewport={"width": 1400, "height": 1000}) as context:
        context.set_default_timeout(120_000)
        context.add_init_script(_WATCH.replace("WATCHED", ".stMain" if path in _WITHOUT_CHARTS else ".marks"))
        page = context.new_page()
        # An empty page of the same server, so that the browser keeps the process whose time is counted.
        page.goto(f"{url}/_stcore/health")
        devtools = context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        opening, redraws = timed(lambda: page.goto(f"{url}/{path}", wait_until="commit")), []
        for value in values:
            page.get_by_label(field, exact=True).first.fill(value)
            page.wait_for_timeout(400)
            redraws.append(timed(lambda: page.keyboard.press("Enter")))
    return [*opening, *map(statistics.median, zip(*redraws, strict=True))]


def main() -> None:
    def report(name: str, times: list[float]) -> None:
        cells = (
            f"{seconds:8.2f} ({seconds / least:.1f}×)" for seconds, least in zip(times, floor, strict=False)
        )
        print(f"{name:18}{''.join(cells)}", flush=True)

    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "one_line.py")).write_text(_ONE_LINE)
        options = ["address=127.0.0.1", "port=0", "headless=true"]
        command = [sys.executable, "-m", "streamlit", "run", str(script), "--browser.gatherUsageStats=false"]
        with server([*command, *(f"--server.{option}" for option in options)], ready="URL:") as url:
            floor = measure(browser, url, "", *CASES["Equations"][1:])
        headings = ("open, clock", "open, CPU", "redraw, clock", "redraw, CPU")
        print(f"{'Seconds':18}" + "".join(f"{heading:>15}" for heading in headings))
        report("One Altair line", floor)
        with server() as url:
            start_up = server_seconds()
            for name, case in CASES.items():
                report(name, measure(browser, url, *case))
    print(f"Starting the server took {start_up:.1f} CPU-seconds. Load average: {psutil.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
