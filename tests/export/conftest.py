import csv
import io
from dataclasses import replace

import pytest

from goeswith.data import Catalogue, Slot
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
            product_of={
                i: Product(i, t, 30 / len(items)) for i, t in zip(items, titles, strict=True)
            },
            status="approved",
            **{"price": price, "intent": "serving tea"} | fields,
        )

    return make


@pytest.fixture
def deal(entry):
    """A pot and any tea, of which one is dear and one sold out."""
    slots = Slot(("pot",)), Slot(("green", "black", "rare", "gone"), "Tea")
    price = Price(base=9.99, surcharges={"rare": 3}, suggested=9.99, cost=4.44, sets_sold=777)
    made = entry("pot", *slots[1].items, name="Pot & <Tea>", causes={"gone": "sold out"})
    return replace(made, items=("pot", "green"), layout=slots, price=price)


@pytest.fixture
def exported():
    """Export as CSV for a shop with these listings, and return the rows and the notes."""

    def run(to, bundles, **listings):
        result = export(to, bundles, Catalogue.of(list(listings), listings=listings))
        rows = csv.DictReader(io.StringIO(result.content.decode("utf-8-sig"), newline=""))
        return list(rows), " ".join(result.notes)

    return run
