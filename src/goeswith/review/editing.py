"""Changing a bundle. Each change is one transaction, made against the latest decisions."""

import re
from collections.abc import Sequence
from itertools import chain, count
from math import inf
from typing import Any, TypedDict, get_args

from goeswith.data import InputError
from goeswith.review.decisions import ConflictError, Decisions
from goeswith.review.entry import Entry, Status
from goeswith.review.review import Review
from goeswith.review.run import Run

MAX_PRODUCTS = 12
MAX_TEXT = {"name": 120, "intent": 200}
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Edit(TypedDict, total=False):
    """Only what is given changes. None takes back the owner's own name, intent or price."""

    status: Status
    name: str | None
    intent: str | None
    price: float | None
    items: Sequence[str]
    add: Sequence[str]
    remove: Sequence[str]


def edit(run: Run, ids: Sequence[str], change: Edit, seen: int | None = None) -> None:
    """Change all of these bundles, or none.

    `seen` is the revision that the person was looking at. If someone has since given one of the
    same fields another value, `ConflictError` is raised.
    """
    with Decisions.open(run.folder, write=True) as decisions:
        review = Review(run, decisions)
        for id_ in dict.fromkeys(ids):
            entry = review[id_]
            values = _values(review, entry, change)
            if seen is not None:
                _refuse_conflict(review, id_, seen, values, change)
            if values:
                opening = {} if id_ in review.decisions else _opening(entry)
                decisions.record(id_, opening | values)


def create(run: Run, items: Sequence[str], change: Edit) -> str:
    """Add a bundle of the owner's own, or change the one with these products; return its id."""
    with Decisions.open(run.folder, write=True) as decisions:
        review = Review(run, decisions)
        entry, listed = _described(review, items), review.bundles()
        if same := [other for other in listed if set(other.items) == set(entry.items)]:
            entry, id_ = same[0], same[0].id
            opening = {} if id_ in review.decisions else _opening(entry)
        else:
            # An edited bundle keeps its id, which may be the one that these products would get.
            options = chain([entry.id], (f"{entry.id}-{number}" for number in count(2)))
            id_ = next(option for option in options if option not in review)
            name = run.appraiser.free_name(entry, [other.name for other in listed])
            opening = _opening(entry, name=name) | {"products": _titles(entry)}
        decisions.record(id_, opening | _values(review, entry, change))
    return id_


def _values(review: Review, entry: Entry, change: Edit) -> dict[str, Any]:
    """What to record for a change."""
    given: dict[str, Any] = dict(change)
    values: dict[str, Any] = {name: given[name] for name in ("status", "price") if name in given}
    values |= {name: _text(name, given[name]) for name in MAX_TEXT if name in given}
    if values.get("status", "proposed") not in get_args(Status):
        raise InputError(f"The status must be {' or '.join(get_args(Status))}.")
    if values.get("price") is not None and not 0.01 <= values["price"] < inf:
        raise InputError("The price must be 0.01 or more.")
    ids, removed = review.model.shop.catalogue.ids, set(change.get("remove", ()))
    removed |= set(ids.texts(ids.numbers(sorted(removed - set(entry.items)))))
    items = [*change.get("items", entry.items), *change.get("add", ())]
    items = [item for item in items if item not in removed]
    if tuple(items) != entry.items:
        # Those that have left go with any change: otherwise two of them would block each other.
        items = [item for item in items if item in ids or item not in entry.items]
        edited = _described(review, items)
        if edited.items != entry.items:
            values = _changed_products(review, entry, edited) | values
        entry = edited
    if values.get("price") and not entry.price:
        raise InputError("A bundle can have a price only if all of its products have one.")
    return values


def _changed_products(review: Review, before: Entry, after: Entry) -> dict[str, Any]:
    """Words and a price that were meant for other products must not stay unnoticed."""
    others = [
        entry.name for entry in review.bundles("proposed", "approved") if entry.id != before.id
    ]
    name, intent = review.run.appraiser.free_name(after, others), after.intent
    if before.status == "approved":  # it may be on sale under this name
        name, intent = before.name, before.intent
    suggested = _opening(after, name=name, intent=intent, idea=True)["suggested"]
    cleared = {"price": None} if before.own_price else {}
    return {"products": _titles(after), "suggested": suggested} | cleared


def _refuse_conflict(
    review: Review, id_: str, seen: int, values: dict[str, Any], change: Edit
) -> None:
    decision = review.decisions.get(id_)
    # Adding and removing apply to whatever the bundle holds by now, so they can't conflict.
    for name in values.keys() & {"products" if name == "items" else name for name in change}:
        if (
            decision
            and decision.revisions.get(name, 0) > seen
            and decision.values[name] != values[name]
        ):
            raise ConflictError(f"Someone else has just changed this bundle's {name}.")


def _described(review: Review, items: Sequence[str]) -> Entry:
    size = len(set(review.model.shop.catalogue.ids.numbers(items).tolist()))
    if not 2 <= size <= MAX_PRODUCTS:
        raise InputError(f"A bundle has from 2 to {MAX_PRODUCTS} products, not {size}.")
    return review.run.appraiser.describe(tuple(items))


def _opening(entry: Entry, **replaced: Any) -> dict[str, Any]:
    """The first record of a bundle: enough to show it even after its products have gone."""
    suggested = {name: getattr(entry, name) for name in ("name", "intent", "kind", "idea")}
    return {"first": entry.items, "suggested": suggested | {"products": _titles(entry)} | replaced}


def _titles(entry: Entry) -> dict[str, str]:
    return {product.id: product.title for product in entry.products}


def _text(name: str, text: str | None) -> str | None:
    if text is None:
        return None
    text = " ".join(text.split())
    if not 0 < len(text) <= MAX_TEXT[name] or _UNPRINTABLE.search(text):
        raise InputError(f"The {name} must be from 1 to {MAX_TEXT[name]} printable characters.")
    return text
