"""Detection by frequent multisets of categories."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, combinations_with_replacement, groupby, product
from operator import and_
from typing import Self

from goeswith.data import Indices, row_of
from goeswith.detection.protocol import Detected
from goeswith.evaluation import Validate
from goeswith.evaluation.sets import Labelled, Pattern, inside, leaf_of, pattern_of
from goeswith.paper.vectors import training_bundles
from goeswith.signals import Signals

LARGEST = 5
GRID = (0.0001, 0.001, 0.01)


@dataclass(frozen=True)
class Mined:
    count: int
    support: float
    confidence: float


def mine(bundles: Sequence[Pattern], min_support: float) -> dict[Pattern, Mined]:
    """Every multiset of two to five categories that enough bundles contain."""
    # Bit b of holders[c, n] is set if bundle b has category c at least n times.
    holders: dict[tuple[str, int], int] = defaultdict(int)
    for number, bundle in enumerate(bundles):
        for category, times in Counter(bundle).items():
            for at_least in range(1, times + 1):
                holders[category, at_least] |= 1 << number

    def frequent(candidates: Iterable[Pattern]) -> dict[Pattern, int]:
        counts = (
            (p, reduce(and_, (holders.get((c, p.count(c)), 0) for c in p)).bit_count())
            for p in candidates
        )
        return {p: count for p, count in counts if count and count / len(bundles) >= min_support}

    singles = level = frequent((category,) for category in sorted({c for c, _ in holders}))
    mined = {}
    for _ in range(2, LARGEST + 1):
        level = frequent(_extensions(level))
        for pattern, count in level.items():
            whole = sum(singles[(category,)] for category in pattern)
            mined[pattern] = Mined(count, count / len(bundles), count / whole)
    return mined


def _extensions(level: dict[Pattern, int]) -> Iterator[Pattern]:
    """In order, the multisets one larger whose every sub-multiset is in this sorted level."""
    for prefix, group in groupby(level, key=lambda pattern: pattern[:-1]):
        for pair in combinations_with_replacement([pattern[-1] for pattern in group], 2):
            candidate = (*prefix, *pair)
            if all(part in level for part in combinations(candidate, len(candidate) - 1)):
                yield candidate


class Apriori:
    def __init__(self, min_support: float = 0.001, min_confidence: float = 0.001) -> None:
        self.min_support, self.min_confidence = min_support, min_confidence

    def fit(self, signals: Signals) -> Self:
        self._catalogue = signals.shop.catalogue
        bundles = training_bundles(signals.shop)
        rows = (row_of(bundles, n) for n in range(bundles.shape[0]))
        self._mined = mine([pattern_of(row, self._catalogue) for row in rows], self.min_support)
        return self

    def tune(self, signals: Signals, validate: Validate) -> Self:
        """Choose both thresholds from the paper's grid, by F1 on validation."""
        self.min_support = min(GRID)
        self.fit(signals)

        def f1(thresholds: tuple[float, float]) -> float:
            self.min_support, self.min_confidence = thresholds
            metrics = validate(self)
            return metrics.get("f1", 0)

        self.min_support, self.min_confidence = max(product(GRID[::-1], GRID[::-1]), key=f1)
        return self

    @property
    def valid(self) -> dict[Pattern, Mined]:
        """The patterns that reach both thresholds, commonest first."""
        ranked = sorted(self._mined.items(), key=lambda entry: -entry[1].count)
        return {pattern: mined for pattern, mined in ranked if self._passes(mined)}

    def patterns(self, items: Indices) -> list[Pattern]:
        """Each valid pattern that the session's categories contain."""
        have = Counter(pattern_of(items, self._catalogue))
        found: list[Pattern] = []
        level: list[Pattern] = [(category,) for category in have]
        while level:
            grown = ((*p, c) for p in level for c in have if c >= p[-1] and p.count(c) < have[c])
            level = [pattern for pattern in grown if pattern in self._mined]
            found += level
        return [pattern for pattern in found if self._passes(self._mined[pattern])]

    def detect(self, items: Indices) -> list[Detected]:
        """For each pattern, all the session's products in its categories."""
        ranked = sorted(self.patterns(items), key=lambda p: (-self._mined[p].confidence, p))
        found: dict[tuple[int, ...], float] = {}
        for pattern in ranked:
            found.setdefault(self._members(pattern, items), self._mined[pattern].confidence)
        return [Detected(*entry) for entry in found.items()]

    def new_bundles(self, sessions: Iterable[Labelled]) -> list[tuple[int, ...]]:
        """The products of each prediction that lies inside no labelled bundle of its session."""
        new = (
            self._members(pattern, session.shown)
            for session in sessions
            for pattern in self.patterns(session.shown)
            if not any(inside(pattern, pattern_of(b, self._catalogue)) for b in session.bundles)
        )
        return list(dict.fromkeys(new))

    def _passes(self, mined: Mined) -> bool:
        return mined.support >= self.min_support and mined.confidence >= self.min_confidence

    def _members(self, pattern: Pattern, items: Indices) -> tuple[int, ...]:
        categories = self._catalogue.categories
        return tuple(
            item for item in sorted(items.tolist()) if leaf_of(categories[item]) in pattern
        )
