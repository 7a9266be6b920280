"""Files and data frames of any format as tables of text. Nothing here knows about shops."""

from goeswith.ingest.tables.sources import Source, open_tables
from goeswith.ingest.tables.table import CUT_OFF, FLAW, OVERLONG, Table, overlong

__all__ = ["CUT_OFF", "FLAW", "OVERLONG", "Source", "Table", "open_tables", "overlong"]
