"""Rows of text as order lines: a product, a quantity, a price, an order, a customer and a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from goeswith.data import Floats, Indices, Mask
from goeswith.ingest.column import CELL, Column
from goeswith.ingest.dates import NO_TIME, parse_times
from goeswith.ingest.debris import cut_fragments, drop_debris
from goeswith.ingest.gather import Rows
from goeswith.ingest.ledger import Ledger, Reason
from goeswith.ingest.numbers import parse_numbers
from goeswith.ingest.options import Options
from goeswith.ingest.plan import Plan
from goeswith.ingest.products import Products
from goeswith.ingest.traits import are_names
from goeswith.ingest.words import MAYBE_A_CODE, says
from goeswith.ingest.words.headers import BUYER_PARTS

_ROWS_COMPARED = 20_000
_NUMBER_PARTS = (
    *("quantity", "price", "total", "cancelled_quantity", "returned_quantity"),
    *("refunded_total", "order_total", "order_refund", "discount"),
)


@dataclass(eq=False, kw_only=True)
class Lines:
    """One entry a row, dropped or not."""

    item: Column
    title: Column
    coded: Mask  # the item is a code, not a title that stands in for one
    personal: Mask  # its title names its buyer; known once the lines are grouped
    quantity: Floats  # negative for a return
    price: Floats  # of one unit
    revenue: Floats
    sent_back: Floats  # the units of this line that its own row calls cancelled or refunded
    order_refunded: Mask
    customer: Column
    time: Indices  # seconds, or NO_TIME


def parse_lines(
    rows: Rows, plans: Sequence[Plan], options: Options, ledger: Ledger, products: Products
) -> Lines:
    drop_debris(rows, plans, ledger)
    item, title, coded = _identify(rows, products)
    ledger.drop(cut_fragments(rows, item, ledger.live), Reason.CUT_OFF)
    figures = {part: rows[part] for part in _NUMBER_PARTS}
    numbers = parse_numbers(figures, options.decimal, ledger.notes, plans[0].large_prices)
    # A footer's "Printed 01/02/2025" must have no say in how the dates are read.
    dates = rows["time"].only(ledger.live & (item.filled | rows["order"].filled))
    time = parse_times(dates, options.dates, rows["clock"])
    unreadable = {
        "time": dates.filled & (time == NO_TIME),
        **{p: rows[p].filled & np.isnan(numbers[p]) for p in ("quantity", "price", "total")},
    }
    units_row = np.vstack(list(unreadable.values())).sum(0, np.int8) >= 2  # "pcs", "EUR"
    ledger.drop(units_row, Reason.NOT_A_LINE)
    for part, rows_of in unreadable.items():
        if count := np.count_nonzero(rows_of & ledger.live):
            ledger.notes.append(f"Rows with a {part} that could not be read: {count:,}.")
    _tell_prices_from_totals(numbers, item, plans, options, ledger.notes)
    quantity, price, revenue = _amounts(numbers, rows["event"].says("reversal"))
    return Lines(
        item=item,
        title=title,
        coded=coded,
        personal=np.zeros(len(rows), bool),
        quantity=quantity,
        price=price,
        revenue=revenue,
        sent_back=_sent_back(rows, numbers, quantity),
        order_refunded=(numbers["order_refund"] != 0)
        & (np.abs(numbers["order_refund"]) >= numbers["order_total"]),
        customer=_customer(rows),
        time=time,
    )


def _identify(rows: Rows, products: Products) -> tuple[Column, Column, Mask]:
    """An item is the SKU, else the product's id, else its title."""
    bare, description = rows["item"], rows["description"]
    named = are_names(bare.values)
    # Beside a description, "MUG" is a code and "Red mug" a name.
    if named and (description.empty or bare.values.str.contains(r"[\p{Ll} ]").any()):
        code, title = Column.blank(len(rows)), rows["title"].otherwise(bare).otherwise(description)
    else:
        code, title = bare, rows["title"].otherwise(description)
    number = rows["variant_id"].otherwise(rows["product_id"])
    number, sku = _apart_from_skus(number, rows["sku"], products), rows["sku"]
    if len(sku.values) == 2 and _several(number, sku.filled):
        sku = Column.blank(len(rows))
    code = sku.otherwise(number).otherwise(code)
    # NA, 0, or a filler word in every row, is a code only if it has one title.
    fillers = code.values.drop_nulls() if len(code.values) == 2 else [*MAYBE_A_CODE, "0"]
    if vague := [text for text in fillers if _several(title, code.where(CELL.eq(text)))]:
        code = code.without(code.where(CELL.is_in(vague)) & title.filled)
    if len(products.facts) and not title.empty:
        # A SKU that several products share is not known as an id, and their titles are.
        ids = [*products.facts["id"], *chain(*products.variants.values())]
        unknown = ~code.where(CELL.is_in([*ids, *products.aliases]))
        code = code.without(unknown & title.where(CELL.is_in(ids)))
    item = code.otherwise(bare).otherwise(title)
    if title.empty and are_names(item.values):
        return item, item, np.zeros(len(rows), bool)
    return item, title, code.filled


