"""Judging the intents and names that a method writes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from goeswith.data import Bundle, Catalogue
from goeswith.evaluation.scores import Scores
from goeswith.text.stems import stems
from goeswith.text.tfidf import term_matrix, tfidf


def rouge1(text: str, reference: str) -> float:
    """The F measure of shared words."""
    ours, theirs = Counter(stems(text)), Counter(stems(reference))
    return 2 * (ours & theirs).total() / max(ours.total() + theirs.total(), 1)


@dataclass(frozen=True, eq=False)
class PhraseExam:
    """No method sees a test bundle's intent, which is the reference where there is one."""

    task: str  # "explanation" or "naming"
    bundles: Sequence[Bundle]
    catalogue: Catalogue

    def __len__(self) -> int:
        return len(self.bundles)

    def __call__(self, method: Any) -> Scores:
        members = [self.catalogue.ids.numbers(bundle.items) for bundle in self.bundles]
        if self.task == "naming":
            phrases = [method.names(items, "", 1)[0] for items in members]
        else:
            phrases = [method.intent(items) for items in members]
        titles = [[self.catalogue.titles[item] for item in items] for items in members]
        vectors = tfidf(term_matrix(map(stems, [*phrases, *map(" ".join, titles)]))[0])
        spoken, described = vectors[: len(phrases)], vectors[len(phrases) :]
        uses = Counter(phrase.casefold() for phrase in phrases)
        units = []
        for n, (phrase, bundle) in enumerate(zip(phrases, self.bundles, strict=True)):
            match = described @ spoken[[n]].toarray()[0]
            unit = {"rouge1": rouge1(phrase, bundle.intent)} if bundle.intent else {}
            unit["grounded"] = float(match[n] > 0)
            unit["identifies"] = float(match[n] > 0 and np.count_nonzero(match >= match[n]) == 1)
            unit["distinct"] = 1 / uses[phrase.casefold()]
            unit["words"] = len(phrase.split())
            units.append({name: [value] for name, value in unit.items()})
        return Scores.of(units)
