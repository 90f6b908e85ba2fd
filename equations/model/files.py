"""What the stored JSON files share: a named format with a version, which is read with care."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Stored = TypeVar("Stored")


@dataclass(frozen=True)
class FileFormat:
    """`version` is the one written; every earlier one is read. `noun` is for messages: "a saved fluid"."""

    name: str
    version: int
    noun: str
    max_bytes: int

    @property
    def header(self) -> dict[str, Any]:
        return {"format": self.name, "version": self.version}

    def read(self, path: Path, parse: Callable[[dict[str, Any]], Stored]) -> Stored:
        """What `parse` makes of the file's fields. Whatever is wrong with them becomes one ValueError."""
        try:
            if path.stat().st_size > self.max_bytes:
                raise ValueError(f"it is larger than {self.max_bytes:,} bytes")
            fields = json.loads(path.read_bytes())
            if not isinstance(fields, dict) or fields.get("format") != self.name:
                raise ValueError(f'it lacks "format": "{self.name}"')
            if (version := fields["version"]) not in range(1, self.version + 1):
                raise ValueError(f"its format version is {version!r:.20}; this release reads {self.version}")
            return parse(fields)
        except KeyError as error:
            raise ValueError(f"{path} is not {self.noun}: it lacks {error}") from error
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
            raise ValueError(f"{path} is not {self.noun}: {error}") from error
