"""All that the policy lets go to the shop, for files and for `publish` alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from goeswith.data import Catalogue
from goeswith.discovery import Rules
from goeswith.export.links import Links, partners, suggested
from goeswith.policy import Decisions, Entry, sku_of, skus_of
from goeswith.review import Review


@dataclass(frozen=True, eq=False)
class Outgoing:
    approved: Sequence[Entry]
    catalogue: Catalogue
    review: Review | None = None  # without it, products are linked only to their bundle partners

    @classmethod
    def of(cls, review: Review) -> Self:
        return cls(review.bundles("approved"), review.model.policy.catalogue, review)

    @cached_property
    def sellable(self) -> list[Entry]:
        """The bundles that can be sold now, each deal with only the options that can."""
        return [one.without(one.not_for_sale) for one in self.approved if not one.unsellable]

    @cached_property
    def links(self) -> Links:
        """What goes well with each product: its partners in bundles, then what orders suggest."""
        links = partners(self.approved)
        for item, others in (suggested(self.review) if self.review else {}).items():
            links[item] = list(dict.fromkeys([*links.get(item, ()), *others]))
        return links

    @property
    def min_margin(self) -> float:
        return (self.review.model.policy.rules if self.review else Rules()).min_margin

    def skus(self, entry: Entry) -> tuple[str, ...]:
        """Every SKU under which the shop may have this bundle."""
        decisions = self.review.model.policy.decisions if self.review else Decisions()
        others = {sku_of(other) for other in self.approved if other.id != entry.id}
        return tuple(sku for sku in skus_of(entry, decisions) if sku not in others)

    def warnings(self, for_sale: bool = True) -> list[str]:
        """What the owner should know. Only what is `for_sale` leaves bundles out."""
        warnings = []
        for entry in self.approved:
            causes = {i: why for i, why in entry.causes.items() if i in entry.unavailable}
            if causes:
                verb = "is left out, as it holds" if entry.unsellable and for_sale else "holds"
                held = ", ".join(f"{item} ({cause})" for item, cause in causes.items())
                warnings.append(f"{entry.name!r} {verb} {held}.")
            if for_sale and not entry.unsellable and (spare := sorted(entry.not_for_sale)):
                gone = ", ".join(f"{item} ({entry.causes[item]})" for item in spare)
                warnings.append(f"{entry.name!r} goes without {gone}.")
            if entry.price_stale:
                warnings.append(
                    f"The parts of {entry.name!r} no longer cost what they did when you priced it."
                )
        return warnings
