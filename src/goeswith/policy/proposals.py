"""What one run of `discover` proposed."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from goeswith import store
from goeswith.policy.entry import Entry

FORMAT = 1
_LISTS = ("bundles", "ideas", "dropped")


@dataclass(frozen=True, kw_only=True)
class Proposals:
    bundles: Sequence[Entry] = ()  # those that the owner kept, then those that orders back
    ideas: Sequence[Entry] = ()
    dropped: Sequence[Entry] = ()  # on the previous list, undecided, and not on this one
    note: str = ""  # why the list is empty or short
    notice: str = ""  # a banner for every page
    backtest: Mapping[str, Any] | None = None
    orders: int = 0
    currency: str = ""
    rules: Mapping[str, Any] = field(default_factory=dict)  # those that differ from the defaults
    revision: int = 0  # of the latest decision that the run knew of

    def dumps(self) -> bytes:
        lists = {name: [entry.to_json() for entry in getattr(self, name)] for name in _LISTS}
        text = json.dumps({"format": FORMAT} | vars(self) | lists, indent=1, allow_nan=False)
        return f"{text}\n".encode()

    @classmethod
    def loads(cls, text: bytes, folder: Path) -> "Proposals":
        try:
            saved = json.loads(text)
            if saved.pop("format") <= FORMAT:
                # A result of format 1 kept these two of its rules.
                terms = {n: saved.pop(n) for n in ("discount", "min_margin") if n in saved}
                lists = {name: [*map(Entry.from_json, saved[name])] for name in _LISTS}
                return cls(**{"rules": terms} | saved | lists)
        except (ValueError, KeyError, TypeError):
            raise store.damaged(folder) from None
        raise store.too_new(folder)
