"""What a shopper calls the products that may fill a slot."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from goeswith.data import Slot
from goeswith.signals.types.product_types import ProductTypes
from goeswith.signals.types.table import LABEL_PARTS, OR, either
from goeswith.text import parse_title
from goeswith.text.lexicon import is_english
from goeswith.text.mentions import Mention
from goeswith.text.names import label_name, leading_words
from goeswith.text.spelling import as_heading
from goeswith.text.words import (
    AUDIENCES,
    CONTENTS,
    DESCRIBING,
    PLURAL_ONLY,
    UNCOUNTED,
    plural,
    singular,
)

OPTIONS_READ = 12  # a slot has its best-sellers first
_KEPT_PLURAL = PLURAL_ONLY | AUDIENCES
_PACK = re.compile(r"\d ?(pk|pack|ct)\b")
_COUNT = re.compile(rf"\b(pack|set|box) of \d|^\d+ |{_PACK.pattern}")
_SIZE = re.compile(rf"\b{CONTENTS.pattern}")


class SlotWords(NamedTuple):
    """In lower case."""

    one: str  # "jumbo bag"
    many: str  # the same as `one` where it is not counted
    open: bool  # whether the shopper has a choice
    units: int  # that the shopper gets
    food: bool
    counted: bool  # whether a number can stand before `many`: not "2 bunting" or "2 chips"
    heading: bool  # whether the words name a section, and not what is in it: "pain relief"
    examples: bool  # whether the words list only some of the options


def label_for(items: Sequence[int], types: ProductTypes) -> str:
    """The narrowest label that holds these products. Empty if they have no type."""
    mentions = [types.mention(item) for item in items]
    own, groups = ([m.product.type for m in mentions], {m.product.group for m in mentions})
    shortest, titled = min(own, key=len), all(mention.product.title for mention in mentions)
    if titled and len(names := {m.name for m in mentions}) == 1 and len(set(own)) == 1:
        name = names.pop()  # one product in several sizes
        if name.endswith(f" {shortest.lower()}") and not mentions[0].product.stated:
            return as_heading(name)
    # "Paper Bunting" is bunting.
    if all(f" {label}".endswith(f" {shortest}") for label in own) and OR not in "".join(own):
        if not titled:
            return _readable(shortest, mentions[own.index(shortest)].type_name)
        return _in_full(shortest, mentions) or _as_titled(shortest, mentions)
    group = groups.pop() if len(groups) == 1 else ""
    ends = {singular(label.lower().rpartition(" ")[2]) for label in own}
    stated = titled and all(mention.product.stated for mention in mentions)
    # The shop's front and rear lights are lights, though the noun list has them under lamps.
    if group and stated and len(ends) == 1 and (end := ends.pop()) not in group.lower():
        return as_heading(end)
    if group and OR not in group:
        return (
            _as_titled(group, mentions) if titled else _readable(group, _as_typed(group, mentions))
        )
    return either(filter(None, map(_own_part, mentions[:OPTIONS_READ])))


def _own_part(mention: Mention) -> str:
    """Of a type such as "Scone / Teacake", the part that this product is, or else its name."""
    parts, said = mention.product.type.split(OR), " ".join(mention.parsed.words)
    fitting = (part for part in parts if not parts[1:] or singular(part.lower()) in said)
    return next(fitting, as_heading(mention.name))


def _in_full(label: str, mentions: Sequence[Mention]) -> str:
    """With the thing that all the titles put before it: "t-light holder", "shower curtain"."""
    noun, *others = {mention.noun for mention in mentions}
    if not others and noun.endswith(f"-{label.lower()}"):
        return as_heading(noun)
    if " " in label or any(m.product.stated or not m.product.english or m.food for m in mentions):
        return ""
    each = (pairwise(mention.parsed.words) for mention in mentions)
    before = [{a for a, b in pairs if singular(b) == label.lower()} for pairs in each]
    things = sorted(word for word in set.intersection(*before) - DESCRIBING if is_english(word))
    return f"{as_heading(things[0])} {label}" if things else ""


def _as_titled(label: str, mentions: Sequence[Mention]) -> str:
    """A general noun from the list gives way to the titles' own: mugs and teacups are no "Cup"."""
    word, mentions = singular(label.lower().rpartition(" ")[2]), mentions[:OPTIONS_READ]
    heads = Counter(word if word in m.meaning.noun.split() else m.meaning.head for m in mentions)
    read = all(m.parsed.listed and not m.product.stated and m.product.english for m in mentions)
    if not read or next(iter(heads)) == word or 2 * heads[word] >= len(mentions):
        return label
    if len(own := {m.meaning.noun for m in mentions} - {""}) == 1:
        return as_heading(own.pop())
    if len(heads) == 1 or all(m.parsed.edible for m in mentions):
        return label
    return either(as_heading(head) for head, _ in heads.most_common() if head)


