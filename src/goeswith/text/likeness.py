"""What a few products have in common and what tells them apart, in their own lower-case words."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from goeswith.text.mentions import Mention, Phrase, is_name, plurals, runs_between, trimmed
from goeswith.text.names import label_name, leading_words
from goeswith.text.spelling import Speller
from goeswith.text.titles import parse_title
from goeswith.text.words import AUDIENCES, DESCRIBING, MATERIALS, MOODS, common_start, singular

# Alone before a noun, these would say whom it is for, when they may only say what it shows.
_MISLEADING = frozenset({"dog", "cat", "pet"})


class Likeness:
    def __init__(self, mentions: Iterable[Mention]) -> None:
        self.mentions = list(mentions)
        products = [mention.product for mention in self.mentions]
        self.titles = [product.title for product in products]
        self.meanings = [mention.meaning for mention in self.mentions]
        self.english = all(product.english for product in products)
        self.speller = Speller([*self.titles, *(p.vendor for p in products)], self.english)
        self.one_sort = bool(_only(product.group for product in products))
        self.brief = all(mention.parsed.brief for mention in self.mentions)
        self.food = all(mention.food for mention in self.mentions)
        self.vendor = _only(product.vendor.lower() for product in products)
        known = [title.family for title in self.meanings if title.family not in ("", "goods")]
        if known[2:] and not self.brief:  # the only one of its department is likely misread
            known = [family for family in known if known.count(family) > 1]
        # Departments, where most products have one.
        self.families = sorted(set(known)) if 2 * len(known) > len(products) else []
        self.family = _only(self.families)
        common = common_start([product.category.split(" > ") for product in products])
        # The narrowest that holds them all.
        self.category = _category_name(common[-1]) if common else ""

    def __len__(self) -> int:
        return len(self.mentions)

    @cached_property
    def kind(self) -> str:
        """The one noun for several products, if there is one: "bag" for lunch and beach bags."""
        if len(self) < 2:
            return ""
        said = [m.noun or m.type_name * (self.one_sort and not m.heading) for m in self.mentions]
        if self.food and self.brief and any(m.typed_by_role for m in self.mentions):
            said = [mention.name.rpartition(" ")[2] for mention in self.mentions]
        if self.one_sort and self.english and self.brief and not any(said):
            said = [singular(mention.name.rpartition(" ")[2]) for mention in self.mentions]
            said = said if len({m.name for m in self.mentions}) > 1 and is_name(said[0]) else [""]
        if noun := _only(said):
            return noun
        last = _only(singular(noun.rpartition(" ")[2]) for noun in said)
        vague = any(title.vague for title in self.meanings)
        if last and self.one_sort and not vague:
            return last
        # One long title in several may have been misread: then it too has the others' noun.
        head, count = Counter(title.head for title in self.meanings).most_common(1)[0]
        others = [m.parsed for m in self.mentions if m.meaning.head != head]
        misread = all(
            head in map(singular, t.words) and not (t.brief or t.about or head in t.noun)
            for t in others
        )
        return head if others and misread and count > len(others) else ""

    @property
    def one_product(self) -> bool:
        """Whether their titles differ only in sizes, amounts or codes."""
        return len(self) > 1 and all(self.titles) and bool(_only(m.name for m in self.mentions))

    @property
    def section(self) -> str:
        """The shop's heading for them all, if it is no noun: "pain relief"."""
        return _only(m.product.type.lower() * m.heading for m in self.mentions)

    @cached_property
    def subject(self) -> str:
        """A noun that all of several long titles speak of: "camera" for a strap and a lens."""
        each = [{singular(word) for word in m.parsed.words} for m in self.mentions]
        common = set.intersection(*each) if each[1:] and not self.brief else set()
        said = (word for word in map(singular, self.mentions[0].parsed.words) if word in common)
        read = (title for title in map(parse_title, said) if title.family and not title.vague)
        food = any(mention.food for mention in self.mentions)
        return next((t.noun for t in read if t.edible == food and t.noun not in DESCRIBING), "")

    @property
    def kinds(self) -> str:
        """The same in the plural, unless it is a food that no title counts."""
        uncounted = self.food and not any(title.many for title in self.meanings)
        return self.kind if uncounted else plurals(self.kind)

    @cached_property
    def things(self) -> list[str]:
        """What each is called, once, in the plural for several; empty if any is called nothing."""
        counts = Counter(mention.usual for mention in self.mentions)
        many = {
            m.usual
            for m in self.mentions
            if m.usual == m.noun and not m.food and (m.meaning.many or counts[m.usual] > 1)
        }
        return [] if "" in counts else [plurals(m) if m in many else m for m in counts]

    def starts(self, most: int) -> list[str]:
        """Each title's first few words; empty unless they tell the products apart."""
        found = [leading_words(title, most) for title in self.titles]
        return found if all(found) and len(set(found)) == len(self) else []

    @cached_property
    def shared(self) -> list[str]:
        """Descriptions that every title has: "red stripe", "wooden"."""
        if not self._descriptions:
            return []
        every = (
            {part for phrase in each for part in (*phrase, *pairwise(phrase))}
            for each in self._descriptions
        )
        common = set.intersection(*every)
        found: list[list[str]] = []
        for phrase in self._descriptions[0]:
            for before, word in pairwise(("", *phrase)):
                if (before, word) in common:
                    found[-1].append(word)
                elif word in common:
                    found.append([word])
        phrases = dict.fromkeys(" ".join(phrase) for phrase in trimmed(found))
        return list(filter(self._stands_alone, phrases))

    @cached_property
    def range(self) -> str:
        """The brand or design that they share. What dishes share is only an ingredient or style."""
        if len(self) < 2 or not self.english or (self.food and self.brief):
            return ""
        named = [phrase for phrase in self.shared if any(map(is_name, phrase.split()))]
        brands = [] if self.brief else list(filter(self._opens, named))
        return max(brands or named, key=lambda phrase: phrase.count(" "), default="")

    @cached_property
    def designs(self) -> list[list[str]]:
        """For each product, the descriptions that not all of the others have."""
        common = {word for phrase in self.shared for word in phrase.split()} - {"&"}
        return [
            [" ".join(own) for phrase in each for own in trimmed(runs_between(phrase, common))]
            for each in self._descriptions
        ]

    def _is_by_chance(self, phrase: str) -> bool:
        """Whether one word is shared by chance: by two makers, or as part of a longer name."""
        makers = {mention.product.vendor for mention in self.mentions} - {""}
        after = Counter(
            word
            for m in self.mentions
            for before, word in set(pairwise(m.tokens))
            if before == phrase and is_name(word) and word not in m.noun
        )
        longer = any(1 < count < len(self) for count in after.values())
        return len(makers) > 1 or longer

    def _opens(self, phrase: str) -> bool:
        return any(mention.tokens[:1] == phrase.split()[:1] for mention in self.mentions)

    def _stands_alone(self, phrase: str) -> bool:
        """In long titles, a shared word may be a scrap of a feature: the "class" of "Class 10"."""
        if self.brief and " " not in phrase and is_name(phrase) and self._is_by_chance(phrase):
            return False
        if " " in phrase or self._opens(phrase):
            return True
        if self.brief:
            return phrase not in _MISLEADING
        return phrase.replace("'", "") in AUDIENCES | MATERIALS | MOODS

    @cached_property
    def _descriptions(self) -> list[list[Phrase]]:
        return [
            mention.descriptions(mention.noun if self.kind in mention.noun else self.kind)
            for mention in self.mentions
        ]


def _only(values: Iterable[str]) -> str:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else ""


def _category_name(category: str) -> str:
    """A label that lists several things is cut to its first, which would leave the others out."""
    name = label_name(category)
    return category.lower() if name and " & " in category else name * ("/" not in category)
