"""How far the workers on a session agree."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import comb

from goeswith.annotation.labels import Answer, item_sets
from goeswith.annotation.pairs import pairs_of


@dataclass(frozen=True)
class Agreement:
    """Over the sessions with at least two accepted answers."""

    sessions: dict[str, int]  # by how many gave exactly the same sets of products
    alpha: float | None  # Krippendorff's, on whether each pair of products is bundled together


def agreement(sessions: Iterable[tuple[Sequence[str], Sequence[Answer]]]) -> Agreement:
    """Measure it on sessions given as their products and their answers."""
    alike = dict.fromkeys(("All agree", "Some agree", "All differ"), 0)
    votes = together = disagreement = 0.0
    for items, answers in sessions:
        if (workers := len(answers)) < 2:
            continue
        different = len({frozenset(item_sets(answer)) for answer in answers})
        alike[{workers: "All differ", 1: "All agree"}.get(different, "Some agree")] += 1
        bundled = Counter(
            pair for answer in answers for pair in {p for x in answer for p in pairs_of(x.items)}
        )
        votes += workers * comb(len(items), 2)
        together += bundled.total()
        disagreement += sum(yes * (workers - yes) for yes in bundled.values()) / (workers - 1)
    by_chance = together * (votes - together) / max(votes - 1, 1)
    return Agreement(alike, 1 - disagreement / by_chance if by_chance else None)
