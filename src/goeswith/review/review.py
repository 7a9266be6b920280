"""A result folder as it stands now: its proposals, with decisions and stock laid over them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from goeswith.bundler import Bundler
from goeswith.completion import Suggestion
from goeswith.data import Bundle
from goeswith.ranking import Recommendation
from goeswith.review.appraiser import product, unavailable
from goeswith.review.decisions import Decisions
from goeswith.review.entry import Entry, Product, Status
from goeswith.review.proposals import Proposals
from goeswith.review.run import Run


class Review:
    """A snapshot: `refreshed` gives one that knows of later decisions."""

    def __init__(self, run: Run, decisions: Decisions) -> None:
        self.run = run
        self.decisions = decisions.by_bundle()
        stock = decisions.stock(run.model.shop.catalogue, run.stamp)
        self.model = run.model.with_stock(stock) if stock else run.model

    @classmethod
    def open(cls, folder: str | Path) -> "Review":
        return cls.of(Run.open(Path(folder)))

    @classmethod
    def of(cls, run: Run) -> "Review":
        with Decisions.open(run.folder) as decisions:
            return cls(run, decisions)

    def refreshed(self) -> "Review":
        return self.of(self.run)

    def bundles(self, *statuses: Status) -> list[Entry]:
        """The current bundles and ideas in the list's order, or only those with these statuses."""
        # A decision taken back stays in sight until the next run.
        unlisted = (
            id_
            for id_, made in self.decisions.items()
            if made.kept or made.status == "rejected" or made.revision > self.run.proposals.revision
        )
        ids = dict.fromkeys([*self.run.listed, *unlisted])
        return [self[id_] for id_ in ids if not statuses or self.status(id_) in statuses]

    def __getitem__(self, id_: str) -> Entry:
        """One bundle, which may also be one that the shop supplied."""
        entry, shop = self.run.listed.get(id_), self.model.shop
        if id_ in self.decisions:
            entry = self.run.appraiser.decided(id_, self.decisions[id_], entry)
        elif entry is None:
            supplied = shop.bundles[shop.bundle_ids.numbers([id_])[0]]
            entry = self.run.appraiser.describe(supplied.items)
            name, intent = supplied.name or entry.name, supplied.intent or entry.intent
            entry = replace(entry, id=id_, name=name, intent=intent, idea=False)
        return replace(entry, unavailable=unavailable(self.model, entry.items))

    @cached_property
    def rejected(self) -> set[frozenset[str]]:
        """The sets of products that are never to be suggested."""
        refused = (made for made in self.decisions.values() if made.status == "rejected")
        return {frozenset(made.current["products"]) for made in refused}

    @cached_property
    def offered(self) -> list[Entry]:
        """What may be shown to shoppers: all on sale, not rejected, and no unapproved idea."""
        return [
            entry
            for entry in self.bundles("proposed", "approved")
            if not entry.unavailable
            and (entry.status == "approved" or not (entry.idea or self._refused(entry.items)))
        ]

    @cached_property
    def offering(self) -> Bundler:
        """The model, ranking `offered` unless the shop supplied bundles. Give it `candidates`."""
        return self.model.offering(self.offered)

    @cached_property
    def candidates(self) -> list[str]:
        """The ids of the bundles that may be ranked."""
        if supplied := self.model.shop.bundles:
            return [
                b.id
                for b in supplied
                if not self._refused(b.items) and self.status(b.id) != "rejected"
            ]
        return [entry.id for entry in self.offered]

    def rank(
        self,
        customer: str | None = None,
        items: Iterable[str] | None = None,
        k: int = 10,
        candidates: Iterable[str] | None = None,
    ) -> list[Recommendation]:
        """`Bundler.rank`, over what may be offered. Other candidates are passed over."""
        allowed = set(self.candidates)
        chosen = allowed if candidates is None else allowed.intersection(candidates)
        everything = len(chosen) == len(self.offering.bundles)
        return self.offering.rank(customer, items, k, None if everything else chosen)

    def complete(
        self,
        items: Sequence[str],
        k: int = 10,
        candidates: Iterable[str] | None = None,
        intent: str | None = None,
    ) -> list[Suggestion]:
        """`Bundler.complete`, without what would turn the cart into a rejected bundle."""
        ids = self.model.shop.catalogue.ids
        cart = set(ids.texts(ids.numbers(items)))
        barred = {
            min(other - cart)
            for other in self.rejected
            if len(other) == len(cart) + 1 and cart < other
        }
        found = self.model.complete(items, k + len(barred), candidates, intent)
        return [one for one in found if one.item not in barred][:k]

    def detect(self, items: Sequence[str]) -> list[Entry]:
        """`Bundler.detect`, without rejected sets, and with listed ones as the list has them."""
        listed = {frozenset(entry.items): entry for entry in self.offered}
        return [
            replace(
                listed.get(frozenset(found.items)) or self._appraise(found),
                confidence=found.confidence,
            )
            for found in self.model.detect(items)
            if not self._refused(found.items)
        ]

    def build(self, items: Sequence[str], size: int, intent: str = "") -> Entry:
        """A bundle grown from products, an intent or both. A given intent shapes its name too."""
        bundle = self.model.grow(items, max(size, len(items)), intent)
        if intent := intent.strip():
            numbers = self.model.shop.catalogue.ids.numbers(bundle.items)
            (name,) = self.model.namer.names(numbers, intent, 1)
            bundle = replace(bundle, intent=intent, name=name)
        return self._appraise(bundle)

    def entry_of(self, ranked: Bundle) -> Entry:
        """A bundle that `rank` returned, with its titles, price and status."""
        if ranked.id in self.run.listed or ranked.id in self.decisions:
            return self[ranked.id]
        return self._appraise(ranked, idea=False)

    def _appraise(self, bundle: Bundle, idea: bool | None = None) -> Entry:
        """A bundle that is not on the list, priced and checked like those that are."""
        entry = self.run.appraiser.entry(bundle, idea=idea)
        return replace(entry, unavailable=unavailable(self.model, entry.items))

    def find_products(self, words: str, most: int = 12) -> list[Product]:
        """Products on sale whose id and title hold every word: an exact id, then best-sellers."""
        catalogue, wanted, id_ = self.model.shop.catalogue, words.casefold().split(), words.strip()
        exact = catalogue.ids.numbers([id_]).tolist() if id_ in catalogue.ids else []
        matching = (
            number
            for number, text in self.run.search_texts
            if all(word in text for word in wanted) and number not in exact
        )
        on_sale = (number for number in chain(exact, matching) if self.model.on_sale[number])
        return [product(catalogue, catalogue.ids[number]) for number in islice(on_sale, most)]

    def is_mere_idea(self, entry: Entry) -> bool:
        """Too few orders back it, and the owner has not made it their own."""
        return entry.idea and not (entry.id in self.decisions and self.decisions[entry.id].kept)

    def as_proposals(self) -> Proposals:
        """The list as it stands now, without what was rejected."""
        entries = self.bundles("proposed", "approved")
        return replace(
            self.run.proposals,
            bundles=[entry for entry in entries if not self.is_mere_idea(entry)],
            ideas=[entry for entry in entries if self.is_mere_idea(entry)],
        )

    def __contains__(self, id_: object) -> bool:
        return id_ in self.run.listed or id_ in self.decisions or id_ in self.model.shop.bundle_ids

    def restock(self, units: Mapping[str, float]) -> list[str]:
        """Record products' stock for every later snapshot, and return the ids that are unknown."""
        ids = self.model.shop.catalogue.ids
        known = {item: count for item, count in units.items() if item in ids}
        with Decisions.open(self.run.folder, write=True) as decisions:
            decisions.record_stock(known, self.run.stamp)
        return [item for item in units if item not in known]

    def status(self, id_: str) -> Status:
        return self.decisions[id_].status if id_ in self.decisions else "proposed"

    def _refused(self, items: Iterable[str]) -> bool:
        return frozenset(items) in self.rejected
