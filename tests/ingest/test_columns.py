"""Finding the columns and the shape."""

from contextlib import suppress
from random import Random

import pytest

from goeswith.data import GUEST, InputError
from goeswith.ingest import ColumnsError, read
from tests.ingest.views import baskets, by_id

HEADERS = [
    "Order #;Date;Customer No.;Item Code;Item Description;Qty Sold;Unit Price (GBP)",
    "receipt_id;created_at;buyer_email;product_sku;product_title;units;price",
    "BillNo;TransactionDate;Member_number;ProductID;ProductName;Quantity;UnitPrice",
    "Rechnungsnummer;Belegdatum;Kd-Nr;Art.-Nr.;Artikelbezeichnung;Stückzahl;Einzelpreis brutto",
    "Auftrag;Datum;Kunde;Artikelnummer;Artikel;Anzahl;Preis in €",
    "N° de commande;Date de commande;Code client;Réf. produit;Désignation;Qté;Prix unitaire TTC",
    "Nº de pedido;Fecha del pedido;ID cliente;Código;Nombre del producto;Cantidad;Precio unitario",
    "Número do Pedido;Data da compra;Cliente;Código do produto;Descrição;Qtde;Valor Unitário",
    "N. ordine;Data ordine;Codice cliente;Cod. articolo;Nome prodotto;Q.tà;Prezzo (€)",
    "Bestelnummer;Besteldatum;Klantnummer;Artikelcode;Productnaam;Aantal;Prijs per stuk",
    "Nr zamówienia;Data złożenia;Klient;Kod towaru;Nazwa towaru;Ilość;Cena jednostkowa",
    "SİPARİŞ NO;Sipariş Tarihi;Müşteri Kodu;Stok Kodu;Ürün Adı;Adet;Birim Fiyatı",
    "No. Pesanan;Waktu Pesanan Dibuat;ID Pelanggan;Kode Barang;Nama Produk;Jumlah;Harga Satuan",
    "№ заказа;Дата заказа;Покупатель;Артикул;Наименование товара;Кол-во;Цена, руб.",
    "订单编号;下单时间;买家会员名;商品编码;商品名称;购买数量;商品单价",
    "注文番号;注文日時;顧客ID;商品コード;商品名;個数;単価（税込）",
    "Ticket;Date;Client;Référence;Libellé;Quantité;PU HT",
]


@pytest.mark.parametrize("header", HEADERS)
def test_headers_are_known_in_many_languages(shop_of, header):
    shop = shop_of(f"{header}\n1;2025-03-04;k7;A1;Red mug;2;4,50\n1;2025-03-04;k7;B2;Tea;1;3\n")
    assert sorted(shop.reading.columns.values()) == sorted(header.split(";"))
    assert by_id(shop, "titles") == {"A1": "Red mug", "B2": "Tea"}
    assert shop.orders.revenue.tolist() == [9, 3]
    assert shop.customers.find("k7") == 0


