"""What to call one product, and what it can safely be taken to be. All text is in lower case."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple, TypeAlias

from goeswith.text import words
from goeswith.text.heads import BREAKS
from goeswith.text.language import FOREIGN_JOINERS
from goeswith.text.lexicon import WEAK, is_english, nouns
from goeswith.text.names import label_name, own_name
from goeswith.text.spelling import SHOWN_WORD
from goeswith.text.titles import Title, parse_title, tokens_of
from goeswith.text.trade import LITTLE_FOOD, MOSTLY_FOOD, Trade

Phrase: TypeAlias = tuple[str, ...]

_TOKEN = re.compile(rf"{SHOWN_WORD.pattern}|\S")
_OTHER_PRODUCT = words.word_set("for with fits compatible für mit pour avec")
_SILENT = words.JOINERS | words.PACKS | words.PADDING | (words.SIZES - {"mini"}) | FOREIGN_JOINERS
_PAIRED = words.word_set("trousers shorts leggings tights shoe boot sandal slipper sock glove")
# Past this many words, a title is a list of features and keywords.
_TELLING_WORDS = 12


class Product(NamedTuple):
    title: str
    type: str = ""
    group: str = ""
    stated: bool = False  # whether the type was given, not read from the title or orders
    vendor: str = ""
    category: str = ""
    english: bool = True  # these two are the shop's
    trade: Trade = Trade()


class Mention:
    def __init__(self, product: Product) -> None:
        self.product = product
        self.parsed = product.trade.read(product.title)

    @cached_property
    def tokens(self) -> list[str]:
        found = _TOKEN.findall(words.readable(self.product.title).lower())
        return ["&" if token in words.AND else token for token in found]

    @cached_property
    def type_name(self) -> str:
        """What its type, or else its group or category, calls it."""
        product = self.product
        if not product.stated:
            return "" if " / " in product.type else own_name(product.type, english=product.english)
        labels = (product.type, product.group, product.category.rpartition(" > ")[2])
        name = next(filter(None, (label_name(label, product.english) for label in labels)), "")
        frozen = labels[-1].lower().startswith("frozen ") and "frozen" not in name
        return f"frozen {name}" if frozen and name and not product.title else name

    @cached_property
    def meaning(self) -> Title:
        """The title, with its noun only if that can be trusted, or else with the type's."""
        if self._names_itself:
            return self.parsed
        product, typed = self.product, parse_title(self.type_name)
        words_ = self.parsed.words or typed.words
        if product.stated:
            last = self.type_name.rpartition(" ")[2]
            # Of all that "Pumps" may be, shoes are the least likely.
            if (one := parse_title(words.singular(last))).vague and typed.noun == last:
                typed = one
            fits = words.singular(last).endswith(words.singular(typed.head))
            # A "Rice Side Dish" is no dish.
            fits &= typed.edible or not any(parse_title(word).edible for word in typed.words)
            # "Peppers Green Bell" are food, but no spice.
            if not typed.listed and parse_title(product.type).words[-1:] != typed.words[-1:]:
                typed = typed._replace(noun=last, sort=last)
        else:
            doubted = self.parsed.listed and self.parsed.sort == typed.sort
            fits = words.singular(self.type_name) == typed.noun and not doubted
        if typed.family and fits and (typed.edible or not product.trade.food_shop):
            return typed._replace(words=words_, many=typed.many and not product.title)
        wider = parse_title(product.group)
        # A type of the shop's that the titles show to be tops, such as "Button-Ups"
        known = product.stated and product.title and wider.listed and not typed.listed
        return wider._replace(words=words_) if known else Title(words_)

    @property
    def food(self) -> bool:
        return self.meaning.edible or (self.product.trade.food_shop and not self.meaning.family)

    @cached_property
    def noun(self) -> str:
        """What it is, in the singular: "paper chain kit", "cup & saucer". Empty if unsure."""
        if self._names_itself and not self._is_better_typed():
            return self._completed_noun()
        if self.typed_by_role and self.parsed.brief and self.name and not self.food:
            return ""
        if self.product.stated and self.product.english:
            if self.heading:
                return ""
            start, space, last = self.type_name.rpartition(" ")
            plain = self.meaning.head == last
            return self.type_name if plain else start + space + words.singular(last)
        sets = (f"{what} set" for what, word in pairwise(self.tokens) if word == "set")
        return self.meaning.noun or next((noun for noun in sets if noun.endswith("ing set")), "")

    @property
    def typed_by_role(self) -> bool:
        """A biryani may take a curry's place in a meal, but is no kind of curry."""
        said = self.product.stated or self.parsed.listed
        return not said and self.type_name.rpartition(" ")[2] not in " ".join(self.tokens)

    @cached_property
    def heading(self) -> bool:
        """Whether the shop's type is a section, such as "Fantasy", and no word for the product."""
        product, last = self.product, self.type_name.rpartition(" ")[2]
        if not (product.stated and product.title and product.english):
            return False
        if product.type.lower() in words.AUDIENCES:
            return True
        if is_english(self.type_name) or words.singular(last) != last or last in words.UNCOUNTED:
            return False
        own = own_name(product.title, product.vendor)
        return not words.singular(own.replace(" ", "")).endswith(last)

    @cached_property
    def name(self) -> str:
        """What tells it apart, if that is short: "chicken korma", "roosevelt bike"."""
        product = self.product
        if not product.title:
            return self.type_name
        name = own_name(product.title, product.vendor, product.english)
        if not self.parsed.brief and name.count(" ") > 2:
            return ""
        # A model's name needs its noun, but a dish's does not.
        bare = name.count(" ") < 2 and not (self.parsed.family or product.trade.menu)
        if bare and product.stated and self.noun:
            last = self.noun.rpartition(" ")[2]
            return f"{name} {last}" if name and last[:4] not in name and product.english else name
        paired = self.meaning.general in _PAIRED and name.endswith(
            words.singular(self.meaning.head)
        )
        return words.plural(name) if paired else name

    @property
    def usual(self) -> str:
        """What to call it in a list: a food by its name, and any other thing by its noun."""
        by_name = (
            (self.food or self.product.trade.food_shop) and self.parsed.brief
        ) or not self.product.english
        return (self.name or self.noun) if by_name else (self.counted_noun or self.name)

    @property
    def counted_noun(self) -> str:
        """The noun, in the plural for what comes in pairs. An earring may be sold alone."""
        title = self.meaning
        paired = not _PAIRED.isdisjoint([title.general, title.head])
        paired |= title.general == "earring" and title.many
        plain = self.noun.rpartition(" ")[2] == title.head
        return words.plural(self.noun) if paired and plain else self.noun

    def descriptions(self, noun: str) -> list[Phrase]:
        """The runs of words that describe the product, less `noun`, sizes, amounts and codes."""
        first, *rest = self.tokens[:_TELLING_WORDS] or [""]
        tokens = [first, *takewhile(lambda token: token not in _OTHER_PRODUCT, rest)]
        silent = {token for token in tokens if _is_silent(token, noun)}
        silent |= {box for box, of in pairwise(tokens) if of == "of" and box in words.PACKAGING}
        return trimmed(runs_between(tokens, silent))

    @cached_property
    def _names_itself(self) -> bool:
        """Whether the title's noun is what the product is, and no motif or ingredient."""
        title, product = self.parsed, self.product
        borrowed = not product.english and title.edible and is_english(title.noun)
        if borrowed and product.trade.food_share < MOSTLY_FOOD:  # the "pasta" of "pasta de dientes"
            return False
        if not title.brief:
            return self._long_title_names_itself()
        if not title.listed or (title.sure and product.trade.food_shop):
            return title.listed
        labels = [label for label in (product.type, product.group) if label]
        as_typed = not labels or title.sort in {parse_title(label).sort for label in labels}
        # A type that names no thing ("Growing") says nothing against a noun of its department.
        at_home = title.edible and product.trade.food_share > LITTLE_FOOD
        at_home |= title.family.partition(" ")[0] in words.words_of(product.category)
        as_typed |= at_home and not any(parse_title(label).family for label in labels)
        if title.sure:
            return as_typed or title.vague or product.stated or not parse_title(product.type).sure
        if title.edible:
            return as_typed and (self._ends_its_clause() or not product.english)
        if product.stated:
            return as_typed
        return self._ends_its_clause() or words.singular(title.words[0]) == title.head

    def _is_better_typed(self) -> bool:
        """Whether the title has the type's noun, with what may only be a model's name before it."""
        title = self.parsed
        spelled = title.noun.partition(" ")[0] in tokens_of(self.product.title)
        doubtful = (title.vague and not title.about) or (" " in title.noun and not spelled)
        typed = words.singular(self.type_name.rpartition(" ")[2])
        return self.product.stated and doubtful and typed == title.head

    def _long_title_names_itself(self) -> bool:
        """Among so many words, a noun that is unlike the shop's others is a brand or a feature."""
        title, share = self.parsed, self.product.trade.food_share
        if title.edible:
            return share > (LITTLE_FOOD if title.listed else MOSTLY_FOOD)
        likely = title.sure or title.family == "electronics" or self._ends_its_clause()
        return title.listed and likely and share < MOSTLY_FOOD

    def _ends_its_clause(self) -> bool:
        tokens, head = tokens_of(self.product.title), self.parsed.head
        ends = [n for n, token in enumerate(tokens, 1) if words.singular(token).endswith(head[-4:])]
        after = takewhile(lambda token: token not in BREAKS, tokens[ends[0] :] if ends else [])
        motif = self.parsed.edible and self.product.trade.food_share < LITTLE_FOOD
        idle = words.DESCRIBING - words.MATERIALS if motif else words.DESCRIBING
        if self.parsed.edible and ends and not {"in", "with"}.isdisjoint(tokens[: ends[0]]):
            return False
        return all(token in idle or not token.isalpha() for token in after)

    def _completed_noun(self) -> str:
        title = self.parsed
        noun = title.noun
        for at, token in enumerate(self.tokens):
            if token[1:].startswith(f"-{noun.partition(' ')[0]}") and noun[1] != "-":
                noun = token[:2] + noun  # "t-light"
            if words.singular(token).endswith(title.head):
                after, then, *_ = (*self.tokens[at + 1 : at + 3], "", "")
                partner = nouns().get(then) if after == "&" and not title.edible else None
                if partner and partner.family == title.family and not partner.foreign:
                    return f"{noun} & {partner.text}"
                return f"{noun} kit" if after == "kit" else noun
        return noun


