"""Making a list: a search that respects the owner's decisions, with its finds described."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from goeswith import discovery
from goeswith.bundler import arguments
from goeswith.bundler.arguments import Sets
from goeswith.bundler.bundle_list import BundleList, free_id
from goeswith.bundler.describing import describe_all
from goeswith.bundler.tasks import Tasks
from goeswith.naming import Namer
from goeswith.policy import Entry, Policy, Proposals


@dataclass(frozen=True)
class Proposer:
    """Proposes nothing much like the owner's bundles, or like those `kept` or `rejected` here."""

    tasks: Tasks
    listing: BundleList
    policy: Policy
    namer: Namer
    kept: Iterable[Sets] = ()
    rejected: Iterable[Sets] = ()

    def bundles(self, top: int, incumbents: Iterable[Sets]) -> Proposals:
        """The owner's own bundles, and up to `top` more that orders back."""
        tasks, policy, entries = self.tasks, self.policy, self.listing.entries()
        sets = discovery.search(
            scope := self.scope(),
            tasks.signals.types,
            tasks.explainer.coherence,
            self._shortlist(),
            top,
            incumbents=arguments.known_slots(incumbents, policy.catalogue.ids, whole=True),
        )
        own = [entry for entry in entries if entry.kept]
        found = describe_all(sets, tasks, self.namer, [entry.name for entry in own])
        # Two deals with like labels would have one id.
        taken = {entry.id for entry in entries if entry.kept or entry.status == "rejected"}
        for at, bundle in enumerate(found):
            found[at] = replace(bundle, id=free_id(bundle.id, taken))
            taken.add(found[at].id)
        notes = discovery.why_no_recipe(scope, tasks.signals.types)
        notes.insert(0, discovery.why_short(tasks.signals, len(own) + len(found), top))
        return replace(
            self.listing.proposals,
            bundles=[*own, *map(policy.entry, found)],
            note=" ".join(notes).strip(),
            backtest=None,
            revision=policy.decisions.revision,
        )

    def ideas(self, top: int) -> list[Entry]:
        tasks, shortlist = self.tasks, self._shortlist()
        sets = discovery.find_ideas(
            tasks.signals, self.scope(), tasks.explainer.coherence, tasks.ledger, shortlist, top
        )
        taken = [entry.name for entry in self.listing.now().bundles]
        found = describe_all(sets, tasks, self.namer, taken)
        return [self.policy.entry(bundle, idea=True) for bundle in found]

    def scope(self) -> discovery.Scope:
        return discovery.Scope.of(self.policy.rules, self.policy.catalogue, self.tasks.signals)

    def _shortlist(self) -> discovery.Shortlist:
        own = (e.slots for e in self.listing.entries() if e.kept and not e.unavailable)
        sets = [*own, *self.kept], [*self.policy.settled, *self.rejected]
        ids = self.policy.catalogue.ids
        return discovery.Shortlist(*(arguments.known_slots(each, ids) for each in sets))
