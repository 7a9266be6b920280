"""The sales of one launched set, as the bundle and loose."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import cached_property

import numpy as np

from goeswith.data import Floats, Indices, Mask, Shop, Slot
from goeswith.data.offers import Offer, Sale
from goeswith.discovery import Ledger
from goeswith.policy import Entry
from goeswith.results.estimate import Estimate, Timeline
from goeswith.results.outcome import Period, Week

WEEKS_BEFORE, MOST_WEEKS = 12, 52


class SetSales:
    """The orders that held one set, loose or as the bundle."""

    def __init__(
        self,
        shop: Shop,
        slots: Sequence[Slot[int]],
        offers: Sequence[Offer],
        timeline: Timeline,
    ) -> None:
        self._timeline, self._priced = timeline, shop.orders.revenue is not None
        own = _own_sales(shop, offers, timeline)
        ordered = np.array([sale.order for sale in own], int)
        amounts = np.array([sale[2:] for sale in own], float).reshape(-1, 3)
        filled, sets, revenue = Ledger(timeline.signals, shop.catalogue).sales(slots)
        self.holding = np.union1d(filled, ordered)
        self._days = timeline.days[self.holding]

        def by_order(orders: Indices, values: Floats | Indices) -> Floats:
            return np.bincount(self.holding.searchsorted(orders), values, len(self.holding)) * 1.0

        self._bundled, paid, self._regular = (by_order(ordered, column) for column in amounts.T)
        self._paid = np.nan_to_num(paid)
        # A deal's line may not say what was chosen, and then its order does not fill the slots.
        self._sets = np.maximum(by_order(filled, sets), self._bundled)
        self._revenue = np.fmax(by_order(filled, sets * 0 if revenue is None else revenue), paid)

    def period(self, start: int, stop: int) -> Period:
        rows = self._within(start, stop)
        bundled = round(self._bundled[rows].sum())
        return Period(
            start=self._timeline.launch + timedelta(start),
            days=stop - start,
            orders=int(rows.sum()),
            orders_with_bundle=int(np.count_nonzero(self._bundled[rows])),
            sets_as_bundle=bundled,
            sets_loose=round(self._sets[rows].sum()) - bundled,
            revenue=round(float(self._revenue[rows].sum()), 2) if self._priced else None,
        )

    def weeks(self, found: Estimate | None = None) -> Iterator[Week]:
        """Counted from the launch day. The first and the last may be short."""
        first, stop = max(self._timeline.start, -7 * WEEKS_BEFORE), self._timeline.stop
        for start in range(first // 7 * 7, stop, 7)[-MOST_WEEKS:]:
            expected = None
            if found and 0 <= start < found.days:
                expected = round(float(found.by_day[start : start + 7].sum()), 1)
            period = self.period(max(start, first), min(start + 7, stop))
            yield Week(**vars(period), expected=expected)

    def discount(self, entry: Entry, stop: int) -> float | None:
        """From the launch. A deal that no order shows is taken to come off at the checkout."""
        rows, price = self._within(0, stop), entry.price
        if not (price and price.regular):
            return None
        bundled = self._bundled[rows]
        if not self._bundled.any() and entry.shape != "fixed":
            return round(float(self._sets[rows].sum()) * max(price.saving or 0, 0), 2)
        regular = np.where(
            np.isnan(self._regular[rows]), bundled * price.regular, self._regular[rows]
        )
        # An order without prices, or in another currency, is taken to have paid the bundle's.
        paid = np.where(self._paid[rows] > 0, self._paid[rows], bundled * price.suggested)
        return max(round(float(regular.sum() - paid.sum()), 2), 0)

    @cached_property
    def sets_in_an_extra_order(self) -> float:
        """The median, so that one bulk order can't pay for everything."""
        rows = self._within(0, self._timeline.stop)
        bundled = self._bundled[rows][self._bundled[rows] > 0]
        return float(np.median(bundled if len(bundled) else self._sets[rows])) if rows.any() else 1

    def _within(self, start: int, stop: int) -> Mask:
        return (self._days >= start) & (self._days < stop)


def _own_sales(shop: Shop, offers: Sequence[Offer], timeline: Timeline) -> list[Sale]:
    """Those with a line of their own, and those whose parts came to the bundle's price."""
    orders, ids = shop.orders, shop.catalogue.ids
    sales = [sale for sale in shop.bundle_sales if sale.bundle == offers[0].bundle]
    if orders.revenue is None or orders.quantities is None:
        return sales
    for offer in (offer for offer in offers if offer.charge):
        taken = [*shop.bundle_sales.orders, *(sale.order for sale in sales)]
        rows = np.setdiff1d(np.flatnonzero(timeline.days >= 0), taken).astype(int)
        lines, option = orders.lines_of(rows), np.full(len(ids), -1)
        for place, item in enumerate(offer.options):
            option[ids.numbers([item] if item in ids else [])] = place
        sales += offer.sold_as_parts(
            rows.repeat(orders.sizes[rows]),
            option[orders.baskets.indices[lines]],
            orders.quantities[lines],
            orders.revenue[lines],
        )
    return sales
