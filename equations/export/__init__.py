"""An equation as text for other tools, with its source and its domain."""

from equations.export.code import c_source, fortran_source, numpy_source
from equations.export.excel import excel_text
from equations.export.latex import latex_source
from equations.model.record import Record

_WRITERS = {
    "latex": latex_source,
    "c": c_source,
    "fortran": fortran_source,
    "python": numpy_source,
    "excel": excel_text,
}
LANGUAGES = tuple(_WRITERS)
SUFFIXES = {"latex": ".tex", "c": ".c", "fortran": ".f90", "python": ".py", "excel": ".tsv"}


def export(record: Record, language: str) -> str:
    """The equation in one of LANGUAGES. Exported code refuses the states that the library refuses."""
    if (key := str(language).strip().lower()) not in _WRITERS:
        raise ValueError(f"the language must be one of {', '.join(LANGUAGES)}, not {language!r}")
    return _WRITERS[key](record)
