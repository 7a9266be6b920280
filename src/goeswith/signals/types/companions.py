"""Which products suit one another, going by the catalogue alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from goeswith.data import Floats, Indices, Mask, Sparse
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.fit import Fit
from goeswith.signals.types.table import UNKNOWN
from goeswith.text import Title, parse_title, words_of
from goeswith.text.lexicon import nouns
from goeswith.text.tfidf import term_matrix, tfidf
from goeswith.text.uses import Roles, outfits, place_in, roles_of, served_uses, uses
from goeswith.text.words import CATCH_ALL, COLOURS, MATERIALS, singular

if TYPE_CHECKING:
    from goeswith.signals.types.product_types import ProductTypes

SAMPLED_PRODUCTS = 300
# A shop is about one thing if so many of its products speak of it.
THEME_SHARE = 0.3
THEME_PRODUCTS = 5
MOST_GROUPS = 1000
PRODUCTS_TRIED = 40  # for one part of a kit


class Recipe(NamedTuple):
    """What could be added to a product. Each part has the products that could fill it."""

    name: str
    parts: list[Indices]  # the most needed first
    essential: int = 0  # so many of the first must be filled
    use: int = 0  # the bit of the use that each must serve, if any


class Companions:
    def __init__(self, types: "ProductTypes", titles: TitleSignals) -> None:
        self._types, self._titles, self._catalogue = types, titles, titles.catalogue
        self._fit = Fit(types, titles.catalogue)
        self._recipes: dict[tuple[int, int], list[Recipe]] = {}
        self._cosines = lru_cache(maxsize=4)(self._cosines_with)  # a kit asks once for each part
        self._roles: dict[int, Roles] = {}

    def suiting(self, item: int, allowed: Mask, k: int) -> list[int]:
        """Up to k products of other types for this one, best first, one of each type in turn."""
        each = [
            list(self.choices(item, part[allowed[part]], recipe.use))[:k]
            for recipe in self.recipes(item)
            for part in recipe.parts
        ]
        turns = (choices[turn][0] for turn in range(k) for choices in each if choices[turn:])
        return list(dict.fromkeys(turns))[:k]

    def recipes(self, item: int) -> list[Recipe]:
        group = int(self._types.groups[item])
        key = (int(self._types.numbers[item]), self.roles(item).core)
        if group in self._members and key not in self._recipes:
            found = [*self._by_use(item, group), *self._outfits(item), *self._by_name(item, group)]
            self._recipes[key] = [r for r in found if r.parts]
        return self._recipes.get(key, [])

    def choices(
        self, item: int, among: Indices, use: int = 0, least: Floats | float = 0.0
    ) -> Iterator[tuple[int, float]]:
        """Those that fit the product, each with its likeness from `least` to 1, likest first."""
        alike = self._likeness(item, among)
        best = np.argsort(-alike, kind="stable")[:PRODUCTS_TRIED]
        for at in best[(alike >= least)[best]].tolist():
            other = int(among[at])
            if (not use or self._serves(other, use)) and self._fit.fits(item, other):
                yield other, float(alike[at])

    def fit_together(self, item: int, other: int) -> bool:
        """Whether two parts can be in one kit."""
        sorts = {self._meaning(each).general or each for each in (item, other)}
        return len(sorts) == 2 and self._fit.same_wearer(item, other)

    def roles(self, item: int) -> Roles:
        """In a bicycle shop, a light is a bike light, and a fork is no cutlery."""
        if item not in self._roles:
            title = self._meaning(item)
            roles = roles_of(title)
            if self.theme.sort and title.family not in (self.theme.family, *_WORN):
                roles = roles.among(roles_of(self.theme).core)
            if title.edible and self._types.trade.menu:
                roles = roles.among(served_uses())
            self._roles[item] = roles
        return self._roles[item]

    @cached_property
    def theme(self) -> Title:
        """The thing that a specialist shop is about; an empty title for any other shop."""
        catalogue = self._catalogue
        sample = range(0, len(catalogue), len(catalogue) // SAMPLED_PRODUCTS + 1)
        sold = Counter(self._titles.parsed(item).general for item in sample)
        sold += Counter(parse_title(catalogue.types[item]).general for item in sample)
        spoken: Counter[str] = Counter()
        for item in sample:
            text = [catalogue.titles[item], catalogue.types[item], catalogue.categories[item]]
            text += [catalogue.descriptions[item], *catalogue.tags[item]]
            found = map(nouns().get, set(words_of(" ".join(text))))
            spoken.update({noun.general for noun in found if noun and not noun.edible})
        for noun, count in spoken.most_common(3):
            title = parse_title(noun)
            is_main = any(place_in(use, title) == (0, 0) for use in uses() if not use.broad)
            # It is what the others are for, and not just what most of them are.
            if sold[noun] and is_main and count >= max(THEME_SHARE * len(sample), THEME_PRODUCTS):
                return title
        return Title(())

    def _serves(self, item: int, use: int) -> bool:
        """A noun that often describes other things is not enough, unless the shop says so."""
        mention, title = self._types.mention(item), self._meaning(item)
        roles = self.roles(item)
        if not mention.product.title:
            return bool((roles.listed if title.edible else roles.core) & use)
        clear = title.sure or title.edible or title.about
        plain = title.listed and clear and (roles.core & use or not title.vague or title.about)
        return bool(roles.listed & use and (mention.product.stated or plain))

    def _meaning(self, item: int) -> Title:
        title = self._types.mention(item).meaning
        if self.theme.sort:
            noun = self._types.mention(item).noun.rpartition(" ")[2]
            special = parse_title(f"{self.theme.general} {noun}")
            if noun and special.noun == f"{self.theme.general} {noun}" and not special.vague:
                return special._replace(words=title.words)
        return title

    def _by_use(self, item: int, group: int) -> Iterator[Recipe]:
        own, roles = self._meaning(item), self.roles(item)
        for number, use in enumerate(uses()):
            bit = 1 << number
            if use.broad or not roles.core & bit or place_in(use, own) is None:
                continue
            parts = {}
            for other, (title, listed) in self._groups.items():
                place = place_in(use, title)
                if listed & bit and place and other != group and title.general != own.general:
                    parts[other] = place[::-1]
            best = sorted(parts, key=lambda other: (parts[other], other))
            yield Recipe(use.intent, [self._members[other] for other in best], use=bit)

    def _outfits(self, item: int) -> Iterator[Recipe]:
        own = self._groups[int(self._types.groups[item])][0]
        for main, *others in outfits():
            if own.general in main and self._is_worn(own):
                parts = [self._of_sorts(sorts) for sorts in others]
                if len(parts[0]):
                    yield Recipe(f"outfit {others[0][0]}", [p for p in parts if len(p)], 1)

    def _by_name(self, item: int, group: int) -> Iterator[Recipe]:
        """The shop's own word that two types belong together: a "Hive Stand" for a hive."""
        noun = _last_word(self._types.group_labels[group])
        mention = self._types.mention(item)
        if self._is_worn(mention.meaning) or mention.food or not mention.product.title:
            return
        if made_for := [self._members[g] for g in self._made_for.get(noun, ()) if g != group]:
            yield Recipe(f"for {noun}", made_for)

    def _of_sorts(self, sorts: Sequence[str]) -> Indices:
        found = [
            self._members[group]
            for group, (title, _) in self._groups.items()
            if title.general in sorts and self._is_worn(title)
        ]
        items = np.concatenate([np.empty(0, np.intp), *found])
        # A lunch bag is for lunch.
        return items[[not self._is_special_bag(item) for item in items.tolist()]]

    def _is_special_bag(self, item: int) -> bool:
        title = self._titles.parsed(item)
        return title.family == "bags" and any(title.noun in u.core for u in uses() if not u.broad)

    def _is_worn(self, title: Title) -> bool:
        return title.family in _WORN and (title.sure or not self.theme.sort or title.head == "top")

    def _likeness(self, item: int, among: Indices) -> Floats:
        """By titles, tags and vendor, and by being as dear for their kind."""
        level = 1 - np.abs(self._price_levels[among] - self._price_levels[item])
        return 0.8 * self._cosines(item)[among] + 0.2 * level

    def _cosines_with(self, item: int) -> Floats:
        words, labels = self._terms
        own = _row(words, item)
        # Garments of several makers share other words by chance: a tote skirt and a tote.
        if self._has_makers and self._is_worn(self._meaning(item)):
            own *= self._looks
        return np.maximum(words @ own, labels @ _row(labels, item))

    @cached_property
    def _has_makers(self) -> bool:
        return len(set(self._catalogue.vendors)) > 1

    @cached_property
    def _looks(self) -> Mask:
        """Which of the titles' words are colours or materials."""
        return np.isin(self._titles.tokens[1], [*COLOURS, *MATERIALS])

    @cached_property
    def _terms(self) -> tuple[Sparse, Sparse]:
        texts = zip(self._catalogue.tags, self._catalogue.vendors, strict=True)
        labels = ([*map(str.lower, tags), *filter(None, [vendor])] for tags, vendor in texts)
        return self._titles.words, tfidf(term_matrix(labels)[0])

    @cached_property
    def _price_levels(self) -> Floats:
        """From 0 to 1: each product's rank by price in its group."""
        levels = np.full(len(self._catalogue), 0.5)
        for items in self._members.values():
            known = items[np.isfinite(self._catalogue.prices[items])]
            order = known[np.argsort(self._catalogue.prices[known], kind="stable")]
            levels[order] = (np.arange(len(order)) + 0.5) / max(len(order), 1)
        return levels

    @cached_property
    def _members(self) -> dict[int, Indices]:
        groups = self._types.groups
        order = np.argsort(groups, kind="stable")
        parts = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
        largest = sorted(parts, key=len, reverse=True)[:MOST_GROUPS]
        return {int(groups[p[0]]): p for p in largest if len(p) and groups[p[0]] != UNKNOWN}

    @cached_property
    def _groups(self) -> dict[int, tuple[Title, int]]:
        """What each group is, and the uses that it goes along with, by its likeliest product."""
        found = {}
        for group, items in self._members.items():
            sort = parse_title(self._types.group_labels[group]).general
            same = (i for i in items[:5].tolist() if self._types.mention(i).meaning.general == sort)
            item = next(same, int(items[0]))
            found[group] = self._meaning(item), self.roles(item).listed
        return found

    @cached_property
    def _made_for(self) -> dict[str, list[int]]:
        """The groups whose label has each word just before its noun."""
        found = defaultdict(list)
        for group, items in self._members.items():
            mention = self._types.mention(int(items[0]))
            said = words_of(self._types.group_labels[group])
            is_part = mention.product.stated or mention.meaning.vague or not mention.noun
            if said[1:] and is_part and said[-1] not in CATCH_ALL and not mention.food:
                found[singular(said[-2])].append(group)
        return found


_WORN = ("clothes", "footwear", "accessories", "jewellery", "bags")


def _row(matrix: Sparse, row: int) -> Floats:
    dense, cells = np.zeros(matrix.shape[1], np.float32), slice(*matrix.indptr[row : row + 2])
    dense[matrix.indices[cells]] = matrix.data[cells]
    return dense


def _last_word(label: str) -> str:
    return singular("".join(words_of(label)[-1:]))
