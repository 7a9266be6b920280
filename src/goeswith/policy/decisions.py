"""Everything that the owner has decided, as one value."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from goeswith.data import GoeswithError, Shop
from goeswith.policy.entry import Entry, Status
from goeswith.policy.layouts import Layout, restored
from goeswith.pricing import Terms
from goeswith.signals import Corrections


class ConflictError(GoeswithError):
    """The change would undo one that someone else made first."""


@dataclass
class Decision:
    """All that is recorded about one bundle.

    "status", "products" (titles by id) with their "slots", "name", "intent" and "price" are the
    owner's choices, with None for one they took back. "first" is what the bundle was proposed with,
    "suggested" holds what stands wherever they made no choice, and "agreed" is what they saw when
    they last approved or priced it.
    """

    values: dict[str, Any] = field(default_factory=dict)
    revisions: dict[str, int] = field(default_factory=dict)
    product_sets: list[tuple[str, ...]] = field(default_factory=list)  # all it has had, in turn

    @property
    def revision(self) -> int:
        return max(self.revisions.values(), default=0)

    @property
    def status(self) -> Status:
        return self.values.get("status", "proposed")

    @property
    def kept(self) -> bool:
        """Approved or edited, so that it outlives the list that proposed it."""
        edited = any(self.values.get(name) for name in ("products", "name", "intent", "price"))
        return self.status == "approved" or (edited and self.status == "proposed")

    @property
    def priced(self) -> bool:
        """Whether its price is settled, and so moves only when the owner moves it."""
        return self.status == "approved" or bool(self.values.get("price"))

    @property
    def slots(self) -> Layout:
        return restored(self.current.get("slots") or self.current["products"])

    @property
    def current(self) -> dict[str, Any]:
        chosen = {name: value for name, value in self.values.items() if value is not None}
        return self.values["suggested"] | chosen


def agreed(entry: Entry, terms: Terms | None = None) -> dict[str, Any]:
    """What the owner agrees to: these terms, or else the entry's, and what its parts cost now.

    With neither, no discount is agreed, should its parts get prices later.
    """
    terms = terms or (entry.price.terms if entry.price else Terms(percent=0))
    parts = {item: product.price for item, product in entry.product_of.items()}
    return {"terms": asdict(terms), "parts": parts, "size": entry.units}


@dataclass(frozen=True)
class Decisions:
    bundles: Mapping[str, Decision] = field(default_factory=dict)  # in the order first touched
    stock: Mapping[str, float] = field(default_factory=dict)  # updates, by product or variant id
    # "rules", "reading" (the options of `read`), "top", "types", and the "files"' checksums
    settings: Mapping[str, Any] = field(default_factory=dict)

    @property
    def revision(self) -> int:
        return max((decision.revision for decision in self.bundles.values()), default=0)

    @property
    def corrections(self) -> Corrections:
        return Corrections(**self.settings.get("types", {}))

    def without_updated_stock(self, shop: Shop) -> Shop:
        """The shop without the figures that updates have replaced, to be read into the next run."""
        ids, units = shop.catalogue.ids, shop.catalogue.stock.copy()
        units[ids.numbers(id_ for id_ in self.stock if id_ in ids)] = np.nan
        return replace(shop, catalogue=replace(shop.catalogue, stock=units))

    def restocked_by(self, shop: Shop) -> "Decisions":
        """Without the updates for which a newly read shop has figures of its own."""
        ids, unknown = shop.catalogue.ids, np.isnan(shop.catalogue.stock)
        standing = (id_ for id_ in self.stock if id_ not in ids or unknown[ids.number(id_)])
        return replace(self, stock={id_: self.stock[id_] for id_ in standing})
