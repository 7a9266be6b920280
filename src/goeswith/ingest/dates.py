"""Dates and times, however they are spelled, as seconds on the shop's own clock."""

import numpy as np
import polars as pl

from goeswith.data import Indices, InputError
from goeswith.ingest.column import CELL, Column
from goeswith.ingest.options import DateOrder
from goeswith.ingest.words import WORDS, folded

NO_TIME = np.iinfo(np.int64).max
DAY = 86_400

_EITHER = {"dates": ["day-first", "month-first"]}
_LATEST = 7_258_118_400  # 2200
_SERIAL_OF_1970 = 25_569
_CLOCK = r"(?i)(?:^|\D)(\d{1,2})[:h時时](\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.? ?m\b)?"
_CLOCK_AND_ZONE = r"t?\d{1,2}[:h時时]\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s*[+-]\d\d:?\d*)?"
_NUMBER = r"^[0-9]+(?:[.,][0-9]+)?(?:[eE]\+?[0-9]+)?$"


class AmbiguousDatesError(InputError):
    """Every date could be read with the day or the month first."""


def parse_times(dates: Column, order: DateOrder | None, clocks: Column | None = None) -> Indices:
    """Seconds since 1970 for each row, or NO_TIME. Time zones are not applied."""
    if dates.empty:
        return np.broadcast_to(np.int64(NO_TIME), len(dates))
    texts = dates.values
    usual = texts.str.slice(0, 19).str.to_datetime("%F %T", strict=False, cache=False).dt.epoch("s")
    seconds = usual.set((usual < 0) | texts.str.contains("(?i)[ap]\\.? ?m"), None)
    rest = (seconds.is_null() & texts.is_not_null()).arg_true()
    if len(rest):
        seconds = seconds.scatter(rest, _other_spellings(texts.gather(rest), order))
    each = seconds.set(seconds.abs() > _LATEST, None).fill_null(NO_TIME).to_numpy()
    times = each[dates.codes]
    if clocks and not clocks.empty:
        since_midnight = _time_of_day(clocks.values).to_numpy()[clocks.codes]
        times += np.where((times != NO_TIME) & (times % DAY == 0), since_midnight, 0)
    return times


def _other_spellings(texts: pl.Series, order: DateOrder | None) -> pl.Series:
    numeric = texts.str.contains(_NUMBER)
    seconds = pl.repeat(None, len(texts), dtype=pl.Int64, eager=True)
    if numeric.any():
        seconds = seconds.scatter(numeric.arg_true(), _counted(texts.filter(numeric)))
    if not numeric.all():
        written = texts.filter(~numeric)
        days = Column.of(written.str.to_lowercase().str.replace(_CLOCK_AND_ZONE, " "))
        midnights = _written(days.values, order).gather(days.codes)
        seconds = seconds.scatter((~numeric).arg_true(), midnights + _time_of_day(written))
    return seconds


def _counted(texts: pl.Series) -> pl.Series:
    """20250314, a spreadsheet's count of days, or Unix time in seconds or finer."""
    if texts.str.contains(r"^(?:19|20)\d\d[01]\d[0-3]\d(?:\d{6}|\.0)?$").all():
        padded = texts.str.strip_suffix(".0").str.pad_end(14, "0")
        return padded.str.to_datetime("%Y%m%d%H%M%S", strict=False).dt.epoch("s")
    numbers = texts.str.replace(",", ".").cast(pl.Float64).clip(0, 1e19)
    largest = numbers.to_numpy().max()
    if largest < 100_000:
        return ((numbers - _SERIAL_OF_1970) * DAY).round().cast(pl.Int64)
    per_second = next(10**power for power in (0, 3, 6, 9) if largest <= 10 ** (power + 11))
    return (numbers // per_second).cast(pl.Int64)


def _written(days: pl.Series, order: DateOrder | None) -> pl.Series:
    text = folded(CELL)
    # March comes last, as "mar" is also a Tuesday.
    names = sorted(enumerate(WORDS["months"], 1), key=lambda month: month[0] == 3)
    month = pl.coalesce(
        pl.when(text.str.contains(f"(?:^|[0-9 ])(?:{name})")).then(number) for number, name in names
    )
    digits = text.str.extract_all("[0-9]+")
    numbers = {
        name: digits.list.get(n, null_on_oob=True).cast(pl.Int32, strict=False)
        for n, name in enumerate("abc")
    }
    fields = days.to_frame("cell").with_columns(month=month, **numbers)
    a, b, c, month = pl.col("a"), pl.col("b"), pl.col("c"), pl.col("month")
    day_first = (
        order or _order(fields.filter(month.is_null(), a <= 31, b <= 31, c >= 0))
    ) == "day-first"
    date = (
        pl.when(month.is_not_null() & (a > 31))
        .then(_midnight(a, month, b))
        .when(month.is_not_null())
        .then(_midnight(b, month, a))
        .when(a > 31)
        .then(_midnight(a, b, c))
        .otherwise(_midnight(c, b, a) if day_first else _midnight(c, a, b))
    )
    return fields.select(date).to_series()


def _order(fields: pl.DataFrame) -> DateOrder:
    """Settle 03/04/2025 from the whole column."""
    first, second = fields["a"], fields["b"]
    day_first, month_first = (first > 12).any(), (second > 12).any()
    if day_first and month_first:
        raise InputError(
            "Some dates have the day first and others the month: export them again in one form, "
            "or say which is meant.",
            options=_EITHER,
        )
    # Nobody writes month.day.year.
    unsure = (
        fields["cell"].filter(first != second).str.extract(r"(\d+[/\- ]\d+[/\- ]\d+)").drop_nulls()
    )
    if len(unsure) and not day_first and not month_first:
        raise AmbiguousDatesError(
            f"The date {unsure.min()!s} is ambiguous, and no other shows whether the day or the "
            "month comes first.",
            options=_EITHER,
        )
    return "month-first" if month_first else "day-first"


def _midnight(year: pl.Expr, month: pl.Expr, day: pl.Expr) -> pl.Expr:
    full = pl.when(year < 70).then(year + 2000).when(year < 100).then(year + 1900).otherwise(year)
    return pl.format("{}-{}-{}", full, month, day).str.to_date("%F", strict=False).dt.epoch("s")


def _time_of_day(texts: pl.Series) -> pl.Series:
    fields = texts.str.extract_groups(_CLOCK).struct.unnest()
    hour, minute, second = (pl.col(n).cast(pl.Int64, strict=False).fill_null(0) for n in "123")
    half = pl.col("4").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    return fields.select((hour * 3600 + minute * 60 + second) % DAY).to_series()
