"""What the list values in a bundle."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A bundle's worth is the recent orders beyond chance that it newly covers, times these.

    `benchmarks/list_ablation.py` measures what each one brings.
    """

    # For each product beyond two: a set beats its subset when it keeps 63% of its orders.
    size_gain: float = 1.6
    pick_gain: float = 1.5
    # A fixed set is simpler to sell, so a deal must reach more.
    deal: float = 0.9
    # For each slot, to the power of the chance that two of its sales are of different types.
    mixed_slot: float = 0.5
    # The best of many rare bundles is overrated, so one with this many customers counts for half.
    shrinkage: float = 50
    # The power of its weakest slot's trend, which is taken to go on.
    trend_power: float = 2
    # Owners can see for themselves what is of one sort. So a fixed collection counts for less,
    # and so does a pick, for each one that is chosen before it.
    collection: float = 0.55
    another_pick: float = 0.97
    # When its titles show no common use or range, unless shoppers keep it whole.
    incoherent: float = 0.3
    # When it was on the previous list, and when the rules feature one of its products.
    incumbent: float = 2
    featured: float = 5


DEFAULTS = Settings()
