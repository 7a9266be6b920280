"""Names for deals, in which the shopper chooses what fills a slot."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from goeswith.data import Slot, options_in
from goeswith.naming.checks import LONGEST_NAME
from goeswith.signals import Signals
from goeswith.signals.types.labels import SlotWords, words_for
from goeswith.signals.types.table import OR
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
    for alternatives in (3, 2, 1):
        cut = [
            s._replace(one=_cut(s.one, alternatives), many=_cut(s.many, alternatives))
            for s in slots
        ]
        yield from _english(cut, lead) if alike.english else _without_a_frame(cut)
    if alike.english:
        heads = [
            s._replace(one=s.one.rpartition(" ")[2], many=s.many.rpartition(" ")[2]) for s in slots
        ]
        if len({slot.one for slot in heads}) == len(slots):
            yield from _english(heads, "")


def _english(slots: list[SlotWords], lead: str) -> Iterator[str]:
    if len(slots) == 1:
        count, things = slots[0].units, slots[0].many
        if slots[0].open and things == f"{slots[0].one} items":  # it has no plural
            yield f"{lead} {slots[0].one}: pick any {count}".strip()
        for start in dict.fromkeys((f"{lead} {things}".strip(), things)):
            yield f"{'any ' * slots[0].open}{count} {start}"
            yield from (f"{start}: pick {count}", f"mix & match {count} {start}")
            yield f"{count} {start} of your choice"
        return
    parts = [f"{slot.units} {slot.many}" if slot.units > 1 else slot.one for slot in slots]
    things = listing(parts, "+" if any("&" in part for part in parts) else "&")
    for start in dict.fromkeys((f"{lead} {things}".strip(), things)):
        yield from (f"{start} {ending}" for ending in ("deal", "combo", "bundle"))
    yield from (f"any {' + '.join(parts)}",) if all(slot.open for slot in slots) else ()
    yield from (things, " + ".join(parts))


def _without_a_frame(slots: list[SlotWords]) -> Iterator[str]:
    parts = [f"{slot.units} × {slot.one}" if slot.units > 1 else slot.one for slot in slots]
    yield from (" + ".join(order) for order in permutations(parts[:4]) if not parts[4:])
    yield " + ".join(parts)
    yield from (f"{slots[0].one} × {slots[0].units}",) if len(slots) == 1 else ()


def _cut(label: str, alternatives: int) -> str:
    parts = label.rstrip("…").split(OR)
    return label if len(parts) <= alternatives else OR.join(parts[:alternatives]) + "…"
