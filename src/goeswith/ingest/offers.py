"""Reading a bundle's own lines as sales of the bundle and of its parts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import nan
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from goeswith.data import Catalogue, Floats, Indices, Mask, Shop
from goeswith.data.offers import BUNDLE_SKU, BundleSales, Offer, Sale
from goeswith.ingest.grouping import Groups
from goeswith.ingest.lines import Lines
from goeswith.ingest.options import Options
from goeswith.ingest.products import Products
from goeswith.ingest.traits import unescaped

if TYPE_CHECKING:
    from goeswith.ingest.sales import Sales

_CENT = 0.011


def own_lines(
    items: pl.DataFrame, lines: Lines, groups: Groups, offers: Sequence[Offer]
) -> tuple[Mask, Mask]:
    """The rows of bundles, and those of their parts at no price: no fees or gifts, all of them."""
    named = _offers_by_item(items, offers)
    bundles = np.isin(lines.item.codes, list(named))
    if not named:
        return bundles, bundles
    titles = {i: t for of in named.values() for offer in of for i, t in offer.titles.items()}
    is_part = pl.col("product").is_in(list(titles)) | pl.col("title").is_in(list(titles.values()))
    parts = lines.item.rows_of(items.select(is_part.fill_null(False)).to_series().to_numpy())
    return bundles, parts & groups.any(bundles) & ~(lines.revenue > 0)


def unlisted(catalogue: Catalogue, offers: Sequence[Offer]) -> Catalogue:
    """A bundle in the products file is never a product to bundle or suggest."""
    items = _as_items(catalogue)
    ours = items["id"].str.contains(BUNDLE_SKU.pattern).to_numpy(writable=True)
    ours[list(_offers_by_item(items, offers))] = True
    return replace(catalogue, listed=catalogue.listed & ~ours)


def has_unread_sales(shop: Shop, offers: Sequence[Offer]) -> bool:
    """Whether it was read before one of these bundles was known, and took it for a product."""
    named = _offers_by_item(_as_items(shop.catalogue), offers)
    return bool(named) and bool(np.isin(shop.orders.baskets.indices, list(named)).any())


def with_parts(sales: "Sales", products: Products, options: Options) -> "Sales":
    """Each bundle's line gives way to its parts, which share its revenue and have no price."""
    named = _offers_by_item(sales.items, options.offers)
    launched = [offer for offer in options.offers if offer.since and offer.charge]
    if not named and not launched:
        return sales
    parts = _Parts(sales, products, [*launched, *(o for of in named.values() for o in of)])
    price = np.where(_share_a_price(sales, parts, launched), nan, sales.price)
    quantity, revenue = sales.quantity.copy(), sales.revenue.copy()
    is_bundle = np.isin(sales.item, list(named))
    sold, added = list(sales.bundles), []
    for order, lines in _orders_with(is_bundle, sales, parts).items():
        for bundle in (line for line in lines if line.item in named):
            sale, shares = _unpack(order, bundle, named[bundle.item], lines)
            sold.append(sale)
            kept = (id_ for id_ in shares if id_ not in options.drop)
            added += [(parts.item_for(id_, order), order, *shares[id_], nan) for id_ in kept]
        for line in (line for line in lines if line.claimed):
            quantity[line.row], revenue[line.row] = line.units, line.units * line.price
            price[line.row] = nan

    stays = ~is_bundle & ~(quantity <= 0)
    old: dict[str, Any] = {"item": sales.item, "order": sales.order}
    old |= {"quantity": quantity, "revenue": revenue, "price": price}
    new = zip(old.items(), np.array(added, float).reshape(-1, len(old)).T, strict=True)
    joined = {name: np.r_[of[stays], more.astype(of.dtype)] for (name, of), more in new}
    joined["price"] = parts.priced(joined["item"], joined["price"])
    reading = sales.reading
    if count := np.count_nonzero(is_bundle):
        note = f"Lines that are your own bundles, and count as sales of their parts: {count:,}."
        reading = replace(reading, notes=(*reading.notes, note))
    return replace(
        sales, items=parts.items, bundles=BundleSales.of(sold), reading=reading, **joined
    )


