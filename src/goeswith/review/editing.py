"""Changing a bundle."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from typing import Any, TypedDict, get_args

from goeswith.bundler import Bundler
from goeswith.bundler.arguments import known_slots
from goeswith.bundler.describing import names_of, unused_name
from goeswith.data import InputError, Slot, as_slots
from goeswith.policy import ConflictError, Decision, DecisionLog, Entry, Status, agreed
from goeswith.policy.layouts import contents, restored, stored
from goeswith.pricing import Terms
from goeswith.review.slots import changed_slots, checked
from goeswith.review.transaction import changing
from goeswith.review.typed import amount, line

MOST_PERCENT = 90
MAX_TEXT = {"name": 120, "intent": 200}
NAMES_TRIED = 12


class Edit(TypedDict, total=False):
    """Only what is given changes. None takes back the owner's own name, intent or price."""

    status: Status
    name: str | None
    intent: str | None
    price: float | str | None
    items: Sequence[str]
    add: Sequence[str]
    remove: Sequence[str]
    slots: Sequence[Mapping[str, Any]]  # each with "items", and perhaps "label", "pick", "quantity"
    slot: int  # the one that `add` and the next three fields are for, from 0
    label: str
    pick: int
    quantity: int


def edit(run: Bundler, ids: Sequence[str], change: Edit, seen: int | None = None) -> None:
    """Change all of these bundles, or none.

    `seen` is the revision that the person was looking at. If someone has since given one of the
    same fields another value, `ConflictError` is raised.
    """
    with changing(run) as (model, log):
        kept = {contents(e.slots): e for e in model.listing.entries() if e.kept}
        for id_ in dict.fromkeys(ids):
            entry = model.listing[id_]
            values = _values(model, entry, change)
            if seen is not None:
                _refuse_conflict(model.policy.decisions.bundles.get(id_), seen, values, change)
            if values.get("status", entry.status) != "rejected":
                slots = restored(values.get("slots") or values.get("products", ())) or entry.slots
                twin = kept.setdefault(contents(slots), entry)
                if twin.id != id_ and (not entry.kept or "products" in values):
                    raise ConflictError(f"“{twin.name}” has just these products already.")
            _record(log, entry, values)


def create(run: Bundler, bundle: Sequence[str] | Sequence[Slot[str]], change: Edit) -> str:
    """Make these products, or slots, a bundle of the owner's own, and return its id.

    One that is only proposed becomes theirs. What they have decided on one is never overwritten.
    """
    with changing(run) as (model, log):
        entry = model.listing.entry_for(checked(model, as_slots(bundle)))
        values = _values(model, entry, change)
        if entry.status == "rejected" and "status" not in values:
            raise ConflictError(f"You rejected “{entry.name}”, which has just these products.")
        now: dict[str, Any] = {"name": entry.name, "intent": entry.intent}
        now |= {"price": entry.price.suggested} if entry.price else {}
        if entry.kept and any(values.get(name, value) != value for name, value in now.items()):
            raise ConflictError(f"“{entry.name}” has just these products already: edit that one.")
        if not entry.kept:
            values |= _products(entry)
            name = free_name(model, entry, values.get("name") or entry.name)
            values["suggested"] = _suggested(entry, name=name)
            values |= {"name": name} if values.get("name") else {}
        _record(log, entry, values)
    return entry.id


def free_name(model: Bundler, entry: Entry, wanted: str) -> str:
    """The wanted name or, if another bundle has it, the best one that none has."""
    others = (e for e in model.listing.entries("proposed", "approved") if e.id != entry.id)
    used = {other.name.casefold() for other in others}
    names = partial(names_for, model, entry)
    return unused_name(wanted, names, used, entry.items)[: MAX_TEXT["name"]]


def names_for(model: Bundler, entry: Entry, n: int) -> list[str]:
    (slots,) = known_slots([entry.slots], model.shop.catalogue.ids)
    return names_of(slots, entry.intent, model.signals, model.namer, n) if slots else []


