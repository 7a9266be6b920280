"""Which products fit an intent given in free words."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from goeswith.completion.claims import Claim, normalised, split_claims
from goeswith.data import Floats, Indices, Mask, Sparse, row_of, top_k
from goeswith.signals import Signals
from goeswith.text.lexicon import WEAK, nouns
from goeswith.text.tfidf import term_matrix
from goeswith.text.uses import uses
from goeswith.text.words import JOINERS, WEARERS, singular, word_set

_BETWEEN_PARTS = re.compile(r",|\b(?:and|with|plus)\b")
_FILLERS = JOINERS | word_set("some one two three four something anything thing i me need want")
# Cosines. A use or a label must be near the words; a product must also stand out in its shop.
_NEAR_USE, _CLEAR_MEANING, _NEAR_PRODUCT, _ABOVE_MEDIAN, _BELOW_BEST = 0.42, 0.6, 0.3, 0.17, 0.07
_LITERAL = 0.8  # the strength of having the words, below that of being the thing
_MOST_PARSED = 400


class Match(NamedTuple):
    items: Indices
    strength: float
    reason: str


class Fit(NamedTuple):
    strengths: Floats  # 0 for a product that does not fit
    matches: list[Match]  # strongest first
    parts: list[Mask]  # where the words list several things, the products that could be each

    def reason(self, item: int) -> str:
        return next(match.reason for match in self.matches if item in match.items)


class Intents:
    def __init__(self, signals: Signals) -> None:
        self._signals, self._catalogue = signals, signals.shop.catalogue

    def fit(self, intent: str) -> Fit:
        claims, rest = split_claims(re.sub(r"[,;&+]", " and ", intent))
        allowed = self._allowed(claims, rest.split())
        phrases = list(filter(None, map(_content, _BETWEEN_PARTS.split(rest))))
        closeness, words = self._closeness(intent), _content(rest)
        named = [list(self._named(phrase, intent)) for phrase in phrases]
        all_things = all(n or p[-1] in nouns() for n, p in zip(named, phrases, strict=True))
        is_list = len(phrases) > 1 and (sum(map(bool, named)) > 1 or (all_things and any(named)))
        # "baking with children" is two words of titles, but names no thing.
        is_list &= any(match.strength > _LITERAL for part in named for match in part)
        if is_list and not any(f" {rest} " in self._texts[i] for i in self._holding(words)):
            matches = [match for part in named for match in part]
        elif words:
            matches, named = list(self._matches(intent, words, closeness, allowed)), []
        else:
            stated = " and ".join(f"“{claim.wording}”" for claim in claims if claim.wanted)
            everything = Match(np.flatnonzero(allowed), 1, f"The shop lists it as {stated}.")
            matches, named = [everything] if stated else [], []
        matches.sort(key=lambda match: -match.strength)
        strengths = self._strengths(matches) * allowed * np.exp(3 * (closeness - 1))
        return Fit(strengths, matches, [self._strengths(part) > 0 for part in named if part])

    def _allowed(self, claims: list[Claim], words: list[str]) -> Mask:
        """Products that meet every claim, and are not for another wearer than the one named."""
        allowed = np.ones(len(self._catalogue), bool)
        for claim in claims:
            allowed &= [claim.met_by(text) for text in self._texts]
        wearers = np.zeros((2, len(allowed)), bool)
        for names in WEARERS:
            wearers[int(not names.isdisjoint(words)), self._holding_any(names)] = True
        someone = any(not names.isdisjoint(words) for names in WEARERS)
        return allowed & (wearers[1] | ~wearers[0]) if someone else allowed

    def _matches(
        self, intent: str, words: list[str], closeness: Floats, allowed: Mask
    ) -> Iterator[Match]:
        """A thing by its name; else what serves the use that is meant; else the nearest titles."""
        if exact := list(self._thing(" ".join(words), intent)):
            yield from exact
            return
        yield Match(literal := self._holding(words), _LITERAL, _fits(intent))
        yield from self._labelled(intent)
        # Words that end in a thing mean it, unless they clearly mean a use: "afternoon tea".
        named = list(self._named(words, intent))
        by_use = self._by_use(intent, closeness, _CLEAR_MEANING if named else _NEAR_USE)
        if found := [match for match in by_use if allowed[match.items].any()] or named:
            yield from found
        elif not len(literal) and "".join(words) not in nouns():  # a near thing is another thing
            yield Match(self._nearest(words, np.where(allowed, closeness, 0)), 0.6, _fits(intent))

    def _nearest(self, words: list[str], closeness: Floats) -> Indices:
        """Titles near the words. If a near one has one of them, so must the others."""
        least = max(_NEAR_PRODUCT, float(np.median(closeness)) + _ABOVE_MEDIAN)
        if (best := closeness.max()) < least:
            return np.empty(0, np.intp)
        telling = (word for word in words if not any(word in names for names in WEARERS))
        for holding in sorted((self._holding([word]) for word in telling), key=len):
            if len(near := holding[closeness[holding] >= best - 2 * _BELOW_BEST]):
                return near
        return np.flatnonzero(closeness >= max(least, best - _BELOW_BEST))

    def _named(self, words: list[str], intent: str) -> Iterator[Match]:
        """The thing that a phrase ends in, narrowed by its other words where any has them."""
        phrase, literal = " ".join(words), self._holding(words)
        for start in range(max(len(words) - 3, 0), len(words)):
            if things := list(self._thing(" ".join(words[start:]), intent)):
                narrowed = [m._replace(items=np.intersect1d(m.items, literal)) for m in things]
                narrowed = [match for match in narrowed if start and len(match.items)]
                yield from narrowed or things
                return
        if len(literal):
            yield Match(literal, _LITERAL, _fits(phrase))

    def _thing(self, name: str, intent: str) -> Iterator[Match]:
        """The products of a type; or those that the noun list knows by this name."""
        types, parsed, noun = self._signals.types, self._signals.titles.parsed, nouns().get(name)
        if len(items := types.named(name)):
            yield Match(items, 1, f"It is of the kind asked for in “{intent}”.")
            if not (noun and noun.edible):
                return
        kin = {n.text: n for n in nouns().values() if singular(n.family) == name}
        if noun and not kin:
            alone = noun.strength == WEAK  # salmon is a fish, but not every fish is salmon
            kin = {n.text: n for n in nouns().values() if n.general == noun.general and not alone}
            kin[name] = noun
        found = self._holding_any({text.rpartition(" ")[2] for text in kin})[:_MOST_PARSED]
        sorts = {each.general for each in kin.values()}
        is_one = np.array([parsed(item).general in sorts for item in found], bool)
        is_food = np.array([types.mention(item).food for item in found.tolist()], bool)
        for kept, strength in ((is_one, 0.9), (is_food & bool(noun and noun.edible), 0.3)):
            if kept.any():
                yield Match(found[kept], strength, _fits(name))

    def _by_use(self, intent: str, closeness: Floats, least: float) -> Iterator[Match]:
        """The nearest uses for which the shop has a main product."""
        if not self._signals.titles.titled.any():
            return
        cosines = self._use_vectors @ self._signals.titles.encoder.encode([intent])[0]
        near = top_k(np.where(closeness >= np.median(closeness), closeness, np.nan), _MOST_PARSED)
        roles = list(map(self._signals.types.companions.roles, near.tolist()))
        for use in top_k(cosines, 3).tolist():
            if cosines[use] < max(least, cosines.max() - _BELOW_BEST):
                return
            core, listed = (np.array([r[at] >> use & 1 for r in roles], bool) for at in (0, 1))
            # The use and the titles must agree on what the words mean.
            if core[: len(near) // 10 + 5].any():
                reason = f"It is used for {uses()[use].intent}."
                yield from (Match(near[core], 1, reason), Match(near[listed], 0.4, reason))

    def _labelled(self, intent: str) -> Iterator[Match]:
        """The products of the shop's bundles whose intent is near this one."""
        shop = self._signals.shop
        if any(bundle.intent for bundle in shop.bundles):
            cosines = self._intent_vectors @ self._signals.titles.encoder.encode([intent])[0]
            items = np.unique(shop.bundle_items[np.flatnonzero(cosines >= _CLEAR_MEANING)].indices)
            yield Match(items, 0.7, f"It is in a bundle that fits “{intent}”.")

    def _closeness(self, intent: str) -> Floats:
        """Of the words to each product's title and type: a bicycle named Whiskey is no drink."""
        titles, types = self._signals.titles, self._signals.types
        if not titles.titled.any() and not types.labels:
            return np.zeros(len(self._catalogue))
        wanted = titles.encoder.encode([intent])[0]
        of_type = np.append(np.vecdot(self._type_vectors, wanted), 0)[types.numbers]
        of_title = np.vecdot(titles.vectors, wanted) if titles.titled.any() else of_type
        of_title = np.where(titles.titled, of_title, of_type)
        return np.where(types.numbers < 0, of_title, (of_title + of_type) / 2)

    def _strengths(self, matches: Iterable[Match]) -> Floats:
        strengths = np.zeros(len(self._catalogue))
        for items, strength, _ in matches:
            strengths[items] = strengths[items].clip(strength)
        return strengths

    def _holding(self, words: Iterable[str]) -> Indices:
        each = [self._holding_any([word]) for word in words]
        return np.flatnonzero(np.bincount(np.concatenate(each)) == len(each))

    def _holding_any(self, words: Iterable[str]) -> Indices:
        holders, places = self._index
        rows = [row_of(holders, places[word]) for word in map(singular, words) if word in places]
        return np.unique(np.concatenate([holders.indices[:0], *rows]))

    @cached_property
    def _texts(self) -> list[str]:
        """All that the shop calls each product. A description also speaks of other things."""
        own = self._catalogue
        columns = zip(own.titles, own.types, own.categories, own.tags, strict=True)
        return [" | ".join(["", *map(normalised, (*said, *tags)), ""]) for *said, tags in columns]

    @cached_property
    def _index(self) -> tuple[Sparse, dict[str, int]]:
        held, words = term_matrix(map(str.split, self._texts))
        return held.T.tocsr(), {word: at for at, word in enumerate(words)}

    @cached_property
    def _type_vectors(self) -> Floats:
        return self._signals.titles.encoder.encode(self._signals.types.labels or [""])

    @cached_property
    def _use_vectors(self) -> Floats:
        return self._signals.titles.encoder.encode([use.intent for use in uses()])

    @cached_property
    def _intent_vectors(self) -> Floats:
        return self._signals.titles.encoder.encode([b.intent for b in self._signals.shop.bundles])


def _content(text: str) -> list[str]:
    return [word for word in text.split() if word not in _FILLERS and not word.isdigit()]


def _fits(phrase: str) -> str:
    return f"Its title, type or tags fit “{phrase}”."
