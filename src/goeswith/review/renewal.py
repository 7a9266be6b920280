"""A new list for a folder that may already hold one, and decisions about it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from goeswith import store
from goeswith.bundler import Bundler
from goeswith.data import Catalogue, InputError
from goeswith.discovery import Rules, why_short
from goeswith.review.appraiser import Appraiser, unavailable
from goeswith.review.decisions import Decisions
from goeswith.review.entry import Entry, Trend
from goeswith.review.proposals import Proposals

MOST_IDEAS = 20
# A bundle is fading when the latest orders hold it less than half as often as earlier ones did.
RECENT_SHARE = 0.2
FEWEST_EXPECTED = 6


def renew(
    model: Bundler, folder: Path, top: int, rules: Rules, step: Callable[[str], None]
) -> Proposals:
    """The owner's kept bundles with fresh evidence, and up to `top` more, none rejected before."""
    previous = _previous(folder)
    with Decisions.open(folder) as stored:
        decisions = stored.by_bundle()
        stock = stored.stock(model.shop.catalogue, None)
    if stock:
        model, rules = model.with_stock(stock), _within_stock(rules, model.shop.catalogue, stock)
    appraiser = Appraiser(model, rules.discount, rules.min_margin)
    was = {entry.id: entry for entry in (*previous.bundles, *previous.ideas)} if previous else {}

    def marked(entry: Entry) -> Entry:
        gone = unavailable(model, entry.items)
        trend: Trend | None = None
        if previous and entry.id not in was and entry.id not in decisions:
            trend = "new"
        elif previous and not gone and _fading(model, entry, was.get(entry.id), previous.orders):
            trend = "fading"
        return replace(entry, unavailable=gone, trend=trend)

    step("Finding bundles")
    in_order = sorted(decisions.items(), key=lambda pair: pair[1].revisions["first"])
    kept = [marked(appraiser.decided(id_, made)) for id_, made in in_order if made.kept]
    settled = [made for made in decisions.values() if made.kept or made.status == "rejected"]
    # An edited bundle keeps the id of its first products, so those can't be proposed again either.
    refused = [
        items for made in settled for items in (made.values["first"], made.current["products"])
    ]
    taken = [entry.items for entry in kept if not entry.unavailable]
    found = model.discover(top, rules, taken, refused)

    step("Looking for ideas")
    ideas = model.ideas(min(top, MOST_IDEAS), rules, taken + [b.items for b in found], refused)

    listed = {entry.id: entry for entry in kept}
    kept_names = {entry.name.casefold() for entry in kept}
    names = {bundle.name for bundle in (*kept, *found, *ideas)}
    for position, bundle in enumerate([*found, *ideas]):
        entry = marked(appraiser.entry(bundle, idea=position >= len(found)))
        if entry.name.casefold() in kept_names:
            entry = replace(entry, name=appraiser.free_name(entry, names))
            names.add(entry.name)
        listed.setdefault(entry.id, entry)

    entries, ideas_from = list(listed.values()), len(kept) + len(found)
    dropped = (e for e in previous.bundles if e.id not in listed) if previous else ()
    return Proposals(
        bundles=entries[:ideas_from],
        ideas=entries[ideas_from:],
        dropped=[marked(entry) for entry in dropped if entry.id not in decisions],
        note=why_short(model.signals, ideas_from, top),
        orders=len(model.shop.orders),
        currency=model.shop.catalogue.currency,
        discount=rules.discount,
        min_margin=rules.min_margin,
        revision=max((made.revision for made in decisions.values()), default=0),
    )


def _within_stock(rules: Rules, catalogue: Catalogue, stock: Mapping[str, float]) -> Rules:
    """The rules, also banning what a stock update has left sold out or short."""
    units = catalogue.restocked(stock).stock
    short = catalogue.ids.texts(np.flatnonzero((units <= 0) | (units < rules.min_stock)))
    return replace(rules, ban_products=rules.ban_products + short)


def _previous(folder: Path) -> Proposals | None:
    with suppress(InputError):  # there is none yet, or it is damaged and about to be replaced
        return Proposals.read(folder, store.stamp(folder))
    return None


def _fading(model: Bundler, entry: Entry, before: Entry | None, orders_before: int) -> bool:
    """Compare the latest orders with earlier ones: those of this export, or of the previous one."""
    orders = model.shop.orders
    rows = model.signals.orders.holding(model.shop.catalogue.ids.numbers(entry.items))
    split = 0 if orders.times is None else int(len(orders) * (1 - RECENT_SHARE))
    earlier = int(rows.searchsorted(split))
    usual = earlier / max(split, 1)
    if before and before.items == entry.items:
        usual = max(usual, before.evidence.orders / max(orders_before, 1))
    expected = usual * (len(orders) - split)
    return expected >= FEWEST_EXPECTED and len(rows) - earlier < expected / 2
