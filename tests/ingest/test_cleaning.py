"""What is not a sale of a product, and the account of it."""

import polars as pl
import pytest

from goeswith.data import InputError
from goeswith.ingest import read
from tests.ingest.views import baskets, by_id, dropped, everything

FEES = [
    *("Next Day Carriage", "POSTAGE", "Shipping (DHL)", "Standard Shipping - UK", "P&P", "Tip"),
    *("Delivery to Highlands", "Card surcharge", "Acme Gift Card £25", "Discount: SPRING10"),
    *("Versandkosten", "Versand nach Österreich", "Gutschein 25 Euro", "Nachnahmegebühr", "Pfand"),
    *("Frais de port", "Livraison Colissimo", "Carte cadeau 50 €", "Pourboire", "Remise fidélité"),
    *("Gastos de envío", "Frete", "Spese di spedizione", "Verzendkosten", "Koszt wysyłki"),
    *("Kurier DPD", "Frete PAC", "Contrassegno", "Cost of shipping"),
    *(
        "Kargo Ücreti",
        "Ongkos Kirim",
        "Доставка курьером",
        "快递运费",
        "送料（北海道）",
        "Commission",
    ),
]
PRODUCTS = [
    *("FRENCH CARRIAGE LANTERN", "Shipping Box", "Gift Card Holder", "Baby Carriage", "Felt Tip"),
    *("Postage Stamp Towel", "Mug - Free Shipping", "Mug with free postage", "Tips for Gardeners"),
    *("Toffee", "Manual", "Port", "Standard Lamp", "Total", "Versandkarton", "Royal Carriage"),
    *("Wall Street Commission", "Caja de envío", "The Art of Shipping"),
    *(
        "Gutscheinbox",
        "Portemonnaie",
        "Porto Tawny",
        "Porte-cartes",
        "Fromage frais",
        "Porte-carte cadeau",
    ),
]


@pytest.mark.parametrize("coded", [True, False])
def test_fees_go_by_their_words_and_products_stay(coded):
    lines = pl.DataFrame({"order": "1", "title": FEES + PRODUCTS})
    lines = lines.with_row_index("sku", 20_000) if coded else lines
    assert sorted(read(lines).catalogue.titles) == sorted(PRODUCTS)


def test_a_doubtful_title_goes_on_evidence(shop_of):
    shop = shop_of(
        """
        order,sku,title,category
        1,20001,Oak Tray,
        1,20002,Manual,Books
        1,20003,Jug,
        1,X,Manual,
        1,ACMEFEE,Acme Fee,
        1,20004,Acme Delivery,Shipping
        1,SHIP-2,DHL Express,
        1,PADS,Cushion Pads,
        """
    )
    assert baskets(shop) == [["20001", "20002", "20003", "PADS"]]


def test_short_codes_of_a_series_are_products_even_at_changing_prices():
    items = [f"P{number}" for number in range(1, 300)] * 10
    lines = pl.DataFrame({"order": range(len(items)), "item": items, "price": range(len(items))})
    assert len(read(lines).catalogue) == 299


def test_the_owner_has_the_last_word(shop_of):
    text = "order,sku,title\n1,A1,Postage\n1,B2,Carrier Bag\n1,C3,Jug\n"
    shop = shop_of(text, keep=["A1"], drop=["carrier bag"])
    assert baskets(shop) == [["A1", "C3"]]
    assert shop.reading.dropped[0].examples == ("B2 (Carrier Bag)",)
    with pytest.raises(InputError, match="'Z9'"):
        shop_of(text, drop=["Z9"])


def test_none_is_a_placeholder_unless_it_has_a_price(shop_of):
    assert baskets(shop_of("order,item\n1,Bread\n1,NONE\n")) == [["Bread"]]
    assert baskets(shop_of("order,item,price\n1,Ale,3\n1,None,2\n")) == [["Ale", "None"]]


def test_a_code_gets_its_usual_title_spelling_and_current_price(shop_of):
    shop = shop_of(
        """
        order,sku,title,price,time,customer
        1,85A,RED  JUG,2.00,2025-01-01,7
        2,85A,RED  JUG,2.00,2025-01-02,7
        3,85A,RED JUG (SALE),2.00,2025-01-03,7
        4,85a,Red Jug,2.50,2025-09-01,7
        5,85A,RED  JUG,2.50,2025-09-02,7
        6,85A,RED  JUG,0.10,2025-09-03,7
        6,xY,Hook,1.00,2025-09-03,7
        6,Xy,Free sticker,0,2025-09-03,7
        7,85A,damaged,0,2025-09-04,
        """
    )
    assert by_id(shop, "titles") == {"85A": "RED JUG", "Xy": "Free sticker", "xY": "Hook"}
    assert by_id(shop, "prices")["85A"] == 2.5
    assert dropped(shop) == {"stock notes": 1}


ENDED = "Cancelled wc-failed voided Refunded Storniert Rückerstattet Annulée Remboursé Échouée"
ENDED += " Anulado Annullato Geannuleerd İptal Dibatalkan Отменён 交易关闭 キャンセル"
ENDED += " Reembolsado Rimborsato Zwrócone Возврат 已退款"
SOUND = "paid|pending|partially_refunded|Teilweise erstattet|Partiellement remboursée|Versendet"
SOUND += "|Parcialmente reembolsado|Entregue|Выполнен|部分退款|発送済み"


