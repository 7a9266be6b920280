"""Products whose id changed under the same title."""

from collections.abc import Collection
from itertools import pairwise
from math import comb, inf
from typing import NamedTuple

import numpy as np
import polars as pl

from goeswith.ingest.products import Products
from goeswith.ingest.sales import Sales

_STRAGGLERS = 0.02  # the share of an id's sales that may fall on the wrong side of the change
_ARRANGEMENTS = 20  # so that two ids' sales fall apart by chance at most one time in ten


class _Span(NamedTuple):
    first: float  # among the orders, oldest first
    last: float
    sales: int
    id: str


def successors(
    titles: pl.DataFrame, sales: Sales | None, products: Products, before: Collection[str]
) -> dict[str, str]:
    """The newest id for each former one. `before` holds the ids of the previous run."""
    title = pl.col("title").str.to_lowercase()
    twins = titles.drop_nulls().filter(title.is_duplicated()).group_by(title).agg("id")["id"]
    spans = _spans(sales, twins.explode(empty_as_null=False)) if sales and len(twins) else {}
    filed = set(products.facts["id"]) if len(twins) else set()
    newest: dict[str, str] = {}
    for ids in twins.to_list():
        # An id without sales is in today's products file, or else is only remembered.
        unsold = {id_: inf if products.reading and id_ in filed else -inf for id_ in ids}
        chain = sorted(spans.get(id_) or _Span(unsold[id_], unsold[id_], 0, id_) for id_ in ids)
        stated = len(filed.intersection(ids))
        if stated <= 1 and all(
            old.last < new.first
            and (
                stated or comb(old.sales + new.sales, min(old.sales, new.sales, 3)) >= _ARRANGEMENTS
                if old.sales and new.sales
                else old.id not in before or new.id not in before
            )
            for old, new in pairwise(chain)
        ):
            heir = next((id_ for id_ in ids if id_ in products.variants), chain[-1].id)
            newest |= {id_: heir for id_ in ids if id_ != heir}
    return newest


def _spans(sales: Sales, ids: pl.Series) -> dict[str, _Span]:
    product = sales.items["product"]
    lines = np.flatnonzero(product.is_in(ids.implode()).fill_null(False).to_numpy()[sales.item])
    order = pl.col("order") * (sales.times is not None)  # without dates, no id is the later one
    spans = (
        pl.DataFrame({"id": product.gather(sales.item[lines]), "order": sales.order[lines]})
        .group_by("id")
        .agg(first=order.quantile(_STRAGGLERS), last=order.quantile(1 - _STRAGGLERS), n=pl.len())
    )
    return {id_: _Span(first, last, count, id_) for id_, first, last, count in spans.iter_rows()}
