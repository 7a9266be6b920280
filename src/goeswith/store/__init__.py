"""The result folder: versioned, free of pickle, and replaced whole or not at all."""

from goeswith.store.folder import Draft, publish, read_model, stamp
from goeswith.store.shop import bundles_from, bundles_state, record, shop_from, shop_state

__all__ = [
    "Draft",
    "bundles_from",
    "bundles_state",
    "publish",
    "read_model",
    "record",
    "shop_from",
    "shop_state",
    "stamp",
]
