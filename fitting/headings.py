"""What a column's heading says: a name, perhaps a unit, and whether it holds another column's error."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from equations.model.tree import safe_name

_BRACKETED = re.compile(r"(.*?\S)\s*(?:[(（]((?:[^()]|\([^()]*\))*)[)）]|[\[［]([^\[\]]*)[\]］])", re.DOTALL)
_ERROR = (
    r"(?:std?|standard|abs|rel)?(?:err|errors?|dev|deviation|unc|uncertainty)"
    r"|std|sd|sem?|±|\+/-|ci(?:95)?"
)
_LONGEST = 200


def split_unit(heading: str) -> tuple[str, str]:
    """The name, and what stands in brackets at the end: "D (m2/s)" gives "D" and "m2/s"."""
    match = len(heading) <= _LONGEST and _BRACKETED.fullmatch(heading.strip())
    return (match[1], (match[2] or match[3] or "").strip()) if match else (heading.strip(), "")


def romanised(text: str) -> str:
    """The text without accents, and with Greek letters spelled out."""

    def spelled(letter: re.Match[str]) -> str:
        name = unicodedata.name(letter[0]).split()[-1].replace("LAMDA", "LAMBDA")
        return name.capitalize() if letter[0].isupper() else name.lower()

    bare = "".join(sign for sign in unicodedata.normalize("NFKD", text) if not unicodedata.combining(sign))
    return re.sub("[Α-ΡΣ-Ωα-ω]", spelled, bare)


def folded(name: str) -> str:
    """A name without its letter case, spaces and underscores."""
    return re.sub(r"[\s_]", "", romanised(name)).casefold()


def variable_names(headings: Sequence[str]) -> list[str]:
    """What a formula calls each column. Brackets count only where they tell two columns apart."""
    stems = [safe_name(romanised(split_unit(heading)[0])) for heading in headings]
    return [
        stem if stems.count(stem) == 1 else safe_name(romanised(heading))
        for stem, heading in zip(stems, headings, strict=True)
    ]


def error_columns(headings: Iterable[str]) -> set[str]:
    """Those that hold an error: "D_stderr", "sd D (m2/s)", "u(D)" or "σ_D" beside "D", or just "error"."""
    headings = list(headings)
    names = {folded(split_unit(heading)[0]) for heading in headings}

    def is_error(heading: str) -> bool:
        name, inside = (re.sub(r"[.%]|(?<=\w)-", "", folded(part)) for part in split_unit(heading))
        if re.fullmatch(_ERROR, name) or (name in ("u", "s", "sigma") and inside in names):
            return True
        if re.fullmatch(_ERROR, inside):
            return True
        whole = re.sub(r"[()]", "", name)
        patterns = (rf"(.+?)(?:{_ERROR}|sigma)", rf"(?:{_ERROR}|sigma)(?:of|in)?(.+)", r"u\((.+)\)")
        matches = (re.fullmatch(pattern, text) for pattern in patterns for text in (name, whole))
        return any(match and match[1] in names for match in matches)

    return set(filter(is_error, headings))
