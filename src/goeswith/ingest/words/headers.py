"""Headers, by the part that their column plays.

A pattern must match a whole header, in lower case, without accents, spaces or punctuation: "N° de
commande" is "ndecommande". Other languages go through the glossary first. Earlier parts choose
first, and prefer their earlier patterns.
"""

_NO = "(?:no|nr|n|num|number|nummer|numero)"
_REF = "(?:ref|reference|referenz|code|key)"
_OF = "(?:de|du|d|dela|del|des|of|der)?"


def _id(noun: str, kind: str = f"(?:id|identifier|identifiant|uuid|{_NO}|{_REF})") -> str:
    return f"(?:{noun})s?{kind}|{kind}{_OF}(?:{noun})"


def _about(noun: str, fact: str) -> str:
    """The fact, alone or said of the noun: "price", "item price", "prix de l'article"."""
    return f"(?:(?:{noun})s?)?(?:{fact})|(?:{fact}){_OF}(?:{noun})"


_ORDER = "(?:sales|purchase|web|shop|amazon)?order|bestell(?:ung)?|auftrag|commande|cde|cmd"
_BILL = (
    "invoice|receipt|bill|ticket(?:decaisse)?|rechnung|beleg|(?:kassen)?bon|quittung|facture|recu"
)
_SALE = (
    "transaction|trans|trx|txn|tx|transaktion|vorgang|basket|cart|warenkorb|panier|sale|"
    "salesrecord|purchase|verkauf|kauf|einkauf|vente|achat|checkout|session|visit"
)
_ANY_ORDER = f"{_ORDER}|{_BILL}|{_SALE}"
_ORIGINAL = f"(?:original|orig|related|ursprungs|ursprue?ngliche)(?:{_ANY_ORDER})"
_PRODUCT = "product|prod|produkt|produit|article|artikel|art|ware|waren|material"
_ITEM = f"{_PRODUCT}|item|lineitem|productitem|orderitem|menuitem"
_LINE = f"{_ITEM}|line|position|ligne|row"
_CUSTOMER = (
    "customer|cust|client|kunde|kunden|kd|user|buyer|member|shopper|account|household|reviewer|"
    "ka?e?ufer|acheteur|utilisateur|nutzer|benutzer|mitglied|debitor|loyalty(?:card)?"
)
_QUANTITY = "quantity|qty|quantite|qte|menge|anzahl|anz|stue?ck(?:zahl)?|stk|units"
_STORE = "store|shop|branch|location|(?:sales)?outlet|filiale|standort|magasin|boutique"
_TILL = "till|register|terminal|kasse|caisse"
_WHEN = "datetime|timestamp|date|datum|zeitpunkt|zeitstempel|date(?:et)?heure|datumuhrzeit"
_STATUS = "status|statut|state|etat|zustand"
_MONEY = "(?:in|en)?(?:eur|euro|usd|gbp|chf|cad|aud)?"
_TAX = "(?:net|gross|netto|brutto|ttc|ht|(?:in|ex)[ck]?l?(?:vat|tax|mwst))?"
_PRICE = "price|preis|prix|tarif"
_CATEGORY = "category|categories|kategorien?|categorie|warengruppe|famille"

