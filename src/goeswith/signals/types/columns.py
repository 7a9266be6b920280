"""Types from the shop's own type and category columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.table import Assignment, spelling_key
from goeswith.text import Title, parse_title, words_of
from goeswith.text.lexicon import departments
from goeswith.text.spelling import as_heading
from goeswith.text.words import AUDIENCES, DESCRIBING, JOINERS, singular, word_set

TITLES_READ = 40  # of each label, to see whether it holds one sort of thing
FEWEST_TITLES = 3
# The ends of labels that hold anything (model-written).
_CATCH_ALL = word_set("""
    accessory accessories misc miscellaneous other others general various sundry sundries goods
    merchandise merch gear supplies essentials extras stuff item items product products all default
    uncategorized uncategorised none unknown sale clearance offers featured new arrivals bestsellers
    gifts zubehör sonstiges diverses accessoires divers autres accesorios otros varios accessori
    altro varie overig acessórios outros
""")
_ALTERNATIVES = re.compile(r"[/&,]| and ")


def from_columns(titles: TitleSignals) -> list[Assignment | None]:
    """None for a product that the shop leaves without a type, or keeps in a catch-all."""
    catalogue = titles.catalogue
    members: dict[tuple[str, str], list[int]] = defaultdict(list)
    for item, cells in enumerate(zip(catalogue.types, catalogue.categories, strict=True)):
        members[cells].append(item)
    found: list[Assignment | None] = [None] * len(catalogue)
    for (own_type, category), items in members.items():
        sample = items[:: len(items) // TITLES_READ + 1]
        read = [titles.parsed(item) for item in sample if catalogue.titles[item]]
        assignment = _assignment(own_type, category, read)
        for item in items:
            found[item] = assignment
    return found


def _assignment(own_type: str, category: str, titles: Sequence[Title]) -> Assignment | None:
    """The narrowest of the shop's levels that names one sort of thing."""
    steps = [step for step in (*category.split(" > "), own_type) if step.strip()]
    steps = list({spelling_key(step): step for step in steps}.values())
    while steps:
        *above, label = steps
        parent = above[-1] if above else ""
        if not titles:
            if parent and not _names_a_thing(label):
                # "Premium" under "Ice Cream", and under "Bacon"
                return Assignment(as_heading(_qualified(label, parent)), "shop", _group(label, above))
        elif _is_catch_all(label) or _is_mixed(label, titles, label == own_type):
            steps = above if _is_catch_all(label) and above[1:] else []
            continue
        return Assignment(as_heading(label), "shop", _group(label, above))
    return None


def _is_catch_all(label: str) -> bool:
    words = [word for word in words_of(label.replace("'", "")) if word not in AUDIENCES | JOINERS]
    if not words:
        return bool(words_of(label))
    return words[-1] in _CATCH_ALL and not (words[1:] and words[-1] in ("product", "products"))


def _is_mixed(label: str, titles: Sequence[Title], is_type: bool) -> bool:
    """Whether titles show several sorts of thing. A type is trusted further than a category."""
    named = {parse_title(part).sort for part in _ALTERNATIVES.split(label) if _names_a_thing(part)}
    is_department = singular(" ".join(words_of(label))) in departments()
    if is_type and (named or any(title.edible for title in titles)) and not is_department:
        return False
    sorts = Counter(title.sort for title in titles if title.listed)
    if len(sorts) < 2 or 3 * sorts.total() < 2 * len(titles):
        return False
    if is_type and not is_department and len(sorts) < FEWEST_TITLES:
        return False
    fitting = max(*sorts.values(), sum(sorts[sort] for sort in named))
    return 2 * fitting <= sorts.total()


def _names_a_thing(label: str) -> bool:
    return bool(parse_title(label).family)


def _qualified(label: str, parent: str) -> str:
    if set(words_of(label)) <= DESCRIBING | _CATCH_ALL:
        return f"{label} {parent}"
    return label if set(words_of(label)) & set(words_of(parent)) else f"{label} ({parent})"


def _group(label: str, above: Sequence[str]) -> str:
    """The category above, if it names the same sort of thing, or else the label's own noun."""
    own = parse_title(label)
    if above and not _is_catch_all(above[-1]):
        wider = {parse_title(part).sort for part in _ALTERNATIVES.split(above[-1])}
        if own.sort in wider if own.family else _names_a_thing(above[-1]):
            return as_heading(above[-1])
    return as_heading(own.sort) if own.listed and not own.vague and not above else ""
