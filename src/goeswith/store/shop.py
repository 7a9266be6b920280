"""A shop and its bundles as `State`, and back."""

from collections.abc import Iterable
from dataclasses import asdict, fields
from typing import Any

import numpy as np

from goeswith.data import (
    Bundle,
    BundleOrders,
    Catalogue,
    Customers,
    Dropped,
    Evidence,
    Listing,
    Orders,
    Reading,
    Session,
    Shop,
    State,
    Variant,
)
from goeswith.data.offers import BundleSales


def shop_state(shop: Shop) -> State:
    listings = {id_: _listing_state(listing) for id_, listing in shop.catalogue.listings.items()}
    catalogue = _fields(shop.catalogue, listings=listings)
    # A field that says nothing of any product would only slow down loading.
    known = {name: v for name, v in catalogue.items() if not isinstance(v, list) or any(v)}
    return {
        "catalogue": known | {"ids": list(shop.catalogue.ids)},
        "orders": _fields(shop.orders, ids=None),
        "customers": _fields(shop.customers, key=shop.customers.key.hex()),
        "bundles": bundles_state(shop.bundles),
        "sessions": [_fields(session) for session in shop.sessions],
        "bundle_orders": _fields(shop.bundle_orders),
        "bundle_sales": _fields(shop.bundle_sales),
        "reading": asdict(shop.reading),
    }


def shop_from(state: State) -> Shop:
    catalogue, customers, reading = state["catalogue"], state["customers"], state["reading"]
    listings = {id_: _listing_from(saved) for id_, saved in catalogue["listings"].items()}
    dropped = [record(Dropped, saved) for saved in reading["dropped"]]
    orders = Orders(**state["orders"])
    if "filed" not in catalogue:
        catalogue = catalogue | _filed_in_format_1(catalogue, orders, bool(state["bundles"]))
    return Shop(
        catalogue=Catalogue.of(**(catalogue | {"listings": listings})),
        orders=orders,
        customers=Customers(bytes.fromhex(customers["key"]), customers["digests"]),
        bundles=bundles_from(state["bundles"]),
        sessions=[record(Session, saved) for saved in state["sessions"]],
        bundle_orders=BundleOrders(**state["bundle_orders"]),
        bundle_sales=BundleSales(**state.get("bundle_sales", {})),
        reading=record(Reading, reading | {"dropped": dropped}),
    )


def _listing_state(listing: Listing) -> State:
    return _fields(listing, variants=[list(vars(one).values()) for one in listing.variants])


def _listing_from(saved: State) -> Listing:
    rows = saved.get("variants", ())
    variants = [Variant(id_, sku, tuple(values), *rest) for id_, sku, values, *rest in rows]
    return record(Listing, saved | {"variants": variants})


def _filed_in_format_1(catalogue: State, orders: Orders, bundles: bool) -> State:
    """It did not record whether there was a products file, but some facts come only from one."""
    unsold = np.bincount(orders.baskets.indices, minlength=len(catalogue["ids"])) == 0
    filed = bool(
        catalogue["variants"]
        or catalogue["listings"]
        or any(catalogue.get("images", ()))
        or not np.isnan([catalogue["costs"], catalogue["stock"]]).all()
        or not catalogue["listed"].all()
        or (unsold.any() and not bundles)
    )
    return (
        {"filed": np.full(len(unsold), True), "list_prices": catalogue["prices"]} if filed else {}
    )


def bundles_state(bundles: Iterable[Bundle]) -> list[State]:
    return [_fields(bundle, evidence=_fields(bundle.evidence)) for bundle in bundles]


def bundles_from(states: Iterable[State]) -> list[Bundle]:
    return [record(Bundle, s | {"evidence": record(Evidence, s["evidence"])}) for s in states]


def _fields(value: Any, **replaced: Any) -> State:
    return {field.name: getattr(value, field.name) for field in fields(value)} | replaced


def record(kind: Any, saved: State) -> Any:
    """A dataclass from its saved fields, whose tuples JSON turned into lists."""
    given = {field.name: saved[field.name] for field in fields(kind) if field.name in saved}
    return kind(**{name: tuple(v) if isinstance(v, list) else v for name, v in given.items()})
