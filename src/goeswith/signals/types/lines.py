"""Types for products whose titles give a brand or an origin, and no noun."""

from collections import defaultdict
from collections.abc import Sequence

from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.table import Assignment
from goeswith.text.heads import tells
from goeswith.text.spelling import as_heading
from goeswith.text.trade import Trade
from goeswith.text.words import CONTENTS, common_start, words_of


def with_lines(
    given: Sequence[Assignment | None], titles: TitleSignals, trade: Trade
) -> list[Assignment | None]:
    """`given`, with better types for products whose own were only guesses."""
    return _by_brand(_by_options(given, titles, trade) if trade.variants else given, titles)


def _by_options(
    given: Sequence[Assignment | None], titles: TitleSignals, trade: Trade
) -> list[Assignment | None]:
    """What comes as "250g / Whole Bean" is of the one known type that also does."""
    types = defaultdict(set)
    for text, each in zip(titles.catalogue.titles, given, strict=True):
        options = text.removeprefix(trade.stem(text)).lower()
        if each and CONTENTS.search(options) and any(map(tells, words_of(options))):
            types[options].add(each)
    better: dict[Assignment, Assignment] = {}
    for alike in types.values():
        if len(known := {each for each in alike if each.settled}) == 1:
            better |= dict.fromkeys(alike - known, known.pop()._replace(source="title"))
    return [each and better.get(each, each) for each in given]


def _by_brand(given: Sequence[Assignment | None], titles: TitleSignals) -> list[Assignment | None]:
    """Titles that start alike, with the same weight and price, are flavours of one thing."""
    found, catalogue, lines = list(given), titles.catalogue, defaultdict(list)
    for item, guess in enumerate(given):
        if (
            guess
            and not guess.settled
            and (size := CONTENTS.search(catalogue.titles[item].lower()))
        ):
            start = titles.parsed(item).words[:1]
            lines[start, size.groups(), str(catalogue.prices[item])].append(item)
    for items in lines.values():
        several = len({given[item] for item in items}) > 1
        if several and (label := line_label([titles.parsed(item).words for item in items])):
            for item in items:
                found[item] = Assignment(label, "title", settled=False)
    return found


def line_label(titles: Sequence[Sequence[str]]) -> str:
    """How they all start, if that could be a name."""
    start = common_start(titles)
    while start and not tells(start[-1]):
        start.pop()
    return as_heading(" ".join(start))
