"""Which existing products to link to which, for cross-selling."""

from collections.abc import Sequence

from goeswith.data import Catalogue, InputError, Listing
from goeswith.policy import Entry


def partners(
    bundles: Sequence[Entry], catalogue: Catalogue, platform: str
) -> tuple[dict[Listing, list[Listing]], list[str]]:
    """For each product on sale, those that share a bundle with it; and notes on the rest."""
    known = {
        item: listing
        for item, listing in catalogue.listings.items()
        if listing.platform == platform.lower()
    }
    if not known:
        raise InputError(
            "This export changes existing products, so it must know them as they are now: give "
            f"your {platform} products export as the products file."
        )
    linked: dict[Listing, list[Listing]] = {}
    passed_over: dict[str, None] = {}
    for entry in bundles:
        usable = [item for item in entry.items if item in known and item not in entry.unavailable]
        passed_over |= dict.fromkeys(item for item in entry.items if item not in usable)
        for item in usable:
            others = [known[other] for other in usable if other != item]
            linked[known[item]] = list(dict.fromkeys([*linked.get(known[item], ()), *others]))
    note = f"Left out, as not on sale or not in the products file: {', '.join(passed_over)}."
    return linked, [note] if passed_over else []


def require_changes(rows: Sequence[object], notes: Sequence[str]) -> None:
    if not rows:
        raise InputError(" ".join(["The approved bundles add no link to any product.", *notes]))