def _share_a_price(sales: "Sales", parts: "_Parts", launched: Sequence[Offer]) -> Mask:
    """The lines that a bundle's price was split among, where it has no line of its own."""
    split = np.zeros(len(sales.item), bool)
    for offer in launched:
        option = parts.places_in(offer)[sales.item]
        if sales.times is not None:
            option[sales.times[sales.order] < np.datetime64(offer.since, "s").astype(int)] = -1
        found = offer.sold_as_parts(sales.order, option, sales.quantity, sales.revenue)
        split |= (option >= 0) & np.isin(sales.order, [sale.order for sale in found])
    return split


def _orders_with(rows: Mask, sales: "Sales", parts: "_Parts") -> dict[int, list["_Line"]]:
    orders = defaultdict(list)
    lines = np.flatnonzero(np.isin(sales.order, sales.order[rows]))
    units = np.nan_to_num(sales.quantity[lines], nan=1).astype(float)
    columns = lines, sales.order[lines], sales.item[lines], units, sales.revenue[lines] / units
    for row, order, item, *amounts in zip(*(column.tolist() for column in columns), strict=True):
        orders[order].append(_Line(row, item, parts.option_of.get(item, ""), *amounts))
    return orders


@dataclass
class _Line:
    row: int
    item: int
    option: str  # the id by which bundles know its product, if they do
    units: float  # those that no bundle has claimed
    price: float
    claimed: bool = False


def _unpack(
    order: int, bundle: _Line, versions: Sequence[Offer], lines: Sequence[_Line]
) -> tuple[Sale, dict[str, tuple[float, float]]]:
    """The sale, and the units and revenue of each part. It claims the lines that are its parts."""
    found = [(offer, _components(offer, bundle, lines)) for offer in versions]
    offer, claims = max(found, key=lambda one: (len(one[1]), -_lacking(*one)))
    units: dict[str, float] = defaultdict(float)
    revenue = bundle.units * bundle.price
    if not revenue > 0 and claims:
        revenue = sum(count * line.price for line, count in claims)
    for line, count in claims:
        units[line.option] += count
        line.units, line.claimed = line.units - count, True
    # Where the order does not say what was chosen for a slot, nothing is made up.
    for slot in (slot for slot in offer.slots if len(slot.items) == slot.pick):
        units |= dict.fromkeys(slot.items, bundle.units * slot.quantity)
    whole = sum(units.values()) >= bundle.units * sum(s.pick * s.quantity for s in offer.slots)
    regular = offer.worth(units)
    weights = {i: offer.worth({i: n}) if regular > 0 else n for i, n in units.items()}
    shares = {i: (n, revenue * weights[i] / sum(weights.values())) for i, n in units.items()}
    return Sale(order, offer.bundle, bundle.units, revenue, regular if whole else nan), shares


def _lacking(offer: Offer, claims: Sequence[tuple[_Line, float]]) -> int:
    """How many of its products have no line, in an order that lists parts at all."""
    return sum(slot.pick for slot in offer.slots) - len(claims) if claims else 0


def _components(offer: Offer, bundle: _Line, lines: Sequence[_Line]) -> list[tuple[_Line, float]]:
    """The lines that only spell the bundle out: at no price, or with its price split among them."""

    def taken(pool: Sequence[_Line]) -> list[tuple[_Line, float]]:
        claims = []
        for slot in offer.slots:
            each = bundle.units * slot.quantity
            wanted = each * slot.pick
            for line in (line for line in pool if line.option in slot.items):
                if (count := min(line.units, each, wanted)) > 0:
                    claims.append((line, count))
                    wanted -= count
        return claims

    def share_of_regular(line: _Line) -> float:
        return line.price / (offer.prices.get(line.option) or line.price)

    if free := taken([line for line in lines if not line.price > 0]):
        return free
    priced = taken(sorted((line for line in lines if line.price > 0), key=share_of_regular))
    paid = sum(count * line.price for line, count in priced)
    slack = _CENT * sum(count for _, count in priced)
    repeats = abs(paid - bundle.units * bundle.price) <= slack and not _lacking(offer, priced)
    return priced if repeats or not bundle.price > 0 else []


