import errno
import os
import stat

import pytest

from equations.model.atomic import write_whole
from fluxforms.outputs import save


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work"


def test_a_full_disk_leaves_the_earlier_file_whole(folder):
    resource = pytest.importorskip("resource")
    write_whole("out.csv", "earlier")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"out\.csv") as caught:
            write_whole("out.csv", [b"x" * 900] * 20)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert caught.value.errno == errno.EFBIG
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("out.csv", "earlier")]


def test_links_permissions_and_pipes_stay_what_they_are(folder):
    (real := folder / "real").write_text("earlier")
    real.chmod(0o600)
    (folder / "link").symlink_to(real)
    write_whole("link", "later")
    assert (folder / "link").is_symlink() and real.read_text() == "later"
    assert stat.S_IMODE(real.stat().st_mode) == 0o600
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_whole("pipe", "through")
    assert os.read(reader, 100) == b"through"
    os.close(reader)


def test_only_the_commands_own_unedited_output_is_replaced(folder):
    save("out.csv", b"first", "eval")
    save("out.csv", b"second", "eval")
    with pytest.raises(FileExistsError, match="--overwrite"):
        save("out.csv", b"third", "fluid")
    (folder / "out.csv").write_bytes(b"second, with my note")
    with pytest.raises(FileExistsError, match="--overwrite"):
        save("out.csv", b"second", "eval")
    assert (folder / "out.csv").read_bytes() == b"second, with my note"
    save("out.csv", b"third", "eval", overwrite=True)
    assert (folder / "out.csv").read_bytes() == b"third"


def test_without_a_state_folder_the_same_output_can_still_be_written_again(folder, monkeypatch):
    (folder / "file").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(folder / "file" / "state"))
    save("out.csv", b"first", "eval")
    save("out.csv", b"first", "eval")
    with pytest.raises(FileExistsError):
        save("out.csv", b"second", "eval")
