"""Diets, allergens and exclusions in an intent. Only the shop's own words can meet them."""

import re
from typing import NamedTuple

from goeswith.text.words import singular, words_of

_DIETS = (
    "vegan|vegetarian|veggie|pescatarian|plant based|halal|kosher|jain|keto|paleo|organic|diabetic"
    "|co?eliac|hypoallergenic|decaf|non alcoholic"
    "|low (?:carb|fat|sugar|salt|sodium|calorie|fodmap)"
)
# A title that does not mention one of these may still contain it.
_INGREDIENTS = (
    "gluten|wheat|dairy|milk|lactose|egg|nut|peanut|tree nut|sesame|soya?|fish|shellfish|seafood"
    "|celery|mustard|sulphite|sugar|salt|alcohol|caffeine|meat|pork|beef|onion|garlic|latex|nickel"
)
_WITHOUT = "no|not|without|except|avoid|avoiding"
_CLAIM = re.compile(
    rf"\b(?:(?P<negated>non |not |no )?(?P<diet>{_DIETS})(?: friendly)?"
    rf"|(?:free (?:from|of)|allergic to|intolerant to) (?P<a>\w+)"
    rf"|(?P<b>\w+) (?:free(?! range)|allergy|intolerant|intolerance)"
    rf"|(?:{_WITHOUT}) (?P<c>{_INGREDIENTS})|(?:{_WITHOUT}) (?P<word>\w+))"
    rf"(?P<more>(?: (?:or|and|nor) (?:{_INGREDIENTS})(?! free))*)\b"
)
# "gluten and dairy free"
_FIRST_OF_LIST = re.compile(
    rf"\b({_INGREDIENTS})(?: and| or)? (?=(?:(?:{_INGREDIENTS})(?: and| or)? )+(?:free|allergy))"
)
_ALSO_MET_BY = {
    "vegan": "plant based",
    "plant based": "vegan",
    "vegetarian": "vegan|veggie|plant based",
    "veggie": "vegan|vegetarian|plant based",
    "coeliac": "gluten free",
    "celiac": "gluten free",
}


class Claim(NamedTuple):
    wording: str
    stated_by: str  # a pattern over `normalised` text
    wanted: bool = True  # False if products that have the words are to be left out

    def met_by(self, text: str) -> bool:
        if not self.wanted:
            return not re.search(rf"\b(?:{self.stated_by})\b", text)
        denied = re.search(rf"\b(?:non|not|no)(?: suitable)?(?: for)? (?:{self.stated_by})\b", text)
        return not denied and bool(re.search(rf"\b(?:{self.stated_by})\b", text))


def normalised(text: str) -> str:
    return " ".join(map(singular, words_of(text)))


def split_claims(clause: str) -> tuple[list[Claim], str]:
    """The claims of a clause, and its other words."""
    text, claims = _FIRST_OF_LIST.sub(r"\1 free ", normalised(clause)), []

    def take(found: re.Match[str]) -> str:
        if diet := found["diet"]:
            stated_by = "|".join(filter(None, [diet, _ALSO_MET_BY.get(diet)]))
            claims.append(Claim(diet, stated_by, wanted=not found["negated"]))
            return found["more"]
        if word := found["word"]:
            claims.append(Claim(word, word, wanted=False))
        listed = re.findall(rf"\b(?:{_INGREDIENTS})\b", found["more"])
        for what in filter(None, [found["a"], found["b"], found["c"], *listed]):
            claims.append(Claim(f"{what} free", f"{what} free|(?:free (?:from|of)|without) {what}"))
        return ""

    return claims, _CLAIM.sub(take, text)
