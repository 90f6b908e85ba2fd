"""The one way in which a file is written: whole, or not at all."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable
from pathlib import Path


def write_whole(path: str | os.PathLike[str], content: str | bytes | Iterable[bytes]) -> None:
    """Replace the file in one step, so that a full disk or a crash leaves the earlier one as it was.

    Text is written as UTF-8. A link is followed, and an existing file keeps its permissions.
    """
    content = content.encode() if isinstance(content, str) else content
    parts = [content] if isinstance(content, bytes) else content
    given = Path(path)
    try:
        if given.exists() and not given.is_file():
            # A device or a pipe, such as /dev/stdout, has no content to lose and must not be replaced.
            with given.open("wb") as stream:
                stream.writelines(parts)
        else:
            _replace(given.resolve(), parts)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(given)) from error  # Not the draft's name.


def _replace(target: Path, parts: Iterable[bytes]) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".fluxforms-{secrets.token_hex(8)}")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
