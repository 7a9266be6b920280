"""Titles to words and vectors."""

from goeswith.text.encoders import Encoder, open_encoder
from goeswith.text.titles import Title, parse_title, same_sort, words_of

__all__ = ["Encoder", "Title", "open_encoder", "parse_title", "same_sort", "words_of"]
