"""Finding a product by a few typed words."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

import numpy as np

from goeswith.signals import Signals

# The report's filter.js folds and trims words in the same way.
_IGNORED = re.compile(r"[\u0300-\u036f'’‘`´ʼ]")
_ENDING = re.compile(r"(?<=...)(ies|ves|es|fe|s|y)$")


def matching(signals: Signals, words: str) -> Iterator[int]:
    """The products whose id and title hold every word: an exact id, then best-sellers."""
    ids, wanted = signals.shop.catalogue.ids, [_ENDING.sub("", w) for w in _folded(words).split()]
    exact = ids.numbers([words.strip()]).tolist() if words.strip() in ids else []
    found = (n for n, text in _texts(signals) if all(w in text for w in wanted) and n not in exact)
    return chain(exact, found)


@lru_cache(1)
def _texts(signals: Signals) -> list[tuple[int, str]]:
    catalogue = signals.shop.catalogue
    order = np.argsort(-signals.orders.counts, kind="stable").tolist()
    return [(n, _folded(f"{catalogue.ids[n]} {catalogue.titles[n]}")) for n in order]


def _folded(text: str) -> str:
    return _IGNORED.sub("", unicodedata.normalize("NFD", text.casefold()))
