"""Which products go well with which, for cross-selling."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import TypeAlias, TypeVar

import numpy as np

from goeswith.batch import for_products
from goeswith.data import Indices, Mask
from goeswith.discovery.significance import RETEST_LEVEL, beyond_chance, once_per_customer
from goeswith.policy import Entry
from goeswith.review import Review
from goeswith.signals.cooccurrence import MIN_CUSTOMERS, Cooccurrence, in_parts

CANDIDATES, MOST_SUGGESTED = 10, 4
MOST_LINKS = 10  # all that Shopify serves, and more than a cart shows
FALSE_LINK_RATE = 0.05  # the share of products that may get a link by chance

Links: TypeAlias = dict[str, list[str]]
Key = TypeVar("Key", bound=Hashable)


def partners(bundles: Sequence[Entry]) -> Links:
    """For each product on sale, those that share a bundle with it."""
    links: Links = {}
    for entry in bundles:
        items = [item for item in entry.items if item not in entry.causes]
        for item in items:
            others = (other for other in items if other != item)
            links[item] = list(dict.fromkeys([*links.get(item, ()), *others]))
    return links


def suggested(review: Review) -> Links:
    """Each product's best suggestions, but only those that are bought with it beyond chance."""
    ids, counted = review.model.shop.catalogue.ids, review.model.signals.orders.cooccurrence
    # A product in fewer orders than this can have no link that they back.
    table, links = for_products(review, CANDIDATES, counted.counts >= MIN_CUSTOMERS), Links()
    own, other = map(list(table.columns).index, ("item", "suggestion"))
    for rows in filter(None, table.parts):
        first, second = (ids.numbers([row[column] for row in rows]) for column in (own, other))
        work = (counted.counts[first] + counted.counts[second]).astype(float)
        for part in in_parts(np.arange(len(rows)), work):
            for at in part[_backed(counted, first[part], second[part])].tolist():
                links.setdefault(rows[at][own], []).append(rows[at][other])
    return {item: others[:MOST_SUGGESTED] for item, others in links.items()}


def additions(present: Collection[Key], wanted: Iterable[Key]) -> list[Key]:
    """The wanted links that a product lacks and has room for."""
    new = [link for link in dict.fromkeys(wanted) if link not in present]
    return new[: max(MOST_LINKS - len(present), 0)]


def _backed(counted: Cooccurrence, first: Indices, second: Indices) -> Mask:
    both = counted.by_item[first].multiply(counted.by_item[second]).tocsr()
    latest, repeats = once_per_customer(both, counted.customers)
    possible = np.minimum(counted.counts[first], counted.counts[second]).astype(float)
    level = min(RETEST_LEVEL, FALSE_LINK_RATE / max(int(np.count_nonzero(counted.counts)), 1))
    customers = np.diff(latest.indptr).astype(float)
    return beyond_chance(customers, repeats, counted.expected(first, second), possible, level)