_SKU = (
    _about(f"{_ITEM}|variant|seller|merchant", "sku|ugs|sku(?:id|code|no)"),
    _id(f"{_PRODUCT}|stock|part", f"(?:{_NO}|{_REF})"),
    _id("item", _REF) + "|customlabel(?:sku)?|(?:product)?internalreference|(?:no)?refsku",
)
_PRODUCT_ID = (
    _id(f"{_PRODUCT}|productitem|listing", "(?:id|identifiant)") + "|asin",
    _id("item"),
    "ref|reference|referenz|code|plu",
    _about(f"{_ITEM}|variant", "ean|ean13|upc|gtin|isbn|barcode|codebarres?"),
)
_NAME = "name|title|titel|nom|titre|bezeichnung|designation|libelle|intitule|label"
_TITLE = (
    f"(?:{_ITEM}|movie|book|dishe?|goods|menu)s?(?:{_NAME}|text)|(?:{_NAME}){_OF}(?:{_ITEM})",
    "titles?|titel|titre|bezeichnung|designation|libelle|intitule",
)
_DESCRIPTION = (_about(_ITEM, "description|desc|beschreibung"),)
_BARE_ITEM = (
    f"(?:{_ITEM})[se]?(?:purchased|bought|sold|ordered|list)?|skus|itemids|dish|goods|productservice",
)
_UNIT_PRICE = (
    f"(?:{_ITEM})?(?:unit|einzel|stue?ck)(?:{_PRICE}){_TAX}{_MONEY}|(?:prixunitaire|pu){_TAX}{_MONEY}",
    f"{_TAX}(?:{_about(f'{_LINE}|variant', _PRICE)}){_TAX}{_MONEY}",
    "price(?:each|perunit)|itemcost|soldfor",
    f"(?:sales?|selling|retail|list|verkaufs|vk)(?:{_PRICE}){_TAX}{_MONEY}|prixdevente{_TAX}|vk",
)
_CURRENCY = (
    _about(
        f"{_ANY_ORDER}|payment|price",
        "(?:currency|wae?hrungs?|devise|monnaie)(?:code|iso|isocode|symbol)?|codedevise|ccy",
    ),
    "presentmentcurrency",
)
_NOT_THE_SALE = "birth|geburt|naiss|cancel|storn|annul|refund|updat|modif|due|expir"
_TIME = (
    f"(?:{_ANY_ORDER})+s?(?:created|placed)?(?:{_WHEN}|time)(?:utc|gmt)?|"
    f"(?:{_WHEN})(?:created)?{_OF}(?:{_ANY_ORDER})(?:created)?",
    "(?:date)?(?:created|ordered|placed|purchased|sold)(?:at|on|date|time)?|(?:bestellt|erstellt)am",
    "(?:event)?(?:timestamp|datetime)|eventtime|unix(?:review)?time|ts",
    f"(?:event)?(?:{_WHEN})(?:utc|gmt)?|day|tag|jour",
    "time|zeit",
    f"(?!.*(?:{_NOT_THE_SALE}|ship|deliver|fulfil|liefer|versand|livr)).*(?:{_WHEN})",
    "paidat|datepaid|processedat|completedat|datepayment",
    f"(?!.*(?:{_NOT_THE_SALE})).*(?:{_WHEN})",
)
_BUYER = (
    _id(_CUSTOMER) + "|householdkey",
    "customer|userpseudoid|visitorid|(?:buyer|customer)username",
)
_EMAIL = (_about(f"{_CUSTOMER}|billing|contact", "e?mail(?:add?resse?)?|adressee?mail|courriel"),)
_BUYER_NAME = (f"(?!kunden$)(?:{_CUSTOMER})", f"(?:{_CUSTOMER})name|nom{_OF}(?:{_CUSTOMER})")
# What a row of orders or of products may say of its product.
_TRAITS = {
    "department": (_about(_ITEM, "department|dept|abteilung|rayon|(?:main|top|parent)category"),),
    "category": (
        _about(_ITEM, _CATEGORY),
        "(?:product|menu)group|produktgruppe|artikelgruppe|aisle|genres?",
    ),
    "subcategory": (_about(_ITEM, f"(?:sub|unter|sous)(?:{_CATEGORY})"),),
    "type": (f"(?:{_ITEM})(?:type|typ|art)|type{_OF}(?:{_ITEM})",),
    "vendor": (_about(_ITEM, "vendor|brand|marke|marque"), "manufacturer|hersteller|fabricant"),
}

