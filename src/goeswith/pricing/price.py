"""A bundle's terms, and what they come to for one way of filling its slots."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from math import ceil, isfinite
from typing import Any, Self

from goeswith.data import Catalogue, Slot
from goeswith.pricing.parts import Parts


@dataclass(frozen=True)
class Tier:
    """Taking more of a `pick`: the price of so many, or the percentage off them."""

    count: int
    price: float | None = None
    percent: float | None = None


@dataclass(frozen=True, kw_only=True)
class Terms:
    """One `base` price, with surcharges for dear options; or a `percent` off whatever is chosen."""

    base: float | None = None
    percent: float | None = None
    surcharges: Mapping[str, float] = field(default_factory=dict, hash=False)  # by product id
    tiers: tuple[Tier, ...] = ()  # beyond the slot's own `pick`

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        given = {one.name: saved[one.name] for one in fields(cls) if one.name in saved}
        given["tiers"] = tuple(Tier(**tier) for tier in saved.get("tiers", ()))
        return cls(**given)

    @property
    def terms(self) -> "Terms":
        return Terms(**{one.name: getattr(self, one.name) for one in fields(Terms)})


@dataclass(frozen=True, kw_only=True)
class Price(Terms):
    regular: float | None = None  # the current prices of the bundle's `items`, if each has one
    suggested: float  # what the shopper pays for those
    least_saving: float | None = None  # of any way to fill the slots
    cost: float | None = None  # where the cost of each of the `items` is known
    floor: float | None = None  # the lowest price that keeps the minimum margin
    under_floor: bool = False  # some way to fill the slots does not keep it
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

    def to_json(self) -> dict[str, Any]:
        derived = ("saving", "discount", "margin", "break_even")
        return asdict(self) | {name: getattr(self, name) for name in derived}


def priced(
    slots: Sequence[Slot[str]],
    items: Sequence[str],
    catalogue: Catalogue,
    terms: Terms,
    sets_sold: int = 0,
    min_margin: float = 0.2,
) -> Price | None:
    """The terms applied to `items`; None if they are a percentage off an unknown sum."""
    parts = Parts(slots, catalogue)
    scale, chosen, extra = parts.scale, parts.among(items), parts.spread(terms.surcharges)
    regular, cost = float(parts.prices[chosen].sum()), float(parts.costs[chosen].sum())
    if terms.base is not None:
        base, floor = parts.in_minor_units(terms.base), parts.floor(min_margin, extra)
        paid, least = base + extra[chosen].sum(), parts.least(parts.prices - extra) - base
        under_floor = base < floor
    elif regular > 0 and terms.percent is not None:
        paid = max(round(regular * (1 - terms.percent / 100)), 1)
        least = round(parts.least(parts.prices) * terms.percent / 100)
        floor = ceil(round(cost / (1 - min_margin), 6)) if isfinite(cost) else 0
        under_floor = not parts.keeps_margin(terms.percent, min_margin)
    else:
        return None
    return Price(
        **vars(terms.terms),
        regular=regular / scale if regular > 0 else None,
        suggested=round(float(paid) / scale, 2),
        least_saving=round(least / scale, 2) if regular > 0 and isfinite(least) else None,
        cost=round(cost) / scale if isfinite(cost) else None,
        floor=floor / scale if isfinite(cost) else None,
        under_floor=under_floor,
        sets_sold=sets_sold,
    )
