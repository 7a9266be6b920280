"""`Bundler`: ids in, ids out. The task packages find answers, and the policy has the last word."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np

from goeswith import discovery, store
from goeswith.bundler import arguments, saving
from goeswith.bundler.arguments import Ids, Sets
from goeswith.bundler.backtest import Backtest, backtest
from goeswith.bundler.bundle_list import BundleList
from goeswith.bundler.describing import describe_all
from goeswith.bundler.next_steps import NextStep, next_steps, ranked_first, with_steps
from goeswith.bundler.notebook import Bundles
from goeswith.bundler.proposing import Proposer
from goeswith.bundler.saving import Origin
from goeswith.bundler.tasks import Tasks
from goeswith.completion import Completer, Suggester, Suggestion
from goeswith.data import (
    Bundle,
    GoeswithError,
    Indices,
    InputError,
    Query,
    Shop,
    State,
    UnknownIdError,
    is_plain,
)
from goeswith.detection import Detector
from goeswith.discovery import Rules
from goeswith.explanation import Explanation, IntentExplainer
from goeswith.naming import Namer
from goeswith.policy import Decisions, Entry, Policy, Proposals
from goeswith.policy.layouts import Layout
from goeswith.ranking import Ranker, Recommendation, Recommender
from goeswith.signals import Signals
from goeswith.text import Encoder, open_encoder

GivenRules: TypeAlias = Rules | Mapping[str, Any] | None

REGROWTHS = 10
DESCRIPTIONS_KEPT = 4096


class Bundler:
    """Finds, completes, ranks, explains and names one shop's bundles.

    `encoder` is "minilm" (the default), "lexical" or a model folder. `namer` replaces the offline
    templates, and an unfitted `detector`, `completer` or `ranker` replaces ours. None is saved.
    """

    def __init__(
        self,
        seed: int = 0,
        encoder: str | Path | Encoder | None = None,
        namer: Namer | None = None,
        *,
        detector: Detector | None = None,
        completer: Completer | None = None,
        ranker: Ranker | None = None,
    ) -> None:
        self.seed = seed
        self.origin: Origin | None = None  # the result that it was loaded from
        self.stored = Decisions()  # what a folder held, so that `save` can tell what has changed
        self._encoder = open_encoder(encoder) if isinstance(encoder, str | Path | None) else encoder
        self._own_namer = namer
        self._new_tasks = partial(Tasks, detector=detector, completer=completer, ranker=ranker)
        self._fitted: Tasks | None = None
        self._proposals: Proposals | None = None

    def fit(self, shop: Shop) -> Self:
        """Start afresh on a shop, but for a loaded result's decisions. Tasks fit on first use."""
        if not isinstance(shop, Shop):
            raise InputError("fit takes a Shop: make one with goeswith.read(...).")
        decisions = self.stored.restocked_by(shop)
        return self._start(shop, None, None, decisions)

    def discover(
        self,
        top: int = 50,
        rules: GivenRules = None,
        kept: Iterable[Sets] = (),
        rejected: Iterable[Sets] = (),
        *,
        incumbents: Iterable[Sets] = (),
    ) -> Bundles:
        """The owner's own bundles, and up to `top` more that orders back. `rank` uses them.

        `rules` hold from now on. Nothing much like a `kept` or `rejected` set of product ids is
        proposed, and one of the `incumbents` gives way only to a clearly better bundle.
        """
        top = arguments.count("top", top, arguments.MAX_TOP)
        self._follow(self._policy_with(rules))
        self._proposals = self._proposer(None, kept, rejected).bundles(top, incumbents)
        self._follow(self.policy)
        return Bundles(self.listing.now().bundles)

    def ideas(
        self,
        top: int = 20,
        rules: GivenRules = None,
        kept: Iterable[Sets] = (),
        rejected: Iterable[Sets] = (),
    ) -> Bundles:
        """Bundles that titles suggest, without enough orders behind them."""
        top = arguments.count("top", top, arguments.MAX_TOP)
        return Bundles(self._proposer(rules, kept, rejected).ideas(top))

    def backtest(self, top: int = 50, rules: GivenRules = None) -> Backtest | None:
        """Make a list from the first 80% of orders and judge it on the rest, if they are dated."""
        return self.backtest_task(top, rules)()

    def backtest_task(self, top: int, rules: GivenRules) -> Callable[[], Backtest | None]:
        """`backtest`, as work that another process can take without encoding a title."""
        top, signals = arguments.count("top", top, arguments.MAX_TOP), self.signals
        scope = self._proposer(rules, (), ()).scope()
        _ = signals.types.numbers, signals.titles.known
        return partial(backtest, scope, signals.types, self.explainer.coherence, top)

    def detect(self, items: Ids) -> Bundles:
        """The bundles within one cart or session: those on the list, then the likeliest others."""
        cart, ids, policy = self._permitted(items), self.shop.catalogue.ids, self.policy
        own = self.listing.within(cart)
        found = [replace(entry, confidence=1.0) for entry in own]
        if not policy.for_shoppers:
            # The rest of a deal's options in the cart would only make the same deal again.
            rest = self._cart(cart - {item for entry in own for item in entry.options})
            found += [
                replace(self.listing.entry_for(members), confidence=one.confidence)
                for one in self.detector.detect(rest)
                if self.listing.may_invent(members := ids.texts(one.items))
            ]
        return Bundles(map(policy.shown, found))

    def complete(
        self, items: Ids, k: int = 10, candidates: Ids | None = None, intent: str | None = None
    ) -> list[Suggestion]:
        """Products to add to a cart, best first, optionally for an intent in free words."""
        query = Query(items=self._cart(items), intent=arguments.intent(intent))
        ids = self.shop.catalogue.ids
        among = None if candidates is None else arguments.numbers(candidates, ids)
        allowed = self.policy.products_for(query.items, among)
        found = self.completer.suggest(query, arguments.count("k", k), allowed)
        cart = ids.texts(query.items)
        if not query.intent and (steps := self.next_steps(cart)):
            options = ids.numbers(item for step in steps for item in step.add)
            fit = ids.texts(options[np.isin(options, allowed)])
            found = with_steps(found, cart, steps, fit, self.policy)[:k]
        return list(map(self.policy.worded, found))

    def next_steps(self, items: Ids) -> list[NextStep]:
        """The approved bundles that a cart is one product short of, with what each would save."""
        if not self.policy.decisions.bundles:
            return []
        cart = self._permitted(items)
        approved = (entry for entry in self.listing.touching(cart) if entry.status == "approved")
        return next_steps(cart, approved, self.policy)

    def grow(self, items: Ids = (), size: int = 4, intent: str | None = None) -> Entry:
        """A varied bundle from some products, an intent, or both. It is smaller if few fit."""
        query = Query(items=self._cart(items), intent=arguments.intent(intent))
        if not len(query.items) and not query.intent:
            raise InputError("Give a product or an intent to build a bundle from.")
        size, ids = arguments.count("size", size, 20), self.shop.catalogue.ids
        self.policy.require_permitted(query.items)
        allowed = self.policy.products_for(query.items)
        for _ in range(REGROWTHS):
            grown = ids.texts(self.completer.grow(query, size, allowed))
            if not grown:
                raise InputError("No product on sale fits that intent.")
            refused = self.policy.refused_in(grown)
            if not refused:
                return self.listing.entry_for(grown)
            if not (added := np.setdiff1d(ids.numbers(refused), query.items)).size:
                break
            allowed = np.setdiff1d(allowed, added[-1])
        raise InputError("That would be much like a bundle that you rejected: undo that first.")

    def rank(
        self,
        customer: str | int | None = None,
        items: Ids | None = None,
        k: int = 10,
        candidates: Ids | None = None,
    ) -> list[Recommendation]:
        """The shop's supplied bundles, or else those on offer, for a customer or a cart."""
        self._ensure_list()
        known = None if customer is None else self.shop.customers.find(str(customer))
        query, k = Query(items=self._cart(items), customer=known), arguments.count("k", k)
        among = self.listing.rankable(None if candidates is None else arguments.texts(candidates))
        unknown = customer is not None and known is None
        ranked = self.ranker.recommend(query, k, among, unknown_customer=unknown)
        ranked = [replace(one, bundle=self[one.bundle.id]) for one in ranked]
        if len(query.items) and not self.shop.bundles:
            # The ranker knows a deal by its usual products alone, and nothing of approval.
            cart = self._permitted(self.shop.catalogue.ids.texts(query.items))
            wanted = {self.listing.offered[place].id for place in among.tolist()}
            near = (e for e in self.listing.touching(cart) if e.status == "approved" or e.layout)
            ranked = ranked_first(
                ranked, next_steps(cart, (e for e in near if e.id in wanted), self.policy)
            )
        return list(map(self.policy.worded, ranked[:k]))

    def explain(self, items: Ids) -> Explanation:
        numbers = self._cart(items, at_least=1)
        if own := self._own(numbers):
            return Explanation(own.intent, own.reason)
        return Explanation("", "") if self.policy.for_shoppers else self.explainer.explain(numbers)

    def name(self, items: Ids, n: int = 3) -> list[str]:
        """Up to n names, best first. The owner's own name for these products leads."""
        numbers, n = self._cart(items, at_least=1), arguments.count("n", n)
        names = [own.name] if (own := self._own(numbers)) else []
        if not self.policy.for_shoppers:
            names += self.namer.names(numbers, self.explainer.intent(numbers), n)
        return list(dict.fromkeys(names))[:n]

    def describe(self, items: Ids) -> Entry:
        """Any set of products, with its name, intent, kind, evidence and price."""
        return self.listing.entry_for(self.shop.catalogue.ids.texts(self._cart(items, at_least=1)))

    def __getitem__(self, id_: str) -> Entry:
        """A bundle of the list, or one that the shop supplied."""
        if self.policy.for_shoppers and not self.listing.offers(id_):
            raise UnknownIdError("bundle", [id_])
        return self.policy.shown(self.listing[id_])

    def as_chosen(self, bundle: Bundle) -> Entry:
        """The list's entry for a bundle, with that bundle's way of filling its slots."""
        return self.policy.shown(self.policy.filled(self[bundle.id], bundle.items))

    def for_shoppers(self) -> Self:
        """A copy that answers with approved bundles only, in words that are fit for shoppers."""
        return copy(self)._follow(replace(self.policy, for_shoppers=True))

    def with_stock(self, stock: Mapping[str, float]) -> Self:
        """A copy that knows these products' stock. Nothing is fitted again."""
        self.shop.catalogue.ids.numbers(stock)
        decisions = self.policy.decisions
        return self.under(replace(decisions, stock={**decisions.stock, **stock}))

    def under(self, decisions: Decisions) -> Self:
        """A copy that follows these decisions."""
        return copy(self)._follow(replace(self.policy, decisions=decisions))

    def proposing(self, proposals: Proposals) -> Self:
        """A copy that has this list."""
        other = copy(self)
        other._proposals = proposals
        return other._follow(self.policy)

    def warm(self) -> Self:
        """Fit or restore every task now, so that no later question waits for it."""
        if len(some := np.flatnonzero(self.policy.permitted)[:2]):
            for ask in (self.detect, self.complete, self.describe, partial(self.rank, None)):
                ask(self.shop.catalogue.ids.texts(some))
        return self

    def save(self, folder: str | Path) -> None:
        """Write the result into a folder, replacing an earlier one only once it is whole."""
        self._ensure_list()
        state = {
            "seed": self.seed,
            "encoder": self._encoder.name,
            "shop": store.shop_state(self.shop),
            "tasks": self._tasks.state(),
        }
        saving.save(self, state, Path(folder))

    @property
    def bundles(self) -> Sequence[Bundle]:
        """What `rank` chooses among."""
        self._ensure_list()
        return self.shop.bundles or self.listing.offered

    @cached_property
    def listing(self) -> BundleList:
        proposals = self._proposals or Proposals(
            orders=len(self.shop.orders), currency=self.shop.catalogue.currency
        )
        return BundleList(proposals, self.policy, self._describe)

    @cached_property
    def ranker(self) -> Recommender:
        return self._tasks.ranker if self.shop.bundles else self._tasks.ranker_of(self.bundles)

    @property
    def policy(self) -> Policy:
        _ = self._tasks
        return self._policy

    @property
    def signals(self) -> Signals:
        return self._tasks.signals

    @property
    def shop(self) -> Shop:
        return self.signals.shop

    @property
    def detector(self) -> Detector:
        return self._tasks.detector

    @property
    def completer(self) -> Suggester:
        return self._tasks.completer

    @property
    def explainer(self) -> IntentExplainer:
        return self._tasks.explainer

    @property
    def ledger(self) -> discovery.Ledger:
        return self._tasks.ledger

    @property
    def namer(self) -> Namer:
        return self._own_namer or self._tasks.namer

    @property
    def _tasks(self) -> Tasks:
        if self._fitted is None:
            raise GoeswithError("This Bundler is not fitted yet: call fit(shop) first.")
        return self._fitted

    def _start(
        self, shop: Shop, saved: State | None, proposals: Proposals | None, decisions: Decisions
    ) -> Self:
        self._saved, self._proposals = saved, proposals
        self._use(Signals(shop, self._encoder, decisions.corrections))
        return self._follow(Policy(self.signals, decisions))

    def _use(self, signals: Signals) -> None:
        self._fitted, namer = self._new_tasks(signals, self.seed, self._saved), self._own_namer
        self._describe = lru_cache(DESCRIPTIONS_KEPT)(partial(_describe, self._fitted, namer))
        if namer:
            namer.fit(signals)

    def _follow(self, policy: Policy) -> Self:
        if (corrections := policy.decisions.corrections) != self.signals.types.corrections:
            self._use(self.signals.corrected(corrections))
            policy = replace(policy, signals=self.signals)
        self._policy = policy
        for derived in ("listing", "ranker"):
            self.__dict__.pop(derived, None)
        return self

    def _ensure_list(self) -> None:
        if self._proposals is None and not self.shop.bundles:
            self.discover()

    def _policy_with(self, rules: GivenRules) -> Policy:
        return self.policy if rules is None else self.policy.with_rules(Rules.of(rules))

    def _cart(self, items: Ids | None, at_least: int = 0) -> Indices:
        return arguments.cart(items, self.shop.catalogue.ids, at_least)

    def _permitted(self, items: Ids | None) -> set[str]:
        cart = self._cart(items)
        return set(self.shop.catalogue.ids.texts(cart[self.policy.permitted[cart]]))

    def _own(self, items: Indices) -> Entry | None:
        """The owner's bundle of just these products, if the reader may see it."""
        if not self.policy.decisions.bundles:
            return None
        entry = self.listing.with_contents(self.shop.catalogue.ids.texts(items))
        seen = entry and entry.kept and (self.policy.offers(entry) or not self.policy.for_shoppers)
        return self.policy.shown(entry) if entry and seen else None

    def _proposer(
        self, rules: GivenRules, kept: Iterable[Sets], rejected: Iterable[Sets]
    ) -> Proposer:
        policy = self._policy_with(rules)
        return Proposer(self._tasks, self.listing, policy, self.namer, kept, rejected)


def _describe(tasks: Tasks, namer: Namer | None, slots: Layout) -> tuple[Bundle, bool]:
    ids = tasks.signals.shop.catalogue.ids
    numbered = [slot.converted(lambda items: ids.numbers(items).tolist()) for slot in slots]
    if is_plain(slots):  # so that a name never depends on the order of the products
        numbered.sort(key=lambda slot: slot.items)
    return describe_all([numbered], tasks, namer or tasks.namer)[0], tasks.ledger.backs(numbered)


def load(
    folder: str | Path, encoder: str | Path | None = None, namer: Namer | None = None
) -> Bundler:
    """Open a result with its decisions. Give `encoder` only if the one that it used has moved."""
    saved = store.read(Path(folder))
    origin = Origin.of(Path(folder), saved)
    model = Bundler(saved.state["seed"], encoder or saved.state["encoder"], namer)
    model.origin, model.stored = origin, origin.decisions
    return model._start(origin.shop, saved.state["tasks"], origin.proposals, origin.decisions)
