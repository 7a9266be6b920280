"""When in the year a set of products sells."""

import calendar
from typing import NamedTuple

import numpy as np

from goeswith.data import Floats, Indices, Mask, Times

# A set sells in a month when it has this much of its usual share of orders then.
IN_SEASON = 0.5
# An off-season is this many months in a row, with at most this share of the in-season pace.
SHORTEST_LULL, OFF_SEASON = 2, 0.25
# The Poisson deviance at which a lull is more than chance: no orders where 7 were due.
CLEAR_LULL = 14
# Fewer quiet months than this after a launch may be a slow start.
LONGEST_START = 6
MONTHS_CHARTED = 120
_NAMES = np.array(calendar.month_abbr[1:])


class Season(NamedTuple):
    by_month: dict[str, int]
    months: tuple[str, ...]
    seasonal: bool


class Calendar:
    """The months of a shop's orders. There must be some, oldest first."""

    def __init__(self, times: Times) -> None:
        first, last = times[[0, -1]].astype("datetime64[M]")
        turns = np.arange(first, last + 2)
        starts = times.searchsorted(turns)
        # One mistyped year must not fill a chart with empty decades.
        shown = np.diff(starts) > 0 if len(turns) > MONTHS_CHARTED else slice(None)
        months, self._starts = turns[:-1][shown], np.append(starts[:-1][shown], len(times))
        self._labels = list(map(str, months))
        self._of_year = months.astype(int) % 12

    def season(self, orders: Indices, launch: int) -> Season:
        """Of a set in these orders, whose newest product first sold in the order `launch`."""
        sold = np.diff(orders.searchsorted(self._starts))
        since_launch = np.diff(np.maximum(self._starts, launch))
        due = since_launch * (len(orders) / max(since_launch.sum(), 1))
        ours, usual = (np.bincount(self._of_year, x, 12).astype(float) for x in (sold, due))
        selling = (ours > 0) & (ours >= IN_SEASON * usual)
        lull = _off_season(selling, ours, usual)
        return Season(
            dict(zip(self._labels, sold.tolist(), strict=True)),
            tuple(_NAMES[selling].tolist()),
            bool(lull.any()) and self._recurs(lull[self._of_year], sold, due),
        )

    def _recurs(self, lull: Mask, sold: Indices, due: Floats) -> bool:
        """Whether a lull is a season, and neither a slow start nor the end. All is by month."""
        busy = np.flatnonzero(~lull & (sold > 0) & (sold >= IN_SEASON * due))
        if not len(busy):
            return False
        if lull[busy[0] : busy[-1]].any():
            return True
        # One year shows one season only: it began within that year, and has ended or was long due.
        began = busy[0] > 0 and len(lull) >= 12 >= len(lull) - busy[0]
        waited = np.count_nonzero(lull & (due > 0)) >= LONGEST_START
        return bool(began and (waited or lull[busy[-1] :].any()))


def _off_season(selling: Mask, ours: Floats, usual: Floats) -> Mask:
    """The run of months of the year in which sales most clearly fall away; none if they don't."""
    # Months between the same two selling months share a number, also across New Year.
    runs = np.where(selling | (usual == 0), -1, selling.cumsum() % max(selling.sum(), 1))
    best, clearest = np.zeros(12, bool), float(CLEAR_LULL)
    for run in np.flatnonzero(np.bincount(runs[runs >= 0]) >= SHORTEST_LULL):
        lull = runs == run
        seen, due = ours[lull].sum(), usual[lull].sum()
        deviance = 2 * (seen * np.log(max(seen, 1) / due) + due - seen)
        pace = ours[selling].sum() / usual[selling].sum()
        if deviance >= clearest and seen <= OFF_SEASON * pace * due:
            best, clearest = lull, deviance
    return best