def _apart_from_skus(number: Column, sku: Column, products: Products) -> Column:
    """A product's id is written "id:101" where another product has the SKU 101."""
    taken = [alias[3:] for alias in products.aliases if alias.startswith("id:")]
    if not sku.empty and (both := sku.where(CELL.is_in(number.values.implode()))).any():
        skus = sku.take(both).texts()
        taken += skus.filter(skus != number.take(both).texts()).unique().to_list()
    return number.renamed(number.values.replace({id_: f"id:{id_}" for id_ in taken}))


def _several(column: Column, rows: Mask) -> bool:
    return bool(np.diff(column.codes[rows & column.filled]).any())


def _tell_prices_from_totals(
    numbers: dict[str, Floats],
    item: Column,
    plans: Sequence[Plan],
    options: Options,
    notes: list[str],
) -> None:
    """A unit's price stays the same whatever the quantity, and a line's total grows with it."""
    given = [part for part in ("price", "total") if part in plans[0].columns]
    if len(given) != 1 or given[0] in options.headers("orders"):
        return
    rows = np.argsort(item.codes[:_ROWS_COMPARED], kind="stable")
    units, sums = (np.abs(numbers[part][rows]) for part in ("quantity", given[0]))
    pairs = (np.diff(item.codes[rows]) == 0) & (np.abs(np.diff(units)) > 0) & (sums[1:] > 0)
    grows = np.isclose(sums[1:] * units[:-1], sums[:-1] * units[1:], rtol=0.01)
    fits = {"price": (pairs & (np.diff(sums) == 0)).sum(), "total": (pairs & grows).sum()}
    other = "total" if given == ["price"] else "price"
    if fits[other] > max(3 * fits[given[0]], pairs.sum() / 2):
        numbers["price"], numbers["total"] = numbers["total"], numbers["price"]
        meant = "a line's total" if other == "total" else "the price of one unit"
        notes.append(f"By its values, the column {plans[0].columns[given[0]]!r} is {meant}.")


def _amounts(numbers: dict[str, Floats], reversal: Mask) -> tuple[Floats, Floats, Floats]:
    """Quantity, unit price and revenue, from whichever of them the file has."""
    stated, price, total = numbers["quantity"], numbers["price"], numbers["total"]
    quantity = np.where(np.isnan(stated), 1, stated).astype(np.float32)
    if not (quantity < 0).any():
        reversal = reversal | (price < 0) | (total < 0)
    quantity[reversal] = -np.abs(quantity[reversal])
    revenue = (price * quantity).astype(np.float32)
    if not np.isnan(total).all():
        with np.errstate(divide="ignore", invalid="ignore"):
            price = np.where(np.isnan(price) & (quantity != 0), total / quantity, price)
        revenue = np.where(np.isnan(total), revenue, total).astype(np.float32)
    revenue[numbers["discount"] >= revenue] = 0
    return quantity, price, revenue


def _sent_back(rows: Rows, numbers: dict[str, Floats], quantity: Floats) -> Floats:
    units: Floats = np.zeros(len(rows), np.float32)
    for part in ("cancelled_quantity", "returned_quantity"):
        if not rows[part].empty:
            units += np.abs(np.nan_to_num(numbers[part]))
    if rows["refunded_total"].empty:
        return units
    refund = np.abs(numbers["refunded_total"])
    return np.where((refund > 0) & (refund >= numbers["total"]), quantity, units)


def _customer(rows: Rows) -> Column:
    customer = Column.blank(len(rows))
    for column in (rows[part] for part in BUYER_PARTS):
        guests = column.where(says(CELL, "guest"), among=r"^[^\d@]+$")
        customer = customer.otherwise(column.without(guests | _zero_for_guests(column)))
    return customer


def _zero_for_guests(ids: Column) -> Mask:
    """Customer 0 is real where the ids count up from it, unless it far outbuys all others."""
    zero = ids.where(CELL.is_in(["0", "-1"]))
    if zero.any() and (ids.values == "1").any():
        others = np.bincount(ids.codes[~zero], minlength=2)[1:].max()
        zero &= np.count_nonzero(zero) > max(2 * others, len(ids) / 10, 20)
    return zero