SHAPES = {
    "numbered columns": "Order,SKU 1,Qty 1,SKU 2,Qty 2\n1,jam,1,tea,2\n2,tea,1,,\n3,jam,1,oats,0\n",
    "numbered columns alone": "Item 1,Item 2\njam,tea\ntea,\njam,\n",
    "a list in a cell": 'Order ID,Products\n1,"jam, tea"\n2,tea\n3,jam\n',
    "a list as Python prints it": "order,items\n1,\"['jam', 'tea']\"\n2,['tea']\n3,['jam']\n",
    "basket lines": "jam,tea\ntea\n\njam,,\n",
    "basket lines under a title": "May baskets\n\njam;tea\ntea\njam\n",
    "basket lines in quotes": '"jam,tea"\n"tea"\n"jam"\n',
    "basket lines after a number": "T1,jam,tea\nT2,tea\nT3,jam\n",
    "basket lines under a header": "TID,Items\n1,jam,tea\n2,tea\n3,jam\n",
    "basket lines as pandas writes them": "0,1\njam,tea\ntea,\njam,\n",
    "flags": ",jam,tea\n0,True,True\n1,False,True\n2,True,False\n",
    "counts with decimal commas": "jam;tea;oats\n1,0;1,0;0,0\n0,0;1,0;0,0\n2,0;0,0;0,0\n",
    "counts with totals": "Bon;jam;tea;Summe\n7;2;1;3\n8;;1;1\n9;1;;1\nSumme;3;2;5\n",
    "a customer's day": (
        "user,item,date\na,jam,2025-03-01 09:00\na,tea,2025-03-01 17:00\n"
        "b,tea,2025-03-02\na,jam,2025-03-03\n,oats,2025-03-03\n"
    ),
    "a customer's history": "customer,item\na,jam\nb,tea\na,tea\nc,jam\n",
    "a till that counts from 1 each day": (
        "Date,Receipt,Item\n2025-03-01,1,jam\n2025-03-01,1,tea\n2025-03-02,1,tea\n"
        "2025-03-02,1,tea\n2025-03-03,1,jam\n"
    ),
    "a line counter": "Order,Item #,Item Name\n1,1,jam\n1,2,tea\n2,1,tea\n3,1,jam\n",
    "a line counter beside blank codes": (
        "Bestellung;Artikel #;Artikelnummer;Artikelname\n1;1;;jam\n1;2;;tea\n2;1;;tea\n3;1;;jam\n"
    ),
    "missing codes as R writes them": "order,sku,title\n1,NA,jam\n1,NA,tea\n2,NA,tea\n3,NULL,jam\n",
    "subtotals": "order,item,qty\n1,jam,1\n1,tea,1\n1,Subtotal,\n2,tea,1\n3,jam,1\n",
    "counts in a cell": 'Order #,Product(s)\n1,"1× jam, 12× tea"\n2,1× tea\n3,3× jam\n',
    "counts after names": "order,items\n1,jam x2; tea x1\n2,tea x1\n3,jam x3\n",
    "JSON in a cell": (
        'order;basket\n1;"[{""name"": ""j\\u0061m"", ""qty"": 1}, {""name"": ""tea""}]"\n'
        '2;"[{""name"": ""tea"", ""tax"": {""rate"": 1}}]"\n3;"[{""name"": ""jam""}]"\n4;[]\n'
    ),
    "records as Python prints them": (
        "order;lines\n1;[{'sku': 'jam', 'qty': 2}, {'sku': 'tea'}]\n2;[{'sku': 'tea'}]\n"
        "3;[{'sku': 'jam'}]\n"
    ),
    "BigCommerce": (
        "Order ID;Order Status;Product Details\n"
        "1;Shipped;Product Qty: 1, Product Name: jam|Product Qty: 2, Product Name: tea\n"
        "2;Completed;Product Qty: 1, Product Name: tea\n"
        "3;Shipped;Product Qty: 1, Product Name: jam\n"
        "4;Pending;Product Qty: 1, Product Name: tea\n"
    ),
    "Odoo": (
        "Order Reference,Status,Customer/Name,Order Lines/Product\nS1,Sales Order,Ann,jam\n,,,tea\n"
        "S2,Sales Order,Bo,tea\nS3,Locked,Cy,jam\nS4,Quotation,Di,jam\n,,,tea\n"
    ),
    "eBay": (
        ",,,,\nSales Record Number,Order Number,Buyer Username,Item Number,Item Title,Custom Label,"
        "Sold For\n,,,,,,\n5,1-1,an,,,,$5\n5,1-1,an,81,Jam,jam,$2\n5,1-1,an,82,Tea,tea,$3\n"
        "6,1-2,bo,82,Tea,tea,$3\n7,1-3,cy,81,Jam,jam,$2\n\n4,record(s) downloaded,\nSeller ID : x\n"
    ),
    "Toast": (
        "Order Id,Order #,Menu Item,Qty,Gross Price,Void?\n91,1,jam,1,2,false\n91,1,tea,2,6,false\n"
        "92,2,tea,1,3,false\n92,2,jam,1,2,true\n93,1,jam,1,2,false\n"
    ),
    "Wix": (
        "Order number,Item,Qty,Fulfillment status\n1,jam,1,Fulfilled\n1,tea,1,Fulfilled\n"
        "2,tea,1,Unfulfilled\n3,jam,1,Fulfilled\n4,tea,1,Canceled\n"
    ),
    "a header saved as one cell": '"order,""item"""\n1,jam\n1,tea\n"2,""tea"""\n3,jam\n',
    "a counter headed as the order": "order,receipt,item\n1,7,jam\n2,7,tea\n1,8,tea\n1,9,jam\n",
    "branches that each count from 1": (
        "Filiale,Bon,Artikel\nNord,1,jam\nNord,1,tea\nSüd,1,tea\nSüd,2,jam\n"
    ),
    "a filler in place of codes": "order,ean,title\n1,0,jam\n1,0,tea\n2,0,tea\n3,0,jam\n",
    "unknown headers": "Tilaus,Tuote,Määrä\n71,jam,1\n71,tea,2\n72,tea,1\n73,jam,1\n",
    "an unknown order header": "lappu,item\nA71,jam\nA71,tea\nA72,tea\nA73,jam\n",
    "an unknown product header": "line,order,pie\n1,1,jam\n2,1,tea\n3,2,tea\n4,3,jam\n",
    "an unknown status header": (
        "order,item,stage\n1,jam,paid\n1,tea,paid\n2,tea,shipped\n3,jam,paid\n4,tea,cancelled\n"
    ),
    "a line counter headed as the item": "order,item,dish\n1,1,jam\n1,2,tea\n2,1,tea\n3,1,jam\n",
    "a count of items": 'Order,Items sold,Products\n1,3,"1× jam, 2× tea"\n2,1,1× tea\n3,1,1× jam\n',
    "an unknown date header": (
        "t_dat,user,item\n2025-03-01,a,jam\n2025-03-01,a,tea\n2025-03-02,a,tea\n2025-03-03,b,jam\n"
    ),
    "a row id": "item_id,order_id,name\n51,1,jam\n52,1,tea\n53,2,tea\n54,3,jam\n",
}


