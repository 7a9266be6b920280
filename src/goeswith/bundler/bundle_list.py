"""A run's proposals as they stand now, under the policy."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, count

import numpy as np

from goeswith.data import Bundle, Indices, UnknownIdError
from goeswith.policy import Decision, Entry, Policy, Proposals, Status

# Supplied sets larger than this are lists rather than bundles, and get no name or evidence.
LARGEST_DESCRIBED = 12

# For some products' ids: their bundle, and whether orders back it.
Describe = Callable[[frozenset[str]], tuple[Bundle, bool]]


class BundleList:
    def __init__(self, proposals: Proposals, policy: Policy, describe: Describe) -> None:
        self.proposals, self._policy, self._describe = proposals, policy, describe
        self._shop, self._decisions = policy.signals.shop, policy.decisions.bundles
        self._supplied: dict[str, Entry] = {}

    def entries(self, *statuses: Status) -> list[Entry]:
        """Bundles and ideas in the list's order, or only those with these statuses."""
        return [e for e in self._entries.values() if not statuses or e.status in statuses]

    @cached_property
    def offered(self) -> list[Entry]:
        return [entry for entry in self._entries.values() if self._policy.offers(entry)]

    def offers(self, id_: str) -> bool:
        supplied = self._shop.bundle_ids
        if id_ in supplied:
            return supplied.numbers([id_])[0] in self._rankable
        return id_ in self._entries and self._policy.offers(self._entries[id_])

    def __contains__(self, id_: object) -> bool:
        return id_ in self._entries or id_ in self._decisions or id_ in self._shop.bundle_ids

    def __getitem__(self, id_: str) -> Entry:
        """One bundle, which may also be one that the shop supplied."""
        if id_ in self._entries:
            return self._entries[id_]
        if id_ in self._decisions:
            return self._decided(id_, self._decisions[id_])
        if id_ not in self._supplied:
            self._supplied[id_] = self._in_full(id_)
        return self._supplied[id_]

    def with_products(self, items: Iterable[str]) -> Entry | None:
        """The bundle on the list that has just these products."""
        return self._by_products.get(frozenset(items))

    def entry_for(self, items: Sequence[str]) -> Entry:
        """Any set of products: as the list has it, or else as a new bundle."""
        if listed := self.with_products(items):
            return listed
        entry = self.described(items)
        # An edited bundle keeps its id, which may be the one that these products would get.
        ids = chain([entry.id], (f"{entry.id}-{number}" for number in count(2)))
        return replace(entry, id=next(id_ for id_ in ids if id_ not in self._decisions))

    def described(self, items: Sequence[str]) -> Entry:
        """Any set of products in the order given, as if it were on no list."""
        bundle, backed = self._describe(self._policy.own_ids(items))
        return self._policy.entry(replace(bundle, items=tuple(items)), idea=not backed)

    def kept_within(self, cart: Collection[str]) -> list[Entry]:
        """The owner's bundles that a cart holds whole: approved, then larger, ones first."""
        held = (entry for entry in self._kept_on_offer if all(i in cart for i in entry.items))
        return sorted(held, key=lambda entry: (entry.status != "approved", -len(entry.items)))

    def may_invent(self, items: Collection[str]) -> bool:
        """Whether goeswith may come up with this set of its own accord."""
        if listed := self.with_products(items):
            return listed.status != "rejected" and not listed.unavailable
        return not self._policy.refused_in(items) and frozenset(items) not in self._replaced

    def rankable(self, among: Iterable[str] | None = None) -> Indices:
        """Positions in the shop's supplied bundles or, if it has none, in `offered`."""
        if among is None:
            return self._rankable
        wanted = dict.fromkeys(among)
        if unknown := [id_ for id_ in wanted if id_ not in self]:
            raise UnknownIdError("bundle", unknown)
        bundles = self._shop.bundles or self.offered
        return self._rankable[[bundles[at].id in wanted for at in self._rankable.tolist()]]

    def now(self) -> Proposals:
        """The list without what was rejected."""
        entries = self.entries("proposed", "approved")
        dropped = (entry for entry in self.proposals.dropped if entry.id not in self._decisions)
        return replace(
            self.proposals,
            bundles=[entry for entry in entries if not entry.among_ideas],
            ideas=[entry for entry in entries if entry.among_ideas],
            dropped=[
                e for e in map(self._policy.entry, dropped) if "banned" not in e.causes.values()
            ],
            rules=self._policy.rules.chosen,
        )

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        listed = {entry.id: entry for entry in (*self.proposals.bundles, *self.proposals.ideas)}
        decided = {
            id_: self._decided(id_, made, listed.get(id_))
            for id_, made in self._decisions.items()
            # A decision that was taken back stays in sight until the next run.
            if id_ in listed
            or made.kept
            or made.status == "rejected"
            or made.revision > self.proposals.revision
        }
        taken = {frozenset(entry.items) for entry in decided.values() if entry.kept}
        entries = {}
        for id_ in dict.fromkeys([*listed, *decided]):
            entry = decided.get(id_) or self._policy.entry(listed[id_], listed[id_].idea)
            undecided = entry.status == "proposed" and not entry.kept
            if not undecided or (frozenset(entry.items) not in taken and self._policy.lists(entry)):
                entries[id_] = entry
        return entries

    @cached_property
    def _by_products(self) -> dict[frozenset[str], Entry]:
        by_standing = sorted(self._entries.values(), key=lambda entry: entry.kept)
        return {frozenset(entry.items): entry for entry in by_standing}

    @cached_property
    def _kept_on_offer(self) -> list[Entry]:
        return [entry for entry in self.offered if entry.kept] if self._decisions else []

    @cached_property
    def _replaced(self) -> set[frozenset[str]]:
        """The sets that the owner has edited into others."""
        return {self._policy.sets_of(made)[0] for made in self._decisions.values() if made.kept}

    @cached_property
    def _rankable(self) -> Indices:
        shop = self._shop
        if not shop.bundles:
            return np.arange(len(self.offered))
        # The shop put these on sale itself, so slow sales of a part are no reason to hide one.
        allowed = (shop.bundle_items @ ~self._policy.permitted) == 0
        for entry in self._entries.values() if self._decisions else ():
            if entry.id in shop.bundle_ids and (entry.status == "rejected" or entry.unsellable):
                allowed[shop.bundle_ids.numbers([entry.id])] = False
        return np.flatnonzero(allowed)

    def _decided(self, id_: str, decision: Decision, listed: Entry | None = None) -> Entry:
        """The bundle as the owner left it, with today's evidence, which `listed` may hold."""
        chosen, policy = decision.current, self._policy
        titles: dict[str, str] = chosen["products"]
        if listed and frozenset(listed.items) == policy.own_ids(titles):
            entry = policy.entry(listed, listed.idea, titles)
        elif all(item in self._shop.catalogue.ids for item in titles):
            entry = self.described(tuple(titles))
            entry = replace(entry, id=id_, idea=entry.idea and chosen["idea"])
        else:
            entry = policy.entry(Bundle(id_, tuple(titles), kind=chosen["kind"]), titles=titles)
        return policy.decided(entry, decision)

    def _in_full(self, id_: str) -> Entry:
        """A supplied bundle keeps its id, name and intent, and gains what it lacks."""
        given = self._shop.bundles[self._shop.bundle_ids.numbers([id_])[0]]
        if not 0 < len(given.items) <= LARGEST_DESCRIBED:
            return replace(self._policy.entry(given), price=None)
        entry = self.described(given.items)
        if self._policy.for_shoppers:  # nobody approved goeswith's words for it
            titles = " + ".join(product.title for product in entry.products)
            entry = replace(entry, name=titles, intent="")
        name, intent = given.name or entry.name, given.intent or entry.intent
        return replace(entry, id=id_, name=name, intent=intent, idea=False)
