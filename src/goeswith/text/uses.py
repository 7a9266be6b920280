"""What a set of products is used for, from the table in uses.toml."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from importlib.resources import files
from operator import and_
from typing import NamedTuple

from goeswith.text.titles import Title

_FINISH = "belt, bag, backpack, scarf, necklace, bracelet, earring, hat"
_OUTFITS = (
    f"dress + shoe, sandal, boot + {_FINISH}",
    f"trousers, skirt + top + {_FINISH}",
    f"top + trousers, skirt, shorts + {_FINISH}",
    "jacket + top, sweater + trousers, hat",
    "top + hat, scarf + bag, backpack",
    "sweater + top + trousers, scarf, hat, bag",
    "boot, shoe + sock + belt",
    "necklace + earring + bracelet",
)


@dataclass(frozen=True)
class Use:
    intent: str  # "serving afternoon tea"
    name: str  # "Tea Party Set"
    broad: bool
    varied: bool
    pairing: bool
    core: tuple[str, ...]
    extras: tuple[str, ...]


class Roles(NamedTuple):
    """The uses of one product. Bit n of each number stands for use n."""

    core: int  # those that it points to
    listed: int  # those, and the ones that it goes along with

    def among(self, uses_: int) -> "Roles":
        return Roles(self.core & uses_, self.listed & uses_)


@cache
def uses() -> list[Use]:
    return [
        Use(
            intent,
            str(entry["name"]),
            broad="broad" in entry,
            varied="varied" in entry,
            pairing="pairing" in entry,
            core=tuple(str(entry["core"]).split(", ")),
            extras=tuple(str(entry.get("extras", "")).split(", ")),
        )
        for intent, entry in _table().items()
    ]


def outfits() -> list[list[list[str]]]:
    """For each way to dress: the main garment, what it needs, then what may finish it."""
    return [[part.split(", ") for part in outfit.split(" + ")] for outfit in _OUTFITS]


def place_in(use: Use, title: Title) -> tuple[int, int] | None:
    """Where a use lists a product by name: 0 for core or 1 for extras, and how early there."""
    for field, terms in enumerate((use.core, use.extras)):
        for term in (title.noun, title.general, title.head * title.vague):
            if term and term in terms:
                return field, terms.index(term)
    return None


def roles_of(title: Title) -> Roles:
    terms = {title.noun, title.sort, f"@{title.family}"}
    if title.vague:
        terms.add(title.head)
    if title.head and not title.edible and (title.vague or title.family == "electronics"):
        # A camera strap, a coffee scoop or a charger for a phone serves what its host does.
        terms.add(title.about)
    core, extras = _bits("core", terms), _bits("extras", terms)
    core |= _bits("hints", title.words) & extras
    if title.family != "electronics":  # whose makers name models after anything
        core |= _bits("cues", title.words)
    return Roles(core, core | extras)


def usual_roles(options: Sequence[Roles]) -> Roles:
    """Of a choice of products: the uses that most point to, and that all go along with."""
    bits = (1 << number for number in range(len(uses())))
    core = sum(bit for bit in bits if 2 * sum(bool(r.core & bit) for r in options) > len(options))
    return Roles(core, reduce(and_, (roles.listed for roles in options)))


def shared_use(products: Sequence[Roles], one_sort: bool) -> Use | None:
    """Of the uses that list all these products, the one that most of them point to."""
    listed, pointed = -1, 0
    for roles in products:
        listed &= roles.listed
        pointed |= roles.core
    fitting = listed & pointed
    best, most = None, (False, 0)
    while fitting:
        bit = fitting & -fitting
        fitting ^= bit
        use = uses()[bit.bit_length() - 1]
        cores = sum(bool(roles.core & bit) for roles in products)
        lacking = (use.varied and one_sort) or (use.pairing and cores == len(products))
        if not lacking and (not use.broad, cores) > most:
            best, most = use, (not use.broad, cores)
    return best


@cache
def served_uses() -> int:
    """A bit for every use that a menu's dishes may have."""
    return sum(1 << n for n, entry in enumerate(_table().values()) if "at_home" not in entry)


@cache
def terms_under(field: str) -> dict[str, int]:
    """Each term of one field of the table, with a bit for every use that has it there."""
    found: dict[str, int] = defaultdict(int)
    for number, entry in enumerate(_table().values()):
        for term in filter(None, str(entry.get(field, "")).split(", ")):
            found[term] |= 1 << number
    return dict(found)


def _bits(field: str, terms: Iterable[str]) -> int:
    table, bits = terms_under(field), 0
    for term in terms:
        bits |= table.get(term, 0)
    return bits


@cache
def _table() -> dict[str, dict[str, str | bool]]:
    return tomllib.loads(files(__package__).joinpath("uses.toml").read_text("utf-8"))
