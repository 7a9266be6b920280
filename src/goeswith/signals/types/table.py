"""Types as each source gives them, and numbered."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from goeswith.data import Indices
from goeswith.text.words import AND, LETTERS, readable, singular

Source: TypeAlias = Literal["", "owner", "shop", "model", "orders", "title"]
SOURCES: tuple[Source, ...] = get_args(Source)
UNKNOWN = -1
OR = " / "
LABEL_PARTS = 3

_WORD = re.compile(LETTERS)


class Assignment(NamedTuple):
    label: str
    source: Source
    group: str = ""  # the wider type that holds this one, if any
    settled: bool = True  # False for a mere guess at the noun, which orders may overrule


@dataclass(frozen=True, eq=False)
class TypeTable:
    numbers: Indices  # by product
    sources: Indices  # by product, in SOURCES
    labels: list[str]  # by type
    parents: Indices  # by type, in `group_labels`
    group_labels: list[str]

    @classmethod
    def of(cls, products: Sequence[Assignment | None]) -> "TypeTable":
        """Spellings of one label are one type, under the commonest, or the owner's."""
        counts = Counter(filter(None, products))
        spellings: dict[str, list[Assignment]] = defaultdict(list)
        for each in sorted(counts, key=lambda a: (SOURCES.index(a.source), -counts[a], a)):
            spellings[spelling_key(each.label)].append(each)
        types = [spellings[key] for key in sorted(spellings)]
        members: dict[str, list[int]] = defaultdict(list)
        wider = [next((a.group for a in same if a.group), same[0].label) for same in types]
        for number, group in enumerate(wider):
            members[spelling_key(group)].append(number)
        labels = [same[0].label for same in types]
        parents = np.zeros(len(types), np.int32)
        for parent, held in enumerate(members.values()):
            parents[held] = parent
        number_of = {each: number for number, same in enumerate(types) for each in same}
        return cls(
            np.array([number_of[a] if a else UNKNOWN for a in products], np.int32),
            np.array([SOURCES.index(a.source) if a else 0 for a in products], np.int8),
            labels,
            parents,
            [(wider if held[1:] else labels)[held[0]] for held in members.values()],
        )


def either(labels: Iterable[str]) -> str:
    """One label for a type that has no noun of its own: "Scone / Teacake"."""
    distinct = {spelling_key(label): label for label in labels}
    return OR.join([*distinct.values()][:LABEL_PARTS])


@lru_cache(maxsize=65_536)
def spelling_key(label: str) -> str:
    """Equal for "Head Set" and "headsets", and for "Women's Tops" and "Womens top"."""
    words = _WORD.findall(readable(label).casefold().replace("'s", "s"))
    return "".join(singular(word) for word in words if word not in AND) or label
