"""The API's response bodies."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from goeswith.bundler import Bundler
from goeswith.data import Evidence, Kind, Shape
from goeswith.policy import Entry, Product, Status, Trend
from goeswith.policy.entry import Cause
from goeswith.pricing import Tier

Unknown = Annotated[list[str], Field(description="The ids sent that this shop does not have.")]


class Answer(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Problem(Answer):
    detail: str
    """One sentence on what is wrong."""


class Slot(Answer):
    label: str
    pick: int
    """How many different products the shopper takes."""
    quantity: int
    """The units of each."""
    items: list[Product]


class Price(Answer):
    base: float | None
    """One price for any choice, before surcharges; null if `percent` is set."""
    percent: float | None
    """The percentage off whatever is chosen."""
    surcharges: dict[str, float]
    tiers: list[Tier]
    """Terms for taking more of a `pick`."""
    least_saving: float | None
    """Of any way to fill the slots."""
    regular: float | None
    """The current prices of its `items`, added up. Null if one has none."""
    suggested: float
    """What the shopper pays for those `items`."""
    saving: float | None
    discount: float | None
    cost: float | None = None
    floor: float | None = None
    """The lowest price that keeps the minimum margin."""
    under_floor: bool = False
    margin: float | None = None
    sets_sold: int | None = None
    break_even: int | None = None
    """Extra sales that pay for the discount on `sets_sold`."""


class Bundle(Answer):
    id: str
    name: str
    intent: str
    kind: Kind | None
    reason: str
    items: list[Product]
    """The best-selling way to fill its slots; from `detect`, the cart's way."""
    shape: Shape
    slots: list[Slot]
    status: Status
    price: Price | None
    """Null if it has none. The storefront key sees no costs or sales in it."""
    own_price: bool
    price_stale: bool
    """Its parts no longer cost what they did when it was approved or priced."""
    evidence: Evidence | None
    """Null for the storefront key."""
    idea: bool
    """Too few orders back it."""
    kept: bool
    """You approved, edited or built it, so later runs keep it."""
    trend: Trend | None
    unavailable: list[str]
    """Its products that are no longer on sale."""
    causes: dict[str, Cause]
    """Why each of those is not."""
    revision: int

    @staticmethod
    def fields_of(entry: Entry, model: Bundler) -> dict[str, Any]:
        return entry.to_json() | ({"evidence": None} if model.policy.for_shoppers else {})


class Bundles(Answer):
    bundles: list[Bundle]
    ideas: list[Bundle]
    """Those that too few orders back, until the owner approves or edits them."""


class DetectedBundle(Bundle):
    confidence: float


class NextStep(Answer):
    bundle: Bundle
    add: list[Product]
    """Any one of these completes the bundle."""
    saving: float | None
    reason: str


class Detected(Answer):
    bundles: list[DetectedBundle]
    next_steps: list[NextStep]
    """The approved bundles that the cart is one product short of."""
    unknown: Unknown


class Suggestion(Answer):
    item: str
    title: str
    score: float
    reason: str


class Completed(Answer):
    suggestions: list[Suggestion]
    unknown: Unknown


class Recommendation(Answer):
    bundle: Bundle
    score: float
    reason: str


class Ranked(Answer):
    bundles: list[Recommendation]
    unknown: Unknown


class Explained(Answer):
    intent: str
    reason: str
    unknown: Unknown


class Named(Answer):
    names: list[str]
    unknown: Unknown


class Products(Answer):
    products: list[Product]


class ProductType(Answer):
    name: str
    products: int


class Types(Answer):
    types: list[ProductType]


class Restocked(Answer):
    updated: int
    unknown: Unknown


class Health(Answer):
    status: Literal["ok"]
    result: str | None
    """Changes with each `discover`. Null before the first upload."""
