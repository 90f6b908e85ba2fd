"""An equation as a row of a spreadsheet: the inputs, then a formula that can be filled down."""

import io
from itertools import accumulate

from equations.export.listing import notes, shortened
from equations.model import tree
from equations.model.domain import NOT_NEGATIVE
from equations.model.record import Record
from equations.model.syntax import Syntax
from equations.model.tree import Tree

MAX_FORMULA = 8192
MAX_NESTING = 64
MAX_COLUMNS = 16_384
_MOST_ARGUMENTS = 200
_ROOM_FOR_CHECKS = 200

_EXCEL = Syntax(
    {name: name.upper() + "({})" for name in ("abs", "sqrt", "exp", "tanh", "min", "max", "and", "or")}
    | {"log": "LN({})", "where": "IF({})", "finite": "ISNUMBER({})"},
    infix={"pow": "^", "==": "=", "!=": "<>"},
    number=lambda x: repr(x).upper().removesuffix(".0"),
    space="",
)
_REMARK = (
    "Paste at cell A1, and fill the last row down for more states. Outside the domain the result is #N/A."
)


def excel_text(record: Record) -> str:
    """Tab-separated rows to paste at A1."""
    top, names, example, formulas = _layout(record)
    return (
        "\n".join([*top, "", "\t".join(names), "\t".join([*map(_EXCEL.number, example), *formulas])]) + "\n"
    )


def excel_workbook(record: Record) -> bytes:
    """The same rows as an xlsx file, which opens in any language's Excel."""
    from openpyxl import Workbook

    top, names, example, formulas = _layout(record)
    book = Workbook(write_only=True)
    sheet = book.create_sheet(record.name[:31])
    # Every note starts with a word of ours, so none can be taken for a formula.
    for row in (*([line] for line in top), [], names, [*example, *formulas]):
        sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _layout(record: Record) -> tuple[list[str], list[str], list[float], list[str]]:
    """The notes, the columns' names, the example's inputs and the formulas, of which the result is first."""
    form = record.form
    top = notes(record, _REMARK)
    row = _Row(record, number=len(top) + 3)
    single = row.single_formula()
    formulas = [single] if single else row.stepwise_formulas()
    return top, row.headings, [float(record.example[name]) for name in form.input_names], formulas


class _Row:
    """The cells of one state. Coefficients are written into the formulas, so that a row stands alone."""

    def __init__(self, record: Record, number: int) -> None:
        self.record, self.number = record, number
        self.headings: list[str] = []
        self.cells = {name: self._next_cell(name) for name in record.form.input_names}
        self._next_cell(record.form.output.name)
        self.formulas: list[str] = []
        conditions = [condition.test for condition in record.domain.conditions()]
        while len(conditions) > _MOST_ARGUMENTS:
            conditions = [["and", *conditions[:_MOST_ARGUMENTS]], *conditions[_MOST_ARGUMENTS:]]
        self.inside: Tree = ["and", *conditions]

    def single_formula(self) -> str | None:
        """The whole equation in one cell, if Excel can hold it."""
        texts = dict(self.cells)
        for name, expression in self.record.form.steps:
            texts[name] = f"({self._text(expression, texts)})"
            if len(texts[name]) > MAX_FORMULA:
                return None
        formula = _guarded(self._text(self.inside, texts), self._text(self.record.form.result, texts))
        nesting = max(accumulate((character == "(") - (character == ")") for character in formula))
        return formula if len(formula) <= MAX_FORMULA and nesting <= MAX_NESTING else None

    def stepwise_formulas(self) -> list[str]:
        """The result, then a cell for the domain, for each step and for each part of a long step."""
        inside = self.cells[self._store(self.inside, "(inside the domain)")]
        for name, expression in self.record.form.steps:
            self.cells[name] = self.cells[self._store(expression, f"(step {name})")]
        value = self.cells[self._store(self.record.form.result, "(unchecked result)")]
        return [_guarded(inside, value), *self.formulas]

    def _store(self, expression: Tree, heading: str = "(part)") -> str:
        most = MAX_FORMULA - _ROOM_FOR_CHECKS
        short = shortened(expression, lambda part: len(self._text(part, self.cells)), most, self._store)
        self.formulas.append("=" + self._text(short, self.cells))
        key = f"#{len(self.headings)}"
        self.cells[key] = self._next_cell(heading)
        return key

    def _text(self, expression: Tree, texts: dict[str, str]) -> str:
        return _EXCEL.text(tree.substitute(expression, self.record.coefficients), texts)

    def _next_cell(self, heading: str) -> str:
        from openpyxl.utils import get_column_letter

        self.headings.append(heading)
        if (column := len(self.headings)) > MAX_COLUMNS:
            raise ValueError(f"{self.record.name} needs more than a sheet's {MAX_COLUMNS:,} columns")
        return f"{get_column_letter(column)}{self.number}"


def _guarded(inside: str, value: str) -> str:
    """In a sheet, what is not finite is an error."""
    return f"=IFERROR(IF(AND({inside},{_EXCEL.text(NOT_NEGATIVE, {'value': value})}),{value},NA()),NA())"
