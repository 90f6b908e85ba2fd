"""The list of pages, and what happens when the server starts."""

import asyncio
import gc
import importlib
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from types import ModuleType

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.logger import get_logger

from fluxforms.explorer.widgets import refusals

PAGES = {
    "real_fluid": "Real fluid",
    "model_fluid": "Model fluid",
    "tube": "Tube",
    "equations": "Equations",
    "accuracy": "Accuracy",
    "fit": "Fit",
    "simulate": "Simulate",
}
_STYLE = """<style>
[data-testid=stMainBlockContainer] {padding-top: 4.5rem; max-width: 96rem}
[data-testid=stText] span {font-size: 0.875rem}
[data-testid=stMetricValue] {font-size: 1.75rem}
.st-key-formula {overflow-x: auto}
</style>"""


def show() -> None:
    """Draw the page that the URL names. The first of PAGES opens."""
    st.set_page_config(page_title="fluxforms", layout="wide")
    st.html(_STYLE)
    pages = [st.Page(partial(show_page, name), title=title, url_path=name) for name, title in PAGES.items()]
    st.navigation(pages, position="top").run()


def show_page(name: str) -> None:
    with refusals():
        _module(name).show()


def _module(name: str) -> ModuleType:
    return importlib.import_module(f"fluxforms.explorer.pages.{name}")


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Load what the pages need before serving, so that no visitor waits for an import."""
    # Starlette would put an upload of more than 1 MB in a temporary file.
    MultiPartParser.spool_max_size = (st.get_option("server.maxUploadSize") + 1) * 2**20
    for name in PAGES:
        try:
            getattr(_module(name), "warm_up", lambda: None)()
        except Exception as error:  # The other pages still work, and this one will show its own error.
            get_logger(__name__).warning("The page %s could not be prepared: %s", name, error)
    # The libraries' objects live as long as the server; the collector need not visit them in a redraw.
    gc.freeze()
    address = f"http://{st.get_option('server.address')}:{st.get_option('server.port')}"
    get_logger(__name__).info("The dashboard is ready at %s", address)
    if not st.get_option("server.headless"):
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, address)
    yield
