"""What to call the types that orders show to play one role."""

from collections.abc import Iterable, Sequence

import numpy as np

from goeswith.data import Indices
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.lines import line_label
from goeswith.signals.types.table import OR, Assignment, either
from goeswith.text import Title
from goeswith.text.spelling import as_heading
from goeswith.text.trade import DRINKS, Trade
from goeswith.text.words import CATCH_ALL, singular


class Members:
    """The best-sellers of one type."""

    def __init__(self, of: Assignment, items: Indices, titles: TitleSignals, trade: Trade) -> None:
        texts, prices = titles.catalogue.titles, titles.catalogue.prices[items]
        self.type, self.items = of, items
        self.titles = [trade.read(texts[item]) for item in items]
        self.department = self.titles[0].family * self.titles[0].listed
        self.price = float(np.median(prices[prices > 0])) if (prices > 0).any() else np.nan


def named(
    clusters: Sequence[list[Members]], trade: Trade, english: bool
) -> dict[Assignment, Assignment]:
    """In each cluster, the types that were only guesses become one."""
    merged: dict[Assignment, Assignment] = {}
    for cluster in (each for each in clusters if each[1:]):
        types = [each.type for each in cluster]
        if known := _known_type(cluster, english and trade.menu):
            for guess in (each for each in cluster if not each.type.settled):
                # Outside English, a noun that several titles share is as good as a listed one.
                own = not english and len(guess.items) > 2
                merged[guess.type] = guess.type._replace(group=known.group) if own else known
            continue
        titles = (title for each in cluster for title in each.titles)
        label = _shared_words(cluster) if english else tills_key(titles) or _shared_words(cluster)
        # In English, goods that have no known noun are works and brands, which make no label.
        if not label and (trade.food_shop or not english):
            label = either(each.label.partition(OR)[0] for each in types)
        for each in types if label else ():
            if not each.settled:
                merged[each] = Assignment(label, "orders", label)
            elif each.source == "title":
                merged[each] = each._replace(group=label)
    return merged


def _known_type(cluster: list[Members], on_a_menu: bool) -> Assignment | None:
    """The cluster's one settled type, if the others may go by it."""
    known = next((each for each in cluster if each.type.settled), None)
    if not known:
        return None
    own, title = known.type._replace(source="orders"), known.titles[0]
    if on_a_menu and known.department in DRINKS:  # "Beer", where the title has "IPA"
        return own._replace(label=own.group or own.label)
    # One title's noun may be misread, and must not spread, unless it is as plain as "dog food".
    plain = known.type.source != "title" or (title.sure and " " in title.noun)
    return own if plain or len(known.items) > 1 else None


def _shared_words(cluster: list[Members]) -> str:
    """How all the labels end, or else how all the titles start."""
    ends = {singular(each.type.label.rpartition(" ")[2]) for each in cluster}
    titles = [title.words for each in cluster for title in each.titles]
    return ends.pop() if len(ends) == 1 else line_label(titles)


def tills_key(titles: Iterable[Title]) -> str:
    """What a till's key for other such things calls them: "Postres", from "Varios Postres"."""
    for title in titles:
        said = [word for word in title.words if word not in CATCH_ALL]
        if len(said) == 1 < len(title.words):
            return as_heading(said[0])
    return ""
