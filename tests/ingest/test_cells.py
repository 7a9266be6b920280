"""Dates and numbers."""

import polars as pl
import pytest

from goeswith.data import InputError
from goeswith.ingest import AmbiguousDatesError, read
from goeswith.ingest.column import Column
from goeswith.ingest.numbers import parse_numbers


def dated(*times, **options):
    rows = {"order": range(len(times)), "item": "A", "time": times}
    return read(pl.DataFrame(rows), **options)


def times_of(*times, **options):
    return dated(*times, **options).orders.times.astype(str).tolist()


@pytest.mark.parametrize(
    "text",
    [
        *("2025-03-14 15:09:00 +0100", "2025-03-14T15:09:00.123-05:00", "2025/3/14 15:09"),
        *("14/03/2025 15:09", "3/14/25 3:09 PM", "14.03.2025 15:09 Uhr", "14-Mar-25 15:09"),
        *("March 14, 2025 at 3:09pm", "14. März 2025, 15:09", "ven. 14 mars 2025 15h09"),
        *("Fri, 14 Mar 2025 15:09:00 GMT", "2025-03-14 03:09:00 PM", "20250314150900"),
        *("14 de marzo de 2025 3:09 p. m.", "2025年3月14日 15時09分"),
        *("1741964940", "1741964940250", "1741964940250000", "45730.63125"),
    ],
)
def test_spellings_of_one_moment(text):
    assert times_of(text) == ["2025-03-14T15:09:00"]


def test_a_weekday_is_not_taken_for_a_month():
    assert times_of("3 Kasım 2025 Pazartesi", "3 października 2025") == [
        "2025-10-03T00:00:00",
        "2025-11-03T00:00:00",
    ]


def test_one_date_settles_the_whole_column():
    assert times_of("03/04/2025", "13/04/2025")[0].startswith("2025-04-03")
    assert times_of("03/04/2025", "04/13/2025")[0].startswith("2025-03-04")
    assert times_of("03.04.2025")[0].startswith("2025-04-03")


def test_ambiguous_dates_stop_the_read_until_the_owner_says():
    with pytest.raises(AmbiguousDatesError, match=r"03/04/2025 is ambiguous") as error:
        dated("03/04/2025", "04/03/2025")
    assert error.value.options == {"dates": ["day-first", "month-first"]}
    assert dated("03/04/2025", "04/03/2025", dates="day-first").orders.ids == ["1", "0"]
    assert dated("03/04/2025", "04/03/2025", dates="month-first").orders.ids == ["0", "1"]


def test_a_footer_has_no_say_in_the_order_of_dates(shop_of):
    shop = shop_of("date,order,item\n2025-03-04,1,A\nPrinted 05/03/2025\n")
    assert shop.orders.times.astype(str).tolist() == ["2025-03-04T00:00:00"]


def test_dates_in_both_orders_are_refused():
    with pytest.raises(InputError, match="Some dates have the day first"):
        dated("13/04/2025", "04/13/2025")


def test_an_order_without_a_date_is_kept_and_mentioned():
    shop = dated("2025-03-01", "2025-02-30", "2025-03-09")
    assert shop.orders.times.astype("datetime64[D]").astype(str)[1] == "2025-03-01"
    assert any("without a date: 1" in note for note in shop.reading.notes)


def numbers(*cells, mark=None, notes=None):
    column = Column.of(pl.Series(cells))
    return parse_numbers({"price": column}, mark, [] if notes is None else notes)["price"].tolist()


@pytest.mark.parametrize(
    "text",
    ["-1234.5", "-$1,234.50", "$-1234.5", "(1,234.50)", "1.234,50-", "−1 234,5 €", "-1'234.50"],
)
def test_spellings_of_one_number(text):
    assert numbers(text) == [-1234.5]


def test_the_column_shows_the_decimal_mark():
    assert numbers("1.250", "3,50", "12,-") == [1250, 3.5, 12]
    assert numbers("1,250", "3.50", "1.2e1") == [1250, 3.5, 12]
    assert numbers("1,250", "0,350") == [1.25, 0.35]


def test_a_guess_at_the_decimal_mark_is_mentioned_and_can_be_overruled():
    notes = []
    assert numbers("1,250", notes=notes) == [1250]
    assert "decimal mark" in notes[0]
    assert numbers("1,250", mark="comma") == [1.25]


@pytest.mark.parametrize(
    ("header", "quantity", "cell", "price"),
    [
        ("price", "1", "Rp25.000", 25_000),
        ("Harga Setelah Diskon", "1", "25.000", 25_000),
        ("Precio", "1", "12.990", 12_990),
        ("Precio", "1.000", "12.990", 12.99),
        ("price", "1", "12.990", 12.99),
        ("Prijs incl. btw", "1", "12,50", 12.5),
    ],
)
def test_a_price_is_read_as_its_country_writes_it(shop_of, header, quantity, cell, price):
    shop = shop_of(f"order;item;qty;{header}\n1;A;{quantity};{cell}\n")
    assert shop.catalogue.prices.tolist() == [price]


def test_a_purchase_price_is_not_the_selling_price(shop_of):
    assert "price" not in shop_of("order,item,Precio de compra\n1,A,3.50\n").reading.columns