ORDERS = {
    "reverses": (f"{_id(_ORIGINAL)}|{_ORIGINAL}",),
    "order": (
        _id(_ORDER, "(?:id|identifiant)"),
        _id(f"{_ORDER}|ord|best") + f"|{_ORDER}|ordername|incrementid",
        _id(f"{_BILL}|inv") + f"|{_BILL}",
        _id(_SALE) + f"|tid|{_id('document|doc|check|piece')}",
        "(?:transaction|transaktion|txn|basket|cart|session)|vorgang|warenkorb|panier",
    ),
    "sku": _SKU,
    "variant_id": (_id("variation|variant|variante", "id"),),
    "product_id": _PRODUCT_ID,
    "item": _BARE_ITEM,
    "title": (*_TITLE, "name|nom"),
    "description": _DESCRIPTION,
    **_TRAITS,
    "customer": _BUYER,
    "email": _EMAIL,
    "customer_name": _BUYER_NAME,
    "cancelled_at": (
        "(?:cancell?ed|voided)(?:at|on|date)|cancel(?:lation)?date|datecancell?ed|storniertam|"
        "storno?(?:ierungs)?datum|annulee?le|datedannulation",
    ),
    "void": (
        "(?:is|order)?(?:cancell?ed|void(?:ed)?|returned|refunded)|storniert|storno|retourniert|"
        "erstattet|annulee?|remboursee?|retournee?|isreplacement(?:order)?",
    ),
    "void_reason": (
        "(?:void|cancel(?:led|lation)?)reason|reasonfor(?:void|cancellation)|stornogrund|"
        "motifdannulation",
    ),
    "paid": ("(?:is|order)?paid|bezahlt|payee?",),
    "time": _TIME,
    "clock": (_about(_ANY_ORDER, "time|timeofday|uhrzeit|zeit|heure"),),
    "cancelled_quantity": (
        f"(?:{_QUANTITY})(?:cancell?ed|storniert|annulee)|(?:cancell?ed|storno|stornierte)(?:{_QUANTITY})",
    ),
    "returned_quantity": (
        f"(?:{_QUANTITY})(?:refunded|returned|retourniert|erstattet|retournee|remboursee)|(?:item)?"
        f"(?:refund(?:ed)?|return(?:ed)?|retouren?|retournierte|erstattete|rue?ckgabe)(?:{_QUANTITY})",
    ),
    "quantity": (
        "quantityrefund|netquantity",
        _about(f"{_LINE}|{_ORDER}", _QUANTITY),
        f"(?:{_QUANTITY})(?:{_ITEM})?(?:ordered|purchased|sold|commandee|vendue|bestellt|verkauft)",
        f"(?!.*(?:stock|invent|total|lager))(?:.*(?:quantity|qty|menge)|(?:{_QUANTITY}).*)",
        "counts?|pieces|pcs|nombre|nb",
    ),
    "price": _UNIT_PRICE,
    "total": (
        f"(?:{_LINE})s?(?:total|amount|revenue|summe|betrag|wert){_TAX}|netsales|totalligne{_TAX}",
        f"{_TAX}(?:amount|sales|revenue|betrag|umsatz|montant|gesamtpreis|totalprice|prixtotal|"
        f"total|summe|gesamt|salesvalue){_TAX}{_MONEY}",
    ),
    "discount": (f"(?:{_LINE})discount",),
    "refunded_total": ("itemrefunded|linerefund(?:ed)?",),
    "order_total": ("(?:order|grand)(?:total|amount)+|bestellsumme|bestellwert|totalcommande",),
    "order_refund": (
        "(?:order|total)?refund(?:ed)?(?:amount|total)|totalrefunded|erstattungsbetrag|montantrembourse",
    ),
    "currency": _CURRENCY,
    "delivery_status": ("(?:fulfill?ment|delivery|shipping|liefer|versand)status",),
    "status": (f"(?:{_ANY_ORDER}|post)s?(?:{_STATUS})|(?:{_STATUS}){_OF}(?:{_ANY_ORDER})",),
    "payment_status": (
        f"(?:financial|payment|zahlungs|bezahl|finanz)status|(?:{_STATUS}){_OF}(?:paiement|financier)",
    ),
    "line_status": (
        f"(?:{_LINE})s?(?:{_STATUS})|(?:{_STATUS}){_OF}(?:{_LINE})",
        "status|statut",
        _STATUS,
    ),
    "event": (
        "event(?:name|type)?|ereignis|evenement|action|behaviou?r(?:type)?",
        f"(?:{_ANY_ORDER}|line|row|record|entry|document|doc|buchung|position)s?(?:type|typ|art)",
        f"type{_OF}(?:{_ANY_ORDER}|ligne|document|piece|operation)",
        "type|typ|art",
    ),
    "payment": (_id("payment", "id"),),
    "parent_line": (_id("parent(?:item|line)"),),
    "channel": (_about(f"{_ORDER}|sale", "source|channel|kanal|canal|origin") + "|createdvia",),
    "store": (_id(_STORE) + f"|(?:{_STORE})(?:name)?",),
    "till": (_id(_TILL) + f"|(?:{_TILL})(?:name)?",),
    "shipped": (_about(_LINE, "requiresshipping|needsshipping"),),
    "addressee": ("(?:billing|billto|shipping|shipto|ship|recipient|full)name",),
}

