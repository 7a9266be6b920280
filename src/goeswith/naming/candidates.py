"""Candidate names in lower case: the most natural first, then ones that tell bundles apart."""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product

from goeswith.text.language import FOREIGN_JOINERS
from goeswith.text.lexicon import nouns
from goeswith.text.likeness import Likeness
from goeswith.text.mentions import Mention
from goeswith.text.spelling import SHOWN_WORD, listing
from goeswith.text.uses import Use, place_in, roles_of, shared_use, uses
from goeswith.text.words import (
    COLOURS,
    DESCRIBING,
    JOINERS,
    MATERIALS,
    PADDING,
    common_start,
    plural,
    singular,
)

MOST_WORDS = 3  # in a range, a design or an intent that goes into a name
MOST_LISTED = 4
_VAGUE = JOINERS | PADDING | {"different", "various", "assorted", "kinds", "types", "items"}
_ENDINGS = ("bundle", "set", "selection", "collection", "combo", "essentials", "favourites")
_WORKS = frozenset({"the", "of", "in"})
_LAST_RESORTS = ("better together", "perfect match", "everyday")


def candidates(alike: Likeness, intent: str) -> Iterator[str]:
    if not alike.english:
        yield from _in_its_own_words(alike)
        return
    use = next((use for use in uses() if use.intent == intent), None)
    topic = "" if use else _topic(intent)
    if not use and not (alike.food and alike.one_sort):
        use = shared_use([roles_of(title) for title in alike.meanings], alike.one_sort)
    lists = list(_lists(alike))
    yield from _for_one_kind(alike, lists) if alike.kind else _for_several(alike, lists, use)
    # A brand can stand for its product, but the start of a book's title is only a fragment.
    if alike.brief and not any(_WORKS.intersection(m.tokens) for m in alike.mentions):
        starts = filter(_is_list, map(alike.starts, (MOST_WORDS, 2)))
        yield from (f"{_joined(form)} {'combo' if alike.food else 'set'}" for form in starts)
    theme = use.name.lower().rpartition(" ")[0] if use else ""
    group = (
        alike.mentions[0].product.group.lower()
        if alike.one_sort and all(t.family or alike.food for t in alike.meanings)
        else ""
    )
    families = listing(alike.families, "&") if len(alike.families) < 3 else ""
    topics = [
        alike.kind,
        topic,
        alike.section,
        alike.subject,
        theme,
        group,
        alike.category,
        *_ranges(alike)[:2],
        families,
    ]
    lead = alike.mentions[0].name
    for start in filter(None, (*topics, *lists[-1:], lead, *_LAST_RESORTS)):
        yield from (f"{start} {ending}" for ending in _ENDINGS)


def _in_its_own_words(alike: Likeness) -> Iterator[str]:
    """No English frame: "croissant + pain aux raisins", or two of "tarte: fraise + pomme"."""
    names = [mention.name or mention.type_name for mention in alike.mentions]
    types = [mention.type_name or mention.name for mention in alike.mentions]
    # A group without a noun of its own is no name for any one of its products.
    groups = [m.product.group.lower() * (" / " not in m.product.group) for m in alike.mentions]
    starts = [" ".join(name.split()[:2]) for name in names]
    forms = [list(dict.fromkeys(form)) for form in (names, types, groups, starts) if all(form)]
    # Sizes of one product: only the whole titles tell them apart.
    forms[:0] = [[title.lower() for title in alike.titles]] * alike.one_product
    for form in forms:
        yield from _said_once(form)
        yield " + ".join(form) if form[1:] or len(alike) < 2 else f"{len(alike)} × {form[0]}"
    yield from filter(None, [alike.category, alike.vendor])
    for form in forms:
        yield from (" + ".join(order) for order in islice(permutations(form), 6))
    # Too many to list: the dearest, and how many more.
    yield from (f"{form[0]} + {len(alike) - 1}" for form in forms)


def _for_one_kind(alike: Likeness, lists: list[str]) -> Iterator[str]:
    """As in "harbour alarm clock trio" and "owl & paisley lunch bag duo"."""
    many = "selection" if alike.food else "collection"
    ending = {2: "duo", 3: "trio"}.get(len(alike), many)
    labels = list(dict.fromkeys(mention.noun for mention in alike.mentions))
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
    named = [form for things in lists[:2] for form in (f"{things} {ending}", things)]
    yield from named if alike.food and alike.brief else ()
    yield from (f"{shared} {kind} {ending}" for shared in ranges for kind in kinds)
    # In a long title, the words that differ are as likely to be features as designs.
    yield from distinct if alike.brief else ()
    yield from (f"{kind} {ending}" for kind in kinds)
    yield from distinct
    yield from (f"{alike.kind} pair",) if len(alike) == 2 else ()


