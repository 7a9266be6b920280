"""Names for deals, in which the shopper chooses what fills a slot."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from goeswith.data import Slot, options_in
from goeswith.naming.candidates import without_repeats
from goeswith.naming.checks import LONGEST_NAME
from goeswith.signals import Signals
from goeswith.signals.types.labels import SlotWords, words_for
from goeswith.signals.types.table import OR
from goeswith.text.heads import tells
from goeswith.text.lexicon import is_english
from goeswith.text.likeness import Likeness
from goeswith.text.spelling import listing

OPTIONS_COMPARED = 30


def deal_names(slots: Sequence[Slot[int]], signals: Signals, n: int) -> list[str]:
    """From one to n names, best first: "Curry, Rice & Naan Deal", "Any 3 Jumbo Bags"."""
    options = options_in(slots)
    alike = signals.types.compare(np.array(options[:OPTIONS_COMPARED]))
    lead = alike.range if len(options) <= OPTIONS_COMPARED else ""
    words = [words_for(slot, signals.types) for slot in slots]
    names = list(dict.fromkeys(map(alike.speller.heading, _candidates(words, alike, lead))))
    return ([name for name in names if len(name) <= LONGEST_NAME] or [min(names, key=len)])[:n]


def _candidates(slots: list[SlotWords], alike: Likeness, lead: str) -> Iterator[str]:
    if any(word in slot.one.split() for slot in slots for word in lead.split()):
        lead = ""
    for most in (3, 2):  # one alone would pass for the only choice
        cut = [_with_alternatives(slot, most, alike.english) for slot in slots]
        yield from _english(cut, lead) if alike.english else _without_a_frame(cut)
    cut = [_with_alternatives(_shortened(slot, alike.english), 2, alike.english) for slot in slots]
    yield from _english(cut, "") if alike.english else _without_a_frame(cut)
    if alike.english:
        heads = [
            s._replace(one=s.one.rpartition(" ")[2], many=s.many.rpartition(" ")[2]) for s in slots
        ]
        nouns = all(is_english(s.one) for s in heads) and not any(OR in s.one for s in slots)
        if nouns and len({slot.one for slot in heads}) == len(slots):
            yield from _english(heads, "")


def _english(slots: list[SlotWords], lead: str) -> Iterator[str]:
    if len(slots) == 1:
        count, things = slots[0].units, slots[0].many
        any_ = "any " * slots[0].open
        for start in dict.fromkeys((f"{lead} {things}".strip(), things)):
            yield f"{any_}{count} {start}" if slots[0].counted else f"{start}: pick {any_}{count}"
            yield from (f"{start}: mix & match {count}", f"{start}: choose {count}")
        return
    parts = [f"{s.units} {'× ' * (not s.counted)}{s.many}" if s.units > 1 else s.one for s in slots]
    if not any(slot.units > 1 or " or " in slot.one for slot in slots):
        once = without_repeats(parts)
        parts = once if len(set(once)) == len(parts) else parts
    things = listing(parts, "+" if any("&" in part or " or " in part for part in parts) else "&")
    for start in dict.fromkeys((f"{lead} {things}".strip(), things)):
        yield from (f"{start} {ending}" for ending in ("deal", "combo", "bundle"))
    yield from (f"any {' + '.join(parts)}",) if all(slot.open for slot in slots) else ()
    yield from (things, " + ".join(parts))


def _without_a_frame(slots: list[SlotWords]) -> Iterator[str]:
    parts = [f"{slot.units} × {slot.one}" if slot.units > 1 else slot.one for slot in slots]
    yield from (" + ".join(order) for order in permutations(parts[:4]) if not parts[4:])
    yield " + ".join(parts)
    yield from (f"{slots[0].one} × {slots[0].units}",) if len(slots) == 1 else ()


def _shortened(slot: SlotWords, english: bool) -> SlotWords:
    """Each of a slot's alternatives by the two words nearest its noun, where they stay apart."""

    def cut(phrase: str) -> str:
        words = phrase.split()
        kept = words[-2:] if english else words[:2]
        return " ".join(kept) if all(map(tells, kept)) else phrase

    one, many = ([*map(cut, words.split(OR))] for words in (slot.one, slot.many))
    apart = one[1:] and len(set(one)) == len(one)
    return slot._replace(one=OR.join(one), many=OR.join(many)) if apart else slot


def _with_alternatives(slot: SlotWords, most: int, english: bool) -> SlotWords:
    """A slot that has no one noun goes by its best-sellers: "scone or teacake"."""
    each = (words.split(OR)[:most] for words in (slot.one, slot.many))
    # After "teacup", "cup" adds nothing.
    lists = (o[:2] if o[2:] and any(a.endswith(o[2]) for a in o[:2]) else o for o in each)
    one, many = (listing(own, "or") if english else OR.join(own) for own in lists)
    return slot._replace(one=one, many=many)
