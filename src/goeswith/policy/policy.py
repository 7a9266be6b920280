"""The one place that says what may be shown, to whom and at what price."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from math import isfinite
from typing import Any, TypeVar

import numpy as np

from goeswith import discovery, pricing
from goeswith.completion import Suggestion
from goeswith.data import (
    Bundle,
    Catalogue,
    Evidence,
    Indices,
    InputError,
    Mask,
    Slot,
    as_slots,
    filling,
    is_plain,
    options_in,
)
from goeswith.discovery import Rules
from goeswith.policy.decisions import Decision, Decisions
from goeswith.policy.entry import Cause, Entry, Product
from goeswith.policy.layouts import Layout, contents, restored
from goeswith.pricing import Price, Terms
from goeswith.ranking import Recommendation
from goeswith.signals import Signals

Answer = TypeVar("Answer", Suggestion, Recommendation)


@dataclass(frozen=True, eq=False)
class Policy:
    """The owner's rules, decisions and stock updates, applied to one shop."""

    signals: Signals
    decisions: Decisions
    for_shoppers: bool = False

    @cached_property
    def rules(self) -> Rules:
        return Rules(**self.decisions.settings.get("rules", {}))

    def with_rules(self, rules: Rules) -> "Policy":
        rules.check(self.signals, self.rules)
        settings = {**self.decisions.settings, "rules": rules.chosen}
        return replace(self, decisions=replace(self.decisions, settings=settings))

    @cached_property
    def catalogue(self) -> Catalogue:
        """With the latest stock."""
        catalogue = self.signals.shop.catalogue
        stock = {id_: units for id_, units in self.decisions.stock.items() if id_ in catalogue.ids}
        return catalogue.restocked(stock) if stock else catalogue

    @cached_property
    def permitted(self) -> Mask:
        """The products that are not known to be unlisted, sold out or against the rules."""
        return self.catalogue.available & self.rules.allowed(self.catalogue)

    @cached_property
    def on_sale(self) -> Mask:
        """The permitted products that have not stopped selling: all that may be suggested."""
        return self.permitted & discovery.on_sale(self.catalogue, self.signals.orders)

    def products_for(self, cart: Indices, among: Indices | None = None) -> Indices:
        """What may be added to a cart. Whoever names candidates vouches that they still sell."""
        allowed = self._on_sale if among is None else among[self.permitted[among]]
        barred = self.barred(self.catalogue.ids.texts(cart)) if self._rejected else ()
        return np.setdiff1d(allowed, self.catalogue.ids.numbers(barred)) if barred else allowed

    def barred(self, cart: Iterable[str]) -> set[str]:
        """The products that would turn this cart into a rejected set."""
        held, ids = frozenset(cart), self.catalogue.ids
        fixed = (set(options_in(slots)) for slots in self._rejected if is_plain(slots))
        larger = (other for other in fixed if len(other) == len(held) + 1 and held < other)
        return {item for other in larger for item in other - held if item in ids}

    def refused_in(self, bundle: Iterable[Any]) -> set[str]:
        """The products by which a bundle is much like rejected ones, and so not to be suggested."""
        slots = as_slots(bundle)
        alike = (other for other in self._rejected if discovery.resembles(slots, other))
        return {item for other in alike for item in options_in(other)} & set(options_in(slots))

    @cached_property
    def settled(self) -> list[Layout]:
        """What not to propose again. An edited bundle keeps the id of its first products."""
        made = (d for d in self.decisions.bundles.values() if d.kept or d.status == "rejected")
        return [slots for decision in made for slots in self.contents_of(decision)]

    def contents_of(self, decision: Decision) -> tuple[Layout, Layout]:
        """What a bundle was first proposed with, and what it holds now."""
        first, now = restored(decision.values["first"]), decision.slots
        return contents(self.today(first)), contents(self.today(now))

    def today(self, slots: Iterable[Slot[str]]) -> Layout:
        """A variant, or a product whose id has changed, goes by today's id."""
        return tuple(s.converted(lambda ids: dict.fromkeys(map(self._own_id, ids))) for s in slots)

    def product(self, id_: str) -> Product:
        """A product under its own id, which for a variant is its parent's."""
        catalogue = self.catalogue
        number = catalogue.ids.number(id_)
        id_, price = catalogue.ids[number], float(catalogue.prices[number])
        return Product(
            id_,
            catalogue.label(number),
            round(price, 2) if isfinite(price) else None,
            tuple(catalogue.variants.get(id_, ())),
            "" if catalogue.titles[number] else self.signals.types.label(number),
        )

    def listed(self, entry: Entry) -> Entry | None:
        """A proposal that nobody has decided on, as far as it may stay on the list."""
        barred = {item for item, cause in entry.causes.items() if cause in ("banned", "gone")}
        entry = self.at(entry.without(barred)) if barred else entry
        if barred & entry.causes.keys() or self.refused_in(entry.slots):
            return None
        slots = [slot.converted(self.catalogue.ids.numbers) for slot in entry.slots]
        return entry if self.rules.fits(slots, self.catalogue) else None

    def offers(self, entry: Entry) -> bool:
        """Whether a bundle on the list may be ranked or detected."""
        if entry.unavailable or entry.status == "rejected":
            return False
        return entry.status == "approved" or not (self.for_shoppers or entry.idea)

    def entry(
        self, bundle: Bundle, idea: bool = False, titles: Mapping[str, str] | None = None
    ) -> Entry:
        """A bundle with today's titles, price and stock, as if nobody had decided on it.

        `titles` names products that have left the shop.
        """
        listed = bundle if isinstance(bundle, Entry) else None
        titles = titles or {i: p.title for i, p in (listed.product_of if listed else {}).items()}
        options = dict.fromkeys(map(self._own_id, bundle.options))
        causes = {item: cause for item in options if (cause := self.cause(item))}
        layout = self.today(bundle.layout)
        items = tuple(dict.fromkeys(map(self._own_id, bundle.items)))
        if layout and causes.keys() & items:
            items = filling(layout, options.keys() - causes.keys(), items)
        entry = Entry(
            **{one.name: getattr(bundle, one.name) for one in fields(Bundle)},
            product_of={
                i: Product(i, titles.get(i, i)) if causes.get(i) == "gone" else self.product(i)
                for i in options
            },
            price=None,
            idea=idea,
            trend=listed.trend if listed else None,
            causes=causes,
        )
        return self.at(replace(entry, items=items, layout=layout))

    def filled(self, entry: Entry, items: tuple[str, ...]) -> Entry:
        """The entry with these as its `items`, and with what they would cost."""
        if items == entry.items:
            return entry
        other = replace(entry, items=items)
        return self.at(other, entry.price.terms) if entry.price else other

    def at(self, entry: Entry, terms: Terms | None = None) -> Entry:
        """The entry priced on these terms, or else on those that the rules suggest."""
        gone = [item for item, cause in entry.causes.items() if cause == "gone"]
        left, rules, evidence = entry.without(gone), self.rules, entry.evidence
        if not left.causes.keys().isdisjoint(gone):
            price = Price(**vars(terms), suggested=terms.base) if terms and terms.base else None
            return replace(entry, price=price)
        parts = left.slots, left.items, self.catalogue
        terms = terms or pricing.suggest(*parts, rules.discount, rules.min_margin)
        sold = evidence.orders if evidence.sets is None else evidence.sets
        price = pricing.priced(*parts, terms, sold, rules.min_margin) if terms else None
        return replace(entry, price=price)

    def decided(self, entry: Entry, decision: Decision) -> Entry:
        """The entry under the owner's words and price, which only they move."""
        chosen, stale = decision.current, False
        if decision.priced and (agreed := chosen.get("agreed")):
            terms = Terms.from_json(agreed["terms"])
            entry = self.at(entry, terms)
            then = {self._own_id(item): price for item, price in agreed["parts"].items()}
            now = {item: one.price for item, one in entry.product_of.items()}
            # A percentage follows its parts, unless it is the 0 of a bundle that had no price.
            moved = any(price and then.get(item) != price for item, price in now.items())
            stale = (moved or agreed["size"] != entry.units) and not terms.percent
        return replace(
            entry,
            name=chosen["name"],
            intent=chosen["intent"],
            own_price="price" in chosen,
            price_stale=stale and entry.price is not None,
            status=decision.status,
            kept=decision.kept,
            revision=decision.revision,
        )

    def shown(self, entry: Entry) -> Entry:
        """The entry as its reader may see it. Shoppers see nothing of the shop's books."""
        if not self.for_shoppers:
            return entry
        entry = entry.without(entry.causes)
        price = entry.price if entry.status == "approved" else None
        if price:
            price = replace(price, cost=None, floor=None, under_floor=False, sets_sold=None)
        return replace(
            entry,
            reason="Cheaper together." if price and (price.saving or 0) > 0 else "Sold as a set.",
            evidence=Evidence(),
            price=price,
            own_price=False,
            price_stale=False,
            idea=False,
            trend=None,
            causes={},
        )

    def worded(self, answer: Answer) -> Answer:
        """The answer with the reason that is meant for its reader."""
        return replace(answer, reason=answer.shopper_reason) if self.for_shoppers else answer

    def require_permitted(self, items: Indices) -> None:
        for item in items[~self.permitted[items]]:
            title, cause = self.catalogue.label(item), self.cause(self.catalogue.ids[item])
            raise InputError(f"{title} can't be in a bundle: it is marked “{cause}”.")

    def cause(self, item: str) -> Cause | None:
        """Why a product may not be offered, if it may not."""
        catalogue = self.catalogue
        if item not in catalogue.ids:
            return "gone"
        number = catalogue.ids.number(item)
        if self.on_sale[number]:
            return None
        causes: dict[Cause, bool] = {
            "banned": self._banned[number],
            "unlisted": not catalogue.listed[number],
            "sold out": catalogue.stock[number] <= 0,
            "low stock": not self.permitted[number],
        }
        return next((cause for cause, holds in causes.items() if holds), "stopped selling")

    @cached_property
    def _on_sale(self) -> Indices:
        return np.flatnonzero(self.on_sale)

    @cached_property
    def _banned(self) -> Mask:
        return self.rules.banned(self.catalogue)

    @cached_property
    def _rejected(self) -> set[Layout]:
        """The rejected bundles, but for one that the owner has since made their own."""
        decisions = self.decisions.bundles.values()
        rejected = {s for d in decisions if d.status == "rejected" for s in self.contents_of(d)}
        return rejected - {self.contents_of(d)[1] for d in decisions if d.kept}

    def _own_id(self, item: str) -> str:
        ids = self.catalogue.ids
        return ids[ids.number(item)] if item in ids else item
