"""Whether bundles worked: their sales since launch, against what would have sold anyway."""

from goeswith.results.measuring import outcomes
from goeswith.results.offers import offers_in
from goeswith.results.outcome import Outcome

__all__ = ["Outcome", "offers_in", "outcomes"]
