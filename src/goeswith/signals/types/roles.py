"""Types from orders: what is bought in the same company, but seldom together, plays one role.

Orders alone are too noisy to trust, since regulars repeat themselves. So titles have a say, and
two types that the shop or the noun list tells apart are never merged.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence

import numpy as np

from goeswith.data import Floats, Indices, incidence, top_k
from goeswith.signals.orders import OrderSignals
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.nouns import INGREDIENTS, OWN_TYPE
from goeswith.signals.types.table import OR, Assignment, either, spelling_key
from goeswith.text import parse_title
from goeswith.text.tfidf import term_matrix

MOST_PRODUCTS = 300
FEWEST_ORDERS = 30
PRIOR_ORDERS = 3  # added to counts and to chance, so that a rare pair's lift stays near 1
# Two types are alike by the cosine of their company, plus that of their titles' qualifiers ("lamb",
# "prawn"). One role takes so much likeness, and SAME_TYPE once their log lift is taken off.
ALIKE = 0.85
SAME_TYPE = 1.05
# Types with so many qualifiers in common are a group, whatever their company.
SAME_GROUP = 0.5


def merged_by_role(
    products: Sequence[Assignment | None],
    titles: TitleSignals,
    orders: OrderSignals,
    food: bool,
    english: bool,
) -> list[Assignment | None]:
    best: dict[Assignment, list[int]] = defaultdict(list)
    for item in top_k(orders.counts.astype(float), MOST_PRODUCTS).tolist():
        if assignment := products[item]:
            best[assignment].append(item)
    sales = Counter({each: int(orders.counts[items].sum()) for each, items in best.items()})
    types = [each for each, count in sales.most_common() if count >= FEWEST_ORDERS]
    if all(each.settled for each in types):
        return list(products)
    roles = _Roles(types, [np.array(best[each]) for each in types], titles, orders)
    while roles.merge(roles.type_scores(), SAME_TYPE):
        pass
    # Beyond a menu, one title's noun may be misread, and must not spread to other products.
    known = {a for a in types if a.settled and (food or a.source != "title" or best[a][1:])}
    # In English, things that have no known noun are mostly works and brands, which make no type.
    named_only = english and not food
    merged: dict[Assignment, Assignment] = {}
    for cluster in roles.clusters():
        if named_only and known.isdisjoint(cluster):
            merged |= {each: each for each in cluster}
            continue
        label = _label(cluster, known)
        group = next((each.group for each in cluster if each in known), "")
        merged |= {
            each: each if each.label == label else Assignment(label, "orders", group)
            for each in cluster
        }
    while roles.merge(roles.group_scores(), SAME_GROUP):
        pass
    for cluster in roles.clusters():
        named = not named_only or not known.isdisjoint(cluster)
        if named and len({merged[each].label for each in cluster}) > 1:
            groups = (each.group for each in cluster if each.group)
            group = next(groups, _label(cluster, known))
            for each in cluster:
                # A list of dishes is no type that a shopper knows, where their group has a noun.
                unnamed = OR in merged[each].label and OR not in group and not each.settled
                merged[each] = merged[each]._replace(group=group)
                if unnamed:
                    merged[each] = Assignment(group, "orders", group)
    return [merged.get(each, each) if each else None for each in products]


class _Roles:
    """Agglomerative clustering of types, best-selling first. Row n of a table is cluster n's."""

    def __init__(
        self,
        types: list[Assignment],
        members: list[Indices],
        titles: TitleSignals,
        orders: OrderSignals,
    ) -> None:
        items = np.concatenate(members)
        places = np.split(np.arange(len(items)), np.cumsum([len(each) for each in members])[:-1])
        holds = incidence(places, len(items))
        pairs = orders.cooccurrence.among(items)
        apart = 1 - np.eye(len(items))
        self._orders, self._chance = (
            holds @ (table * apart) @ holds.T for table in (pairs.orders, pairs.expected)
        )
        self._types, self._sizes = types, holds.sum(axis=1)
        self._members = np.eye(len(types))
        qualifiers = term_matrix(
            _qualifiers(of.label, [titles.parsed(item).words for item in each])
            for of, each in zip(types, members, strict=True)
        )[0].toarray()
        qualifiers /= np.sqrt(qualifiers.sum(axis=1, keepdims=True) + 1)
        self._qualifiers = qualifiers @ qualifiers.T
        self._settled = np.array([each.settled for each in types])
        self._fixed = (
            np.array([parse_title(each.label).family == INGREDIENTS for each in types])
            & self._settled
        )

    def clusters(self) -> list[list[Assignment]]:
        return [[self._types[n] for n in np.flatnonzero(row)] for row in self._members]

    def type_scores(self) -> Floats:
        likeness = self._context() + self._mean(self._qualifiers)
        return (likeness >= ALIKE) * (likeness - self._together())

    def group_scores(self) -> Floats:
        large = self._members @ self._sizes >= OWN_TYPE
        shared = self._mean(self._qualifiers) - np.maximum(self._together(), 0)
        return shared * np.outer(large, large)

    def merge(self, scores: Floats, least: float) -> bool:
        """Merge the best two clusters, if they score enough."""
        settled = self._members @ self._settled > 0
        free = self._members @ self._fixed == 0
        scores = np.triu(scores.round(4), 1) * ~np.outer(settled, settled) * np.outer(free, free)
        first, second = np.unravel_index(scores.argmax(), scores.shape)
        if scores[first, second] < least:
            return False
        self._members[first] += self._members[second]
        self._members = np.delete(self._members, second, axis=0)
        return True

    def _context(self) -> Floats:
        """The cosine of two clusters' log lifts with every type outside them both."""
        orders, chance = self._members @ self._orders, self._members @ self._chance
        lifts = np.log((orders + PRIOR_ORDERS) / (chance + PRIOR_ORDERS))
        rows = lifts * np.sqrt(self._chance.sum(axis=0)) * (1 - self._members)
        lengths = np.square(rows) @ (1 - self._members).T
        return rows @ rows.T / np.sqrt(lengths * lengths.T + 1e-9)

    def _together(self) -> Floats:
        """Log lift, moved towards 0 by its standard error."""
        orders, chance = (
            self._members @ table @ self._members.T + PRIOR_ORDERS
            for table in (self._orders, self._chance)
        )
        lift = np.log(orders / chance)
        return np.clip(np.sign(lift) * np.maximum(np.abs(lift) - orders**-0.5, 0), -0.5, 1.5)

    def _mean(self, table: Floats) -> Floats:
        shares = self._members / self._members.sum(axis=1, keepdims=True)
        return shares @ table @ shares.T


def _qualifiers(label: str, titles: list[tuple[str, ...]]) -> list[str]:
    """The titles' words, less the type's noun. A title that is its own label has no such noun."""
    noun = set() if " " in label and len(titles) == 1 else set(map(spelling_key, label.split()))
    return [word for words in titles for word in words if spelling_key(word) not in noun]


def _label(cluster: list[Assignment], known: Container[Assignment]) -> str:
    """The one known noun among them, or else the best-sellers' own."""
    nouns = (each.label for each in cluster if each in known)
    return next(nouns, either(each.label for each in cluster))
