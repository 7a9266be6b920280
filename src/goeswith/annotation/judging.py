"""Making a study that asks of found bundles: is this one sensible?"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from goeswith.annotation import sampling
from goeswith.annotation.creation import write_study
from goeswith.annotation.settings import Settings, complaint
from goeswith.annotation.study import Product, StudySession
from goeswith.data import InputError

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
    image_of: Mapping[str, str] | None = None,
    images: Path | None = None,
) -> int:
    """Offer the bundles and ideas of a `bundles.json`. Returns the count of `write_study`."""
    try:
        found = _Found.model_validate_json(file.read_bytes())
    except ValidationError as error:
        raise InputError(f"{file} is not a goeswith bundles.json ({complaint(error)}).") from None
    bundles = found.bundles + found.ideas
    if not bundles:
        raise InputError(f"{file} has no bundles to judge.")
    products = {
        item.id: Product(item.id, item.title or item.id, image=(image_of or {}).get(item.id, ""))
        for bundle in bundles
        for item in bundle.items
    }
    rng = np.random.default_rng(settings.seed)
    bundles = [bundles[n] for n in rng.permutation(len(bundles))]
    members = [tuple(dict.fromkeys(item.id for item in bundle.items)) for bundle in bundles]
    decoys = _decoys(members, list(products), rng)
    decoys = decoys[: HONEYPOTS if honeypots is None else honeypots]
    sessions = [StudySession(id=n, items=items, honeypot=True) for n, items in enumerate(decoys)]
    for bundle, items in zip(bundles, members, strict=True):
        sessions.append(StudySession(id=len(sessions), items=items, bundle=bundle.id, batch=1))
    return write_study(folder, list(products.values()), sessions, settings, images)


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
