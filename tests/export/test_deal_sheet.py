import re

from goeswith.data import Catalogue
from goeswith.export import export
from goeswith.policy import sku_of


def test_the_sheet_has_every_option_and_price_but_nothing_of_the_books(deal):
    page = export("sheet", [deal], Catalogue.of([], currency="GBP")).content.decode()
    text = " ".join(re.sub("<[^>]*>", " ", page.partition("<main>")[2]).split())
    assert "Pot &amp; &lt;Tea&gt; from £9.99" in text
    for words in ("Tea: choose 1", "Product rare rare 1 £6.00 +£3.00", sku_of(deal)):
        assert words in text
    assert not re.search(r"gone|4\.44|777", text)
