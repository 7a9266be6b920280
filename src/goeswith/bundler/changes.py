"""What has changed since a folder's previous list: what is new, fading or dropped."""

import calendar
from dataclasses import replace

from goeswith import discovery
from goeswith.bundler.arguments import known_slots
from goeswith.data import Slot
from goeswith.policy import Entry, Policy, Proposals, Trend
from goeswith.signals import Signals

RECENT_SHARE = 0.2
# A smaller fall, in standard errors, may be chance. So may no order where fewer were due.
CLEAR_FALL, FEWEST_TO_VANISH = 2.5, 3


def marked(
    new: Proposals, previous: Proposals, policy: Policy, ledger: discovery.Ledger
) -> Proposals:
    """The new list with each bundle's trend and its test on newer orders, and what it dropped."""
    decided, entries = policy.decisions.bundles, [*new.bundles, *new.ideas]
    earlier = [policy.entry(entry, entry.idea) for entry in (*previous.bundles, *previous.ideas)]
    by_id = {entry.id: entry for entry in earlier}
    taken = {*decided, *(entry.id for entry in entries)}
    by_name = {entry.name: entry for entry in earlier}
    by_product: dict[str, list[Entry]] = {}
    for entry in earlier:
        for item in entry.options:
            by_product.setdefault(item, []).append(entry)

    def forerunner(entry: Entry) -> Entry | None:
        """To the owner, a bundle with a product more or less is the same one."""
        sharing = (other for item in entry.options for other in by_product.get(item, ()))
        alike = (other for other in sharing if discovery.resembles(entry.slots, other.slots))
        return by_id.get(entry.id) or next(alike, None) or by_name.get(entry.name)

    def with_trend(entry: Entry, before: Entry | None) -> Entry:
        trend: Trend | None = None
        gone = "gone" in entry.causes.values() and bool(entry.unavailable)
        if before is None and entry.id not in decided:
            trend = "new"
        elif not gone and _fading(policy.signals, entry, before, previous.orders):
            trend = "fading"
        if before and _same(entry, before) and not gone:
            slots = _numbered(entry, policy.signals)
            entry = replace(entry, evidence=ledger.evidence(slots, before.evidence.chosen_at))
        if (
            before
            and entry.layout
            and before.layout
            and taken.isdisjoint([before.id])
            and not entry.kept
        ):
            # A deal keeps its id when its slots' labels change too.
            entry = replace(entry, id=before.id)
            taken.add(before.id)
        return replace(entry, trend=trend)

    was = {entry.id: forerunner(entry) for entry in entries}
    continued = {*decided, *(before.id for before in was.values() if before)}
    return replace(
        new,
        bundles=[with_trend(entry, was[entry.id]) for entry in new.bundles],
        ideas=[with_trend(entry, was[entry.id]) for entry in new.ideas],
        dropped=[
            with_trend(entry, entry)
            for entry in earlier[: len(previous.bundles)]
            if entry.id not in continued
        ],
    )


def _same(entry: Entry, before: Entry) -> bool:
    """Whether it is the same offer, as a deal is although its options change."""
    return before.shape == entry.shape and (bool(entry.layout) or before.items == entry.items)


def _numbered(entry: Entry, signals: Signals) -> tuple[Slot[int], ...]:
    return known_slots([entry.slots], signals.shop.catalogue.ids)[0]


def _fading(signals: Signals, entry: Entry, before: Entry | None, orders_before: int) -> bool:
    """Compare the latest orders with earlier ones: those of this export, or of the previous one."""
    orders = signals.shop.orders
    rows = signals.orders.holding(_numbered(entry, signals))
    split = 0 if orders.times is None else int(len(orders) * (1 - RECENT_SHARE))
    if orders.times is not None and entry.evidence.seasonal:
        month = calendar.month_abbr[orders.times[-1].item().month]
        if month not in entry.evidence.months:  # it is only out of season
            return False
    earlier = int(rows.searchsorted(split))
    usual = earlier / max(split, 1)
    if before and _same(entry, before):
        if not len(rows) and (before.trend == "fading" or before.evidence.orders > 0):
            return not before.idea or before.trend == "fading"
        usual = max(usual, before.evidence.orders / max(orders_before, 1))
    expected, recent = usual * (len(orders) - split), len(rows) - earlier
    clear = expected - recent >= (CLEAR_FALL * expected**0.5 if recent else FEWEST_TO_VANISH)
    return recent < expected / 2 and clear
