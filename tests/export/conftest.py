import csv
import io

import pytest

from goeswith.data import Catalogue
from goeswith.export import export
from goeswith.policy import Entry, Product
from goeswith.pricing import Price


@pytest.fixture
def entry():
    """Make an approved bundle of these products."""

    def make(*items, name="Tea Set", titles=None, **fields):
        price = Price(base=26.99, regular=30, suggested=26.99, cost=None, floor=None, sets_sold=4)
        titles = titles or [f"Product {item}" for item in items]
        return Entry(
            id="-".join(items),
            items=items,
            name=name,
            product_of={product.id: product for product in map(Product, items, titles)},
            status="approved",
            **{"price": price, "intent": "serving tea"} | fields,
        )

    return make


@pytest.fixture
def exported():
    """Export as CSV for a shop with these listings, and return the rows and the notes."""

    def run(to, bundles, **listings):
        result = export(to, bundles, Catalogue.of(list(listings), listings=listings))
        rows = csv.DictReader(io.StringIO(result.content.decode("utf-8-sig"), newline=""))
        return list(rows), " ".join(result.notes)

    return run
