"""The result folder: versioned, free of pickle, and replaced whole or not at all."""

from goeswith.store.folder import (
    Draft,
    Saved,
    check_room,
    damaged,
    holds_result,
    is_reserved,
    publish,
    read,
    salvage,
    stamp,
    too_new,
)
from goeswith.store.replacing import replacing
from goeswith.store.shop import bundles_from, bundles_state, record, shop_from, shop_state

__all__ = [
    "Draft",
    "Saved",
    "bundles_from",
    "bundles_state",
    "check_room",
    "damaged",
    "holds_result",
    "is_reserved",
    "publish",
    "read",
    "record",
    "replacing",
    "salvage",
    "shop_from",
    "shop_state",
    "stamp",
    "too_new",
]
