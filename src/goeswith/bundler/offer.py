"""The bundles that a shop has on offer, and their ranking."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from goeswith.bundler import arguments
from goeswith.bundler.describing import describe_all
from goeswith.bundler.tasks import Tasks
from goeswith.data import Bundle, Indices, Mask, Query
from goeswith.naming import Namer
from goeswith.ranking import Recommendation

# Supplied sets larger than this are lists rather than bundles, and get no name or evidence.
LARGEST_DESCRIBED = 12


class Offer:
    def __init__(self, tasks: Tasks, bundles: Sequence[Bundle], namer: Namer) -> None:
        supplied = bool(tasks.signals.shop.bundles)
        self._shop = (tasks.signals if supplied else tasks.signals.with_bundles(bundles)).shop
        self.ranker = tasks.ranker if supplied else tasks.ranker_of(bundles)
        self._tasks, self._namer = tasks, namer
        self._described: dict[str, Bundle] = {}

    def recommend(
        self,
        query: Query,
        k: int,
        candidates: arguments.Ids | None,
        available: Mask,
        unknown_customer: bool,
    ) -> list[Recommendation]:
        """Rank the candidates whose products are all available."""
        shop = self._shop
        chosen: Indices = np.arange(len(shop.bundles))
        if candidates is not None:
            chosen = arguments.numbers(candidates, shop.bundle_ids)
        if not available.all():
            chosen = chosen[(shop.bundle_items @ ~available)[chosen] == 0]
        ranked = self.ranker.recommend(query, k, chosen, unknown_customer=unknown_customer)
        return [replace(one, bundle=self._in_full(one.bundle)) for one in ranked]

    def _in_full(self, bundle: Bundle) -> Bundle:
        """A supplied bundle keeps its id, name and intent, and gains what it lacks."""
        if bundle.kind or not 0 < len(bundle.items) <= LARGEST_DESCRIBED:
            return bundle
        if bundle.id not in self._described:
            items = arguments.numbers(bundle.items, self._shop.catalogue.ids)
            full = describe_all([items], self._tasks, self._namer)[0]
            self._described[bundle.id] = replace(
                full,
                id=bundle.id,
                items=bundle.items,
                name=bundle.name or full.name,
                intent=bundle.intent or full.intent,
            )
        return self._described[bundle.id]
