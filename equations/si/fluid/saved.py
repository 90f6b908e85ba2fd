"""A user's fluid as a JSON file. It keeps the measurements, so it outlives a refit of the equations."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from equations.model.record import write_whole
from equations.si.fluid import library
from equations.si.fluid.library import Entry
from equations.si.fluid.properties import PROPERTIES
from equations.si.fluid.regression import Rows

FORMAT = "fluxforms fluid"
VERSION = 2
MAX_ROWS = 20_000
_MAX_BYTES = 10_000_000


def write(path: Path, entry: Entry, measurements: Mapping[str, Rows]) -> None:
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if FORMAT.encode() not in file.read(100):
                raise ValueError(f"{path} exists and is not a saved fluid: choose another name")
    fields = {
        "format": FORMAT,
        "version": VERSION,
        "equations": library.fingerprints(),
        **entry.to_json(),
        "columns": ["T in K", "P in Pa", "density in mol/m3", "value in SI units"],
        "measurements": {quantity: rows.to_json() for quantity, rows in measurements.items()},
    }
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
    write_whole(path, "{\n" + ",\n".join(lines) + "\n}\n")


def read(path: Path) -> tuple[Entry, dict[str, Rows], bool]:
    """The fluid, its measurements, and whether its models were fitted through today's equations."""
    try:
        if path.stat().st_size > _MAX_BYTES:
            raise ValueError(f"it is larger than {_MAX_BYTES:,} bytes")
        fields = json.loads(path.read_bytes())
        if not isinstance(fields, dict) or fields.get("format") != FORMAT:
            raise ValueError(f'it lacks "format": "{FORMAT}"')
        if fields["version"] not in (1, VERSION):
            raise ValueError(f"its format version is {fields['version']!r:.20}; this release reads {VERSION}")
        measurements = {quantity: Rows.of(rows) for quantity, rows in fields["measurements"].items()}
        for quantity, rows in measurements.items():
            numbers = np.array(rows.to_json())
            if quantity not in PROPERTIES or not 0 < len(rows) <= MAX_ROWS:
                raise ValueError(f"it needs 1 to {MAX_ROWS:,} measurements of a known quantity")
            if not np.all((numbers > 0) & (numbers < np.inf)):
                raise ValueError("its measurements must be finite and above 0")
        if fields["version"] == 1:  # It kept parameters by position; the measurements give them again.
            return Entry.from_json(fields | {"models": [], "reference_errors": {}}), measurements, False
        return Entry.from_json(fields), measurements, fields["equations"] == library.fingerprints()
    except KeyError as error:
        raise ValueError(f"{path} is not a saved fluid: it lacks {error}") from error
    except (ValueError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError(f"{path} is not a saved fluid: {error}") from error
