"""Work that a visitor starts with a button: one job at a time, with a time limit, kept per session."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

Result = TypeVar("Result")
Report = Callable[[float, str], None]

# Jobs would only slow each other.
_RUNNING = threading.Lock()
_WAIT_SECONDS = 2


def on_demand(
    caption: str, request: Hashable, job: Callable[[Report], Result], limit_seconds: float
) -> Result | None:
    """A button that runs `job`. Its result is kept while `request`, all that it depends on, stays the same.

    The job calls `report(share done, text)`, which raises to stop it: when the time is up, or, as any
    Streamlit call does, when the visitor changes an input or leaves.
    """
    key = f"result of {caption}"
    if st.button(caption, type="primary", icon=":material/play_arrow:"):
        st.session_state[key] = request, _run(job, limit_seconds)
    answered, result = st.session_state.get(key, (None, None))
    return result if answered == request else None


def _run(job: Callable[[Report], Result], limit_seconds: float) -> Result:
    bar = st.progress(0.0, "Starting. The first run after installing also compiles, which can take a minute.")
    deadline = None

    def report(share: float, text: str) -> None:
        nonlocal deadline
        # Counted from the first report, so that compiling does not use up the time.
        deadline = deadline or time.monotonic() + limit_seconds
        if time.monotonic() > deadline:
            raise RuntimeError(
                f"stopped at this page's limit of {limit_seconds:g} s; the command line has no such limit"
            )
        bar.progress(min(max(share, 0.0), 1.0), text)

    acquired = _RUNNING.acquire(timeout=_WAIT_SECONDS)
    try:
        if not acquired:
            raise RuntimeError("this server is busy with another run; try again when that has ended")
        return job(report)
    finally:
        if acquired:
            _RUNNING.release()
        bar.empty()
