"""Whether `goeswith results` stays quiet when nothing happened, and sees sales that were planted.

python -m benchmarks.launches ORDERS [--validation] [--days 56]

On each launch day, the bundles that `discover` finds in the earlier orders are all "launched".
Launch days run from two weeks before the last 20% of orders. With --validation they are in the
first 80%, as are the days that judge them: that is where the settings were chosen.
"""

import argparse
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse, stats

import goeswith
from goeswith.cli.terminal import print_table
from goeswith.data import Indices, Orders, Slot, filling, incidence
from goeswith.results.estimate import LEVEL, Estimate, Timeline, estimate
from goeswith.signals import OrderSignals

TOP, LAUNCH_DAYS = 30, 10
PACE_DAYS, TIMES_THE_PACE = 56, 4
HEADERS = ["Method", "Launches", "Said to sell more", "or less", "Interval holds", "Planted seen"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("orders")
    parser.add_argument("--validation", action="store_true")
    parser.add_argument("--days", type=int, default=56, help="of orders after each launch")
    options = parser.parse_args()
    shop, rng = goeswith.read(options.orders), np.random.default_rng(0)
    assert shop.orders.times is not None
    dates, ids = shop.orders.times.astype("datetime64[D]"), shop.catalogue.ids
    cut = dates[int(0.8 * len(dates))]
    first, last = cut - 14, dates[-1] - 28
    if options.validation:
        first, last = max(dates[0] + 70, dates[len(dates) // 8]), cut - options.days

    ours, plain, unjudged = [], [], 0
    for day in first + np.linspace(0, (last - first).astype(int), LAUNCH_DAYS).astype(int):
        earlier = shop.orders.take(np.flatnonzero(dates < day))
        bundles = goeswith.Bundler().fit(replace(shop, orders=earlier)).discover(TOP)
        promoted = ids.numbers({item for bundle in bundles for item in bundle.options})
        orders = shop.orders.take(np.flatnonzero(dates < day + options.days))
        real = Timeline(OrderSignals(orders), day.item())
        for bundle in bundles:
            slots = [slot.converted(lambda of: ids.numbers(of).tolist()) for slot in bundle.slots]
            timelines = real, _planted(real, slots, rng)
            placebo, planted = (_estimate(timeline, slots, promoted) for timeline in timelines)
            if placebo is None or planted is None:
                unjudged += 1
                continue
            least, most = placebo.extra_interval
            ours.append((placebo.verdict, least <= 0 <= most, planted.verdict))
            verdict, with_planted = (_before_and_after(timeline, slots) for timeline in timelines)
            plain.append((verdict, not verdict, with_planted))
    print_table(HEADERS, [_row("goeswith", ours), _row("share of orders, before and after", plain)])
    print(f"Launch days from {first} to {last}. Too new to be judged: {unjudged}.")


def _estimate(timeline: Timeline, slots: Sequence[Slot[int]], promoted: Indices) -> Estimate | None:
    return estimate(timeline, slots, timeline.signals.holding(slots), timeline.launch, promoted)


def _planted(timeline: Timeline, slots: Sequence[Slot[int]], rng: np.random.Generator) -> Timeline:
    """With new orders of the set alone, which would bring its earlier pace to four times that."""
    orders, days = timeline.signals.orders, timeline.days
    held = days[timeline.signals.holding(slots)]
    pace = np.count_nonzero((held < 0) & (held >= -PACE_DAYS)) / PACE_DAYS
    count = rng.poisson((TIMES_THE_PACE - 1) * pace * timeline.stop)
    assert orders.times is not None
    times = np.r_[orders.times, rng.choice(orders.times[days >= 0], count)]
    added = incidence([filling(slots)] * count, orders.baskets.shape[1])
    every = Orders(
        baskets=sparse.csr_array(sparse.vstack([orders.baskets, added])),
        customers=np.full(len(times), -1),
        times=times,
    )
    return Timeline(OrderSignals(every.take(times.argsort(kind="stable"))), timeline.launch)


def _before_and_after(timeline: Timeline, slots: Sequence[Slot[int]]) -> str:
    """The usual test: whether the set's share of orders differs from that of the weeks before."""
    days = timeline.days[timeline.days >= -PACE_DAYS]
    held = timeline.days[timeline.signals.holding(slots)]
    after, both = np.count_nonzero(held >= 0), np.count_nonzero(held >= -PACE_DAYS)
    low, high = stats.binom.interval(LEVEL, both, np.mean(days >= 0))
    return "sells more" if after > high else "sells less" if after < low else ""


def _row(name: str, launches: Sequence[tuple[str, bool, str]]) -> list[str]:
    placebo, holds, planted = map(np.array, zip(*launches, strict=True))
    shares = placebo == "sells more", placebo == "sells less", holds, planted == "sells more"
    return [name, str(len(launches)), *(f"{share.mean():.1%}" for share in shares)]


if __name__ == "__main__":
    main()
