"""The shop-wide list of bundles, and the evidence for each."""

from goeswith.discovery.evidence import Ledger
from goeswith.discovery.ideas import find_ideas
from goeswith.discovery.kinds import kind_of, sorts_in
from goeswith.discovery.rules import Rules
from goeswith.discovery.search import on_sale, search, why_short
from goeswith.discovery.shortlist import Shortlist

__all__ = [
    "Ledger",
    "Rules",
    "Shortlist",
    "find_ideas",
    "kind_of",
    "on_sale",
    "search",
    "sorts_in",
    "why_short",
]
