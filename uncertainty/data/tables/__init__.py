"""Tables as people save them. Each format yields blocks of cells, and the rest is shared."""

from uncertainty.data.tables.dialect import SEPARATORS, Dialect
from uncertainty.data.tables.reading import Reading
from uncertainty.data.tables.table import Picks, Table, parse_table, read_table

__all__ = ["SEPARATORS", "Dialect", "Picks", "Reading", "Table", "parse_table", "read_table"]
