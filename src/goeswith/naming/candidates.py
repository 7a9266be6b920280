"""Candidate names in lower case: the most natural first, then ones that tell bundles apart."""

from collections.abc import Iterator
from itertools import combinations

from goeswith.text.likeness import Likeness, plurals
from goeswith.text.spelling import SHOWN_WORD, listing
from goeswith.text.uses import Use, uses
from goeswith.text.words import COLOURS, JOINERS, PADDING

MOST_WORDS = 3  # in a range, a design or an intent that goes into a name
MOST_THINGS = 6  # that names are made from, in a large bundle
_VAGUE = JOINERS | PADDING | {"different", "various", "assorted", "kinds", "types", "items"}
_LAST_RESORTS = ("better together", "perfect match", "mix & match", "everyday")


def candidates(alike: Likeness, intent: str) -> Iterator[str]:
    use = next((use for use in uses() if use.intent == intent), None)
    kind = _kind(alike)
    yield from _for_one_kind(alike, kind) if kind else _for_several_kinds(alike, use)
    topics = [use.name.rpartition(" ")[0] if use else _topic(intent), kind, alike.category]
    topics = list(filter(None, [*topics, alike.range, alike.family]))
    yield from (f"{topic} {_ending(alike)}" for topic in topics)
    yield from _with_more(alike, topics)
    for topic in (*topics, *_LAST_RESORTS):
        for ending in ("bundle", "set", "collection", "selection", "essentials"):
            yield f"{topic} {ending}"


def _for_one_kind(alike: Likeness, kind: str) -> Iterator[str]:
    """As in "bakelite alarm clock trio" and "owl & paisley lunch bag duo"."""
    ending = _ending(alike)
    ranges = _ranges(alike)
    plain = [f"{shared} {kind} {ending}" for shared in ranges]
    distinct = [
        f"{designs} {shared} {kind} {ending}"
        for designs in _design_lists(alike)
        for shared in (*ranges, "")
    ]
    # In a long title, the words that differ are as likely to be features as designs.
    brief = all(len(title.words) <= 7 for title in alike.parsed)
    yield from plain
    yield from distinct if brief else ()
    yield f"{kind} {ending}"
    yield from distinct
    yield from (f"{kind} {ending}: {designs}" for designs in _design_lists(alike))


def _for_several_kinds(alike: Likeness, use: Use | None) -> Iterator[str]:
    """As in "regency tea party set" and "red spotty cup & plate set"."""
    ending = "combo" if alike.edible else "set"
    ranges = _ranges(alike)
    lists = _thing_lists(alike)
    particular = [use.name.lower()] if use and not use.broad else []
    broad = [use.name.lower()] if use and use.broad else []
    listed = [f"{things} {ending}" for things in lists]
    # Two products are best named outright; more are best named by their use.
    few = len(alike.things) == 2 and not ranges
    forms = [*listed, *particular] if few else [*particular, *listed]
    yield from (f"{shared} {form}" for form in (*forms, *broad) for shared in ranges)
    if alike.range:
        yield from (f"{shared} {alike.family} collection" for shared in ranges)
    yield from forms
    yield from lists
    yield from (f"{designs} {form}" for designs in _design_lists(alike) for form in forms + broad)
    yield from broad


def _with_more(alike: Likeness, topics: list[str]) -> Iterator[str]:
    """Names for part of a bundle, which say that there is more."""
    kind = _kind(alike)
    parts = [own[0] for own in alike.designs if own] if kind else alike.things
    parts = [part for part in dict.fromkeys(parts) if _is_short(part)][:MOST_THINGS]
    for size in (2, 1):
        for some in combinations(parts, size) if len(alike.titles) > size else ():
            named = f"{', '.join(some)} & more"
            yield from (f"{topic}: {named}" for topic in topics[:2] if not kind)
            yield f"{plurals(kind) if not alike.edible else kind}: {named}" if kind else named


def _kind(alike: Likeness) -> str:
    """One phrase for products of one sort: "lunch bag", "jumbo & lunch bag" or "bag"."""
    labels = sorted(set(alike.labels))
    heads = {title.head for title in alike.parsed}
    if not alike.one_sort or (len(labels) > 1 and len(heads) > 1):
        return ""
    if len(labels) == 1:
        return labels[0]
    head = heads.pop()
    if len(labels) == 2 and all(label.endswith(f" {head}") for label in labels):
        return f"{labels[0].removesuffix(head)}& {labels[1]}"
    return head


def _ending(alike: Likeness) -> str:
    counted = {2: "duo", 3: "trio"}.get(len(alike.titles))
    return counted or ("selection" if alike.edible else "collection")


def _ranges(alike: Likeness) -> list[str]:
    """What all the titles say, at most length first."""
    short = [phrase for phrase in alike.shared if _is_short(phrase)]
    forms = [" ".join(short), alike.range, *short[:1]]
    return [form for form in dict.fromkeys(forms) if form and _is_short(form)]


def _thing_lists(alike: Likeness) -> list[str]:
    """Every product's noun, in full and then cut to its last word: "cup, plate & napkin"."""
    if not alike.things:
        return []
    labels = list(dict.fromkeys(label.partition(" & ")[0] for label in alike.labels))
    short = [
        label if title.vague else title.head
        for label, title in zip(alike.labels, alike.parsed, strict=True)
    ]
    forms = [labels, list(dict.fromkeys(short))]
    return [_joined(form) for form in forms if 1 < len(form) <= 4 and len(form) == len(labels)]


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
        if len(designs) > 1 and all(_is_short(d) and "&" not in d for d in designs):
            yield _joined(designs)


def _topic(intent: str) -> str:
    """A shop's own intent, if it can head a name: "camera accessories", not "buying a lamp"."""
    words = [word for word in SHOWN_WORD.findall(intent.lower()) if word not in _VAGUE]
    is_action = len(words) > 1 and words[0].endswith("ing")
    return "" if is_action or len(words) > MOST_WORDS else " ".join(words)


def _is_short(phrase: str) -> bool:
    return len(phrase.split()) <= MOST_WORDS
