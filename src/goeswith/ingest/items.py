"""What each item is called, and whether it is a product at all."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from goeswith.data import Indices, InputError, Mask
from goeswith.ingest import extras
from goeswith.ingest.column import CELL, Column, commonest
from goeswith.ingest.fees import are_fees
from goeswith.ingest.gather import Rows
from goeswith.ingest.grouping import Groups
from goeswith.ingest.ledger import Ledger, Reason
from goeswith.ingest.lines import Lines
from goeswith.ingest.options import Options
from goeswith.ingest.personal import PERSONAL, impersonal, one_offs
from goeswith.ingest.products import Products
from goeswith.ingest.traits import classified
from goeswith.ingest.words import folded, mentions, says
from goeswith.ingest.words.headers import TRAIT_PARTS

_ERRATIC_ROWS = 8
_FEW_ORDERS, _FEW_CODED_ORDERS, _MANY_ONE_OFFS = 100, 20, 0.25
_EVENTS = ("purchase", "reversal", "product_line", "browsing")


def describe_items(rows: Rows, lines: Lines, products: Products, ledger: Ledger) -> pl.DataFrame:
    """The `id`, `product`, usual `title` and traits for each of the item column's values.

    Lines whose id is another one in other letter case, under the same title, are given that id.
    """
    item, size = lines.item.codes, len(lines.item.values)
    # A title that was paid for counts for more than a note in the same column, like "damaged".
    weights = np.where(ledger.live & (lines.price != 0), np.float32(1), np.float32(1e-3))
    # Under a shared code such as CUSTOM, each line may be titled for its customer.
    once = np.bincount(lines.title.codes, minlength=len(lines.title.values)) == 1
    typed = Column(lines.title.values.set(pl.Series(~once), None), lines.title.codes)
    described = {
        "title": lines.title.without(typed.where(PERSONAL) | lines.personal),
        **{part: rows[part] for part in TRAIT_PARTS},
    }
    if rows["type"].empty and not rows["event"].says(*_EVENTS).any():
        described["type"] = rows["event"]  # it was headed "Type"
    items = pl.DataFrame(
        {
            "id": lines.item.values,
            **{
                name: column.values.gather(commonest(item, column.codes, size, weights))
                for name, column in described.items()
            },
        }
    ).pipe(classified)
    items = items.with_columns(title=impersonal(items["title"], lines))
    spelled = _usual_spellings(items, item)
    if (spelled != np.arange(size)).any():
        lines.item = Column(lines.item.values, spelled[item])
    return items.with_columns(product=products.product_ids(items["id"], items["title"]))


def drop_non_products(
    items: pl.DataFrame,
    rows: Rows,
    lines: Lines,
    groups: Groups,
    products: Products,
    options: Options,
    ledger: Ledger,
) -> tuple[list[str], Mask]:
    """Returns the products that proved to be none, and the items that must not be quoted."""
    item = lines.item
    listed = items.select("product").join(
        products.facts,
        how="left",
        left_on="product",
        right_on="id",
        coalesce=False,
        maintain_order="left",
    )
    items = items.with_columns(
        listed[name].fill_null(items[name]) for name in ("title", "category")
    )

    def anywhere(rows_of: Mask) -> Mask:
        marked = np.zeros(len(items), bool)
        marked[item.codes[rows_of]] = True
        return marked

    kept, dropped = (_chosen(items, ids, products, options) for ids in (options.keep, options.drop))
    ledger.drop(item.rows_of(dropped), Reason.OWNER)
    paid, coded = anywhere(lines.price > 0), anywhere(lines.coded)
    odd = _odd(items["id"], coded, anywhere(ledger.live))
    unshipped = rows["shipped"].says("no")
    signs = {
        "unshipped": anywhere(unshipped),
        "uncoded": ~coded,
        "odd": odd,
        "erratic": _erratic(lines, odd),
    }
    fees = are_fees(items.with_columns(**signs)) | listed["fee"].fill_null(False).to_numpy()
    ledger.drop(item.rows_of(fees & ~kept), Reason.FEE)
    vouched = paid | (items["category"].is_not_null() | listed["id"].is_not_null()).to_numpy()
    ledger.drop(item.rows_of(_placeholders(items, vouched) & ~kept), Reason.PLACEHOLDER)
    ledger.drop(_stock_notes(lines, groups, paid) & ~item.rows_of(kept), Reason.STOCK_NOTE)
    ledger.drop(extras.free_lines(lines, groups, ledger.live) & ~item.rows_of(kept), Reason.FREE)
    add_ons = extras.add_ons(items, lines, groups, unshipped, ledger.live) & ~kept
    ledger.drop(item.rows_of(add_ons), Reason.ADD_ON)

    filed = listed["id"].is_not_null().to_numpy()
    private, personal = one_offs(items, lines, groups, ~coded & ~filed & ~kept)
    # In a small export, or a shop of unique pieces, a single sale is nothing unusual.
    mostly_coded = np.count_nonzero(~lines.coded) < _MANY_ONE_OFFS * len(item)
    few = _FEW_CODED_ORDERS if mostly_coded else _FEW_ORDERS
    usual = groups.count < few or item.rows_of(private).mean() > _MANY_ONE_OFFS
    ledger.drop(item.rows_of(personal if usual or options.one_offs else private), Reason.ONE_OFF)
    sold = anywhere(ledger.live)
    if len(products.facts) and (unlisted := sold & ~filed).any():
        example = "".join(f", as {id_}" for id_ in items["id"].filter(unlisted & ~private)[:1])
        ledger.notes.append(
            f"Products sold that the products file lacks: {unlisted.sum():,}{example}."
        )
    given = anywhere(ledger.dropped_as(Reason.FREE)) & ~(listed["price"].to_numpy() > 0)
    return items["product"].filter((fees | add_ons | given) & filed).to_list(), private


def _usual_spellings(items: pl.DataFrame, item: Indices) -> Indices:
    spelled = np.arange(len(items), dtype=np.int32)
    lower = pl.col("id").str.to_lowercase()
    twins = items.with_row_index().filter(lower.is_duplicated(), pl.col("title").is_not_null())
    if len(twins):
        uses = np.bincount(item, minlength=len(items))[twins["index"].to_numpy()]
        twins = twins.with_columns(uses=uses).sort("uses", descending=True, maintain_order=True)
        wording = folded(pl.col("title")).str.split(" ")
        twins = twins.with_columns(wording=wording).with_columns(
            usual=pl.col("index").first().over(lower), its=pl.col("wording").first().over(lower)
        )
        own, its = pl.col("wording"), pl.col("its")
        shared, either = own.list.set_intersection(its), own.list.set_union(its)
        alike = twins.filter(2 * shared.list.len() > either.list.len())
        spelled[alike["index"].to_numpy()] = alike["usual"].to_numpy()
    return spelled


def _chosen(
    items: pl.DataFrame, names: Iterable[str], products: Products, options: Options
) -> Mask:
    """The items that the owner named: by id or by their product's id, or else by title."""
    chosen = np.zeros(len(items), bool)
    for name in names:
        found = ((items["id"] == name) | (items["product"] == name)).fill_null(False)
        for column in items.select("id", "title"):
            if not found.any():
                found = (column.str.to_lowercase() == name.lower()).fill_null(False)
        if (
            not found.any()
            and name not in {*products.aliases, *products.facts["id"]}
            and not options.remembered
        ):
            raise InputError(f"No product has the id or title {name!r}, to keep or drop.")
        chosen |= found.to_numpy()
    return chosen