PLURAL = (
    "(?:order|line)?(?:item|product|sku|article|produit|itemid)s(?:purchased|bought|sold)?|.*list",
    "produkte|produ[c]?tos|prodotti|producten|produkty|urunler|товары",
)
# What a column numbered like "Product Item 2 SKU" or "Menge 3" may be.
LINE_PARTS = ("sku", "product_id", "item", "title", "description", "quantity", "price", "total")
TRAIT_PARTS = tuple(_TRAITS)
STATUS_PARTS = ("status", "payment_status", "delivery_status", "line_status")
BUYER_PARTS = ("customer", "email", "customer_name")
ITEM_PARTS = ("sku", "variant_id", "product_id", "item", "title", "description")

_STOCK = (
    _about(f"{_ITEM}|variant", "stock|inventory|(?:lager)?bestand|inventaire")
    + "|(?:variant)?(?:stock|inventory)(?:qty|quantity|level|count)|(?:units|qty|quantity)instock",
    "(?:qty|quantity)?available|quantiteenstock|stockdisponible|lager|verfue?gbar",
    f"(?:qty|quantity)?onhand|{_QUANTITY}",
)

PRODUCTS = {
    "parent": (_id("parent") + "|parent(?:sku|asin|item|product)?|hauptartikel|ue?bergeordnet.*",),
    "sku": _SKU,
    "product_id": (*_PRODUCT_ID[:2], "id", *_PRODUCT_ID[2:]),
    "item": _BARE_ITEM,
    "title": (*_TITLE, "name|nom"),
    "description": _DESCRIPTION,
    **_TRAITS,
    "type": (*_TRAITS["type"], "type|typ|class"),
    "tags": (_about(_ITEM, "tags|keywords|schlagwoe?rter|etiquettes"),),
    "cost": (
        f"(?:unit)?cost(?:peritem|price|ofgoods)?{_MONEY}|cogs|(?:einkaufs|ek)preis{_TAX}|ek|"
        f"kosten|cout|prixdachat{_TAX}|prixderevient|(?:purchase|buy|wholesale)price",
    ),
    "price": ("regularprice|regulae?rerpreis|tarifregulier", *_UNIT_PRICE),
    "sale_price": ("saleprice|angebotspreis|tarifpromo|prixpromo",),
    "sale_from": ("datesalepricestarts|datumandemangebotspreisbeginnt|datededebutdepromo",),
    "sale_until": ("datesalepriceends|datumandemangebotspreisendet|datedefindepromo",),
    "in_stock": ("instock|vorrae?tig|enstock|stockstatus|availability",),
    "stock": _STOCK,
    "image": (_about(_ITEM, "(?:images?|bild(?:er)?|photo|picture|img)(?:src|url|link|path)?"),),
    "status": (_about(_ITEM, "status|statut"),),
    "published": (
        "published(?:ononlinestore)?|active|enabled|veroe?ffentlicht|aktiv|publie|actif",
    ),
    "currency": _CURRENCY,
}

_BUNDLE = "bundle|set|kit|pack|paket|lot|coffret"
_BUNDLE_ID = (_id(_BUNDLE) + f"|{_BUNDLE}",)

BUNDLES = {
    "bundle": _BUNDLE_ID,
    "item": ("item", *_SKU, *_PRODUCT_ID, *_BARE_ITEM),
    "intent": (_about(_BUNDLE, "intent|intention|absicht|purpose"),),
    "name": (_about(_BUNDLE, _NAME),),
    "order": ORDERS["order"],
}

CUSTOMERS: dict[str, tuple[str, ...]] = {"customer": (*_BUYER, *_EMAIL, *_BUYER_NAME, "id")}
BUNDLE_ORDERS = {"bundle": _BUNDLE_ID, **CUSTOMERS, "time": _TIME}
TABLES: dict[str, dict[str, tuple[str, ...]]] = {
    "orders": ORDERS,
    "products": PRODUCTS,
    "bundles": BUNDLES,
    "bundle_orders": BUNDLE_ORDERS,
    "customers": CUSTOMERS,
}
