"""What a shopper calls the products that may fill a slot."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from goeswith.data import Slot
from goeswith.signals.types.product_types import ProductTypes
from goeswith.signals.types.table import OR, either
from goeswith.text import parse_title
from goeswith.text.names import label_name
from goeswith.text.spelling import as_heading
from goeswith.text.words import PLURAL_ONLY, plural, singular


class SlotWords(NamedTuple):
    """In lower case."""

    one: str  # "jumbo bag"
    many: str
    open: bool  # whether the shopper has a choice
    units: int  # that the shopper gets
    food: bool


def label_for(items: Sequence[int], types: ProductTypes) -> str:
    """Their one type or else their group, without a till's codes. Empty if they have neither."""
    mentions = [types.mention(item) for item in items]
    for labels in ([m.product.type for m in mentions], [m.product.group for m in mentions]):
        if len(set(labels)) == 1 and labels[0] and not labels[0].endswith("…"):
            if all(mention.product.title for mention in mentions):
                # "T-Light Holder", where every title has more of the noun than its type does
                noun, *others = {mention.noun for mention in mentions}
                fuller = not others and noun.endswith(f"-{labels[0].lower()}")
                return as_heading(noun) if fuller else labels[0]
            names = {mention.type_name for mention in mentions}
            return (
                as_heading(names.pop() if len(names) == 1 else label_name(labels[0])) or labels[0]
            )
    parts = (part for m in mentions for part in m.product.type.rstrip("…").split(OR) if part)
    present = {word for mention in mentions for word in mention.parsed.words}
    used = (part for part in Counter(parts) if not present or part.lower().split()[-1] in present)
    return either(used) or mentions[0].product.group


def words_for(slot: Slot[int], types: ProductTypes) -> SlotWords:
    first, english = types.mention(slot.items[0]), types.language.english
    if len(slot.items) == 1:
        one = first.name if first.name.count(" ") < 3 and first.name else first.usual
    else:
        label = slot.label or label_for(slot.items, types)
        is_raw = not first.product.title and label in (first.product.type, first.product.group)
        one = (label_for(slot.items, types) if is_raw else label).lower()
    one = one or "product"
    food = all(types.mention(item).food for item in slot.items[:3])
    many = OR.join(map(_plural, one.split(OR))) if english and not one.endswith("…") else one
    if english and len(slot.items) > 1:
        one = OR.join(map(_singular, one.split(OR)))
    return SlotWords(one, many, len(slot.items) > slot.pick, slot.pick * slot.quantity, food)


def _plural(phrase: str) -> str:
    uncounted = parse_title(phrase).sort in ("meat", "fish") and not parse_title(phrase).listed
    return f"{phrase} products" if uncounted else plural(phrase)


def _singular(phrase: str) -> str:
    start, space, last = phrase.rpartition(" ")
    return phrase if last in PLURAL_ONLY else start + space + singular(last)
