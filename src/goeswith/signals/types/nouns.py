"""Types from titles and tags, for the products that the shop gives none."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from goeswith.data import Catalogue, Indices
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.fit import wearers_of
from goeswith.signals.types.heads import agreed_heads, head_words, in_full
from goeswith.signals.types.table import LABEL_PARTS, Assignment, either, spelling_key
from goeswith.text import Title, parse_title
from goeswith.text.heads import BREAKS, tells
from goeswith.text.language import Language
from goeswith.text.lexicon import is_english, nouns
from goeswith.text.names import own_name
from goeswith.text.spelling import as_heading
from goeswith.text.trade import Trade, is_flesh
from goeswith.text.words import MOODS, SIZES, singular

# So many products make "lunch bag" a type of its own among the bags.
OWN_TYPE = 4
# A word that is mostly on one sort of thing tells its kinds apart. Any other is a design.
ONE_SORT_SHARE = 0.6
# On a menu, these nouns say what a dish is made of.
INGREDIENTS = "fresh food"
ALL_READ = 5000  # best-sellers
SIZED = ("clothes", "footwear")
_WEARER_LABELS = ("Women's", "Men's", "Children's")


def from_titles(
    titles: TitleSignals,
    language: Language,
    trade: Trade,
    given: Sequence[Assignment | None],
    sales: Indices,
) -> list[Assignment | None]:
    """`given`, with a type for every other product that has a title."""
    catalogue, found = titles.catalogue, list(given)
    # A common kind is a type of its own, as "Lunch Bag" is, for the deals that orders may give.
    kinds = bool(sales.any())
    untyped = [item for item, own in enumerate(given) if not own and catalogue.titles[item]]
    twins = _twins(untyped, titles, sales) if language.english else {}
    stems = {item: trade.stem(catalogue.titles[item]) for item in untyped if item not in twins}
    lines = _product_lines(stems, catalogue.titles)
    twins |= lines
    parsed = {item: trade.read(stems[item]) for item in lines.values()}
    if not parsed:
        return found
    own_types = {spelling_key(a.label): a for a in dict.fromkeys(given) if a}
    word_counts = _word_counts(parsed.values())
    listed, doubtful = {}, {}
    for item, title in parsed.items():
        if not title.sure and (tagged := _tagged(catalogue.tags[item], title, own_types)):
            found[item] = tagged
        elif _has_its_noun(title) and title.family != INGREDIENTS and not language.head_first:
            listed[item] = title
        else:
            words = head_words(stems[item], catalogue.vendors[item], language)
            # A dish goes by how it is made: "Red Curry Beef" is a curry.
            dish = [word for word in words if not (trade.menu and is_flesh(word))]
            doubtful[item] = dish or words
    members = defaultdict(list)
    heads = agreed_heads([*doubtful.values()], word_counts, language)
    for item, head in zip(doubtful, heads, strict=True):
        members[head].append(item)
    for head, items in members.items():
        guesses = _by_head(head, [stems[item] for item in items], language, trade, word_counts)
        for item, guess in zip(items, guesses, strict=True):
            if isinstance(guess, Title):
                listed[item] = guess
            else:
                found[item] = guess
    listed |= _designs(listed)
    sizes = Counter(lines.values() if kinds else ())
    for item, assignment in _by_noun(listed, word_counts, language.english, sizes).items():
        found[item] = assignment
    sized = [item for item, title in parsed.items() if title.family in SIZED and language.english]
    _split_by_wearer(found, sized, catalogue, kinds)
    return [found[twins.get(item, item)] for item in range(len(found))]


def _product_lines(stems: dict[int, str], texts: Sequence[str]) -> dict[int, int]:
    """Each product's first variant, which alone is read, lest variants outvote other titles."""
    firsts = {stem: item for item, stem in reversed(stems.items())}
    return {item: item if stem == texts[item] else firsts[stem] for item, stem in stems.items()}