def _for_several(alike: Likeness, lists: list[str], use: Use | None) -> Iterator[str]:
    """As in "regency tea party set" and "red spotty paper cup & plate set"."""
    ending = "combo" if alike.food else "set"
    particular = [use.name.lower()] if use and not use.broad else []
    broad = [use.name.lower()] if use and use.broad else []
    listed = [f"{things} {ending}" for things in _noun_lists(alike)]
    # Two things are best named outright. More are named by their use, if that says enough.
    forms = [*listed, *particular] if len(alike.things) == 2 else [*particular, *listed]
    ranges = [] if alike.food and alike.brief else _ranges(alike)
    yield from (f"{shared} {form}" for form in (*forms, *broad) for shared in ranges)
    yield from (f"{alike.range} collection",) if " " in alike.range and alike.brief else ()
    # Nouns read from many long titles are seldom all right.
    yield from (f"{alike.subject} bundle",) if alike.subject and len(alike.things) > 2 else ()
    main = alike.mentions[0]
    named = main.name if _leads(alike, use) else ""
    lead = named if main.meaning.head in named else named and f"{named} {main.meaning.head}"
    short = particular if lead.count(" ") < MOST_WORDS else []
    for things in lists:
        if lead and not things.startswith(lead):
            # Not "bicycle cycling kit"
            yield from (f"{lead} {name}" for name in short if name[:4] not in lead)
            # A list of nouns would leave out a model whose title is only its name.
            yield from (f"{lead} bundle",) if not main.parsed.family else ()
        yield from (f"{things} {ending}", things)
    yield from (*particular, *broad)
    for designs in _design_lists(alike):
        yield from (f"{designs} {form}" for form in (*particular, *broad) if "&" not in form)


def _leads(alike: Likeness, use: Use | None) -> bool:
    """Whether the dearest of several products is what the use is about, as a bike is of cycling."""
    is_main = use is not None and place_in(use, alike.meanings[0]) == (0, 0)
    return is_main and len(alike) > 2 and alike.brief and not alike.food


def _lists(alike: Likeness) -> Iterator[str]:
    """Every product, by as much of its own name as there is room for: the dearest keeps it."""
    if len(alike) <= MOST_LISTED and alike.brief:
        names = [mention.name or mention.usual for mention in alike.mentions]
        usual = [mention.usual for mention in alike.mentions]
        short = [_short_noun(mention) for mention in alike.mentions]
        few = len(alike) == 2 and all(name.count(" ") < MOST_WORDS for name in names)
        forms = [names] if few else []
        if usual.count(usual[0]) == 1 and not alike.food:
            forms += [[names[0], *rest[1:]] for rest in (usual, short)]
            forms += [without_repeats([names[0], *usual[1:]])] if all(usual) else []
        forms += [usual]
        if alike.food and all(usual):
            forms += [without_repeats(usual), *_shortened(alike)]
        yield from dict.fromkeys(_joined(form) for form in forms if _is_list(form))
    yield from _noun_lists(alike)
    usual = [mention.usual for mention in alike.mentions]
    # A name without a known noun may be a book's or a game's, which can't be cut.
    if _is_list(usual) and alike.brief and all(m.food or m.noun for m in alike.mentions):
        yield from (_joined(without_repeats(form)) for form in _shortened(alike))


def _noun_lists(alike: Likeness) -> Iterator[str]:
    """Every product's noun, in full and then cut short: "teapot, jug & bowl"."""
    usual = [m.usual or m.type_name * m.product.stated for m in alike.mentions]
    short = [_short_noun(mention) for mention in alike.mentions]
    # A menu's section is no name for one of its dishes.
    typed = alike.food and not alike.one_sort and not any(map(_in_a_section, alike.mentions))
    types = [m.type_name for m in alike.mentions] if typed else []
    return iter(dict.fromkeys(_joined(form) for form in (usual, short, types) if _is_list(form)))


def _in_a_section(mention: Mention) -> bool:
    product = mention.product
    return product.trade.menu and product.stated and bool(product.title)


