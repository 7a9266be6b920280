"""The owner's side of a result folder: reading its list, and changing what is decided."""

from goeswith.review.editing import Edit, create, edit
from goeswith.review.launches import launch, undo_launch
from goeswith.review.product_types import correct_types
from goeswith.review.review import Review
from goeswith.review.settings import restock, set_rules

__all__ = [
    "Edit",
    "Review",
    "correct_types",
    "create",
    "edit",
    "launch",
    "restock",
    "set_rules",
    "undo_launch",
]
