"""What a run keeps of the one before it: every table that it is not given anew."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from goeswith.data import Catalogue, Shop
from goeswith.ingest.column import Column
from goeswith.ingest.options import Options
from goeswith.ingest.products import FACTS, TEXTS, Products, ids_by_title
from goeswith.ingest.sales import Sales
from goeswith.ingest.words import folded

# The catalogue's field for each fact.
FIELDS = {name: f"{name}s" for name in TEXTS} | {"category": "categories"}
_FAMILIAR_LINES = 0.05  # orders with fewer lines of known products are another shop's


def facts_of(catalogue: Catalogue) -> pl.DataFrame:
    facts = {name: getattr(catalogue, field) for name, field in FIELDS.items()} | {
        "id": list(catalogue.ids),
        "tags": [list(tags) or None for tags in catalogue.tags],
        "price": catalogue.list_prices,
        "cost": catalogue.costs,
        "stock": catalogue.stock,
        "listed": catalogue.listed,
        "fee": np.zeros(len(catalogue), bool),
    }
    table = pl.DataFrame({name: facts[name] for name in FACTS}, FACTS, nan_to_null=True)
    return table.with_columns(pl.col(TEXTS).replace("", None))


def kept_products(catalogue: Catalogue, new: Products) -> Products:
    """The earlier products file under the new one, if any. A stock or price list only amends it."""
    old = facts_of(catalogue).filter(catalogue.filed)
    aliases = {
        **ids_by_title(old),
        **{one.handle: id_ for id_, one in catalogue.listings.items() if one.handle.isdecimal()},
        **catalogue.keys,
        **catalogue.former,
        **{variant: id_ for id_, variants in catalogue.variants.items() for variant in variants},
    }
    ids = set(old["id"])
    aliases = {name: id_ for name, id_ in aliases.items() if name not in ids}
    given = [name for name in FACTS if new.facts[name].count()]
    if "title" in given and ("price" in given or "stock" not in given):
        same = pl.col("id").is_in(new.facts["id"].implode())
        renamed = pl.col("title").replace(ids_by_title(new.facts))
        old = old.with_columns(id=pl.when(same).then("id").otherwise(renamed))
        lacking = old.unique("id", keep="none").drop(name for name in given if name != "id")
        facts = new.facts.select(given).join(lacking, on="id", how="left").select(*FACTS)
        former = {id_: new.aliases.get(heir, heir) for id_, heir in catalogue.former.items()}
        former = {id_: former[id_] for id_ in former.keys() - set(facts["id"])}
        return replace(new, facts=facts, aliases={**former, **new.aliases})

    kept = Products(old, aliases)
    changes = new.facts.with_columns(id=kept.product_ids(new.facts["id"]))
    changes = changes.unique("id", keep="first", maintain_order=True)
    known = pl.col("id").is_in(old["id"].implode())
    stated = new.reading is not None and {"status", "published"} & new.reading.columns.keys()
    # Stock is counted by variant, which only the whole catalogue can add up.
    unchanged = pl.col("title", "stock") if stated else pl.col("title", "stock", "listed")
    changes = changes.with_columns(pl.when(~known).then(unchanged).name.keep())
    facts = old.update(changes, on="id", how="full")
    titles = new.facts["id", "title"].drop_nulls()
    facts = facts.update(titles.join(old.drop_nulls("title"), on="id", how="anti"), on="id")
    return replace(
        new,
        facts=facts,
        aliases={name: aliases.get(id_, id_) for name, id_ in new.aliases.items()} | aliases,
        variants={**new.variants, **catalogue.variants},
        listings={**new.listings, **catalogue.listings},
        options={id_: o for id_, o in zip(catalogue.ids, catalogue.options, strict=True) if o},
        currency=new.currency or catalogue.currency,
    )


def kept_sales(shop: Shop, products: Products, options: Options) -> Sales:
    orders, items = shop.orders, facts_of(shop.catalogue)
    item, order = orders.baskets.indices, np.repeat(np.arange(len(orders)), orders.sizes)
    stays = ~items.select(options.names("drop")).to_series().to_numpy()[item]
    unknown = np.full(len(item), np.nan)
    return Sales(
        items=items.with_columns(product=products.product_ids(items["id"], items["title"])),
        item=item[stays],
        order=order[stays],
        price=shop.catalogue.prices[item][stays],
        revenue=(unknown if orders.revenue is None else orders.revenue)[stays],
        quantity=(unknown if orders.quantities is None else orders.quantities)[stays],
        customers=Column.blank(len(orders)),
        times=None if orders.times is None else orders.times.astype(np.int64),
        ids=None,
        places=orders.places,
        currency=shop.catalogue.currency,
        reading=shop.reading,
        bundles=shop.bundle_sales,
    )


def kept_bundles(shop: Shop) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The members of the supplied bundles, and the items of the sessions that they were in."""
    ids, sessions = shop.catalogue.ids, list(enumerate(shop.sessions))
    members = [(b.id, item, b.name, b.intent) for b in shop.bundles for item in b.items]
    held = [(shop.bundles[bundle].id, str(n)) for n, one in sessions for bundle in one.bundles]
    items = [(str(n), ids[item]) for n, one in sessions for item in one.items]

    def table(rows: Sequence[tuple[str, ...]], *names: str) -> pl.DataFrame:
        return pl.DataFrame(rows, dict.fromkeys(names, pl.String), orient="row")

    return table(members, "bundle", "item", "name", "intent").join(
        table(held, "bundle", "order"), on="bundle", how="left", maintain_order="left_right"
    ), table(items, "order", "item")


def is_another_shop(sales: Sales, catalogue: Catalogue) -> bool:
    """Two shops may both number their products from 1, so such an id needs its title to fit."""
    old = facts_of(catalogue).select(product="id", was=folded(pl.col("title")), known=True)
    title = folded(pl.col("title"))
    shared = title.str.split(" ").list.set_intersection(pl.col("was").str.split(" ")).list.len()
    fits = (2 * shared > pl.col("was").str.count_matches(" ") + 1).fill_null(True)
    fits |= ~pl.col("product").str.contains(r"^\d{1,5}$")
    items = sales.items.join(old, on="product", how="left", maintain_order="left")
    familiar = items.select((pl.col("known") & fits) | title.is_in(old["was"].implode()))
    return bool(
        familiar.to_series().fill_null(False).to_numpy()[sales.item].mean() < _FAMILIAR_LINES
    )
