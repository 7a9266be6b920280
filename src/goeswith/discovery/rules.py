"""The shop's own rules for its bundles, from one small TOML file."""

import calendar
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from difflib import get_close_matches
from itertools import chain
from math import inf
from pathlib import Path
from typing import Any, get_args

import numpy as np

from goeswith.data import (
    Catalogue,
    InputError,
    Kind,
    Mask,
    Shape,
    Slots,
    as_slots,
    shape_of,
    size_of,
)
from goeswith.signals import Signals

MIN_SIZE, MAX_SIZE = 2, 5
MAX_BYTES = 2**20
LONGEST_THEME, MOST_RECIPES = 200, 100

_CHOICES = {"shapes": get_args(Shape), "kinds": get_args(Kind)}
_RANGES = {
    "min_stock": (0, inf),
    "min_size": (MIN_SIZE, MAX_SIZE),
    "max_size": (MIN_SIZE, MAX_SIZE),
    "min_price": (0, inf),
    "max_price": (0, inf),
    "discount": (0, 0.9),
    "min_margin": (0, 0.95),
}
_MONTHS = {
    spelling.lower(): number
    for number in range(1, 13)
    for spelling in (str(number), calendar.month_name[number], calendar.month_abbr[number])
}


@dataclass(frozen=True, kw_only=True)
class Rules:
    ban_products: tuple[str, ...] = ()
    ban_categories: tuple[str, ...] = ()
    feature_products: tuple[str, ...] = ()
    feature_categories: tuple[str, ...] = ()
    min_stock: float = 0
    min_size: int = MIN_SIZE
    max_size: int = MAX_SIZE
    min_price: float = 0  # of the products' prices added up
    max_price: float = inf
    season: tuple[str, ...] = ()  # months, by name or number
    discount: float = 0.1
    min_margin: float = 0.2
    shapes: tuple[str, ...] = _CHOICES["shapes"]
    kinds: tuple[str, ...] = _CHOICES["kinds"]
    theme: str = ""  # in the owner's words
    only_categories: tuple[str, ...] = ()
    recipes: tuple[tuple[str, ...], ...] = ()  # of type names; a name given twice is a pick of 2

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name in _RANGES:
                _check_range(field.name, value)
            else:
                tidy = _TIDIERS.get(field.name, _as_texts)
                object.__setattr__(self, field.name, tidy(field.name, value))
        if self.min_size > self.max_size or self.min_price > self.max_price:
            raise InputError("The rules set a minimum size or price above the maximum.")
        if unknown := [month for month in self.season if month.lower() not in _MONTHS]:
            raise InputError(f'The season takes months, such as "Nov" or 11, not {unknown[0]!r}.')

    @classmethod
    def from_toml(cls, path: str | Path) -> "Rules":
        if Path(path).stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over 1 MB, too large for a rules file.")
        try:
            given = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path} is not a UTF-8 TOML file: {error}.") from None
        return cls.of(given, str(path))

    @classmethod
    def of(cls, given: "Rules | Mapping[str, Any]", source: str = "The dict of rules") -> "Rules":
        """Rules from their keys and values, as a file or a caller gives them."""
        if isinstance(given, Rules):
            return given
        if not isinstance(given, Mapping):
            raise InputError("Give the rules as a Rules or a dict; Rules.from_toml reads a file.")
        known = [field.name for field in fields(cls)]
        for key in sorted(map(str, given.keys() - set(known))):
            options = get_close_matches(key.lower(), known) or known
            raise InputError(f"{source} has the unknown key {key!r}: use {' or '.join(options)}.")
        return cls(**given)

    @property
    def chosen(self) -> dict[str, Any]:
        """The rules that differ from the defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: _as_json(value) for field, value in values if value != field.default}

    @property
    def months(self) -> list[int]:
        return [_MONTHS[month.lower()] for month in self.season]

    def check(self, signals: Signals, before: "Rules") -> None:
        """Refuse a name that is new since `before` and that the shop does not have.

        Passing over a misspelt name would let a banned product through. One that was right when it
        was set stays, as its product may come back.
        """
        shop = signals.shop
        products = {*self.ban_products, *self.feature_products}
        shop.catalogue.ids.numbers(
            sorted(products - {*before.ban_products, *before.feature_products})
        )
        for name in sorted(self._categories - before._categories):
            if not _matching(shop.catalogue, (), (name,)).any():
                raise InputError(f"The rules name the category {name!r}, which no product has.")
        for name in sorted(set(chain(*self.recipes)) - set(chain(*before.recipes))):
            if not len(signals.types.named(name)):
                raise InputError(_no_such_type(name, signals))
        if self.season and shop.orders.times is None:
            raise InputError("The rules set a season, but the orders have no dates.")

    def banned(self, catalogue: Catalogue) -> Mask:
        return _matching(catalogue, self.ban_products, self.ban_categories)

    def allowed(self, catalogue: Catalogue) -> Mask:
        """The products that are neither banned nor short of stock."""
        return ~self.banned(catalogue) & ~(catalogue.stock < self.min_stock)

    def featured(self, catalogue: Catalogue) -> Mask:
        return _matching(catalogue, self.feature_products, self.feature_categories)

    def in_categories(self, catalogue: Catalogue) -> Mask:
        """The products that the list may use. Suggestions for a cart may use any."""
        if not self.only_categories:
            return np.ones(len(catalogue), bool)
        return _matching(catalogue, (), self.only_categories)

    def fits(self, bundle: Slots, catalogue: Catalogue) -> bool:
        """Whether a bundle has a wanted shape, size and price.

        A deal's price is that of its best-selling options. An unknown one is outside any range.
        """
        slots = as_slots(bundle)
        if (
            shape_of(slots) not in self.shapes
            or not self.min_size <= size_of(slots) <= self.max_size
        ):
            return False
        if self.min_price == 0 and self.max_price == inf:
            return True
        price = sum(catalogue.prices[list(s.items[: s.pick])].sum() * s.quantity for s in slots)
        return bool(self.min_price <= round(price, 2) <= self.max_price)

    @property
    def _categories(self) -> set[str]:
        return {*self.ban_categories, *self.feature_categories, *self.only_categories}


def _check_range(name: str, value: Any) -> None:
    low, high = _RANGES[name]
    whole = name.endswith("size")
    if type(value) not in ((int,) if whole else (int, float)) or not low <= value <= high:
        allowed = f"from {low} to {high}" if high < inf else f"of {low} or more"
        number = "a whole number" if whole else "a number"
        raise InputError(f"The rule {name} must be {number} {allowed}, not {value!r}.")


def _as_texts(name: str, value: Any) -> tuple[str, ...]:
    values = value if isinstance(value, list | tuple) else [value]
    if any(type(one) not in (str, int) for one in values):
        raise InputError(f'The rule {name} must be a list of names, such as ["A", "B"].')
    return tuple(str(one).strip() for one in values)


def _as_choices(name: str, value: Any) -> tuple[str, ...]:
    given, known = {text.lower() for text in _as_texts(name, value)}, _CHOICES[name]
    if not given or given - set(known):
        raise InputError(f"The rule {name} takes one or more of {', '.join(known)}, not {value!r}.")
    return tuple(choice for choice in known if choice in given)


def _as_theme(name: str, value: Any) -> str:
    if not isinstance(value, str) or len(value) > LONGEST_THEME:
        raise InputError(f"The rule {name} must be text of at most {LONGEST_THEME} characters.")
    return " ".join(value.split())


def _as_recipes(name: str, value: Any) -> tuple[tuple[str, ...], ...]:
    """Each is a list of types, or a text such as "Curry + Rice"."""
    given = value if isinstance(value, list | tuple) else [value]
    if len(given) > MOST_RECIPES:
        raise InputError(f"The rules can have at most {MOST_RECIPES} recipes.")
    recipes = [_as_texts(name, one.split("+") if isinstance(one, str) else one) for one in given]
    for recipe in recipes:
        if not MIN_SIZE <= len(recipe) <= MAX_SIZE or not all(recipe):
            raise InputError(
                f"A recipe names {MIN_SIZE} to {MAX_SIZE} types, as in "
                f'[["Curry", "Rice"], ["Bag", "Bag", "Bag"]], not {" + ".join(recipe)!r}.'
            )
    return tuple(dict.fromkeys(recipes))


_TIDIERS = {"shapes": _as_choices, "kinds": _as_choices, "theme": _as_theme, "recipes": _as_recipes}


def _as_json(value: Any) -> Any:
    return list(map(_as_json, value)) if isinstance(value, tuple) else value


def _no_such_type(name: str, signals: Signals) -> str:
    labels = {x.casefold(): x for x in (*signals.types.labels, *signals.types.group_labels)}
    nearest = [labels[key] for key in get_close_matches(name.casefold(), labels, cutoff=0.4)]
    hint = f" The nearest are: {', '.join(nearest)}." if nearest else ""
    return f"A recipe names the type {name!r}, which no product has.{hint}"


def _matching(catalogue: Catalogue, products: tuple[str, ...], categories: tuple[str, ...]) -> Mask:
    matched = np.zeros(len(catalogue), bool)
    matched[catalogue.ids.numbers(id_ for id_ in products if id_ in catalogue.ids)] = True
    for category in categories:
        wanted = _steps(category)
        paths = {path for path in set(catalogue.categories) if wanted in _steps(path)}
        matched |= [path in paths for path in catalogue.categories]
    return matched


def _steps(path: str) -> str:
    return "".join(f">{step.strip()}" for step in path.casefold().split(">")) + ">"
