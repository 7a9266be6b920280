"""Words, their plurals, and the kinds of word that never say what a product is (model-written)."""

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

_WORD = re.compile(r"[^\W_]+")
# A word of `readable` text. Python's \w leaves out the vowel signs of Indic scripts and Thai.
LETTERS = r"[\w\u0900-\u0eff]+"
_LONGEST_TITLE = 400
_IRREGULAR = {"knife": "knives", "loaf": "loaves", "scarf": "scarves", "shelf": "shelves",
              "mouse": "mice", "leaf": "leaves", "cactus": "cacti"}  # fmt: skip
_REGULAR = {many: one for one, many in _IRREGULAR.items()}


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ENDING_IN_IE = word_set("""
    beanie blondie bootie brownie cookie goodie hoodie movie onesie pie scrunchie smoothie tie
    toastie veggie necktie
""")
PLURAL_ONLY = word_set("""
    trousers pants jeans shorts leggings tights pyjamas pajamas sunglasses scissors scales fries
""")
UNCOUNTED = word_set("""
    cutlery jewellery jewelry stationery furniture luggage bedding bunting tinsel confetti clothing
    underwear knitwear swimwear footwear lingerie makeup equipment pasta whey creatine magnesium
    omega compost litter sushi sashimi nigiri
""")
COLOURS = word_set("""
    red orange yellow green blue purple pink brown black white grey gray silver gold golden ivory
    cream beige tan navy teal turquoise aqua lilac violet burgundy maroon khaki coral charcoal
    magenta fuchsia indigo mint olive sage moss ochre taupe rust mustard clear multicolour
    multicolor rot blau grün gelb schwarz weiß weiss grau braun rosa lila silber rouge bleu bleue
    vert verte jaune noir noire blanc blanche gris grise
""")
SIZES = word_set("""
    small medium large big little mini tiny giant tall petite regular extra single double triple
    xxs xs s m l xl xxl xxxl sm med lg lrg size sized klein mittel groß gross petit grand grande
""")
WEIGHTS = word_set(
    "g gr gram grams kg mg oz ounce ounces lb lbs pound pounds ml cl l litre liter fl"
)
# In lower-case text: the number and unit of "250g" or "1.5 l".
CONTENTS = re.compile(rf"(\d[\d.]*) ?({'|'.join(sorted(WEIGHTS))})\b")
PACKS = WEIGHTS | word_set("""
    set sets pack packs pk pkt pc pcs piece pieces count ct pair pairs dozen bundle lot multipack
    assorted asstd x cm mm inch inches ft feet foot meter meters metre metres gb tb mah stück
""")
PACKAGING = word_set("bag box bottle jar tin pouch tube container cup")
MATERIALS = word_set("""
    wood wooden metal steel stainless iron cast brass copper zinc aluminium aluminum enamel glass
    ceramic porcelain stoneware china bone plastic acrylic silicone rubber paper felt fabric cotton
    linen wool merino cashmere silk satin velvet lace denim leather suede canvas nylon polyester
    bamboo oak pine walnut wicker rattan jute wire marble stone crystal sterling plated knitted
    cork terracotta slate beech teak mahogany concrete resin titanium tweed corduroy chiffon
""")
AUDIENCES = word_set("""
    men mens women womens ladies lady boy boys girl girls kid kids child childs children childrens
    baby toddler junior juniors unisex adult herren damen kinder homme femme enfant
""")
WEARERS = (
    word_set("women womens woman ladies lady unisex damen femme"),
    word_set("men mens man unisex herren homme"),
    word_set("girl girls boy boys kid kids child childs children childrens toddler kinder enfant"),
)
# Sellers' padding: true of too many products to name or link any.
PADDING = word_set("""
    new best great quality high premium genuine official original deluxe super ultra pro plus free
    design designs style styles pattern colour color colours colors coloured colored multi shape
    shaped finish type model brand series edition version range collection variety flavor flavour
    flavored flavoured flavors flavours compatible replacement universal standard sale item product
    products packaging retail frustration dark light pale bright hot up other all one two three
    no not de la le les du des et der die das und
""")
# Fine in a name, but products that share only these are not one range.
MOODS = word_set("""
    vintage retro classic modern antique traditional luxury organic natural fresh pure gluten vegan
    handmade jumbo fancy casual fashion soft slim long short round square hanging portable wireless
    digital electric mixed whole ground frozen canned dried instant sweet home bio
""")
# The ends of labels that hold anything (model-written).
CATCH_ALL = word_set("""
    accessory accessories misc miscellaneous other others general various sundry sundries goods
    merchandise merch gear supplies essentials extras stuff item items product products all default
    uncategorized uncategorised none unknown sale clearance offers featured new arrivals bestsellers
    gifts zubehör sonstiges diverses accessoires divers autres accesorios otros varios accessori
    retail altro varie overig acessórios outros
""")
AND = word_set("and & + und et")
JOINERS = word_set("a an and or the to of for with in on by from at w my your our is it n")
# Words that may follow the noun, as in "Clock Green Large", without being it.
DESCRIBING = COLOURS | SIZES | PACKS | MATERIALS | AUDIENCES | PADDING | MOODS | JOINERS


def words_of(text: str) -> list[str]:
    """Every run of letters and digits, in lower case."""
    return _WORD.findall(html.unescape(text).lower())


def readable(title: str) -> str:
    """The start of a title, with one way of writing each accent, apostrophe and space."""
    text = unicodedata.normalize("NFC", html.unescape(title[:_LONGEST_TITLE]))
    return text.replace("’", "'").replace("`", "'").replace("_", " ")


def common_start(phrases: Sequence[Sequence[str]]) -> list[str]:
    places = zip(*phrases, strict=False)
    return [place[0] for place in takewhile(lambda place: len(set(place)) == 1, places)]


def plural(noun: str) -> str:
    """The plural of a noun or of a phrase that ends in one."""
    start, space, last = noun.rpartition(" ")
    if last in _IRREGULAR:
        return start + space + _IRREGULAR[last]
    if noun.endswith(("ss", "sh", "ch", "x", "lens", "atlas", "canvas", "tomato", "potato")):
        return noun + "es"
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    return noun if noun.endswith("s") else noun + "s"


@lru_cache(maxsize=100_000)
def singular(word: str) -> str:
    """A guess from spelling alone, which is enough to match a word with its plural."""
    if word in _REGULAR:
        return _REGULAR[word]
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is", "mas")):
        return word
    if word.endswith("ies") and word[:-1] not in _ENDING_IN_IE:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes", "atoes")) else word[:-1]
