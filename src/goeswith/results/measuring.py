"""Each launched bundle's sales before and after, from a result's orders."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from goeswith.bundler import Bundler
from goeswith.data import Indices, Shop
from goeswith.data.offers import Offer
from goeswith.policy import Launch, launches_in
from goeswith.results import wording
from goeswith.results.estimate import Estimate, Timeline, estimate
from goeswith.results.offers import offers_in
from goeswith.results.outcome import BreakEven, Change, Outcome
from goeswith.results.sales import SetSales
from goeswith.signals import OrderSignals


def outcomes(model: Bundler) -> list[Outcome]:
    """The latest launch first. Where none is recorded, a bundle's first sale stands for it."""
    decisions = model.policy.decisions
    if not decisions.bundles:
        return []
    from goeswith.ingest import read

    # A bundle may have been approved after these orders were read.
    shop = read(earlier=model.shop, offers=offers_in(model.shop, decisions))
    recorded = launches_in(decisions)
    launches = {
        id_: Launch(day, model.listing[id_])
        for id_, day in _first_sales(shop).items()
        if id_ in decisions.bundles
    } | recorded
    signals = model.signals.orders if shop is model.shop else OrderSignals(shop.orders)
    offers, ids = offers_in(shop, decisions), shop.catalogue.ids
    options = {item for launch in launches.values() for item in launch.entry.options}
    promoted = ids.numbers(item for item in options if item in ids)
    return [
        _outcome(
            Outcome(entry=model.listing[id_], launch=launch, recorded=id_ in recorded),
            shop,
            signals,
            [offer for offer in offers if offer.bundle == id_],
            promoted,
        )
        for id_, launch in sorted(launches.items(), key=lambda pair: pair[1].day, reverse=True)
    ]


def _first_sales(shop: Shop) -> dict[str, date]:
    if (times := shop.orders.times) is None:
        return {}
    firsts = {sale.bundle: sale.order for sale in sorted(shop.bundle_sales, reverse=True)}
    return {id_: times[order].item().date() for id_, order in firsts.items()}


def _outcome(
    outcome: Outcome, shop: Shop, signals: OrderSignals, offers: Sequence[Offer], promoted: Indices
) -> Outcome:
    launch, ids = outcome.launch, shop.catalogue.ids
    if shop.orders.times is None or not len(shop.orders):
        return wording.undated(
            outcome, round(sum(s.sets for s in shop.bundle_sales if s.bundle == outcome.entry.id))
        )
    timeline = Timeline(signals, launch.day)
    slots = [
        slot.converted(lambda items: ids.numbers(i for i in items if i in ids).tolist())
        for slot in offers[0].slots
    ]
    sales = SetSales(shop, slots, offers, timeline)
    outcome = replace(outcome, weeks=tuple(sales.weeks()))
    if timeline.stop <= 0:
        return wording.not_yet_seen(outcome, timeline)
    outcome = replace(
        outcome,
        after=sales.period(max(timeline.start, 0), timeline.stop),
        before=sales.period(max(timeline.start, -timeline.stop), 0) if timeline.start < 0 else None,
        discount_given=sales.discount(launch.entry, timeline.stop),
    )
    chosen = launch.entry.evidence.chosen_at
    chosen_day = date.fromisoformat(chosen[:10]) if chosen else launch.day
    found = estimate(timeline, slots, sales.holding, chosen_day, promoted)
    if found is None:
        return wording.not_comparable(outcome, timeline, shop.catalogue.currency)
    change = Change(
        days=found.days,
        orders=found.orders,
        expected=round(found.expected, 1),
        extra=round(found.extra, 1),
        interval=found.extra_interval,
        compared_with=ids.texts(found.comparables),
    )
    outcome = replace(
        outcome,
        verdict=found.verdict,
        change=change,
        break_even=_break_even(outcome, sales, found),
        weeks=tuple(sales.weeks(found)),
    )
    return wording.judged(outcome, shop.catalogue.currency)


def _break_even(outcome: Outcome, sales: SetSales, found: Estimate) -> BreakEven | None:
    then, now = outcome.launch.entry, outcome.entry
    price, discount = then.price, sales.discount(then, found.days)
    if not (price and price.regular and discount):
        return None
    # Costs may have been given only since.
    cost = (
        now.price.cost
        if price.cost is None and now.price and now.items == then.items
        else price.cost
    )
    if price.regular <= (cost or 0):
        return None
    # Only a set that got the discount can be its doing.
    period = sales.period(0, found.days)
    discounted = period.sets_as_bundle or period.sets
    extra, least, most = (
        min(orders * sales.sets_in_an_extra_order, discounted)
        for orders in (found.extra, *found.extra_interval)
    )
    return BreakEven(
        discount=discount,
        # At the regular price, as the discount on the extra sets is in the sum to be earned back.
        earned_per_set=round(price.regular - (cost or 0), 2),
        in_profit=cost is not None,
        extra_sets=round(extra, 1),
        interval=(round(least), round(most)),
    )
