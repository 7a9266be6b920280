"""Model-written word lists, and the layouts of known platforms."""

import re
import tomllib
import unicodedata
from importlib.resources import files
from typing import Any

import polars as pl

# Exact spellings of "no value". A product may really be called NA or None, so those get a trial.
NEVER_A_VALUE = ["", "(not set)", "\\N", "#N/A", "#NV", "#REF!", "#VALUE!", "<NA>"]
NEVER_A_VALUE += ["#DIV/0!", "#NAME?", "#NUM!", "#WERT!", "#BEZUG!", "#VALEUR!"]
NO_VALUE = NEVER_A_VALUE + "NULL null Null NaN nan NaT NA N/A n/a None none - -- undefined".split()
MAYBE_A_CODE = ["NA", "None"]


def unaccented(text: str) -> str:
    bare = re.sub("[\u0300-\u036f\u3099\u309a]", "", unicodedata.normalize("NFKD", text))
    return bare.replace("ı", "i").replace("ł", "l")


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(unaccented((files(__name__) / name).read_text(encoding="utf-8")))


WORDS: dict[str, list[str]] = _load("cells.toml")
_ENGLISH = {word: key for key, words in _load("glossary.toml").items() for word in words.split()}
_ENGLISH = {key: key for key in _ENGLISH.values()} | _ENGLISH


def pattern(*lists: str) -> str:
    """For any word of these lists in `cells.toml`."""
    return f"(?:{'|'.join(words for name in lists for words in WORDS[name])})"


def folded(text: pl.Expr) -> pl.Expr:
    """Lower case, without accents, with single spaces in place of punctuation."""
    plain = text.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"\p{Mn}", "")
    plain = plain.str.replace_many(["ı", "ł"], ["i", "l"])
    return plain.str.replace_all(r"[^\p{L}\p{N}]+", " ").str.strip_chars()


def says(text: pl.Expr, *lists: str) -> pl.Expr:
    """Whether the whole text is in one of these lists."""
    return folded(text).str.contains(f"^{pattern(*lists)}$")


def mentions(text: pl.Expr, *lists: str) -> pl.Expr:
    return folded(text).str.contains(pattern(*lists))


def in_english(header: str) -> list[str]:
    """The fewest words of the glossary that spell a header without spaces, or else none."""
    spelled: dict[int, list[str]] = {0: []}
    for start in range(len(header)):
        for stop in range(start + 1, len(header) + 1) if start in spelled else ():
            if (word := _ENGLISH.get(header[start:stop])) is not None:
                longer = [*spelled[start], word]
                spelled[stop] = min(spelled.get(stop, longer), longer, key=len)
    return spelled.get(len(header), [])
