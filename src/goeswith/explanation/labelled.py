"""Intents learned from a shop's labelled bundles.

Kernel ridge regression gives each word's chance of being in a bundle's intent. A linear model
corrects that for words that the titles hold. The answer is the phrase, of those that the shop has
used and those that name the products, with the most expected words in common with the true one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import permutations

import numpy as np

from goeswith.data import Floats, Indices, Sparse, State, incidence, row_of, top_k
from goeswith.explanation.examples import Examples, Profile, profile
from goeswith.signals import TitleSignals
from goeswith.text import words_of
from goeswith.text.likeness import Likeness
from goeswith.text.mentions import plurals
from goeswith.text.stems import stems

# These were chosen by cross-validation on BundleRec's training and validation bundles.
RIDGE = 2.0
OTHER_WORDS = 1.6  # stands for the length of the true intent, in the F measure's denominator
WORDS_WEIGHED = 25
NOUNS_TRIED = 4
FRAMES, FRAME_USES = 8, 5
# A labelled bundle less alike than this says nothing about another.
RELATED = 0.25
# The solve is cubic in the examples, and the saved weights are examples by words.
MOST_EXAMPLES = 2500
MOST_WORDS = 1500
# With few labels, the correction stays near this one: none.
_UNCORRECTED = np.eye(9)[0]


def learn(titles: TitleSignals, members: Sequence[Indices], phrases: Sequence[str]) -> State:
    """What `LabelledIntents` takes, from bundles and their intents."""
    profiles = [profile(titles, items) for items in members[-MOST_EXAMPLES:]]
    said = [list(dict.fromkeys(stems(phrase))) for phrase in phrases[-MOST_EXAMPLES:]]
    words = [word for word, _ in Counter(w for each in said for w in each).most_common(MOST_WORDS)]
    # A word of a short intent is worth more of the F measure than a word of a long one.
    worth = np.array([4 / (2 + len(each)) for each in said])
    targets = _word_matrix(said, words).toarray() * worth[:, None]
    kernel = Examples(profiles).likeness(profiles)
    inverse = np.linalg.inv(kernel + RIDGE * np.eye(len(kernel)))
    dual = inverse @ targets
    left_out = targets - dual / np.diag(inverse)[:, None]
    seen, copied = _copying(profiles, said)
    # The correction learns from each bundle as it looks with its own label left out.
    rows, wanted = [], []
    for each, intent, chances, weight in zip(profiles, said, left_out, worth, strict=True):
        for word, chance in _likely_words(each, chances, words).items():
            own = each.in_title.get(word, 0.0)
            rate = _copy_rate(copied[word] - own * (word in intent), seen[word] - own)
            rows.append(_features(each, word, chance, rate))
            wanted.append(weight * (word in intent))
    features = np.array(rows)
    gram = features.T @ features + np.eye(len(_UNCORRECTED))
    return {
        "members": incidence(members, len(titles.catalogue)),
        "phrases": list(phrases),
        "words": words,
        # Rounded, so that the last bits of a threaded solve can't change an answer.
        "dual": dual.round(5).astype(np.float32),
        "correction": np.linalg.solve(gram, features.T @ wanted + _UNCORRECTED).round(4),
        "copy_rates": {word: _copy_rate(copied[word], seen[word]) for word in seen},
    }


class LabelledIntents:
    def __init__(self, titles: TitleSignals, state: State) -> None:
        self._titles = titles
        self._state = state
        self._members = [row_of(state["members"], row) for row in range(len(state["phrases"]))]

    def intent(self, items: Indices, alike: Likeness) -> str:
        """The likeliest intent, or nothing if no labelled bundle is like this one."""
        if label := self._labels.get(frozenset(items.tolist())):
            return label
        state, bundle = self._state, profile(self._titles, items)
        likeness = self._examples.likeness([bundle])[0]
        if likeness.max() < RELATED:
            return ""
        likely = _likely_words(bundle, likeness @ state["dual"], state["words"])
        rates, unknown = state["copy_rates"], _copy_rate(0, 0)
        features = [_features(bundle, w, p, rates.get(w, unknown)) for w, p in likely.items()]
        chances = dict(zip(likely, (features @ state["correction"]).tolist(), strict=True))

        def overlap(words: list[str]) -> float:
            expected = sum(chances.get(word, 0.0) for word in dict.fromkeys(words))
            return round(expected / (len(words) + OTHER_WORDS), 6)

        expected = self._phrase_words @ np.array([chances.get(w, 0.0) for w in state["words"]])
        best = int(np.argmax((expected / (self._lengths + OTHER_WORDS)).round(6)))
        nouns = sorted(_nouns(alike), key=lambda noun: -overlap(stems(noun)))[:NOUNS_TRIED]
        made = [*_phrases(nouns, alike.shared), *self._framed(nouns)]
        phrases = [state["phrases"][best], *map(alike.speller.prose, made)]
        return max(phrases, key=lambda phrase: overlap(stems(phrase)))

    def _framed(self, nouns: list[str]) -> Iterator[str]:
        """The nouns in the shop's usual wordings: "camera accessories", "baby socks"."""
        starts, ends = self._frames
        for noun in nouns:
            fresh = set(stems(noun)).isdisjoint
            yield from (f"{start} {noun}" for start in starts if fresh(stems(start)))
            yield from (f"{noun} {end}" for end in ends if fresh(stems(end)))

    @cached_property
    def _frames(self) -> tuple[list[str], list[str]]:
        """The first and the last words that the shop's phrases of two words often have."""
        pairs = [words for words in map(words_of, self._state["phrases"]) if len(words) == 2]
        counts = (Counter(words[end] for words in pairs).most_common(FRAMES) for end in (0, 1))
        starts, ends = ([word for word, count in each if count >= FRAME_USES] for each in counts)
        return starts, ends

    @cached_property
    def _examples(self) -> Examples:
        learned = self._members[-len(self._state["dual"]) :]
        return Examples([profile(self._titles, items) for items in learned])

    @cached_property
    def _labels(self) -> dict[frozenset[int], str]:
        sets = (frozenset(items.tolist()) for items in self._members)
        return dict(zip(sets, self._state["phrases"], strict=True))

    @cached_property
    def _phrase_words(self) -> Sparse:
        return _word_matrix(map(stems, self._state["phrases"]), self._state["words"])

    @cached_property
    def _lengths(self) -> Indices:
        return np.array([len(stems(phrase)) for phrase in self._state["phrases"]])