def _twins(items: list[int], titles: TitleSignals, sales: Indices) -> dict[int, int]:
    """To spare reading a long catalogue: for a one-clause title, a better seller that ends alike.

    The ending must hold a sure noun, and the word before it, which are all that a type rests on.
    """
    texts, twins = titles.catalogue.titles, {}
    firsts: dict[str, int | None] = {}
    for item in np.array(items)[np.argsort(-sales[items], kind="stable")][ALL_READ:].tolist():
        words = texts[item].lower().split()
        if "".join(words).isalpha() and BREAKS.isdisjoint(words):
            ending = " ".join(words[-2:])
            if ending not in firsts:
                title = titles.parsed(item)
                plain = (
                    title.sure and title.noun == singular(words[-1]) and title.family not in SIZED
                )
                firsts[ending] = item if plain else None
            elif (first := firsts[ending]) is not None:
                twins[item] = first
    return twins


def _by_head(
    head: str, texts: list[str], language: Language, trade: Trade, word_counts: Counter[str]
) -> Iterator[Title | Assignment]:
    """For each title with this likeliest noun: a listed noun to go by, or else its type."""
    noun, read = trade.read(head), list(map(trade.read, texts))
    usually = parse_title(head)
    # A menu's bowls are a sort of dish, but a pet shop's chicken is no sort of thing.
    if usually.family != noun.family and (usually.edible or not trade.menu):
        head = ""
    unlisted = head and not noun.family
    labels = in_full(head, read, language, word_counts) if unlisted else [noun.noun] * len(texts)
    # A first word that few titles have may only be an adjective.
    agreed = head and len(texts) > (2 if language.head_first else 1)
    for text, title, label in zip(texts, read, labels, strict=True):
        overruled = agreed and head not in map(singular, title.noun.split())
        best = title if _has_its_noun(title) and not overruled else noun
        doubted = parse_title(text).edible and not title.edible
        flavour = doubted or _is_flavour(best, title, language)
        if best.listed and not flavour:
            yield best
        elif label and not flavour and (agreed or not (noun.vague and noun.family)):
            settled = bool(agreed and noun.family) and noun.family != INGREDIENTS
            yield Assignment(as_heading(label), "title", settled=settled)
        else:
            yield Assignment(as_heading(own_label(text, language.english)), "title", settled=False)


def _split_by_wearer(
    found: list[Assignment | None], items: list[int], catalogue: Catalogue, kinds: bool
) -> None:
    """Where a shop dresses several wearers, each has types of their own within one group."""
    wearers = {item: tuple(wearers_of(catalogue, item)) for item in items}
    if len({each for each in wearers.values() if len(each) == 1}) > 1:
        for item, each in wearers.items():
            if (old := found[item]) and len(each) == 1 and old.group and "'s " not in old.label:
                found[item] = old._replace(
                    label=f"{_WEARER_LABELS[each[0]]} {old.label if kinds else old.group}"
                )


def _has_its_noun(title: Title) -> bool:
    """Whether its noun is listed, and is not what it comes in: "Beef in Sauce", "Plant in Mug"."""
    if not (title.listed and title.brief):
        return title.listed
    words = title.words
    joins = [
        at
        for at, word in enumerate(words)
        if (word in ("in", "with") and title.edible)
        or (word == "in" and at and words[at - 1] in nouns())
    ]
    return not joins or singular(title.head) in map(singular, words[: joins[0]])


def _is_flavour(noun: Title, title: Title, language: Language) -> bool:
    """Whether a food only says what a dish has in it: "Lamb Chilli Garlic", "Prawn Pakora"."""
    if not (noun.edible and title.brief):
        return False
    if language.head_first:
        first = next(filter(tells, title.words), "")
        return not is_english(noun.noun) and noun.head not in first
    sorts = {
        each.sort for each in map(nouns().get, title.words) if each and each.family == INGREDIENTS
    }
    last = next(filter(tells, reversed(title.words)), noun.head)
    leads = noun.head in title.words and last not in nouns()  # but not "Apples Braeburn"
    doubtful = not noun.listed or noun.sort in ("meat", "fish")
    return noun.family == INGREDIENTS and doubtful and (len(sorts) > 1 or leads)


