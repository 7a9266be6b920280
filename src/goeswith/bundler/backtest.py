"""How a list would have fared: made from the earlier orders alone, and judged on the later ones."""

from collections.abc import Callable
from typing import TypedDict

from goeswith import discovery
from goeswith.data import Indices
from goeswith.signals import ProductTypes

EARLIER_SHARE = 0.8


class Backtest(TypedDict):
    bundles: int
    held: int
    reach: float  # the share of the later orders, of 2 to 50 products, that fill one


def backtest(
    scope: discovery.Scope, types: ProductTypes, coherence: Callable[[Indices], float], top: int
) -> Backtest | None:
    from goeswith.evaluation.bundle_list import judge_list

    if scope.orders.orders.times is None:
        return None
    earlier, later = scope.orders.orders.split(EARLIER_SHARE)
    then = scope.over(earlier)
    sets = discovery.search(then, types, coherence, discovery.Shortlist((), ()), top)
    if not sets:
        return None
    scores = judge_list(sets, later)
    held = round(scores.hold * len(sets))
    return Backtest(bundles=len(sets), held=held, reach=round(scores.reach, 3))
