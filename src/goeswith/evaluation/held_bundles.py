"""The paper's ranking protocol: one of each customer's bundles among 99 that they never had."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from goeswith.data import Bundle, BundleOrders, Catalogue, Customers, Orders, Query, Shop, Times
from goeswith.evaluation.ranks import Case, RankExam
from goeswith.evaluation.split import Plan, Split

FEWEST_BUNDLES = 3  # one each for training, validation and test
_HISTORY = {
    "paper": "A customer's orders hold the items of their held-out bundles too, as published.",
    "strict": "A customer's orders are rebuilt from their training bundles.",
    "no-overlap": "The scored bundle's items are removed from the customer's bundles and orders.",
}


def hold_out_bundles(
    catalogue: Catalogue, bundles: Sequence[Bundle], purchases: pl.DataFrame, plan: Plan
) -> Split:
    """`purchases` has the text columns customer, bundle and time."""
    rng = np.random.default_rng(plan.seed)
    shop = Shop(catalogue=catalogue, orders=Orders.of((), len(catalogue)), bundles=bundles)
    purchases = purchases.unique(["customer", "bundle"], keep="first", maintain_order=True)
    purchases = purchases.with_columns(pl.col("time").str.to_datetime("%F %T"))
    table = purchases.sort("time", maintain_order=True).with_columns(
        user=pl.col("customer").rank("dense").cast(pl.Int32) - 1
    )
    users, bought = table["user"].to_numpy(), shop.bundle_ids.numbers(table["bundle"])
    pool, trains = np.arange(len(bundles), dtype=np.int32), np.ones(len(table), bool)
    offered = list(bundles)
    valid: list[list[Case]] = []
    test: list[list[Case]] = []
    counts = np.bincount(users)
    for user in np.flatnonzero(counts >= FEWEST_BUNDLES).tolist():
        rows = rng.permutation(np.flatnonzero(users == user))
        trains[rows[:2]] = False
        for cases, row in ((valid, rows[:1]), (test, rows[1:2])):
            case = Case(Query(customer=user), bought[row], pool, bought[rows[2:]])
            cases.append([case.among_rivals(bought[rows], rng)])
        if plan.protocol == "no-overlap":
            scored = bundles[bought[rows[0 if plan.validation else 1]]]
            for row in rows[2:]:
                bundle = offered[bought[row]]
                rest = tuple(item for item in bundle.items if item not in scored.items)
                offered[bought[row]] = replace(bundle, items=rest or bundle.items)
                trains[row] = bool(rest)
    shop = replace(
        shop,
        bundles=offered,
        customers=Customers.from_ids(table["customer"].unique().sort()),
        bundle_orders=BundleOrders(users[trains], bought[trains], _times(table.filter(trains))),
    )
    table = table.with_columns(bundle=bought)
    judged = f"{len(test):,} customers with {FEWEST_BUNDLES} or more bundles are judged"
    return Split(
        shop=replace(
            shop, orders=_orders(shop, table if plan.protocol == "paper" else table.filter(trains))
        ),
        exam=RankExam(valid if plan.validation else test),
        valid=RankExam(valid),
        notes=[
            f"{judged}; the other {len(counts) - len(test):,} only train.",
            _HISTORY[plan.protocol],
        ],
    )


def _orders(shop: Shop, purchases: pl.DataFrame) -> Orders:
    """An order is the items of the bundles that one customer took at one time."""
    visits = purchases.group_by("user", "time", maintain_order=True).agg("bundle")
    baskets = (
        shop.catalogue.ids.numbers(item for n in taken for item in shop.bundles[n].items)
        for taken in visits["bundle"].to_list()
    )
    return Orders.of(baskets, len(shop.catalogue), visits["user"].to_numpy(), _times(visits))


def _times(table: pl.DataFrame) -> Times | None:
    times = table["time"]
    return None if times.has_nulls() else times.to_numpy().astype("datetime64[s]")
