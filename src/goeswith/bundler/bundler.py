"""`Bundler`: ids in, ids out, with the work left to the task packages."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from goeswith import discovery, store
from goeswith.bundler import arguments
from goeswith.bundler.arguments import Ids
from goeswith.bundler.backtest import Backtest, backtest
from goeswith.bundler.describing import describe_all
from goeswith.bundler.offer import Offer
from goeswith.bundler.tasks import Tasks
from goeswith.completion import BlendedCompleter, Suggestion
from goeswith.data import Bundle, GoeswithError, Indices, InputError, Mask, Query, Shop
from goeswith.detection import BundleDetector
from goeswith.discovery import Rules
from goeswith.explanation import Explanation, IntentExplainer
from goeswith.naming import Namer
from goeswith.ranking import BlendedRanker, Recommendation
from goeswith.signals import Signals
from goeswith.text import Encoder, open_encoder


class Bundler:
    """Finds, completes, ranks, explains and names one shop's bundles.

    `encoder` is "minilm" (the default), "lexical" or a model folder. `namer` replaces the offline
    templates, and is not saved.
    """

    def __init__(
        self, seed: int = 0, encoder: str | Path | Encoder | None = None, namer: Namer | None = None
    ) -> None:
        self.seed = seed
        self._encoder = open_encoder(encoder) if isinstance(encoder, str | Path | None) else encoder
        self._own_namer = namer
        self._fitted: Tasks | None = None
        self._found: Sequence[Bundle] | None = None

    def fit(self, shop: Shop) -> Self:
        """Start afresh on a shop. Each task's model is fitted when it is first used."""
        if not isinstance(shop, Shop):
            raise InputError("fit takes a Shop: make one with goeswith.read(...).")
        return self._start(Tasks(Signals(shop, self._encoder), self.seed), None)

    def discover(
        self,
        top: int = 50,
        rules: Rules | None = None,
        kept: Iterable[Ids] = (),
        rejected: Iterable[Ids] = (),
    ) -> list[Bundle]:
        """The bundles that orders back, complements first. `rank` then chooses among them.

        Nothing much like a `kept` or `rejected` set of product ids is proposed.
        """
        top = arguments.count("top", top, arguments.MAX_TOP)
        scope, shortlist = self._search_space(rules, kept, rejected)
        sets = discovery.search(
            scope, self.signals.titles, self.explainer.coherence, shortlist, top
        )
        self._found = describe_all(sets, self._tasks, self.namer)
        self._forget("_offer")
        return list(self._found)

    def ideas(
        self,
        top: int = 20,
        rules: Rules | None = None,
        kept: Iterable[Ids] = (),
        rejected: Iterable[Ids] = (),
    ) -> list[Bundle]:
        """Bundles that titles suggest, without enough orders behind them."""
        top = arguments.count("top", top, arguments.MAX_TOP)
        scope, shortlist = self._search_space(rules, kept, rejected)
        suggested = discovery.suggest_sets(scope, self.completer, self.detector, shortlist, top)
        sets = discovery.choose_ideas(
            suggested, scope, self.explainer.coherence, self._tasks.ledger, shortlist, top
        )
        return describe_all(sets, self._tasks, self.namer, [b.name for b in self._found or ()])

    def backtest(self, top: int = 50, rules: Rules | None = None) -> Backtest | None:
        """Make a list from the first 80% of orders and judge it on the rest, if they are dated."""
        scope, _ = self._search_space(rules, (), ())
        return backtest(self._tasks, scope, arguments.count("top", top, arguments.MAX_TOP))

    def detect(self, items: Ids) -> list[Bundle]:
        """The bundles within one cart or session, likeliest first."""
        found = self.detector.detect(self._cart(items))
        bundles = describe_all([np.array(one.items) for one in found], self._tasks, self.namer)
        return [
            replace(b, confidence=one.confidence) for b, one in zip(bundles, found, strict=True)
        ]

    def complete(
        self, items: Ids, k: int = 10, candidates: Ids | None = None, intent: str | None = None
    ) -> list[Suggestion]:
        """Products to add to a cart, best first, optionally for an intent in free words."""
        query = Query(items=self._cart(items), intent=arguments.intent(intent))
        return self.completer.suggest(
            query, arguments.count("k", k), self._products_for(query, candidates)
        )

    def grow(self, items: Ids = (), size: int = 4, intent: str | None = None) -> Bundle:
        """A full, varied bundle from some products, an intent, or both."""
        query = Query(items=self._cart(items), intent=arguments.intent(intent))
        if not len(query.items) and not query.intent:
            raise InputError("Give a product or an intent to build a bundle from.")
        size = arguments.count("size", size, 20)
        grown = self.completer.grow(query, size, self._products_for(query, None))
        if not len(grown):
            raise InputError("No product on sale fits that intent.")
        return self.describe(self.shop.catalogue.ids.texts(grown))

    def rank(
        self,
        customer: str | int | None = None,
        items: Ids | None = None,
        k: int = 10,
        candidates: Ids | None = None,
    ) -> list[Recommendation]:
        """The shop's supplied bundles, or else the discovered ones, for a customer or a cart."""
        known = None if customer is None else self.shop.customers.find(str(customer))
        return self._offer.recommend(
            Query(items=self._cart(items), customer=known),
            arguments.count("k", k),
            candidates,
            self._available,
            unknown_customer=customer is not None and known is None,
        )

    def explain(self, items: Ids) -> Explanation:
        return self.explainer.explain(self._cart(items, at_least=1))

    def name(self, items: Ids, n: int = 3) -> list[str]:
        """Up to n names, best first."""
        numbers = self._cart(items, at_least=1)
        return self.namer.names(numbers, self.explainer.intent(numbers), arguments.count("n", n))

    def describe(self, items: Ids) -> Bundle:
        """Any set of products, with its name, intent, kind and evidence."""
        return describe_all([self._cart(items, at_least=1)], self._tasks, self.namer)[0]

    def offering(self, bundles: Sequence[Bundle]) -> Self:
        """A copy that has these in place of the discovered bundles."""
        other = copy(self)
        other._found = list(bundles)
        other._forget("_offer")
        return other

    def with_stock(self, stock: Mapping[str, float]) -> Self:
        """A copy that knows these products' stock. Nothing is fitted again."""
        other = copy(self)
        other._catalogue = self._catalogue.restocked(stock)
        other._forget("on_sale", "_available", "_selling")
        return other

    def warm(self) -> Self:
        """Fit or restore every task now, so that no later question waits for it."""
        if some := self.shop.catalogue.ids.texts(range(min(2, len(self._catalogue)))):
            for ask in (self.detect, self.complete, self.describe):
                ask(some)
            self.rank(items=some)
        return self

    def save(self, folder: str | Path) -> None:
        """Write the model into a folder, replacing an earlier one only once it is whole."""
        with store.publish(folder) as draft:
            self.write(draft)

    def write(self, draft: store.Draft) -> None:
        """Write the model as part of a larger result."""
        draft.write_model(
            {
                "seed": self.seed,
                "encoder": self._encoder.name,
                "shop": store.shop_state(replace(self.shop, catalogue=self._catalogue)),
                "found": None if self.shop.bundles else store.bundles_state(self.bundles),
                "tasks": self._tasks.state(),
            }
        )

    @property
    def bundles(self) -> Sequence[Bundle]:
        """What `rank` chooses among."""
        return self.shop.bundles or (self.discover() if self._found is None else self._found)

    @cached_property
    def on_sale(self) -> Mask:
        return discovery.on_sale(self._catalogue, self.signals.orders)

    @property
    def signals(self) -> Signals:
        return self._tasks.signals

    @property
    def shop(self) -> Shop:
        return self.signals.shop

    @property
    def detector(self) -> BundleDetector:
        return self._tasks.detector

    @property
    def completer(self) -> BlendedCompleter:
        return self._tasks.completer

    @property
    def ranker(self) -> BlendedRanker:
        return self._offer.ranker

    @property
    def explainer(self) -> IntentExplainer:
        return self._tasks.explainer

    @property
    def namer(self) -> Namer:
        return self._own_namer or self._tasks.namer

    @property
    def _tasks(self) -> Tasks:
        if self._fitted is None:
            raise GoeswithError("This Bundler is not fitted yet: call fit(shop) first.")
        return self._fitted

    @cached_property
    def _offer(self) -> Offer:
        return Offer(self._tasks, self.bundles, self.namer)

    @cached_property
    def _available(self) -> Mask:
        return self._catalogue.available

    @cached_property
    def _selling(self) -> Indices:
        return np.flatnonzero(self.on_sale)

    def _start(self, tasks: Tasks, found: Sequence[Bundle] | None) -> Self:
        self._fitted, self._found = tasks, found
        self._catalogue = tasks.signals.shop.catalogue
        self._forget("_offer", "on_sale", "_available", "_selling")
        if self._own_namer:
            self._own_namer.fit(tasks.signals)
        return self

    def _forget(self, *cached: str) -> None:
        for name in cached:
            self.__dict__.pop(name, None)

    def _cart(self, items: Ids | None, at_least: int = 0) -> Indices:
        return arguments.cart(items, self.shop.catalogue.ids, at_least)

    def _products_for(self, query: Query, candidates: Ids | None) -> Indices:
        if candidates is not None:
            given = arguments.numbers(candidates, self._catalogue.ids)
            return given[self._available[given]]
        # A cart that holds a product whose sales had stopped shows that such products are back.
        if self.signals.orders.still_selling[query.items].all():
            return self._selling
        return np.flatnonzero(self._available)

    def _search_space(
        self, rules: Rules | None, kept: Iterable[Ids], rejected: Iterable[Ids]
    ) -> tuple[discovery.Scope, discovery.Shortlist]:
        orders = self.signals.orders
        scope = discovery.Scope.of(rules or Rules(), self._catalogue, orders)
        settled = (arguments.known_sets(sets, self._catalogue.ids) for sets in (kept, rejected))
        return scope, discovery.Shortlist(*settled)


def load(
    folder: str | Path, encoder: str | Path | None = None, namer: Namer | None = None
) -> Bundler:
    """Open a saved model. Give `encoder` only if the one it was fitted with has moved."""
    saved = store.read_model(folder)
    model = Bundler(saved["seed"], encoder or saved["encoder"], namer)
    signals = Signals(store.shop_from(saved["shop"]), model._encoder)
    found = None if saved["found"] is None else store.bundles_from(saved["found"])
    return model._start(Tasks(signals, model.seed, saved["tasks"]), found)
