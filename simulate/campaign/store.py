"""Where results are kept: a file per case in NAME.cases/, collected into NAME.csv.

Every file appears by an atomic rename of a draft, whose space on the disk can be reserved beforehand.
Locks belong to the operating system, so a killed run holds none.
"""

import contextlib
import json
import os
from pathlib import Path

from filelock import FileLock, Timeout

from simulate.campaign.plan import Campaign, Case
from simulate.campaign.solver import Row
from simulate.campaign.table import TABLE_FORMAT, Record, as_csv, check_unrounded, read_rows, restored

RESERVED_BYTES = 16_384


def has_failed(record: Record) -> bool:
    """Whether the case gave no result, as opposed to a flagged one."""
    return record["status"].startswith("failed")


def _cell(value: object, digits: int) -> str:
    if isinstance(value, float):
        return "" if value != value else repr(float(f"{value:.{digits}g}"))
    return "" if value is None else " ".join(str(value).split())


def make_record(campaign: Campaign, case: Case, outputs: Row) -> Record:
    """A case's row. An output named like an input replaces it: it says what was really run."""
    return {
        "status": "ok",
        **{name: _cell(value, 17) for name, value in case.inputs.items()},
        **{
            name: _cell(value, 8)
            for name, value in outputs.items()
            if name not in case.inputs or value != case.inputs[name]
        },
        "format": TABLE_FORMAT,
        "case": case.key,
        "region": case.region,
        "split": case.split,
        "seed": str(case.seed),
        "solver": campaign.solver_name,
        "solver_version": campaign.solver.version,
    }


def allow_many_claims() -> None:
    """Each running case holds a file open, and a few GPUs' batches exceed the usual soft limit of 1,024."""
    with contextlib.suppress(ImportError, ValueError, OSError):  # Windows has no such limit.
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 65_536 if hard == resource.RLIM_INFINITY else min(hard, 65_536)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _publish(draft: Path, target: Path, content: bytes) -> None:
    # Not truncated on opening, which would give up the blocks reserved for it.
    draft.touch()
    with draft.open("r+b") as file:
        file.write(content)
        file.truncate()
        file.flush()
        os.fsync(file.fileno())
    draft.replace(target)


class Store:
    """The results of one campaign. Any number of processes may use it at once."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.table = campaign.path.with_suffix(".csv")
        self.folder = campaign.path.with_suffix(".cases")
        # A copy of the rows that came with the table alone, as in a fresh checkout.
        self._adopted = self.folder / "adopted.csv"
        self._last_table = b""
        self._claims: dict[str, FileLock] = {}

    def _file(self, key: str, suffix: str = "json") -> Path:
        return self.folder / f"{key}.{suffix}"

    def stored(self, key: str) -> Record | None:
        """The case's own file, if it has a sound one."""
        try:
            record = json.loads(self._file(key).read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return record if record.get("format") == TABLE_FORMAT else None

    def records(self) -> dict[str, Record]:
        """The table's rows by key, and the campaign's finished cases that it does not hold yet.

        Numbers that a spreadsheet has rounded since are exact again.
        """
        return self._records(read_rows(self._adopted))

    def _records(self, adopted: dict[str, Record]) -> dict[str, Record]:
        records = read_rows(self.table)
        inputs = {
            name
            for case in self.campaign.cases[:1]
            for name, x in case.inputs.items()
            if not isinstance(x, str)
        }
        # Opening every case's file is slow, and needless while the table is as this store wrote it.
        is_untouched = bool(records) and self.table.read_bytes() == self._last_table
        for key, record in () if is_untouched else records.items():
            if exact := (self.stored(key) if key.isalnum() else None) or adopted.get(key):
                records[key] = restored(record, exact)
            else:
                check_unrounded(record, inputs, self.table)
        for case in self.campaign.cases:
            if (case.key not in records or has_failed(records[case.key])) and (own := self.stored(case.key)):
                records[case.key] = records.get(case.key, {}) | own
        return records

    def claim(self, key: str) -> bool:
        """Take a case unless another run has it, and reserve disk space for its result.

        A full disk thus stops a case from starting, rather than losing it once it has finished.
        """
        self.folder.mkdir(exist_ok=True)
        lock = FileLock(self._file(key, "lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            return False
        self._claims[key] = lock
        with self._file(key, "draft").open("wb") as draft:
            draft.write(os.urandom(RESERVED_BYTES))  # Zeros would take no room on a compressing disk.
        return True

    def save(self, record: Record) -> None:
        key = record["case"]
        _publish(self._file(key, "draft"), self._file(key), json.dumps(record).encode())

    def release(self, key: str) -> None:
        self._file(key, "draft").unlink(missing_ok=True)
        self._claims.pop(key).release()
        # Two runs could lock a file that is being removed; both would then find the case finished.
        if self._file(key).exists():
            with contextlib.suppress(OSError):
                self._file(key, "lock").unlink()

    def release_all(self) -> None:
        for key in list(self._claims):
            self.release(key)

    def collect(self, *, prune: bool = False) -> int:
        """Bring the table up to date, and return the number of its rows.

        Rows that the campaign file no longer describes stay, unless `prune` moves them to the folder,
        from which they return if the file describes them again.
        """
        self.folder.mkdir(exist_ok=True)
        with FileLock(self.folder / "table.lock"):
            records = self._records(adopted := read_rows(self._adopted))
            unfiled = {
                key: row for key, row in records.items() if key.isalnum() and not self._file(key).exists()
            }
            if not unfiled.items() <= adopted.items():
                self._write(self._adopted, as_csv([*(adopted | unfiled).values()]))
            # By region, where the order does not depend on the counts, so that a diff shows only new rows.
            by_region = sorted(self.campaign.cases, key=lambda case: case.region)
            rows = [records.pop(case.key) for case in by_region if case.key in records]
            if not rows and not records:
                return 0
            if prune:
                for key, record in records.items():
                    if not key.isalnum():
                        raise ValueError(f"{self.table}: {key!r} is not the key of a case")
                    self.save(record)
            else:
                rows = [*records.values(), *rows]
            if self.campaign.solver.curation:
                from simulate.campaign.curation import add_flags  # scikit-learn is slow to load.

                add_flags(rows, self.campaign.solver.curation)
            self._write(self.table, content := as_csv(rows))
            self._last_table = content
        return len(rows)

    def _write(self, path: Path, content: bytes) -> None:
        draft = self.folder / "table.draft"
        try:
            _publish(draft, path, content)
        finally:
            draft.unlink(missing_ok=True)
