"""Lines, amounts and accounts that come from how a shop works, not from what shoppers choose."""

from random import Random

import polars as pl
import pytest

from goeswith.data import GUEST
from goeswith.ingest import read
from tests.ingest.views import by_id, dropped

GOODS = {f"Ware {n}": 8.0 + n for n in range(12)}


def shop_with(extra=lambda order, basket, rng: [], **options):
    """300 orders of one or two goods, each with the lines that `extra` adds."""
    rng, lines = Random(0), []
    for order in range(300):
        chosen = rng.sample(list(GOODS), rng.choice([1, 1, 2]))
        basket = [{"title": title, "price": GOODS[title]} for title in chosen]
        usual = {"order": order, "qty": 1, "requires shipping": True, "sku": None}
        lines += [usual | line for line in [*basket, *extra(order, basket, rng)]]
    return read(pl.DataFrame(lines, infer_schema_length=None), **options)


def sometimes(*lines):
    return lambda order, basket, rng: lines if rng.random() < 0.3 else []


NOT_CHOSEN = {
    "a free sample": sometimes({"title": "Probe", "price": 0.0}),
    "a gift at a token price": sometimes({"title": "Cadeau", "price": 0.01}),
    "a gift discounted in full": sometimes({"title": "Tote", "price": 9.0, "line discount": 9.0}),
    "an add-on that is not sent": sometimes(
        {"title": "Arbre", "price": 1.0, "requires shipping": False}
    ),
    "an add-on at an erratic price": lambda order, basket, rng: [
        {"title": "Rundum", "sku": f"R{order % 40}", "price": rng.choice([1.9, 2.5, 3.1])}
    ][: order % 2],
    "a charge for each unit": sometimes({"title": "Tranché", "price": 0.2}),
    "a service by its name": sometimes({"title": "Gravur", "price": 3.5}),
}


@pytest.mark.parametrize("extra", NOT_CHOSEN.values(), ids=NOT_CHOSEN)
def test_what_comes_with_an_order_is_no_product(extra):
    assert by_id(shop_with(extra), "prices") == GOODS


def test_sides_are_products_although_nobody_buys_them_alone():
    sides = {"Rice": 2.5, "Chutney": 0.6, "Raita": 0.7, "Pickle": 0.6}
    shop = shop_with(sometimes(*({"title": t, "price": price} for t, price in sides.items())))
    assert by_id(shop, "prices") == GOODS | sides


def test_a_download_that_also_sells_alone_is_a_product():
    def pattern(order, basket, rng):
        line = {"title": "Pattern", "price": 2.0, "requires shipping": False}
        return [line | {"order": order + 1000 * (order % 20 == 0)}] if order % 5 == 0 else []

    assert "Pattern" in shop_with(pattern).catalogue.ids


def test_the_owner_can_keep_an_add_on():
    assert (
        "Tranché" in shop_with(NOT_CHOSEN["a charge for each unit"], keep="Tranché").catalogue.ids
    )


def test_a_kits_parts_count_only_where_they_were_paid_for():
    kit = [{"title": "Kit", "price": 25.0}, *({"title": f"Ware {n}", "price": 0.0} for n in (1, 2))]
    shop = shop_with(lambda order, basket, rng: kit * (order % 10 == 0))
    assert dropped(shop) == {"gifts, samples and kit parts at no price": 60}
    assert by_id(shop, "prices") == GOODS | {"Kit": 25}


def test_a_line_typed_for_one_customer_is_neither_kept_nor_quoted():
    typed = [
        {"title": "Birthday cake, Ada Quill"},
        {"title": "Shipping to Ada Quill"},
        {"title": "Custom order for Ada Quill", "sku": "CUSTOM"},
        {"title": "Torte Quill", "qty": -1},
    ]
    shop = shop_with(
        lambda order, *_: [line | {"price": 30.0} for line in typed[order : order + 1]]
    )
    assert "Quill" not in repr((shop.reading, list(shop.catalogue.ids), shop.catalogue.titles))
    assert dropped(shop)["one-off lines without a SKU"] >= 1


@pytest.mark.parametrize(("code", "titles"), [("900", ["Jug", "Torta"]), ("0", ["Jug"])])
def test_lines_typed_under_one_code_give_it_no_customers_name(shop_of, code, titles):
    jugs = "".join(f"{order},800,Jug\n" for order in range(30))
    typed = "".join(f"{n},{code},Torta {name}\n" for n, name in enumerate(["Ada", "Bo", "Cy"]))
    assert shop_of(f"order,product id,title\n{jugs}{typed}").catalogue.titles == titles


