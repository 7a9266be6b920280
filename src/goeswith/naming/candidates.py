"""Candidate names in lower case: the most natural first, then ones that tell bundles apart."""

from collections.abc import Iterator
from itertools import combinations

from goeswith.text import Title
from goeswith.text.lexicon import is_english, nouns
from goeswith.text.likeness import Likeness
from goeswith.text.spelling import SHOWN_WORD, listing
from goeswith.text.uses import Use, roles_of, shared_use, uses
from goeswith.text.words import COLOURS, JOINERS, MATERIALS, PADDING

MOST_WORDS = 3  # in a range, a design or an intent that goes into a name
MOST_LISTED = 4
MOST_PARTS = 6  # of a large bundle, that names for part of it are made from
_VAGUE = JOINERS | PADDING | {"different", "various", "assorted", "kinds", "types", "items"}
_ENDINGS = ("bundle", "set", "collection", "selection", "essentials")
_LAST_RESORTS = ("better together", "perfect match", "mix & match", "everyday")


def candidates(alike: Likeness, intent: str) -> Iterator[str]:
    use = next((use for use in uses() if use.intent == intent), None)
    topic = "" if use else _topic(intent)
    use = use or shared_use([roles_of(title) for title in alike.parsed], alike.one_sort)
    yield from _for_one_kind(alike) if alike.kind else _for_several_kinds(alike, use, topic)
    theme = use.name.lower().rpartition(" ")[0] if use else ""
    topics = list(filter(None, [topic, theme, alike.category, alike.range, alike.family]))
    yield from (f"{topic} bundle" for topic in topics[:1] if not alike.kind)
    families = sorted({title.family for title in alike.parsed})
    if len(families) == 2 and not {"", "goods"} & {*families}:
        yield f"{listing(families, '&')} bundle"
    yield from _with_more(alike, topics)
    for start in filter(None, (alike.kind, *topics, *_LAST_RESORTS)):
        yield from (f"{start} {ending}" for ending in _ENDINGS)


def _for_one_kind(alike: Likeness) -> Iterator[str]:
    """As in "bakelite alarm clock trio" and "owl & paisley lunch bag duo"."""
    many = "selection" if alike.edible else "collection"
    ending = {2: "duo", 3: "trio"}.get(len(alike.titles), many)
    labels = list(dict.fromkeys(alike.labels))
    both = len(labels) == 2 and all(label.endswith(f" {alike.kind}") for label in labels)
    kinds = [_joined(labels), alike.kind] if both and alike.brief else [alike.kind]
    ranges, design_lists = _ranges(alike), list(_design_lists(alike))
    distinct = [
        form
        for shared in (*ranges, "")
        for designs in design_lists
        for form in (
            f"{designs} {shared} {alike.kind} {ending}",
            f"{designs} {shared} {alike.kinds}",
        )
    ]
    # French and German titles keep their own order, with the noun first: "bougie parfumée".
    order = "{0} {1} {2}" if is_english(alike.kind) or not alike.family else "{1} {0} {2}"
    yield from (order.format(shared, kind, ending) for shared in ranges for kind in kinds)
    # In a long title, the words that differ are as likely to be features as designs.
    yield from distinct if alike.brief else ()
    yield from (f"{kind} {ending}" for kind in kinds)
    yield from distinct


def _for_several_kinds(alike: Likeness, use: Use | None, topic: str) -> Iterator[str]:
    """As in "regency tea party set" and "red spotty paper cup & plate set"."""
    ending = "combo" if alike.edible else "set"
    ranges, lists = _ranges(alike), _thing_lists(alike)
    listed = [f"{things.removesuffix(' set')} {ending}" for things in lists]
    particular = [use.name.lower()] if use and not use.broad else []
    broad = [use.name.lower()] if use and use.broad else []
    # Two things are best named outright. More are named by their use, if that says enough.
    is_bare = alike.brief and not alike.range and all(name.count(" ") < 2 for name in particular)
    outright = 1 if len(alike.things) == 2 or is_bare else 0
    forms = [*listed[:outright], *particular, *listed[outright:]]
    yield from (f"{shared} {form}" for form in (*forms, *broad) for shared in ranges)
    yield from (
        f"{shared} collection" for shared in ranges if " " in shared or shared == alike.range
    )
    yield from (f"{alike.category} {ending}",) if alike.category and alike.proper else ()
    yield from forms
    yield from (f"{topic} bundle",) if topic else ()
    yield from (_joined(alike.things),) if len(alike.things) > 2 else ()
    yield from broad
    for designs in _design_lists(alike):
        yield from (f"{designs} {form}" for form in (*particular, *broad) if "&" not in form)


