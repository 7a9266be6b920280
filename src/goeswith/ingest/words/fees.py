"""Words for what a shop charges or credits beside its products, as `folded` text."""

# A title that ends in one of these is a fee, whatever comes before.
ALWAYS = (
    "postage|surcharges?|gratuity|commission|(?:e ?)?gift ?(?:card|voucher|certificate)s?|"
    "(?:shipping|delivery|service|handling|bank|card|packing|postage) (?:charge|fee|cost)s?|"
    "gift wrapping|wrap(?:ping)? service|(?:shipping|package|delivery) (?:protection|insurance)|"
    r"\w*(?:gebue?hr(?:en)?|kosten|zuschlag|aufschlag|pauschale|gutschein|rabatt)|geschenkkarte|"
    "trinkgeld|(?:e )?(?:carte|cheque|bon)s? cadeaux?|bon d achat|pourboire"
)
# So is one that starts with one of these.
OPENING = "frais d[eu']? .*|frais d.*|(?:e )?(?:carte|cheque|bon) cadeau .*\\d.*"

# These name a fee alone or with the words below. After other words ("Baby Carriage", "Felt Tip")
# they need evidence.
HEADS = (
    f"{ALWAYS}|shipping|delivery|carriage|freight|courier|p p|p and p|handling|packing|fees?|"
    "charges?|tips?|donation|discounts?|coupon|voucher|promo code|rebate|store credit|adjustments?|"
    "adjust|rounding|tax|vat|duty|duties|deposit|bad debt|refund|gift ?wrap|"
    r"\w*versand|\w*porto|\w*lieferung|fracht|zustellung|nachnahme|\w*pfand|leergut|spende|skonto|"
    "nachlass|mwst|rundung|geschenkverpackung|"
    "livraison|expedition|frais|port|envoi|affranchissement|remise|reduction|code promo|don|"
    "consigne|tva|arrondi|supplement|emballage cadeau|eco ?(?:participation|taxe)"
)
QUALIFIERS = (
    "standard|express|priority|economy|next|same|day|overnight|saturday|first|second|1st|2nd|class|"
    "tracked|signed|recorded|flat|rate|free|local|international|domestic|overseas|worldwide|"
    "europe|eu|uk|us|home|ground|air|extra|additional|order|small|minimum|rush|late|payment|card|"
    "credit|bank|paypal|cod|cash|on|transaction|processing|booking|service|admin|restocking|"
    "cancellation|return|packaging|insurance|cost|costs|sales|import|customs|bottle|staff|loyalty|"
    "member|manual|price|charity|digital|online|code|and|royal|mail|dhl|ups|dpd|gls|usps|fedex|"
    "hermes|eur|euro|euros|gbp|usd|chf|"
    "und|verpackung|inland|ausland|deutschland|paket|kostenloser?|"
    "et|de|d|a|en|la|domicile|point|relais|mondial|relay|colissimo|chronopost|gratuite|offerte|"
    r"rapide|france|fidelite|commerciale|emballage|\d+\w?"
)
# Alone, these are as likely to be products: a book, a wine, a vitamin.
DOUBTFUL = r"manual|samples?|misc(?:ellaneous)?|sundries|test|port|don|supplement|divers|sonstiges"

# In a stock code or category, these back up a doubtful title.
CODES = f"{HEADS}|post|ship|shp|gift|gc|disc|adj|vers|liv|fdp|services?"
# What comes after these says where, how or why: "Shipping (DHL)", "Versand nach Wien".
CLAUSE_END = r"(?i)\s[-–—]\s|[:(\[]|\s(?:to|via|nach|per|par|vers)\s"
# "Mug with free postage" is a mug.
INCLUDED = "with|incl|including|includes|mit|inkl|ohne|avec|sans"
