"""What the list values in a bundle."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A set's worth is its recent customers beyond chance that no earlier pick covers, times these.

    `benchmarks/list_ablation.py` measures what each one brings.
    """

    # For each product beyond a pair: a set beats its subset when it keeps 56% of its orders.
    size_gain: float = 1.8
    # The best of many rare sets is overrated, so one with this many customers counts for half.
    shrinkage: float = 25
    # The power of its weakest product's trend, which is taken to go on.
    trend_power: float = 2
    # Owners can see collections for themselves.
    collection: float = 0.55
    # When its titles show no common use or range, unless shoppers keep it whole.
    incoherent: float = 0.3
    # When it was on the previous list, and when the rules feature one of its products.
    incumbent: float = 2
    featured: float = 5


DEFAULTS = Settings()
