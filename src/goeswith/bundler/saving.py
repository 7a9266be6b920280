"""A model, its list and its decisions in a result folder."""

import zlib
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from goeswith import store
from goeswith.data import Bundle, Shop, State, options_in
from goeswith.policy import DecisionLog, Decisions, Entry, Policy, Proposals, agreed
from goeswith.pricing import Terms
from goeswith.signals import Signals
from goeswith.store.folder import LISTING
from goeswith.text import open_encoder
from goeswith.text.encoders import LEXICAL

if TYPE_CHECKING:
    from goeswith.bundler.bundler import Bundler


@dataclass(frozen=True)
class Origin:
    """A published result, and the decisions that stood when it was opened."""

    folder: Path
    stamp: str
    shop: Shop
    proposals: Proposals
    has_decisions: bool  # so that a missing or empty file of them is a loss
    decisions: Decisions = field(default_factory=Decisions)

    @classmethod
    def of(cls, folder: Path, saved: store.Saved, *, mending: bool = False) -> "Origin":
        """When `mending`, the owner has chosen to go on without a file that is missing."""
        shop = store.shop_from(saved.state["shop"])
        if saved.listing:
            proposals = Proposals.loads(saved.listing, folder)
        else:  # a model that format 1 saved from Python
            found = store.bundles_from(saved.state["found"] or ())
            bundles = [Entry(**vars(bundle), product_of={}, price=None) for bundle in found]
            proposals = Proposals(bundles=bundles, currency=shop.catalogue.currency)
        known = saved.format > 1 or proposals.revision > 0
        known &= not mending or DecisionLog.stamp(folder) is not None
        return cls(folder, saved.stamp, shop, proposals, known).refreshed()

    def refreshed(self, log: DecisionLog | None = None) -> "Origin":
        """With the latest decisions."""
        if log is None:
            with DecisionLog.open(self.folder, expected=self.has_decisions) as opened:
                return self.refreshed(opened)
        stored = log.decisions(self.shop.catalogue, self.stamp)
        decisions = replace(stored, settings={"rules": self.proposals.rules, **stored.settings})
        self._add_agreed_prices(decisions)
        return replace(self, decisions=decisions)

    def _add_agreed_prices(self, decisions: Decisions) -> None:
        """Format 1 did not record the price that was approved: it is the one that its run gives."""
        run = Policy(
            Signals(self.shop, open_encoder(LEXICAL)),
            Decisions(settings={"rules": self.proposals.rules}),
        )
        for id_, decision in decisions.bundles.items():
            if decision.priced and "agreed" not in decision.values:
                entry = run.entry(Bundle(id_, options_in(decision.slots)))
                own = decision.current.get("price")
                decision.values["agreed"] = agreed(entry, Terms(base=own) if own else None)


def save(model: "Bundler", state: State, folder: Path) -> None:
    """The folder's own decisions stand, and gain those that only the model has."""
    # The log closes after the result is published, so that no decision falls between the two.
    with ExitStack() as last, store.publish(folder) as draft:
        draft.write_model(state)
        with DecisionLog.open(folder, write=True):  # no result is ever without the file
            pass
        log = last.enter_context(DecisionLog.open(folder, write=True))
        log.merge(model.stored, model.policy.decisions, model.shop.catalogue)
        model = model.under(log.decisions(model.shop.catalogue))
        proposals = replace(model.listing.proposals, rules=model.policy.rules.chosen)
        (draft.path / LISTING).write_bytes(proposals.dumps())

        from goeswith import report

        files = report.files(model.listing.now(), model.signals)
        ours = {name: content for name, content in files.items() if report.is_ours(folder / name)}
        for name, content in ours.items():
            draft.file(name).write_bytes(content)
        log.record_settings({"files": {name: zlib.crc32(text) for name, text in ours.items()}})


def rewrite_files(model: "Bundler", folder: Path, log: DecisionLog) -> None:
    """Bring the report and the lists up to date, but for one that somebody has edited."""
    from goeswith import report

    now, written = model.listing.now(), dict(model.policy.decisions.settings.get("files", {}))
    if written.get(LISTING) in (None, zlib.crc32(now.dumps())):
        return
    for name, content in report.files(now, model.signals).items():
        path = folder / name
        if path.is_file() and zlib.crc32(path.read_bytes()) == written.get(name):
            with store.replacing(path) as file:
                file.write(content)
        written[name] = zlib.crc32(content)
    log.record_settings({"files": written})
