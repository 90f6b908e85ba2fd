"""What all exports share: the notes at the top, safe names and short statements."""

import re
import textwrap
from collections.abc import Callable, Iterable

from equations.model.record import Record
from equations.model.tree import Tree


def plain(text: str) -> str:
    """A record's text on one line, without the characters that could carry a C comment past its end."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return re.sub(r"\?\?+", "?", " ".join(printable.replace("\\", "/").split()))


def notes(record: Record, remark: str, numbered: bool = True) -> list[str]:
    """The title, source, inputs and domain. With `numbered`, an input with choices is given by number."""
    form = record.form
    lines = [
        "Exported by fluxforms.",
        f"Equation: {record.name}",
        f"Title: {record.title}",
        f"Source: {record.source}",
    ]
    for role, variable in (*(("Input", v) for v in form.inputs), ("Result", form.output)):
        details = [variable.meaning] if variable.meaning else []
        if variable.choices and numbered:
            details.append(", ".join(f"{index} = {name}" for index, name in enumerate(variable.choices)))
        if variable.default is not None:
            details.append(f"the library's default is {variable.default:g}")
        lines.append(f"{role} {variable.name}" + (f": {'; '.join(details)}" if details else ""))
    lines += [f"Domain: {line}" for line in record.domain.describe()]
    return [plain(line) for line in (*lines, remark)]


def comment(lines: Iterable[str], marker: str) -> str:
    """The lines as a block of comments. Python would take "coding: x" in its first two for an encoding."""
    wrapper = textwrap.TextWrapper(100, initial_indent=f"{marker} ", subsequent_indent=f"{marker}     ")
    return "\n".join(map(wrapper.fill, lines))


def coefficients(record: Record) -> list[tuple[str, float]]:
    """The coefficients in the order that a reader expects: a2 before a10."""

    def order(name: str) -> list[str]:
        return [part.zfill(64) if part.isdigit() else part for part in re.split("([0-9]+)", name)]

    return [(name, float(record.coefficients[name])) for name in sorted(record.coefficients, key=order)]


class Names(dict[str, str]):
    """Maps a record's names to ones that the language allows and tells apart."""

    def __init__(self, reserved: str, any_case: bool = False) -> None:
        super().__init__()
        self._reserved = re.compile(reserved, re.IGNORECASE if any_case else 0)
        self._key: Callable[[str], str] = str.lower if any_case else str
        self._taken: set[str] = set()

    def __missing__(self, name: str) -> str:
        self[name] = self.fresh(name)
        return self[name]

    def fresh(self, wanted: str) -> str:
        """A name like `wanted` that nothing else has."""
        stem = wanted[:50]  # Fortran allows 63 characters.
        name = stem = f"my_{stem}" if self._reserved.fullmatch(stem) else stem
        copy = 1
        while self._key(name) in self._taken:
            copy += 1
            name = f"{stem}_{copy}"
        self._taken.add(self._key(name))
        return name


def shortened(
    expression: Tree, length: Callable[[Tree], int], most: int, store: Callable[[Tree], str]
) -> Tree:
    """`expression` with its longest operands set aside by `store`, until its `length` is at most `most`."""
    if not isinstance(expression, list) or length(expression) <= most:
        return expression
    operator, *operands = expression
    operands = [shortened(operand, length, most, store) for operand in operands]
    for position in sorted(range(len(operands)), key=lambda position: -length(operands[position])):
        if length([operator, *operands]) > most:
            operands[position] = store(operands[position])
    return [operator, *operands]
