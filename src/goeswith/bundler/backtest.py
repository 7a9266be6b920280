"""How a list would have fared: made from the earlier orders alone, and judged on the later ones."""

from typing import TypedDict

from goeswith import discovery
from goeswith.bundler.tasks import Tasks

EARLIER_SHARE = 0.8


class Backtest(TypedDict):
    bundles: int
    held: int
    reach: float  # the share of the later orders, of 2 to 50 products, that fill one


def backtest(tasks: Tasks, scope: discovery.Scope, top: int) -> Backtest | None:
    from goeswith.evaluation.bundle_list import judge_list

    if scope.orders.orders.times is None:
        return None
    earlier, later = scope.orders.orders.split(EARLIER_SHARE)
    then = scope.over(earlier)
    types, coherence = tasks.signals.types, tasks.explainer.coherence
    sets = discovery.search(then, types, coherence, discovery.Shortlist((), ()), top)
    if not sets:
        return None
    scores = judge_list(sets, later)
    held = round(scores.hold * len(sets))
    return Backtest(bundles=len(sets), held=held, reach=round(scores.reach, 3))
