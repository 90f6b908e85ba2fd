"""Users' tables: one reader and one writer for CSV, TSV and xlsx."""

from fluxforms.tables.reading import read_table
from fluxforms.tables.table import Table, TableError
from fluxforms.tables.writing import check_destination, write_table

__all__ = ["Table", "TableError", "check_destination", "read_table", "write_table"]
