"""The project's simulation results, with any that a user adds."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

import fitting

FORMAT = 1
# Settings that choose the physical system. Rows of another system cannot join a default's data.
_SYSTEM = {
    "slit": ("lambda_r", "bond", "sigma_wall", "epsilon_wall"),
    "tube": ("model", "omega", "accommodation"),
}
_SOLVERS = ("bulk", "slit", "tube", "long_tube", "clausing", "collision")
_PACKAGE = Path(fitting.__file__).parent
# A wheel carries data/ inside this package; a checkout has it beside the package.
IN_CHECKOUT = not (_PACKAGE / "data").is_dir()
FOLDER = _PACKAGE.parent / "data" if IN_CHECKOUT else _PACKAGE / "data"


@dataclass(frozen=True)
class Data:
    """`added` holds tables that `fluxforms campaign` wrote. Each joins the shipped rows of its solver."""

    added: tuple[pd.DataFrame, ...] = ()

    @classmethod
    def with_runs(cls, tables: Mapping[str, pd.DataFrame]) -> "Data":
        for name, table in tables.items():
            if missing := {"format", "case", "solver", "status", "split"} - set(table):
                raise ValueError(f"{name} is not a campaign's table: it has no column {min(missing)!r}")
            if (table["format"] != FORMAT).any():
                raise ValueError(f"{name} has rows in a format other than {FORMAT}, which this release reads")
            if unused := set(table["solver"]) - {*_SOLVERS}:
                raise ValueError(
                    f"{name} has rows from the solver {min(unused)!r}, on which no default rests"
                )
        return cls(tuple(tables.values()))

    def rows(self, name: str) -> pd.DataFrame:
        """Every row of data/NAME.csv and of the added tables from the same solver, each case once."""
        shipped = pd.read_csv(FOLDER / f"{name}.csv")
        own = [table[table["solver"].isin(shipped["solver"])] for table in self.added]
        rows = pd.concat([shipped, *(table for table in own if len(table))])
        for setting in _SYSTEM.get(name, ()):
            if rows[setting].nunique() > 1:
                raise ValueError(
                    f"the default is for {setting} = {shipped[setting].iloc[0]}, and some added rows are"
                    " not; fit those on their own with --input"
                )
        # Sorted by key, so that the fit does not depend on the order in which cases finished.
        return rows.drop_duplicates("case").sort_values("case", ignore_index=True)


def usable(rows: pd.DataFrame, split: str) -> pd.DataFrame:
    """The "train" or the "test" rows that gave a result."""
    return rows[(rows["status"] == "ok") & (rows["split"] == split)]
