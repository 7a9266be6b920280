"""Making a new study."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import numpy as np

from goeswith.annotation import sampling
from goeswith.annotation.images import adopt_image
from goeswith.annotation.settings import Settings
from goeswith.annotation.study import IMAGES, Product, Study, StudySession
from goeswith.data import GUEST, Catalogue, InputError, Shop
from goeswith.signals import Signals

HONEYPOTS = 90
# A small shop keeps most of its orders for labelling.
SESSIONS_PER_HONEYPOT = 10


@dataclass(frozen=True, kw_only=True)
class Sample:
    by: Literal["order", "customer-day"] = "order"
    since: date | None = None
    until: date | None = None
    sessions: int = 2000
    first_batch: int = 300
    honeypots: int | None = None


def create_study(
    folder: Path, shop: Shop, sample: Sample, settings: Settings, images: Path | None = None
) -> int:
    """Draw sessions to be labelled. Returns the count of `write_study`."""
    rng = np.random.default_rng(settings.seed)
    orders = sampling.in_window(shop.orders, sample.since, sample.until)
    if sample.by == "customer-day":
        orders = sampling.by_customer_and_day(orders)
    honeypots = HONEYPOTS if sample.honeypots is None else sample.honeypots
    drawn = sampling.draw(orders, sample.sessions + honeypots, rng)
    if sample.honeypots is None:
        honeypots = min(honeypots, -(-(len(drawn) - 1) // SESSIONS_PER_HONEYPOT))
    if honeypots >= len(drawn):
        raise InputError(
            f"These orders give {len(drawn)} different sessions, "
            f"so {honeypots} honeypots would leave none to label."
        )
    drawn = drawn[: honeypots + sample.sessions]
    # The first batch comes before the honeypots, so that they do not use up a scarce length.
    first = min(sample.first_batch, len(drawn) - honeypots)
    spare = range(first, first + honeypots)
    # Left in turn, each task would hold one session of every length group, and the honeypot
    # would be one of the two that are alike.
    for part in (slice(first), slice(spare.stop, None)):
        drawn[part] = [drawn[part][n] for n in rng.permutation(len(drawn[part]))]

    shoppers: dict[int, int] = {}
    sessions = [
        StudySession(
            id=number,
            items=shop.catalogue.ids.texts(session.items),
            shopper=shoppers.setdefault(
                -1 - number if session.customer == GUEST else session.customer, len(shoppers)
            ),
            day=session.day,
            honeypot=number in spare,
            batch=1 if number < first else None,
        )
        for number, session in enumerate(drawn)
    ]
    items = sorted({item for session in drawn for item in session.items})
    products, types = _products(shop.catalogue, items), _type_paths(shop, items)
    return write_study(folder, products, sessions, settings, images, types)


def _type_paths(shop: Shop, items: Sequence[int]) -> dict[str, list[str]]:
    """The group and type of each product that has no category, or the same as all the rest."""
    catalogue, types = shop.catalogue, Signals(shop).types
    alike = len({catalogue.categories[n] for n in items}) == 1
    return {
        catalogue.ids[n]: list(dict.fromkeys(filter(None, (types.group_label(n), types.label(n)))))
        for n in items
        if alike or not catalogue.categories[n]
    }


def _products(catalogue: Catalogue, items: Iterable[int]) -> list[Product]:
    return [
        Product(catalogue.ids[n], catalogue.titles[n], catalogue.categories[n], catalogue.images[n])
        for n in items
    ]


def write_study(
    folder: Path,
    products: Sequence[Product],
    sessions: Sequence[StudySession],
    settings: Settings,
    images: Path | None,
    type_paths: Mapping[str, Sequence[str]] | None = None,
) -> int:
    """Make the folder, and count the images that could not be taken from `images`."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty: a new study needs a folder of its own.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".study-", dir=folder.parent) as scratch:
        draft = Path(scratch)
        kept = [replace(p, image=adopt_image(p.image, images, draft / IMAGES)) for p in products]
        with Study(draft, new=True) as study, study.transaction():
            study.record("settings", settings.model_dump())
            study.record("types", type_paths)
            study.record("untitled", [product.id for product in kept if not product.title])
            for p in kept:
                row = p.id, p.title or p.id, p.category, p.image
                study.run("INSERT INTO products VALUES (?, ?, ?, ?)", *row)
            for s in sessions:
                study.run(
                    """INSERT INTO sessions (id, items, shopper, day, bundle, honeypot, batch)
                    VALUES (?, ?, ?, ?, ?, ?, ?)""",
                    *(s.id, json.dumps(s.items), s.shopper, s.day, s.bundle, s.honeypot, s.batch),
                )
            study.recount()
        folder.mkdir(mode=0o700, exist_ok=True)
        for entry in sorted(draft.iterdir()):
            entry.rename(folder / entry.name)
    return sum(bool(p.image) for p in products) - sum(bool(p.image) for p in kept)