def _with_more(alike: Likeness, topics: list[str]) -> Iterator[str]:
    """Names for part of a bundle, which say that there is more."""
    parts = (
        [own[0] for own in alike.designs if own] if alike.kind else alike.things or alike.mentions
    )
    parts = [part for part in dict.fromkeys(parts) if part and _is_short(part) and "&" not in part]
    starts = [alike.kinds] if alike.kind else [*topics[:1], ""]
    for size in range(min(len(alike.titles) - 1, 2), 0, -1):
        for some in combinations(parts[:MOST_PARTS], size):
            yield from (f"{start}: {', '.join(some)} & more".lstrip(": ") for start in starts)


def _ranges(alike: Likeness) -> list[str]:
    """What all the titles say, in full and then in part."""
    short = list(filter(_is_short, alike.shared))
    short.sort(key=lambda phrase: (phrase not in COLOURS, phrase in MATERIALS))
    forms = [" ".join(short), alike.range, *short[:1]]
    return [form for form in dict.fromkeys(forms) if form and _is_short(form)]


def _thing_lists(alike: Likeness) -> list[str]:
    """Every product's noun, in full and then cut short: "teapot, jug & bowl"."""
    full = dict.fromkeys(alike.mentions)
    short = dict.fromkeys(map(_short_noun, alike.mentions, alike.parsed))
    if not alike.things or not 1 < len(full) <= MOST_LISTED:
        return []
    return [_joined(list(form)) for form in (full, short) if len(form) == len(full)]


def _short_noun(mention: str, title: Title) -> str:
    """A milk jug is a jug, but a paper chain is no chain, nor a tool kit much of a kit."""
    head = nouns().get(title.head)
    if head and not head.vague and head.family == title.family and not title.edible:
        return title.head
    return title.noun if title.family else mention


def _joined(labels: list[str]) -> str:
    """A list that says a common first or last word once: "paper cup & plate"."""
    first, last = labels[0].split()[0] + " ", " " + labels[0].split()[-1]
    if all(label.startswith(first) for label in labels):
        return first + listing([label.removeprefix(first) for label in labels], "&")
    if all(label.endswith(last) for label in labels):
        return listing([label.removesuffix(last) for label in labels], "&") + last
    return listing(labels, "&")


def _design_lists(alike: Likeness) -> Iterator[str]:
    """Every product's design, in full and then without colours: "owls & pink paisley"."""
    if not alike.designs or not all(alike.designs):
        return
    full = [own[0] for own in alike.designs]
    plain = [" ".join(w for w in design.split() if w not in COLOURS) or design for design in full]
    for form in (full, plain):
        designs = list(dict.fromkeys(form))
        if len(designs) > 1 and all(_is_short(design) and "&" not in design for design in designs):
            yield _joined(designs)


def _topic(intent: str) -> str:
    """A shop's own intent, if it can head a name: "camera accessories", not "buying a lamp"."""
    words = SHOWN_WORD.findall(intent.lower())
    is_action = len(words) > 1 and words[0].endswith("ing")
    words = [word for word in words if word not in _VAGUE or word in ("and", "for")]
    return "" if is_action or len(words) > MOST_WORDS else " ".join(words).replace(" and ", " & ")


def _is_short(phrase: str) -> bool:
    return len(phrase.split()) <= MOST_WORDS
