"""A user's fluid as a JSON file. It keeps the measurements, so it outlives a refit of the equations."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from equations.model.atomic import write_whole
from equations.model.files import FileFormat
from equations.si.elementwise import Json
from equations.si.fluid import library
from equations.si.fluid.constants import Constants
from equations.si.fluid.model import Model
from equations.si.fluid.properties import PROPERTIES
from equations.si.fluid.regression import Rows

FORMAT = FileFormat("fluxforms fluid", version=2, noun="a saved fluid", max_bytes=10_000_000)
MAX_ROWS = 20_000


class Saved(NamedTuple):
    """`models` is None if they were not fitted through today's equations and format."""

    constants: Constants
    measurements: Mapping[str, Rows]
    models: Mapping[str, Model] | None


def write(path: Path, fluid: Saved, overwrite: bool) -> None:
    if not overwrite and path.is_file() and path.stat().st_size:
        _check_nothing_is_lost(path, fluid)
    fields = {
        **FORMAT.header,
        "equations": library.fingerprints(),
        "constants": fluid.constants.to_json(),
        "models": [model.to_json() for model in (fluid.models or {}).values()],
        "columns": ["T in K", "P in Pa", "density in mol/m3", "value in SI units"],
        "measurements": {quantity: rows.to_json() for quantity, rows in fluid.measurements.items()},
    }
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in fields.items())
    write_whole(path, "{\n" + ",\n".join(lines) + "\n}\n")


def _check_nothing_is_lost(path: Path, fluid: Saved) -> None:
    way_out = "choose another name, or overwrite it"
    try:
        earlier = read(path)
    except ValueError:
        raise ValueError(f"{path} exists and is not a saved fluid: {way_out}") from None
    if (earlier.constants.cas or earlier.constants.name) != (fluid.constants.cas or fluid.constants.name):
        raise ValueError(f"{path} holds another fluid, {earlier.constants.name}: {way_out}")
    if lost := [PROPERTIES[name].title for name in earlier.measurements if name not in fluid.measurements]:
        raise ValueError(f"{path} holds a fit of the {' and '.join(lost)}: load it and fit that, {way_out}")


def read(path: Path) -> Saved:
    return FORMAT.read(path, _parse)


def _parse(fields: dict[str, Json]) -> Saved:
    measurements = {quantity: Rows.of(rows) for quantity, rows in fields["measurements"].items()}
    for quantity, rows in measurements.items():
        numbers = np.array(rows.to_json())
        if quantity not in PROPERTIES or not 0 < len(rows) <= MAX_ROWS:
            raise ValueError(f"it needs 1 to {MAX_ROWS:,} measurements of a known quantity")
        if not np.all((numbers > 0) & (numbers < np.inf)):
            raise ValueError("its measurements must be finite and above 0")
    # Format 1 differs in its models alone, and the measurements give those again.
    is_current = fields["version"] == FORMAT.version and fields["equations"] == library.fingerprints()
    models = (
        {model.quantity: model for model in map(Model.from_json, fields["models"])} if is_current else None
    )
    return Saved(Constants.from_json(fields["constants"]), measurements, models)
