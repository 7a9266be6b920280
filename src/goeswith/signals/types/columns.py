"""Types from the shop's own type and category columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from goeswith.signals.titles import TitleSignals
from goeswith.signals.types.table import Assignment, spelling_key
from goeswith.text import Title, parse_title, words_of
from goeswith.text.lexicon import departments, nouns
from goeswith.text.spelling import as_heading
from goeswith.text.words import AUDIENCES, CATCH_ALL, DESCRIBING, JOINERS, singular

TITLES_READ = 40  # of each label, to see whether it holds one sort of thing
FEWEST_SORTS = 3
# So few of a type's products in another category are misfiled, not a type of their own.
STRAY_SHARE = 0.2
# A menu's section, such as "Sides", is one sort of thing to a diner, up to this size.
SECTION_PRODUCTS, SECTION_SHARE = 40, 0.35
_ALTERNATIVES = re.compile(r"[/&,]| and ")


def from_columns(titles: TitleSignals, menu: bool) -> list[Assignment | None]:
    """None for a product that the shop leaves without a type, or keeps in a catch-all."""
    catalogue = titles.catalogue
    members: dict[tuple[str, str], list[int]] = defaultdict(list)
    for item, cells in enumerate(zip(catalogue.types, catalogue.categories, strict=True)):
        members[cells].append(item)
    usual: dict[str, tuple[str, int]] = {}
    for (own_type, category), items in sorted(members.items(), key=lambda cell: len(cell[1])):
        usual[own_type] = category, len(items)
    for own_type, category in list(members):
        home, most = usual[own_type]
        few = own_type and len(members[own_type, category]) < STRAY_SHARE * most
        # "Premium" under "Bacon" is not misfiled ice cream.
        if few and not DESCRIBING.issuperset(words_of(own_type)):
            members[own_type, home] += members.pop((own_type, category))
    found: list[Assignment | None] = [None] * len(catalogue)
    for (own_type, category), items in members.items():
        sample = items[:: len(items) // TITLES_READ + 1]
        read = [titles.parsed(item) for item in sample if catalogue.titles[item]]
        section = menu and len(items) <= min(SECTION_PRODUCTS, SECTION_SHARE * len(catalogue))
        assignment = _assignment(own_type, category, read, section)
        for item in items:
            found[item] = assignment
    return found


def _assignment(
    own_type: str, category: str, titles: Sequence[Title], section: bool
) -> Assignment | None:
    """The narrowest of the shop's levels that names one sort of thing."""
    steps = [step for step in (*category.split(" > "), own_type) if step.strip()]
    steps = list({spelling_key(step): step for step in steps}.values())
    while steps:
        *above, label = steps
        parent = above[-1] if above else ""
        if not titles:
            return Assignment(_qualified(label, parent), "shop", _group(label, above))
        is_section = section and CATCH_ALL.isdisjoint(words_of(label))
        if not is_section and (_is_catch_all(label) or _is_mixed(label, titles, label == own_type)):
            steps = above if _is_catch_all(label) and above[1:] else []
            continue
        return Assignment(as_heading(label), "shop", _group_by_titles(label, titles))
    return None


def _is_catch_all(label: str) -> bool:
    words = [word for word in words_of(label.replace("'", "")) if word not in AUDIENCES | JOINERS]
    if not words:
        return bool(words_of(label))
    return words[-1] in CATCH_ALL and not (words[1:] and words[-1] in ("product", "products"))


def _is_mixed(label: str, titles: Sequence[Title], is_type: bool) -> bool:
    """Whether titles show several sorts of thing. A type is trusted further than a category."""
    named = {
        parse_title(part).general for part in _ALTERNATIVES.split(label) if _names_a_thing(part)
    }
    is_department = singular(" ".join(words_of(label))) in departments()
    if is_type and (named or any(title.edible for title in titles)) and not is_department:
        return False
    # The "tuna" of a cat food and the "tee" of a pipe are too little to set against the shop.
    foods = is_department or not named or parse_title(label).edible
    sorts = Counter(t.general for t in titles if t.sure or (t.listed and t.edible and foods))
    if len(sorts) < 2 or 3 * sorts.total() < 2 * len(titles):
        return False
    if is_type and not is_department and len(sorts) < FEWEST_SORTS:
        return False
    fitting = max(*sorts.values(), sum(sorts[sort] for sort in named))
    return 2 * fitting <= sorts.total()


def _names_a_thing(label: str) -> bool:
    return bool(parse_title(label).family)


def _qualified(label: str, parent: str) -> str:
    """With no titles, a label must stand alone: "Premium" does not, under "Bacon"."""
    words, own, wider = set(words_of(label)), parse_title(label), parse_title(parent)
    # Nor do the "Cocktails" under "Sausages".
    named = own.listed or (own.family and wider.family in ("", own.family))
    label, parent = as_heading(label), as_heading(parent)
    if not parent or named or not words.isdisjoint(words_of(parent)):
        return label
    if words <= DESCRIBING | CATCH_ALL:
        return f"{label} {parent}"
    return f"{label} ({parent})" if len(words) <= 2 and _names_a_thing(parent) else label


def _group(label: str, above: Sequence[str]) -> str:
    """The category above, if it names the same sort of thing, or else the label's noun."""
    own = parse_title(label)
    if above and not _is_catch_all(above[-1]):
        wider = {parse_title(part).general for part in _ALTERNATIVES.split(above[-1])}
        if own.general in wider if own.family else _names_a_thing(above[-1]):
            return as_heading(above[-1])
    is_packaging = not own.edible and any(n and n.edible for n in map(nouns().get, own.words))
    if not own.family or own.vague or is_packaging:
        return ""
    # A roll of pork is no bread roll, and a cheese of the snack aisle no cheese.
    return as_heading(own.noun) + (f" ({as_heading(above[-1])})" if above else "")


def _group_by_titles(label: str, titles: Sequence[Title]) -> str:
    """The label's noun unless the titles gainsay it, or else the one that most of them have."""
    own, read = parse_title(label), [title for title in titles if title.listed]
    sorts = Counter(title.general for title in read if not title.vague)
    few = 2 * len(read) < len(titles)
    if own.listed and not own.vague and (few or 4 * sorts[own.general] >= len(read)):
        return as_heading(own.general)
    agreed = [sort for sort, count in sorts.items() if 3 * count > 2 * len(read)]
    return as_heading(agreed[0]) if agreed and not few else ""
