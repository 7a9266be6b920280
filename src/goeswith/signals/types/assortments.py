"""Groups from orders, for foods that people take several kinds of: a box of mixed pastries.

The noun list groups these in English. Elsewhere only their company shows it, which a meal's parts
share too. So an assortment needs several products at like prices, and in one department.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from goeswith.data import Floats, Indices, top_k
from goeswith.signals.orders import OrderSignals
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.nouns import own_label
from goeswith.signals.types.roles import PRIOR_ORDERS
from goeswith.signals.types.table import OR, Assignment, either
from goeswith.text.spelling import as_heading
from goeswith.text.tfidf import unit_rows

MOST_PRODUCTS = 70
FEWEST_ORDERS = 60
FEWEST_PRODUCTS = 4
FARTHEST = 0.3  # the mean cosine distance between two clusters that join
PRICE_RATIO = 1.8


def with_assortments(
    products: Sequence[Assignment | None], titles: TitleSignals, orders: OrderSignals
) -> list[Assignment | None]:
    found, texts = list(products), titles.catalogue.titles
    best = top_k(orders.counts.astype(float), MOST_PRODUCTS)
    best = best[orders.counts[best] >= FEWEST_ORDERS]
    members: dict[Assignment | None, list[int]] = defaultdict(list)
    for item, assignment in enumerate(products):
        members[assignment].append(item)
    for items in _clusters(best, products, titles, orders):
        for each in filter(None, dict.fromkeys(products[item] for item in items)):
            rest = [item for item in members[each] if item not in items and found[item] == each]
            # The titles' guess was wrong where the orders divide a type.
            if OR in each.label or any(item in best for item in rest):
                for item in sorted(set(items).intersection(members[each])):
                    label = as_heading(own_label(texts[item], english=False))
                    found[item] = Assignment(label, "orders")
                    # Its rarer flavours go with it.
                    for other in rest:
                        if other not in best and texts[other].startswith(f"{texts[item]} "):
                            found[other] = found[item]
                rest = [item for item in rest if found[item] == each]
                said = " ".join(texts[item].lower() for item in rest)
                kept = either(part for part in each.label.split(OR) if part.lower() in said)
                for item in rest:
                    found[item] = each._replace(label=kept or each.label)
        types = list(filter(None, dict.fromkeys(found[item] for item in items)))
        group = either(each.label for each in types)
        found = [a._replace(group=group) if a and a in types else a for a in found]
    return found


def _clusters(
    best: Indices, products: Sequence[Assignment | None], titles: TitleSignals, orders: OrderSignals
) -> list[list[int]]:
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import

    prices = titles.catalogue.prices[best]
    free = np.array(
        [bool(a and a.source in ("title", "orders")) for a in map(products.__getitem__, best)]
    )
    usable = np.flatnonzero(free & (prices > 0))
    if len(usable) < FEWEST_PRODUCTS:
        return []
    rows = _contexts(best, orders)[usable]
    first, second = np.triu_indices(len(usable), 1)
    distances = np.maximum(1 - (rows @ rows.T)[first, second], 0).round(4)
    numbers = fcluster(linkage(distances, "average"), FARTHEST, "distance")
    found = []
    for number in np.unique(numbers):
        places = usable[numbers == number]
        alike = np.abs(np.log(prices[places] / np.median(prices[places]))) <= np.log(PRICE_RATIO)
        read = {item: titles.parsed(item) for item in best[places[alike]].tolist()}
        departments = Counter(title.family for title in read.values() if title.listed)
        main = max(departments, key=departments.__getitem__, default="")
        items = [item for item, title in read.items() if title.family == main or not title.listed]
        # Words that they all share make them a range, or one type already.
        if len(items) >= FEWEST_PRODUCTS and not set.intersection(
            *(set(read[i].words) for i in items)
        ):
            found.append(items)
    return found


def _contexts(items: Indices, orders: OrderSignals) -> Floats:
    """Log lifts with one another. With itself, a product gets that of a close companion."""
    pairs = orders.cooccurrence.among(items)
    lifts = np.log((pairs.orders + PRIOR_ORDERS) / (pairs.expected + PRIOR_ORDERS))
    np.fill_diagonal(lifts, 0)
    np.fill_diagonal(lifts, np.sort(lifts, axis=1)[:, -2])
    return unit_rows(lifts * orders.counts[items] ** 0.25)