@pytest.mark.parametrize("text", SHAPES.values(), ids=SHAPES)
def test_each_shape_gives_its_baskets(shop_of, text):
    assert baskets(shop_of(text)) == [["jam", "tea"], ["tea"], ["jam"]]


@pytest.mark.parametrize("name", SHAPES)
def test_a_damaged_shape_is_read_or_refused_in_one_sentence(shop_of, name):
    rng, text = Random(name), SHAPES[name]
    for _ in range(2):
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice("\"',;|:{[(\\\n×²") + text[at + rng.choice([0, 1, 9]) :]
    with suppress(InputError):
        shop = shop_of(text.encode())
        assert 0 < shop.orders.baskets.nnz <= shop.reading.rows_kept


def test_numbered_headers_are_places_or_products_as_their_cells_show(shop_of):
    assert baskets(shop_of("Item 1,Item 2\n7,8\n8,\n")) == [["7", "8"], ["8"]]
    assert baskets(shop_of("Item 1,Item 2\n1,0\n0,1\n")) == [["Item 1"], ["Item 2"]]
    assert baskets(shop_of("SKU-1,SKU-7\nSKU-7\n")) == [["SKU-1", "SKU-7"], ["SKU-7"]]


def test_numbered_items_between_spaces(shop_of):
    assert baskets(shop_of("1 2 3\n2 4\n1\n")) == [["1", "2", "3"], ["2", "4"], ["1"]]


UNKNOWN = [
    "tilaus,tuote\n1,pan\n1,leche\n2,miel\n",
    "tilaus,tuote,kpl\n1,7,1\n1,8,2\n2,7,1\n",
    "asiakas,tuote,viesti\nana,pan,\nana,leche,urgente\nluis,pan,\n",
    "Product,Shelf,Sold\nTea,10,31\nJam,10,4\nOats,20,9\nRye,20,2\nSalt,30,7\n",
    "1,ana@example.com,pan,2.50\n2,luis@example.com,leche,1.20\n",
    "Product,May,June,July\nTea,3,0,5\nJam,0,2,3\nOats,1,0,0\n",
    "Dear all,\nthe export follows on Monday.\n",
]


@pytest.mark.parametrize("text", UNKNOWN)
def test_a_table_with_unknown_headers_is_never_taken_for_baskets(shop_of, text):
    with pytest.raises(ColumnsError) as error:
        shop_of(text)
    assert "ana" not in f"{error.value!r} {error.value.options}"
    assert error.value.options["column"][0].startswith("order=")


def test_the_owner_can_name_columns_or_the_shape(shop_of):
    shop = shop_of(f"Informe\n{UNKNOWN[0]}", columns={"order": "Tilaus", "item": "tuote"})
    assert baskets(shop) == [["leche", "pan"], ["miel"]]
    assert baskets(shop_of("a,b\nc,d\n", basket_lines=True)) == [["a", "b"], ["c", "d"]]


@pytest.mark.parametrize(
    ("columns", "cause"), [({"order": "Nr"}, "no column headed 'Nr'"), ({"oder": "x"}, "parts are")]
)
def test_a_mistaken_choice_is_named(shop_of, columns, cause):
    with pytest.raises(InputError, match=cause):
        shop_of("order,item\n1,jam\n", columns=columns)


def test_a_second_file_can_say_who_placed_each_order(file):
    lines = file("order_id,product_id\n1,7\n2,8\n")
    details = file("order_id,user_id,eval_set,order_number\n2,40,prior,1\n1,41,prior,1\n")
    shop = read([lines, details])
    assert baskets(shop) == [["7"], ["8"]]
    assert [shop.customers.find(id_) for id_ in ("41", "40")] == [0, 1]


