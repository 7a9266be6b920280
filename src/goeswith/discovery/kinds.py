"""Telling complements from collections."""

from collections import Counter

from goeswith.data import Indices, Kind
from goeswith.signals import TitleSignals
from goeswith.signals.types import UNKNOWN, ProductTypes
from goeswith.text import Title, same_sort


def sorts_in(items: Indices, titles: TitleSignals) -> list[list[int]]:
    """The products, grouped by the sort of thing that they are."""
    sorts: list[list[int]] = []
    for item in items.tolist():
        title = titles.parsed(item)
        for sort in sorts:
            if any(same_sort(title, titles.parsed(other)) for other in sort):
                sort.append(item)
                break
        else:
            sorts.append([item])
    # Once two titles of one pattern are known to be designs, so are the others.
    if 1 < len(sorts) < len(items) and _one_pattern([titles.parsed(item) for item in items]):
        return [items.tolist()]
    return sorts


def _one_pattern(titles: list[Title]) -> bool:
    """Whether the titles differ in just one of three words or more, abbreviations aside."""
    if len({len(title.words) for title in titles}) > 1 or len(titles[0].words) < 3:
        return False
    places = zip(*(title.words for title in titles), strict=True)
    return sum(len({word[:4] for word in place}) > 1 for place in places) == 1


def kind_of(sorts: list[list[int]]) -> Kind:
    """A collection if over two thirds of its products are one sort of thing."""
    sizes = [len(sort) for sort in sorts]
    return "collection" if 3 * max(sizes) > 2 * sum(sizes) else "complement"


def kind_of_items(items: Indices, types: ProductTypes) -> Kind:
    """A collection if over two thirds of its products are in one group of types."""
    sizes = Counter(group for group in types.groups[items].tolist() if group != UNKNOWN)
    return "collection" if 3 * max(sizes.values(), default=0) > 2 * len(items) else "complement"
