"""What two products' titles have in common outright: a brand, a sort of thing, a use."""

from collections.abc import Hashable, Iterable

import numpy as np

from goeswith.data import Indices, Mask
from goeswith.signals import TitleSignals
from goeswith.text.uses import roles_of, uses


class Traits:
    def __init__(self, titles: TitleSignals) -> None:
        parsed = [titles.parsed(item) for item in range(len(titles.catalogue))]
        # A title usually opens with its brand or range.
        self._tags = [
            numbered(title.words[:1] for title in parsed),
            numbered(title.words[:2] for title in parsed),
            numbered(title.words[-1:] for title in parsed),
            numbered(title.head for title in parsed),
            numbered(title.sort for title in parsed),
            numbered(title.family for title in parsed),
        ]
        roles = list(map(roles_of, parsed))
        self._core = _bit_words([role.core for role in roles])
        self._listed = _bit_words([role.listed for role in roles])

    def shared(self, rows: Indices, partners: Indices) -> list[Mask]:
        """For each trait, whether each row's product shares it with each of its partners."""
        own = [np.where(tags[rows] > 0, tags[rows], -1)[:, None] for tags in self._tags]
        same = [tags.take(partners) == ours for tags, ours in zip(self._tags, own, strict=True)]
        one_use = self._core[:, rows, None] & self._listed.take(partners, axis=1)
        return [*same, np.logical_or.reduce(one_use != 0)]


def numbered(keys: Iterable[Hashable]) -> Indices:
    """A number for each key, the same for equal keys; 0 for an empty one."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(k, len(numbers) + 1) if k else 0 for k in keys], np.int32)


def _bit_words(masks: list[int]) -> Indices:
    """Masks with a bit for each use, cut into rows of 64 bits."""
    cuts = range(0, len(uses()), 64)
    return np.array([[mask >> cut & 2**64 - 1 for mask in masks] for cut in cuts], np.uint64)
