"""From a set of products to an `Entry`, under one model and one set of pricing terms."""

from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from functools import lru_cache
from math import isfinite

from goeswith import pricing
from goeswith.bundler import Bundler
from goeswith.data import Bundle, Catalogue
from goeswith.discovery import Ledger
from goeswith.review.decisions import Decision
from goeswith.review.entry import Entry, Product

NAMES_TRIED = 12


def product(catalogue: Catalogue, id_: str) -> Product:
    """A product under its own id, which for a variant is its parent's."""
    (number,) = catalogue.ids.numbers([id_])
    id_, price = catalogue.ids[number], float(catalogue.prices[number])
    variants = tuple(catalogue.variants.get(id_, ()))
    return Product(
        id_, catalogue.label(number), round(price, 2) if isfinite(price) else None, variants
    )


def unavailable(model: Bundler, items: Sequence[str]) -> tuple[str, ...]:
    ids = model.shop.catalogue.ids
    return tuple(i for i in items if i not in ids or not model.on_sale[ids.numbers([i])[0]])


class Appraiser:
    def __init__(self, model: Bundler, discount: float, min_margin: float) -> None:
        self._model, self._catalogue = model, model.shop.catalogue
        self._terms = discount, min_margin
        self._ledger = Ledger(model.signals.orders)
        self.describe = lru_cache(4096)(self._describe)

    def entry(self, bundle: Bundle, *, idea: bool | None = None) -> Entry:
        """Price a bundle. Unless `idea` is given, it is one if the orders do not back it."""
        items = self._catalogue.ids.numbers(bundle.items)
        return Entry(
            **{field.name: getattr(bundle, field.name) for field in fields(Bundle)},
            products=tuple(product(self._catalogue, item) for item in bundle.items),
            price=pricing.price(items, self._model.signals, *self._terms),
            idea=not self._ledger.backs(items) if idea is None else idea,
        )

    def decided(self, id_: str, decision: Decision, listed: Entry | None = None) -> Entry:
        """The bundle as the owner left it, with today's evidence, which `listed` may hold."""
        chosen = decision.current
        titles: dict[str, str] = chosen["products"]
        if listed and listed.items == tuple(titles):
            entry = listed
        elif all(item in self._catalogue.ids for item in titles):
            entry = self.describe(tuple(titles))
            entry = replace(entry, idea=entry.idea and chosen["idea"])
        else:
            products = tuple(Product(*pair) for pair in titles.items())
            entry = Entry(id_, tuple(titles), kind=chosen["kind"], products=products, price=None)
        price = entry.price
        if price and entry.own_price:
            price = self.entry(entry).price
        own = price and chosen.get("price")
        return replace(
            entry,
            id=id_,
            name=chosen["name"],
            intent=chosen["intent"],
            price=replace(price, suggested=own) if price and own else price,
            own_price=bool(own),
            status=decision.status,
            revision=decision.revision,
        )

    def free_name(self, entry: Entry, taken: Collection[str]) -> str:
        """The entry's name or, if that is taken, the best one that is not."""
        used = {name.casefold() for name in taken}
        if entry.name.casefold() not in used:
            return entry.name
        options = self._model.name(entry.items, NAMES_TRIED)
        return next((name for name in options if name.casefold() not in used), entry.name)

    def _describe(self, items: tuple[str, ...]) -> Entry:
        """Any set of products, in the order given."""
        ids = self._catalogue.ids
        items = tuple(dict.fromkeys(ids.texts(ids.numbers(items))))
        return self.entry(replace(self._model.describe(items), items=items))
