"""Telling one product in another size, colour or pack from another product."""

from typing import TypeAlias

from goeswith.text.titles import Title
from goeswith.text.words import COLOURS, JOINERS, SIZES, singular

VariantKey: TypeAlias = tuple[str, frozenset[str]]

# In food, "orange" and "mint" are flavours, and make another product.
_VARYING_IN_FOOD = SIZES | JOINERS
_VARYING = _VARYING_IN_FOOD | COLOURS | {"dark", "light", "pale", "colour", "color"}


def variant_key(title: Title) -> VariantKey | None:
    """Equal for one product in any size, colour or pack; None if the title names no product."""
    if not title.head:
        return None
    varying = _VARYING_IN_FOOD if title.edible else _VARYING
    words = [singular(word) for word in title.words if word not in varying]
    return title.sort + title.head, frozenset([*words, *title.models, *title.numbers])
