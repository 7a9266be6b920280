"""The shop-wide list of bundles, and the evidence for each."""

from goeswith.discovery.evidence import Ledger
from goeswith.discovery.ideas import find_ideas, why_no_ideas
from goeswith.discovery.kinds import kind_of_items
from goeswith.discovery.rules import Rules
from goeswith.discovery.scope import Scope, on_sale
from goeswith.discovery.search import search, why_no_recipe, why_short
from goeswith.discovery.shortlist import Shortlist, resembles

__all__ = [
    "Ledger",
    "Rules",
    "Scope",
    "Shortlist",
    "find_ideas",
    "kind_of_items",
    "on_sale",
    "resembles",
    "search",
    "why_no_ideas",
    "why_no_recipe",
    "why_short",
]
