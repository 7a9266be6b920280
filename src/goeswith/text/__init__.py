"""Titles to words and vectors."""

from goeswith.text.encoders import Encoder, open_encoder
from goeswith.text.titles import Title, mere_variant, parse_title, same_sort
from goeswith.text.words import words_of

__all__ = [
    "Encoder",
    "Title",
    "mere_variant",
    "open_encoder",
    "parse_title",
    "same_sort",
    "words_of",
]
