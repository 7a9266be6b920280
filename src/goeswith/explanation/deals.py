"""Intents and reasons for deals, in which the shopper chooses what fills a slot."""

from collections.abc import Sequence

from goeswith.data import Evidence, Slot
from goeswith.explanation.protocol import Explanation
from goeswith.explanation.wording import against_chance
from goeswith.signals import Signals
from goeswith.signals.types.labels import SlotWords, words_for
from goeswith.signals.types.table import OR
from goeswith.text.spelling import Speller, listing
from goeswith.text.uses import shared_use

OPTIONS_READ = 8


def explain_deal(slots: Sequence[Slot[int]], evidence: Evidence, signals: Signals) -> Explanation:
    types = signals.types
    speller = Speller(signals.shop.catalogue.titles[slot.items[0]] for slot in slots)
    spell = speller.prose if types.language.english else speller.heading
    words = [words_for(slot, types) for slot in slots]
    words = [
        each._replace(one=_either(spell(each.one)), many=_either(spell(each.many)))
        for each in words
    ]
    parts = [_phrase(each, slot.pick) for each, slot in zip(words, slots, strict=True)]
    food = all(each.food for each in words)
    options = [item for slot in slots for item in slot.items[:OPTIONS_READ]]
    use = shared_use([types.companions.roles(item) for item in options], len(slots) == 1)
    if len(slots) == 1:
        intent = f"having a choice of {words[0].many}"
    elif use:
        intent = use.intent
    else:
        intent = f"{'having' if food else 'pairing'} {parts[0]} with {listing(parts[1:])}"
    count = evidence.orders
    held = f"{count:,} orders have" if count > 1 else f"{'One' if count else 'No'} order has"
    return Explanation(intent, f"{held} {listing(parts)}{against_chance(evidence.lift)}.")


def _either(label: str) -> str:
    parts = label.rstrip("…").split(OR)
    return listing([*parts, *["the like"] * label.endswith("…")], "or")


def _phrase(words: SlotWords, pick: int) -> str:
    if pick > 1:
        return f"{pick} different {words.many}"
    return f"any {words.one}" if words.open else words.one
