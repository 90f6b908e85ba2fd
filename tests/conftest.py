import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_state_folder(tmp_path_factory):
    """Commands note there which files they wrote."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session")
def reference():
    """The folder of published data sets."""
    folder = os.environ.get("FLUXFORMS_REFERENCE")
    if not folder:
        pytest.skip("FLUXFORMS_REFERENCE does not name the published data (see docs/validation/accuracy.md)")
    return Path(folder)
