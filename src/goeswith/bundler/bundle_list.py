"""A run's proposals as they stand now, under the policy."""

from collections.abc import Callable, Collection, Container, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, count
from typing import Any

import numpy as np

from goeswith.data import Bundle, Indices, UnknownIdError, as_slots, filling, is_plain, options_in
from goeswith.policy import Decision, Entry, Policy, Proposals, Status
from goeswith.policy.layouts import Layout, contents

# Supplied sets larger than this are lists rather than bundles, and get no name or evidence.
LARGEST_DESCRIBED = 12

# For some slots: their bundle, and whether orders back it.
Describe = Callable[[Layout], tuple[Bundle, bool]]


def free_id(id_: str, taken: Container[str]) -> str:
    ids = chain([id_], (f"{id_}-{number}" for number in count(2)))
    return next(option for option in ids if option not in taken)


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
            return supplied.number(id_) in self._rankable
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

    def with_contents(self, bundle: Iterable[Any]) -> Entry | None:
        """The bundle on the list that has just these slots, or just these products."""
        return self._by_contents.get(contents(bundle))

    def entry_for(self, bundle: Sequence[Any]) -> Entry:
        """Any slots or set of products: as the list has it, or else as a new bundle."""
        if listed := self.with_contents(bundle):
            return listed
        entry = self.described(bundle)
        # An edited bundle keeps its id, which may be the one that these products would get.
        return replace(entry, id=free_id(entry.id, self))

    def described(self, bundle: Sequence[Any]) -> Entry:
        """Any slots or set of products, in the order given, as if they were on no list."""
        slots = self._policy.today(as_slots(bundle))
        plain = is_plain(slots)
        found, backed = self._describe(contents(slots) if plain else slots)
        found = replace(found, items=options_in(slots)) if plain else found
        return self._policy.entry(found, idea=not backed)

    def touching(self, cart: Iterable[str]) -> list[Entry]:
        """The bundles on offer that have an option in the cart: approved, then edited, first."""
        places = {place for item in cart for place in self._offered_with.get(item, ())}
        entries = (self.offered[place] for place in sorted(places))
        return sorted(entries, key=lambda entry: (entry.status != "approved", not entry.kept))

    def within(self, cart: Collection[str]) -> list[Entry]:
        """The bundles on offer that a cart fills. A mere proposal takes only what is left."""
        found, left = [], set(cart)
        for entry in self.touching(cart):
            free = cart if entry.kept else left
            if not any(slot.lacking(free) for slot in entry.slots):
                found.append(self._policy.filled(entry, filling(entry.slots, free, entry.items)))
                left -= set(found[-1].items)
        return found

    def may_invent(self, items: Collection[str]) -> bool:
        """Whether goeswith may come up with this set of its own accord."""
        if listed := self.with_contents(items):
            return listed.status != "rejected" and not listed.unavailable
        return not self._policy.refused_in(items) and contents(items) not in self._replaced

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
        policy = self._policy
        listed = {entry.id: entry for entry in (*self.proposals.bundles, *self.proposals.ideas)}
        decided = {
            id_: self._decided(id_, made, listed.get(id_))
            for id_, made in self._decisions.items()
            # A decision that was taken back stays in sight until the next run.
            if made.kept or made.status == "rejected" or made.revision > self.proposals.revision
        }
        taken = {contents(entry.slots) for entry in decided.values() if entry.kept}
        entries = {}
        for id_ in dict.fromkeys([*listed, *decided]):
            entry = decided.get(id_) or policy.entry(listed[id_], listed[id_].idea)
            if entry.kept or entry.status == "rejected":
                entries[id_] = entry
            elif contents(entry.slots) not in taken and (allowed := policy.listed(entry)):
                revision = self._decisions[id_].revision if id_ in self._decisions else 0
                entries[id_] = replace(allowed, revision=revision) if revision else allowed
        return entries

    @cached_property
    def _by_contents(self) -> dict[Layout, Entry]:
        by_standing = sorted(self._entries.values(), key=lambda entry: entry.kept)
        return {contents(entry.slots): entry for entry in by_standing}

    @cached_property
    def _offered_with(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, entry in enumerate(self.offered):
            for item in entry.options:
                places.setdefault(item, []).append(place)
        return places

    @cached_property
    def _replaced(self) -> set[Layout]:
        """What the owner has edited into something else."""
        return {self._policy.contents_of(made)[0] for made in self._decisions.values() if made.kept}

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
        titles, slots = chosen["products"], policy.today(decision.slots)
        layout, ids = () if is_plain(slots) else slots, self._shop.catalogue.ids
        # A deal goes on without an option that has left the shop.
        left = [slot.converted(lambda items: (i for i in items if i in ids)) for slot in slots]
        if listed and contents(policy.today(listed.slots)) == contents(slots):
            entry = policy.entry(replace(listed, layout=layout), listed.idea, titles)
        elif all(len(slot.items) >= slot.pick for slot in left):
            entry = self.described(left)
            if tuple(left) != slots:
                entry = policy.entry(replace(entry, layout=layout), entry.idea, titles)
            entry = replace(entry, id=id_, idea=entry.idea and chosen["idea"])
        else:
            bundle = Bundle(id_, filling(slots), kind=chosen["kind"], layout=layout)
            entry = policy.entry(bundle, titles=titles)
        return policy.decided(entry, decision)

    def _in_full(self, id_: str) -> Entry:
        """A supplied bundle keeps its id, name and intent, and gains what it lacks."""
        given = self._shop.bundles[self._shop.bundle_ids.number(id_)]
        if not 0 < len(given.items) <= LARGEST_DESCRIBED:
            return replace(self._policy.entry(given), price=None)
        entry = self.described(given.items)
        if self._policy.for_shoppers:  # nobody approved goeswith's words for it
            titles = " + ".join(product.title for product in entry.products)
            entry = replace(entry, name=titles, intent="")
        name, intent = given.name or entry.name, given.intent or entry.intent
        return replace(entry, id=id_, name=name, intent=intent, idea=False)
