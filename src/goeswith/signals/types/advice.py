"""Types from a language model, for titles that leave room for doubt."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import TypeAlias

import numpy as np

from goeswith.data import Indices
from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.table import Assignment
from goeswith.text import parse_title
from goeswith.text.spelling import as_heading

# A label for each title, or an empty one.
Adviser: TypeAlias = Callable[[Sequence[str]], list[str]]

MOST_ASKED = 500


def advised(
    given: Sequence[Assignment | None], adviser: Adviser, titles: TitleSignals, sales: Indices
) -> list[Assignment | None]:
    """`given`, with the adviser's types for the best-selling products that have none."""
    texts, found = titles.catalogue.titles, list(given)
    untyped = (i for i in np.argsort(-sales, kind="stable").tolist() if texts[i] and not given[i])
    doubtful = list(islice((i for i in untyped if not titles.parsed(i).sure), MOST_ASKED))
    for item, label in zip(doubtful, adviser([texts[i] for i in doubtful]), strict=True):
        if label:
            noun = parse_title(label)
            group = noun.general if noun.listed and not noun.vague else ""
            found[item] = Assignment(as_heading(label), "model", as_heading(group))
    return found
