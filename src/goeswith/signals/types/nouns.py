"""Types from titles and tags, for the products that the shop gives none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile

from goeswith.data import Catalogue
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.fit import wearers_of
from goeswith.signals.types.table import LABEL_PARTS, Assignment, either, spelling_key
from goeswith.text import Title, parse_title, words_of
from goeswith.text.heads import BREAKS, tells
from goeswith.text.language import FOREIGN_JOINERS, Language
from goeswith.text.lexicon import nouns
from goeswith.text.spelling import as_heading
from goeswith.text.titles import tokens_of
from goeswith.text.words import CATCH_ALL, MOODS, singular

# So many products make "lunch bag" a type of its own among the bags.
OWN_TYPE = 4
# A word that is mostly on one sort of thing tells its kinds apart. Any other is a design.
ONE_SORT_SHARE = 0.6
# A word that is seldom where the noun stands describes other things: the "chicken" of a menu.
HEAD_SHARE = 0.4
SHORTEST_STEM = 4
# On a menu, these nouns say what a dish is made of.
INGREDIENTS = "fresh food"
SIZED = ("clothes", "footwear")
_WEARER_LABELS = ("Women's", "Men's", "Children's")
_CODE = re.compile(r"\b[A-Za-z]+-\d\S*")
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]")


def from_titles(
    titles: TitleSignals, language: Language, given: Sequence[Assignment | None], kinds: bool
) -> list[Assignment | None]:
    """`given`, with a type for every other product that has a title.

    `kinds` lets a common kind be a type of its own, as "Lunch Bag" is among bags.
    """
    catalogue, found = titles.catalogue, list(given)
    parsed = {i: titles.parsed(i) for i, a in enumerate(given) if not a and catalogue.titles[i]}
    if not parsed:
        return found
    own_types = {spelling_key(a.label): a for a in dict.fromkeys(given) if a}
    word_counts = Counter(singular(word) for title in parsed.values() for word in set(title.words))
    listed, doubtful = {}, {}
    for item, title in parsed.items():
        if not title.sure and (tagged := _tagged(catalogue.tags[item], title, own_types)):
            found[item] = tagged
        elif title.listed and title.family != INGREDIENTS and not language.head_first:
            listed[item] = title
        else:
            doubtful[item] = _head_words(catalogue.titles[item], catalogue.vendors[item], language)
    heads = _heads(list(doubtful.values()), word_counts, language)
    counts = Counter(heads)
    written = {singular(word): word for title in parsed.values() for word in title.words}
    for item, head in zip(doubtful, heads, strict=True):
        title, noun = parsed[item], parse_title(head)
        if title.listed and (
            counts[head] < 2 or not head or head in map(singular, title.noun.split())
        ):
            listed[item] = title
        elif noun.listed:
            listed[item] = noun
        else:
            label = as_heading(noun.noun if noun.family else written.get(head, head))
            label = label or as_heading(catalogue.titles[item])
            found[item] = Assignment(label, "title", settled=bool(noun.family))
    for item, assignment in _by_noun(listed, word_counts, language.english, kinds).items():
        found[item] = assignment
    if language.english:
        _split_by_wearer(
            found, [i for i, t in parsed.items() if t.family in SIZED], catalogue, kinds
        )
    return found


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
    titles: dict[int, Title], word_counts: Counter[str], english: bool, kinds: bool
) -> dict[int, Assignment]:
    """Near-synonyms are one type, but for a noun or a kind of it that many products have."""
    with_sort = Counter(
        (singular(word), title.general) for title in titles.values() for word in set(title.words)
    )
    choices = {}
    for item, title in titles.items():
        noun = title.head if title.vague and not title.about else title.noun
        word = _word_before(title, noun)
        stem = singular(word)
        telling = word and with_sort[stem, title.general] >= ONE_SORT_SHARE * word_counts[stem]
        choices[item] = [f"{word} {noun}", noun] if telling else [noun]
    counts = Counter(noun for each in choices.values() for noun in each)
    members: dict[tuple[str, str], list[int]] = defaultdict(list)
    for item, each in choices.items():
        title = titles[item]
        common = (noun for noun in each if kinds and counts[noun] >= OWN_TYPE)
        # Two holders are not one sort of thing.
        own = each[0] if title.vague else next(common, "")
        members[own, "" if title.vague else title.general].append(item)
    used: dict[str, Counter[str]] = defaultdict(Counter)
    for title in titles.values():
        used[title.general][title.noun] += 1
    found: dict[int, Assignment] = {}
    for (own, sort), items in members.items():
        label = as_heading(own) or _label(sort, Counter(titles[i].noun for i in items), english)
        group = sort and (as_heading(sort) if english else _label(sort, used[sort], english))
        found |= dict.fromkeys(items, Assignment(label, "title", group))
    return found


def _label(sort: str, used: Counter[str], english: bool) -> str:
    """The general noun for these near-synonyms, unless their own say more."""
    general = sum(count for noun, count in used.items() if noun.endswith(sort))
    if english and len(used) > 1 and (len(used) > LABEL_PARTS or 2 * general > used.total()):
        return as_heading(sort)
    return either(as_heading(noun) for noun in sorted(used, key=lambda n: (-used[n], n != sort, n)))


def _word_before(title: Title, noun: str) -> str:
    first = noun.partition(" ")[0]
    at = next((at for at, word in enumerate(title.words) if singular(word) == first), 0)
    word = title.words[at - 1] if at else ""
    return word if tells(word) or word in MOODS else ""


def _head_words(title: str, vendor: str, language: Language) -> list[str]:
    """The words of a title's first clause that could be its noun, likeliest first."""
    first, *rest = tokens_of(_CODE.sub(" ", title)) or [""]
    clause = [first, *takewhile(lambda token: token not in BREAKS, rest)]
    silent = FOREIGN_JOINERS | CATCH_ALL | {*words_of(vendor)}
    words = [
        singular(word)
        for before, word in zip(["", *clause], clause, strict=False)
        if (tells(word) or _UNSPACED.match(word))
        and word not in silent
        and not (before.isdigit() and len(word) <= 3)  # a unit
    ]
    return words if language.head_first else words[::-1]


