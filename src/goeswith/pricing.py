"""What to charge for a bundle, and what its discount has to earn back."""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np

from goeswith.data import Catalogue, Indices

# Up to each price: the step between tidy prices, and how far under a step they end, in cents.
_ENDINGS = ((300, 10, 1), (2_000, 50, 1), (20_000, 100, 1), (200_000, 500, 100))
_DEAREST_ENDING = (5_000, 100)


@dataclass(frozen=True, kw_only=True)
class Price:
    regular: float | None = None  # the products' current prices added up, if each has one
    suggested: float
    cost: float | None = None  # where every product's cost is known
    floor: float | None = None  # the lowest price that keeps the minimum margin
    sets_sold: int | None = None  # sets that sold anyway, and would now get the discount

    @property
    def saving(self) -> float | None:
        return None if self.regular is None else round(self.regular - self.suggested, 2)

    @property
    def discount(self) -> float | None:
        return self.saving / self.regular if self.regular and self.saving is not None else None

    @property
    def margin(self) -> float | None:
        return None if self.cost is None else 1 - self.cost / self.suggested

    @property
    def break_even(self) -> int | None:
        """Extra bundle sales that pay for the discount on `sets_sold`; None if none ever could.

        It is in profit where costs are known. Otherwise it is in revenue, and so the least needed.
        """
        earned = self.suggested - (self.cost or 0)
        if self.sets_sold is None or self.saving is None or earned <= 0:
            return None
        return ceil(round(self.sets_sold * max(self.saving, 0) / earned, 6))


def price(
    items: Indices,
    catalogue: Catalogue,
    sets_sold: int = 0,
    discount: float = 0.1,
    min_margin: float = 0.2,
) -> Price | None:
    """Price a set of products, or return None if one of them has no known price."""
    total, cost = float(catalogue.prices[items].sum()), float(catalogue.costs[items].sum())
    if not 0.005 < total < np.inf:
        return None
    regular = round(total * 100)
    lowest = ceil(round(cost * 100 / (1 - min_margin), 6)) if np.isfinite(cost) else None
    suggested = _tidy(regular * (1 - discount), lowest or 1, regular) if discount else regular
    return Price(
        regular=regular / 100,
        suggested=suggested / 100,
        cost=None if lowest is None else round(cost, 2),
        floor=None if lowest is None else lowest / 100,
        sets_sold=sets_sold,
    )


def _tidy(wanted: float, lowest: int, regular: int) -> int:
    """The tidy price nearest to the wanted one that keeps the margin and still saves something."""
    wanted = max(wanted, lowest)
    step, under = next(((s, u) for top, s, u in _ENDINGS if wanted <= top), _DEAREST_ENDING)
    below = floor((wanted + under) / step) * step - under
    options = [cents for cents in (below, below + step) if lowest <= cents < regular]
    return min(options, key=lambda cents: abs(cents - wanted), default=regular)
