"""What a product title says the product is."""

import html
import re
from dataclasses import dataclass

_WORD = re.compile(r"[^\W_]+")
_CLAUSE_END = re.compile(r"[,(|]| - | for | with | in ", re.IGNORECASE)


@dataclass(frozen=True)
class Title:
    words: tuple[str, ...]  # lower case, without stock codes and pack sizes
    head: str  # the singular noun for what the product is; empty if there is none


def words_of(text: str) -> list[str]:
    """Every run of letters and digits, in lower case."""
    return _WORD.findall(html.unescape(text).lower())


def parse_title(title: str) -> Title:
    lead = [word for word in words_of(_CLAUSE_END.split(title)[0]) if word.isalpha()]
    words = tuple(word for word in words_of(title) if word.isalpha())
    return Title(words, lead[-1].removesuffix("s") if lead else "")


def same_sort(first: Title, second: Title) -> bool:
    """Whether two products are one sort of thing, in whatever design, size or flavour."""
    return bool(first.head) and first.head == second.head


def mere_variant(first: Title, second: Title) -> bool:
    """Whether two titles are one product in another size, colour or pack."""
    return bool(first.words) and first.words == second.words