def _shortened(alike: Likeness) -> list[list[str]]:
    """Dishes by their endings, in each way that keeps them apart, the fullest first."""
    names, ends = [m.usual for m in alike.mentions], map(_ending, alike.mentions)
    mixtures = product(*map(dict.fromkeys, zip(names, ends, strict=True)))
    apart = (list(form) for form in mixtures if len(set(form)) == len(set(names)))
    return sorted(apart, key=lambda form: -len(" ".join(form)))


def _ending(mention: Mention) -> str:
    """Its last two words, or its noun if that is plain: bronze cut pasta is no "cut pasta"."""
    words, title = mention.usual.split(), mention.parsed
    if words[2:] and title.listed and not title.vague and mention.usual.endswith(title.noun):
        return title.noun
    return " ".join(words[-2:]) if (JOINERS | {"&"}).isdisjoint(words) else mention.usual


def _is_list(form: Sequence[str]) -> bool:
    return all(form) and 1 < len(set(form)) <= MOST_LISTED


def _short_noun(mention: Mention) -> str:
    """A milk jug is a jug, but a paper chain is no chain, nor a tool kit much of a kit."""
    title = mention.meaning
    head = nouns().get(title.head)
    if mention.food and mention.type_name in mention.usual.split() and title.family:
        return mention.type_name
    if title.noun not in mention.usual or not title.noun:
        return mention.usual
    plain = head and not head.vague and head.family == title.family and not title.edible
    short = title.head if plain else title.noun
    return plural(short) if mention.counted_noun != mention.noun else short


def without_repeats(names: Sequence[str]) -> list[str]:
    """Each word once, where it is needed most: "korma" beside "butter chicken"."""
    split = [name.split() for name in dict.fromkeys(names)]
    seen = {singular(words[-1]) for words in split if words}
    found = []
    for *start, last in filter(None, split):
        # From the front only: "red curry beef" is no "red beef".
        new = (at for at, word in enumerate(start) if singular(word) not in seen)
        found.append(" ".join([*start[next(new, len(start)) :], last]))
        seen |= {singular(word) for word in start} - JOINERS
    return found


def _said_once(names: Sequence[str]) -> Iterator[str]:
    """With a common start before a colon, unless the rest can't stand alone: "aux raisins"."""
    split = [name.split() for name in names]
    start = common_start([words[:-1] for words in split])
    rests = [words[len(start) :] for words in split]
    named = names[1:] and not DESCRIBING.issuperset(start)
    if named and FOREIGN_JOINERS.isdisjoint([start[-1], *(r[0] for r in rests)]):
        yield f"{len(names)} × {' '.join(start)}: {' + '.join(map(' '.join, rests))}"


def _ranges(alike: Likeness) -> list[str]:
    """What all the titles say, in full and then in part."""
    short = list(filter(_is_short, alike.shared))
    short.sort(key=lambda phrase: (phrase not in COLOURS, phrase in MATERIALS))
    forms = [" ".join(short), alike.range, *short[:1]]
    return [form for form in dict.fromkeys(forms) if form and _is_short(form)]


def _joined(names: Sequence[str]) -> str:
    """A list that says a common first or last word once: "paper cup & plate"."""
    labels = list(dict.fromkeys(names))
    first, last = labels[0].split()[0] + " ", " " + labels[0].split()[-1]
    if not labels[1:]:
        return labels[0]
    if any(" & " in label for label in labels):
        start = common_start([label.split()[:-1] for label in labels])
        return " ".join([*start, " + ".join(" ".join(x.split()[len(start) :]) for x in labels)])
    plain = all(JOINERS.isdisjoint(label.split()) for label in labels)
    if plain and all(label.endswith(last) for label in labels):
        return _joined([label.removesuffix(last) for label in labels]) + last
    if all(label.startswith(first) for label in labels):
        return first + _joined([label.removeprefix(first) for label in labels])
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
    """A shop's own intent, if it can head a name: "camera accessories", not "lighting a room"."""
    words = SHOWN_WORD.findall(intent.lower())
    is_action = len(words) > 1 and words[0].endswith("ing")
    words = [word for word in words if word not in _VAGUE or word in ("and", "for")]
    return "" if is_action or len(words) > MOST_WORDS else " ".join(words).replace(" and ", " & ")


def _is_short(phrase: str) -> bool:
    return len(phrase.split()) <= MOST_WORDS
