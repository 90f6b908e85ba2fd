"""Users' tables: one reader and one writer for text files and workbooks."""

from fluxforms.tables.errors import TableError
from fluxforms.tables.reading import read_table
from fluxforms.tables.table import Table
from fluxforms.tables.wanted import Wanted
from fluxforms.tables.writing import check_destination, statuses, write_table

__all__ = ["Table", "TableError", "Wanted", "check_destination", "read_table", "statuses", "write_table"]
