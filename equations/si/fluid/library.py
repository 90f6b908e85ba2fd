"""The shipped fluids with their models, and the entry of any other."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Self

from equations.registry import catalog
from equations.si.elementwise import Json
from equations.si.fluid import handbook
from equations.si.fluid.constants import Constants
from equations.si.fluid.eos import eos_of
from equations.si.fluid.model import Model
from equations.si.fluid.properties import PROPERTIES
from equations.si.fluid.reference import Choice, Trust
from equations.si.fluid.routes import Calibration, Errors, Routes
from equations.si.fluid.samples import Grid
from equations.si.fluid.structure import ViscosityNetworks
from equations.si.substances import HANDBOOK_LOCK, Substance

METHODS = ("auto", "reference", "mie", "fitted", "correlated", "predicted")
# What is fitted through the Mie forms, and what is learned from the published tables whatever the forms.
FITTED = Path(__file__).with_name("parameters.json")
LEARNED = Path(__file__).with_name("learned.json")


@dataclass(frozen=True, eq=False)
class Entry:
    """A fluid with the models that come with it. A user's fluid was fitted from the entry `base`."""

    constants: Constants
    models: Mapping[str, Model] = field(default_factory=dict)
    trusts: Mapping[str, Trust] = field(default_factory=dict)
    base: "Entry | None" = None
    _chosen: dict[tuple[str, str], Choice] = field(default_factory=dict, init=False)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Entry, (self.constants, self.models, self.trusts, self.base)

    @cached_property
    def routes(self) -> Routes:
        return Routes(Grid(eos_of(self.constants)), calibration())

    def choose(self, quantity: str, method: str) -> Choice:
        """What `method` means for this property. Some take a fit to make, on first use."""
        if quantity not in PROPERTIES:
            raise ValueError(f"the quantity must be one of {', '.join(PROPERTIES)}, not {quantity!r}")
        if method not in METHODS:
            raise ValueError(f"method must be one of {', '.join(map(repr, METHODS))}, not {method!r}")
        if (quantity, method) not in self._chosen:
            with HANDBOOK_LOCK:
                if (quantity, method) not in self._chosen:
                    self._chosen[quantity, method] = self._build(quantity, method)
        return self._chosen[quantity, method]

    def _build(self, quantity: str, method: str) -> Choice:
        own, trust = self.models.get(quantity), self.trusts.get(quantity)
        if own and trust and method in ("auto", "reference"):
            return Choice(own, trust, falls_back=method == "auto")
        if own and method in ("auto", "mie", own.route):
            return Choice(own)
        if self.base:
            return self.base.choose(quantity, method)
        if method == "predicted":
            return Choice(self.routes.predicted(quantity))
        if method == "mie":
            return Choice(self._published(quantity))
        if method == "auto":
            return self.choose(quantity, "mie")
        if method == "correlated":
            model = (
                self._published(quantity)
                if own and own.route == "fitted"
                else self.choose(quantity, "mie").model
            )
            if model.route == method:
                return Choice(model)
        raise ValueError(
            f"{self.constants.name} has no {method} {PROPERTIES[quantity].title}; leave out the method"
        )

    def _published(self, quantity: str) -> Model:
        if quantity == "diffusion":
            return self.routes.diffusion_from(self.choose("viscosity", "mie").model)
        return self.routes.correlated(self.routes.predicted(quantity), self.routes.grid.published(quantity))

    def to_json(self) -> dict[str, Json]:
        return {
            "constants": self.constants.to_json(),
            "models": [model.to_json() for model in self.models.values()],
            "trusts": {name: trust.to_json() for name, trust in self.trusts.items()},
        }

    @classmethod
    def from_json(cls, fields: Mapping[str, Json]) -> Self:
        return cls(
            Constants.from_json(fields["constants"]),
            {model.quantity: model for model in map(Model.from_json, fields["models"])},
            {name: Trust.from_json(trust) for name, trust in fields["trusts"].items()},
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
    return dict(json.loads(FITTED.read_bytes()))


@cache
def learned() -> tuple[ViscosityNetworks, dict[str, Errors]]:
    fields = json.loads(LEARNED.read_bytes())
    errors = {kind: Errors(**named) for kind, named in fields["errors"].items()}
    return ViscosityNetworks.from_json(fields["viscosity"]), errors


def calibration() -> Calibration:
    return Calibration(content()["weights"], content()["shape_weights"], *learned())


def names(fitted: bool) -> list[str]:
    listed = (
        fluid["constants"]["name"]
        for fluid in content()["fluids"].values()
        if not fitted or any(model["route"] == "fitted" for model in fluid["models"])
    )
    return sorted(listed, key=lambda name: re.sub(r"^(n-|[\d,N-]+(?=\w{3}))", "", name).casefold())


def entry_of(substance: Substance) -> Entry:
    """A shipped fluid needs no other library; any other is looked up in `chemicals`."""
    with HANDBOOK_LOCK:
        return _entry_of(substance)


def entry_like(constants: Constants, as_saved: bool) -> Entry:
    """Today's entry for a saved fluid. One that is not shipped keeps its constants, if it may."""
    if constants.cas in content()["fluids"] or (constants.cas and not as_saved):
        entry = entry_of(Substance(constants.name, constants.cas))
        # The user's measurements may lie below a melting point that has since been raised.
        if entry.constants.coolprop or entry.constants.melting_T <= constants.melting_T + 5:
            return entry
    return Entry(constants)


@lru_cache(maxsize=2048)
def _entry_of(substance: Substance) -> Entry:
    fields = content()["fluids"].get(substance.cas)
    return Entry.from_json(fields) if fields else Entry(handbook.handbook_constants(substance))
