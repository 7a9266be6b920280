"""What titles and categories say about products."""

from functools import cached_property

import numpy as np
from scipy import sparse

from goeswith.data import Catalogue, Floats, Indices, Mask, Sparse, State, top_k
from goeswith.data.arrays import numbered
from goeswith.signals.orders import OrderSignals
from goeswith.text import Encoder, Title, parse_title, variant_key, words_of
from goeswith.text.tfidf import tfidf
from goeswith.text.words import COLOURS, DESCRIBING, singular

# Encoding costs a millisecond or two a title. A catalogue past the first size has only so many
# encoded, and the vectors of the others are estimated from their words.
ALL_ENCODED_UP_TO, ENCODED = 8000, 3000
_L2_PENALTY = 0.3


class TitleSignals:
    """Each matrix has a unit-length row for each product, or zeros where there is no text."""

    def __init__(self, catalogue: Catalogue, encoder: Encoder, orders: OrderSignals) -> None:
        self.catalogue = catalogue
        self.encoder = encoder
        self._orders = orders
        self._parsed: dict[int, Title] = {}

    def state(self) -> State:
        """So that a saved model answers without its encoder."""
        return {"known": self.known.astype(np.float16), "variants": self.variants}

    def restore(self, state: State) -> None:
        self.known, self.variants = state["known"].astype(np.float32), state["variants"]

    def __getstate__(self) -> State:
        """Another process is spared the encoding. The rest is quicker to redo than to send."""
        return {name: v for name, v in vars(self).items() if name != "vectors"} | {"_parsed": {}}

    def parsed(self, item: int | np.integer) -> Title:
        number = int(item)
        if number not in self._parsed:
            self._parsed[number] = parse_title(self.catalogue.titles[number])
        return self._parsed[number]

    @cached_property
    def titled(self) -> Mask:
        return np.array([bool(title) for title in self.catalogue.titles], bool)

    @cached_property
    def encoded(self) -> Indices:
        """The products whose titles the encoder reads: all, or the best-sellers and a sample."""
        titled = np.flatnonzero(self.titled)
        if len(titled) <= ALL_ENCODED_UP_TO:
            return titled
        best = titled[top_k(self._orders.counts[titled] * 1.0, ENCODED * 2 // 3)]
        best = best[self._orders.counts[best] > 0]
        rest = np.setdiff1d(titled, best)
        return np.union1d(best, spread_over(rest, ENCODED - len(best)))

    @cached_property
    def vectors(self) -> Floats:
        """Sentence vectors. A shop without titles never opens the encoder, and gets one column."""
        if len(self.known) < self.titled.sum():
            vectors = _estimated(self.words, self.encoded, self.known)
        else:
            vectors = np.zeros((len(self.catalogue), self.known.shape[1]), np.float32)
        vectors[self.encoded] = self.known
        return vectors

    @cached_property
    def known(self) -> Floats:
        """The vectors of the `encoded` products."""
        texts = [self.catalogue.titles[item] for item in self.encoded.tolist()]
        return self.encoder.encode(texts) if texts else np.zeros((0, 1), np.float32)

    @cached_property
    def tokens(self) -> tuple[Sparse, list[str]]:
        """Products by words, each row in the order of its title, and the words."""
        numbers: dict[str, int] = {}
        rows = list(map(words_of, self.catalogue.titles))
        words = [numbers.setdefault(word, len(numbers)) for row in rows for word in row]
        starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        cells = np.ones(len(words), np.float32), np.array(words, np.int32), starts
        return sparse.csr_array(cells, (len(rows), len(numbers))), list(numbers)

    @cached_property
    def words(self) -> Sparse:
        """TF-IDF over words."""
        return tfidf(self.tokens[0].copy().sign())

    @cached_property
    def variants(self) -> Indices:
        """Two rows: a number shared by a product's sizes, packs and colours; and its colour."""
        # Parsing is slow, so it is kept for titles that differ in describing words alone.
        tokens, words = self.tokens
        stems = numbered(singular(w) if w.isalpha() and w not in DESCRIBING else "" for w in words)
        marks = np.random.default_rng(0).integers(2**50, size=len(words) + 1)[stems] * (stems > 0)
        sums = tokens.copy().sign().astype(np.int64) @ marks
        _, alike, counts = np.unique(sums, return_inverse=True, return_counts=True)
        items = np.flatnonzero((counts[alike] > 1) & self.titled)
        parsed = list(map(self.parsed, items))
        parents, colours = -np.arange(len(sums), dtype=np.int32), np.zeros(len(sums), np.int32)
        found = numbered(map(variant_key, parsed))
        parents[items[found > 0]] = found[found > 0]
        colours[items] = numbered(COLOURS.intersection(title.words) for title in parsed)
        return np.array([parents, colours])


def spread_over(items: Indices, most: int) -> Indices:
    """At most so many of the items, evenly spaced."""
    return items[np.linspace(0, len(items) - 1, min(len(items), most)).astype(int)]


def _estimated(words: Sparse, encoded: Indices, known: Floats) -> Floats:
    """A static embedding of the shop's words, fitted to the known vectors by ridge regression."""
    used = np.unique(words[encoded].indices)
    terms, centre = words[:, used], known.mean(axis=0)
    seen, by_word = terms[encoded], np.zeros((len(used), known.shape[1]), np.float32)
    damping = 1 / (seen.T @ seen.sum(axis=1) + _L2_PENALTY)[:, None]
    for _ in range(8):
        by_word += damping * (seen.T @ (known - centre - seen @ by_word) - _L2_PENALTY * by_word)
    vectors = terms @ by_word
    vectors += centre
    vectors /= np.sqrt(np.vecdot(vectors, vectors))[:, None]
    vectors[np.diff(words.indptr) == 0] = 0
    return vectors