def _heads(candidates: list[list[str]], word_counts: Counter[str], language: Language) -> list[str]:
    """Each title's noun, if the shop's other titles bear it out."""
    counts = Counter(words[0] for words in candidates if words)
    heads = {word for word, count in counts.items() if count >= HEAD_SHARE * word_counts[word]}
    common = {word for word in heads if counts[word] > 1}
    chosen = [
        next((w for at, w in enumerate(words) if w in (common if at else heads)), "")
        for words in candidates
    ]
    if not language.english:
        stems = _compound_stems(sorted(heads))
        chosen = [stems.get(head, head) for head in chosen]
    counts = Counter(chosen)
    return [head if counts[head] > 1 or head in nouns() else "" for head in chosen]


def _compound_stems(words: list[str]) -> dict[str, str]:
    """The noun within each compound that shares it: "taart" for "appeltaart" and "kersentaart"."""
    parts = {word: _parts(word) for word in words}
    counts = Counter(part for each in parts.values() for part in each)
    stems = {}
    for word, each in parts.items():
        shared = [part for part in each if counts[part] >= (2 if part in parts else OWN_TYPE)]
        if shared:
            stems[word] = max(shared, key=lambda part: (counts[part], len(part)))
    return stems


def _parts(word: str) -> list[str]:
    """Where a compound's noun may be: first in Thai, Lao and Khmer, and last elsewhere."""
    if not _UNSPACED.match(word):
        return [word[at:] for at in range(len(word) - SHORTEST_STEM) if at not in (1, 2)]
    if word < "\u3040":
        return [word[:end] for end in range(SHORTEST_STEM, len(word) + 1)]
    return [word[at:] for at in range(len(word) - 1)]
