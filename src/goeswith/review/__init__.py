"""What the owner makes of the proposed bundles, and the list that results."""

from goeswith.review.appraiser import product
from goeswith.review.decisions import ConflictError, Decisions
from goeswith.review.editing import Edit, create, edit
from goeswith.review.entry import Entry, Product, Status, Trend
from goeswith.review.proposals import Proposals
from goeswith.review.renewal import renew
from goeswith.review.review import Review
from goeswith.review.run import Run

__all__ = [
    "ConflictError",
    "Decisions",
    "Edit",
    "Entry",
    "Product",
    "Proposals",
    "Review",
    "Run",
    "Status",
    "Trend",
    "create",
    "edit",
    "product",
    "renew",
]