def is_name(word: str) -> bool:
    """Whether a word could be a brand or a design: it neither describes nor is a product."""
    letters = _letters(word)
    if len(letters) < 3 or letters in words.DESCRIBING or letters in FOREIGN_JOINERS:
        return False
    noun = nouns().get(letters)
    return noun is None or (noun.strength == WEAK and not noun.edible and not noun.vague)


def plurals(label: str) -> str:
    """A label in the plural, where it has one that is known."""
    parts = label.split(" & ")
    return " & ".join(words.plural(noun) if is_english(noun) else noun for noun in parts)


def runs_between(tokens: Iterable[str], gaps: set[str]) -> Iterator[Phrase]:
    return (tuple(run) for gap, run in groupby(tokens, gaps.__contains__) if not gap)


def trimmed(phrases: Iterable[Iterable[str]]) -> list[Phrase]:
    """The phrases, with no "&" left dangling."""
    stripped = (" ".join(phrase).strip("& ") for phrase in phrases)
    return [tuple(phrase.split()) for phrase in stripped if phrase]


def _is_silent(token: str, label: str) -> bool:
    letters = _letters(token)
    if not letters.isalpha() or len(letters) < 2 or not _SILENT.isdisjoint(token.split("-")):
        return token != "&"
    # The title may space its noun differently: "cakestand", "note books".
    stem, parts = words.singular(letters), _letters(label).split()
    whole = "".join(parts)
    return stem in parts or whole.startswith(stem) or whole.endswith((stem, letters))


def _letters(text: str) -> str:
    return text.replace("'", "").replace("-", "")
