"""A page to print, from which a deal can be typed into a bundle app or a till, or put on a menu."""

from goeswith.export.outgoing import Outgoing
from goeswith.policy import sku_of
from goeswith.web.pages import environment


def deal_sheet(outgoing: Outgoing) -> tuple[bytes, list[str]]:
    """It has no cost and no sales figure, so staff and suppliers may see it."""
    template = environment("goeswith.export").get_template("deal_sheet.html")
    currency = outgoing.catalogue.currency
    return template.render(bundles=outgoing.sellable, currency=currency, sku_of=sku_of).encode(), []
