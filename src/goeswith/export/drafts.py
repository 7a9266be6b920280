"""What a bundle needs to become a new product on any platform."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from hashlib import blake2b
from html import escape, unescape
from typing import Self

from goeswith.data import Catalogue, InputError
from goeswith.export.offers import Offer, Option, UnfitError
from goeswith.export.outgoing import Outgoing
from goeswith.policy import Entry
from goeswith.web.sheets import csv_text

TAG = "bundle"
# WordPress runs [shortcodes], and its importer reads \n as a line break.
_INERT = str.maketrans({"[": "&#91;", "\\": "&#92;"})
_FIRST_SENTENCE = re.compile(r".{20,200}?[.!?。](?=\s|$)")


@dataclass(frozen=True)
class Mark:
    """Kept on each product that goeswith makes, to know it again.

    The words are sent anew only when ours have changed, so the owner's edits in the shop last.
    """

    sku: str
    name: str = ""  # digests of the words last sent
    description: str = ""

    @classmethod
    def of(cls, sku: str, name: str, description: str) -> Self:
        return cls(sku, digest(name), digest(description))

    @classmethod
    def read(cls, saved: object) -> Self | None:
        try:
            return cls(**{name: str(value) for name, value in json.loads(str(saved)).items()})
        except (ValueError, TypeError, AttributeError):
            return None

    def __str__(self) -> str:
        return json.dumps(asdict(self))


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()


def file_of_drafts(
    outgoing: Outgoing, row: Callable[[Entry], tuple[Mapping[str, object], tuple[str, ...]]]
) -> tuple[bytes, list[str]]:
    """A CSV row for each bundle that fits and that the shop does not have yet, and notes."""
    catalogue, rows, notes = outgoing.catalogue, [], []
    listings = catalogue.listings.values()
    variants = (variant for group in catalogue.variants.values() for variant in group)
    taken = {sku.upper() for sku in (*catalogue.ids, *variants, *(one.sku for one in listings))}
    # A handle ends in the same code as the SKU.
    taken |= {f"BUNDLE-{one.handle.rpartition('-')[2].upper()}" for one in listings}
    for entry in outgoing.sellable:
        skus = outgoing.skus(entry)
        if sku := next(filter(taken.__contains__, skus), None):
            notes.append(f"{entry.name!r} is left out: there is already a product {sku}.")
            continue
        try:
            made, remarks = row(entry)
        except UnfitError as error:
            notes.append(error.about(entry))
        else:
            rows.append(made)
            notes += remarks
    if not rows:
        raise InputError(" ".join(["No approved bundle can go in this file.", *notes]))
    return csv_text(list(rows[0]), [list(row.values()) for row in rows]).encode(), notes


def description(offer: Offer, catalogue: Catalogue, choosable: bool = True) -> str:
    """HTML for shoppers. It has no sum of money, which would go stale, and no sales figure."""
    entry, lines = offer.entry, []
    for slot in offer.slots:
        if len(slot.items) == slot.pick:
            units = f"{slot.quantity} × " * (slot.quantity > 1)
            lines += [_line(one, units, catalogue, choosable) for one in slot.items]
            continue
        many = f"{slot.pick} different ones" if slot.pick > 1 else "one"
        each = f", {slot.quantity} of each" * (slot.quantity > 1)
        titles = _text(", ".join(option.title for option in slot.items))
        lines.append(f"<strong>{_text(slot.label)}</strong>: choose {many}{each} from {titles}.")
    intent = _text(entry.intent[:1].upper() + entry.intent[1:].rstrip("."))
    if offer.percent:
        saving = f"You save {offer.percent:g}% on whatever you choose."
    else:
        always = entry.shape == "fixed" or (entry.price and (entry.price.least_saving or 0) > 0)
        saving = "Cheaper together than one by one." * bool(always and offer.prices(offer.usual)[1])
    opening = " ".join(filter(None, [intent and f"{intent}.", saving]))
    heading = "In this set" if entry.shape == "fixed" else "Make it your own"
    items = "".join(f"<li>{line}</li>" for line in lines)
    return f"<p>{opening}</p>" * bool(opening) + f"<p>{heading}:</p><ul>{items}</ul>"


def varying(option: Option) -> list[int]:
    """The places of the values, such as size, in which its variants differ."""
    places = range(len(option.product.options))
    return [at for at in places if len({v.values[at : at + 1] for v in option.variants}) > 1]


def _line(option: Option, units: str, catalogue: Catalogue, choosable: bool) -> str:
    known = option.item in catalogue.ids
    about = catalogue.descriptions[catalogue.ids.numbers([option.item])[0]] if known else ""
    names = [option.product.options[at].lower() for at in varying(option) if choosable]
    line = f"<strong>{units}{_text(option.title)}</strong>"
    if names:
        line += f", in your choice of {_text(' and '.join(names))}"
    elif len(option.variants) == 1 and not option.whole:
        values = " / ".join(value for value in option.variants[0].values if value)
        line += f" ({_text(values)})" * (values not in option.title)
    sentence = _FIRST_SENTENCE.match(about)
    return f"{line}. {_text(sentence[0])}" if sentence else line


def _text(words: str) -> str:
    return escape(unescape(words), quote=False).translate(_INERT)
