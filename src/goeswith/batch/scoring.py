"""The rows of the two batch tables."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from goeswith.batch.table import Rows, Table
from goeswith.bundler import arguments
from goeswith.completion import Suggester, Suggestion
from goeswith.data import Indices, InputError, Mask, options_in
from goeswith.ranking import Recommendation, Recommender
from goeswith.review import Review
from goeswith.workers import in_runs, map_parts

PRODUCTS_A_PART = 1000
CUSTOMERS_A_PART = 5000

# An id that is offered, its score, and the reasons for the owner and for shoppers.
_Offer = tuple[str, float, str, str]
_Offers = list[list[_Offer]]


def for_products(review: Review, k: int = 10, only: Mask | None = None) -> Table:
    """Up to k suggestions for each product on sale, or for `only` some of those."""
    model, k = review.model, arguments.count("k", k)
    catalogue, on_sale = model.shop.catalogue, np.flatnonzero(model.policy.on_sale)
    asked = on_sale if only is None else on_sale[only[on_sale]]
    barred = {
        item: model.policy.barred([item]) for s in model.policy.settled for item in options_in(s)
    }
    spare = max(map(len, barred.values()), default=0)
    titles = dict(zip(catalogue.ids, catalogue.titles, strict=True))

    def final(item: str, offered: list[_Offer]) -> list[_Offer]:
        if model.next_steps([item]):
            return [_offer(one.item, one) for one in model.complete([item], k)]
        return [offer for offer in offered if offer[0] not in barred.get(item, ())][:k]

    def rows() -> Iterator[Rows]:
        parts = list(in_runs(asked.tolist(), PRODUCTS_A_PART))
        scored = map_parts(_suggest, parts, model.completer, k + spare, on_sale)
        for part, offers in zip(parts, scored, strict=True):
            yield [
                (item, titles[item], rank, other, titles[other], *why)
                for item, offered in zip(catalogue.ids.texts(part), offers, strict=True)
                for rank, (other, *why) in enumerate(final(item, offered), 1)
            ]

    about = {"item": str, "title": str, "rank": int}
    offer = {"suggestion": str, "suggestion_title": str, "score": float, "reason": str}
    return Table(about | offer | {"shopper_reason": str}, rows())


def for_customers(
    review: Review, customers: Sequence[str], k: int = 3, approved_only: bool = True
) -> Table:
    """Up to k bundles for each of these customer ids. The ids never leave this process.

    The rows are fit to be sent to shoppers, unless `approved_only` is off.
    """
    model, k = review.storefront if approved_only else review.model, arguments.count("k", k)
    candidates = model.listing.rankable()
    if not len(candidates):
        raise InputError(f"There is no {'approved ' * approved_only}bundle on sale to offer.")

    currency = model.shop.catalogue.currency

    @cache
    def details(id_: str) -> tuple[str, str, str, float | None, str, str]:
        entry = model[id_]
        price = entry.price.suggested if entry.price else None
        return (
            entry.id,
            entry.name,
            " | ".join(entry.items),
            price,
            entry.contents,
            entry.offer(currency),
        )

    def rows() -> Iterator[Rows]:
        ids = list(in_runs(customers, CUSTOMERS_A_PART))
        numbers = [[model.shop.customers.find(id_) for id_ in part] for part in ids]
        scored = map_parts(_recommend, numbers, model.ranker, k, candidates)
        for part in zip(ids, numbers, scored, strict=True):
            yield [
                (
                    customer,
                    number is not None,
                    rank,
                    *details(bundle)[:4],
                    score,
                    why[approved_only],
                    *details(bundle)[4:],
                )
                for customer, number, offered in zip(*part, strict=True)
                for rank, (bundle, score, *why) in enumerate(offered, 1)
            ]

    about = {"customer": str, "known": bool, "rank": int}
    offer = {"bundle": str, "name": str, "items": str, "price": float}
    return Table(
        about | offer | {"score": float, "reason": str, "contents": str, "offer": str}, rows()
    )


def _suggest(items: Sequence[int], completer: Suggester, k: int, candidates: Indices) -> _Offers:
    found = completer.suggest_each(np.array(items), k, candidates)
    return [[_offer(one.item, one) for one in each] for each in found]


def _recommend(
    customers: Sequence[int | None], ranker: Recommender, k: int, candidates: Indices
) -> _Offers:
    ranked = ranker.recommend_each(customers, k, candidates)
    return [[_offer(one.bundle.id, one) for one in each] for each in ranked]


def _offer(id_: str, one: Suggestion | Recommendation) -> _Offer:
    return id_, round(one.score, 4), one.reason, one.shopper_reason
