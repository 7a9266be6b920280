"""Words for what a shop charges or credits beside its products, as `folded` text."""

# A title that ends in one of these is a fee, whatever comes before.
ENDINGS = (
    "postage|shipping|surcharges?|gratuity|commission|discounts?|donation|coupon|"
    "(?:e ?)?gift ?(?:card|voucher|certificate)s?|gift wrapping|wrap(?:ping)? service|"
    "(?:shipping|delivery|service|handling|bank|card|packing|postage) (?:charge|fee|cost)s?|"
    "(?:shipping|package|delivery) (?:protection|insurance)|"
    r"\w*(?:gebue?hr(?:en)?|kosten|zuschlag|pauschale|gutschein|rabatt|versand)|geschenkkarte"
)
# Unless one of these comes before: "Mug with free postage", "Box for a gift card".
INCLUDED = "with|for|free|incl|including|includes|mit|fue?r|inkl|ohne|avec|pour|sans"
# So is a title that starts with one of these.
OPENINGS = (
    "frais d[eu]?|livraison|(?:e )?(?:carte|cheque|bon)s? cadeaux?|bon d achat|"
    "versand(?:kosten)?|rabatt"
)

# At the end of a title these need evidence, and having no stock code is enough.
LIKELY = r"fees?|delivery|charges?|voucher|freight|deposit|adjustments?|\w*lieferung|\w*pfand"
# These need more than that: "Baby Carriage", "Felt Tip".
HEADS = (
    f"{ENDINGS}|{LIKELY}|carriage|courier|p p|p and p|handling|packing|tips?|promo code|rebate|"
    "store credit|adjust|rounding|tax|vat|duty|duties|bad debt|refund|gift ?wrap|"
    r"\w*porto|fracht|zustellung|nachnahme|leergut|spende|skonto|nachlass|mwst|rundung|trinkgeld|"
    r"\w*verpackung|\w*aufschlag|"
    "expedition|frais|envoi|affranchissement|remise|reduction|code promo|consigne|tva|arrondi|"
    "pourboire|emballage cadeau|eco ?(?:participation|taxe)"
)
# Any head is a fee when it stands alone, or with nothing but these.
QUALIFIERS = (
    "standard|express|priority|economy|special|(?:next|same|working) day|overnight|saturday|"
    "(?:first|second|1st|2nd) class|tracked|signed|recorded|flat rate|free|local|international|"
    "domestic|overseas|worldwide|europe|eu|uk|us|home|ground|air|extra|additional|"
    "(?:small |minimum )?order|rush|late|payment|card|credit|bank|paypal|cod|cash on|transaction|"
    "processing|booking|service|admin|restocking|cancellation|return|packaging|insurance|costs?|"
    "sales|import|customs|bottle|bag|staff|loyalty|member|manual|price|charity|digital|online|"
    "code|and|royal mail|dhl|ups|dpd|gls|usps|fedex|hermes|eur|euros?|gbp|usd|chf|"
    "und|inland|ausland|deutschland|paket|kostenloser?|"
    "et|de|a domicile|(?:en )?point relais|mondial relay|colissimo|chronopost|gratuite|offerte|"
    r"rapide|france|fidelite|client|commerciale|bancaires|emballage|\d+\w?"
)
# Alone, these are as likely to be products: a book, a wine, a vitamin.
DOUBTFUL = "manual|samples?|misc(?:ellaneous)?|sundries|test|port|don|supplement|divers|sonstiges"

# As a stock code or category, these back up a doubtful title.
CODES = f"{HEADS}|post|port|ship|shp|gift|gc|disc|adj|vers|livraison|liv|fdp|services?"
# What comes after these says where, how or why: "Shipping (DHL)", "Versand nach Wien".
CLAUSE_END = r"\s[-–—]\s|[:(\[]|\s(?:to|via|nach|per|par|vers)\s"
