"""The shipped parameters, and which fluid a name means."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

from equations.registry import catalog
from equations.si.elementwise import Json
from equations.si.fluid import handbook
from equations.si.fluid.constants import Constants
from equations.si.fluid.model import Errors, Model, numbers
from equations.si.fluid.properties import PROPERTIES
from equations.si.fluid.routes import Calibration
from equations.si.substances import Substance, find_substance

PATH = Path(__file__).with_name("parameters.json")


@dataclass(frozen=True)
class Entry:
    """A fluid with the models that come with it, and the band of each of its reference correlations."""

    constants: Constants
    models: Mapping[str, Model] = field(default_factory=dict)
    reference_errors: Mapping[str, Errors] = field(default_factory=dict)
    # The model for each quantity and method that has been asked for: some take a fit to make.
    chosen: dict[tuple[str, str], Model | None] = field(default_factory=dict, init=False, compare=False)

    def to_json(self) -> dict[str, Json]:
        return {
            "constants": asdict(self.constants),
            "models": [model.to_json() for model in self.models.values()],
            "reference_errors": {name: x._asdict() for name, x in self.reference_errors.items()},
        }

    @classmethod
    def from_json(cls, fields: Mapping[str, Json]) -> Self:
        constants = {**fields["constants"], "density_curve": tuple(fields["constants"]["density_curve"])}
        return cls(
            Constants(**constants),
            {model.quantity: model for model in map(Model.from_json, fields["models"])},
            {name: Errors(**numbers(errors)) for name, errors in fields["reference_errors"].items()},
        )


def fingerprints() -> dict[str, str]:
    """For each equation that parameters are fitted through, its data's hash and one of its coefficients."""

    def fingerprint(name: str) -> str:
        record = catalog[name].record
        digest = hashlib.sha256(json.dumps([record.coefficients, record.domain.to_json()]).encode())
        return f"{record.data_hash} {digest.hexdigest()[:12]}"

    equations = [each.equation for each in PROPERTIES.values()]
    return {name: fingerprint(name) for name in (*equations, "dilute_diffusion")}


@cache
def content() -> dict[str, Json]:
    return dict(json.loads(PATH.read_bytes()))


@cache
def calibration() -> Calibration:
    fields = content()["calibration"]
    return Calibration(**{**fields, "errors": {kind: Errors(**x) for kind, x in fields["errors"].items()}})


def name_key(name: str) -> str:
    """R-134a and r134a are one name."""
    return re.sub(r"[\s_-]", "", name).casefold()


@cache
def _index() -> dict[str, dict[str, Json]]:
    return {
        name_key(alias): fluid
        for fluid in content()["fluids"]
        for alias in (fluid["constants"]["name"], fluid["constants"]["cas"], *fluid["aliases"])
    }


def names(fitted: bool) -> list[str]:
    listed = (
        fluid["constants"]["name"]
        for fluid in content()["fluids"]
        if not fitted or any(model["route"] == "fitted" for model in fluid["models"])
    )
    return sorted(listed, key=lambda name: re.sub(r"^(n-|[\d,N-]+(?=\w{3}))", "", name).casefold())


def find_entry(name: str) -> Entry:
    """A shipped fluid needs no other library; any other is looked up in `chemicals`."""
    if isinstance(name, str) and (key := name_key(name)) in _index():
        return _shipped(key)
    substance = find_substance(name, known=names(fitted=False))
    return _shipped(key) if (key := name_key(substance.cas)) in _index() else _from_handbook(substance)


@cache
def _shipped(key: str) -> Entry:
    return Entry.from_json(_index()[key])


@lru_cache(maxsize=1024)
def _from_handbook(substance: Substance) -> Entry:
    return Entry(handbook.handbook_constants(substance))


def shipped_entry(constants: Constants) -> Entry:
    """What the project ships for these constants: nothing more, if they are not a shipped fluid's."""
    entry = _shipped(key) if (key := name_key(constants.cas)) in _index() else None
    return entry if entry and entry.constants == constants else Entry(constants)
