"""A result folder, open for its owner."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from goeswith.bundler import Bundler, load
from goeswith.policy import Entry, Product, Status
from goeswith.review import search
from goeswith.review.editing import free_name
from goeswith.review.transaction import latest


class Review:
    """A snapshot: `refreshed` gives one that knows of later decisions.

    `model` is the result under this snapshot's decisions, and answers every question. As `run`, it
    tells `edit` and the other changes which result they are for.
    """

    def __init__(self, run: Bundler) -> None:
        self.run = self.model = latest(run)
        self.detect, self.complete = self.model.detect, self.model.complete
        self.rank = self.model.rank

    @classmethod
    def open(cls, folder: str | Path) -> "Review":
        return cls(load(folder))

    def refreshed(self) -> "Review":
        return Review(self.run)

    @cached_property
    def storefront(self) -> Bundler:
        return self.model.for_shoppers()

    def bundles(self, *statuses: Status) -> list[Entry]:
        """The current bundles and ideas in the list's order, or only those with these statuses."""
        return self.model.listing.entries(*statuses)

    def __getitem__(self, id_: str) -> Entry:
        return self.model[id_]

    def __contains__(self, id_: object) -> bool:
        return id_ in self.model.listing

    def build(self, items: Sequence[str], size: int, intent: str = "") -> Entry:
        """A bundle grown from products, an intent or both. A given intent shapes its name too."""
        entry = self.model.grow(items, max(size, len(items)), intent)
        if entry.kept:
            return entry
        if intent := intent.strip():
            numbers = self.model.shop.catalogue.ids.numbers(entry.items)
            (name,) = self.model.namer.names(numbers, intent, 1)
            entry = replace(entry, intent=intent, name=name)
        return replace(entry, name=free_name(self.model, entry, entry.name))

    def find_products(self, words: str, most: int = 12) -> list[Product]:
        policy = self.model.policy
        found = (n for n in search.matching(policy.signals, words) if policy.on_sale[n])
        return list(map(policy.product, policy.catalogue.ids.texts(islice(found, most))))
