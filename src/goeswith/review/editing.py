"""Changing a bundle."""

import re
from collections.abc import Collection, Sequence
from math import inf
from typing import Any, TypedDict, get_args

from goeswith.bundler import Bundler
from goeswith.data import InputError
from goeswith.policy import ConflictError, Decision, DecisionLog, Entry, Status, agreed
from goeswith.pricing import Terms
from goeswith.review.amounts import amount
from goeswith.review.transaction import changing

MAX_PRODUCTS = 12
MAX_TEXT = {"name": 120, "intent": 200}
NAMES_TRIED = 12
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Edit(TypedDict, total=False):
    """Only what is given changes. None takes back the owner's own name, intent or price."""

    status: Status
    name: str | None
    intent: str | None
    price: float | str | None
    items: Sequence[str]
    add: Sequence[str]
    remove: Sequence[str]


def edit(run: Bundler, ids: Sequence[str], change: Edit, seen: int | None = None) -> None:
    """Change all of these bundles, or none.

    `seen` is the revision that the person was looking at. If someone has since given one of the
    same fields another value, `ConflictError` is raised.
    """
    with changing(run) as (model, log):
        kept = {frozenset(e.items): e for e in model.listing.entries() if e.kept}
        for id_ in dict.fromkeys(ids):
            entry = model.listing[id_]
            values = _values(model, entry, change)
            if seen is not None:
                _refuse_conflict(model.policy.decisions.bundles.get(id_), seen, values, change)
            if values.get("status", entry.status) != "rejected":
                twin = kept.setdefault(frozenset(values.get("products", entry.items)), entry)
                if twin.id != id_ and (not entry.kept or "products" in values):
                    raise ConflictError(f"“{twin.name}” has just these products already.")
            _record(model, log, entry, values)


def create(run: Bundler, items: Sequence[str], change: Edit) -> str:
    """Make these products a bundle of the owner's own, and return its id.

    One that is only proposed becomes theirs. What they have decided on one is never overwritten.
    """
    with changing(run) as (model, log):
        entry = model.listing.entry_for(_described(model, items).items)
        values = _values(model, entry, change)
        if entry.status == "rejected" and "status" not in values:
            raise ConflictError(f"You rejected “{entry.name}”, which has just these products.")
        now: dict[str, Any] = {"name": entry.name, "intent": entry.intent}
        now |= {"price": entry.price.suggested} if entry.price else {}
        if entry.kept and any(values.get(name, value) != value for name, value in now.items()):
            raise ConflictError(f"“{entry.name}” has just these products already: edit that one.")
        if not entry.kept:
            values["products"] = _titles(entry)
            name = free_name(model, entry, values.get("name") or entry.name)
            values["suggested"] = _suggested(entry, name=name)
            values |= {"name": name} if values.get("name") else {}
        _record(model, log, entry, values)
    return entry.id


def free_name(model: Bundler, entry: Entry, wanted: str) -> str:
    """The wanted name or, if another bundle has it, the best one that none has."""
    others = (e for e in model.listing.entries("proposed", "approved") if e.id != entry.id)
    used = {other.name.casefold() for other in others}
    if wanted.casefold() not in used:
        return wanted
    titles = " + ".join(product.title for product in entry.products)[: MAX_TEXT["name"]]
    options = model.name(entry.items, NAMES_TRIED)
    return next((name for name in options if name.casefold() not in used), titles)


def _record(model: Bundler, log: DecisionLog, entry: Entry, values: dict[str, Any]) -> None:
    if values:
        # The first record holds enough to show the bundle even after its products have gone.
        opening = {"first": entry.items, "suggested": _suggested(entry)}
        log.record(
            entry.id, values if entry.id in model.policy.decisions.bundles else opening | values
        )


def _values(model: Bundler, entry: Entry, change: Edit) -> dict[str, Any]:
    """What to record for a change."""
    given: dict[str, Any] = dict(change)
    values = {name: given[name] for name in ("status",) if name in given}
    values |= {name: _text(name, given[name]) for name in MAX_TEXT if name in given}
    values |= {"price": _price(given["price"])} if "price" in given else {}
    if values.get("status", "proposed") not in get_args(Status):
        raise InputError(f"The status must be {' or '.join(get_args(Status))}.")
    edited = _with_products(model, entry, change)
    if edited:
        name, intent = entry.name, entry.intent
        if entry.status != "approved":  # an approved one may be on sale under its name
            name, intent = free_name(model, edited, edited.name), edited.intent
        suggested = _suggested(edited, name=name, intent=intent, idea=True)
        values = {"products": _titles(edited), "suggested": suggested} | values
    approving = values.get("status") == "approved" != entry.status
    # The owner's own price stays when the products change, and is marked as stale.
    if approving or "price" in values or (edited and not entry.own_price):
        own = (
            values.get("price")
            if "price" in values
            else entry.own_price and entry.price and entry.price.base
        )
        values["agreed"] = agreed(
            edited or model.policy.entry(entry), Terms(base=own) if own else None
        )
    return values


def _with_products(model: Bundler, entry: Entry, change: Edit) -> Entry | None:
    """The bundle of the changed products, if the change makes any difference to them."""
    ids, removed = model.shop.catalogue.ids, set(change.get("remove", ()))
    removed |= set(ids.texts(ids.numbers(sorted(removed - set(entry.items)))))
    items = [*change.get("items", entry.items), *change.get("add", ())]
    items = [item for item in items if item not in removed]
    if tuple(items) == entry.items:
        return None
    # Those that have left go with any change: otherwise two of them would block each other.
    edited = _described(model, [i for i in items if i in ids or i not in entry.items], entry.items)
    return edited if edited.items != entry.items else None


def _described(model: Bundler, items: Sequence[str], present: Collection[str] = ()) -> Entry:
    size = len(set(model.shop.catalogue.ids.numbers(items).tolist()))
    if not 2 <= size <= MAX_PRODUCTS:
        raise InputError(f"A bundle has from 2 to {MAX_PRODUCTS} products, not {size}.")
    entry = model.listing.described(items)
    for product in entry.products:
        if entry.causes.get(product.id) == "banned" and product.id not in present:
            raise InputError(f"Your rules ban {product.title}.")
    return entry


def _refuse_conflict(
    decision: Decision | None, seen: int, values: dict[str, Any], change: Edit
) -> None:
    # Adding and removing apply to whatever the bundle holds by now, so they can't conflict.
    for name in values.keys() & {"products" if name == "items" else name for name in change}:
        if (
            decision
            and decision.revisions.get(name, 0) > seen
            and decision.values[name] != values[name]
        ):
            raise ConflictError(f"Someone else has just changed this bundle's {name}.")


def _suggested(entry: Entry, **replaced: Any) -> dict[str, Any]:
    suggested = {name: getattr(entry, name) for name in ("name", "intent", "kind", "idea")}
    return suggested | {"products": _titles(entry)} | replaced


def _titles(entry: Entry) -> dict[str, str]:
    return {product.id: product.title for product in entry.products}


def _price(given: float | str | None) -> float | None:
    if given is None:
        return None
    price = amount(given) if isinstance(given, str) else round(given, 2)
    if not 0.01 <= price < inf:
        raise InputError("The price must be 0.01 or more.")
    return price


def _text(name: str, text: str | None) -> str | None:
    if text is None:
        return None
    text = " ".join(text.split())
    if not 0 < len(text) <= MAX_TEXT[name] or _UNPRINTABLE.search(text):
        raise InputError(f"The {name} must be from 1 to {MAX_TEXT[name]} printable characters.")
    return text
