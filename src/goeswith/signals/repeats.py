"""Orders that are one decision made again: a customer's usual order, or a subscription."""

import numpy as np

from goeswith.data import GUEST, Floats, Indices, Mask, Orders

# Strangers don't choose the same list of more products than this.
LONGEST_COINCIDENCE = 7
# A subscription's orders are at least so many days apart, and may be off by this share of that.
_SHORTEST_INTERVAL, _LEEWAY = 5, 0.1
# More guests than this with one subscription show that it is a choice.
_MOST_SUBSCRIBERS = 3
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
        most = _MOST_SUBSCRIBERS * (days[-1] / _SHORTEST_INTERVAL + 1)
        rows = np.flatnonzero(~one_customer & (copies > 2) & (copies <= most))
        rows = rows[np.argsort(kinds[rows], kind="stable")]
        repeated[rows] = _renewed(kinds[rows], days[rows], days)
    return repeated


def _renewed(kinds: Indices, days: Floats, all_days: Floats) -> Mask:
    """Of orders sorted by kind of basket and then by day, those that recur on a schedule."""
    _, firsts, kinds, copies = np.unique(
        kinds, return_index=True, return_inverse=True, return_counts=True
    )
    lasts = firsts + copies - 1
    orders_meanwhile = _between(all_days, days[firsts], days[lasts])
    timeline = days + kinds * 4 * (all_days[-1] + 1)
    renewed = np.zeros(len(days), bool)
    # With n subscribers to a basket, the usual wait for the nth next order is their interval.
    for ahead in range(1, _MOST_SUBSCRIBERS + 1):
        due = np.arange(len(days)) + ahead <= lasts[kinds]
        trials = np.maximum(copies - ahead, 1)
        waits = np.where(due, np.roll(days, -ahead) - days, np.inf)
        intervals = waits[np.lexsort((waits, kinds))][firsts + (trials - 1) // 2]
        periodic = (intervals >= _SHORTEST_INTERVAL) & (trials > ahead)
        interval = np.where(periodic, intervals, 0)[kinds]
        recurs, openings = np.zeros(len(days), bool), np.zeros(len(copies))
        for turn in (1, 2):  # the second allows for a skipped delivery
            early, late = interval * (turn - _LEEWAY), interval * (turn + _LEEWAY)
            recurs |= due & (_between(timeline, timeline + early, timeline + late) > 0)
            # Chance follows the shop's own rhythm: at a weekly market, everything recurs weekly.
            openings += np.bincount(kinds, due * _between(all_days, days + early, days + late))
            chance = -np.expm1(-openings / orders_meanwhile)
            scheduled = periodic & _too_regular(np.bincount(kinds, recurs) / trials, trials, chance)
            renewed |= due & scheduled[kinds]
    return renewed


def _too_regular(share: Floats, trials: Indices, chance: Floats) -> Mask:
    share, chance = share.clip(1e-9, 1 - 1e-9), chance.clip(1e-9, 1 - 1e-9)
    divergence = share * np.log(share / chance) + (1 - share) * np.log((1 - share) / (1 - chance))
    return (share >= np.maximum(_ON_TIME, chance)) & (trials * divergence >= _LOG_ODDS)


def _between(ascending: Floats, low: Floats, high: Floats) -> Indices:
    return ascending.searchsorted(high, side="right") - ascending.searchsorted(low)
