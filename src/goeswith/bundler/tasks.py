"""The five task methods of one shop, each fitted or restored when it is first needed."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from typing import Any

from goeswith.completion import BlendedCompleter, Completer, Suggester
from goeswith.data import Bundle, State
from goeswith.detection import BundleDetector, Detector
from goeswith.discovery import Ledger
from goeswith.explanation import IntentExplainer
from goeswith.naming import TemplateNamer
from goeswith.ranking import BlendedRanker, Ranker, Recommender
from goeswith.signals import Signals

# Raise this when a method's state or the title vectors change meaning. Folders saved under another
# number still open: their methods are fitted again from the shop that they hold.
STATE_VERSION = 3
_OURS: dict[str, Any] = {
    "detector": BundleDetector,
    "completer": BlendedCompleter,
    "ranker": BlendedRanker,
    "explainer": IntentExplainer,
    "namer": TemplateNamer,
}


class Tasks:
    """`detector`, `completer` and `ranker` replace ours. They are fitted here, and never saved."""

    def __init__(
        self,
        signals: Signals,
        seed: int,
        saved: State | None = None,
        *,
        detector: Detector | None = None,
        completer: Completer | None = None,
        ranker: Ranker | None = None,
    ) -> None:
        self.signals = signals
        self._seed = seed
        given = {"detector": detector, "completer": completer, "ranker": ranker}
        self._given: dict[str, Any] = {n: one for n, one in given.items() if one is not None}
        self._methods: dict[str, Any] = {}
        self._saved = saved if saved and saved["version"] == STATE_VERSION else {}
        if self._saved:
            signals.restore(self._saved["signals"])

    @property
    def detector(self) -> Detector:
        return self._method("detector")

    @cached_property
    def completer(self) -> Suggester:
        return Suggester(self._method("completer"), self.signals)

    @property
    def explainer(self) -> IntentExplainer:
        return self._method("explainer")

    @property
    def namer(self) -> TemplateNamer:
        return self._method("namer")

    @cached_property
    def ranker(self) -> Recommender:
        """Ranks the bundles that the shop supplied."""
        return Recommender(self._method("ranker"), self.signals)

    def ranker_of(self, bundles: Sequence[Bundle]) -> Recommender:
        """Ranks bundles that have not been on offer yet. It is quick to fit, so never saved."""
        signals = self.signals.with_bundles(bundles)
        return Recommender(self._unfitted("ranker").fit(signals), signals)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.signals.orders, self.signals.shop.catalogue)

    def state(self) -> State:
        unsaved = {*self._given, *([] if self.signals.shop.bundles else ["ranker"])}
        methods = {name: self._method(name).state() for name in _OURS if name not in unsaved}
        return {"version": STATE_VERSION, "signals": self.signals.state(), **methods}

    def _method(self, name: str) -> Any:
        if name not in self._methods:
            method = self._unfitted(name)
            if name in self._saved and name not in self._given:
                self._methods[name] = method.restore(self.signals, self._saved[name])
            else:
                self._methods[name] = method.fit(self.signals)
        return self._methods[name]

    def _unfitted(self, name: str) -> Any:
        # A copy, as one given ranker is fitted on several lists of bundles.
        return copy(self._given[name]) if name in self._given else _OURS[name](self._seed)