def test_sparse_ids_take_the_room_of_three_products(shop_of):
    shop = shop_of("order,item\n1,7\n1,5000\n2,900000000\n")
    assert shop.orders.baskets.shape == (2, 3)
    assert by_id(shop, "titles") == {"5000": "", "7": "", "900000000": ""}


@pytest.mark.parametrize("guest", ["", "0", "Guest", "NULL", "Laufkunde", "client de passage"])
def test_guests_count_but_are_not_one_customer(shop_of, guest):
    shop = shop_of(f"order,item,customer,category\n1,A,17,Tea\n2,B,{guest},\n3,C,{guest},\n")
    assert baskets(shop) == [["A"], ["B"], ["C"]]
    assert shop.orders.customers.tolist() == [0, GUEST, GUEST]


def test_customer_0_is_real_where_ids_count_up_from_it(shop_of):
    assert baskets(shop_of("customer,item\n0,A\n1,B\n")) == [["A"], ["B"]]


def test_nothing_that_is_kept_names_a_customer(shop_of):
    shop = shop_of(
        """
        Email,Name,Date,SKU,Status
        Ada@Example.com,Ada Quill,2025-03-01,A1,paid
        ada@example.com,Ada Quill,2025-03-01,B2,paid
        bo@example.com,Bo Marsh,soon,B2,cancelled
        """
    )
    assert shop.customers.find("ADA@example.com") == shop.orders.customers[0]
    kept = repr((shop.reading, shop.orders.ids, shop.catalogue.titles, vars(shop.customers)))
    assert [word for word in ("example.com", "Quill", "Marsh") if word in kept] == []


def test_a_name_that_goes_with_the_code_is_a_title(shop_of):
    rows = "".join(f"{order},A{order % 3},Jug {order % 3}\n" for order in range(6))
    assert shop_of(f"order,sku,name\n{rows}").catalogue.titles == ["Jug 0", "Jug 1", "Jug 2"]


def test_a_total_of_the_whole_order_is_not_a_price(shop_of):
    shop = shop_of("order,sku,total\n1,A,30\n1,B,30\n2,A,45\n2,C,45\n")
    assert shop.orders.revenue is None


def test_woocommerces_line_counter_is_no_product_even_without_titles(shop_of):
    shop = shop_of("Order Number,SKU,Item #,Item Cost\n1,JAM,1,3\n1,,2,4\n1,TEA,3,4\n")
    assert baskets(shop) == [["JAM", "TEA"]]


@pytest.mark.parametrize("saved", ["8 841", "8,841", "8.841"])
def test_an_order_number_with_a_thousands_mark_is_the_same_order(tmp_path, saved):
    (tmp_path / "a.csv").write_text("order;item\n8841;jam\n8841;tea\n")
    (tmp_path / "b.csv").write_text(f"order;item\n{saved};jam\n{saved};tea\n")
    assert baskets(read(tmp_path)) == [["jam", "tea"]]


def test_a_salutation_is_no_title(shop_of):
    shop = shop_of("order,sku,Title\n1,A1,Mr\n2,B2,Mrs\n3,C3,Frau\n")
    assert shop.catalogue.titles == [""] * 3


@pytest.mark.parametrize("header", ["price", "amount"])
@pytest.mark.parametrize("sums", [(4, 8, 12), (4, 4, 4)])
def test_a_sum_that_grows_with_the_quantity_is_a_lines_total(shop_of, header, sums):
    rows = "".join(f"{units},A,{units},{paid}\n" for units, paid in enumerate(sums, 1))
    shop = shop_of(f"order,item,qty,{header}\n{rows}")
    assert (shop.catalogue.prices.tolist(), shop.orders.revenue.tolist()) == ([4], [4, 8, 12])


def test_a_few_endless_orders_are_a_question_not_a_shop(shop_of):
    rows = "".join(f"{n % 3},P{n % 20}\n" for n in range(900))
    with pytest.raises(ColumnsError, match="wrong column"):
        shop_of(f"order,item\n{rows}")


def test_a_question_about_columns_comes_with_the_rows_and_a_guess(shop_of):
    with pytest.raises(ColumnsError) as asked:
        shop_of("Kuitti,SKU,Title,Price\nx,A1,Jug,4\ny,B2,Mug\n")
    error = asked.value
    assert (error.table, error.missing, error.headers[0]) == ("orders", ["order"], "Kuitti")
    assert error.rows == [["x", "A1", "Jug", "4"], ["y", "B2", "Mug", ""]]
    assert error.guess == {"order": "Kuitti", "item": "SKU", "title": "Title", "price": "Price"}
    assert error.options == {"column": ["order=Kuitti"]}
