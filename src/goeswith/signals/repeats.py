"""Orders that are one decision made again: a customer's usual order, or a subscription."""

import numpy as np

from goeswith.data import GUEST, Floats, Indices, Mask, Orders

# Strangers don't choose the same list of more products than this.
LONGEST_COINCIDENCE = 7
# The days between a subscription's orders, and by what share of them an order may be off.
_INTERVALS, _LEEWAY = (7, 14, 21, 29.5, 43.5, 59, 88), 0.1
# A basket is a subscription when this share of its orders recur on time, at these log odds.
_ON_TIME, _LOG_ODDS = 0.6, 4.5


def repeated_later(orders: Orders) -> Mask:
    """The orders that their customer, known or not, placed again later."""
    baskets = orders.baskets
    marks = np.random.default_rng(0).integers(0, 2**62, baskets.shape[1] + 1, dtype=np.uint64)
    running = np.concatenate([np.zeros(1, np.uint64), marks[baskets.indices].cumsum()])
    hashes = np.diff(running[baskets.indptr]) + orders.customers.astype(np.uint64) * marks[-1]
    _, from_end, kinds = np.unique(hashes[::-1], return_index=True, return_inverse=True)
    one_customer = (orders.customers != GUEST) | (orders.sizes > LONGEST_COINCIDENCE)
    repeated = one_customer.copy()
    repeated[len(orders) - 1 - from_end] = False
    if orders.times is not None and len(orders):
        days = (orders.times - orders.times[0]) / np.timedelta64(1, "D")
        kinds = kinds[::-1]
        copies = np.bincount(kinds)[kinds]
        # A basket that sells every day recurs after any interval.
        rows = np.flatnonzero(~one_customer & (copies > 2) & (copies < days[-1]))
        rows = rows[np.argsort(kinds[rows], kind="stable")]
        repeated[rows] = _renewed(kinds[rows], days[rows], days)
    return repeated


def _renewed(kinds: Indices, days: Floats, all_days: Floats) -> Mask:
    """Of orders sorted by kind of basket and then by day, those that recur on a schedule."""
    _, firsts, kinds, copies = np.unique(
        kinds, return_index=True, return_inverse=True, return_counts=True
    )
    last_days = days[firsts + copies - 1]
    orders_meanwhile = _between(all_days, days[firsts], last_days)
    timeline = days + kinds * (all_days[-1] + 2 * max(_INTERVALS))
    renewed = np.zeros(len(days), bool)
    for interval in _INTERVALS:
        early, late = interval * (1 - _LEEWAY), interval * (1 + _LEEWAY)
        recurs = _between(timeline, timeline + early, timeline + late) > 0
        # Chance follows the shop's own rhythm: at a weekly market, everything recurs weekly.
        openings = np.bincount(kinds, _between(all_days, days + early, days + late))
        trials = copies - 1
        chance = np.clip(-np.expm1(-openings / orders_meanwhile), 1e-9, 1 - 1e-9)
        share = np.clip(np.bincount(kinds, recurs) / trials, 1e-9, 1 - 1e-9)
        surprise = share * np.log(share / chance) + (1 - share) * np.log((1 - share) / (1 - chance))
        scheduled = (share >= np.maximum(_ON_TIME, chance)) & (trials * surprise >= _LOG_ODDS)
        renewed |= recurs & scheduled[kinds]
    return renewed


def _between(ascending: Floats, low: Floats, high: Floats) -> Indices:
    return ascending.searchsorted(high, side="right") - ascending.searchsorted(low)
