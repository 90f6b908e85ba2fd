"""Libraries that come with an optional extra, and the one line that says how to get them."""

import importlib
from types import ModuleType

# The extra behind each library that a plain install lacks.
EXTRA_OF = {
    **dict.fromkeys(("altair", "bs4", "chemicals", "pandas", "pyarrow", "sklearn", "starlette"), "all"),
    **dict.fromkeys(("streamlit", "thermo"), "all"),
    **dict.fromkeys(("jax", "optax", "optuna", "teqp"), "ann"),
    "distributed": "cluster",
    "pysr": "pysr",
}


def missing(module: str, extra: str | None = None) -> ImportError:
    library = module.partition(".")[0]
    return ImportError(f"{library} is not installed: run `{_install_command(extra or EXTRA_OF[library])}`")


def explained(error: Exception) -> Exception:
    """The error itself, or one with the command to run if it is that of a missing extra."""
    if isinstance(error, ModuleNotFoundError) and (error.name or "").partition(".")[0] in EXTRA_OF:
        return missing(str(error.name))
    return error


def require(module: str, extra: str = "all") -> ModuleType:
    """Import `module`, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise missing(error.name or module, extra) from None


def _install_command(extra: str) -> str:
    """It names the folder, file or repository that this copy came from, since no index has the package."""
    import json
    from importlib import metadata
    from urllib.parse import urlparse
    from urllib.request import url2pathname

    try:
        origin = json.loads(metadata.distribution("fluxforms").read_text("direct_url.json") or "")
    except (metadata.PackageNotFoundError, ValueError):
        return f'pip install ".[{extra}]"'
    url = origin["url"]
    if repository := origin.get("vcs_info"):
        url = f"{repository['vcs']}+{url}@{repository['commit_id']}"
    elif url.startswith("file:"):
        editable = "-e " if origin.get("dir_info", {}).get("editable") else ""
        return f'pip install {editable}"{url2pathname(urlparse(url).path)}[{extra}]"'
    return f'pip install "fluxforms[{extra}] @ {url}"'
