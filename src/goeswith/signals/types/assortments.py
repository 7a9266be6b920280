"""What orders say about foods whose titles are hard to read: which are one sort, and which not.

People take several kinds of some foods, such as a box of mixed pastries. The noun list groups these
in English. Elsewhere only their co-occurrence shows it, which a meal's parts share too. So an
assortment needs several products at like prices, and in one department.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from goeswith.data import Floats, Indices, top_k
from goeswith.signals.orders import OrderSignals
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.nouns import own_label
from goeswith.signals.types.role_labels import tills_key
from goeswith.signals.types.roles import PRIOR_ORDERS
from goeswith.signals.types.table import OR, Assignment, either
from goeswith.text import Title
from goeswith.text.spelling import as_heading
from goeswith.text.tfidf import unit_rows
from goeswith.text.trade import DRINKS

MOST_PRODUCTS = 70
FEWEST_ORDERS = 60
FEWEST_PRODUCTS = 4
FARTHEST = 0.3  # the mean cosine distance between two clusters that join
UNLIKE = 0.2  # a cosine
PRICE_RATIO = 1.8


def with_assortments(
    products: Sequence[Assignment | None], titles: TitleSignals, orders: OrderSignals
) -> list[Assignment | None]:
    found, texts = list(products), titles.catalogue.titles
    best = top_k(orders.counts.astype(float), MOST_PRODUCTS)
    best = best[orders.counts[best] >= FEWEST_ORDERS]
    if len(best) < FEWEST_PRODUCTS:
        return found
    contexts = _contexts(best, orders)
    cosines = contexts @ contexts.T
    members: dict[Assignment, list[int]] = defaultdict(list)
    for item, assignment in enumerate(products):
        if assignment and assignment.source in ("title", "orders"):
            members[assignment].append(item)
    clusters = _clusters(best, cosines, [a in members for a in (products[i] for i in best)], titles)
    for each in filter(None, dict.fromkeys(products[item] for item in best)):
        items = members[each]
        leaving = _leaving(each, items, best, cosines, clusters)
        # The titles' guess was wrong, so it is no guide to the products that seldom sell either.
        doubtful = [item for item in items if item not in best] if leaving else []
        for item in (*leaving, *doubtful):
            flavour_of = (i for i in leaving if texts[item].startswith(f"{texts[i]} "))
            label = own_label(texts[item if item in best else next(flavour_of, item)], False)
            found[item] = Assignment(as_heading(label), "orders")
        rest = [item for item in items if found[item] == each] if leaving else []
        said = " ".join(texts[item].lower() for item in rest)
        kept = either(part for part in each.label.split(OR) if part.lower() in said)
        for item in rest:
            found[item] = each._replace(label=kept or each.label)
    for items in clusters:
        types = list(filter(None, dict.fromkeys(found[item] for item in items)))
        group = _name(list(map(titles.parsed, items))) or either(each.label for each in types)
        found = [a._replace(group=group) if a and a in types else a for a in found]
    return found


def _leaving(
    of: Assignment, items: list[int], best: Indices, cosines: Floats, clusters: list[list[int]]
) -> list[int]:
    """A type's best-sellers that go with other products, and not with the rest of it."""
    own = np.isin(best, items)
    leaving = []
    for at in np.flatnonzero(own).tolist():
        mates = np.setdiff1d(np.flatnonzero(own), at)
        cluster = next((each for each in clusters if best[at] in each), [])
        divided = cluster and (OR in of.label or not np.isin(best[mates], cluster).all())
        stray = len(mates) and not of.settled and cosines[at, mates].max() < UNLIKE
        if divided or (stray and cosines[at, ~own].max(initial=0) > 1 - FARTHEST):
            leaving.append(int(best[at]))
    return leaving


def _name(titles: list[Title]) -> str:
    """The till's key for other such things, or the one noun that they have."""
    nouns = [title.noun for title in titles if title.listed]
    return tills_key(titles) or (as_heading(nouns[0]) if nouns[1:] and len(set(nouns)) == 1 else "")


def _clusters(
    best: Indices, cosines: Floats, free: list[bool], titles: TitleSignals
) -> list[list[int]]:
    from scipy.cluster.hierarchy import fcluster, linkage  # slow to import

    prices = titles.catalogue.prices[best]
    usable = np.flatnonzero(np.array(free) & (prices > 0))
    if len(usable) < FEWEST_PRODUCTS:
        return []
    first, second = np.triu_indices(len(usable), 1)
    distances = np.maximum(1 - cosines[usable[first], usable[second]], 0).round(4)
    numbers = fcluster(linkage(distances, "average"), FARTHEST, "distance")
    found = []
    for number in np.unique(numbers):
        places = usable[numbers == number]
        alike = np.abs(np.log(prices[places] / np.median(prices[places]))) <= np.log(PRICE_RATIO)
        read = {item: titles.parsed(item) for item in best[places[alike]].tolist()}
        departments = Counter(title.family for title in read.values() if title.listed)
        if not departments.keys().isdisjoint(DRINKS):
            continue  # a drink keeps the same company as what is eaten with it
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
