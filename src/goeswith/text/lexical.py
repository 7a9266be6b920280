"""A title encoder that needs no download: it knows spelling, not meaning."""

from collections.abc import Sequence
from functools import lru_cache
from zlib import crc32

import numpy as np

from goeswith.data import Floats
from goeswith.text.tfidf import trigrams, unit_rows
from goeswith.text.words import words_of

WIDTH = 384


class LexicalEncoder:
    """Hashes each word and its letter trigrams into a signed vector."""

    def __init__(self, name: str) -> None:
        self.name = name

    def encode(self, texts: Sequence[str]) -> Floats:
        vectors = np.zeros((len(texts), WIDTH), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in words_of(text):
                vector += _word_vector(word)
        # Rounded as a saved model rounds them, so that saving changes no answer.
        return unit_rows(vectors).astype(np.float16).astype(np.float32)


@lru_cache(maxsize=50_000)
def _word_vector(word: str) -> Floats:
    hashes = np.array([crc32(piece.encode()) for piece in (word, *trigrams(word))])
    signs = np.where(hashes >> 31, 1.0, -1.0)
    return (np.bincount(hashes % WIDTH, signs, WIDTH) / np.sqrt(len(hashes))).astype(np.float32)
