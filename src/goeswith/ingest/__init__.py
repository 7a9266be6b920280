"""From a shop's exports to a `Shop`, with an account of every row."""

from goeswith.ingest.asking import ColumnsError
from goeswith.ingest.dates import AmbiguousDatesError
from goeswith.ingest.plain import read_customer_ids, read_table
from goeswith.ingest.products import read_stock
from goeswith.ingest.reader import read
from goeswith.ingest.tables import Source

__all__ = [
    "AmbiguousDatesError",
    "ColumnsError",
    "Source",
    "read",
    "read_customer_ids",
    "read_stock",
    "read_table",
]