class _Parts:
    """The items of an export that are these bundles' options, with those that it lacks added."""

    def __init__(self, sales: "Sales", products: Products, offers: Sequence[Offer]) -> None:
        titles = {id_: title for offer in offers for id_, title in offer.titles.items()}
        self._prices = {id_: price for offer in offers for id_, price in offer.prices.items()}
        ids, names = pl.Series(list(titles)), pl.Series(list(titles.values()))
        options = pl.DataFrame({"id": ids, "title": names, "product": products.product_ids(ids)})
        self.items = pl.concat([sales.items, options], how="diagonal_relaxed")
        self._own = {id_: len(sales.items) + at for at, id_ in enumerate(titles)}
        self._heirs: dict[str, tuple[int, int]] = {}
        self.option_of = {item: id_ for id_, item in self._own.items()}
        items = sales.items.with_row_index()
        for id_, title, product in options.iter_rows():
            same = items.filter(pl.col("product") == product)["index"]
            twins = items.filter(pl.col("product") != product, pl.col("title") == title)["index"]
            self.option_of |= dict.fromkeys(same, id_)
            # A product whose SKU has changed sells under the new one, and no longer under the old.
            last = sales.order[np.isin(sales.item, same)].max(initial=-1) if len(twins) else 0
            for twin in twins:
                orders = sales.order[sales.item == twin]
                if len(orders) and orders.min() > last:
                    self._heirs[id_], self.option_of[twin] = (twin, orders.min()), id_

    def item_for(self, id_: str, order: int) -> int:
        heir, since = self._heirs.get(id_, (self._own[id_], 0))
        return heir if order >= since else self._own[id_]

    def places_in(self, offer: Offer) -> Indices:
        """For each item, its place among the offer's options, or -1."""
        places = np.full(len(self.items), -1)
        for item, id_ in self.option_of.items():
            places[item] = offer.options.index(id_) if id_ in offer.options else -1
        return places

    def priced(self, item: Indices, price: Floats) -> Floats:
        """A part that has sold only in bundles keeps the regular price that it had."""
        paid_for = {self.option_of.get(one) for one in np.unique(item[price > 0]).tolist()}
        known = np.full(len(self.items), nan)
        for one, id_ in self.option_of.items():
            known[one] = nan if id_ in paid_for else self._prices.get(id_, nan)
        return np.where(np.isnan(price), known[item], price).astype(price.dtype)


def _offers_by_item(items: pl.DataFrame, offers: Sequence[Offer]) -> dict[int, list[Offer]]:
    """The versions that each item may be, by its SKU or else by its name."""
    if not offers:
        return {}
    by_key = defaultdict(list)
    for offer in offers:
        by_key[offer.sku].append(offer)
        by_key[offer.name.lower()] += [offer] if offer.name else []
    name = unescaped(pl.coalesce("title", "id")).str.replace_all(r"\s+", " ").str.to_lowercase()
    skus = (pl.col(c).str.extract(BUNDLE_SKU.pattern).str.to_uppercase() for c in ("id", "product"))
    # Shopify puts a variant's options after the name.
    keys = (*skus, name, name.str.replace(r"^(.*) - .*", "$1"))
    known = [key for key in by_key if key]
    key = pl.coalesce(pl.when(one.is_in(known)).then(one) for one in keys)
    parts = {item for offer in offers for item in offer.options}
    found = items.with_row_index().select("index", "product", key=key).drop_nulls("key")
    return {item: by_key[key] for item, product, key in found.iter_rows() if product not in parts}


def _as_items(catalogue: Catalogue) -> pl.DataFrame:
    ids, titles = list(catalogue.ids), [title or None for title in catalogue.titles]
    columns = {"id": ids, "product": ids, "title": titles}
    return pl.DataFrame(columns, dict.fromkeys(columns, pl.String))