def _as_typed(group: str, mentions: Sequence[Mention]) -> str:
    """A group's name, in the plural if its types have it so."""
    name = label_name(group)
    many = name and any(m.type_name.endswith(plural(name.split()[-1])) for m in mentions[:3])
    return plural(name) if many else name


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
        said = first.name if first.name.count(" ") < 3 and first.name else first.usual
        said = said or leading_words(first.product.title, 3)
    else:
        label = slot.label or label_for(slot.items, types)
        if not first.product.title and label in (
            types.label(slot.items[0]),
            types.group_label(slot.items[0]),
        ):
            label = label_for(slot.items, types)
        said = _without_aside(label.lower(), english)
        if english and OR not in said and _come_in_packs(slot.items[:OPTIONS_READ], types):
            said = f"{one_of(said)} pack"
    parts = [*filter(str.strip, said.split(OR))] or ["product"]
    # Without titles, nothing shows that one product is one of the things: a box of eggs is not.
    counted = english and bool(first.product.title) and all(_is_counted(p, first) for p in parts)
    # One portion of wings is no wing, and two tins of plasters are not two plasters.
    several = english and all(_holds_several(types.mention(i), parts) for i in slot.items[:4])
    counted &= not several
    parts = list(map(plural, parts)) if several else parts
    return SlotWords(
        one=OR.join(map(one_of, parts) if english and slot.items[1:] and not several else parts),
        many=OR.join(map(plural, parts) if counted else parts),
        open=len(slot.items) > slot.pick,
        units=slot.pick * slot.quantity,
        food=all(types.mention(item).food for item in slot.items[:3]),
        counted=counted,
        heading=bool(slot.items[1:]) and first.heading and said == first.product.type.lower(),
        examples=len(parts) == LABEL_PARTS
        and any(_lacks(types.mention(i), parts) for i in slot.items),
    )


def _holds_several(mention: Mention, label: list[str]) -> bool:
    last = label[0].rpartition(" ")[2]
    return not label[1:] and plural(last) != singular(last) and plural(last) in mention.tokens


def _come_in_packs(items: Sequence[int], types: ProductTypes) -> bool:
    """Whether most hold several, so that "any 3 napkins" would be untrue."""
    mentions = list(map(types.mention, items))
    packs = (m.parsed.many and _COUNT.search(m.product.title.lower()) for m in mentions)
    return 3 * sum(map(bool, packs)) > 2 * len(mentions)


def _without_aside(label: str, english: bool) -> str:
    """But for what tells it from a like type: "premium pizza", "cola multipacks", "cola (2 l)"."""
    name, _, aside = label.rstrip(")").partition(" (")
    if english and _PACK.search(aside):
        return f"{one_of(name)} multipacks"
    if size := _SIZE.search(aside):
        return f"{name} ({size[0]})"
    return f"{aside} {name}" if english and aside in DESCRIBING else name


def _lacks(mention: Mention, parts: list[str]) -> bool:
    return not any(
        part in f"{mention.product.title} {mention.product.type}".lower() for part in parts
    )


def _is_counted(phrase: str, of: Mention) -> bool:
    """An unknown word has a plural only if it is in one already, or is a dish."""
    title, last = parse_title(phrase), phrase.split()[-1]
    is_flesh = title.sort in ("meat", "fish") and not title.listed
    known = singular(last) != last or is_english(phrase) or last == "pack"
    known |= of.food and not of.product.stated
    return known and not (is_flesh or last in UNCOUNTED or not last.isalpha())


def one_of(phrase: str) -> str:
    start, space, last = phrase.rpartition(" ")
    return phrase if last in _KEPT_PLURAL else start + space + singular(last)
