"""The shop's products."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from goeswith.data.arrays import Floats, Mask
from goeswith.data.ids import Vocabulary

_AMOUNTS = ("prices", "list_prices", "costs", "stock")
_UNKNOWN = {
    **dict.fromkeys(("titles", "categories", "types", "vendors", "descriptions", "images"), ""),
    "tags": (),
    "options": {},
}


@dataclass(frozen=True)
class Variant:
    """What a cart can hold: a size or colour of a product, or all there is of a plain one."""

    handle: str = ""  # the platform's id for it
    sku: str = ""
    values: tuple[str, ...] = ()  # in step with its product's options
    price: float | None = None  # what it sells for now
    weight: float | None = None


@dataclass(frozen=True)
class Listing:
    """How the shop's platform knows a product, for writing back to it. Empty means not known."""

    platform: str = ""  # "shopify" or "woocommerce"
    handle: str = ""  # Shopify's handle, or WooCommerce's product ID
    sku: str = ""
    title: str = ""  # exactly as the platform has it
    linked: tuple[str, ...] | None = None  # its present cross-sells; None if the file doesn't say
    options: tuple[str, ...] = ()  # ("Size", "Colour")
    variants: tuple[Variant, ...] = ()
    weight_unit: str = ""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Catalogue:
    """One entry a product, in the order of `ids`. Unknown text is empty, unknown numbers NaN."""

    ids: Vocabulary
    titles: list[str]
    categories: list[str]  # "Kitchen > Tea"
    types: list[str]  # as the shop itself has them: "Teapots"
    vendors: list[str]
    tags: list[Sequence[str]]
    options: list[Mapping[str, Sequence[str]]]  # {"Size": ["S", "M"]}
    descriptions: list[str]  # plain text, cut short
    images: list[str]
    prices: Floats
    costs: Floats
    stock: Floats  # infinite where it is on sale and not counted
    listed: Mask  # False where the products file calls it a draft or archived
    # What a products file said outlasts the orders, so the next run must tell the two apart.
    filed: Mask  # it is in the products file
    list_prices: Floats  # the prices that are from there
    keys: Mapping[str, str] = field(default_factory=dict)  # its other names in orders: product id
    former: Mapping[str, str] = field(default_factory=dict)  # an id that it once had: product id
    variants: Mapping[str, Sequence[str]] = field(default_factory=dict)  # parent id: variant ids
    listings: Mapping[str, Listing] = field(default_factory=dict)  # by product id
    currency: str = ""  # a code or symbol, where the file gives one

    @classmethod
    def of(
        cls, ids: Sequence[str], variants: Mapping[str, Sequence[str]] | None = None, **known: Any
    ) -> "Catalogue":
        """A catalogue with every field that is not given left unknown."""
        variants = variants or {}
        parents = {variant: parent for parent, group in variants.items() for variant in group}
        blank: dict[str, Any] = {
            **{name: [nothing] * len(ids) for name, nothing in _UNKNOWN.items()},
            **{name: np.full(len(ids), np.nan) for name in _AMOUNTS},
            "filed": np.zeros(len(ids), bool),
            "listed": np.ones(len(ids), bool),
        }
        aliases = {**known.get("former", {}), **parents}
        return cls(ids=Vocabulary(ids, aliases=aliases), variants=variants, **(blank | known))

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def available(self) -> Mask:
        """Listed, and not known to be out of stock."""
        return self.listed & ~(self.stock <= 0)

    def restocked(self, stock: Mapping[str, float]) -> "Catalogue":
        """A copy with new stock for these ids. A parent has the sum of its variants' stock."""
        units = self.stock.copy()
        for (id_, given), item in zip(stock.items(), self.ids.numbers(stock), strict=True):
            if id_ not in self.variants.get(self.ids[item], ()):
                units[item] = given
                continue
            counts = [stock.get(variant) for variant in self.variants[self.ids[item]]]
            known = sum(max(count, 0) for count in counts if count is not None)
            # One sold-out variant says nothing about the others.
            units[item] = np.fmax(units[item], known or np.nan) if None in counts else known
        return replace(self, stock=units)

    def label(self, item: int | np.integer) -> str:
        """The title, or the id where there is none."""
        return self.titles[item] or self.ids[item]