def _word_matrix(said: Iterable[Iterable[str]], words: list[str]) -> Sparse:
    columns = {word: column for column, word in enumerate(words)}
    return incidence(([columns[w] for w in each if w in columns] for each in said), len(words))


def _likely_words(bundle: Profile, chances: Floats, words: list[str]) -> dict[str, float]:
    """The words worth weighing, each with its chance by the regression."""
    own = {word for word, share in bundle.in_title.items() if share >= 0.5} | {*bundle.in_noun}
    columns = {*top_k(chances, WORDS_WEIGHED), *(n for n, word in enumerate(words) if word in own)}
    return dict.fromkeys(sorted(own), 0.0) | {words[n]: chances[n] for n in sorted(columns)}


def _copying(
    profiles: list[Profile], said: list[list[str]]
) -> tuple[dict[str, float], dict[str, float]]:
    """How much each word is in titles, and how much of that is in bundles whose intent has it."""
    seen: dict[str, float] = defaultdict(float)
    copied: dict[str, float] = defaultdict(float)
    for each, intent in zip(profiles, said, strict=True):
        for word, share in each.in_title.items():
            seen[word] += share
            copied[word] += share * (word in intent)
    return seen, copied


def _copy_rate(copied: float, seen: float) -> float:
    """How often a title's word is taken into the intent, smoothed towards one time in ten."""
    return (copied + 0.2) / (seen + 2)


def _features(bundle: Profile, word: str, chance: float, copy_rate: float) -> list[float]:
    title, head = bundle.in_title.get(word, 0.0), bundle.in_head.get(word, 0.0)
    noun, host = bundle.in_noun.get(word, 0.0), bundle.in_host.get(word, 0.0)
    copying = title * copy_rate
    return [chance, chance * title, title, copying, copying * title, head, head**2, noun, host]


def _nouns(alike: Likeness) -> list[str]:
    """The products' nouns, with the plural where several products have one."""
    typed = [mention.type_name for mention in alike.mentions if mention.product.stated]
    read = [mention.parsed for mention in alike.mentions]
    counts = Counter(title.noun for title in read if title.family)
    nouns = [plurals(t.noun) if t.many or counts[t.noun] > 1 else t.noun for t in read if t.family]
    found = [*alike.things, *nouns, *(title.head for title in read), *typed]
    return list(dict.fromkeys(noun.replace("&", "and") for noun in found if noun))


def _phrases(nouns: list[str], shared: list[str]) -> list[str]:
    return [
        *nouns,
        *(f"{a} and {b}" for a, b in permutations(nouns, 2) if {*stems(a)}.isdisjoint(stems(b))),
        *(f"{words} {noun}" for words in shared for noun in nouns),
    ]
