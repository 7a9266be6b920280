"""Named, explained and priced product bundles from a shop's orders."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from goeswith.bundler import Bundler, load
    from goeswith.data import Bundle, Evidence, Shop, Slot
    from goeswith.data.errors import GoeswithError, InputError, UnknownIdError
    from goeswith.ingest import read

__version__ = "0.2.0"
__all__ = [
    "Bundle",
    "Bundler",
    "Evidence",
    "GoeswithError",
    "InputError",
    "Shop",
    "Slot",
    "UnknownIdError",
    "load",
    "read",
]

_HOMES = {"Bundler": "bundler", "load": "bundler", "read": "ingest"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `goeswith --help` does not wait for NumPy.
    if name not in __all__:
        raise AttributeError(f"module 'goeswith' has no attribute {name!r}")
    return getattr(import_module(f"goeswith.{_HOMES.get(name, 'data')}"), name)
