"""How a table is refused, in the words of the front end in use."""

from collections.abc import Callable

Wording = Callable[[str, str], str]
"""How the user gives a reading option a value: ("sheet", "Data") is `--sheet Data` on the command line."""


class TableError(ValueError):
    """A table cannot be read or written; the message says where and why."""


def as_keyword(option: str, value: str) -> str:
    """The wording for Python."""
    if option == "column":
        return "mapping={{{!r}: {!r}}}".format(*value.split("=", 1))
    literal = {"header_row": value, "overwrite": "True", "ignore": repr([value])}
    return f"{option}={literal.get(option, repr(value))}"


def listed(names: list[str], most: int = 30) -> str:
    shown = ", ".join(repr(name[:40]) for name in names[:most])
    return shown + f" and {len(names) - most} more" * (len(names) > most)
