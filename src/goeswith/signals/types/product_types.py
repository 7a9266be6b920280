"""The types that every task reads."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property

import numpy as np

from goeswith.data import Indices, InputError, State, top_k
from goeswith.signals.orders import OrderSignals
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.advice import Adviser, advised
from goeswith.signals.types.assortments import with_assortments
from goeswith.signals.types.columns import from_columns
from goeswith.signals.types.companions import Companions
from goeswith.signals.types.corrections import Corrections
from goeswith.signals.types.lines import with_lines
from goeswith.signals.types.nouns import from_titles
from goeswith.signals.types.roles import merged_by_role
from goeswith.signals.types.table import OR, SOURCES, UNKNOWN, Source, TypeTable, spelling_key
from goeswith.text import Title
from goeswith.text.language import Language
from goeswith.text.likeness import Likeness
from goeswith.text.mentions import Mention, Product
from goeswith.text.shorthand import Shorthand
from goeswith.text.trade import Trade, share
from goeswith.workers import one_blas_thread

LONGEST_LABEL = 60
SAMPLED_PRODUCTS, SAMPLED_TITLES = 300, 1000


class ProductTypes:
    """Two levels, each one sort of thing: a type ("Lunch Bag") and the group above it ("Bag").

    A type with nothing above it is a group of its own. Labels are distinct within a level.
    """

    def __init__(
        self, titles: TitleSignals, orders: OrderSignals, corrections: Corrections | None = None
    ) -> None:
        self.corrections = corrections or Corrections()
        self._titles, self._orders = titles, orders
        self._ids = titles.catalogue.ids
        self._adviser: Adviser | None = None
        self._mentions: dict[int, Mention] = {}

    def state(self) -> State:
        """What was inferred, without the corrections."""
        return dict(vars(self._inferred))

    def restore(self, state: State) -> None:
        self._inferred = TypeTable(**state)

    def __getstate__(self) -> State:
        """For another process, without the caches that it can fill again."""
        return {name: v for name, v in vars(self).items() if name != "companions"} | {
            "_mentions": {}
        }

    def consult(self, adviser: Adviser) -> None:
        """Ask about doubtful titles when the types are inferred, if they have not been yet."""
        self._adviser = adviser

    @property
    def numbers(self) -> Indices:
        """Each product's type; UNKNOWN if it has no title and the shop says nothing of it."""
        return self._table.numbers

    @property
    def labels(self) -> list[str]:
        return self._table.labels

    @cached_property
    def groups(self) -> Indices:
        """Each product's group, or UNKNOWN."""
        return np.append(self._table.parents, np.int32(UNKNOWN))[self.numbers]

    @property
    def group_labels(self) -> list[str]:
        return self._table.group_labels

    @cached_property
    def language(self) -> Language:
        catalogue = self._titles.catalogue
        sample = range(0, len(catalogue), len(catalogue) // SAMPLED_TITLES + 1)
        columns = catalogue.titles, catalogue.types, catalogue.categories
        return Language(next((texts[i] for texts in columns if texts[i]), "") for i in sample)

    @cached_property
    def trade(self) -> Trade:
        return Trade.of(*self._best_sellers)

    def share(self, of: Callable[[Title], object]) -> float:
        """The share of such products in the sales of the best-sellers whose noun is known."""
        return share(*self._best_sellers_read, of)

    @cached_property
    def companions(self) -> Companions:
        return Companions(self, self._titles)

    def label(self, item: int | np.integer) -> str:
        return "" if self.numbers[item] == UNKNOWN else self.labels[self.numbers[item]]

    def group_label(self, item: int | np.integer) -> str:
        return "" if self.groups[item] == UNKNOWN else self.group_labels[self.groups[item]]

    def source(self, item: int | np.integer) -> Source:
        return SOURCES[self._table.sources[item]]

    def mention(self, item: int) -> Mention:
        """What to call a product, and what it can safely be taken to be."""
        if item not in self._mentions:
            catalogue, spelled = self._titles.catalogue, self._shorthand
            title = spelled.title(catalogue.titles[item])
            labels = self.label(item), self.group_label(item), catalogue.categories[item]
            own, group, category = labels if title else map(spelled.label, labels)
            product = Product(
                title,
                own,
                group,
                self.source(item) in ("owner", "shop", "model"),
                catalogue.vendors[item],
                category,
                self.language.english,
                self.trade,
            )
            self._mentions[item] = Mention(product)
        return self._mentions[item]

    def compare(self, items: Indices) -> Likeness:
        """The dearest product comes first, whatever order they are given in."""
        titles, prices = self._titles.catalogue.titles, self._titles.catalogue.prices
        order = sorted(items.tolist(), key=lambda i: (-np.fmax(prices[i], 0), titles[i], i))
        return Likeness(map(self.mention, order))

    def named(self, name: str) -> Indices:
        """The products of the group, or else the type, with this name in any case or number."""
        key = spelling_key(name)
        levels = (self.group_labels, self.groups), (self.labels, self.numbers)
        for labels, numbers in levels:
            if key in (keys := [spelling_key(label) for label in labels]):
                return np.flatnonzero(numbers == keys.index(key))
        parts = (map(spelling_key, label.split(OR)) for label in self.labels)
        holding = [number for number, keys_ in enumerate(parts) if key in keys_]
        return np.flatnonzero(np.isin(self.numbers, holding))

    def corrected(self, corrections: Corrections) -> "ProductTypes":
        """The same inference under these corrections, in place of the present ones."""
        other = copy(self)
        other.corrections, other._inferred = corrections, self._inferred
        other._mentions = {}
        for name in ("_table", "groups", "companions"):
            vars(other).pop(name, None)
        return other

    def moving(self, ids: Iterable[str], name: str) -> Corrections:
        """The present corrections, with these products put in a type. No name undoes a move."""
        moved = dict.fromkeys(self._ids.texts(self._ids.numbers(ids)), _tidy(name))
        products = {**self.corrections.products, **moved}
        return Corrections({id_: n for id_, n in products.items() if n}, self.corrections.names)

    def renaming(self, old: str, new: str) -> Corrections:
        """The present corrections, with a type renamed, or merged into the one of that name."""
        key, new = spelling_key(old), _tidy(new)
        keys = [spelling_key(label) for label in self.labels]
        if key not in keys or not new:
            raise InputError(f"No type is called {old!r}." if new else "A type needs a name.")
        products, names = (
            {what: new if spelling_key(name) == key else name for what, name in given.items()}
            for given in (self.corrections.products, self.corrections.names)
        )
        for item in np.flatnonzero(self.numbers == keys.index(key)).tolist():
            if self._ids[item] not in products:
                names[self._inferred.labels[self._inferred.numbers[item]]] = new
                # A later run may give such a type other members and another label.
                if SOURCES[self._inferred.sources[item]] in ("orders", "model"):
                    products[self._ids[item]] = new
        return Corrections(products, names)

    @cached_property
    def _best_sellers(self) -> tuple[list[str], list[float]]:
        sales = self._orders.counts + 1.0
        best = top_k(sales, SAMPLED_PRODUCTS).tolist()
        return [self._titles.catalogue.titles[item] for item in best], sales[best].tolist()

    @cached_property
    def _best_sellers_read(self) -> tuple[list[Title], list[float]]:
        texts, sales = self._best_sellers
        return list(map(self.trade.read, texts)), sales

    @cached_property
    def _shorthand(self) -> Shorthand:
        catalogue = self._titles.catalogue
        return Shorthand([catalogue.categories, catalogue.types, catalogue.titles])

    @cached_property
    def _table(self) -> TypeTable:
        if not self.corrections:
            return self._inferred
        return self.corrections.applied_to(self._inferred, self._ids)

    @cached_property
    def _inferred(self) -> TypeTable:
        titles, trade, sales = self._titles, self.trade, self._orders.counts
        products = from_columns(titles, trade.menu)
        if self._adviser:
            products = advised(products, self._adviser, titles, sales)
        products = from_titles(titles, self.language, trade, products, sales)
        products = with_lines(products, titles, trade)
        with one_blas_thread():
            products = merged_by_role(products, titles, self._orders, trade, self.language.english)
            if trade.menu and not self.language.english:
                products = with_assortments(products, titles, self._orders)
        return TypeTable.of(products)


def _tidy(name: str) -> str:
    name = " ".join(name.split())
    if len(name) > LONGEST_LABEL:
        raise InputError(f"A type's name has at most {LONGEST_LABEL} characters.")
    return name
