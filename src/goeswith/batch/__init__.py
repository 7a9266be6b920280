"""Suggestions for every product and bundles for every customer, as one large table."""

from goeswith.batch.scoring import for_customers, for_products
from goeswith.batch.table import Table, write_csv, write_parquet

__all__ = ["Table", "for_customers", "for_products", "write_csv", "write_parquet"]
