"""The shipped equations by name."""

import difflib
from collections.abc import Iterator, Mapping
from pathlib import Path

from equations import generated
from equations.runtime.equation import Equation, kernel_of, load


class Catalog(Mapping[str, Equation]):
    """Every shipped `Equation` by name, as in `catalog["viscosity"]`. A record is read on first use."""

    def __init__(self) -> None:
        self._loaded: dict[str, Equation] = {}

    def __getitem__(self, name: str) -> Equation:
        if name not in self._loaded:
            if name not in self:
                raise KeyError(_unknown(name))
            function = getattr(generated, name)
            self._loaded[name] = Equation(kernel_of(function).record, function)
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in generated.__all__

    def __iter__(self) -> Iterator[str]:
        return iter(generated.__all__)

    def __len__(self) -> int:
        return len(generated.__all__)


catalog = Catalog()


def find(name_or_path: str) -> Equation:
    """The catalog's equation of this name, or the one in the record at this path."""
    if name_or_path in catalog:
        return catalog[name_or_path]
    if name_or_path.endswith(".json") or Path(name_or_path).is_file():
        return load(name_or_path)
    raise ValueError(_unknown(name_or_path))


def register_with_numba() -> None:
    from equations.runtime.overloads import register

    for name in generated.__all__:
        register(getattr(generated, name))


def _unknown(name: object) -> str:
    close = difflib.get_close_matches(str(name).lower(), generated.__all__)
    hint = f"did you mean {' or '.join(close)}?" if close else "`fluxforms list` shows them all"
    return f"there is no equation {name!r}; {hint}"
