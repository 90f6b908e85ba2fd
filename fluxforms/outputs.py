"""Saving a command's output, which replaces no file but that command's own unedited one.

The files carry no mark. Instead, a digest of each is noted in the user's state folder. Where that note is
missing, the file counts as someone else's, so nothing is lost.
"""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

from platformdirs import user_state_path

from equations.model.atomic import write_whole

_BLOCK_BYTES = 1 << 20


def save(
    path: str | PathLike[str],
    content: bytes | Sequence[bytes],
    command: str,
    overwrite: bool = False,
    option: str = "--overwrite",
) -> None:
    """Write the file whole. `option` is how the user gives `overwrite`."""
    path, parts = Path(path), [content] if isinstance(content, bytes) else content
    digest, noted = _digest(command, parts), _noted()
    if not overwrite and path.is_file() and path.stat().st_size:
        with path.open("rb") as file:
            present = _digest(command, iter(lambda: file.read(_BLOCK_BYTES), b""))
        if present != digest and present not in noted:
            raise FileExistsError(
                f"{path} exists and is not an unedited output of {command}: "
                f"choose another name, or add {option}"
            )
    write_whole(path, parts)
    if digest not in noted:
        with suppress(OSError):  # A read-only home costs only a later --overwrite.
            _ledger().parent.mkdir(parents=True, exist_ok=True)
            with _ledger().open("ab") as ledger:
                ledger.write(digest)


def _ledger() -> Path:
    return user_state_path("fluxforms", appauthor=False) / "outputs"


def _noted() -> bytes:
    try:
        return _ledger().read_bytes()
    except OSError:
        return b""


def _digest(command: str, parts: Iterable[bytes]) -> bytes:
    """A line of the ledger."""
    digest = hashlib.sha256(command.encode() + b"\n")
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:32].encode() + b"\n"
