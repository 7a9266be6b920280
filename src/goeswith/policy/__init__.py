"""What may be shown, to whom and at what price. Every page, call, command and file asks here."""

from goeswith.policy.decisions import ConflictError, Decision, Decisions, agreed
from goeswith.policy.entry import Entry, Product, Status, Trend
from goeswith.policy.launches import Launch, launches_in, sku_of, skus_of
from goeswith.policy.log import DecisionLog
from goeswith.policy.policy import Policy
from goeswith.policy.proposals import Proposals

__all__ = [
    "ConflictError",
    "Decision",
    "DecisionLog",
    "Decisions",
    "Entry",
    "Launch",
    "Policy",
    "Product",
    "Proposals",
    "Status",
    "Trend",
    "agreed",
    "launches_in",
    "sku_of",
    "skus_of",
]
