"""The nouns of nouns.txt, ready for look-up."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from goeswith.text.words import plural, singular

# How likely a noun is to be the product itself when a title holds several.
WEAK, DOUBTFUL, SURE = 1, 2, 3
_MARKS = {"?": WEAK, "~": DOUBTFUL}
_SHORTEST_ENDING = 4


@dataclass(frozen=True, slots=True)
class Noun:
    text: str
    sort: str  # the first noun of its line
    general: str  # the first of its near-synonyms there
    family: str
    edible: bool
    strength: int
    vague: bool  # says little without the word before it
    foreign: bool


@cache
def nouns() -> dict[str, Noun]:
    """Every noun under its letters alone, singular and plural: "cakestand", "cakestands"."""
    found: dict[str, Noun] = {}
    listed = list(_read())
    for noun in listed:
        found.setdefault(_letters(noun.text), noun)
    for noun in listed:
        endings = ("s", "n", "e", "en") if noun.foreign and len(noun.text) > 4 else ()
        for form in (plural(noun.text), *(noun.text + ending for ending in endings)):
            found.setdefault(_letters(form), noun)
    return found


@cache
def departments() -> frozenset[str]:
    """Words for a whole department, in the singular."""
    families = {noun.family for noun in nouns().values()} | {"apparel", "clothing", "home"}
    return frozenset(map(singular, families))


@cache
def beginnings() -> frozenset[str]:
    """Every run of letters that more words could turn into a noun."""
    return frozenset(key[:end] for key in nouns() for end in range(1, len(key) - 1))


@lru_cache(maxsize=100_000)
def compound_ending(word: str) -> Noun | None:
    """The noun that ends a German compound: "tasse" for "kaffeetasse"."""
    for start in range(3, len(word) - _SHORTEST_ENDING + 1):
        noun = nouns().get(word[start:])
        if noun and noun.foreign:
            return noun
    return None


def is_english(noun: str) -> bool:
    """Whether a phrase ends in a listed English noun, so that an "s" would make its plural."""
    found = nouns().get(_letters(noun)) or nouns().get(noun.rpartition(" ")[2])
    return found is not None and not found.foreign


def _letters(text: str) -> str:
    return text.replace(" ", "").replace("-", "")


def _read() -> Iterator[Noun]:
    family, edible = "", False
    for line in files(__package__).joinpath("nouns.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            edible = line.startswith("[edible ")
            family = line.strip("[]").removeprefix("edible ")
        elif line and not line.startswith("#"):
            english, _, foreign = line.partition(" | ")
            parts = [part.split(", ") for part in (*english.split("; "), foreign) if part]
            sort = parts[0][0].strip("~?+")
            for part in parts:
                is_foreign = bool(foreign) and part is parts[-1]
                general = sort if is_foreign and len(parts) == 2 else part[0].strip("~?+")
                for entry in part:
                    strength = _MARKS.get(entry[0], DOUBTFUL if edible else SURE)
                    vague = entry.endswith("+")
                    text = entry.strip("~?+")
                    yield Noun(text, sort, general, family, edible, strength, vague, is_foreign)
