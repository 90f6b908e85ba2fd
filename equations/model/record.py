"""An equation as it is stored: form, coefficients, domain, band and provenance in one JSON file."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from equations.model import tree
from equations.model.atomic import write_whole
from equations.model.band import Band
from equations.model.domain import Domain
from equations.model.files import FileFormat
from equations.model.form import Form

RECORDS = Path(__file__).parents[1] / "records"
FORMAT = FileFormat("fluxforms equation", version=1, noun="an equation record", max_bytes=2_000_000)


@dataclass(frozen=True)
class Record:
    """`example` is a state inside the domain. `accuracy` maps a set of rows to its error metrics."""

    name: str
    title: str
    source: str
    form: Form
    coefficients: Mapping[str, float]
    domain: Domain
    band: Band
    example: Mapping[str, float]
    data_hash: str
    accuracy: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        tree.check_name(self.name)
        if not all(isinstance(text, str) for text in (self.title, self.source, self.data_hash)):
            raise ValueError("the title, source and data hash must be text")
        if unmatched := set(self.form.coefficient_names).symmetric_difference(self.coefficients):
            raise ValueError(f"the form and its coefficients disagree about {', '.join(sorted(unmatched))}")
        if set(self.example) != set(self.form.input_names):
            raise ValueError("the example must give every input")
        reported = (errors[key] for errors in self.accuracy.values() for key in ("rows", "aard", "max"))
        for number in (*self.coefficients.values(), *self.example.values(), *reported):
            tree.check_number(number)
        for regime in self.band.regimes:
            if unknown := set(regime.ranges) - {"value", *self.form.input_names}:
                raise ValueError(f"the band uses {min(unknown)}, which is not an input")

    def predict(self, values: Mapping[str, Any]) -> Any:
        """The formula's value, unchecked, for an array per input name."""
        return self.form.evaluate({**self.coefficients, **values})

    def describe_accuracy(self) -> list[str]:
        return [
            f"{rows} ({errors['rows']:,}): AARD {errors['aard']:.2%}, largest error {errors['max']:.2%}"
            for rows, errors in self.accuracy.items()
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            **FORMAT.header,
            "name": self.name,
            "title": self.title,
            "source": self.source,
            "data_hash": self.data_hash,
            "accuracy": {rows: dict(metrics) for rows, metrics in self.accuracy.items()},
            "example": dict(self.example),
            "coefficients": dict(self.coefficients),
            "domain": self.domain.to_json(),
            "band": self.band.to_json(),
            "form": self.form.to_json(),
        }

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        form = Form.from_json(fields["form"])
        return cls(
            name=fields["name"],
            title=fields["title"],
            source=fields["source"],
            form=form,
            coefficients=dict(fields["coefficients"]),
            domain=Domain.from_json(form.inputs, fields["domain"]),
            band=Band.from_json(fields["band"]),
            example=dict(fields["example"]),
            data_hash=fields["data_hash"],
            accuracy={rows: dict(metrics) for rows, metrics in fields["accuracy"].items()},
        )

    def dumps(self) -> str:
        return _layout(self.to_json(), "") + "\n"

    def write(self, path: Path) -> None:
        write_whole(path, self.dumps())

    @classmethod
    def read(cls, path: Path) -> Self:
        return FORMAT.read(path, cls.from_json)


def _layout(value: Any, indent: str) -> str:
    """JSON with a line per coefficient, limit, regime and step, so that a refit makes a readable diff."""
    inner = indent + " "
    if isinstance(value, dict) and value and len(indent) < 2:
        lines = (f"{inner}{json.dumps(key)}: {_layout(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and len(indent) < 3 and isinstance(value[0], dict | list):
        return "[\n" + ",\n".join(inner + _layout(item, "   ") for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)
