"""Types from orders: what is bought in the same company, but seldom together, plays one role.

Orders alone are too noisy to trust, since regulars repeat themselves. So titles have a say, and
two types that the shop or the noun list tells apart are never merged.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from goeswith.data import Floats, incidence, top_k
from goeswith.signals.orders import OrderSignals
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.nouns import INGREDIENTS, OWN_TYPE
from goeswith.signals.types.role_labels import Members, named
from goeswith.signals.types.table import Assignment, spelling_key
from goeswith.text.tfidf import term_matrix
from goeswith.text.trade import Trade
from goeswith.text.words import DESCRIBING

MOST_PRODUCTS = 300
FEWEST_ORDERS = 30
PRIOR_ORDERS = 3  # added to counts and to chance, so that a rare pair's lift stays near 1
# Two types are alike by the cosine of their company, plus that of their titles' qualifiers ("lamb",
# "prawn"). One role takes so much likeness, and SAME_TYPE once their log lift is taken off.
ALIKE = 0.85
SAME_TYPE = 1.05
# Types with so many qualifiers in common are a group, whatever their company.
SAME_GROUP = 0.5
# Types that do share orders are one role if the cosine of their company is still so high, once
# these shares of their log lift and of the log ratios of their prices and order sizes are off.
EXCHANGEABLE, LIFT, PRICE, ORDER_SIZE = 0.66, 0.25, 0.3, 0.5
SURELY_EXCHANGEABLE = 0.75  # in other languages, whose nouns can seldom tell two types apart
UNKNOWN_PRICES = 0.4
DRAWN_TO = 3  # standard errors


def merged_by_role(
    products: Sequence[Assignment | None],
    titles: TitleSignals,
    orders: OrderSignals,
    trade: Trade,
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
    members = [Members(each, np.array(best[each]), titles, trade) for each in types]
    roles = _Roles(members, orders, trade.food_shop)
    while roles.merge(roles.type_scores(), SAME_TYPE):
        pass
    while roles.merge(roles.exchange_scores(), EXCHANGEABLE if english else SURELY_EXCHANGEABLE):
        pass
    while trade.food_shop and roles.merge(roles.group_scores(), SAME_GROUP):
        pass
    merged = named(roles.clusters(), trade, english)
    return [merged.get(each, each) if each else None for each in products]


class _Roles:
    """Agglomerative clustering of types, best-selling first. Row n of a table is cluster n's."""

    def __init__(self, types: list[Members], orders: OrderSignals, food: bool) -> None:
        self._food = food
        members = [each.items for each in types]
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
        qualifiers = term_matrix(map(_qualifiers, types))[0].toarray()
        qualifiers /= np.sqrt(qualifiers.sum(axis=1, keepdims=True) + 1)
        self._qualifiers = qualifiers @ qualifiers.T
        self._settled = np.array([each.type.settled for each in types])
        self._fixed = self._settled & [each.department == INGREDIENTS for each in types]
        counted = orders.cooccurrence
        lines, sales = (holds @ each[items] + 1 for each in (counted.pair_work, counted.counts))
        prices = np.nan_to_num(_log_ratios([each.price for each in types]), nan=UNKNOWN_PRICES)
        self._unlike = PRICE * prices + ORDER_SIZE * _log_ratios(lines / sales)

    def clusters(self) -> list[list[Members]]:
        return [[self._types[n] for n in np.flatnonzero(row)] for row in self._members]

    def exchange_scores(self) -> Floats:
        """For things of which one order may well hold several, as when a table orders pizzas."""
        context, lift = self._cosines(self._residuals()), self._together()
        # A coffee draws in a pastry more than one pastry draws in another.
        within = np.where(self._members @ self._sizes > 1, lift.diagonal().clip(0), np.inf)
        complementary = np.maximum(lift - np.minimum.outer(within, within), 0)
        return context - self._mean(self._unlike) - LIFT * np.maximum(lift, 0) - complementary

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
        if not self._food:  # where most things avoid most others, that is no likeness
            drawn = (self._residuals() > DRAWN_TO) * (1 - self._members)
            scores *= drawn @ drawn.T > 0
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
        return self._cosines(lifts * np.sqrt(self._chance.sum(axis=0)))

    def _residuals(self) -> Floats:
        """Clusters by types: their shared orders beyond chance, in standard errors."""
        orders, chance = self._members @ self._orders, self._members @ self._chance
        return (orders - chance) / np.sqrt(chance + 1)

    def _cosines(self, rows: Floats) -> Floats:
        """Of two clusters' rows, in the columns of every type outside them both."""
        rows = rows * (1 - self._members)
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


def _qualifiers(of: Members) -> list[str]:
    """The titles' words, less the type's noun. A title that is its own label has no such noun."""
    label = of.type.label
    noun = set() if " " in label and len(of.titles) == 1 else set(map(spelling_key, label.split()))
    words = (word for title in of.titles for word in title.words if word not in DESCRIBING)
    return [word for word in words if spelling_key(word) not in noun]


def _log_ratios(values: Sequence[float] | Floats) -> Floats:
    logs = np.log(values)
    return np.abs(logs[:, None] - logs)
