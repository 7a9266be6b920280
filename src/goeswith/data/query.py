"""What a method is asked."""

from dataclasses import dataclass, field

import numpy as np

from goeswith.data.arrays import Indices


@dataclass(frozen=True, eq=False, kw_only=True)
class Query:
    """Any part may be missing. Products and customers are the shop's dense numbers."""

    items: Indices = field(default_factory=lambda: np.empty(0, np.int32))  # distinct
    customer: int | None = None
    intent: str | None = None