def _record(log: DecisionLog, entry: Entry, values: dict[str, Any]) -> None:
    if values:
        # The first record holds enough to show the bundle even after its products have gone.
        opening = {"first": stored(entry.slots), "suggested": _suggested(entry)}
        undecided = entry.status == "proposed" and not entry.kept
        log.record(entry.id, opening | values if undecided else values)


def _values(model: Bundler, entry: Entry, change: Edit) -> dict[str, Any]:
    """What to record for a change."""
    given: dict[str, Any] = dict(change)
    values = {name: given[name] for name in ("status",) if name in given}
    for name in MAX_TEXT.keys() & given.keys():
        values[name] = None if given[name] is None else line(name, given[name], MAX_TEXT[name])
    values |= {"price": _price(given["price"])} if "price" in given else {}
    if values.get("status", "proposed") not in get_args(Status):
        raise InputError(f"The status must be {' or '.join(get_args(Status))}.")
    slots = changed_slots(model, entry, change)
    edited = model.listing.described(slots) if slots else None
    if edited:
        name, intent = entry.name, entry.intent
        if entry.status != "approved":  # an approved one may be on sale under its name
            name, intent = (
                free_name(model, replace(edited, id=entry.id), edited.name),
                edited.intent,
            )
        suggested = _suggested(edited, name=name, intent=intent, idea=True)
        values = _products(edited) | {"suggested": suggested} | values
    approving = values.get("status") == "approved" != entry.status
    # An own price stays when products change, and is marked. Fewer options move no price.
    repriced = edited and not entry.own_price and not _only_narrowed(entry, edited)
    if approving or repriced or "price" in values:
        decision = model.policy.decisions.bundles.get(entry.id, Decision())
        own, now = (decision.values | values).get("price"), edited or model.policy.entry(entry)
        values["agreed"] = agreed(now, _terms(own, entry, now))
    return values


def _only_narrowed(before: Entry, after: Entry) -> bool:
    pairs = zip(before.slots, after.slots, strict=False)
    return len(before.slots) == len(after.slots) and all(
        (a.pick, a.quantity) == (b.pick, b.quantity) and set(b.items) <= set(a.items)
        for a, b in pairs
    )


def _refuse_conflict(
    decision: Decision | None, seen: int, values: dict[str, Any], change: Edit
) -> None:
    # Adding and removing apply to whatever the bundle holds by now, so they can't conflict.
    given = {"products" if name == "items" else name for name in change}
    for name in values.keys() & (given | ({"slots"} if "slot" in change else set())):
        if (
            decision
            and decision.revisions.get(name, 0) > seen
            and decision.values[name] != values[name]
        ):
            raise ConflictError(f"Someone else has just changed this bundle's {name}.")


def _suggested(entry: Entry, **replaced: Any) -> dict[str, Any]:
    suggested = {name: getattr(entry, name) for name in ("name", "intent", "kind", "idea")}
    return suggested | _products(entry) | replaced


def _products(entry: Entry) -> dict[str, Any]:
    titles = {item: product.title for item, product in entry.product_of.items()}
    return {"products": titles, "slots": stored(entry.layout)}


def _price(given: float | str | None) -> float | str | None:
    """An amount, or a percentage off such as "15%"."""
    if given is None:
        return None
    price = amount(given) if isinstance(given, str) else round(given, 2)
    if isinstance(given, str) and "%" in given:
        if not 0 < price <= MOST_PERCENT:
            raise InputError(f"A percentage off is above 0 and at most {MOST_PERCENT}.")
        return f"{price:g}%"
    if not 0.01 <= price < inf:
        raise InputError("The price must be 0.01 or more.")
    return price


def _terms(own: float | str | None, entry: Entry, suggested: Entry) -> Terms | None:
    """The owner's figure. One price goes with the surcharges that they were shown."""
    if isinstance(own, str):
        if not suggested.price:
            raise InputError("A percentage needs the products' prices: give one price instead.")
        return Terms(percent=float(own[:-1]))
    price = entry.price if entry.options == suggested.options else suggested.price
    if own and price and own == price.base:
        return price.terms
    return Terms(base=own, surcharges=price.surcharges if price else {}) if own else None
