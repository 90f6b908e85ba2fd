"""The manual's examples run, and its links lead somewhere."""

import os
import re
import runpy
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
SERVES = re.compile(r"fluxforms app|streamlit run")
# These download packages or take minutes.
IS_SLOW = re.compile(r"python3 -m venv|micromamba|-m fitting\.fluids")
RUNS_THESE_TESTS = ".venv/bin/pytest -n auto"


def name_of(page):
    return page.relative_to(ROOT).as_posix().removeprefix("docs/")


def blocks(page, language):
    found = re.findall(rf"^( *)```{language}\n(.*?)^\1```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    return [re.sub(rf"(?m)^{indent}", "", text) for indent, text in found]


def shell_examples():
    """A page's ordinary blocks together, since they build on each other; any other block alone."""
    for page in PAGES:
        own = [block for block in blocks(page, "sh") if RUNS_THESE_TESTS not in block]
        alone = [block for block in own if SERVES.search(block) or IS_SLOW.search(block)]
        if script := "".join(block for block in own if block not in alone):
            yield pytest.param(page, script, id=name_of(page))
        for block in alone:
            for script in block.splitlines() if SERVES.search(block) else [block]:
                marks = [pytest.mark.slow] * bool(IS_SLOW.search(script))
                yield pytest.param(page, script, id=f"{page.name}: {script[:20]}", marks=marks)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy for the examples to write in. The solvers are linked, which keeps their compiled code."""
    for name in ("equations", "fitting", "fluxforms", "benchmarks", "data", "docs", "examples", ".streamlit"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("*.cases"))
    for name in ("simulate", "tests", "app.py", "pyproject.toml"):
        (tmp_path / name).symlink_to(ROOT / name)
    shutil.copy(ROOT / "README.md", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@contextmanager
def started(script, folder):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(folder),
        "STREAMLIT_SERVER_HEADLESS": "true",
        "STREAMLIT_SERVER_PORT": "0",
    }
    script = script.replace("$HOME", str(folder))
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            ["bash", "-ec", script], env=environment, stdout=log, stderr=log, start_new_session=True
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def serves(process, log):
    for _ in range(3000):
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.2)
            return False
        if "ready at http://127.0.0.1" in log.read_text():
            return True
    return False


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=name_of)
def test_python_examples_run(page, checkout):
    namespace = {"__name__": "example"}
    for number, example in enumerate(blocks(page, "python"), 1):
        exec(compile(example, f"{page.name}, example {number}", "exec"), namespace)


@pytest.mark.parametrize(("page", "script"), list(shell_examples()))
def test_shell_examples_run(page, script, checkout, request):
    if "--printed" in script:
        request.getfixturevalue("reference")
    for program in ("cc", "micromamba"):
        if re.search(rf"(?m)^{program} ", script) and not shutil.which(program):
            pytest.skip(f"{program} is not on PATH")
    with (checkout / "equations" / "forms" / "classical.py").open("a") as forms:
        forms.writelines(blocks(page, "py"))  # A new form, which the commands then fit.
    with started(script, checkout) as process:
        works = serves(process, checkout / "log") if SERVES.search(script) else process.wait(1800) == 0
    assert works, (checkout / "log").read_text()[-3000:]


def test_ci_runs_the_readmes_test_command():
    assert RUNS_THESE_TESTS in PAGES[0].read_text("utf-8")
    assert RUNS_THESE_TESTS in (ROOT / ".ci" / "run").read_text("utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "toml")], ids=name_of)
def test_campaign_files_are_the_examples(page):
    assert {*blocks(page, "toml")} <= {path.read_text("utf-8") for path in (ROOT / "examples").glob("*.toml")}


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{name}#{anchor}"


def test_the_readme_lists_every_page_of_the_manual():
    readme = PAGES[0].read_text("utf-8")
    manual = (ROOT / "docs").glob("*.md")
    assert [page.name for page in manual if f"docs/{page.name}" not in readme] == []


def test_the_validation_index_lists_every_page():
    folder = ROOT / "docs" / "validation"
    index = (folder / "README.md").read_text("utf-8")
    assert [page.name for page in folder.glob("*.md") if f"({page.name})" not in index] == ["README.md"]


def test_the_api_page_is_current():
    script = runpy.run_path(str(ROOT / "docs" / "make_api.py"))
    assert script["PAGE"].read_text("utf-8") == script["page"](), "run python docs/make_api.py"
