"""Checking what callers pass, and turning their ids into numbers."""

from collections.abc import Iterable
from numbers import Integral
from typing import TypeAlias

import numpy as np

from goeswith.data import Indices, InputError, Slot, Vocabulary, as_slots

MAX_CART = 1000
MAX_TOP = 10_000
MAX_INTENT = 1000

Ids: TypeAlias = Iterable[str | int] | str
Sets: TypeAlias = Ids | Iterable[Slot[str]]


def texts(ids: Ids | None) -> list[str]:
    """Ids as text, each once. One bare id is a list of one."""
    given = () if ids is None else [ids] if isinstance(ids, str | Integral) else ids
    return list(dict.fromkeys(str(id_).strip() for id_ in given))


def numbers(ids: Ids | None, vocabulary: Vocabulary) -> Indices:
    """Ascending and distinct, so that an answer never depends on the order of a cart."""
    return np.array(sorted(set(vocabulary.numbers(texts(ids)).tolist())), np.int32)


def cart(ids: Ids | None, vocabulary: Vocabulary, at_least: int = 0) -> Indices:
    items = numbers(ids, vocabulary)
    if not at_least <= len(items) <= MAX_CART:
        raise InputError(f"Give from {at_least} to {MAX_CART:,} products, not {len(items):,}.")
    return items


def known_slots(
    bundles: Iterable[Sets], vocabulary: Vocabulary, whole: bool = False
) -> list[tuple[Slot[int], ...]]:
    """Each bundle without what the shop no longer has; if `whole`, only those that can spare it."""

    def known(ids: Ids) -> Iterable[int]:
        return dict.fromkeys(vocabulary.numbers(i for i in texts(ids) if i in vocabulary).tolist())

    given = (as_slots([bundle] if isinstance(bundle, str) else bundle) for bundle in bundles)
    left = ([slot.converted(known) for slot in slots] for slots in given)
    return [
        tuple(slot for slot in slots if len(slot.items) >= slot.pick)
        for slots in left
        if not whole or all(len(slot.items) >= slot.pick for slot in slots)
    ]


def count(name: str, value: int, most: int | None = None) -> int:
    if not isinstance(value, Integral) or value < 1 or (most and value > most):
        allowed = f"from 1 to {most:,}" if most else "of 1 or more"
        raise InputError(f"{name} must be a whole number {allowed}, not {value!r}.")
    return int(value)


def intent(words: str | None) -> str | None:
    if words and len(words) > MAX_INTENT:
        raise InputError(f"An intent can have at most {MAX_INTENT:,} characters.")
    return (words or "").strip() or None