def _odd(ids: pl.Series, coded: Mask, sold: Mask) -> Mask:
    """Codes like POST among 22423 and 85123A, or like M among MUG-RED and JUG-1L."""

    def like(pattern: str) -> Mask:
        return coded & ids.str.contains(pattern).fill_null(False).to_numpy()

    # P7 is not odd among P100 and P2500.
    letters = ids.str.extract(r"^(\D+)\d")
    in_series = letters.is_in(letters.filter(ids.str.contains(r"^\D+\d\d")).implode())
    plain = like(r"^\d|-") | in_series.fill_null(False).to_numpy()
    if 3 * np.count_nonzero(like(r"^\D{0,2}\d{3}") & sold) > np.count_nonzero(sold):
        return coded & ~plain
    stubby = like(r"^\D{1,2}\d?$") & ~plain
    return stubby & (2 * np.count_nonzero(stubby & sold) < np.count_nonzero(coded & sold))


def _erratic(lines: Lines, among: Mask) -> Mask:
    """Items whose price is made up for each order."""
    erratic = np.zeros(len(among), bool)
    rows = np.flatnonzero(lines.item.rows_of(among))
    prices = pl.DataFrame({"item": lines.item.codes[rows], "price": lines.price[rows]})
    spread = prices.group_by("item").agg(rows=pl.len(), prices=pl.col("price").n_unique())
    often = spread.filter(pl.col("rows") >= _ERRATIC_ROWS, pl.col("prices") > pl.col("rows") / 3)
    erratic[often["item"].to_numpy()] = True
    return erratic


def _placeholders(items: pl.DataFrame, vouched: Mask) -> Mask:
    """NONE is nothing, unless it has a price or a category, or is in the products file."""
    name = pl.coalesce("title", "id")
    # A title may be an emoji, which folds to nothing.
    blank = (
        says(name, "placeholder")
        & says(pl.col("id"), "placeholder")
        & ~name.str.contains(r"\p{So}")
    )
    verdict = says(name, "never_a_product") | (blank & pl.Series(~vouched))
    return items.select(verdict.fill_null(False)).to_series().to_numpy()


def _stock_notes(lines: Lines, groups: Groups, paid: Mask) -> Mask:
    """Rows for nobody, at no price, with no title or with a remark in its place."""
    free = (lines.price == 0) & ~lines.customer.filled
    if not free.any() or not paid.any():
        return np.zeros(len(free), bool)
    free &= ~groups.any(lines.price > 0)
    title = lines.title
    sold_as = np.zeros(len(title.values), bool)
    sold_as[title.codes[lines.price > 0]] = True
    remark = title.where(mentions(CELL, "stock_note") | ~CELL.str.contains(r"\p{Lu}"))
    remark |= lines.item.rows_of(paid) | ~title.filled | (lines.quantity < 0)
    return free & remark & ~title.rows_of(sold_as)
