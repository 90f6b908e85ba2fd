"""A user's fluid as a JSON file. It keeps the measurements, so it outlives a refit of the equations."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from equations.model.atomic import write_whole
from equations.model.files import FileFormat
from equations.si.elementwise import Json
from equations.si.fluid import library
from equations.si.fluid.library import Entry
from equations.si.fluid.properties import PROPERTIES
from equations.si.fluid.regression import Rows

FORMAT = FileFormat("fluxforms fluid", version=2, noun="a saved fluid", max_bytes=10_000_000)
MAX_ROWS = 20_000


def write(path: Path, entry: Entry, measurements: Mapping[str, Rows]) -> None:
    if path.exists() and path.stat().st_size:
        with path.open("rb") as file:
            if FORMAT.name.encode() not in file.read(100):
                raise ValueError(f"{path} exists and is not a saved fluid: choose another name")
    fields = {
        **FORMAT.header,
        "equations": library.fingerprints(),
        **entry.to_json(),
        "columns": ["T in K", "P in Pa", "density in mol/m3", "value in SI units"],
        "measurements": {quantity: rows.to_json() for quantity, rows in measurements.items()},
    }
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
    write_whole(path, "{\n" + ",\n".join(lines) + "\n}\n")


def parse(fields: dict[str, Json]) -> tuple[Entry, dict[str, Rows], bool]:
    """The fluid, its measurements, and whether its models were fitted through today's equations."""
    measurements = {quantity: Rows.of(rows) for quantity, rows in fields["measurements"].items()}
    for quantity, rows in measurements.items():
        numbers = np.array(rows.to_json())
        if quantity not in PROPERTIES or not 0 < len(rows) <= MAX_ROWS:
            raise ValueError(f"it needs 1 to {MAX_ROWS:,} measurements of a known quantity")
        if not np.all((numbers > 0) & (numbers < np.inf)):
            raise ValueError("its measurements must be finite and above 0")
    if fields["version"] == 1:  # It kept parameters by position; the measurements give them again.
        fields |= {"models": [], "reference_errors": {}, "equations": {}}
    return Entry.from_json(fields), measurements, fields["equations"] == library.fingerprints()
