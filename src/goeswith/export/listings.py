"""What both files of links need. They change live products, so they must know them as they are."""

from collections.abc import Mapping, Sequence

from goeswith.data import Catalogue, InputError, Listing
from goeswith.export.outgoing import Outgoing


def listings_of(catalogue: Catalogue, platform: str, column: str) -> dict[str, Listing]:
    known = {i: one for i, one in catalogue.listings.items() if one.platform == platform.lower()}
    if not known:
        raise InputError(
            "This file changes existing products, so it must know them as they are now: give "
            f"your {platform} products export as the products file, or publish instead."
        )
    if any(listing.linked is None for listing in known.values()):
        raise InputError(
            f"The products file has no {column} column, so this file could wipe out the present "
            "links: export your products with that column, or publish instead."
        )
    return known


def listed_links(
    outgoing: Outgoing, known: Mapping[str, Listing]
) -> list[tuple[Listing, list[Listing]]]:
    return [
        (known[item], [known[other] for other in others if other in known])
        for item, others in outgoing.links.items()
        if item in known
    ]


def require_changes(rows: Sequence[object], notes: Sequence[str]) -> None:
    if not rows:
        raise InputError(" ".join(["There is no link to add to any product.", *notes]))
