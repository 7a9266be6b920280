"""What kind of shop it is, which decides how far the noun of one of its titles is believed."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

from goeswith.text.lexicon import is_english, nouns
from goeswith.text.titles import Title, parse_title
from goeswith.text.words import word_set

# Shares of food. In a food shop, an unknown word is food too. With little, a food is a motif.
FOOD_SHOP, MOSTLY_FOOD, LITTLE_FOOD = 0.8, 0.7, 0.1
DRINKS = ("drinks", "wines and spirits")
# Shares of titles, or of the sales whose noun is known.
_VARIANTS, _FOR_PETS, _FLAVOURED_GOODS, _WEIGHED = 0.15, 0.08, 0.25, 0.25
_FEWEST_NOUNS, _FEWEST_TITLES = 12, 3
_SCENTED_OR_FLAVOURED = ("pet supplies", "health supplies", "skin care", "toiletries", "makeup")
_PETS = word_set("dog dogs cat cats puppy kitten pet pets canine feline")
_DASH = re.compile(r"\s[-–—]\s")
_WEIGHT = re.compile(r"\d ?(?:k?g|lbs?)\b", re.IGNORECASE)
_AFTER_A_WEIGHT = re.compile(rf"(\S+ \S.*?{_WEIGHT.pattern}) .+", re.IGNORECASE)


@dataclass(frozen=True)
class Trade:
    food_share: float = 0.5  # of sales
    menu: bool = False  # its food is served, and not sold by weight
    flavours: bool = False  # a food in a title is a flavour or scent, as in a pet shop
    variants: bool = False  # what follows a dash is a size, shade or filling
    strays: frozenset[str] = frozenset()  # departments of which it has only one noun

    @classmethod
    def of(cls, texts: Sequence[str], sales: Sequence[float]) -> Self:
        """From the titles of a shop's best-sellers."""
        variants = _have_variants(texts)
        titles = [parse_title(cls(variants=variants).stem(text)) for text in texts]
        flavours = _are_for_pets(titles) or _are_scented(titles, sales)
        plain = [Title(()) if _may_be_a_dish(title) else title for title in titles]
        food = 0 if flavours else share(plain, sales, lambda title: title.edible)
        stocked = defaultdict(set)
        for title in (title for title in titles if title.listed and not title.edible):
            stocked[title.family].add(title.noun)
        several = len({title.noun for title in titles if title.listed}) >= _FEWEST_NOUNS
        strays = frozenset(family for family, own in stocked.items() if several and len(own) == 1)
        weighed = sum(bool(_WEIGHT.search(text)) for text in texts)
        grocer = weighed >= _WEIGHED * len(texts) or len(stocked["cleaning supplies"]) > 2
        return cls(food, food >= FOOD_SHOP and not grocer, flavours, variants, strays)

    @property
    def food_shop(self) -> bool:
        return self.food_share >= FOOD_SHOP

    def stem(self, text: str) -> str:
        """A title without the variant: "Dew Cream" for "Dew Cream - Cherry"."""
        start, *rest = _DASH.split(text, maxsplit=1)
        is_variant = self.variants or (self.flavours and rest and not parse_title(rest[0]).sure)
        stem = start if is_variant else text
        weighed = _AFTER_A_WEIGHT.fullmatch(stem) if self.flavours else None
        return weighed[1] if weighed and not parse_title(stem).sure else stem

    def read(self, text: str) -> Title:
        """The title, without a noun that is unlikely to be the product in this shop."""
        title = parse_title(text)
        if (stem := self.stem(text)) != text:
            title = parse_title(stem)._replace(
                words=title.words, models=title.models, numbers=title.numbers
            )
        return Title(title.words, title.models, title.numbers) if self._doubts(title) else title

    def _doubts(self, title: Title) -> bool:
        if title.edible:
            # "Buttermilk Chicken" is no drink.
            meats = map(is_flesh, title.words)
            return self.flavours or (self.menu and title.family in DRINKS and any(meats))
        if self.food_shop and title.brief and title.family:
            known = title.sure and not title.vague and is_english(title.noun)
            return _may_be_a_dish(title) or not known
        return title.family in self.strays and not title.sure


def is_flesh(word: str) -> bool:
    return word in nouns() and nouns()[word].sort in ("meat", "fish", "tofu")


def _may_be_a_dish(title: Title) -> bool:
    """As "Chicken Bowl" may, but not a "Coffee Mug", whose noun is both words."""
    if title.edible or " " in title.noun or not title.brief:
        return False
    return any(noun and noun.edible for noun in map(nouns().get, title.words))


def share(titles: Sequence[Title], sales: Sequence[float], of: Callable[[Title], object]) -> float:
    """The share of such products in the sales of those whose noun is known."""
    pairs = zip(titles, sales, strict=True)
    known = [(t, sold) for t, sold in pairs if t.family and (t.edible or not t.vague)]
    # A few products say little either way.
    return (sum(sold for t, sold in known if of(t)) + 1) / (sum(sold for _, sold in known) + 2)


def _are_for_pets(titles: Sequence[Title]) -> bool:
    pets = sum(not _PETS.isdisjoint(title.words) and "hot" not in title.words for title in titles)
    return pets >= max(_FOR_PETS * len(titles), _FEWEST_TITLES)


def _are_scented(titles: Sequence[Title], sales: Sequence[float]) -> bool:
    """Whether goods that come in flavours and scents are much of what it sells."""
    listed = [title if title.listed else Title(()) for title in titles]
    if sum(map(_is_scented, listed)) < _FEWEST_TITLES:
        return False
    scented = share(listed, sales, _is_scented)
    # Some of the foods are the flavours.
    return scented >= max(_FLAVOURED_GOODS, 0.75 * share(listed, sales, lambda title: title.edible))


def _is_scented(title: Title) -> bool:
    return title.family in _SCENTED_OR_FLAVOURED or title.sort == "candle"


def _have_variants(texts: Sequence[str]) -> bool:
    """Whether many titles start alike up to a dash, and not as in "Brand - Product"."""
    parts = [each for text in texts if len(each := _DASH.split(text, maxsplit=1)) > 1]
    starts = Counter(start for start, _ in parts)
    shared = [each for each in parts if starts[each[0]] > 1]
    before, after = (sum(parse_title(each[at]).listed for each in shared) for at in (0, 1))
    branded = after > max(before, len(shared) / 3)
    return len(shared) >= max(_VARIANTS * len(texts), 2) and not branded
