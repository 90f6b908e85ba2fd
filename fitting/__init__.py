"""Data in, equation records out."""

from importlib.util import find_spec

from equations.extras import missing

for _library in ("pandas", "sklearn"):
    if not find_spec(_library):
        # Under this name, `python -m fitting` prints the message and no traceback.
        raise ImportError(str(missing(_library)), name=__name__)