@pytest.mark.parametrize("header", ["Customer Name", "Billing Name"])
@pytest.mark.parametrize("code", ["900", ""])
def test_a_title_with_its_buyers_name_is_never_kept(shop_of, header, code):
    lines = ["1,Ada Quill,800,Jug", f"1,,{code},Torta - ADA QUILL", "2,Rose,801,Rose Cup"]
    lines.append(f"3,Ada Quill,{code},Torta - ADA QUILL")
    shop = shop_of("\n".join([f"order,{header},sku,title", *lines]))
    assert "QUILL" not in repr((shop.reading, list(shop.catalogue.ids), shop.catalogue.titles))
    assert shop.catalogue.titles[:2] == ["Jug", "Rose Cup"]


@pytest.mark.parametrize(
    ("header", "usual", "marked", "sold"),
    [
        ("Paid", "Yes", "No", 3),
        ("Bezahlt", "ja", "nein", 3),
        ("Void Reason", "", "Wrong key", 3),
        ("Cancel Reason", "None", "customer", 3),
        ("Paid", "No", "Yes", 4),
        ("Paid", "4.50", "0", 4),
    ],
)
def test_a_paid_flag_or_a_reason_marks_what_was_no_sale(shop_of, header, usual, marked, sold):
    lines = [f"{order},Jug,{usual}" for order in range(3)] + [f"3,Jug,{marked}"]
    assert len(shop_of("\n".join([f"order,item,{header}", *lines])).orders) == sold


def test_a_typed_line_stands_out_among_a_few_dozen_coded_ones(shop_of):
    coded = "".join(f"{order},S{order % 3},Ware {order % 3}\n" for order in range(30))
    shop = shop_of(f"order,sku,title\n{coded}29,,Torta Ada\n")
    assert list(shop.catalogue.ids) == ["S0", "S1", "S2"]


def test_a_small_export_keeps_its_single_sales_unless_they_are_personal(shop_of):
    shop = shop_of("order,item\n1,Horn\u202e Spoon\x07\n1,Reserved for Ada\n2,ada@example.com\n")
    assert shop.catalogue.titles == ["Horn Spoon"]


@pytest.mark.parametrize(
    "text",
    [
        "order,item,price,currency\n1,A,4,USD\n2,A,4,USD\n3,A,600,JPY\n3,A,600,\n3,A,600,\n",
        "order,item,price\n1,A,$4\n2,A,$4\n3,A,¥600\n3,A,¥600\n3,A,¥600\n",
        "order,item,price\n1,A,€4\n2,A,4 EUR\n3,A,45 kr\n3,A,45 kr\n3,A,45 kr\n",
        "order,item,price\n1,A,US$4\n2,A,US$4\n3,A,MX$70\n3,A,MX$70\n3,A,MX$70\n",
        "order,item,price,Payment currency\n1,A,4,USD\n2,A,4,USD\n3,A,600,JPY\n",
    ],
)
def test_only_the_main_currency_gives_prices_and_revenue(shop_of, text):
    shop = shop_of(text)
    assert (shop.catalogue.prices.tolist(), shop.orders.revenue.tolist()) == ([4], [4, 4, 0])


def test_a_till_is_no_customer_but_a_keen_shopper_is():
    orders = pl.DataFrame({"order": range(200), "customer": ["till"] * 120 + ["fan"] * 80})
    shop = read(orders.with_columns(item=pl.Series([n % 20 for n in range(120)] + [1, 2] * 40)))
    assert shop.orders.customers.tolist() == [GUEST] * 120 + [shop.customers.find("fan")] * 80


def test_a_busy_fortnight_at_a_markdown_does_not_set_the_price():
    days = [*range(0, 170, 5), *[day for day in range(170, 184) for _ in range(20)]]
    lines = pl.DataFrame({"order": range(len(days)), "item": "A", "day": days})
    sale = pl.when(pl.col("day") < 170).then(20).otherwise(14)
    shop = read(lines.with_columns(price=sale, time=pl.col("day").cast(pl.Date)).drop("day"))
    assert shop.catalogue.prices.tolist() == [20]


def test_a_share_of_the_bill_is_a_charge_but_cheese_by_weight_is_a_product():
    def extras(order, basket, rng):
        cheese = {"title": "Cheese", "price": round(rng.uniform(5, 9), 2)}
        bill = sum(line["price"] for line in [*basket, cheese])
        return [cheese, {"title": "Bedienung", "price": round(bill / 4, 2)}]

    assert set(shop_with(extras).catalogue.ids) == {*GOODS, "Cheese"}


def test_a_shelf_neither_splits_an_order_nor_is_its_place(shop_of):
    shop = shop_of("order,item,location\n1,A,L1\n1,B,L2\n2,A,L1\n3,B,L2\n3,C,L3\n")
    assert (shop.orders.sizes.tolist(), shop.orders.places) == ([2, 1, 2], None)
