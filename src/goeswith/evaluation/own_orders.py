"""A shop's own orders, split by time: learn on the earlier ones, and be judged on the later."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from goeswith.data import GUEST, Bundle, BundleOrders, Mask, Orders, Query, Shop, row_of
from goeswith.evaluation.phrases import PhraseExam
from goeswith.evaluation.ranks import HIT_METRICS, Case, RankExam
from goeswith.evaluation.sets import DetectionExam, Labelled, judge_pairs
from goeswith.evaluation.split import Plan, Split, require_protocol

EARLIER = 0.9
LARGEST_CART = 30
LARGEST_HALF = 5
SHOWN = 5
MOST_CASES = 5000  # enough for an interval of about 0.01


@dataclass(frozen=True)
class OwnOrders:
    shop: Shop
    discover: Callable[[Shop, int], Sequence[Bundle]]  # a shop's bundles, given a seed

    def split(self, plan: Plan) -> Split:
        require_protocol(plan, "a shop's orders", ["strict"])
        earlier, later = self.shop.orders.split(EARLIER)
        if plan.validation:
            earlier, later = earlier.split(8 / 9)
        shop = replace(self.shop, orders=earlier, sessions=(), bundle_orders=BundleOrders())
        order = "in the file's order, as it has no times" if earlier.times is None else "by time"
        notes = [
            f"Whole orders are split {order}: {len(earlier):,} to learn from, "
            f"then {len(later):,} to judge on."
        ]
        rng = np.random.default_rng(plan.seed)
        if plan.task == "completion":
            exam, note = _carts(later, rng)
            return Split(shop=shop, exam=exam, notes=[*notes, note])
        if plan.task == "detection":
            mixed, note = _mixed_carts(later, rng)
            return Split(shop=shop, exam=mixed, notes=[*notes, note])
        # What goeswith wrote about its own bundles is neither a lesson nor a reference.
        found = [Bundle(b.id, b.items) for b in shop.bundles or self.discover(shop, plan.seed)]
        if plan.task == "ranking":
            shop = replace(shop, bundles=found)
            exam, note = _whole_bundles(shop, later, rng)
            return Split(shop=shop, exam=exam, notes=[*notes, note])
        phrases = PhraseExam(plan.task, shop.bundles or found, shop.catalogue)
        note = f"The {len(found)} bundles of the earlier orders are put into words."
        return Split(shop=replace(shop, bundles=()), exam=phrases, notes=[note])


def _sample(fit: Mask, rng: np.random.Generator) -> list[int]:
    return rng.permutation(np.flatnonzero(fit))[:MOST_CASES].tolist()


def _left_out(fit: Mask, why: str) -> str:
    sampled = f", and {MOST_CASES:,} of the rest are sampled" if fit.sum() > MOST_CASES else ""
    return f"{np.count_nonzero(~fit):,} later orders {why} are left out{sampled}."


def _carts(later: Orders, rng: np.random.Generator) -> tuple[RankExam, str]:
    """Hide one product of each order, show up to five others, and rank the whole catalogue."""
    pool = np.arange(later.baskets.shape[1], dtype=np.int32)
    fit = (later.sizes >= 2) & (later.sizes <= LARGEST_CART)
    units = []
    for order in _sample(fit, rng):
        hidden, shown = np.split(rng.permutation(row_of(later.baskets, order))[: SHOWN + 1], [1])
        units.append([Case(Query(items=shown), hidden, pool, shown)])
    return RankExam(units), _left_out(fit, f"with one product or over {LARGEST_CART}")


def _mixed_carts(later: Orders, rng: np.random.Generator) -> tuple[DetectionExam, str]:
    """Orders have no labels, so two are poured into one cart, for the method to tell apart."""
    fit = (later.sizes >= 2) & (later.sizes <= LARGEST_HALF)
    halves = [tuple(row_of(later.baskets, order).tolist()) for order in _sample(fit, rng)]
    carts = [
        Labelled(tuple(sorted(first + second)), [first, second])
        for first, second in zip(halves[::2], halves[1::2], strict=False)
        if set(first).isdisjoint(second)
    ]
    left_out = _left_out(fit, f"with one product or over {LARGEST_HALF}")
    return DetectionExam(carts, judge_pairs), f"Each cart mixes two orders. {left_out}"


def _whole_bundles(shop: Shop, later: Orders, rng: np.random.Generator) -> tuple[RankExam, str]:
    """Rank the bundles for each order that holds a whole one, from its buyer and other products."""
    members = shop.bundle_items
    whole = (later.baskets @ members.T).tocsr()
    whole.data = whole.data == np.diff(members.indptr)[whole.indices]
    whole.eliminate_zeros()
    pool = np.arange(len(shop.bundles), dtype=np.int32)
    returning = np.isin(later.customers, shop.orders.customers) & (later.customers != GUEST)
    fit = np.diff(whole.indptr) > 0
    units = []
    for order in _sample(fit, rng):
        targets = row_of(whole, order)
        others = np.setdiff1d(row_of(later.baskets, order), members[targets].indices)
        customer = int(later.customers[order]) if returning[order] else None
        query = Query(items=rng.permutation(others)[:SHOWN], customer=customer)
        units.append([Case(query, targets, pool, pool[:0])])
    metrics = [name.replace("hr", "recall") for name in HIT_METRICS]
    strangers = f"{np.count_nonzero(fit & ~returning):,} are from guests or first-time customers"
    left_out = _left_out(fit, f"that hold none of the {len(pool)} bundles whole")
    return RankExam(units, metrics), f"{left_out} Of the others, {strangers}: only a cart is given."
