"""What became of one launched bundle."""

from dataclasses import asdict, dataclass
from datetime import date
from math import ceil
from typing import Any

from goeswith.policy import Entry, Launch
from goeswith.results.estimate import Verdict


@dataclass(frozen=True, kw_only=True)
class Period:
    """The set's sales in some days. None means that the orders can't say."""

    start: date
    days: int
    orders: int  # that held the set
    orders_with_bundle: int
    sets_as_bundle: int
    sets_loose: int
    revenue: float | None  # from the set's products, in those orders

    @property
    def orders_loose(self) -> int:
        return self.orders - self.orders_with_bundle

    @property
    def sets(self) -> int:
        return self.sets_as_bundle + self.sets_loose


@dataclass(frozen=True, kw_only=True)
class Week(Period):
    expected: float | None = None  # the orders, had nothing changed


@dataclass(frozen=True, kw_only=True)
class Change:
    """The orders that held the set, against those that would have anyway."""

    days: int  # the first ones from the launch
    orders: int
    expected: float
    extra: float
    interval: tuple[int, int]  # of `extra`, at 90%
    compared_with: tuple[str, ...]  # product ids


@dataclass(frozen=True, kw_only=True)
class BreakEven:
    """The extra sets that would earn back the discount given in the days of the `Change`."""

    discount: float
    earned_per_set: float
    in_profit: bool  # else in revenue, as costs are not known: the least that is needed
    extra_sets: float
    interval: tuple[int, int]  # of `extra_sets`

    @property
    def needed(self) -> int:
        return ceil(round(self.discount / self.earned_per_set, 6))

    @property
    def progress(self) -> float:
        return max(self.extra_sets, 0) / self.needed


@dataclass(frozen=True, kw_only=True)
class Outcome:
    entry: Entry  # as it is now
    launch: Launch
    recorded: bool = True  # or else its day is that of the first sale
    verdict: Verdict = "too early"
    summary: str = ""
    advice: str = ""  # what to do next
    notes: tuple[str, ...] = ()  # on what may mislead
    before: Period | None = None  # as many days as `after` has, where the orders reach that far
    after: Period | None = None
    change: Change | None = None
    discount_given: float | None = None
    break_even: BreakEven | None = None
    weeks: tuple[Week, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """The shape that the command and the API share."""

        def period(one: Period | None) -> dict[str, Any] | None:
            return vars(one) | {"start": one.start.isoformat()} if one else None

        even = self.break_even
        return {
            "id": self.entry.id,
            "name": self.entry.name,
            "launched": self.launch.day.isoformat(),
            "verdict": self.verdict,
            "summary": self.summary,
            "advice": self.advice,
            "notes": self.notes,
            "before": period(self.before),
            "after": period(self.after),
            "change": self.change and asdict(self.change),
            "discount_given": self.discount_given,
            "break_even": even
            and asdict(even) | {"needed": even.needed, "progress": round(even.progress, 2)},
            "weeks": [*map(period, self.weeks)],
        }
