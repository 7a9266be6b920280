"""A bundle on sale in the shop: the SKUs that it goes by, and what it was launched as."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any, Self

from goeswith.data import Bundle, bundle_id, is_plain, options_in
from goeswith.policy.decisions import Decision, Decisions
from goeswith.policy.entry import Entry
from goeswith.policy.layouts import restored

_CODE = re.compile(r"b[0-9a-f]{10}")


def sku_of(bundle: Bundle) -> str:
    """It rests on the bundle's id alone, which no edit and no change in the shop alters."""
    return _sku(bundle.id if _CODE.fullmatch(bundle.id) else bundle_id(["id", bundle.id]))


def skus_of(bundle: Bundle, decisions: Decisions) -> tuple[str, ...]:
    """Its SKU, then those of version 0.1, which rested on its products when it was exported."""
    decision = decisions.bundles.get(bundle.id)
    return tuple(dict.fromkeys([sku_of(bundle), *(former_skus(decision) if decision else ())]))


def former_skus(decision: Decision) -> dict[str, tuple[str, ...]]:
    """The products that each stood for. That version had only plain sets."""
    if not is_plain(first := restored(decision.values["first"])):
        return {}
    return {_sku(bundle_id(items)): items for items in (options_in(first), *decision.product_sets)}


def _sku(code: str) -> str:
    return f"BUNDLE-{code.upper()}"


@dataclass(frozen=True)
class Launch:
    day: date
    entry: Entry  # with the name, slots and prices that it had then

    def to_json(self) -> dict[str, Any]:
        return {"day": self.day.isoformat(), "entry": self.entry.to_json()}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        return cls(date.fromisoformat(saved["day"]), Entry.from_json(saved["entry"]))


def launches_in(decisions: Decisions) -> dict[str, Launch]:
    """By bundle id."""
    saved = {id_: decision.values.get("launch") for id_, decision in decisions.bundles.items()}
    return {id_: Launch.from_json(launch) for id_, launch in saved.items() if launch}
