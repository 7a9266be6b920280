"""Words in cells. Patterns are matched against `folded` text."""

import polars as pl


def folded(text: pl.Expr) -> pl.Expr:
    """Lower case, without accents, with single spaces in place of punctuation."""
    plain = text.str.normalize("NFKD").str.to_lowercase().str.replace_all(r"\p{Mn}", "")
    return plain.str.replace_all(r"[^\p{L}\p{N}]+", " ").str.strip_chars()


def says(text: pl.Expr, pattern: str) -> pl.Expr:
    """Whether the whole text, folded, matches."""
    return folded(text).str.contains(f"^(?:{pattern})$")


# Exact spellings of "no value". A product may really be called NA or None, so those get a trial.
NEVER_A_VALUE = ["", "(not set)", "\\N", "#N/A", "#NV", "#REF!", "#VALUE!", "<NA>"]
NEVER_A_VALUE += ["#DIV/0!", "#NAME?", "#NUM!", "#WERT!", "#BEZUG!", "#VALEUR!"]
NO_VALUE = [
    *NEVER_A_VALUE,
    *"NULL null Null NaN nan NaT NA N/A n/a None none - -- undefined".split(),
]
MAYBE_A_CODE = ["NA", "None"]
PLACEHOLDER = (
    "|none|null|nan|na|n a|nil|unknown|undefined|not set|no (?:item|product)|blank|empty|tbd|"
    "placeholder|dummy|keine?|unbekannt|leer|platzhalter|k a|aucun|inconnu|neant|vide"
)
NEVER_A_PRODUCT = (
    "custom (?:amount|sale)|(?:this is a )?test (?:product|item|sku)|open (?:item|amount)|"
    "benutzerdefinierter betrag|freier betrag|test ?(?:artikel|produkt)|"
    "montant (?:personnalise|libre)|(?:produit|article)(?: de)? test"
)
GUEST = (
    "guest|anonymous|anon|walk ?in(?: customer)?|cash (?:customer|sale)|unknown|no customer|"
    "gast|gastkunde|laufkund(?:e|schaft)|barverkauf|anonym|unbekannt|"
    "invite|anonyme|inconnu|client (?:de passage|comptoir|divers)"
)
TOTAL = (
    "(?:(?:grand|sub|order|invoice|report|sous) ?)?(?:totals?|totaux|sum)"
    "(?: general| ttc| ht| for .*)?|"
    "(?:gesamt|zwischen|end)?(?:summe|ergebnis)|gesamt(?:betrag)?|insgesamt|somme"
)
YES = "true|t|yes|y|x|1|1 0|wahr|ja|j|vrai|oui"
NO = "false|f|no|n|0|0 0|falsch|nein|faux|non"

# Statuses: a word of the first kind ends an order, unless one of the second kind is beside it.
CANCELLED = (
    r"\b(?:cancel|void|fail|declin|reject|denied|abandon|expired|trash|deleted|draft|fraud\b|"
    r"storn|abgebrochen|fehlgeschlagen|abgelehnt|widerruf|gelosch|entwurf|"
    r"annul|echou|echec|refus|rejet|supprim|brouillon|erreur)"
)
REFUNDED = (
    r"\b(?:refund|return|charge ?back|charged back|reversed|credit (?:note|memo)|credited|"
    r"(?:zu)?(?:rue?ck)?erstatt|retour|gutschrift|gutgeschrieben|rue?ckgabe|rue?cksend|"
    r"zurue?ck|rembours|avoir|renvoy)"
)
NOT_WHOLLY = r"\b(?:part|teil|not\b|no\b|non\b|nicht|kein|pas\b|request|angefragt|beantragt|demand)"

# Events in a log of everything that visitors do.
PURCHASE = (
    "(?:ecommerce |in app )?purchased?|buy|bought|transaction|order(?:ed| completed| placed)?|sale|"
    "payment|kauf|verkauf|bestellung|achat|vente|commande"
)
REVERSAL = (
    "refund|(?:sales )?return|credit(?: note| memo)?|cancell?ation|void|chargeback|"
    "(?:rue?ck)?erstattung|retoure?|rue?ckgabe|gutschrift|storno(?:rechnung)?|stornierung|"
    "remboursement|avoir|annulation"
)
PRODUCT_LINE = "(?:line |order )?item|product|line|artikel|produkt|ware|article|produit"
BROWSING = (
    "(?:page |product |item )?view.*|(?:add|remove) ?(?:to|from) ?.*|cart|click|pv|fav|wishlist|"
    "begin checkout|select .*|add .* info"
)

STOCK_NOTE = (
    r"\b(?:damage|check|found|lost|missing|adjust|thrown|broken|smashed|destroyed|wrong|stock|count|"
    r"bruch|beschadigt|defekt|inventur|schwund|korrektur|casse|abime|perdu|perte|inventaire)"
)
UNLISTED = (
    "draft|archived|private|inactive|disabled|discontinued|unlisted|hidden|deleted|"
    "entwurf|archiviert|inaktiv|brouillon|archivee?|inactif"
)
# What WooCommerce and Magento call a product's type says how it is sold, not what it is.
NOT_A_TYPE = (
    "(?:(?:simple|variable|variation|variant|configurable|grouped|external|virtual|downloadable|"
    "bundle|woosb|physical|digital|regular|product|item|uncategori[sz]ed|none) ?)+"
)
IN_STOCK = f"{YES}|in ?stock|available|unlimited|vorratig|auf lager|en stock|disponible"
SOLD_OUT = f"{NO}|not stocked|out ?of ?stock|sold out|ausverkauft|epuisee?|rupture.*"
BACKORDERS = f"{YES}|continue|notify|backorder"

MONTHS = (
    *("jan", "feb|fev", r"mar(?:ch|s|z)?\b|mrz|maer", "apr|avr", "may|mai", "jun|juin"),
    *("jul|juil", "aug|aou", "sep", "oct|okt", "nov", "dec|dez"),
)
