"""A plain install says how to get what it lacks. `.ci/check-install` tries a real one."""

import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

from equations.extras import EXTRA_OF, explained, require
from fluxforms.cli.main import main

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


def test_every_library_of_all_is_explained():
    listed = {Requirement(line).name for line in PROJECT["optional-dependencies"]["all"]}
    explained_here = {name for name, extra in EXTRA_OF.items() if extra == "all"}
    assert listed - {"beautifulsoup4", "scikit-learn", "pyoperon"} == explained_here - {"bs4", "sklearn"}


@pytest.mark.parametrize(("darwin", "has_build"), [(21, False), (22, False), (23, True), (25, True)])
def test_operon_is_asked_for_only_on_a_mac_that_has_a_build(darwin, has_build):
    mac = {"sys_platform": "darwin", "platform_machine": "arm64", "python_version": "3.12"}
    mac["platform_version"] = f"Darwin Kernel Version {darwin}.6.0: Mon Jul 29 21:14:30 PDT 2024"
    wanted = map(Requirement, PROJECT["optional-dependencies"]["all"])
    assert any(each.name == "pyoperon" and each.marker.evaluate(mac) for each in wanted) == has_build


def test_a_missing_extra_gives_one_line_with_the_command():
    script = "import sys; sys.modules['streamlit'] = None; from fluxforms.cli.main import main; main(['app'])"
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert re.fullmatch(
        r'fluxforms app: error: streamlit is not installed: run `pip install .*\[all\].*"`\n', said
    )


def test_the_command_names_the_repository_that_was_installed(monkeypatch):
    origin = '{"url": "https://example.org/f.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}'
    monkeypatch.setattr(metadata, "distribution", lambda _: SimpleNamespace(read_text=lambda _: origin))
    with pytest.raises(ImportError, match=re.escape('"fluxforms[ann] @ git+https://example.org/f.git@abc"')):
        require("no_such_library", "ann")
    other = ModuleNotFoundError(name="typo")
    assert explained(other) is other


def test_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"fluxforms {metadata.version('fluxforms')}\n"
