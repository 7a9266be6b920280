"""Porter stems, under which "cooking", "cooked" and "cooks" are one word."""

from functools import lru_cache

from goeswith.text.words import words_of


def stems(text: str) -> list[str]:
    """Each word in lower case, and stemmed if it has over three letters."""
    return [_stem(word) if len(word) > 3 else word for word in words_of(text)]


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    import snowballstemmer  # it loads thirty languages

    # A stemmer keeps state while it works, so threads can't share one.
    return snowballstemmer.stemmer("porter").stemWord(word)
