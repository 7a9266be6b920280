"""Recording when bundles went on sale."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from goeswith.bundler import Bundler
from goeswith.data import InputError, row_of
from goeswith.policy import ConflictError, Entry, Launch, launches_in
from goeswith.pricing import priced
from goeswith.review.editing import edit
from goeswith.review.transaction import changing, latest

YEARS = range(1970, 2200)
LATEST_SALES = 15


def launch(run: Bundler, ids: Sequence[str], day: date | None = None) -> list[Launch]:
    """Record these bundles as on sale, with the slots and terms that they have.

    Without a day, a launch that is already recorded stands, and the others are today's. A bundle
    that is only proposed becomes approved.
    """
    if day and day.year not in YEARS:
        raise InputError(f"A launch can't be in the year {day.year}.")
    entries = list(map(latest(run).listing.__getitem__, ids))
    for entry in entries:
        if entry.status == "rejected":
            raise ConflictError(f"You rejected “{entry.name}”: approve it before you launch it.")
    if undecided := [entry.id for entry in entries if entry.status == "proposed"]:
        edit(run, undecided, {"status": "approved"})
    with changing(run) as (model, log):
        launches = launches_in(model.policy.decisions)
        for id_ in dict.fromkeys(ids):
            if day or id_ not in launches:
                first = day or date.today()
                launches[id_] = Launch(first, _as_priced_before(first, model.listing[id_], model))
                log.record(id_, {"launch": launches[id_].to_json()})
    return [launches[id_] for id_ in dict.fromkeys(ids)]


def undo_launch(run: Bundler, ids: Sequence[str]) -> None:
    """Forget launches that were recorded by mistake. The bundles stay approved."""
    with changing(run) as (model, log):
        launches = launches_in(model.policy.decisions)
        for entry in map(model.listing.__getitem__, ids):
            if entry.id in launches:
                log.record(entry.id, {"launch": None})


def _as_priced_before(day: date, entry: Entry, model: Bundler) -> Entry:
    """Orders since an unrecorded launch may have passed the bundle's prices off as regular ones."""
    orders, catalogue = model.shop.orders, model.shop.catalogue
    if orders.times is None or orders.revenue is None or orders.quantities is None:
        return entry
    launched, prices = orders.times.searchsorted(np.datetime64(day)), catalogue.prices.copy()
    if launched == len(orders) or not entry.price or "gone" in entry.causes.values():
        return entry
    numbers = dict(zip(entry.options, catalogue.ids.numbers(entry.options), strict=True))
    for item in (item for item in numbers.values() if np.isnan(catalogue.list_prices[item])):
        rows = row_of(model.signals.orders.by_item, item)
        lines = orders.lines_of(rows[rows < launched][-LATEST_SALES:])
        if len(lines := lines[orders.baskets.indices[lines] == item]):
            paid = np.median(orders.revenue[lines] / orders.quantities[lines])
            prices[item] = np.maximum(prices[item], paid)
    return replace(
        entry,
        product_of={
            id_: replace(one, price=one.price and round(float(prices[numbers[id_]]), 2))
            for id_, one in entry.product_of.items()
        },
        price=priced(entry.slots, entry.items, replace(catalogue, prices=prices), entry.price),
    )
