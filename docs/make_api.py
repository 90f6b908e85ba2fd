"""Writes docs/api.md from the docstrings: `python docs/make_api.py`."""

import importlib
import inspect
from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import equations

PAGE = Path(__file__).with_name("api.md")
_HEAD = """\
# Python API

<!-- Generated from the docstrings. Do not edit: run `python docs/make_api.py`. -->

The functions in reduced units have [their own reference](reference.md).
A name that is on neither page may change without notice.
"""
# The public names of each module; None takes its `__all__`.
MODULES: dict[str, list[str] | None] = {
    "equations": [name for name in equations.__all__ if name not in equations.catalog],
    "equations.si.fluid": None,
    "equations.si.vacuum.tube": ["Flow"],
    "fitting.refit": ["refit", "Validation"],
    "fitting.sample": ["Sample"],
    "fitting.search": None,
    "fitting.networks": None,
    "fitting.forest": ["fit_forest"],
    "simulate.md": None,
    "simulate.bgk": None,
    "simulate.particles": None,
}


def _signature(function: Any) -> str:
    """Without annotations, which the docstrings say better."""
    parameters = [
        each.replace(
            annotation=each.empty,
            default=_Shown(each.default) if each.default is not each.empty else each.empty,
        )
        for each in inspect.signature(function).parameters.values()
        if each.name != "self" and not each.name.startswith("_")
    ]
    return str(inspect.Signature(parameters))


class _Shown:
    """A default, or dots for one whose text would be long or hold an address."""

    def __init__(self, default: object) -> None:
        self.text = repr(default)

    def __repr__(self) -> str:
        return "..." if len(self.text) > 24 or "<" in self.text else self.text


def _text(thing: Any) -> str:
    return inspect.cleandoc(thing.__doc__ or "")


def _paragraph(text: str) -> str:
    """An example or a list of arguments keeps its lines."""
    return f"```text\n{text}\n```" if text.startswith(">>>") or "\n    " in text else text


def _members(cls: type) -> Iterator[str]:
    """A list item for each public method or property that has a docstring."""
    for name, member in vars(cls).items():
        is_property = isinstance(member, property | cached_property)
        function = getattr(member, "__func__", member)
        if not name.startswith("_") and (is_property or inspect.isfunction(function)) and function.__doc__:
            call = "" if is_property else _signature(getattr(cls, name))
            yield f"- `.{name}{call}`: {' '.join(_text(function).split())}"


def _entry(name: str, thing: Any) -> Iterator[str]:
    is_error = inspect.isclass(thing) and issubclass(thing, Exception)
    yield f"### {name}"
    if not is_error and (inspect.isclass(thing) or inspect.isroutine(thing)):
        yield f"`{name}{_signature(thing)}`"
    # A dataclass without a docstring is given its signature as one.
    if (text := _text(thing)) and not (is_dataclass(thing) and text.startswith(f"{name}(")):
        yield from map(_paragraph, text.split("\n\n"))
    if inspect.isclass(thing) and (base := thing.__mro__[1]).__module__.startswith("equations"):
        yield f"It has all that `{base.__name__}` has."
    if inspect.isclass(thing) and (members := "\n".join(_members(thing))):
        yield members


def page() -> str:
    parts, seen = [_HEAD.rstrip()], set()
    for module_name, names in MODULES.items():
        module = importlib.import_module(module_name)
        entries: list[str] = []
        for name in module.__all__ if names is None else names:
            thing = getattr(module, name)
            if id(thing) not in seen and not isinstance(thing, int | float | str | tuple | dict):
                seen.add(id(thing))
                entries += _entry(name, thing)
        parts += [f"## `{module_name}`", *entries] if entries else []
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
