"""One published result, opened."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from goeswith import store
from goeswith.bundler import Bundler, load
from goeswith.review.appraiser import Appraiser
from goeswith.review.entry import Entry
from goeswith.review.proposals import Proposals


@dataclass(frozen=True)
class Run:
    """What one `discover` left in a folder. It never changes."""

    folder: Path
    stamp: str
    model: Bundler
    proposals: Proposals
    appraiser: Appraiser

    @classmethod
    def open(cls, folder: Path) -> "Run":
        stamp = store.stamp(folder)
        model, saved = load(folder), Proposals.read(folder, stamp)
        if store.stamp(folder) != stamp:  # another run replaced it while it was being read
            return cls.open(folder)
        proposals = saved or Proposals(currency=model.shop.catalogue.currency)
        appraiser = Appraiser(model, proposals.discount, proposals.min_margin)
        if not saved and not model.shop.bundles:
            proposals = replace(
                proposals, bundles=[appraiser.entry(bundle, idea=False) for bundle in model.bundles]
            )
        return cls(folder, stamp, model, proposals, appraiser)

    @cached_property
    def listed(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in (*self.proposals.bundles, *self.proposals.ideas)}

    @cached_property
    def search_texts(self) -> list[tuple[int, str]]:
        """Each product's number with its id and title in lower case, best-sellers first."""
        catalogue = self.model.shop.catalogue
        order = np.argsort(-self.model.signals.orders.counts, kind="stable").tolist()
        return [(n, f"{catalogue.ids[n]} {catalogue.titles[n]}".casefold()) for n in order]
