"""The one table of what the catalogue says about a pair of products."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from goeswith.data import Floats, Indices, Shop, Sparse, State
from goeswith.data.arrays import gathered, numbered
from goeswith.signals.embedding import canonical_variates, embed
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types import ProductTypes
from goeswith.text.tfidf import tfidf, unit_rows
from goeswith.text.words import WEARERS, singular

PAIR_FEATURES = (
    "vector",  # the cosine of the titles' embeddings
    "broad",  # the same on their leading axes, which hold the kind of thing
    "topic",  # of the titles that their words occur in, where brands and codes cancel out
    "context",  # of what titles with their words are bought with
    "canonical",  # on the axes along which the products of a basket agree
    "bought_with",  # of each one's context with the other's title
    "words",  # TF-IDF
    "loyal_words",  # the same, by how often a word recurs within a basket, as a brand does
    "shared_loyalty",
    "model",  # shared words with digits in them
    "own_loyalty",  # loyal words that only the first has
    "other_loyalty",
    # Whether these are known and equal.
    *("type", "group", "category", "department", "vendor"),
    *("first_word", "first_two_words", "last_word", "wearer"),
    "other_wearer",
)
_BROAD_WIDTH, _TOPIC_WIDTH = 32, 64
_BASKET_SIZE, _BASKETS = 10, 2000
_SHRINKAGE = 10  # sightings of a word that count as much as what is usual for words as rare


@dataclass(frozen=True, eq=False)
class PairFeatures:
    """It keeps a row for each product, and compares products only when asked."""

    types: ProductTypes
    embedding: Floats
    topics: Floats
    contexts: Floats
    canonical: Floats
    words: Sparse  # singular, 0 or 1
    word_weights: Floats  # words by the five ways of weighing them
    tags: Indices  # 0 is unknown

    @classmethod
    def of(cls, shop: Shop, titles: TitleSignals, types: ProductTypes) -> Self:
        tokens, vocabulary = titles.tokens
        stems = numbered(map(singular, vocabulary))
        cells = tokens.data.copy(), stems[tokens.indices], tokens.indptr.copy()
        words = sparse.csr_array(cells, (tokens.shape[0], stems.max(initial=0) + 1)).sign()
        is_model = np.zeros(words.shape[1])
        is_model[stems] = [not word.isalpha() and not word.isdigit() for word in vocabulary]

        baskets = _small_baskets(shop)
        # Each line of a basket spreads a weight of 1 over the other lines.
        pairs = baskets.T @ (baskets / (np.diff(baskets.indptr)[:, None] - np.float32(1)))
        pairs = sparse.csr_array(pairs - sparse.diags_array(pairs.diagonal()), dtype=np.float32)
        embedding, weighted = embed(titles, baskets), tfidf(words)
        by_word = words.T @ embedding[:, :_TOPIC_WIDTH] / (words.sum(axis=0) + 3)[:, None]
        topics = unit_rows(weighted @ by_word)
        by_word = words.T @ (pairs @ topics) / (words.T @ pairs.sum(axis=1) + 5)[:, None]
        contexts = unit_rows(weighted @ by_word)
        weights = np.array([*_word_weights(words, pairs), is_model], np.float32).T
        canonical = canonical_variates(np.hstack([topics, embedding[:, :_TOPIC_WIDTH]]), pairs)
        return cls(types, embedding, topics, contexts, canonical, words, weights, _tags(titles))

    def state(self) -> State:
        return {name: getattr(self, name) for name in list(self.__dataclass_fields__)[1:]}

    def between(self, rows: Indices, columns: Indices) -> Floats:
        """`PAIR_FEATURES` by rows by columns."""
        both, split = np.concatenate([rows, columns]), len(rows)
        tables = self.embedding, self._broad, self.topics, self.contexts, self.canonical
        vectors, _, _, contexts, _ = sides = [table.take(both, axis=0) for table in tables]
        cosines = [side[:split] @ side[split:].T for side in sides]
        leading = vectors[:, :_TOPIC_WIDTH]
        cosines += [contexts[:split] @ leading[split:].T + leading[:split] @ contexts[split:].T]

        # Dense over the rows' words alone, and a last column for all other words.
        cells, sizes = gathered(self.words, both)
        words = self.words.indices.take(cells)
        used = np.array(list(dict.fromkeys(words[: sizes[:split].sum()].tolist())), np.intp)
        slots = np.full(self.words.shape[1], -1, np.int32)
        slots[used] = np.arange(len(used))
        held = np.zeros((len(both), len(used) + 1), np.float32)
        held[np.arange(len(both)).repeat(sizes), slots.take(words)] = 1
        shared = held[:split, :-1] * self.word_weights[used].T[:, None] @ held[split:, :-1].T
        totals = self._word_totals.take(both, axis=0).T
        ours, theirs = totals[:, :split, None], totals[:, None, split:]
        in_words = [*(shared[:2] / np.sqrt(ours[:2] * theirs[:2] + 1e-9)), shared[2], shared[4]]
        in_words += [ours[3] - shared[3], theirs[3] - shared[3]]

        tags = np.ascontiguousarray(self._all_tags.take(both, axis=0).T)
        known = np.where(tags[:, :split, None] > 0, tags[:, :split, None], -1)
        same = known == tags[:, None, split:]
        other_wearer = (known[-1:] * tags[-1, split:] > 0) & ~same[-1]
        return np.concatenate([cosines, in_words, same, other_wearer], dtype=np.float32)

    @cached_property
    def _broad(self) -> Floats:
        return unit_rows(self.embedding[:, :_BROAD_WIDTH])

    @cached_property
    def _all_tags(self) -> Indices:
        return np.column_stack([self.types.numbers + 1, self.types.groups + 1, self.tags])

    @cached_property
    def terms(self) -> Sparse:
        """Unit rows over words, for finding like titles."""
        weights = np.sqrt(self.word_weights[:, 0] * self.word_weights[:, 1])
        terms = self.words.copy()
        lengths = np.sqrt(self.words @ weights).repeat(np.diff(terms.indptr))
        terms.data = np.sqrt(weights)[terms.indices] / lengths
        return terms

    @cached_property
    def _word_totals(self) -> Floats:
        return self.words @ self.word_weights


def _small_baskets(shop: Shop) -> Sparse:
    """The latest small orders and bundles, which show what titles share within a basket."""
    baskets = [shop.orders.baskets, shop.bundle_items]
    for at, matrix in enumerate(baskets):
        sizes = np.diff(matrix.indptr)
        baskets[at] = matrix[np.flatnonzero((sizes > 1) & (sizes <= _BASKET_SIZE))[-_BASKETS:]]
    return sparse.vstack(baskets, format="csr")


def _word_weights(words: Sparse, pairs: Sparse) -> list[Floats]:
    """Squared IDF, then three weights from how often a word recurs among a basket's titles."""
    products = words.sum(axis=0).clip(1)
    kept, seen = (words * (pairs @ words)).sum(axis=0), pairs.sum(axis=1) @ words
    rarity = np.log2(products).astype(int)
    usual = (np.bincount(rarity, kept) + 1) / (np.bincount(rarity, seen) + _SHRINKAGE)
    loyalty = np.minimum((kept + _SHRINKAGE * usual[rarity]) / (seen + _SHRINKAGE), 0.99)
    surprise = np.log1p(loyalty / (1 - loyalty) * words.shape[0] / products)
    idf = np.log((1 + words.shape[0]) / (1 + products)) + 1
    return [idf**2, loyalty * surprise**2, loyalty * surprise, -np.log1p(-loyalty)]


def _tags(titles: TitleSignals) -> Indices:
    catalogue, (tokens, vocabulary) = titles.catalogue, titles.tokens
    departments = (path.partition(" > ")[0] for path in catalogue.categories)
    by_shop = map(numbered, (catalogue.categories, departments, catalogue.vendors))
    words, starts = np.append(tokens.indices + 1, [0, 0]), tokens.indptr[:-1]
    sizes = np.diff(tokens.indptr)
    first, last = words[starts] * (sizes > 0), words[starts + sizes - 1] * (sizes > 0)
    opening = (first * (len(vocabulary) + 1) + words[starts + 1]) * (sizes > 1)
    named = np.array([[word in names for names in WEARERS] for word in vocabulary], np.float32)
    wearers = tokens @ named.reshape(-1, len(WEARERS)) > 0
    wearer = (wearers.argmax(axis=1) + 1) * (wearers.sum(axis=1) == 1)
    return np.column_stack([*by_shop, first, opening, last, wearer])
