"""The five task methods of one shop, each fitted or restored when it is first needed."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from goeswith.completion import BlendedCompleter
from goeswith.data import Bundle, State
from goeswith.detection import BundleDetector
from goeswith.discovery import Ledger
from goeswith.explanation import IntentExplainer
from goeswith.naming import TemplateNamer
from goeswith.ranking import BlendedRanker
from goeswith.signals import Signals

# Raise this when a method's state or the title vectors change meaning. Folders saved under another
# number still open: their methods are fitted again from the shop that they hold.
STATE_VERSION = 1


class Tasks:
    def __init__(self, signals: Signals, seed: int, saved: State | None = None) -> None:
        self.signals = signals
        self._seed = seed
        self._saved = saved if saved and saved["version"] == STATE_VERSION else {}
        if self._saved:
            signals.titles.restore(self._saved["titles"])

    @cached_property
    def detector(self) -> BundleDetector:
        return self._ready("detector", BundleDetector)

    @cached_property
    def completer(self) -> BlendedCompleter:
        return self._ready("completer", BlendedCompleter)

    @cached_property
    def explainer(self) -> IntentExplainer:
        return self._ready("explainer", IntentExplainer)

    @cached_property
    def namer(self) -> TemplateNamer:
        return self._ready("namer", TemplateNamer)

    @cached_property
    def ranker(self) -> BlendedRanker:
        """Ranks the bundles that the shop supplied."""
        return self._ready("ranker", BlendedRanker)

    def ranker_of(self, bundles: Sequence[Bundle]) -> BlendedRanker:
        """Ranks bundles that have not been on offer yet. It is quick to fit, so never saved."""
        return BlendedRanker(self._seed).fit(self.signals.with_bundles(bundles))

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.signals.orders, self.signals.shop.catalogue)

    def state(self) -> State:
        names = ["detector", "completer", "explainer", "namer"]
        names += ["ranker"] if self.signals.shop.bundles else []
        methods = {name: getattr(self, name).state() for name in names}
        return {"version": STATE_VERSION, "titles": self.signals.titles.state(), **methods}

    def _ready(self, name: str, kind: Any) -> Any:
        method, signals = kind(self._seed), self.signals
        return method.restore(signals, self._saved[name]) if self._saved else method.fit(signals)
