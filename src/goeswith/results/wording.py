"""An outcome in an owner's words, claiming no more than sales records can show."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from goeswith.policy.layouts import contents
from goeswith.results.estimate import DAYS_AFTER, FEWEST_DAYS, Timeline
from goeswith.results.outcome import BreakEven, Change, Outcome
from goeswith.web.money import money
from goeswith.web.pages import counted, day


def undated(outcome: Outcome, sets: int) -> Outcome:
    sold = f"It has sold {counted(sets, 'time')} as a bundle. " if sets else ""
    return replace(
        outcome,
        summary=f"{sold}These orders have no dates, so before and after can't be told apart.",
        advice="Give goeswith an order export that has the date of each order.",
    )


def not_yet_seen(outcome: Outcome, timeline: Timeline) -> Outcome:
    due = _day(timeline, FEWEST_DAYS)
    return replace(
        outcome,
        summary=f"Your orders end on {_day(timeline, timeline.stop - 1)}, before the launch.",
        advice=f"From {due}, give goeswith your newer orders, with the three months before the "
        "launch.",
    )


def not_comparable(outcome: Outcome, timeline: Timeline, currency: str) -> Outcome:
    assert outcome.after is not None
    sold = (
        f"The set was in {counted(outcome.after.orders, 'order')} in {_days(outcome.after.days)}."
    )
    if timeline.start > -FEWEST_DAYS:
        cause = f"Your orders start on {_day(timeline, timeline.start)}"
        advice = (
            f"Give goeswith orders that reach back to {_day(timeline, -DAYS_AFTER)}. It can take "
            "an older export and this one together."
        )
    else:
        cause = "The orders show little or nothing of its products just before the launch"
        advice = "Check that no months of orders are missing. If its products are new, go by sales."
    return replace(
        outcome,
        summary=f"{sold} {cause}, so there is no earlier pace to compare that with.",
        advice=advice,
        notes=tuple(_notes(outcome, currency)),
    )


def judged(outcome: Outcome, currency: str) -> Outcome:
    assert outcome.change is not None
    return replace(
        outcome,
        summary=_summary(outcome.change),
        advice=_advice(outcome, outcome.change),
        notes=tuple(_notes(outcome, currency)),
    )


def _summary(change: Change) -> str:
    least, most = change.interval
    if least >= 0 or most <= 0:
        low, high = sorted(map(abs, change.interval))
        span = f"{low:,} to {high:,} {'more' if least >= 0 else 'fewer'}"
    else:
        span = f"anything from {-least:,} fewer to {most:,} more"
    usual = f"about {change.expected:,.0f}" if change.expected >= 1 else "hardly any"
    return (
        f"The set was in {counted(change.orders, 'order')} in the first {_days(change.days)}. "
        f"Going by similar products, {usual} would have had it anyway. Allowing for chance, the "
        f"change is {span} orders."
    )


def _advice(outcome: Outcome, change: Change) -> str:
    even, entry = outcome.break_even, outcome.entry
    if entry.unavailable:
        missing = entry.product_of[item := entry.unavailable[0]].name
        return f"{missing} is marked “{entry.causes[item]}”. Bring it back, or end the bundle."
    if outcome.verdict == "too early":
        return "Leave it as it is, and look again with two more weeks of orders."
    if outcome.verdict == "sells more" and _is_seen(outcome):
        if outcome.after and 0 < outcome.after.orders_with_bundle < change.extra / 2:
            return "Look for another cause before you credit it: most of the rise is in loose sets."
        return _after_a_rise(even)
    if outcome.verdict == "sells less":
        return "Check that its products were in stock and in season. If they were, end the bundle."
    if not _is_seen(outcome):
        return "Check that the bundle is on sale and easy to find: no order shows it yet."
    if even and even.interval[1] < even.needed:
        return "Cut the discount or end the bundle: it goes to people who would have bought anyway."
    if change.days < DAYS_AFTER:
        return "Show it where more shoppers will see it, and look again in a month."
    if even:
        return "Try a smaller discount, or another bundle: nothing shows that this one pays."
    return "Keep it if shoppers find it handy, or try another bundle in its place."


def _after_a_rise(even: BreakEven | None) -> str:
    if even is None:
        return "Keep it on sale."
    if even.interval[0] >= even.needed:
        costs = "" if even.in_profit else ", before product costs"
        return f"Keep it on sale: the extra sets more than cover the discount{costs}."
    if even.extra_sets >= even.needed:
        return "Keep it on sale: the extra sets probably cover the discount."
    return "Try a smaller discount: it sells more, but probably too little to cover this one."


def _is_seen(outcome: Outcome) -> bool:
    """A deal may come off at the checkout, without a trace in the order's lines."""
    return outcome.launch.entry.shape != "fixed" or bool(
        outcome.after and outcome.after.sets_as_bundle
    )


def _notes(outcome: Outcome, currency: str) -> Iterator[str]:
    then, now, after = outcome.launch.entry, outcome.entry, outcome.after
    if after and after.sets and not after.sets_as_bundle and then.shape != "fixed":
        cost = outcome.discount_given
        guess = (
            f", and {money(cost, currency)} is the discount if each got the deal" if cost else ""
        )
        yield f"No order shows the deal's own line or price, so every set counts as loose{guess}."
    if not outcome.recorded:
        yield "No launch was recorded, so its first sale in these orders stands for one."
    if outcome.before and outcome.before.sets_as_bundle:
        yield "It sold as a bundle before its launch day. Is the day right?"
    terms = [entry.price and entry.price.terms for entry in (then, now)]
    if terms[0] != terms[1] or (
        then.shape == "fixed" and contents(then.slots) != contents(now.slots)
    ):
        yield (
            "Its products or price have changed since the launch, and these figures are for the "
            "first version. To judge the new one, record the day it went on sale."
        )


def _days(days: int) -> str:
    return counted(days // 7, "week") if days >= 14 and not days % 7 else counted(days, "day")


def _day(timeline: Timeline, days: int) -> str:
    return day((timeline.launch + timedelta(days)).isoformat())


def figures(outcome: Outcome, currency: str) -> Iterator[str]:
    """Its sales and discount, as lines of text."""
    for label, period in (("before", outcome.before), ("since", outcome.after)):
        if period:
            revenue = "" if period.revenue is None else f", for {money(period.revenue, currency)}"
            yield (
                f"{_days(period.days)} {label}: {counted(period.sets_as_bundle, 'set')} as a "
                f"bundle and {period.sets_loose:,} loose{revenue}."
            )
    if outcome.discount_given:
        yield f"Discount given: {money(outcome.discount_given, currency)}."
    if outcome.break_even:
        yield break_even(outcome.break_even, currency)


def break_even(even: BreakEven, currency: str) -> str:
    least, most = (max(sets, 0) for sets in even.interval)
    extra = max(round(even.extra_sets), 0)
    sold = f"About {extra:,} {'was' if extra == 1 else 'were'}" if extra else "Probably none was"
    span = "" if least == most else f" ({least:,} to {most:,})"
    return (
        f"Earning back {money(even.discount, currency)} of discount takes "
        f"{counted(even.needed, 'extra set')}{'' if even.in_profit else ', before product costs'}. "
        f"{sold} extra{span}."
    )
