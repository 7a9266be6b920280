"""The same order lines as each platform and format would export them.

The lines have the columns order, customer, time, sku, title, quantity and price. For a layout
without an order column to read back the same, no customer may have two orders in one day.
"""

import gzip
from collections.abc import Callable
from pathlib import Path

import polars as pl

ORDER, CUSTOMER, TIME = pl.col("order"), pl.col("customer"), pl.col("time")
SKU, TITLE, QUANTITY, PRICE = pl.col("sku"), pl.col("title"), pl.col("quantity"), pl.col("price")
TOTAL = (PRICE * QUANTITY).round(2)
EMAIL = pl.format("{}@example.com", CUSTOMER)
STAMP = TIME.dt.to_string("%F %T")
LINE = pl.int_range(1, pl.len() + 1).over(ORDER)


def _table(columns: dict[str, pl.Expr], **dialect: object) -> Callable[[pl.DataFrame, Path], None]:
    return lambda lines, path: lines.select(**columns).write_csv(path, **dialect)


def _by_order(lines: pl.DataFrame, cells: dict[str, pl.Expr]) -> pl.DataFrame:
    """A row an order, with each of the cells once for every line number."""
    orders = lines.group_by("order", maintain_order=True).agg(
        order_date=STAMP.first(), billing_email=EMAIL.first(), **cells
    )
    longest = lines["order"].unique_counts().max()
    numbered = {
        name.format(n + 1): pl.col(name).list.get(n, null_on_oob=True)
        for n in range(longest)
        for name in cells
    }
    return orders.select(
        ORDER.alias("order_id"),
        "order_date",
        "billing_email",
        status=pl.lit("completed"),
        **numbered,
    )


def _wide(lines: pl.DataFrame, path: Path) -> None:
    cells = {"Name": TITLE, "SKU": SKU, "Quantity": QUANTITY, "Total": TOTAL}
    _by_order(lines, {f"Product Item {{}} {k}": v for k, v in cells.items()}).write_csv(path)


def _packed(lines: pl.DataFrame, path: Path) -> None:
    cell = pl.format(
        "name:{}|product_id:7|sku:{}|quantity:{}|total:{}", TITLE, SKU, QUANTITY, TOTAL
    )
    _by_order(lines, {"line_item_{}": cell}).write_csv(path)


def _one_hot(lines: pl.DataFrame, path: Path) -> None:
    counts = lines.pivot("sku", index="order", values="quantity", aggregate_function="len")
    counts.with_columns(unsold=0, discontinued=0).fill_null(0).write_csv(path)


def _basket_lines(lines: pl.DataFrame, path: Path) -> None:
    baskets = lines.group_by("order", maintain_order=True).agg(SKU.str.join(","))
    baskets.select(SKU).write_csv(path, include_header=False, quote_style="never")


def _reviews(lines: pl.DataFrame, path: Path) -> None:
    lines.select(
        rating=5.0, title=pl.lit("Good"), asin=SKU, user_id=CUSTOMER, timestamp=TIME.dt.epoch("ms")
    ).write_ndjson(path)


def _gzipped(lines: pl.DataFrame, path: Path) -> None:
    path.write_bytes(gzip.compress(lines.write_csv().encode(), compresslevel=3))


def _on_first_row(cell: pl.Expr) -> pl.Expr:
    return pl.when(ORDER.is_first_distinct()).then(cell)


# File name: writer
LAYOUTS: dict[str, Callable[[pl.DataFrame, Path], object]] = {
    "plain.csv": lambda lines, path: lines.write_csv(path),
    "plain.csv.gz": _gzipped,
    "plain.parquet": lambda lines, path: lines.write_parquet(path),
    "plain.jsonl": lambda lines, path: lines.write_ndjson(path),
    "plain.xlsx": lambda lines, path: lines.write_excel(path),
    "shopify.csv": _table(
        {
            "Name": pl.format("#{}", ORDER),
            "Email": EMAIL,
            "Financial Status": _on_first_row(pl.lit("paid")),
            "Total": _on_first_row(TOTAL.sum().over(ORDER).round(2)),
            "Created at": pl.format("{} +0100", STAMP),
            "Lineitem quantity": QUANTITY,
            "Lineitem name": TITLE,
            "Lineitem price": PRICE,
            "Lineitem sku": SKU,
        }
    ),
    "woocommerce-long.csv": _table(
        {
            "Order Number": ORDER,
            "Order Status": pl.lit("Completed"),
            "Order Date": TIME.dt.to_string("%F %R"),
            "Email (Billing)": EMAIL,
            "SKU": SKU,
            "Item #": LINE,
            "Item Name": TITLE,
            "Quantity (- Refund)": QUANTITY,
            "Item Cost": PRICE,
        }
    ),
    "woocommerce-wide.csv": _wide,
    "woocommerce-packed.csv": _packed,
    "amazon.txt": _table(
        {
            "amazon-order-id": ORDER,
            "purchase-date": TIME.dt.to_string("%FT%T+00:00"),
            "order-status": pl.lit("Shipped"),
            "product-name": TITLE,
            "sku": SKU,
            "quantity": QUANTITY,
            "item-price": TOTAL,
        },
        separator="\t",
        quote_style="never",
    ),
    "magento.csv": _table(
        {
            "item_id": pl.int_range(pl.len()),
            "order_id": ORDER,
            "parent_item_id": pl.lit("NULL"),
            "created_at": STAMP,
            "sku": SKU,
            "name": TITLE,
            "qty_ordered": QUANTITY,
            "qty_refunded": pl.lit("0.0000"),
            "price": PRICE,
        }
    ),
    "square.csv": _table(
        {
            "Date": TIME.dt.date(),
            "Time": TIME.dt.to_string("%T"),
            "Item": TITLE,
            "Qty": QUANTITY.cast(pl.Float64),
            "Price Point Name": pl.lit("Regular"),
            "SKU": SKU,
            "Net Sales": pl.format("${}", TOTAL),
            "Transaction ID": ORDER,
            "Event Type": pl.lit("Payment"),
            "Customer ID": CUSTOMER,
        }
    ),
    "ga4.csv": _table(
        {
            "event_date": TIME.dt.to_string("%Y%m%d"),
            "event_timestamp": TIME.dt.epoch("us"),
            "event_name": pl.lit("purchase"),
            "user_pseudo_id": CUSTOMER,
            "transaction_id": ORDER,
            "item_id": SKU,
            "item_name": TITLE,
            "price": PRICE,
            "quantity": QUANTITY,
        }
    ),
    "german.csv": _table(
        {
            "Bestell-Nr.": ORDER,
            "Bestelldatum": TIME.dt.to_string("%d.%m.%Y %R"),
            "Kundennummer": CUSTOMER,
            "Artikelnummer": SKU,
            "Bezeichnung": TITLE,
            "Menge": QUANTITY,
            "Einzelpreis (€)": PRICE,
        },
        separator=";",
        decimal_comma=True,
        line_terminator="\r\n",
    ),
    "instacart.csv": _table({"order_id": ORDER, "product_id": SKU, "add_to_cart_order": LINE}),
    "recbole.inter": _table(
        {"user_id:token": CUSTOMER, "item_id:token": SKU, "timestamp:float": TIME.dt.epoch("s")},
        separator="\t",
    ),
    "reviews.jsonl": _reviews,
    "one-hot.csv": _one_hot,
    "baskets.txt": _basket_lines,
}
