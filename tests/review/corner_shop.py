"""A small shop with four planted bundles, and its result folder."""

import numpy as np

from goeswith.data import bundle_id
from goeswith.job import Job
from tests.shops import make_shop, noise, shuffled

TITLES = {
    "pot": "Regency Teapot",
    "jug": "Regency Milk Jug",
    "bowl": "Regency Sugar Bowl",
    "trowel": "Garden Trowel",
    "gloves": "Garden Gloves",
    "pen": "Fountain Pen",
    "ink": "Fountain Pen Ink",
    "lead": "Dog Lead",
    "collar": "Dog Collar",
    "tray": "Regency Tea Tray",
}
TEA, GARDEN, WRITING, DOG = SETS = (
    ("pot", "jug", "bowl"),
    ("trowel", "gloves"),
    ("pen", "ink"),
    ("lead", "collar"),
)
TEA_ID, GARDEN_ID, WRITING_ID, DOG_ID = map(bundle_id, SETS)
OTHERS = 40


def corner_shop(times=(40, 40, 40, 40), without=(), titles=None, early=(), **given):
    """Each set is bought so many times. Sets in `early` stop selling together half way."""
    titles = dict.fromkeys(map(str, range(OTHERS)), "") | TITLES | (titles or {})
    titles = {item: title for item, title in titles.items() if item not in without}
    planted = [list(items) for items, count in zip(SETS, times, strict=True) for _ in range(count)]
    alone = [[item] for item in TITLES for _ in range(6)]
    baskets = shuffled(planted + alone + noise(300, OTHERS))
    for late in baskets[len(baskets) // 2 :]:
        if tuple(late) in early:
            late.pop()
    baskets = [kept for basket in baskets if (kept := [i for i in basket if i in titles])]
    usual = {
        "customers": [f"buyer{number % 400}@example.com" for number in range(len(baskets))],
        "days": np.linspace(0, 364, len(baskets)),
        "prices": np.full(len(titles), 10.0),
    }
    return make_shop(titles, baskets, **usual | given)


def discover(folder, shop=None, **options):
    return Job(folder).run(shop or corner_shop(), top=5, **options)


def offered(review):
    return [entry.id for entry in review.model.listing.offered]
