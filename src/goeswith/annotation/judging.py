"""Making a study that asks of found bundles: is this one sensible?"""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from goeswith.annotation import sampling
from goeswith.annotation.creation import write_study
from goeswith.annotation.settings import Settings, complaint
from goeswith.annotation.study import Product, StudySession
from goeswith.data import Catalogue, InputError

FILE = "bundles.json"
HONEYPOTS = 10


class _Listed(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Item(_Listed):
    id: str
    title: str | None = None


class _Bundle(_Listed):
    id: str
    items: list[_Item] = Field(min_length=2, max_length=50)


class _Found(_Listed):
    format: Literal[1]
    bundles: list[_Bundle]
    ideas: list[_Bundle] = []


def create_judging(
    folder: Path,
    file: Path,
    honeypots: int | None,
    settings: Settings,
    catalogue: Catalogue | None = None,
    images: Path | None = None,
) -> int:
    """Offer the bundles and ideas of a `bundles.json`, or of the result folder that holds one.

    Returns the count of `write_study`.
    """
    if not (file.is_file() or (file / FILE).is_file()):
        raise InputError(f"{file} is neither a result folder of `goeswith discover` nor a {FILE}.")
    file = file if file.is_file() else file / FILE
    try:
        found = _Found.model_validate_json(file.read_bytes())
    except ValidationError as error:
        raise InputError(f"{file} is not a goeswith bundles.json ({complaint(error)}).") from None
    bundles = found.bundles + found.ideas
    if not bundles:
        raise InputError(f"{file} has no bundles to judge.")
    products = {item.id: _product(item, catalogue) for bundle in bundles for item in bundle.items}
    rng = np.random.default_rng(settings.seed)
    bundles = [bundles[n] for n in rng.permutation(len(bundles))]
    members = [tuple(dict.fromkeys(item.id for item in bundle.items)) for bundle in bundles]
    decoys = _decoys(members, list(products), rng)
    decoys = decoys[: HONEYPOTS if honeypots is None else honeypots]
    sessions = [StudySession(id=n, items=items, honeypot=True) for n, items in enumerate(decoys)]
    for bundle, items in zip(bundles, members, strict=True):
        sessions.append(StudySession(id=len(sessions), items=items, bundle=bundle.id, batch=1))
    return write_study(folder, list(products.values()), sessions, settings, images)


def _product(item: _Item, catalogue: Catalogue | None) -> Product:
    # A list gives the id where there is no title, and some shops' ids are their products' names.
    is_code = item.title == item.id and " " not in item.id and not item.id.isalpha()
    title = "" if is_code else item.title or ""
    if catalogue is None or item.id not in catalogue.ids:
        return Product(item.id, title)
    [number] = catalogue.ids.numbers([item.id])
    if item.title in (None, "", item.id):
        title = catalogue.titles[number] or title
    return Product(item.id, title, image=catalogue.images[number])


def _decoys(
    bundles: Sequence[tuple[str, ...]], products: Sequence[str], rng: np.random.Generator
) -> list[tuple[str, ...]]:
    """Honeypots that are not on the list, by turns random products and most of a real bundle."""
    mixed = [
        tuple(products[n] for n in rng.choice(len(products), len(items), replace=False))
        for items in bundles
    ]
    parts = [items[:-1] for items in reversed(bundles) if len(items) > 2]
    listed = set(map(frozenset, bundles))
    distinct = {frozenset(items): items for items in sampling.in_turn([mixed, parts])}
    return [items for members, items in distinct.items() if members not in listed]
