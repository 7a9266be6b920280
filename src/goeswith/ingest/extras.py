"""Lines that come with an order rather than being chosen, told by how they are sold."""

import numpy as np
import polars as pl

from goeswith.data import Mask
from goeswith.ingest.grouping import Groups
from goeswith.ingest.lines import Lines
from goeswith.ingest.words import mentions

_TOKEN_PRICE = 0.011  # some checkouts cannot charge nothing
_FEWEST_SALES = 5
_ROWS_COMPARED = 30_000
# Prices as shares of that of the shop's middle line.
_CHEAP, _TINY = 1 / 3, 1 / 6
# Where fewer lines than this are an order of their own, never being one says nothing.
_LONE_LINES = 0.1


def free_lines(lines: Lines, groups: Groups, live: Mask) -> Mask:
    """Products that are given away more than once, beside something that is paid for."""
    sold = live & (lines.quantity > 0)
    free = sold & (lines.revenue <= _TOKEN_PRICE * lines.quantity) & (lines.revenue <= 0.05)
    unpriced = sold & np.isnan(lines.price)
    if 4 * np.count_nonzero(unpriced) < np.count_nonzero(sold):
        free |= unpriced & lines.item.rows_of(
            np.bincount(lines.item.codes[unpriced], minlength=len(lines.item.values))
            >= _FEWEST_SALES
        )
    if not free.any():
        return free
    free &= groups.any(sold & ~free & ~unpriced)
    times = np.bincount(lines.item.codes[free], minlength=len(lines.item.values))
    return free & lines.item.rows_of(times > 1)


def add_ons(items: pl.DataFrame, lines: Lines, groups: Groups, unshipped: Mask, live: Mask) -> Mask:
    """Items that are never bought for themselves, and show some other sign of being a service.

    Rice and chutney are seldom bought alone either, so that is not enough.
    """
    rows = np.flatnonzero(live & (lines.quantity > 0) & (groups.order > 0))
    if not len(rows):
        return np.zeros(len(items), bool)
    # Shipping protection has a SKU for each price, under one title.
    names = items.select(name=pl.coalesce("title", "id"))["name"]
    kind = names.rank("dense").fill_null(0).to_numpy()
    order, sold = groups.order[rows], kind[lines.item.codes[rows]]
    sales = np.bincount(sold, minlength=len(items))

    def share(of: Mask) -> np.ndarray:
        return np.bincount(sold[of], minlength=len(items)) / np.maximum(sales, 1)

    alone = (np.bincount(order) == 1)[order]
    never_alone = (share(alone) <= alone.mean() / 20) & (sales * alone.mean() >= _FEWEST_SALES)
    never_alone &= alone.mean() >= _LONE_LINES
    unsent = np.zeros(len(items), bool)
    if unshipped.any():
        parcel = groups.any(live & ~unshipped)[rows]
        unsent = (share(unshipped[rows] & parcel) >= 0.98) & (sales >= _FEWEST_SALES)

    # Every line of the suspects, and enough of the others to compare them with.
    chosen = (never_alone | unsent)[sold]
    chosen[:: (step := 1 + len(rows) // _ROWS_COMPARED)] = True
    paid = lines.price[rows[::step]]
    middle = np.median(paid[paid > 0]) if (paid > 0).any() else np.nan
    own = {"units": lines.quantity[rows], "paid": np.nan_to_num(lines.revenue[rows])}
    rest = {f"other_{k}": np.bincount(order, v)[order[chosen]] - v[chosen] for k, v in own.items()}
    price, units = pl.col("price"), pl.col("units")
    rate = price / pl.col("other_paid")
    facts = (
        pl.DataFrame({"kind": sold[chosen], "units": own["units"][chosen], **rest})
        .with_columns(price=pl.Series(lines.price[rows[chosen]] / middle, nan_to_null=True))
        .group_by("kind")
        .agg(
            price.median(),
            sales=pl.len(),
            changes=(price.diff() != 0).mean() * (price.n_unique() > 2),
            by_rate=(price.n_unique() >= 10) & (rate.quantile(0.8) < 1.1 * rate.quantile(0.2)),
            # A charge for each loaf never outnumbers the loaves.
            outnumbers=(units > pl.col("other_units")).filter(units > 1).mean().fill_null(0) > 0.1,
        )
        .join(names.to_frame().with_columns(kind=kind).unique("kind"), on="kind")
    )
    unsent_, never = (pl.lit(pl.Series(of)).gather("kind") for of in (unsent, never_alone))
    steady = pl.col("sales") >= _FEWEST_SALES
    cheap, tiny = (price <= _CHEAP).fill_null(True), price <= _TINY
    named = mentions(pl.col("name"), "service")
    erratic = (pl.col("changes") > 0.3) & (pl.col("changes").filter(steady).median() < 0.1)
    # Several cheap extras at much the same price are a range of side dishes.
    peers = price.filter(steady).sort().search_sorted(1.9 * price.fill_null(0), "right")
    verdict = (unsent_ & (cheap | named | erratic | (pl.col("sales") >= 50))) | (
        never & cheap & (named | erratic | (tiny & (peers <= 2) & ~pl.col("outnumbers")))
    )
    verdict |= pl.col("by_rate")  # a share of the bill
    return np.isin(kind, facts.filter(verdict)["kind"].to_numpy())
