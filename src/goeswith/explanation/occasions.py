"""What foods are for where the noun list knows only some of them, as on most menus."""

from collections.abc import Sequence
from dataclasses import replace

from goeswith.signals.types import ProductTypes
from goeswith.text import Title
from goeswith.text.trade import DRINKS
from goeswith.text.uses import Use, roles_of, uses

# A food shop is a restaurant if this share of what it is known to sell is savoury dishes.
DISHES = 0.4
_MEAL, _PART_OF_A_MEAL = "making up a meal", "choosing dishes for a meal"
# An unknown food that is bought with one of these is for the same meal.
_LIGHT_MEALS = {
    "having breakfast": ("breakfast", "croissant", "toast"),
    "having lunch": ("sandwich", "soup"),
}
_MAIN_DISHES = ("curry", "pizza", "pasta", "noodle")
_NO_DISH = (*DRINKS, "sweets")


def occasion(items: Sequence[int], types: ProductTypes) -> Use | None:
    """The meal that several sorts of food are for, if the shop's menu or a known one shows it."""
    mentions = list(map(types.mention, items))
    on_a_menu = all(m.food and m.product.title and m.parsed.brief for m in mentions)
    if not on_a_menu or len(set(map(types.group_label, items))) < 2:
        return None
    known = [mention.meaning for mention in mentions if mention.meaning.family]
    if types.trade.menu and types.share(_is_dish) >= DISHES:
        if any(title.family in _NO_DISH for title in known):
            return None
        # Two starters are no meal, and a dish that is not known may be one.
        meal, whole = _use(_MEAL)[0], any(title.sort in _MAIN_DISHES for title in known)
        return meal if whole else replace(meal, intent=_PART_OF_A_MEAL)
    for intent, nouns in _LIGHT_MEALS.items():
        use, bit = _use(intent)
        # One soup among many starters does not make them a lunch.
        pointing = 3 * sum(t.head in nouns for t in known) >= max(len(known), 1)
        if pointing and all(roles_of(t).listed & bit for t in known):
            return use
    return None


def _is_dish(title: Title) -> bool:
    return title.sort in _MAIN_DISHES or bool(roles_of(title).core & _use(_MEAL)[1])


def _use(intent: str) -> tuple[Use, int]:
    return next((use, 1 << number) for number, use in enumerate(uses()) if use.intent == intent)
