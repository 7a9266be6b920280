"""Quantities and sums of money, however they are spelled."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from goeswith.data import Floats
from goeswith.ingest.column import CELL, Column
from goeswith.ingest.options import DecimalMark

_PLAIN = r"^-?\d+(?:\.\d{1,2}|\.\d{4,})?$"
_TEXT = CELL.str.normalize("NFKC")
_DIGITS = _TEXT.str.extract(
    r"((?:\d(?:[\d.,]|['’ ]\d{3})*|[.,]\d+)(?:[eE][-+]?\d+)?)"
).str.replace_all(r"['’ ]|[.,]$", "")
_NEGATIVE = _TEXT.str.contains(
    r"^\D*[-−–]\D*\d|\d\s*[-−–]\s*$|^\D*\(.*\d.*\)\D*$"
) & ~_TEXT.str.contains(
    r"^\d+[.,][-–]$"  # "12,-" is twelve euros
)
_EITHER = r"^[1-9]\d{0,2}[.,]\d{3}$"  # 1,250
_COMMA = r"^[\d.]*,\d+(?:[eE].*)?$|^\d+(?:\.\d{3}){2,}$"
_POINT = r"^[\d,]*\.\d+(?:[eE].*)?$|^\d+(?:,\d{3}){2,}$"
_CURRENCY = (
    r"([A-Z]{0,2}\$|\p{Sc}|[円元원]|EUR|USD|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|TRY|RUB|"
    r"JPY|CNY|KRW|INR|IDR|VND|BRL|MXN|CLP|COP|ARS|ZAR|kr|zł|Kč|Ft|Rp|TL|руб)"
)
_CODES = {"€": "EUR", "£": "GBP", "US$": "USD", "R$": "BRL", "zł": "PLN", "円": "JPY", "Rp": "IDR"}


def parse_numbers(
    columns: Mapping[str, Column], mark: DecimalMark | None, notes: list[str], large: bool = False
) -> dict[str, Floats]:
    """A number or NaN for each row of each column.

    1,250 is read as the rest of its column is written, or else the other columns. Failing
    that, 25.000 is thousands if it has a currency's sign or prices are known to be `large`.
    """
    digits = {
        part: column.each(_DIGITS)
        for part, column in columns.items()
        if not column.values.str.contains(_PLAIN).all()
    }
    numbers = {}
    for part, column in columns.items():
        values = column.values.cast(pl.Float64, strict=False)
        if part in digits:
            others = (digits.get(other, columns[other].values) for other in columns)
            found = mark or _mark(digits[part]) or _mark(pl.concat(others))
            unsure = digits[part].filter(digits[part].str.contains(_EITHER))
            if not found and len(unsure) and part in ("price", "sale_price", "cost", "total"):
                signed = column.values.str.contains(_CURRENCY).any()
                if signed or (large and "quantity" not in digits):
                    found = "comma" if "." in unsure[0] else "point"
            if not found and len(unsure):
                notes.append(
                    f"The {part} {unsure[0]} was read as {unsure[0].replace(',', '')}, "
                    "as nothing shows that the decimal mark is a comma."
                )
            values = _values(digits[part], found == "comma")
            values = (-values).zip_with(column.each(_NEGATIVE), values)
        each = values.fill_null(np.nan).to_numpy()
        each = np.where(np.abs(each) < 1e15, each, np.nan)
        numbers[part] = np.broadcast_to(np.nan, len(column)) if column.empty else each[column.codes]
    return numbers


def currencies(currency: Column, *amounts: Column) -> Column:
    """Each row's code in the currency column, else the symbol beside its amount."""
    currency = currency.recode(CELL.str.to_uppercase())
    for column in amounts if currency.empty else ():
        if column.values.str.contains(_CURRENCY).any():
            currency = currency.otherwise(column.recode(CELL.str.extract(_CURRENCY)))
    # Among several, € and EUR must count as one.
    return currency.recode(CELL.replace(_CODES)) if len(currency.values) > 2 else currency


def _mark(digits: pl.Series) -> DecimalMark | None:
    sure = digits.filter(~digits.str.contains(_EITHER))
    commas, points = (int(sure.str.contains(form).sum()) for form in (_COMMA, _POINT))
    return "comma" if commas > points else "point" if points else None


def _values(digits: pl.Series, comma_if_unsure: bool) -> pl.Series:
    comma = (
        pl.when(CELL.str.contains(_EITHER))
        .then(comma_if_unsure)
        .otherwise(CELL.str.contains(_COMMA))
    )
    text = (
        pl.when(comma)
        .then(CELL.str.replace_all(".", "", literal=True).str.replace(",", "."))
        .otherwise(CELL.str.replace_all(",", ""))
    )
    return digits.to_frame("cell").select(text.cast(pl.Float64, strict=False)).to_series()
