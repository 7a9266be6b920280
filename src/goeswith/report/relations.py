"""A map of how bundles relate, drawn like an underground map.

Each bundle is a line and its products are the stops, so a shared product is an interchange. Related
bundles share a panel, and every label is a level row of text, however many products there are.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from goeswith.data import Floats, incidence
from goeswith.policy import Entry, Product
from goeswith.signals import Signals

MOST_BUNDLES = 60
PANEL_BUNDLES = 5  # shared products can make a panel larger, but orders alone can't
CLOSE = 0.2  # the cosine of two products' orders, from which they count as often bought together
FEWEST_ORDERS = 5


@dataclass
class Line:
    entry: Entry
    heading: int  # a row of the panel, as are the stops
    stops: list[int]
    lane: int = 0

    @property
    def top(self) -> int:
        return min(self.heading, *self.stops)

    @property
    def bottom(self) -> int:
        return max(self.heading, *self.stops)


@dataclass(frozen=True)
class Link:
    """Two products in different bundles that are often bought together."""

    top: int
    bottom: int
    orders: int


@dataclass
class Panel:
    rows: list[Line | Product] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    def add(self, entry: Entry) -> None:
        line = Line(entry, len(self.rows), [])
        self.rows += [line, *(product for product in entry.products if product not in self.rows)]
        line.stops = [self.rows.index(product) for product in entry.products]
        taken = {other.lane for other in self.lines if other.bottom >= line.top}
        line.lane = min(set(range(len(taken) + 1)) - taken)
        self.lines.append(line)

    def lane_at(self, row: int) -> int:
        return min(line.lane for line in self.lines if row in line.stops)

    @property
    def interchanges(self) -> dict[int, list[int]]:
        """The lanes that meet at each row whose product is in more than one bundle."""
        visits = Counter(stop for line in self.lines for stop in line.stops)
        shared = (row for row, count in visits.items() if count > 1)
        return {
            row: sorted(line.lane for line in self.lines if row in line.stops) for row in shared
        }


def panels(entries: Sequence[Entry], signals: Signals) -> list[Panel]:
    """The leading bundles in groups of related ones, largest group first."""
    entries = [entry for entry in entries if not entry.unavailable][:MOST_BUNDLES]
    if not entries:
        return []
    products = list(dict.fromkeys(product for entry in entries for product in entry.products))
    members = [[products.index(product) for product in entry.products] for entry in entries]
    together = signals.orders.together(signals.shop.catalogue.ids.numbers(p.id for p in products))
    sold = np.sqrt(np.maximum(together.diagonal(), 1))
    closeness = np.where(together >= FEWEST_ORDERS, together / sold / sold[:, None], 0)
    np.fill_diagonal(closeness, np.inf)

    drawn = []
    for group, ties in _groups(members, closeness):
        panel = Panel()
        for bundle in group:
            panel.add(entries[bundle])
        for first, second in ties:
            top, bottom = sorted(panel.rows.index(products[end]) for end in (first, second))
            panel.links.append(Link(top, bottom, int(together[first, second])))
        drawn.append(panel)
    return drawn


def _groups(
    members: list[list[int]], closeness: Floats
) -> list[tuple[list[int], list[tuple[int, int]]]]:
    """Single-linkage groups of bundles, each with the pairs of products that joined it."""
    held = incidence(members, len(closeness)).toarray() > 0
    reach = np.array([closeness[row].max(axis=0) for row in held])
    strength = np.triu([reach[:, row].max(axis=1) for row in held], 1)
    groups: dict[int, tuple[list[int], list[tuple[int, int]]]]
    groups = {bundle: ([bundle], []) for bundle in range(len(members))}
    for a, b in sorted(np.argwhere(strength >= CLOSE).tolist(), key=lambda ab: -strength[*ab]):
        (ours, our_ties), (theirs, their_ties) = groups[a], groups[b]
        shared = np.isinf(strength[a, b])
        if ours is theirs or (not shared and len(ours) + len(theirs) > PANEL_BUNDLES):
            continue
        if not shared:
            pairs = ((first, second) for first in members[a] for second in members[b])
            our_ties.append(max(pairs, key=lambda pair: closeness[pair]))
        # The two ends face each other, which keeps the line between them short.
        facing = ours if ours.index(a) * 2 >= len(ours) - 1 else ours[::-1]
        faced = theirs if theirs.index(b) * 2 <= len(theirs) - 1 else theirs[::-1]
        groups.update(dict.fromkeys(ours + theirs, (facing + faced, our_ties + their_ties)))
    distinct = {group[0][0]: group for group in groups.values()}
    return sorted(distinct.values(), key=lambda group: -len(group[0]))
