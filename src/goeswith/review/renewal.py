"""A new list for a folder that may already hold one, and decisions about it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from goeswith import store
from goeswith.bundler import Bundler
from goeswith.data import InputError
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
    model = model.with_stock(stock) if stock else model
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

    # Each part is computed on first use: touching it here gives its wait a name.
    step("Reading the titles")
    _ = model.signals.titles.vectors
    step("Finding bundles")
    kept = [marked(appraiser.decided(id_, made)) for id_, made in decisions.items() if made.kept]
    settled = [made for made in decisions.values() if made.kept or made.status == "rejected"]
    # An edited bundle keeps the id of its first products, so those can't be proposed again either.
    refused = [
        items for made in settled for items in (made.values["first"], made.current["products"])
    ]
    taken = [entry.items for entry in kept if not entry.unavailable]
    found = model.discover(top, rules, taken, refused)

    step("Checking against later orders")
    backtest = model.backtest(top, rules)
    step("Learning what completes a cart")
    _ = model.completer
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
        backtest=backtest,
        orders=len(model.shop.orders),
        currency=model.shop.catalogue.currency,
        discount=rules.discount,
        min_margin=rules.min_margin,
        revision=max((made.revision for made in decisions.values()), default=0),
    )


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
