"""A steady shop whose tea set can be launched, and its exports."""

from datetime import date, timedelta

import numpy as np
import polars as pl

from goeswith.job import Job
from goeswith.policy import sku_of
from goeswith.results import outcomes
from goeswith.review import Review, create

LAUNCH = date(2025, 5, 1)
TITLES = {f"S-{n}": f"Sundry {n}" for n in range(30)} | {"POT-1": "Teapot", "JUG-1": "Milk Jug"}
PRICES = dict.fromkeys(TITLES, 5.0) | {"POT-1": 30.0, "JUG-1": 10.0}
LOOSE = [("POT-1", 1, 30.0), ("JUG-1", 1, 10.0)]
SPLIT = [("POT-1", 1, 27), ("JUG-1", 1, 9)]


def export(start=-112, stop=56, after=(LOOSE,), busier=1):
    """Each day has eight other orders and one of the set, or from the launch those of `after`."""
    rows = []
    for day in range(start, stop):
        rng, times = np.random.default_rng(day + 1000), 1 if day < 0 else busier
        others = [
            [(f"S-{n}", 1, 5.0) for n in rng.choice(30, 2, replace=False)] for _ in range(8 * times)
        ]
        for number, lines in enumerate(others + list([LOOSE] if day < 0 else after) * times):
            order, when = f"{day + 1000}-{number}", str(LAUNCH + timedelta(day))
            rows += [
                (order, when, sku, *(title or [TITLES.get(sku, "Set")]), units, float(price))
                for sku, units, price, *title in lines
            ]
    return pl.DataFrame(rows, ["order", "date", "sku", "title", "quantity", "price"], orient="row")


class TeaShop:
    def __init__(self, folder):
        self.folder = folder
        self.discover(export(stop=0))
        change = {"name": "Tea Time", "price": 36, "status": "approved"}
        self.id = create(self.review.run, ["POT-1", "JUG-1"], change)
        self.sku = sku_of(self.review[self.id])
        self.bundle = [(self.sku, 1, 36)]

    @property
    def review(self):
        return Review.open(self.folder)

    def discover(self, *tables):
        job = Job(self.folder)
        return job.run(job.read(*tables), top=3)

    def outcome(self, *tables):
        if tables:
            self.discover(*tables)
        (outcome,) = outcomes(self.review.model)
        return outcome
