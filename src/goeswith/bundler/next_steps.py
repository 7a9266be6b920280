"""Telling a cart that is one product short of a bundle what to add, and what that saves."""

from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass, replace

from goeswith.completion import Suggestion
from goeswith.data import Slot, filling
from goeswith.policy import Entry, Policy
from goeswith.ranking import Recommendation
from goeswith.signals.types.labels import one_of
from goeswith.web.money import money

OPTIONS_SUGGESTED = 3


@dataclass(frozen=True)
class NextStep:
    bundle: Entry  # its `items` and price are those of the cart with the first of `add`
    add: tuple[str, ...]  # any one of these products completes it
    saving: float | None
    reason: str


def next_steps(cart: Collection[str], entries: Iterable[Entry], policy: Policy) -> list[NextStep]:
    """The largest saving first."""
    steps = []
    for entry in entries:
        lacking = [slot for slot in entry.slots for _ in range(slot.lacking(cart))]
        if len(lacking) == 1:
            add = tuple(i for i in lacking[0].items if i not in cart and i not in entry.causes)
            steps.append(_step(entry, lacking[0], add, cart, policy))
    return sorted(steps, key=lambda step: -(step.saving or 0))


def with_steps(
    found: Sequence[Suggestion],
    cart: Collection[str],
    steps: Iterable[NextStep],
    allowed: Container[str],
    policy: Policy,
) -> list[Suggestion]:
    """The suggestions, after those products that would complete a bundle."""
    places = {one.item: place for place, one in enumerate(found)}
    leading: dict[str, Suggestion] = {}
    for step in steps:
        options = (item for item in step.add if item in allowed and item not in leading)
        for item in sorted(options, key=lambda i: places.get(i, len(found)))[:OPTIONS_SUGGESTED]:
            whole = policy.filled(step.bundle, filling(step.bundle.slots, {*cart, item}))
            reason = f"Completes “{whole.name}”{_saving(whole, policy, ', which saves')}."
            leading[item] = Suggestion(item, found[0].score if found else 1, reason, reason)
    return [*leading.values(), *(one for one in found if one.item not in leading)]


def ranked_first(
    found: Sequence[Recommendation], steps: Iterable[NextStep]
) -> list[Recommendation]:
    score = found[0].score if found else 1
    leading = {s.bundle.id: Recommendation(s.bundle, score, s.reason, s.reason) for s in steps}
    return [*leading.values(), *(one for one in found if one.bundle.id not in leading)]


def _step(
    entry: Entry, slot: Slot[str], add: tuple[str, ...], cart: Collection[str], policy: Policy
) -> NextStep:
    whole = policy.shown(policy.filled(entry, filling(entry.slots, {*cart, add[0]})))
    wanted = entry.words_for(replace(slot, items=add, label=one_of(slot.label), pick=1))
    if slot.pick > 1 and len(add) > 1:
        wanted = wanted.replace("any", "any other", 1)
    reason = f"Add {wanted} to get “{entry.name}”{_saving(whole, policy, ' and save')}."
    return NextStep(whole, add, whole.price.saving if whole.price else None, reason)


def _saving(entry: Entry, policy: Policy, lead: str) -> str:
    saving = entry.price.saving if entry.price else None
    return f"{lead} {money(saving, policy.catalogue.currency)}" if saving and saving > 0 else ""