def _word_counts(titles: Iterable[Title]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, count in Counter(chain.from_iterable({*title.words} for title in titles)).items():
        counts[singular(word)] += count
    return counts


def own_label(title: str, english: bool) -> str:
    """A product that is like no other is its own type, in any size."""
    name = own_name(title, english=english).split()
    return " ".join(name[1:] if name[1:] and name[0] in SIZES else name) or title


def _designs(titles: dict[int, Title]) -> dict[int, Title]:
    """What "Old Glass Bottle Perfume" is, going by "Old Glass Bottle Tonic" and "... Elixir"."""
    siblings = defaultdict(list)
    for title in titles.values():
        if title.sure and title.head in title.words[2:-1]:
            siblings[title.words[:-1]].append(title)
    return {
        item: others[0]
        for item, title in titles.items()
        if (others := siblings.get(title.words[:-1], []))[1:] and title.family != others[0].family
    }


def _tagged(tags: Iterable[str], title: Title, own: dict[str, Assignment]) -> Assignment | None:
    """The sort of thing that most of a product's tags name, and nothing but."""
    read = (parse_title(tag) for tag in tags)
    named = [t for t in read if t.listed and not t.vague and t.words[-1].startswith(t.head[:-1])]
    votes = Counter(t.general for t in named).most_common(2)
    if not votes or (votes[1:] and votes[0][1] == votes[1][1]) or (title.listed and title.edible):
        return None
    sort = as_heading(votes[0][0])
    return own.get(spelling_key(sort)) or Assignment(sort, "shop", sort)


def _by_noun(
    titles: dict[int, Title], word_counts: Counter[str], english: bool, sizes: Counter[int]
) -> dict[int, Assignment]:
    """Near-synonyms are one type, but for a noun or a kind of it that many products have.

    `sizes` has how many products each title stands for; it is empty if no kind is to be a type.
    """
    by_sort = defaultdict(list)
    for title in titles.values():
        by_sort[title.general].append(title)
    with_sort = {sort: _word_counts(each) for sort, each in by_sort.items()}
    choices = {}
    for item, title in titles.items():
        noun = title.head if title.vague and not title.about else title.noun
        word = _word_before(title, noun)
        stem = singular(word)
        telling = word and with_sort[title.general][stem] >= ONE_SORT_SHARE * word_counts[stem]
        choices[item] = [f"{word} {noun}", noun] if telling else [noun]
    counts: Counter[str] = Counter()
    for item, (*kind, noun) in choices.items():
        counts.update(kind if sizes else ())
        counts[noun] += sizes[item]
    members: dict[tuple[str, str], list[int]] = defaultdict(list)
    for item, each in choices.items():
        title = titles[item]
        common = (noun for noun in each if counts[noun] >= OWN_TYPE)
        # Two holders are not one sort of thing.
        own = each[0] if title.vague else next(common, "")
        members[own, "" if title.vague else title.general].append(item)
    used = {sort: Counter(map(_noun_of, each)) for sort, each in by_sort.items()}
    found: dict[int, Assignment] = {}
    for (own, sort), items in members.items():
        label = as_heading(own) or _label(
            sort, Counter(_noun_of(titles[i]) for i in items), english
        )
        group = sort and (as_heading(sort) if english else _label(sort, used[sort], english))
        found |= dict.fromkeys(items, Assignment(label, "title", group))
    return found


def _noun_of(title: Title) -> str:
    """Of a compound, only its noun: "brot" for "roggenbrot"."""
    return title.head if " " not in title.noun and title.noun.endswith(title.head) else title.noun


def _label(sort: str, used: Counter[str], english: bool) -> str:
    """The general noun for these near-synonyms, unless their own say more."""
    general = sum(count for noun, count in used.items() if noun.endswith(sort))
    if len(used) > 1 and len(heads := {noun.rpartition(" ")[2] for noun in used}) == 1:
        return as_heading(heads.pop())
    # Cola and lemonade are soft drinks, but teacakes beside scones are no scones.
    covers = parse_title(sort).edible and (not general or len(used) > 2)
    covers |= len(used) > LABEL_PARTS
    if english and len(used) > 1 and (covers or 2 * general > used.total()):
        return as_heading(sort)
    return either(as_heading(noun) for noun in sorted(used, key=lambda n: (-used[n], n != sort, n)))


def _word_before(title: Title, noun: str) -> str:
    first = noun.partition(" ")[0]
    stems = [*map(singular, title.words)]
    at = stems.index(first) if first in stems else 0
    word = title.words[at - 1] if at else ""
    return word if tells(word) or word in MOODS else ""
