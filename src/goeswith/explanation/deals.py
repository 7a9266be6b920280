"""Intents and reasons for deals, in which the shopper chooses what fills a slot."""

from collections.abc import Sequence

import numpy as np

from goeswith.data import Evidence, Slot
from goeswith.explanation.occasions import occasion
from goeswith.explanation.protocol import Explanation
from goeswith.explanation.wording import (
    against_chance,
    from_range,
    from_section,
    variety,
    wordless_intent,
)
from goeswith.signals import Signals
from goeswith.signals.types import ProductTypes
from goeswith.signals.types.labels import OPTIONS_READ, SlotWords, label_for, words_for
from goeswith.signals.types.table import OR
from goeswith.text.spelling import Speller, listing
from goeswith.text.uses import shared_use, usual_roles


def explain_deal(slots: Sequence[Slot[int]], evidence: Evidence, signals: Signals) -> Explanation:
    types = signals.types
    speller = Speller(signals.shop.catalogue.titles[slot.items[0]] for slot in slots)
    words = [_in_prose(words_for(slot, types), slot, speller, types) for slot in slots]
    phrases = [_phrase(each, slot.pick) for each, slot in zip(words, slots, strict=True)]
    count = evidence.orders
    held = f"{count:,} orders have" if count > 1 else f"{'One' if count else 'No'} order has"
    # "Scone or teacake and tea" could be read in two ways.
    things = ", together with ".join(phrases) if " or " in "".join(phrases) else listing(phrases)
    both = "both " * (len(slots) == 2 and " or " not in things)
    reason = f"{held} {both}{things}{against_chance(evidence.lift)}."
    return Explanation(_intent(slots, words, types), reason)


def _intent(slots: Sequence[Slot[int]], words: list[SlotWords], types: ProductTypes) -> str:
    parts = [slot.items[:OPTIONS_READ] for slot in slots]
    options, food = [item for part in parts for item in part], all(each.food for each in words)
    sorts = {types.mention(part[0]).meaning.general for part in parts}
    one_sort = len(slots) == 1 or (len(sorts) == 1 and all(sorts))
    use = shared_use([usual_roles(list(map(types.companions.roles, p))) for p in parts], one_sort)
    # Two cheeses may be for a cheese board, or for anything else.
    if use := (None if food and one_sort else use) or occasion(options, types):
        return use.intent
    if not types.language.english:
        meanings = [types.mention(item).meaning for item in options]
        return wordless_intent(meanings, one_sort, food)
    if len(slots) == 1 and words[0].heading:
        return from_section(words[0].many.removesuffix(" products"))
    if len(slots) == 1 and not food and not any(types.mention(i).noun for i in options):
        alike = types.compare(np.array(options))
        named = alike.range or (slots[0].label or label_for(options, types)).lower()
        if named and OR not in named and all(alike.titles):
            return from_range(alike.speller.heading(named))
    if len(slots) == 1:
        return variety(words[0].many, food, words[0].many.endswith("s"))
    first, *others = (each.one for each in words)
    return f"{'enjoying' if food else 'pairing'} {first} with {listing(others)}"


def _in_prose(
    words: SlotWords, slot: Slot[int], speller: Speller, types: ProductTypes
) -> SlotWords:
    """Cased, with `one` as it is said of a single pick: "rice", "jumbo bags", "the Oslo Lamp"."""
    mentions = list(map(types.mention, slot.items[:OPTIONS_READ]))
    # A brand or a work has no noun, and takes neither an article nor a plural.
    nameless = all(m.product.title and not m.noun for m in mentions) and not words.counted
    english, proper = types.language.english, not words.food and (nameless or not slot.items[1:])
    spell = speller.heading if proper or words.heading or not english else speller.prose
    one, many = (
        listing([*spell(label).split(OR), *["the like"] * words.examples], "or")
        for label in (words.one, words.many)
    )
    if words.heading:
        return words._replace(one=f"{many} products", many=f"{many} products", counted=True)
    if proper and english:
        return words._replace(one=f"the {one}" if mentions[0].noun else one, many=many)
    is_dish = words.food and words.counted and not slot.label.endswith("s")
    return words._replace(one=many if words.open and not is_dish else one, many=many)


def _phrase(words: SlotWords, pick: int) -> str:
    if pick > 1:
        return f"{pick} {'different' if words.counted else 'kinds of'} {words.many}"
    return words.one
