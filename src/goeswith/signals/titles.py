"""What titles and categories say about products."""

from functools import cached_property

import numpy as np

from goeswith.data import Catalogue, Floats, Mask, Sparse, State
from goeswith.text import Encoder, Title, parse_title, words_of
from goeswith.text.tfidf import term_matrix, tfidf, trigrams


class TitleSignals:
    """Each matrix has a unit-length row for each product, or zeros where there is no text."""

    def __init__(self, catalogue: Catalogue, encoder: Encoder) -> None:
        self.catalogue = catalogue
        self.encoder = encoder
        self._parsed: dict[int, Title] = {}
        self._saved_vectors: Floats | None = None

    def state(self) -> State:
        """The vectors, so that a saved model answers without its encoder."""
        return {"vectors": self.vectors.astype(np.float16)}

    def restore(self, state: State) -> None:
        self._saved_vectors = state["vectors"]

    def parsed(self, item: int | np.integer) -> Title:
        number = int(item)
        if number not in self._parsed:
            self._parsed[number] = parse_title(self.catalogue.titles[number])
        return self._parsed[number]

    @cached_property
    def titled(self) -> Mask:
        return np.array([bool(title) for title in self.catalogue.titles], bool)

    @cached_property
    def vectors(self) -> Floats:
        """Sentence vectors. A shop without titles never opens the encoder, and gets one column."""
        if self._saved_vectors is not None:
            return self._saved_vectors.astype(np.float32)
        if not self.titled.any():
            return np.zeros((len(self.catalogue), 1), np.float32)
        return self.encoder.encode(self.catalogue.titles)

    @cached_property
    def words(self) -> Sparse:
        """TF-IDF over words."""
        return tfidf(self._word_counts[0])

    @cached_property
    def letters(self) -> Sparse:
        """TF-IDF over letter trigrams, which sees through plurals, typos and model numbers."""
        counts, words = self._word_counts
        return tfidf(counts @ term_matrix(map(trigrams, words))[0])

    @cached_property
    def categories(self) -> Sparse:
        """TF-IDF over the steps of each category path."""
        paths = (path.lower().split(" > ") if path else [] for path in self.catalogue.categories)
        return tfidf(term_matrix(paths)[0])

    @cached_property
    def _word_counts(self) -> tuple[Sparse, list[str]]:
        return term_matrix(map(words_of, self.catalogue.titles))
