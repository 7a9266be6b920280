"""Whether two products are for the same wearer and the same system."""

import re
from functools import cache, partial
from typing import TYPE_CHECKING

from goeswith.data import Catalogue
from goeswith.text import words_of
from goeswith.text.mentions import is_name
from goeswith.text.words import WEARERS, word_set

if TYPE_CHECKING:
    from goeswith.signals.types.product_types import ProductTypes

CHILD = len(WEARERS) - 1
# What comes in a child's size, besides clothes and shoes.
_SIZED = word_set("helmet glove hat")
# What is made for one model or mount, whether or not its title says so.
_FITTED = word_set("case lens battery ink motherboard ram controller") | {
    "screen protector",
    "video game",
    "lens cap",
}
_FOR_A_MODEL = re.compile(r"\b(for|fits|compatible|für|pour)\b")


def wearers_of(catalogue: Catalogue, item: int) -> frozenset[int]:
    """Places in WEARERS, from the first of the product's fields that names any."""
    texts = [catalogue.types[item], catalogue.titles[item], catalogue.categories[item]]
    options = (value for values in catalogue.options[item].values() for value in values)
    for text in (*texts, " ".join(catalogue.tags[item]), " ".join(options)):
        said = words_of(text)
        if found := frozenset(n for n, names in enumerate(WEARERS) if not names.isdisjoint(said)):
            return found
    return frozenset()


class Fit:
    def __init__(self, types: "ProductTypes", catalogue: Catalogue) -> None:
        self._types = types
        self._wearers = cache(partial(wearers_of, catalogue))

    def fits(self, main: int, part: int) -> bool:
        return self.same_wearer(main, part) and self._same_system(main, part)

    def same_wearer(self, first: int, second: int) -> bool:
        ones, others = self._wearers(first), self._wearers(second)
        if ones and others:
            return not ones.isdisjoint(others)
        # What names no wearer is an adult's size.
        unmarked = self._types.mention(second if ones else first).meaning
        sized = unmarked.family in ("clothes", "footwear") or unmarked.general in _SIZED
        return not (sized and ones | others == {CHILD})

    def _same_system(self, main: int, part: int) -> bool:
        host, guest = self._types.mention(main), self._types.mention(part)
        ours, theirs = ({*m.parsed.models, *m.parsed.numbers} for m in (host, guest))
        shapes = [{re.sub(r"\d+", "0", model) for model in each} for each in (ours, theirs)]
        # "700C" beside "650C"
        if ours.isdisjoint(theirs) and (shapes[0] & shapes[1]) - {"0"}:
            return False
        about = guest.parsed.about
        made_for = about and _FOR_A_MODEL.search(guest.product.title.lower())
        if not made_for and not (
            guest.meaning.sort in _FITTED and host.meaning.family == "electronics"
        ):
            return True
        if ours and theirs:
            return not ours.isdisjoint(theirs)
        names = {word for word in guest.parsed.words if is_name(word)}
        return not names or not names.isdisjoint(
            [*host.parsed.words, *words_of(host.product.vendor)]
        )
