"""Choose the distance within which two intents are similar, from BundleRec's crowd labels.

Same intent: two bundles from different sessions whose products have the same leaf categories, so
they were worded independently for the same kind of thing. Different intents: two bundles of one
session that share no product and no leaf category. The threshold with the best balanced accuracy
on four fifths of the sessions is scored on the other fifth.

    python benchmarks/labelling_threshold.py ../shared/data/bundlerec
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np

from goeswith.data import Bundle, Catalogue, Floats
from goeswith.evaluation import BundleRec
from goeswith.evaluation.labelled import LabelledSession
from goeswith.evaluation.sets import pattern_of
from goeswith.ingest.bundlerec import is_bundlerec
from goeswith.text import Encoder, open_encoder

THRESHOLDS = np.arange(0.4, 0.99, 0.05)

Pairs = dict[bool, list[tuple[str, str]]]  # by whether the two intents are the same


def leaves(bundle: Bundle, catalogue: Catalogue) -> frozenset[str]:
    return frozenset(pattern_of(catalogue.ids.numbers(bundle.items), catalogue))


def add_pairs(pairs: Pairs, sessions: Sequence[LabelledSession], catalogue: Catalogue) -> None:
    alike = defaultdict(dict)
    for number, session in enumerate(sessions):
        known = [(b, kinds) for b in session.bundles if (kinds := leaves(b, catalogue))]
        for bundle, kinds in known:
            alike[kinds][number] = bundle.intent
        for (first, ours), (second, theirs) in combinations(known, 2):
            if not ours & theirs and not set(first.items) & set(second.items):
                pairs[False].append((first.intent, second.intent))
    # Neighbours only, or the commonest categories would make nearly all of the pairs.
    pairs[True] += [pair for intents in alike.values() for pair in pairwise(intents.values())]


def accuracies(pairs: Pairs, encoder: Encoder) -> Floats:
    """The balanced accuracy of each threshold."""
    shares = []
    for same, texts in pairs.items():
        first, second = (encoder.encode(side) for side in zip(*texts, strict=True))
        similar = 1 - (first * second).sum(axis=1) <= THRESHOLDS[:, None]
        shares.append((similar == same).mean(axis=1))
    return np.mean(shares, axis=0)


def main(data: Path) -> None:
    tuning: Pairs = {True: [], False: []}
    held_out: Pairs = {True: [], False: []}
    for domain in map(BundleRec, sorted(filter(is_bundlerec, data.iterdir()))):
        add_pairs(tuning, [s for n, s in enumerate(domain.sessions) if n % 5], domain.catalogue)
        add_pairs(held_out, domain.sessions[::5], domain.catalogue)
    for name, pairs in (("Tuning", tuning), ("Held out", held_out)):
        print(f"{name}: {len(pairs[True]):,} pairs with the same intent, {len(pairs[False]):,} not")
    for encoder in map(open_encoder, ("minilm", "lexical")):
        tuned = accuracies(tuning, encoder)
        best, tested = tuned.argmax(), accuracies(held_out, encoder)
        print(f"{encoder.name}: threshold {THRESHOLDS[best]:.2f}, held out {tested[best]:.3f}")
        print(" ", *(f"{t:.2f}={a:.3f}" for t, a in zip(THRESHOLDS, tuned, strict=True)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path, help="the folder of BundleRec's three domains")
    main(parser.parse_args().data)
