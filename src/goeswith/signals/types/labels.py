"""What a shopper calls the products that may fill a slot."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from goeswith.data import Slot
from goeswith.signals.types.product_types import ProductTypes
from goeswith.signals.types.table import OR, either
from goeswith.text import parse_title
from goeswith.text.names import label_name
from goeswith.text.spelling import as_heading
from goeswith.text.words import PLURAL_ONLY, UNCOUNTED, plural, singular


class SlotWords(NamedTuple):
    """In lower case."""

    one: str  # "jumbo bag"
    many: str
    open: bool  # whether the shopper has a choice
    units: int  # that the shopper gets
    food: bool


def label_for(items: Sequence[int], types: ProductTypes) -> str:
    """The narrowest label that holds these products. Empty if they have no type."""
    mentions = [types.mention(item) for item in items]
    own, groups = ([m.product.type for m in mentions], {m.product.group for m in mentions})
    shortest, titled = min(own, key=len), all(mention.product.title for mention in mentions)
    # "Paper Bunting" is bunting.
    if all(f" {label}".endswith(f" {shortest}") for label in own) and OR not in shortest:
        if not titled:
            return _readable(shortest, mentions[own.index(shortest)].type_name)
        noun, *others = {mention.noun for mention in mentions}
        fuller = not others and noun.endswith(f"-{shortest.lower()}")  # "t-light holder"
        return as_heading(noun) if fuller else shortest
    group = groups.pop() if len(groups) == 1 else ""
    if group and OR not in group:
        return group if titled else _readable(group, label_name(group))
    parts = [part for label in own for part in label.rstrip("…").split(OR) if part]
    said = " ".join(word for mention in mentions for word in mention.parsed.words)
    return either([part for part in parts if singular(part.lower()) in said] or parts)


def _readable(label: str, name: str) -> str:
    """A till's label, with its noun first: "Soft Drinks (2 Liter Btl)"."""
    said = {re.sub("[aeiou]|s$", "", word) for word in name.split()}
    words = re.split(r"[\s():]+|(?<=[A-Za-z])/", label)
    rest = [
        word for word in words if re.sub("[aeiou]|s$", "", word.lower()) not in {*said, "", "-"}
    ]
    if name and len(words) <= 3 and label.lower().endswith(f" {name}") and "(" not in label:
        return label
    if not name or not rest:
        return as_heading(name) or label
    return f"{as_heading(name)} ({' '.join(rest)})"


def words_for(slot: Slot[int], types: ProductTypes) -> SlotWords:
    first, english = types.mention(slot.items[0]), types.language.english
    if len(slot.items) == 1:
        one = first.name if first.name.count(" ") < 3 and first.name else first.usual
    else:
        label = slot.label or label_for(slot.items, types)
        if not first.product.title and label in (first.product.type, first.product.group):
            label = label_for(slot.items, types)
        one, _, aside = label.lower().rstrip(")").partition(" (")
        # "Pizza (Premium)"
        if english and re.fullmatch("[a-z]*[aeiouy][a-z]*[^s]", aside) and " " not in one:
            one = f"{aside} {one}"
    one = one or "product"
    food = all(types.mention(item).food for item in slot.items[:3])
    many = (
        OR.join(map(_plural, filter(str.strip, one.split(OR))))
        if english and not one.endswith("…")
        else one
    )
    if english and len(slot.items) > 1:
        one = OR.join(map(_singular, one.split(OR)))
    return SlotWords(one, many, len(slot.items) > slot.pick, slot.pick * slot.quantity, food)


def _plural(phrase: str) -> str:
    title = parse_title(phrase)
    is_flesh = title.sort in ("meat", "fish") and not title.listed
    return f"{phrase} items" if is_flesh or phrase.split()[-1] in UNCOUNTED else plural(phrase)


def _singular(phrase: str) -> str:
    start, space, last = phrase.rpartition(" ")
    return phrase if last in PLURAL_ONLY else start + space + singular(last)
