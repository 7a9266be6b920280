"""Titles to words and vectors."""

from goeswith.text.encoders import Encoder, open_encoder
from goeswith.text.titles import Title, parse_title
from goeswith.text.variants import variant_key
from goeswith.text.words import words_of

__all__ = [
    "Encoder",
    "Title",
    "open_encoder",
    "parse_title",
    "variant_key",
    "words_of",
]
