"""Types from orders: what is bought in the same company, but seldom together, plays one role.

Orders alone are too noisy to trust, since regulars repeat themselves. So titles have a say, and
two types that the shop or the noun list tells apart are never merged.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from goeswith.data import Floats, Indices, incidence, top_k
from goeswith.signals.orders import OrderSignals
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.table import Assignment, spelling_key
from goeswith.text.tfidf import term_matrix, unit_rows

MOST_PRODUCTS = 300
FEWEST_ORDERS = 30
PRIOR_ORDERS = 3  # added to counts and to chance, so that a rare pair's lift stays near 1
# How much each counts towards one role: the same company, titles of like meaning, the same
# qualifiers ("lamb", "prawn") in their titles, and being bought together.
CONTEXT, MEANING, QUALIFIERS, TOGETHER = 0.5, 0.5, 0.4, -0.4
SAME_TYPE = 0.65
# Types with so many qualifiers in common are a group, whatever their company.
SAME_GROUP = 0.5
LABEL_PARTS = 3


def merged_by_role(
    products: Sequence[Assignment | None], titles: TitleSignals, orders: OrderSignals
) -> list[Assignment | None]:
    best = [item for item in top_k(orders.counts, MOST_PRODUCTS).tolist() if products[item]]
    sales: Counter[Assignment] = Counter()
    for item in best:
        sales[products[item]] += int(orders.counts[item])  # type: ignore[index]
    types = [each for each, count in sales.most_common() if count >= FEWEST_ORDERS]
    if all(each.settled for each in types):
        return list(products)
    members = [np.array([item for item in best if products[item] == each]) for each in types]
    roles = _Roles(types, members, titles, orders)
    while roles.merge(roles.type_scores(), SAME_TYPE):
        pass
    merged = {}
    for cluster in roles.clusters():
        label = _label(cluster)
        group = next((each.group for each in cluster if each.settled), "")
        merged |= {
            each: each if each.label == label else Assignment(label, "orders", group)
            for each in cluster
        }
    while roles.merge(roles.group_scores(), SAME_GROUP):
        pass
    for cluster in roles.clusters():
        if len({merged[each].label for each in cluster}) > 1:
            group = next((each.group for each in cluster if each.group), _label(cluster))
            merged |= {each: merged[each]._replace(group=group) for each in cluster}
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
        self._types = types
        self._members = np.eye(len(types))
        meanings = unit_rows(holds @ titles.vectors[items].astype(float))
        qualifiers = term_matrix(
            [w for i in each for w in titles.parsed(i).words if w not in of.label.lower().split()]
            for of, each in zip(types, members, strict=True)
        )[0].toarray()
        qualifiers /= np.sqrt(qualifiers.sum(axis=1, keepdims=True) + 1)
        self._meaning, self._qualifiers = meanings @ meanings.T, qualifiers @ qualifiers.T
        self._settled = np.array([each.settled for each in types])

    def clusters(self) -> list[list[Assignment]]:
        return [[self._types[n] for n in np.flatnonzero(row)] for row in self._members]

    def type_scores(self) -> Floats:
        return (
            CONTEXT * self._context()
            + MEANING * self._mean(self._meaning)
            + QUALIFIERS * self._mean(self._qualifiers)
            + TOGETHER * self._together()
        )

    def group_scores(self) -> Floats:
        return self._mean(self._qualifiers) + TOGETHER * np.maximum(self._together(), 0)

    def merge(self, scores: Floats, least: float) -> bool:
        """Merge the best two clusters, if they score enough."""
        settled = self._members @ self._settled > 0
        scores = np.triu(scores.round(4), 1) * ~np.outer(settled, settled)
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


def _label(cluster: list[Assignment]) -> str:
    """The one known noun among them, or else the best-sellers' own."""
    if known := [each.label for each in cluster if each.settled]:
        return known[0]
    labels = list({spelling_key(each.label): each.label for each in cluster}.values())
    return " / ".join(labels[:LABEL_PARTS]) + "…" * (len(labels) > LABEL_PARTS)
