"""Where a platform's export departs from the general meaning of its headers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial


@dataclass(frozen=True)
class Layout:
    name: str
    signs: tuple[str, ...] = ()  # patterns that must each match a header
    parts: Mapping[str, str] = field(default_factory=dict)  # part: its header, or "" for none
    zero_is_blank: tuple[str, ...] = ()  # parts in which 0 means "none"
    resends: bool = False  # an order may be logged twice, at different times
    pending_is_unpaid: bool = False  # elsewhere it is a sale that waits for its delivery
    platform: str = ""


_woo = partial(Layout, zero_is_blank=("customer", "product_id"), pending_is_unpaid=True)

ORDER_LAYOUTS = (
    Layout(
        "Shopify orders",
        ("name", "lineitem(?:name|sku)"),
        {
            "order": "name",
            "order_total": "total",
            "time": "createdat",
            "total": "",
            "product_id": "",
        },
    ),
    _woo("WooCommerce orders, packed", (r"lineitem\d+",)),
    _woo("WooCommerce orders, wide", (r"productitem\d+name",)),
    _woo("WooCommerce orders", ("itemproductid", "itemname"), {"product_id": "itemproductid"}),
    _woo(
        "WooCommerce orders",
        ("itemname|sku", "itemname|itemno", "itemcost|quantityrefund|emailbilling"),
        {"product_id": "productid", "customer": "customeruserid|customerid"},
    ),
    _woo("WooCommerce Analytics", ("products", "itemssold", "customertype")),
    _woo("BigCommerce orders", ("orderid", "productdetails")),
    Layout("Etsy order items", ("listingid", "itemname")),
    Layout("eBay orders", ("soldfor", "itemtitle"), {"total": ""}),
    Layout("Odoo orders", ("orderreference", "orderlines.+")),
    Layout(
        "Toast item details", ("menuitem", "void"), {"total": "(?:net|gross)price", "price": ""}
    ),
    Layout(
        "Amazon Seller orders",
        ("amazonorderid|quantitypurchased", "sku"),
        {"total": "itemprice", "price": "", "product_id": "asin"},
    ),
    Layout(
        "Magento order items",
        ("qtyordered", "parentitemid|producttype|rowtotal"),
        {"product_id": "productid", "title": "name"},
    ),
    Layout(
        "Square item details",
        ("transactionid", "item", "pricepointname|grosssales"),
        {"order": "transactionid", "title": "item", "customer_name": ""},
    ),
    Layout("GA4 items", ("eventname|userpseudoid", "transactionid"), resends=True),
    Layout("Online Retail", ("invoice(?:no)?", "stockcode")),
    Layout("Instacart", ("orderid", "addtocartorder|evalset"), {"time": "", "clock": ""}),
    Layout(
        "Amazon reviews",
        ("asin", "reviewerid|userid", "overall|rating"),
        {"title": "", "description": "", "customer_name": ""},
    ),
)
ORDER_LINES = Layout("order lines")

PRODUCT_LAYOUTS = (
    Layout(
        "Shopify products",
        ("(?:url)?handle", "title"),
        {
            "handle": "(?:url)?handle",
            **{f"option{n}": f"option{n}value" for n in "123"},
            **{f"option{n}_name": f"option{n}name" for n in "123"},
            "tracker": "(?:variant)?inventorytracker",
            "backorders": "(?:variant)?inventorypolicy|continuesellingwhenoutofstock",
            "gift_card": "giftcard",
            # Other apps add columns of the same name, with other keys in brackets.
            "linked": ".*shopifydiscoveryproductrecommendationcomplementaryproducts",
            "weight": "variantgrams|weightvaluegrams",
            "product_id": "",
            "description": "bodyhtml|description",
        },
        platform="shopify",
    ),
    Layout(
        "WooCommerce products",
        ("id", "type?", "regularprice|regulae?rerpreis|tarifregulier"),
        {
            "product_id": "id",
            "type": "",
            **{
                f"option{n}": f"attribute?{n}(?:values?|werte?)|valeurs?delattribut{n}"
                for n in "123"
            },
            **{f"option{n}_name": f"attribute?{n}name|nomdelattribut{n}" for n in "123"},
            "backorders": "backordersallowed|lieferrue?ckstae?ndeerlaubt|autoriserles.*",
            "linked": "crosssells.*|ventescroisees",
            "weight": "weight|gewicht|poids",
        },
        platform="woocommerce",
    ),
)
PRODUCT_LIST = Layout("product list")