@pytest.mark.parametrize("header", ["Order Status", "Statut"])
def test_a_status_on_the_first_row_ends_the_whole_order(shop_of, header):
    statuses = [*ENDED.split(), *SOUND.split("|")]
    rows = "".join(f"{status},A,{status}\n{status},B,\n" for status in statuses)
    shop = shop_of(f"order,item,{header}\n{rows}")
    assert shop.orders.ids == SOUND.split("|")
    assert dropped(shop) == {"cancelled or failed": 28, "refunded or returned in full": 16}


def test_a_status_is_judged_with_the_words_around_it():
    sales = "Not cancelled|Refund: no|Return rejected|Refund not approved|Buyer requested refund"
    sales += "|Enviado contra reembolso|Awaiting payment on delivery|Pago pendiente de envío"
    sales += "|Payment received, awaiting shipment|Part refunded|Cancellazione richiesta"
    others = "Cancelled (not paid)|Canceled - no stock|Cancelled by partner|Cancelled on request"
    others += "|Estornado no cartão|Awaiting bank wire payment|Warten auf Zahlungseingang"
    others += "|Aguardando pagamento (boleto)|En attente de virement|Errore di pagamento"
    statuses = f"{sales}|{others}".split("|")
    shop = read(pl.DataFrame({"order": statuses, "item": "A", "order status": statuses}))
    assert shop.orders.ids == sales.split("|")


@pytest.mark.parametrize(
    "text",
    [
        "order,item,status\n1,A,cancelled\n1,B,shipped\n",
        "order,item,status\n1,A,returned\n1,B,\n",
        "order,item,Storniert\n1,A,ja\n1,B,nein\n",
        "order,item,qty,qty_refunded\n1,A,2,-2\n1,B,2,1\n",
        "order,item,amount\n1,A,5\n1,B,4\n1,A,-5\n",
        "order,item,qty,Belegart\n1,A,1,Rechnung\n1,B,1,Rechnung\n1,A,1,Gutschrift\n",
        "order,item,qty,order status\n1,A,1,paid\n1,B,1,paid\n1,A,-1,refunded\n",
        "invoice,item,qty,original invoice\n1,A,1,\n1,B,1,\n2,A,-1,1\n",
        "order,item,event\n1,B,purchase\n1,A,add_to_cart\n2,A,purchase\n2,,refund\n",
        "order,item,status\n1,B,pending\n2,A,Pending payment\n3,A,wc-pending\n4,A,Belum Bayar\n",
        "order,item,payment status\n1,B,Paid\n2,A,Payment error\n3,A,Ожидает оплаты\n",
        "order,item,is-replacement-order\n1,B,false\n2,A,true\n",
        "order,sku,title,price\n1,B,Pie,4\n1,A,Soup (storniert),0\n",
        "order,item,qty,payment id\n3,A,-1,p1\n2,B,1,p2\n1,A,2,p1\n1,A,-1,p1\n",
        "order,item,qty\n1,A,2\n1,B,1\n2,B,1\n3,B,-1\n3,A,-2\n",
        "order,item,order total,refunded amount\n1,B,9,2\n2,A,9,9\n",
    ],
)
def test_each_way_of_undoing_a_line(shop_of, text):
    assert baskets(shop_of(text)) == [["B"]]


def test_a_credit_note_undoes_its_customers_earlier_purchase(shop_of):
    shop = shop_of(
        """
        order,customer,time,item,quantity,price
        1,ann,2025-03-01,A,6,1
        2,ann,2025-03-02,A,9,1
        3,bob,2025-03-02,A,6,1
        4,,2025-03-02,A,6,1
        C5,ann,2025-03-03,A,-6,1
        C6,ann,2025-03-04,A,-2,1
        C7,,2025-03-04,A,-6,1
        8,ann,2025-03-05,A,6,1
        """
    )
    assert shop.orders.ids == ["2", "3", "4", "8"]
    assert shop.orders.revenue.tolist() == pytest.approx([7, 6, 6, 6])
    assert dropped(shop) == {"refunded or returned in full": 1, "returns and credit notes": 3}
    assert (shop.reading.rows_read, shop.reading.rows_kept) == (8, 4)


def test_overlapping_exports_count_once_and_the_later_news_wins(file):
    header = "order,time,item,price,order status\n"
    twice = "2,2025-03-02,A,4,paid\n2,2025-03-02,A,4,paid\n"
    older = file(f"{header}1,2025-03-01,B,3,paid\n{twice}")
    newer = file(f"{header}1,2025-03-01,B,3,refunded\n{twice}3,2025-03-03,B,3,paid\n")
    assert everything(read([older, newer])) == everything(read([newer, older]))
    assert everything(read([older, newer])) == everything(read(newer))
    assert dropped(read([older, newer]))["repeats of lines already read"] == 3


def test_two_shops_that_use_the_same_numbers_stay_apart(file):
    one = file("order,time,item\n1,2025-03-01,A\n1,2025-03-01,B\n")
    other = file("order,time,item\n1,2025-06-01,C\n1,2025-06-01,D\n")
    assert baskets(read([one, other])) == [["A", "B"], ["C", "D"]]


def test_a_file_with_no_sale_left_says_where_its_rows_went(shop_of):
    with pytest.raises(InputError, match=r"no orders left.*cancelled or failed: 1"):
        shop_of("order,item,status\n1,A,cancelled\n")


def test_a_fees_code_is_enough_in_a_file_without_titles(shop_of):
    assert baskets(shop_of("order,sku\n1,TEA-POT\n1,TEA-JUG\n1,POST\n")) == [["TEA-JUG", "TEA-POT"]]
