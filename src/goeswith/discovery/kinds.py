"""Telling complements from collections."""

from goeswith.data import Indices, Kind
from goeswith.signals import TitleSignals
from goeswith.text import same_sort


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
    return sorts


def kind_of(sorts: list[list[int]]) -> Kind:
    """A collection if most of its products are one sort of thing."""
    sizes = [len(sort) for sort in sorts]
    return "collection" if 2 * max(sizes) > sum(sizes) else "complement"
