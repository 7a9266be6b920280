"""A bundle in the shop's own products and variants, at exactly the approved terms."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from goeswith.data import Catalogue, InputError, Slot, Variant
from goeswith.export.products import Finder, ShopProduct
from goeswith.policy import Entry, sku_of


class UnfitError(InputError):
    """A bundle can't be sold in this way. The message goes on from "It is left out: "."""

    def about(self, entry: Entry) -> str:
        hint = " The deal sheet has it." if entry.price and not entry.unsellable else ""
        return f"{entry.name!r} is left out: {self}.{hint}"


@dataclass(frozen=True, eq=False)
class Option:
    item: str
    title: str
    product: ShopProduct
    variants: tuple[Variant, ...]  # those that the price covers
    surcharge: float

    @property
    def whole(self) -> bool:
        return len(self.variants) == len(self.product.variants)


@dataclass(frozen=True, eq=False)
class Offer:
    entry: Entry
    slots: tuple[Slot[Option], ...]
    base: float | None
    percent: float  # off whatever is chosen, where there is no `base`
    scale: int  # minor units in one of the currency
    notes: tuple[str, ...] = ()

    @property
    def sku(self) -> str:
        return sku_of(self.entry)

    @property
    def options(self) -> list[Option]:
        return [option for slot in self.slots for option in slot.items]

    @property
    def usual(self) -> list[tuple[Option, Variant, int]]:
        """The best-selling way to fill it, with units."""
        return [
            (option, option.variants[0], slot.quantity)
            for slot in self.slots
            for option in slot.items[: slot.pick]
        ]

    @property
    def image(self) -> str:
        """That of its dearest product, of those that have one."""
        pictured = [(v.price or 0, o.product.image) for o, v, _ in self.usual if o.product.image]
        return max(pictured, key=lambda pair: pair[0], default=(0, ""))[1]

    def prices(self, chosen: Iterable[tuple[Option, Variant, int]]) -> tuple[float, float | None]:
        """What the shopper pays for a choice, and what its parts cost if that is more."""
        chosen = list(chosen)
        regular = round(sum((variant.price or 0) * units for _, variant, units in chosen), 2)
        if self.base is None:
            paid = round(round(regular * self.scale) * (1 - self.percent / 100)) / self.scale
        else:
            paid = round(self.base + sum(option.surcharge for option, _, _ in chosen), 2)
        known = all(variant.price is not None for _, variant, _ in chosen)
        return paid, regular if known and regular > paid else None

    def keeping(self, fits: Callable[[Option], bool], why: str) -> "Offer":
        """With only the options that fit. `why` is said of each of the others."""
        slots = tuple(slot.converted(lambda all_: filter(fits, all_)) for slot in self.slots)
        dropped = ", ".join(option.title for option in self.options if not fits(option))
        if any(len(slot.items) < slot.pick for slot in slots):
            raise UnfitError(f"it needs {dropped} ({why})")
        return replace(self, slots=slots).noting(f"goes without {dropped} ({why})" * bool(dropped))

    def without_tiers(self) -> "Offer":
        tiered = bool(self.entry.price and self.entry.price.tiers)
        return self.noting("goes without its price for taking more" * tiered)

    def noting(self, remark: str) -> "Offer":
        if not remark:
            return self
        return replace(self, notes=(*self.notes, f"{self.entry.name!r} {remark}."))


def weight_of(chosen: Iterable[tuple[Option, Variant, int]]) -> float | None:
    """None if no part has one."""
    return round(sum((variant.weight or 0) * units for _, variant, units in chosen), 4) or None


def offer_of(entry: Entry, find: Finder, scale: int = 100) -> Offer:
    if not (price := entry.price):
        raise UnfitError("it has no price")
    fixed = entry.shape == "fixed"
    base = price.suggested if fixed else price.base

    def option(item: str) -> Option:
        title, priced_at = entry.product_of[item].title, entry.product_of[item].price
        product, variants = find(item) or (ShopProduct("", title, ()), ())
        if any(variant.price is not None for variant in variants):
            variants = tuple(variant for variant in variants if variant.price is not None)
        else:
            variants = tuple(replace(variant, price=priced_at) for variant in variants)
        if base is not None and variants:
            # One price holds only for the variants that cost what it was worked out from.
            amounts = sorted({variant.price or 0 for variant in variants})
            covered = min(amounts, key=lambda amount: abs(amount - (priced_at or 0)))
            variants = tuple(variant for variant in variants if (variant.price or 0) == covered)
        return Option(item, title, product, variants, 0 if fixed else price.surcharges.get(item, 0))

    def options(items: tuple[str, ...]) -> Iterable[Option]:
        return map(option, sorted(items, key=lambda item: item not in entry.items))

    slots = tuple(slot.converted(options) for slot in entry.slots)
    offer = (
        Offer(entry, slots, base, 0 if base is not None else price.percent or 0, scale)
        .keeping(lambda one: bool(one.variants), "not found in the shop")
        .keeping(lambda one: one.product.active, "not on sale in the shop")
        .keeping(lambda one: one.product.in_stock, "sold out in the shop")
        .keeping(lambda one: base is not None or bool(one.variants[0].price), "no price")
    )
    return _with_price_notes(offer, find)


def _with_price_notes(offer: Offer, find: Finder) -> Offer:
    if offer.base is None:
        return offer
    for option in offer.options:
        now, then = option.variants[0].price, offer.entry.product_of[option.item].price
        if now is not None and then is not None and round(now - then, 2):
            offer = offer.noting(
                f"was priced with {option.title} at {then:.2f}, but that now sells for {now:.2f}"
            )
        match = find(option.item)
        others = [v for v in (match.variants if match else ()) if v.price not in (now, None)]
        if others:
            named = ", ".join(" / ".join(variant.values) or variant.sku for variant in others)
            offer = offer.noting(f"does not offer {option.title} in {named}: the price differs")
    return offer


def cost_of(item: str, catalogue: Catalogue) -> float:
    """NaN if not known."""
    known = item in catalogue.ids
    return float(catalogue.costs[catalogue.ids.number(item)]) if known else float("nan")
