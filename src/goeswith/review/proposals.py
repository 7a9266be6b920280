"""What one run of `discover` proposed."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from goeswith.bundler.backtest import Backtest
from goeswith.discovery import Rules
from goeswith.review.entry import Entry
from goeswith.store.folder import damaged, too_new

FILE = "bundles.json"
FORMAT = 1
_LISTS = ("bundles", "ideas", "dropped")


@dataclass(frozen=True, kw_only=True)
class Proposals:
    bundles: Sequence[Entry] = ()  # those that the owner kept, then those that orders back
    ideas: Sequence[Entry] = ()
    dropped: Sequence[Entry] = ()  # on the previous list, undecided, and not on this one
    note: str = ""  # why the list is empty or short
    notice: str = ""  # a banner for every page
    backtest: Backtest | None = None
    orders: int = 0
    currency: str = ""
    discount: float = Rules.discount
    min_margin: float = Rules.min_margin
    revision: int = 0  # of the latest decision that the run knew of

    def dumps(self) -> str:
        lists = {name: [entry.to_json() for entry in getattr(self, name)] for name in _LISTS}
        return json.dumps({"format": FORMAT} | vars(self) | lists, indent=1, allow_nan=False) + "\n"

    @classmethod
    def read(cls, folder: Path, stamp: str) -> "Proposals | None":
        """The copy kept beside a model, which nobody moves or edits; None for a bare model."""
        try:
            saved = json.loads((folder / stamp / FILE).read_bytes())
            if saved.pop("format") <= FORMAT:
                lists = {name: [*map(Entry.from_json, saved[name])] for name in _LISTS}
                return cls(**saved | lists)
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError):
            raise damaged(folder) from None
        raise too_new(folder)
