"""A bundle as people see it: with titles, a price and a status."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, TypeAlias

from goeswith.data import Bundle, Evidence, Slot, filling, is_plain
from goeswith.pricing import Price, Tier
from goeswith.store import record
from goeswith.web.money import money

Status: TypeAlias = Literal["proposed", "approved", "rejected"]
Trend: TypeAlias = Literal["new", "fading"]
Cause: TypeAlias = Literal["gone", "banned", "unlisted", "sold out", "low stock", "stopped selling"]


@dataclass(frozen=True)
class Product:
    id: str
    title: str  # the id, where the shop gave no title
    price: float | None = None
    variants: tuple[str, ...] = ()
    type: str = ""  # given where there is no title

    @property
    def name(self) -> str:
        return f"{self.type} ({self.id})" if self.type else self.title


@dataclass(frozen=True, kw_only=True)
class Entry(Bundle):
    product_of: dict[str, Product] = field(compare=False, repr=False)  # every option, by id
    price: Price | None
    own_price: bool = False  # the price is the owner's figure
    price_stale: bool = False  # its parts no longer cost what they did when it was priced
    idea: bool = False  # too few orders back it
    status: Status = "proposed"
    kept: bool = False  # approved, edited or built, so that it outlives the list
    trend: Trend | None = None  # since the previous list
    causes: dict[str, Cause] = field(default_factory=dict, compare=False)  # of options not on sale
    revision: int = 0  # of the owner's latest change

    @property
    def bundle(self) -> Bundle:
        return Bundle(**{field.name: getattr(self, field.name) for field in fields(Bundle)})

    @property
    def products(self) -> tuple[Product, ...]:
        """In step with `items`."""
        return tuple(self.product_of[item] for item in self.items)

    @property
    def units(self) -> int:
        return sum(slot.pick * slot.quantity for slot in self.slots)

    @property
    def contents(self) -> str:
        """In words: "Teapot + Milk Jug", "Any Curry + any Naan"."""
        words = " + ".join(map(self.words_for, self.slots))
        return words[:1].upper() + words[1:] if self.shape != "fixed" else words

    def words_for(self, slot: Slot[str]) -> str:
        if len(slot.items) == 1:
            return f"{slot.quantity} × " * (slot.quantity > 1) + self.product_of[slot.items[0]].name
        each = f" ({slot.quantity} of each)" * (slot.quantity > 1)
        return f"any {f'{slot.pick} × ' * (slot.pick > 1)}{slot.label}{each}"

    def offer(self, currency: str = "") -> str:
        """Its price in words: "12.95", "10% off", "3 for 9.99"; "3 from 9.99" with surcharges."""
        if not (price := self.price):
            return ""
        first = self.slots[0]
        tiers = (Tier(first.pick, price.base, price.percent), *price.tiers)
        word = "from" if price.surcharges else "for"
        if self.shape != "pick":
            if price.base is None:
                return f"{price.percent:g}% off"
            return "from " * bool(price.surcharges) + money(price.base, currency)
        return ", ".join(
            f"{tier.percent:g}% off {tier.count * first.quantity}"
            if tier.price is None
            else f"{tier.count * first.quantity} {word} {money(tier.price, currency)}"
            for tier in tiers
        )

    def _repr_html_(self) -> str:
        from goeswith.web.pages import environment

        return environment("goeswith.policy").get_template("notebook.html").render(entry=self)

    @property
    def unavailable(self) -> tuple[str, ...]:
        """The products for want of which a slot can't be filled."""
        return self._blocking(self.causes)

    @property
    def unsellable(self) -> tuple[str, ...]:
        """The same, but for those that stopped selling, which may just be out of season."""
        return self._blocking(self.not_for_sale)

    @property
    def not_for_sale(self) -> set[str]:
        return {item for item, cause in self.causes.items() if cause != "stopped selling"}

    def without(self, items: Container[str]) -> "Entry":
        """Without these options, in each slot that can spare them."""
        spare = {item for item in self.options if item in items} - set(self._blocking(items))
        if not spare:
            return self

        def rest(values: Mapping[str, Any]) -> dict[str, Any]:
            return {item: value for item, value in values.items() if item not in spare}

        layout = tuple(
            s.converted(lambda ids: (i for i in ids if i not in spare)) for s in self.slots
        )
        return replace(
            self,
            layout=layout,
            items=filling(layout, self.items),
            product_of=rest(self.product_of),
            causes=rest(self.causes),
            evidence=replace(self.evidence, shares=rest(self.evidence.shares)),
            price=replace(self.price, surcharges=rest(self.price.surcharges))
            if self.price
            else None,
        )

    @property
    def among_ideas(self) -> bool:
        return self.idea and not self.kept

    @property
    def change(self) -> str | None:
        """What has become of it since the previous list, in words."""
        return "no longer on sale" if self.unavailable else self.trend

    def to_json(self) -> dict[str, Any]:
        """The shape that bundles.json and the API share."""

        def products(items: tuple[str, ...]) -> list[dict[str, Any]]:
            known = (vars(self.product_of[item]) for item in items)
            return [
                {name: value for name, value in one.items() if value not in ((), "")}
                for one in known
            ]

        entry = {field.name: getattr(self, field.name) for field in fields(self)}
        del entry["product_of"], entry["confidence"], entry["layout"]
        titles = {item: product.title for item, product in self.product_of.items()}
        return entry | {
            "items": products(self.items),
            "shape": self.shape,
            "slots": [
                vars(slot)
                | {"label": slot.label or titles[slot.items[0]], "items": products(slot.items)}
                for slot in self.slots
            ],
            "evidence": vars(self.evidence),
            "price": self.price.to_json() if self.price else None,
            "unavailable": self.unavailable,
        }

    @classmethod
    def from_json(cls, entry: dict[str, Any]) -> "Entry":
        def ids(products: list[dict[str, Any]]) -> list[str]:
            return [product["id"] for product in products]

        saved = entry.get("slots", ())
        slots = tuple(record(Slot, slot | {"items": ids(slot["items"])}) for slot in saved)
        products = [*entry["items"], *(item for slot in saved for item in slot["items"])]
        parts = {
            "items": ids(entry["items"]),
            "layout": () if is_plain(slots) else slots,
            "product_of": {item["id"]: record(Product, item) for item in products},
            "evidence": record(Evidence, entry["evidence"]),
            "price": Price.from_json(entry["price"]) if entry["price"] else None,
        }
        return record(cls, entry | parts)

    def _blocking(self, missing: Container[str]) -> tuple[str, ...]:
        slots = (([i for i in s.items if i in missing], s) for s in self.slots if self.causes)
        return tuple(i for gone, s in slots if len(s.items) - len(gone) < s.pick for i in gone)
