"""What publishing is made of, and what it needs of a platform."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from goeswith.export.offers import Offer
from goeswith.export.products import ShopProduct
from goeswith.web.money import money


@dataclass(frozen=True)
class Step:
    sentence: str
    run: Callable[[], None] | None = field(default=None, repr=False)  # None: nothing to change
    details: tuple[str, ...] = ()
    bundle: str = ""  # the id of the bundle that it launches


class Platform(Protocol):
    """It changes nothing but in a step's `run` and in `link`."""

    currency: str  # known after `read`, if at all

    def read(self, bundled: Callable[[list[ShopProduct]], Collection[str]]) -> list[ShopProduct]:
        """The products that goeswith did not make, fresh.

        Where variants cost a call each, they are read only for what `bundled` picks from the
        products: their ids, and any SKUs that it could not find among them.
        """

    def steps(self, offer: Offer) -> tuple[list[Step], Sequence[str]]:
        """How to get this offer into the shop, and notes. Raises `UnfitError` if there's no way."""

    def live(self) -> Mapping[str, str]:
        """The names of what goeswith made and shoppers can buy, by SKU."""

    def link(self, wanted: Mapping[str, Sequence[str]]) -> None:
        """Add links to these products, after those that they have at that moment."""


def terms(offer: Offer, currency: str) -> str:
    """As in "Teapot + Jug for £26.99"."""
    if offer.base is None:
        return f"{offer.entry.contents} at {offer.percent:g}% off"
    extra = ", and extra for dearer choices" * any(option.surcharge for option in offer.options)
    return f"{offer.entry.contents} for {money(offer.base, currency)}{extra}"


def saving(name: str, what: str, changes: Sequence[str] | None, live: bool) -> str:
    """A step's sentence. `changes` is None for something new."""
    if changes is None:
        return f"Create {name!r} as a draft: {what}."
    state = "on sale" if live else "a draft"
    if not changes:
        return f"Leave {name!r} ({state}), which is up to date."
    return f"Update the {', '.join(changes)} of {name!r} ({state}): {what}."
