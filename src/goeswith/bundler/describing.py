"""From a set of products, or from slots, to a named, explained `Bundle`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain

import numpy as np

from goeswith.bundler.tasks import Tasks
from goeswith.data import (
    Bundle,
    Evidence,
    Indices,
    Slot,
    as_slots,
    bundle_id,
    deal_id,
    is_plain,
    options_in,
    shape_of,
)
from goeswith.discovery import kind_of_items
from goeswith.explanation import explain_deal
from goeswith.naming import IntentWriter, Namer, deal_names
from goeswith.signals import Signals

NAMES_TRIED, NAMES_COMPARED = 30, 4


def describe_all(
    sets: Sequence[Indices | Sequence[Slot[int]]],
    tasks: Tasks,
    namer: Namer,
    taken: Iterable[str] = (),
) -> list[Bundle]:
    """Describe each set, under a name that is not taken and that no other of them has."""
    used = {name.casefold() for name in taken}
    written = _written_intents(sets, tasks.signals, namer)
    bundles = []
    for given, evidence in zip(sets, tasks.ledger.evidence_for_all(sets), strict=True):
        bundles.append(_describe(as_slots(given), evidence, tasks, namer, used, written))
        used.add(bundles[-1].name.casefold())
    return bundles


def names_of(
    slots: Sequence[Slot[int]], intent: str, signals: Signals, namer: Namer, n: int
) -> list[str]:
    """From one to n names, best first, for a bundle of any shape."""
    if is_plain(slots):
        return namer.names(np.array(options_in(slots)), intent, n)
    return deal_names(slots, signals, n)


def _written_intents(
    sets: Sequence[Indices | Sequence[Slot[int]]], signals: Signals, namer: Namer
) -> dict[tuple[int, ...], str]:
    """A language model's intents for the fixed sets, unless the shop has labels of its own."""
    if not isinstance(namer, IntentWriter):
        return {}
    fixed = [options_in(slots) for slots in map(as_slots, sets) if shape_of(slots) == "fixed"]
    intents = dict(zip(fixed, namer.intents([np.array(items) for items in fixed]), strict=True))
    return {} if any(bundle.intent for bundle in signals.shop.bundles) else intents


def _describe(
    slots: Sequence[Slot[int]],
    evidence: Evidence,
    tasks: Tasks,
    namer: Namer,
    used: set[str],
    written: Mapping[tuple[int, ...], str],
) -> Bundle:
    signals, texts = tasks.signals, tasks.signals.shop.catalogue.ids.texts
    layout = () if is_plain(slots) else tuple(slot.converted(texts) for slot in slots)
    if fixed := shape_of(slots) == "fixed":
        items = np.array(options_in(slots))
        explanation = tasks.explainer.explain(items)
    else:
        items = tasks.ledger.best_filling(slots)
        explanation = explain_deal(slots, evidence, signals)
    ids, names = texts(items), partial(names_of, slots, explanation.intent, signals, namer)
    return Bundle(
        id=bundle_id(ids) if fixed else deal_id(layout),
        items=ids,
        name=unused_name(names(1)[0], names, used, ids),
        intent=written.get(options_in(slots)) or explanation.intent,
        kind=kind_of_items(items, signals.types) if slots[1:] else "collection",
        evidence=evidence,
        reason=explanation.reason,
        layout=layout,
    )


def unused_name(
    best: str, names: Callable[[int], list[str]], used: set[str], ids: Sequence[str]
) -> str:
    """`best`, or else the first of the other `names` that is not among the case-folded `used`."""
    if best.casefold() not in used:
        return best
    unused = [name for name in names(NAMES_TRIED) if name.casefold() not in used]
    # "Tent & Pegs" is hard to tell from "Tent & Pegs Set", so one with a word more goes first.
    said = set(best.split())
    telling = (name for name in unused[:NAMES_COMPARED] if said < set(name.split()))
    # Where words run out, only the products' ids tell two bundles apart.
    return next(chain(telling, unused), f"{best} ({', '.join(ids)})")
