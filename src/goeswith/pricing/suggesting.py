"""Terms at which no way to fill a bundle breaks the margin floor or costs more than its parts."""

from collections.abc import Sequence
from math import floor

import numpy as np

from goeswith.data import Catalogue, Mask, Slot, shape_of
from goeswith.pricing.parts import Parts
from goeswith.pricing.price import Terms, Tier

# A tidy price may be this share of the regular price away from the wanted one.
TIDYING = 0.02
# An option has a surcharge if it would add this share of the regular price to the discount.
DEAR = 0.05
# With more of the options surcharged than this, a percentage is simpler.
MOST_SURCHARGED = 0.4
# Twice as many of a `pick` get this many times its discount.
TIER_DISCOUNT = 1.5

# Up to each price: the step between tidy prices, and how far under a step they end, in minor units.
_ENDINGS = ((300, 10, 1), (2_000, 50, 1), (20_000, 100, 1), (200_000, 500, 100))
_DEAREST_ENDING = (5_000, 100)


def suggest(
    slots: Sequence[Slot[str]],
    items: Sequence[str],
    catalogue: Catalogue,
    discount: float = 0.1,
    min_margin: float = 0.2,
) -> Terms | None:
    """The discount is taken on `items`, the usual choice. None if one of them has no price."""
    parts = Parts(slots, catalogue)
    chosen = parts.among(items)
    if not 0 < (total := parts.prices[chosen].sum()) < np.inf:
        return None
    regular = int(total)
    if shape_of(slots) == "fixed":
        base = _tidy(regular, discount, parts.floor(min_margin), regular) if discount else None
        return Terms(base=(base or regular) / parts.scale)
    return _one_price(parts, chosen, discount, min_margin) or _percentage(
        parts, discount, min_margin
    )


def _one_price(parts: Parts, chosen: Mask, discount: float, min_margin: float) -> Terms | None:
    if np.isnan(parts.prices).any():
        return None
    regular, usual = int(parts.prices[chosen].sum()), np.zeros(len(parts.slots))
    np.maximum.at(usual, parts.slot_of[chosen], parts.prices[chosen])
    dearer, step = parts.prices - usual[parts.slot_of], _ending(regular)[0]
    extra = np.where(dearer >= step, dearer // step * step, dearer) * (dearer > DEAR * regular)
    lowest, cheapest = parts.floor(min_margin, extra), int(parts.least(parts.prices - extra))
    base = _tidy(regular, discount, lowest, cheapest)
    if not base or np.mean(extra > 0) > MOST_SURCHARGED:
        return None
    tiers = []
    if count := _next_tier(parts):
        twice = _tidy(2 * regular, discount * TIER_DISCOUNT, 2 * lowest, 2 * base)
        tiers = [Tier(count, price=twice / parts.scale)] if twice else []
    surcharges = zip(parts.ids, (extra / parts.scale).tolist(), strict=True)
    return Terms(
        base=base / parts.scale,
        surcharges={id_: amount for id_, amount in surcharges if amount > 0},
        tiers=tuple(tiers),
    )


def _percentage(parts: Parts, discount: float, min_margin: float) -> Terms:
    def affordable(share: float) -> float:
        wanted = round(min(share, 0.9) * 100, 2)
        tries = [wanted, *range(int(wanted), 0, -1)]
        return next((percent for percent in tries if parts.keeps_margin(percent, min_margin)), 0)

    percent, more = affordable(discount), affordable(round(discount * TIER_DISCOUNT, 2))
    count = _next_tier(parts) if more > percent else None
    return Terms(percent=percent, tiers=(Tier(count, percent=more),) if count else ())


def _next_tier(parts: Parts) -> int | None:
    first, *others = parts.slots
    return None if others or len(first.items) < 2 * first.pick else 2 * first.pick


def _tidy(regular: int, discount: float, lowest: int, under: int) -> int | None:
    """The tidiest price near the discounted one, from `lowest` to just below `under`."""
    wanted = max(regular * (1 - discount), lowest, 1)
    options = []
    for step, short in (_ending(wanted), _ENDINGS[0][1:], (1, 0)):
        below = floor((wanted + short) / step) * step - short
        options += sorted((below, below + step), key=lambda cents: abs(cents - wanted))
    near = (cents for cents in options if abs(cents - wanted) <= max(TIDYING * regular, 0.999))
    return next((cents for cents in near if max(lowest, 1) <= cents < under), None)


def _ending(cents: float) -> tuple[int, int]:
    return next(((step, short) for top, step, short in _ENDINGS if cents <= top), _DEAREST_ENDING)
