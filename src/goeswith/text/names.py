"""A product's own name: its title without amounts, codes, asides and brand."""

import re
from itertools import takewhile

from goeswith.text import words
from goeswith.text.language import FOREIGN_JOINERS
from goeswith.text.spelling import SHOWN_WORD
from goeswith.text.titles import parse_title

MOST_WORDS = 4

# A model that is all the name a product has: "Summit-200".
MODEL = re.compile(r"\b[a-z]{4,}-\d{1,4}\b", re.IGNORECASE)
_ASIDE = re.compile(r"\(.*?(\)|$)|\[.*?(\]|$)")
_UNITS = "|".join(sorted(words.PACKS - {"set", "sets"} | {"ltr", "tier"}, key=len, reverse=True))
_COUNTED = r"^(set|pack|box)\s+(?=\d)|\b(set|pack|box|bundle|s)\s*(of|/)\s*(?=\d)"
_AMOUNT = re.compile(rf"{_COUNTED}|(?<![^\s/,])[^\s,/]*\d([^\s,]|,\d)*(\s+({_UNITS})\b)?")
_EITHER = re.compile(r"\b([a-z]{3,})/([a-z]{3,})\b(?= [a-z])")
_CLAUSE_END = re.compile(r"\s[-–—/]\s|[,|:;]")
_ANOTHER_PRODUCT = words.word_set("for with w in by fits")
_IDLE = words.word_set("the design assorted asstd misc miscellaneous other only pack")
_UNSAID = (words.AUDIENCES - {"baby"}) | _IDLE | {"all"}
_ABBREVIATION = re.compile("(?!bbq|dvd|tv|pc|cd)[b-df-hj-np-tv-xz]+")
_CONTAINERS = words.PACKAGING | {"package", "packet", "can", "unit"}
_STATES = words.word_set("frozen canned dried instant")
_LOOSE = words.JOINERS | FOREIGN_JOINERS | {"&"}


def own_name(title: str, vendor: str = "", english: bool = True) -> str:
    """In lower case; empty if it is too long to say again. "Korma - Chicken": "chicken korma"."""
    text = _plain(title)
    if vendor and len((unbranded := text.removeprefix(f"{vendor.lower()} ")).split()) > 1:
        text = unbranded
    text = _EITHER.sub(r"\1 or \2", text) if english else text
    clauses = [_words(clause, english) for clause in _CLAUSE_END.split(_AMOUNT.sub(" ", text))]
    first, *rest = [clause for clause in clauses if clause] or [[]]
    if words.DESCRIBING.issuperset(first) and (model := MODEL.search(text)):
        first = [model[0], *first]
    rest = [clause for clause in rest if words.singular(clause[-1]) not in _CONTAINERS]
    if len(rest) == 1 and len(first + rest[0]) < MOST_WORDS + 1 and _tells_apart(rest[0]):
        turned = english and ":" not in text and not parse_title(" ".join(rest[0])).sure
        first = rest[0] + first if turned else first + rest[0]
    return " ".join(first) if sum(word not in _LOOSE for word in first) <= MOST_WORDS else ""


def leading_words(title: str, most: int) -> str:
    """How a title starts, which is true of any product: "royal oak" for "Royal Oak Adult 2kg"."""
    clauses = (_words(part, True) for part in _CLAUSE_END.split(_AMOUNT.sub(",", _plain(title))))
    start = next(filter(None, clauses), [])[:most]
    return " ".join(_words(" ".join(start), True))


def _plain(title: str) -> str:
    return _ASIDE.sub(" ", words.readable(title).lower())


def label_name(label: str, english: bool = True) -> str:
    """What a type's label calls one product: "Women's Tops" a top, "Onions Red (Bulk)" onions."""
    text = _AMOUNT.sub(" ", _plain(label))
    wider, _, narrower = text.partition(":")
    if parse_title(wider).family == parse_title(narrower).family != "":  # "Meat: Ham"
        text = narrower
    clauses = re.split(r"\s-\s|[,:/&]| and | not ", _EITHER.sub(r"\1", text))
    each = (
        [w for w in SHOWN_WORD.findall(c) if w.replace("'", "") not in _UNSAID] for c in clauses
    )
    said = next(filter(None, each), [])
    while said[1:] and said[-1] in words.MOODS | words.SIZES:
        said.pop()
    ends = [(rank, end) for end in range(1, len(said) + 1) if (rank := _noun_rank(said, end))]
    whole = said[: max(ends)[1]] if ends and english else said
    # A till's abbreviation: the "sft drnk" of a soft drink.
    spelled = [word for word in whole if not any(map(_ABBREVIATION.fullmatch, word.split("-")))]
    if ends or not spelled or _is_plural(spelled[-1]):
        if len(spelled) >= MOST_WORDS:
            spelled = [word for word in spelled if word not in words.PADDING]
        if len(spelled) >= MOST_WORDS:
            spelled = [word for word in spelled[:-2] if word in _STATES] + spelled[-2:]
        return " ".join(spelled)
    # "Lean (Beef)"
    aside = re.search(r"\(([a-z ]+)\)$", label.lower())
    return " ".join([*whole, *(aside.groups() if aside else ())]) if spelled == whole else ""


def _noun_rank(label: list[str], end: int) -> int:
    """How surely a label's noun ends at this word, with only description after it."""
    word, after = label[end - 1], label[end:]
    read = (parse_title(" ".join(label[start:end])) for start in (max(end - 2, 0), end - 1))
    head = words.singular(word)
    title = next((t for t in read if t.family and head.endswith(words.singular(t.head))), None)
    if title is None or (end > 1 and head in words.PACKAGING and parse_title(label[0]).edible):
        return 0
    if not _is_plural(word) and any(
        _is_plural(w)
        and w.rpartition("-")[2] not in words.PACKS
        and words.singular(w) not in words.PACKAGING
        for w in after
    ):
        return 0
    if _is_plural(word) and after and not title.vague:
        return 3
    return 2 if not title.vague and (title.listed or not after) else 1


def _is_plural(word: str) -> bool:
    return words.singular(word) != word


def _words(clause: str, english: bool) -> list[str]:
    found = re.findall(rf"{SHOWN_WORD.pattern}|[&+]", clause)
    if english and found:
        # "All in One" is a name, but "Coat in Navy" a coat.
        start = 1 if parse_title(found[0]).family else 2
        kept = [
            *found[:start],
            *takewhile(lambda word: word not in _ANOTHER_PRODUCT, found[start:]),
        ]
        # A dish is what it comes in or with.
        is_dish = parse_title(" ".join(kept)).edible and len(found) <= MOST_WORDS + 1
        kept = found if is_dish and "for" not in found else kept
        said = (w for at, w in enumerate(kept) if w not in _IDLE or (at and w == "the"))
        found = ["&" if word in ("and", "+") else word for word in said]
    while found and (found[-1] in _LOOSE or (found[1:] and found[-1] in words.SIZES)):
        found.pop()
    while found and found[0] in ("&", "+", "of"):
        del found[0]
    return found


def _tells_apart(clause: list[str]) -> bool:
    return not set(clause) <= words.DESCRIBING
